//! Named faults. Each gets an instance with its signals as soon as the system is declared, and its work once the
//! system and all its tests are known. The system's tasks stay as they are: `ir::fault::splice` joins the two.

pub mod codes;
mod effect;
mod frames;
mod masks;
mod names;
mod operator;
mod settings;
mod site;
mod work;

use crate::builder::{Builder, EnumId, Timing};
use crate::bus::Cover;
use crate::declare::{Blueprint, Scope};
use crate::namespace::repeated_names;
use crate::report::{Checked, error, gather, warning};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::Enumeration;
use ironbird_ir::fault::{NamedFault, Registers, Stage, Survey, enabled_by};
use ironbird_ir::model::{ExprKind, Instance, InstanceId, Model, Role, SignalId, Type};
use ironbird_ir::scenario::Scenario;
use ironbird_syntax::ast::{self, Item};
use masks::Hiders;
use operator::{Kind, Operator, Sort};
use rustc_hash::{FxHashMap, FxHashSet};

/// The enum whose variants are a system's faults.
const KIND: &str = "Fault";

#[derive(Default)]
pub struct Faults<'a> {
    pub written: Vec<&'a ast::Fault>,
    /// One for each of the model's faults.
    pub operators: Vec<&'static Operator>,
    /// By a fault's instance: what a bus hides of it.
    pub covers: FxHashMap<InstanceId, Cover>,
    /// For each swept or tuned signal: the positions of the scenarios that change it.
    changers: FxHashMap<SignalId, Vec<usize>>,
    /// By name: the index among those, unless it was refused.
    indices: FxHashMap<&'a str, Option<usize>>,
    /// Present once tests can name the faults, if there are any.
    kind: Option<EnumId>,
}

