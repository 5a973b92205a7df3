//! The reference interpreter. Every other back end must agree with it, traps included.

use crate::op::{self, Undefined};
use crate::step::{Engine, Node, Parts, Problem, SiteId, Statement, Step, TermId, Terms, Trap};
use crate::{Kind, Word};

pub fn evaluate(terms: &Terms, term: TermId, memory: &[Word]) -> Result<Word, Trap> {
    let value = |term| evaluate(terms, term, memory);
    let at = |site: Option<SiteId>| {
        move |undefined: Undefined| Trap {
            site: site.expect("an operator that can fail has a site"),
            problem: Problem::Undefined(undefined),
        }
    };
    match terms[term].node {
        Node::Const(word) => Ok(word),
        Node::Load(slot) => Ok(memory[slot]),
        Node::LoadAt { first, index, .. } => Ok(memory[first + value(index)? as usize]),
        Node::Unary(op, a, site) => op.apply(terms[a].kind, value(a)?).map_err(at(site)),
        Node::Binary(op, a, b, site) => op.apply(terms[a].kind, value(a)?, value(b)?).map_err(at(site)),
        Node::If(condition, then, otherwise) => value(if value(condition)? != 0 { then } else { otherwise }),
        Node::Finite(a, site) => op::finite(Kind::Real, value(a)?).map_err(at(Some(site))),
        Node::Bounded(a, len, site) => match value(a)? {
            index if index < len.into() => Ok(index),
            _ => Err(Trap { site, problem: Problem::IndexOutOfBounds }),
        },
    }
}

pub fn execute(terms: &Terms, block: &[Statement], memory: &mut [Word], parts: &mut Parts) -> Result<(), Trap> {
    let refused = |site| move |_| Trap { site, problem: Problem::Refused };
    for statement in block {
        match *statement {
            Statement::Store(slot, value) => memory[slot] = evaluate(terms, value, memory)?,
            Statement::StoreAt { first, index, value, .. } => {
                let slot = first + evaluate(terms, index, memory)? as usize;
                memory[slot] = evaluate(terms, value, memory)?;
            }
            Statement::If(condition, ref then, ref otherwise) => {
                let taken = if evaluate(terms, condition, memory)? != 0 { then } else { otherwise };
                execute(terms, taken, memory, parts)?;
            }
            Statement::Switch { value, first, ref cases } => {
                if let Some(case) = cases.get(evaluate(terms, value, memory)?.wrapping_sub(first as Word) as usize) {
                    execute(terms, case, memory, parts)?;
                }
            }
            Statement::Fault(trap) => return Err(trap),
            Statement::Start(part, site) => parts[part].start(memory).map_err(refused(site))?,
            Statement::Call(part, site) => parts[part].step(memory).map_err(refused(site))?,
        }
    }
    Ok(())
}

impl Engine for Step {
    fn advance(&self, memory: &mut [Word], parts: &mut Parts, ticks: u64) -> Result<(), Trap> {
        for _ in 0..ticks {
            for block in [&self.before, &self.system, &self.after] {
                execute(&self.terms, block, memory, parts)?;
            }
            if memory[self.layout.stop] != 0 {
                break;
            }
        }
        Ok(())
    }
}
