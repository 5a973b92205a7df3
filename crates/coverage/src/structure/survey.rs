//! Finds each site's decisions and reads, with the conditions under which they matter.

use super::site::{Place, Site};
use crate::Request;
use crate::decision::{Condition, Shape, Tree};
use crate::probes::Probes;
use ironbird_diagnostic::Span;
use ironbird_ir::model::{Expr, ExprId, ExprKind, InstanceId, Role, SignalId, Type};
use ironbird_ir::op::Binary;
use rustc_hash::{FxHashMap, FxHashSet};

/// A decision counts through its variables as long as it stays within these.
const MOST_CONDITIONS: u32 = 32;
const MOST_CONTEXTS: u32 = 64;
/// The largest branches that are compared, to see whether the choice between them matters.
const COMPARED_SIZE: u32 = 64;

pub(super) struct Decision {
    pub span: Span,
    pub tree: Tree,
    pub conditions: Vec<Condition>,
    /// Whether it is evaluated, and no variable that it counts through is overridden.
    pub counts: ExprId,
    /// Whether its outcome bears on what the site writes or decides.
    pub effective: ExprId,
    /// Whether it is all that an equation's variable holds.
    is_whole: bool,
}

pub(super) struct Read {
    pub signal: SignalId,
    pub prev: bool,
    pub span: Span,
    pub context: Context,
}

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub evaluated: ExprId,
    pub effective: ExprId,
}

/// What is known from the sites so far.
#[derive(Default)]
struct Known {
    /// The tree of each bool that an equation writes, with the period at which it does.
    equations: FxHashMap<SignalId, (Tree, i64)>,
    /// How many reads of each variable a decision counts through.
    passages: FxHashMap<SignalId, usize>,
    /// The compiler copies some expressions, and the user wrote them once.
    seen: FxHashSet<(Span, InstanceId)>,
}

struct Survey<'a, 'b> {
    probes: &'a mut Probes<'b>,
    site: &'a mut Site,
    known: &'a mut Known,
    request: &'a Request,
}

pub(super) fn survey(probes: &mut Probes, sites: &mut [Site], request: &Request) {
    let mut known = Known::default();
    for site in &mut *sites {
        Survey { probes, site, known: &mut known, request }.site();
    }
    // A variable that only decisions read, and count through, is no decision of its own.
    let model = &probes.model;
    let mut reads = vec![0; model.signals.len()];
    let mut count = |signal: SignalId, _| reads[signal.index()] += 1;
    model.tasks.iter().for_each(|task| model.visit_task_reads(&task.work, &mut count));
    model.outputs().into_iter().for_each(|output| count(output, false));
    for site in sites {
        if let Some(target) = site.assignment().map(|assignment| assignment.target)
            && known.passages.get(&target) == Some(&reads[target.index()])
        {
            site.decisions.retain(|decision| !decision.is_whole);
        }
    }
}

impl Survey<'_, '_> {
    fn site(&mut self) {
        let always = self.probes.bool(true);
        let context = Context { evaluated: always, effective: always };
        match self.site.place {
            Place::Guard(source, position) => {
                let transition = &self.probes.model.states[source].transitions[position];
                self.guard(transition.after, transition.guard, context);
            }
            Place::Equation(_, one) if one.index.is_none() && self.probes.model.exprs[one.value].ty == Type::Bool => {
                let tree = self.capture(one.value, always);
                self.decide(&tree, self.span(one.value), context, self.is_decision(&tree), true);
                self.known.equations.insert(one.target, (tree, self.period()));
            }
            Place::Equation(_, one) | Place::InMachine(.., one) => {
                one.operands().for_each(|operand| self.walk(operand, context));
            }
        }
    }

    fn guard(&mut self, after: Option<ExprId>, guard: Option<ExprId>, context: Context) {
        let Some(after) = after else {
            return guard.into_iter().for_each(|guard| drop(self.branch(guard, context, true)));
        };
        let due = *self.site.due.insert(self.probes.signal(Type::Bool));
        let (due, mut span) = (self.probes.read(due), self.span(after));
        let mut tree = self.probes.leaf(Shape::Condition { expr: None, span }, due);
        if let Some(guard) = guard {
            let sides = [tree, self.capture(guard, due)];
            (tree, span) = (self.probes.joined(true, sides, &mut self.site.probes), span.to(self.span(guard)));
        }
        self.walk(after, context);
        self.decide(&tree, span, context, true, false);
    }

    fn span(&self, expr: ExprId) -> Span {
        self.probes.model.exprs[expr].span
    }

    fn period(&self) -> i64 {
        self.probes.model.instances[self.site.instance].period
    }

    fn capture(&mut self, expr: ExprId, evaluated: ExprId) -> Tree {
        let (known, period) = (&self.known.equations, self.period());
        let counts_through = !self.request.per_equation && !self.site.is_early;
        let all = |signal: SignalId| {
            known.get(&signal).filter(|(_, own)| counts_through && *own == period).map(|(tree, _)| tree.clone())
        };
        let size = self.probes.measure(expr, &all);
        let fits = size.conditions <= MOST_CONDITIONS && size.contexts <= MOST_CONTEXTS;
        let inline = |signal| all(signal).filter(|tree| fits || tree.size.conditions == 1);
        self.probes.capture(expr, evaluated, &inline, &mut self.site.probes)
    }

