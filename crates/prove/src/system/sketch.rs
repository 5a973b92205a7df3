//! A goal's observers without the system that they watch.
//!
//! Many cases of a temporal formula contradict themselves, whatever the system does. A sketch lets the system's
//! latches take any value in every tick, which only adds runs and leaves a proof a handful of clocks to relate.

use super::{Goal, Input, Latch, System};
use crate::graph::{Graph, NodeId, Op};

impl System {
    /// Its one goal is that some conditions hold together. None if no observer remembers anything for them.
    pub fn sketch(&self, target: usize, conditions: &[NodeId]) -> Option<System> {
        let is_kept = |latch: &Latch| latch.observes || latch.view.is_time();
        let (mut needed, mut pending) = (vec![false; self.graph.len()], conditions.to_vec());
        while let Some(node) = pending.pop() {
            match self.graph[node].op {
                _ if std::mem::replace(&mut needed[node.index()], true) => {}
                Op::Latch(latch) => {
                    pending.extend(Some(&self.latches[latch]).filter(|one| is_kept(one)).map(|one| one.next))
                }
                ref op => pending.extend(op.operands()),
            }
        }
        let mut graph = Graph::new(self.graph.ideal);
        let alive = graph.bool(true);
        let (mut latches, mut inputs, mut moved) = (Vec::new(), Vec::new(), vec![alive; needed.len()]);
        for (id, node) in self.graph.iter().filter(|(id, _)| needed[id.index()]) {
            let mut input = |graph: &mut Graph, name: &str, bounds| {
                let node = graph.intern(Op::Input(inputs.len()), node.kind);
                inputs.push(Input { name: name.into(), node, position: None, regions: None, bounds });
                node
            };
            moved[id.index()] = match node.op {
                Op::Latch(latch) if is_kept(&self.latches[latch]) => {
                    let node = graph.intern(Op::Latch(latches.len()), node.kind);
                    latches.push(Latch { node, ..self.latches[latch].clone() });
                    node
                }
                Op::Latch(latch) => input(&mut graph, &self.latches[latch].name, self.latches[latch].bounds),
                Op::Input(at) => input(&mut graph, &self.inputs[at].name, self.inputs[at].bounds),
                _ => graph.rebuild(node, |operand| moved[operand.index()]),
            };
        }
        latches.iter_mut().for_each(|latch: &mut Latch| latch.next = moved[latch.next.index()]);
        let goals = vec![Goal { target, node: graph.all(conditions.iter().map(|node| moved[node.index()])) }];
        latches.iter().any(|latch| latch.observes).then_some(System {
            graph,
            latches,
            inputs,
            assumed: alive,
            alive,
            goals,
            tick: self.tick,
        })
    }
}
