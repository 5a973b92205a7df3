//! A job's model, compiled so that it stops at any mark that is wanted.

use crate::{Aim, Failure, Job};
use ironbird_codegen::Jit;
use ironbird_coverage::{Coverage, Mark};
use ironbird_diagnostic::Span;
use ironbird_ir::Value;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::model::{
    Assignment, Expr, ExprId, ExprKind, InstanceId, Model, Role, Signal, SignalId, Task, Type, Work,
};
use ironbird_ir::op::{Binary, Unary};
use ironbird_ir::step::{Node, Purpose, SiteId, Slot, Statement, Step};
use ironbird_ir::{Kind, Word};
use ironbird_prove::{Numbers, Question, Target};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// How many marks one statement looks at, which keeps statements quick to compile.
const GROUP: usize = 16;
/// Ticks times words of memory: about a minute for `run`, which leaps over nothing.
const LONGEST_TEST: u64 = 50_000_000_000;

pub(crate) struct Stage<'a> {
    pub model: Model,
    pub coverage: &'a Coverage,
    pub step: Step,
    pub jit: Jit,
    pub inputs: Vec<SignalId>,
    pub outputs: Vec<SignalId>,
    /// For each mark, whether it stops the run.
    pub wanted: Range<Slot>,
    /// What [`Layout::condition`](ironbird_ir::step::Layout::condition) holds for that.
    pub alert: Word,
    /// The slots that can count along while nothing else happens.
    pub is_counter: Vec<bool>,
    /// The sites of each place in the source that can fault.
    pub hazards: Vec<(Span, InstanceId, Vec<SiteId>)>,
    pub hazard_at: FxHashMap<SiteId, usize>,
    /// The most ticks that a test may have.
    pub longest: u64,
}

impl<'a> Stage<'a> {
    pub fn new(job: &'a Job) -> Result<Self, Failure> {
        let mut model = job.model.clone();
        let (inputs, outputs) = (model.free_inputs(), model.checked_outputs());
        let (wanted, alert) = add_alert(&mut model, &job.coverage);
        let step = lower(&model, &Demands { stops: vec![(alert, true)], ..Demands::default() });
        let jit = Jit::compile(&step).map_err(|reason| format!("cannot compile it for this machine: {reason}"))?;
        let first = step.layout.signal(wanted);
        let counts = |slot| match step.layout.purpose(slot) {
            Purpose::Signal(id) | Purpose::Prev(id) => matches!(model.signals[id].ty, Type::Int | Type::Duration),
            purpose => matches!(purpose, Purpose::Time | Purpose::Entered(_) | Purpose::Scratch(Kind::Int)),
        };
        let hazards = if job.seeks_faults { hazards(&step) } else { Vec::new() };
        let sites = hazards.iter().enumerate().flat_map(|(at, (.., sites))| sites.iter().map(move |&site| (site, at)));
        Ok(Stage {
            coverage: &job.coverage,
            wanted: first..first + job.coverage.marks.len(),
            alert: step.stops[&(alert, true)],
            is_counter: (0..step.image.len()).map(counts).collect(),
            hazard_at: sites.collect(),
            longest: (LONGEST_TEST / step.image.len() as u64).max(2_000_000).min((i64::MAX / 2 / model.tick) as u64),
            hazards,
            model,
            step,
            jit,
            inputs,
            outputs,
        })
    }

    pub fn slot(&self, signal: SignalId) -> Slot {
        self.step.layout.signal(signal)
    }

    /// Without targets.
    pub fn question<'b>(&'b self, initial: &'b [Word], inputs: &'b [SignalId], numbers: Numbers) -> Question<'b> {
        let assumption = self.coverage.assumption.map(|allowed| self.slot(allowed));
        Question { model: &self.model, step: &self.step, initial, inputs, assumption, targets: &[], numbers }
    }

    /// `signal` says which of a mark's two is meant.
    pub fn targets(&self, aim: Aim, signal: fn(Mark) -> SignalId) -> Vec<Target> {
        match aim {
            Aim::Mark(mark) => vec![Target::Slot(self.slot(signal(self.coverage.marks[mark])))],
            Aim::Hazard(hazard) => self.hazards[hazard].2.iter().map(|&site| Target::Site(site)).collect(),
        }
    }

    /// Foreign parts keep their state out of sight, so they allow neither snapshots nor leaps nor proofs.
    pub fn is_native(&self) -> bool {
        self.step.links.is_empty()
    }
}

pub(crate) fn probe(ty: Type) -> Signal {
    let (name, instance, span) = (String::new(), InstanceId::new(0), Span::default());
    Signal { name, instance, role: Role::Probe, ty, unit: None, range: None, initial: None, span }
}

fn bool(model: &mut Model, kind: ExprKind) -> ExprId {
    model.exprs.push(Expr { kind, ty: Type::Bool, span: Span::default() })
}

/// Gives the first of the flags that say which marks are wanted, and whether one is set or an assumption broken.
fn add_alert(model: &mut Model, coverage: &Coverage) -> (SignalId, ExprId) {
    let (instance, span) = (InstanceId::new(0), Span::default());
    let flag = probe(Type::Bool);
    let alert = model.signals.push(flag.clone());
    let first = model.signals.next_id();
    let allowed = bool(model, coverage.assumption.map_or(ExprKind::Const(Value::Bool(true)), ExprKind::Signal));
    let mut values = vec![bool(model, ExprKind::Unary(Unary::Not, allowed))];
    let raised = bool(model, ExprKind::Signal(alert));
    for group in coverage.marks.chunks(GROUP) {
        values.push(group.iter().fold(raised, |any, mark| {
            let wanted = model.signals.push(flag.clone());
            let [wanted, set] = [wanted, mark.signal].map(|signal| bool(model, ExprKind::Signal(signal)));
            let both = bool(model, ExprKind::Binary(Binary::And, wanted, set));
            bool(model, ExprKind::Binary(Binary::Or, any, both))
        }));
    }
    let work = values.into_iter().map(|value| Work::Equation(Assignment { target: alert, index: None, value, span }));
    model.observers.extend(work.map(|work| Task { instance, work }));
    (first, raised)
}

/// Probes may evaluate an expression a second time, so one place can have several sites. Their own have no span.
fn hazards(step: &Step) -> Vec<(Span, InstanceId, Vec<SiteId>)> {
    let mut places: BTreeMap<(Span, InstanceId), Vec<SiteId>> = BTreeMap::new();
    let mut add = |id: SiteId| {
        let site = step.sites[id];
        if site.span != Span::default() {
            let sites = places.entry((site.span, site.instance)).or_default();
            sites.extend((!sites.contains(&id)).then_some(id));
        }
    };
    let mut visit = |statement: &Statement| {
        if let Statement::Fault(ironbird_ir::step::Trap { site, .. }) | Statement::Call(_, site) = *statement {
            add(site);
        }
        for term in statement.operands().filter(|&term| step.terms[term].can_trap) {
            step.terms.visit(term, &mut |term| match term.node {
                Node::Unary(.., Some(site)) | Node::Binary(.., Some(site)) => add(site),
                Node::Finite(_, site) | Node::Bounded(.., site) => add(site),
                _ => {}
            });
        }
    };
    step.tick().for_each(|statement| statement.visit(&mut visit));
    places.into_iter().map(|((span, instance), sites)| (span, instance, sites)).collect()
}
