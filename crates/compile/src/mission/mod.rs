//! Missions. `outline` needs no system: it expands templates, draws the chart and derives the cases. `program` then
//! ties the phases and events to a system's signals, and `rig` makes what runs in each tick.

mod arguments;
mod chart;
pub mod codes;
mod fly;
mod interface;
mod models;
mod outline;
mod program;
mod rig;
mod samples;
mod segment;
mod swept;
mod template;

pub use arguments::bind;
pub use chart::cover_pairs;
pub use outline::outlines;

use crate::builder::{Builder, Timing};
use crate::namespace::{Layer, Template, member_name};
use crate::report::{Checked, Report, duplicate, error};
use ironbird_ir::mission::Flight;
use ironbird_ir::model::{ExprId, Model, RigId, Type};
use ironbird_ir::scenario::Scenario;
use ironbird_syntax::ast::{self, Item, StepKind};
use outline::Outline;

/// A project's missions, on their way into the plan.
pub struct Missions<'a> {
    outlines: &'a [Outline<'a>],
    /// One for each outline.
    templates: Vec<Template<'a>>,
}

/// A path whose sweeps are yet to be compiled, since a later mission or a requirement may still fix a parameter.
pub struct Planned<'a> {
    heading: &'a ast::Scenario,
    rig: Option<RigId>,
    flight: Flight,
}

impl<'a> Missions<'a> {
    pub fn new(outlines: &'a [Outline<'a>], report: &mut Report) -> Self {
        let templates =
            outlines.iter().map(|outline| Template::new(&outline.component, Layer::Project, report)).collect();
        Missions { outlines, templates }
    }

    /// Adds the missions among a system's items to its model, and gives their paths, each with its position.
    pub fn add(&'a self, builder: &mut Builder<'a>, items: &[(usize, &Item)]) -> Vec<(usize, Planned<'a>)> {
        let mut planned = Vec::new();
        for (outline, template) in self.outlines.iter().zip(&self.templates) {
            if items.iter().any(|&(position, _)| position == outline.position) {
                let paths = builder.mission(outline, template);
                planned.extend(paths.into_iter().map(|path| (outline.position, path)));
            }
        }
        planned
    }

    /// In a project with no system, adds the paths as drafts on an empty model.
    pub fn add_without_system(&self, models: &mut Vec<Model>, scenarios: &mut Vec<(usize, Scenario)>) {
        if !models.is_empty() || self.outlines.is_empty() {
            return;
        }
        let mut model = Model { tick: 1, ..Model::default() };
        for outline in self.outlines {
            for (route, heading) in outline.routes.iter().zip(&outline.headings) {
                let flight = Some(draft(route, model.charts.len()));
                scenarios.push((outline.position, Scenario { flight, ..registered(heading) }));
            }
            let mut chart = outline.chart.clone();
            chart.lacks.push((chart.span, "it needs a `system` to run on".into()));
            model.charts.push(chart);
        }
        models.push(model);
    }
}

fn draft(route: &chart::Route, chart: usize) -> Flight {
    let (path, cases) = (route.path.clone(), route.cases.clone());
    Flight { chart, path, cases, program: None, delays: Vec::new(), flights: None }
}

/// As much of a scenario as needs no system.
fn registered(heading: &ast::Scenario) -> Scenario {
    let linked =
        heading.steps.iter().filter_map(|step| if let StepKind::Verifies(ids) = &step.kind { Some(ids) } else { None });
    let (name, doc) = (heading.name.value.clone(), heading.doc.clone().unwrap_or_default());
    let verifies = linked.flatten().map(|id| id.value.clone()).collect();
    Scenario { name, doc, repeats: 1, verifies, span: heading.span, ..Scenario::default() }
}

impl<'a> Builder<'a> {
    /// `model` is the position of this system in the plan.
    pub fn mission_path(&mut self, path: Planned<'a>, model: usize) -> Scenario {
        let scenario = Scenario { rig: path.rig, flight: Some(path.flight), ..self.scenario(path.heading, model) };
        self.check_swept_inputs(&scenario);
        scenario
    }

    fn mission(&mut self, outline: &'a Outline<'a>, template: &'a Template<'a>) -> Vec<Planned<'a>> {
        let chart = self.model.charts.len();
        self.model.charts.push(outline.chart.clone());
        let name = &outline.written.name;
        let system = &self.scopes[self.root().index()];
        if let Some(first) = system.position(&name.text).and_then(|at| member_name(&system.members()[at])) {
            self.complain(duplicate(format_args!("the name `{}`", name.text), name.span, first.span));
        }
        if self.refuse_new_names(outline).is_err() {
            return Vec::new();
        }
        // Its parts may fix their parameters, as the system's do.
        self.is_built = false;
        let instance = self.declare_beside_system(template);
        let site = self.site_in(instance, Timing::BetweenTicks);
        let lowered = self.at(site, |this| this.program(outline));
        let Ok((program, rig, delays)) = lowered else { return Vec::new() };
        let is_ready = outline.chart.lacks.is_empty();
        let (rig, index) = (is_ready.then(|| self.model.rigs.push(rig)), self.model.programs.len());
        self.model.programs.extend(is_ready.then_some(program));
        let paths = outline.routes.iter().zip(&outline.headings).zip(&outline.written.paths).zip(delays);
        let paths = paths.map(|(((route, heading), written), delays)| {
            let count = written.flights.as_ref().and_then(|count| self.at(site, |this| this.flight_count(count)).ok());
            let program = is_ready.then_some(index);
            let flight = Flight { program, delays, flights: count, ..draft(route, chart) };
            Planned { heading, rig, flight }
        });
        paths.collect()
    }

    /// A scenario's `open` or `sweep` may introduce a name, but a mission has no step that could read it.
    fn refuse_new_names(&mut self, outline: &Outline) -> Checked<()> {
        let steps = outline.headings.iter().flat_map(|heading| &heading.steps);
        let targets = steps.filter_map(|step| match &step.kind {
            StepKind::Open { target, .. } => Some((target, "open", ": real in 0..1")),
            StepKind::Sweep { target, .. } => Some((target, "param", ": real")),
            _ => None,
        });
        for (target, keyword, rest) in targets {
            let system = &self.scopes[self.root().index()];
            let [name] = &target.path.segments[..] else { continue };
            if system.position(&name.text).is_none() {
                let message = format!("neither the mission nor its system declares `{}`", name.text);
                let hint = format!("declare it in the mission with its type, as in `{keyword} {}{rest}`", name.text);
                let members = system.members().iter().chain(&outline.written.members).filter_map(member_name);
                let diagnostic = error(codes::UNDECLARED_PARAMETER, name.span, message).hint(hint);
                return self.refuse(diagnostic.suggest(&name.text, members.map(|member| member.text.as_str())));
            }
        }
        Ok(())
    }

    fn flight_count(&mut self, written: &ast::Expr) -> Checked<ExprId> {
        let count =
            self.at(self.site_in(self.site.instance, Timing::BeforeStart), |this| this.typed(written, Type::Int))?;
        self.require_static(count, "the number of flights")?;
        if self.default_value(count)? as i64 <= 0 {
            return self.refuse(error(codes::BAD_ROUTE, written.span, "a case takes at least one flight"));
        }
        Ok(count)
    }
}
