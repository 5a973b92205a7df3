//! The part of a tick that bears on some targets. Leaving out an assumption or a trap only adds runs,
//! so what a cone cannot reach, the step cannot.

use super::execute::Fault;
use super::regions::Regions;
use super::{Goal, Input, Latch, System, Tick};
use crate::Target;
use crate::fact::double;
use crate::graph::{Graph, NodeId, Number, Op};
use ironbird_ir::Kind;
use ironbird_ir::op::Undefined;
use ironbird_ir::step::Problem;
use rustc_hash::FxHashMap;

impl Target {
    fn matches(self, fault: &Fault) -> bool {
        self == Target::Trap(fault.trap) || self == Target::Site(fault.trap.site)
    }
}

impl Fault {
    /// Whether it takes numbers so great that it tells a proof little and costs it much.
    fn is_remote(&self) -> bool {
        matches!(self.trap.problem, Problem::Undefined(Undefined::Overflow | Undefined::NotFinite))
    }
}

fn roots(tick: &Tick, target: Target) -> Vec<NodeId> {
    match target {
        Target::Slot(slot) => vec![tick.memory[slot]],
        _ => tick.faults.iter().filter(|fault| target.matches(fault)).map(|fault| fault.when).collect(),
    }
}

fn leader(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}

/// Splits targets into groups that share no latch but the clock.
pub(crate) fn groups(tick: &Tick, targets: &[(usize, Target)]) -> Vec<Vec<(usize, Target)>> {
    let system = &tick.system;
    let needed = system.support(targets.iter().flat_map(|&(_, target)| roots(tick, target)));
    let stateful = system.readers(|_, op| matches!(*op, Op::Latch(latch) if latch != tick.clock));
    let mut parents: Vec<usize> = (0..system.graph.len()).collect();
    let mut join = |a: NodeId, b: NodeId| {
        if stateful[a.index()] && stateful[b.index()] {
            let a = leader(&mut parents, a.index());
            parents[a] = leader(&mut parents, b.index());
        }
    };
    for (id, node) in system.graph.iter().filter(|(id, _)| needed[id.index()]) {
        match node.op {
            Op::Latch(latch) => join(id, system.latches[latch].next),
            ref op => op.operands().for_each(|operand| join(id, operand)),
        }
    }
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for &(index, target) in targets {
        let root = roots(tick, target).into_iter().find(|root| stateful[root.index()]);
        let place = *places.entry(root.map(|root| leader(&mut parents, root.index()))).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push((index, target));
    }
    groups
}

/// The system that the targets depend on. If `whole`, every assumption and every trap of the system counts.
pub(crate) fn cone(tick: &Tick, targets: &[(usize, Target)], whole: bool) -> System {
    let system = &tick.system;
    let mut kept = system.support(targets.iter().flat_map(|&(_, target)| roots(tick, target)));
    let remote =
        |&(_, target): &(usize, Target)| tick.faults.iter().any(|fault| target.matches(fault) && fault.is_remote());
    if targets.iter().any(remote) {
        // A counter cannot overflow before time ends.
        system.mark([system.latches[tick.clock].node], &mut kept);
    }
    let assumptions = assumptions(tick, &mut kept, whole || system.graph.ideal);
    let outside = system.readers(|id, op| matches!(op, Op::Latch(_) | Op::Input(_)) && !kept[id.index()]);
    let is_asked = |fault: &&Fault| targets.iter().any(|(_, target)| target.matches(fault));
    let counts = |fault: &&Fault| whole || (!outside[fault.when.index()] && (!fault.is_remote() || is_asked(fault)));
    let (own, of_observers) = tick.faults.split_at(tick.own_faults);
    let mut faults: Vec<&Fault> = own.iter().filter(counts).collect();
    // A goal is no part of a run, so its fault ends none. It would hide the inputs that cause it from every proof.
    let ending = faults.len();
    faults.extend(of_observers.iter().filter(is_asked));
    system.mark(faults.iter().map(|fault| fault.when), &mut kept);

    let (mut cone, new) = copy(system, &kept);
    let graph = &mut cone.graph;
    let mut alive = graph.all(assumptions.into_iter().map(&new));
    cone.assumed = alive;
    let mut reached = vec![graph.bool(false); targets.len()];
    for (position, fault) in faults.into_iter().enumerate() {
        for (reached, _) in reached.iter_mut().zip(targets).filter(|(_, (_, target))| target.matches(fault)) {
            let first = graph.and(alive, new(fault.when));
            *reached = graph.or(*reached, first);
        }
        let passed = graph.not(new(fault.when));
        if position < ending && (whole || !fault.is_remote()) {
            alive = graph.and(alive, passed);
        }
    }
    let goal = |(&(index, target), trapped): (&(usize, Target), NodeId)| match target {
        Target::Slot(slot) => Goal { target: index, node: graph.and(alive, new(tick.memory[slot])) },
        _ => Goal { target: index, node: trapped },
    };
    cone.goals = targets.iter().zip(reached).map(goal).collect();
    cone.alive = alive;
    cone
}

/// The assumptions that share a variable with the kept nodes, whose own support is then kept too.
fn assumptions(tick: &Tick, kept: &mut [bool], all: bool) -> Vec<NodeId> {
    let mut chosen = Vec::new();
    loop {
        let inside = tick.system.readers(|id, op| matches!(op, Op::Latch(_) | Op::Input(_)) && kept[id.index()]);
        let bears = |node: &NodeId| all || inside[node.index()] || tick.system.graph.as_const(*node).is_some();
        let now: Vec<NodeId> = tick.assumptions.iter().copied().filter(bears).collect();
        if now.len() == chosen.len() {
            return now;
        }
        tick.system.mark(now.iter().copied(), kept);
        chosen = now;
    }
}

/// A system of the kept nodes alone, and where each went.
fn copy(system: &System, kept: &[bool]) -> (System, impl Fn(NodeId) -> NodeId + use<>) {
    let mut graph = Graph::new(system.graph.ideal);
    let (alive, regions) = (graph.bool(true), Regions::new(system, kept));
    let (mut latches, mut inputs, mut moved) = (Vec::new(), Vec::new(), vec![alive; kept.len()]);
    for (id, node) in system.graph.iter().filter(|(id, _)| kept[id.index()]) {
        moved[id.index()] = match node.op {
            Op::Latch(latch) => {
                let node = graph.intern(Op::Latch(latches.len()), node.kind);
                latches.push(Latch { node, ..system.latches[latch].clone() });
                node
            }
            Op::Input(input) => {
                let (mut input, regions) = (system.inputs[input].clone(), regions.values(id));
                if let Some(values) = &regions {
                    let constants: Vec<f64> = values.iter().skip(1).step_by(2).map(|&value| double(value)).collect();
                    input.name = format!("where {} lies below, at and between {constants:?}", input.name);
                    input.bounds = Some((0, values.len() as Number - 1));
                }
                let node = graph.intern(Op::Input(inputs.len()), if regions.is_some() { Kind::Int } else { node.kind });
                inputs.push(Input { node, regions, ..input });
                node
            }
            _ => {
                let new = |operand: NodeId| moved[operand.index()];
                regions.translate(&system.graph, &node.op, &mut graph, new).unwrap_or_else(|| graph.rebuild(node, new))
            }
        };
    }
    latches.iter_mut().for_each(|latch: &mut Latch| latch.next = moved[latch.next.index()]);
    (
        System { graph, latches, inputs, assumed: alive, alive, goals: Vec::new(), tick: system.tick },
        move |node: NodeId| moved[node.index()],
    )
}
