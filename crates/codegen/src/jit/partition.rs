//! Decides the shape of the compiled code, since Cranelift's time grows faster than a function's size.

use ironbird_ir::Kind;
use ironbird_ir::step::{Node, Slot, Statement, Step};
use rustc_hash::FxHashMap;

/// The largest tick, in rough instructions, that becomes one optimised loop.
const LOOP_SIZE: u32 = 3000;
/// The size at which a larger tick is cut.
const PIECE_SIZE: u32 = 800;
/// How many slots of each class of register a loop keeps out of memory.
const REAL_REGISTERS: usize = 12;
const INT_REGISTERS: usize = 4;

/// One compiled function.
pub(super) enum Unit<'a> {
    /// All of a small tick, in a loop.
    Loop,
    /// Some statements of a large one.
    Piece(Vec<&'a Statement>),
}

pub(super) fn partition(step: &Step) -> Vec<Unit<'_>> {
    let sized: Vec<(&Statement, u32)> = step.tick().map(|statement| (statement, size(step, statement))).collect();
    if sized.iter().fold(0u32, |total, &(_, size)| total.saturating_add(size)) <= LOOP_SIZE {
        return vec![Unit::Loop];
    }
    let (mut units, mut piece, mut filled) = (Vec::new(), Vec::new(), 0u32);
    for (statement, size) in sized {
        piece.push(statement);
        filled = filled.saturating_add(size);
        if filled >= PIECE_SIZE {
            units.push(Unit::Piece(std::mem::take(&mut piece)));
            filled = 0;
        }
    }
    units.push(Unit::Piece(piece));
    units
}

fn size(step: &Step, statement: &Statement) -> u32 {
    let mut size = 0u32;
    statement.visit(&mut |inner| {
        size = inner.operands().fold(size.saturating_add(1), |size, term| size.saturating_add(step.terms[term].cost));
    });
    size
}

/// The slots whose values a loop carries from tick to tick in registers, which saves the wait for a reload.
pub(super) fn carried(step: &Step) -> Vec<(Slot, Kind)> {
    if !step.links.is_empty() {
        // A call clobbers the registers, and may write any slot.
        return Vec::new();
    }
    let mut early_reads: FxHashMap<Slot, (Kind, u32)> = FxHashMap::default();
    let mut written = vec![false; step.image.len()];
    let mut indexed = Vec::new();
    for statement in step.tick() {
        statement.visit(&mut |inner| {
            for term in inner.operands() {
                step.terms.visit(term, &mut |term| match term.node {
                    Node::Load(slot) if !written[slot] => early_reads.entry(slot).or_insert((term.kind, 0)).1 += 1,
                    _ => {}
                });
            }
            match *inner {
                Statement::Store(slot, _) => written[slot] = true,
                Statement::StoreAt { first, len, .. } => indexed.push(first..first + len as usize),
                _ => {}
            }
        });
    }
    let mut candidates: Vec<_> = early_reads.into_iter().collect();
    candidates.retain(|&(slot, _)| written[slot] && !indexed.iter().any(|array| array.contains(&slot)));
    candidates.sort_by_key(|&(slot, (_, reads))| (slot != step.layout.time, std::cmp::Reverse(reads), slot));
    let of = |wanted: Kind| {
        candidates.iter().map(|&(slot, (kind, _))| (slot, kind)).filter(move |&(_, kind)| kind == wanted)
    };
    of(Kind::Real).take(REAL_REGISTERS).chain(of(Kind::Int).take(INT_REGISTERS)).collect()
}
