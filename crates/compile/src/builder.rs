//! The state of compiling one system, which every stage shares.

use crate::bus::Bus;
use crate::channel::Channels;
use crate::declare::{Scope, Slot};
use crate::fault::Faults;
use crate::names::Entity;
use crate::namespace::{Layer, Namespace, Template};
use crate::report::{Checked, Refused, Report, error};
use crate::scenario::Calls;
use crate::stand_in::StandIns;
use crate::{Resources, codes};
use ironbird_diagnostic::{Code, Diagnostic, Span};
use ironbird_ir::model::{InstanceId, MachineId, Model, Signal, SignalId, StateId, Task, Type};
use ironbird_ir::{Enumeration, Id, Word};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub const SIGNAL_LIMIT: usize = 2_000_000;
pub const INSTANCE_LIMIT: usize = 200_000;
pub const EXPR_LIMIT: usize = 10_000_000;
/// For parts within parts, and for declarations that wait for each other.
pub const NESTING_LIMIT: usize = 64;

/// The faults that other arguments or another tick could mend.
const VALUE_CODES: [&Code; 9] = [
    codes::SHAPE_MISMATCH,
    codes::BAD_SIZE,
    codes::INDEX_OUTSIDE,
    codes::UNDEFINED_CONSTANT,
    codes::BAD_TICK,
    codes::OFF_GRID,
    codes::OUT_OF_RANGE,
    codes::UNMET_REQUIRE,
    codes::TOO_LARGE,
];

pub type EnumId = Id<Enumeration>;

pub struct Builder<'a> {
    pub namespace: &'a Namespace<'a>,
    pub resources: &'a mut dyn Resources,
    pub report: &'a mut Report,
    pub model: Model,
    /// One for each of the model's instances.
    pub scopes: Vec<Scope<'a>>,
    /// One for each of the model's signals.
    pub facts: Vec<Facts>,
    pub site: Site,
    pub stand_ins: StandIns<'a>,
    pub buses: BTreeMap<InstanceId, Bus>,
    pub calibrations: crate::calibration::Calibrations,
    pub faults: Faults<'a>,
    pub prompt: Option<&'a crate::Prompt>,
    /// The project's constants, by the span of their name.
    pub consts: FxHashMap<Span, Slot>,
    /// Declared enums and those of machines' states, by the span of their name.
    pub enums: FxHashMap<Span, EnumId>,
    pub foreign_enums: FxHashMap<String, EnumId>,
    pub states: FxHashMap<(MachineId, &'a str), StateId>,
    /// The names that the present scenario sweeps.
    pub locals: FxHashMap<&'a str, SignalId>,
    /// The variables and machines of the present requirement, or the parameters of the present scenario.
    pub own_names: FxHashMap<&'a str, Entity>,
    /// The instances that hold the models and signals of missions.
    pub missions: Vec<InstanceId>,
    /// The signals behind every scenario's `let` variables.
    pub variables: FxHashMap<(String, Type), SignalId>,
    pub calls: Calls,
    pub channels: Channels,
    /// The output actions of the system's automata.
    pub outputs: FxHashMap<&'a str, SignalId>,
    /// The equations of followers that have yet to join a list of tasks.
    pub followers: Vec<Task>,
    /// The follower in an instance of a run of signals, given by its first and its length.
    pub followed: FxHashMap<(InstanceId, SignalId, u32), SignalId>,
    /// How many declarations are waiting for the present one.
    pub waiting: usize,
    /// The tick and the parameters are stand-ins, so faults that depend on their values are not reported.
    pub guessing: bool,
    /// The system is complete, and only tests are being added.
    pub is_built: bool,
    /// A limit was passed, and all further growth is refused.
    exhausted: bool,
}

/// Where the text being elaborated stands, which decides what its names and its `prev` mean.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub instance: InstanceId,
    pub layer: Layer,
    /// False in a constant outside every component.
    pub sees_members: bool,
    pub state: Option<StateId>,
    pub timing: Timing,
}

/// When an expression is evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    BeforeStart,
    InTick,
    BetweenTicks,
}

/// What the compiler knows of a signal beyond what the model keeps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Facts {
    /// A parameter's value if no scenario changes it. None if working that out is a fault.
    pub default: Option<Word>,
    pub lock: Option<Lock>,
    /// An element of a constant array, which is a signal only so that it can be chosen at run time.
    pub constant: bool,
    pub writer: Option<Span>,
    /// Some test gives it a value.
    pub driven: bool,
}