impl Builder<'_> {
    pub fn declare_faults(&mut self) {
        let written = self.faults.written.clone();
        repeated_names(written.iter().map(|fault| &fault.name)).for_each(|repeat| self.complain(repeat));
        let items = self.namespace.items.iter();
        let missions: Vec<_> =
            items.filter_map(|item| if let Item::Mission(one) = item { Some(&*one.name.text) } else { None }).collect();
        let site = self.site_in(self.root(), Timing::BeforeStart);
        for fault in written {
            let declared = self.at(site, |this| this.declare_fault(fault, &missions));
            self.faults.indices.insert(&fault.name.text, declared.ok());
        }
    }

    /// Lets what is compiled from now on name the faults.
    pub fn reveal_faults(&mut self) {
        if !self.faults.written.is_empty() {
            let variants = self.model.faults.iter().map(|fault| fault.name.clone()).collect();
            let kind = self.model.enums.push(Enumeration { name: KIND.into(), variants });
            self.foreign_enums.entry(KIND.into()).or_insert(kind);
            self.faults.kind = Some(kind);
        }
    }

    fn declare_fault(&mut self, written: &ast::Fault, missions: &[&str]) -> Checked<usize> {
        let (name, effect, span) = (written.name.text.clone(), &written.effect, written.effect.span);
        if self.declared(&written.name).is_some() || missions.contains(&name.as_str()) {
            let message = format!("`{name}` already stands for something else");
            return self.refuse(error(crate::codes::DUPLICATE, written.name.span, message));
        }
        let operator = operator::find(&effect.operator.component).or_else(|unknown| self.refuse(unknown))?;
        let (path, component, parent, period) = (name.clone(), KIND.into(), Some(self.root()), self.model.tick);
        self.scopes.push(Scope::default());
        let instance = self.model.instances.push(Instance { path, component, parent, period, span: written.name.span });
        let (target, site) = self.fault_site(effect, operator, instance)?;
        let ty = site.map_or(Type::Real, |site| self.model.signals[site.signal].ty);
        let (values, timing) =
            (self.fault_values(&effect.operator, operator, ty, instance), self.fault_timing(written, instance));
        let ([a, b], [start, duration, seed]) = (values?, timing?);
        let mut given = operator.values.iter().zip([a, b]).filter(|(_, value)| value.is_some());
        let [work, tally] = [(); 2].map(|()| self.selector(&[Vec::new()], None, span));
        let (work, tally) = (work?, tally?);
        self.model.machines[tally].active = self.model.machines[work].active;
        let fault = NamedFault {
            name,
            operator: operator.name.into(),
            stage: if effect.is_received { Stage::Received } else { Stage::Sent },
            target,
            instance,
            site,
            a,
            b,
            start,
            duration,
            seed,
            active: self
                .computed_by_fault(Blueprint { instance, ..self.blueprint("active", Role::Var, Type::Bool, span) })?,
            draw: self.hidden("draw", Type::Real, span)?,
            hit: self.hidden("hit", Type::Bool, span)?,
            registers: self.fault_registers(self.model.machines[work].active, span)?,
            work,
            tally,
            is_random: operator.kind == Kind::Noise || given.any(|(&sort, _)| sort == Sort::Probability),
            is_optional: written.is_optional,
            is_watched: false,
            span,
        };
        self.model.faults.push(fault);
        self.faults.operators.push(operator);
        Ok(self.model.faults.len() - 1)
    }

    fn computed_by_fault(&mut self, blueprint: Blueprint) -> Checked<SignalId> {
        let signal = self.add_signals(blueprint, Vec::new(), &[])?.first;
        self.facts[signal.index()].writer = Some(blueprint.span);
        Ok(signal)
    }

    fn fault_registers(&mut self, switch: SignalId, span: Span) -> Checked<Registers> {
        let mut add = |name, ty| self.hidden(name, ty, span);
        Ok(Registers {
            switch,
            from: add("from", Type::Duration)?,
            until: add("until", Type::Duration)?,
            random: [add("random", Type::Int)?, add("random", Type::Int)?],
            hits: add("hits", Type::Int)?,
            first_hit: add("first hit", Type::Duration)?,
            last_hit: add("last hit", Type::Duration)?,
            still: add("still", Type::Int)?,
        })
    }

    /// `scenarios` are all that run on the system.
    pub fn finish_faults(&mut self, scenarios: &[&Scenario]) {
        if self.model.faults.is_empty() || self.report.has_errors() {
            return;
        }
        let enabled: FxHashSet<usize> = scenarios.iter().flat_map(|one| enabled_by(&self.model, one)).collect();
        scenarios.iter().for_each(|scenario| self.check_swept_faults(scenario));
        let (survey, hiders) = (Survey::of(&self.model), self.hiders());
        let _ = gather((0..self.model.faults.len()).map(|index| {
            let fault = &self.model.faults[index];
            if !enabled.contains(&index) {
                let message = format!("nothing enables the fault `{}`", fault.name);
                self.report.remark(warning(codes::NEVER_ENABLED, self.model.instances[fault.instance].span, message));
            }
            // A stand-in refuses only the selected tests that need what it has replaced.
            match unread(&self.model, fault, &survey).filter(|_| self.model.foreign.is_empty()) {
                Some(diagnostic) => self.refuse(diagnostic),
                None => self.finish_fault(index, scenarios, &survey, &hiders),
            }
        }));
    }

    fn check_swept_faults(&mut self, scenario: &Scenario) {
        let mut swept = scenario.sweeps.iter().filter_map(|sweep| self.model.fault_owning(sweep.target)).peekable();
        let enabled: FxHashSet<usize> =
            swept.peek().into_iter().flat_map(|_| enabled_by(&self.model, scenario)).collect();
        if let Some(fault) = swept.find(|fault| !enabled.contains(fault)) {
            let name = &self.model.faults[fault].name;
            let message = format!("\"{}\" sweeps the fault `{name}`, and never enables it", scenario.name);
            self.complain(
                error(crate::codes::UNREAD_SWEEP, scenario.span, message).hint(format!("add `enable {name}`")),
            );
        }
    }

    fn note_watched_faults(&mut self) {
        let model = &self.model;
        let watched = model.exprs.values().filter_map(|expr| match expr.kind {
            ExprKind::Signal(read) | ExprKind::Prev(read) if !model.signals[read].is_static() => {
                model.fault_owning(read)
            }
            _ => None,
        });
        for fault in watched.collect::<FxHashSet<usize>>() {
            self.model.faults[fault].is_watched = true;
        }
    }

    fn finish_fault(&mut self, index: usize, scenarios: &[&Scenario], survey: &Survey, hiders: &Hiders) -> Checked<()> {
        let (reader, masks) = self.masks(index, survey, hiders);
        self.model.faults[index].site =
            self.model.faults[index].site.map(|site| self.copy_site(site, survey)).transpose()?;
        let (fault, kind) = (self.model.faults[index].clone(), self.faults.operators[index].kind);
        let mut line = None;
        if let Some(site) = fault.site.filter(|_| kind == Kind::Delay) {
            let len = self.longest_delay(&fault, scenarios)? as u32 + 1;
            let blueprint = self.blueprint("(late)", Role::Follower, self.model.signals[site.signal].ty, fault.span);
            line = Some((self.add_signals(blueprint, vec![len], &[])?.first, len));
        }
        self.fault_work(&fault, kind, line, reader, &masks);
        Ok(())
    }
}

/// The error for a fault that nothing would see.
pub fn unread(model: &Model, fault: &NamedFault, survey: &Survey) -> Option<Diagnostic> {
    let reader = &model.instances[fault.site.filter(|site| !survey.is_read(model, site))?.reader?];
    let reader = if reader.parent.is_some() { &reader.path } else { &model.name };
    Some(error(codes::UNREAD, fault.span, format!("nothing in `{reader}` reads `{}`", fault.target)))
}
