//! From the model to the step.

mod assignment;
mod calibration;
mod demands;
mod expr;
mod faults;
mod history;
mod idle;
mod injection;
mod machine;
mod restart;
mod start;
mod tick;
mod watch;

pub use demands::Demands;

use crate::model::{ExprId, InstanceId, MachineId, Model, SignalId, StateId};
use crate::op::Binary;
use crate::step::{Block, Layout, Site, SiteId, Slot, Statement, Step, Subject, TermId};
use crate::{Kind, Value};
use expr::Phase;
use history::History;
use injection::Shadows;
use ironbird_diagnostic::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// Flattens a model. What no scenario demands costs nothing: an untuned parameter becomes a constant.
pub fn lower(model: &Model, demands: &Demands) -> Step {
    match crate::fault::splice(model, &demands.faults) {
        Some(spliced) => faults::lower_spliced(&spliced, demands),
        None => flatten(model, demands),
    }
}

fn flatten(model: &Model, demands: &Demands) -> Step {
    let shadows = Shadows::new(model, demands);
    let layout = Layout::new(model.signals.len(), !demands.injected.is_empty());
    let mut lowering = Lowering {
        model,
        step: Step { image: vec![0; layout.size()], layout, ..Step::default() },
        history: History::new(model, &shadows),
        shadows,
        params: FxHashMap::default(),
        followers: FxHashMap::default(),
        entered: FxHashMap::default(),
        left: FxHashMap::default(),
        prepared: FxHashMap::default(),
        touched: FxHashSet::default(),
        instance: InstanceId::new(0),
        phase: Phase::Between,
    };
    lowering.allocate_injections(demands);
    lowering.link_foreign_parts();
    lowering.derive(demands);
    lowering.initialise();
    lowering.tick(demands);
    lowering.restarts(demands);
    (lowering.phase, lowering.instance) = (Phase::Between, InstanceId::new(0));
    for &expr in &demands.probes {
        let term = lowering.value(expr);
        lowering.step.probes.insert(expr, term);
    }
    let mut step = lowering.step;
    step.image.resize(step.layout.size(), 0);
    idle::mark_idle_ports(model, &mut step);
    step
}

struct Lowering<'a> {
    model: &'a Model,
    step: Step,
    history: History,
    shadows: Shadows,
    /// A constant for a parameter that cannot vary, and otherwise a load.
    params: FxHashMap<SignalId, TermId>,
    /// What each follower follows.
    followers: FxHashMap<SignalId, ExprId>,
    entered: FxHashMap<MachineId, Slot>,
    /// For a state with parallel machines: whether one of them has left it in this tick.
    left: FxHashMap<StateId, Slot>,
    prepared: FxHashMap<TermId, TermId>,
    /// The signals whose initial values are not in the image.
    touched: FxHashSet<SignalId>,
    /// Whose work is being lowered.
    instance: InstanceId,
    phase: Phase,
}

impl Lowering<'_> {
    fn site(&mut self, span: Span, subject: Subject) -> SiteId {
        self.step.sites.push(Site { span, instance: self.instance, subject })
    }

    fn kind(&self, signal: SignalId) -> Kind {
        self.model.signals[signal].ty.kind()
    }

    fn load(&mut self, slot: Slot, kind: Kind) -> TermId {
        self.step.terms.load(slot, kind, false)
    }

    fn int(&mut self, value: i64) -> TermId {
        self.step.terms.constant(Value::Int(value))
    }

    fn bool(&mut self, value: bool) -> TermId {
        self.step.terms.constant(Value::Bool(value))
    }

    /// An operation that is known not to fail.
    fn total(&mut self, op: Binary, a: TermId, b: TermId) -> TermId {
        self.step.terms.binary(op, a, b, None)
    }

    fn branch(&self, condition: TermId, then: Block, otherwise: Block, out: &mut Block) {
        match self.step.terms.as_const(condition) {
            Some(0) => out.extend(otherwise),
            Some(_) => out.extend(then),
            None => out.push(Statement::If(condition, then, otherwise)),
        }
    }

    /// Chooses among `cases`, numbered from `first`, by an int slot. Many make several statements,
    /// since a back end splits its work between statements.
    fn switch(&mut self, slot: Slot, first: i64, cases: Vec<Block>, out: &mut Block) {
        const GROUP: usize = 256;
        let value = self.load(slot, Kind::Int);
        let mut cases = cases.into_iter().peekable();
        let mut first = first;
        while cases.peek().is_some() {
            let cases: Vec<Block> = cases.by_ref().take(GROUP).collect();
            if cases.iter().any(|case| !case.is_empty()) {
                out.push(Statement::Switch { value, first, cases });
            }
            first += GROUP as i64;
        }
    }
}