/// Why a scenario cannot change a parameter.
#[derive(Clone, Copy, Debug)]
pub enum Lock {
    /// It reaches an FMU's fixed parameter or start value, or a requirement reads it outside every future operator.
    OnceStarted(Span),
    /// The model's structure depends on it; the text says what it fixes.
    Always(Span, &'static str),
}

impl<'a> Builder<'a> {
    pub fn new(namespace: &'a Namespace<'a>, resources: &'a mut dyn Resources, report: &'a mut Report) -> Self {
        let (instance, timing) = (Id::new(0), Timing::BeforeStart);
        Self {
            namespace,
            resources,
            report,
            model: Model::default(),
            scopes: Vec::new(),
            facts: Vec::new(),
            stand_ins: StandIns::default(),
            buses: BTreeMap::new(),
            calibrations: Default::default(),
            faults: Faults::default(),
            prompt: None,
            site: Site { instance, layer: Layer::Project, sees_members: true, state: None, timing },
            consts: FxHashMap::default(),
            enums: FxHashMap::default(),
            foreign_enums: FxHashMap::default(),
            states: FxHashMap::default(),
            locals: FxHashMap::default(),
            variables: FxHashMap::default(),
            calls: Calls::default(),
            channels: Channels::default(),
            outputs: FxHashMap::default(),
            own_names: FxHashMap::default(),
            missions: Vec::new(),
            followers: Vec::new(),
            followed: FxHashMap::default(),
            waiting: 0,
            guessing: false,
            is_built: false,
            exhausted: false,
        }
    }

    /// Builds the model of a system. Given a component, it only finds faults.
    pub fn build(&mut self, system: &'a Template<'a>) {
        self.declare_system(system);
        self.declare_faults();
        self.choose_stand_ins();
        self.behaviour(self.root());
        self.bind_stand_ins(false);
        self.tolerances();
        self.check_initial_values();
        self.schedule();
        self.calibrations.are_open = true;
        self.reveal_faults();
        self.is_built = true;
    }

    pub fn root(&self) -> InstanceId {
        Id::new(0)
    }

    /// The site of the text directly inside an instance's component.
    pub fn site_in(&self, instance: InstanceId, timing: Timing) -> Site {
        let layer = self.scopes[instance.index()].template.map_or(Layer::Project, |template| template.layer);
        Site { instance, layer, sees_members: true, state: None, timing }
    }

    pub fn at<T>(&mut self, site: Site, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.site, site);
        let result = work(self);
        self.site = outer;
        result
    }

    /// The instance and those around it, innermost first.
    pub fn enclosing(&self, instance: InstanceId) -> impl Iterator<Item = InstanceId> {
        self.model.outwards(instance)
    }

    /// The spans of the components that have an instance.
    pub fn components(&self) -> impl Iterator<Item = Span> {
        self.scopes.iter().filter_map(|scope| Some(scope.template?.ast.span))
    }

    /// A name as seen from the system.
    pub fn qualified(&self, instance: InstanceId, name: &str) -> String {
        let path = &self.model.instances[instance].path;
        if path.is_empty() { name.to_owned() } else { [path, ".", name].concat() }
    }

    pub fn add_signal(&mut self, signal: Signal) -> SignalId {
        self.facts.push(Facts::default());
        self.model.signals.push(signal)
    }

    /// Refuses if so many more signals or expressions would pass a limit.
    pub fn make_room(&mut self, signals: usize, exprs: usize, span: Span) -> Checked<()> {
        if self.exhausted {
            return Err(Refused);
        }
        let needs = [
            (self.model.signals.len().saturating_add(signals), SIGNAL_LIMIT, "signals"),
            (self.model.exprs.len().saturating_add(exprs), EXPR_LIMIT, "operations"),
            (self.model.instances.len(), INSTANCE_LIMIT, "parts"),
        ];
        let Some((_, limit, what)) = needs.into_iter().find(|&(need, limit, _)| need > limit) else { return Ok(()) };
        self.exhausted = true;
        self.refuse(error(codes::TOO_LARGE, span, format!("the system expands to more than {limit} {what}")))
    }

    pub fn refuse<T>(&mut self, diagnostic: Diagnostic) -> Checked<T> {
        self.complain(diagnostic);
        Err(Refused)
    }

    /// Refuses at `span` what a reader of files has refused.
    pub fn placed<T>(&mut self, result: Result<T, Diagnostic>, span: Span) -> Checked<T> {
        result.or_else(|diagnostic| self.refuse(diagnostic.at(span)))
    }

    /// Reports a diagnostic. One inside a library block is moved to the part, which is what the user can mend.
    pub fn complain(&mut self, mut diagnostic: Diagnostic) {
        if self.guessing && VALUE_CODES.contains(&diagnostic.code) {
            return;
        }
        if let Some(inside) = diagnostic.span.filter(|&span| self.namespace.is_library(span)) {
            let mut parts = self.enclosing(self.site.instance).map(|instance| self.model.instances[instance].span);
            diagnostic.span = parts.find(|&span| !self.namespace.is_library(span));
            diagnostic.related.insert(0, (inside, "in this block".into()));
        }
        self.report.add(diagnostic);
    }
}
