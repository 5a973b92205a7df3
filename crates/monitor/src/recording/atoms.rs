//! Evaluates the atoms of requirements on a block.

use super::column::Column;
use super::evaluate::{Block, connective, narrowed, negation};
use ironbird_ir::formula::{FormulaId, FormulaKind};
use ironbird_ir::model::{ExprId, Model};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Atoms {
    roots: Vec<FormulaId>,
    /// Left to right.
    pub exprs: Vec<ExprId>,
    positions: FxHashMap<FormulaId, usize>,
}

impl Atoms {
    pub fn of(model: &Model, requirements: &[usize]) -> Self {
        let roots: Vec<_> = requirements.iter().filter_map(|&index| model.requirements[index].formula).collect();
        let (mut exprs, mut positions) = (Vec::new(), FxHashMap::default());
        for &root in &roots {
            model.visit_formula(root, &mut |id, kind| {
                if let FormulaKind::Atom(expr) = kind {
                    positions.insert(id, exprs.len());
                    exprs.push(expr);
                }
            });
        }
        Atoms { roots, exprs, positions }
    }

    /// Each atom has two inputs of the monitor: its value, and whether that is missing.
    pub fn input_count(&self) -> usize {
        2 * self.exprs.len()
    }

    pub fn inputs(&self, atom: FormulaId) -> (usize, Option<usize>) {
        (2 * self.positions[&atom], Some(2 * self.positions[&atom] + 1))
    }

    pub fn evaluate(&self, block: &mut Block) -> Vec<Arc<Column>> {
        let (mut atoms, everywhere) = (Vec::with_capacity(self.exprs.len()), block.everywhere());
        self.roots.iter().for_each(|&root| drop(visit(block, root, &everywhere, &mut atoms)));
        atoms
    }
}

/// Adds a formula's atoms, and gives its value if it is plain.
fn visit(block: &mut Block, id: FormulaId, reached: &[u64], atoms: &mut Vec<Arc<Column>>) -> Option<Arc<Column>> {
    let kind = block.model.formulas[id].kind;
    match kind {
        FormulaKind::Atom(expr) => {
            atoms.push(block.evaluate(expr, reached));
            atoms.last().cloned()
        }
        FormulaKind::Not(f) => visit(block, f, reached, atoms).map(|f| Arc::new(negation(&f))),
        FormulaKind::And(f, g) | FormulaKind::Or(f, g) | FormulaKind::Implies(f, g) if block.model.is_plain(id) => {
            let (decisive, mut left) = (!matches!(kind, FormulaKind::And(..)), visit(block, f, reached, atoms)?);
            if matches!(kind, FormulaKind::Implies(..)) {
                left = Arc::new(negation(&left));
            }
            let right = visit(block, g, &narrowed(reached, &left, !decisive), atoms)?;
            Some(Arc::new(connective(decisive, &left, &right)))
        }
        _ => {
            let last = kind.operands().map(|operand| visit(block, operand, reached, atoms)).last();
            last.flatten().filter(|_| matches!(kind, FormulaKind::Initially(_)))
        }
    }
}
