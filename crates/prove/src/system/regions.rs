//! A real input that is only compared with constants becomes an int: the number of the region that it lies in.
//! Region `2i + 1` is the constant `i` itself, and the even ones lie around those.

use super::System;
use crate::fact::double;
use crate::graph::{Graph, NodeId, Number, Op};
use ironbird_ir::Kind;
use ironbird_ir::op::Binary;
use rustc_hash::FxHashMap;

/// The constants that each such input meets, in rising order.
pub(super) struct Regions(FxHashMap<NodeId, Vec<f64>>);

/// The variable and the constant of a comparison of reals.
fn compared(graph: &Graph, op: &Op) -> Option<(NodeId, f64)> {
    let (Op::Same(a, b) | Op::Binary(Binary::Lt, a, b)) = *op else { return None };
    let (variable, constant) =
        graph.as_const(b).map(|constant| (a, constant)).or(graph.as_const(a).map(|constant| (b, constant)))?;
    (graph[variable].kind == Kind::Real).then_some((variable, double(constant)))
}

impl Regions {
    pub fn new(system: &System, kept: &[bool]) -> Regions {
        let graph = &system.graph;
        let reals = system.inputs.iter().filter(|input| graph[input.node].kind == Kind::Real);
        let mut constants: FxHashMap<NodeId, Vec<f64>> = reals.map(|input| (input.node, Vec::new())).collect();
        for (_, node) in graph.iter().filter(|(id, _)| kept[id.index()]) {
            match (compared(graph, &node.op), &node.op) {
                (Some((variable, constant)), _) => {
                    constants.get_mut(&variable).into_iter().for_each(|all| all.push(constant))
                }
                (_, &Op::Latch(latch)) => drop(constants.remove(&system.latches[latch].next)),
                (_, op) => op.operands().for_each(|operand| drop(constants.remove(&operand))),
            }
        }
        constants.retain(|_, constants| !constants.is_empty());
        for constants in constants.values_mut() {
            constants.sort_by(f64::total_cmp);
            constants.dedup();
        }
        // A region has to hold a double, for a witness to give.
        let mut regions = Regions(constants);
        regions.0.retain(|_, constants| samples(constants).is_sorted_by(|a, b| a < b && (b - a).is_finite()));
        regions
    }

    /// A value in each region of an input, if it has regions.
    pub fn values(&self, input: NodeId) -> Option<Vec<Number>> {
        Some(samples(self.0.get(&input)?).into_iter().map(|value| value.to_bits().into()).collect())
    }

    /// A comparison of such an input, as one of its region in another graph.
    pub fn translate(&self, from: &Graph, op: &Op, to: &mut Graph, new: impl Fn(NodeId) -> NodeId) -> Option<NodeId> {
        let (input, constant) = compared(from, op)?;
        let own = 2 * self.0.get(&input)?.iter().position(|&other| other == constant)? as Number + 1;
        Some(match *op {
            Op::Same(..) => to.within(new(input), own, own),
            Op::Binary(_, lesser, _) if lesser == input => to.at_most(new(input), own - 1),
            _ => {
                let at_most = to.at_most(new(input), own);
                to.not(at_most)
            }
        })
    }
}

fn samples(constants: &[f64]) -> Vec<f64> {
    let (first, last) = (constants[0], constants[constants.len() - 1]);
    let inner = constants.windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]);
    [first - first.abs().max(1.0)].into_iter().chain(inner).chain([last, last + last.abs().max(1.0)]).collect()
}