    /// Whether a bool that is only handed on holds any logic.
    fn is_decision(&self, tree: &Tree) -> bool {
        match &tree.shape {
            Shape::Join { .. } => true,
            Shape::Not(inner) | Shape::Through(_, inner) => self.is_decision(inner),
            Shape::Constant | Shape::Condition { expr: None, .. } => false,
            &Shape::Condition { expr: Some(expr), .. } => match self.probes.model.exprs[expr].kind {
                ExprKind::Binary(_, a, _) if let ExprKind::Signal(read) | ExprKind::Prev(read) = self.kind(a) => {
                    self.probes.model.signals[read].role != Role::ActiveState
                }
                kind => matches!(kind, ExprKind::Binary(..)),
            },
        }
    }

    fn kind(&self, expr: ExprId) -> ExprKind {
        self.probes.model.exprs[expr].kind
    }

    fn branch(&mut self, condition: ExprId, context: Context, is_written: bool) -> Tree {
        let tree = self.capture(condition, context.evaluated);
        self.decide(&tree, self.span(condition), context, is_written, false);
        tree
    }

    fn decide(&mut self, tree: &Tree, span: Span, context: Context, is_decision: bool, is_whole: bool) {
        let (conditions, passages) = self.probes.conditions(tree, context.evaluated, &mut self.site.probes);
        let mut counts = context.evaluated;
        for passage in &passages {
            let ExprKind::Signal(signal) = self.kind(passage.read) else { continue };
            if self.request.injected.contains(&signal) {
                let is_own = self.probes.compare(Binary::Eq, passage.read, passage.tree.may_be[1]);
                counts = self.probes.and(counts, is_own);
            }
            if passage.place.own.is_some() {
                *self.known.passages.entry(signal).or_default() += 1;
            }
        }
        if is_decision && !conditions.is_empty() && self.known.seen.insert((span, self.site.instance)) {
            let (tree, conditions, effective) = (tree.clone(), conditions.clone(), context.effective);
            let counts = self.probes.share(counts, &mut self.site.probes);
            self.site.decisions.push(Decision { span, tree, conditions, counts, effective, is_whole });
        }
        for condition in conditions.iter().chain(passages.iter().map(|passage| &passage.place)) {
            if let Some(expr) = condition.own {
                let effective = self.probes.and(context.effective, condition.unmasked);
                let effective = self.probes.share(effective, &mut self.site.probes);
                self.descend(expr, Context { evaluated: condition.evaluated, effective });
            }
        }
    }

    fn walk(&mut self, expr: ExprId, context: Context) {
        if self.probes.model.exprs[expr].ty != Type::Bool {
            return self.descend(expr, context);
        }
        let tree = self.capture(expr, context.evaluated);
        self.decide(&tree, self.span(expr), context, self.is_decision(&tree), false);
    }

    /// Looks inside what is no connective.
    fn descend(&mut self, expr: ExprId, context: Context) {
        let Expr { kind, span, .. } = self.probes.model.exprs[expr];
        match kind {
            ExprKind::Signal(signal) => self.site.reads.push(Read { signal, prev: false, span, context }),
            ExprKind::Prev(signal) => self.site.reads.push(Read { signal, prev: true, span, context }),
            ExprKind::Element { first, index, prev } => {
                self.walk(index.position, context);
                for element in 0..index.len {
                    let chosen = self.probes.equals(index.position, element as usize);
                    let context = self.narrow(context, chosen);
                    self.site.reads.push(Read { signal: first.offset(element), prev, span, context });
                }
            }
            ExprKind::If(condition, then, otherwise) => {
                let matters = self.differ(then, otherwise);
                let effective = self.narrow(context, matters).effective;
                let tree = self.branch(condition, Context { effective, ..context }, self.span(condition) != span);
                for (branch, taken) in [(then, tree.may_be[1]), (otherwise, tree.may_be[0])] {
                    let context = self.narrow(context, taken);
                    self.walk(branch, context);
                }
            }
            ExprKind::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                self.inside(a, span, context);
                let goes_on = self.probes.is(a, op == Binary::And);
                let context = self.narrow(context, goes_on);
                self.inside(b, span, context);
            }
            _ => kind.operands().for_each(|operand| self.inside(operand, span, context)),
        }
    }

    /// What has the span of the expression around it was made by the compiler, and is no decision.
    fn inside(&mut self, operand: ExprId, around: Span, context: Context) {
        if self.span(operand) == around { self.descend(operand, context) } else { self.walk(operand, context) }
    }

    /// `condition` is evaluated only where the context is.
    fn narrow(&mut self, context: Context, condition: ExprId) -> Context {
        let evaluated = self.probes.and(context.evaluated, condition);
        let evaluated = self.probes.share(evaluated, &mut self.site.probes);
        let effective = self.probes.and(context.effective, evaluated);
        Context { evaluated, effective: self.probes.share(effective, &mut self.site.probes) }
    }

    /// Branches that could fault are taken to differ.
    fn differ(&mut self, a: ExprId, b: ExprId) -> ExprId {
        let is_comparable = |expr| !self.probes.can_fault(expr) && self.probes.size(expr) <= COMPARED_SIZE;
        if is_comparable(a) && is_comparable(b) {
            self.probes.compare(Binary::Ne, a, b)
        } else {
            self.probes.bool(true)
        }
    }
}
