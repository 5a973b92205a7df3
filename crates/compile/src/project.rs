//! Compiles each system of a project with the items that belong to it.

use crate::builder::Builder;
use crate::mission::{Missions, outlines};
use crate::namespace::{Layer, Namespace, Template, repeated};
use crate::report::{Report, error};
use crate::scenario::runs_alone;
use crate::{Options, Resources, codes};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::plan::{CASE_LIMIT, Plan};
use ironbird_ir::scenario::Scenario;
use ironbird_syntax::ast::{self, Item};
use ironbird_timed::Specification;
use rustc_hash::FxHashSet;

/// A system and the items that are `on` it, each with its position in the project.
struct Subject<'a> {
    system: &'a Template<'a>,
    items: Vec<(usize, &'a Item)>,
}

/// Also gives the automata, and the scenarios that campaigns vary.
pub fn plan(
    namespace: &Namespace,
    options: &Options,
    resources: &mut dyn Resources,
    report: &mut Report,
) -> (Plan, Vec<Specification>, Vec<(Span, Scenario)>) {
    repeated(namespace.scenarios().map(|scenario| (scenario.name.value.as_str(), scenario.name.span)))
        .for_each(|diagnostic| report.add(diagnostic));
    crate::goal::check_names(namespace, report);
    let outlines = outlines(namespace, resources, report);
    let missions = Missions::new(&outlines, report);
    let (mut models, mut scenarios, mut used) = (Vec::new(), Vec::new(), FxHashSet::default());
    let (mut automata, mut variants) = (Vec::new(), Vec::new());
    for Subject { system, items } in subjects(namespace, report) {
        let mut builder = Builder::new(namespace, resources, report);
        builder.stand_ins.profile = options.profile;
        builder.prompt = options.prompt.as_ref();
        let profiles =
            items.iter().filter_map(|(_, item)| if let Item::Profile(profile) = item { Some(profile) } else { None });
        builder.stand_ins.outer.extend(profiles);
        let faults =
            items.iter().filter_map(|(_, item)| if let Item::Fault(fault) = item { Some(&**fault) } else { None });
        builder.faults.written.extend(faults);
        builder.build(system);
        let paths = missions.add(&mut builder, &items);
        for &(_, item) in &items {
            if let Item::Automaton(automaton) = item {
                automata.extend(builder.automaton(automaton));
            }
        }
        for (_, item) in &items {
            if let Item::Requirement(requirement) = item {
                builder.requirement(requirement);
            }
        }
        builder.goals(items.iter().map(|&(_, item)| item));
        scenarios.extend(paths.into_iter().map(|(at, path)| (at, builder.mission_path(path, models.len()))));
        for &(position, item) in &items {
            match item {
                Item::Scenario(scenario) if runs_alone(scenario) => {
                    let own = builder.scenario(scenario, models.len());
                    scenarios.push((position, builder.fly(scenario, own, &scenarios)));
                }
                Item::Profile(profile) => builder.check_profile(profile),
                _ => {}
            }
        }
        variants.extend(builder.campaign_variants(&scenarios, models.len()));
        for (_, item) in items {
            if let Item::Scenario(scenario) = item {
                builder.check_uncalled(scenario);
            }
        }
        builder.bind_stand_ins(true);
        let tests = scenarios.iter().map(|(_, test)| test).chain(variants.iter().map(|(_, test)| test));
        let tests: Vec<_> = tests.filter(|test| test.model == models.len()).collect();
        builder.foresee_faults(&tests);
        builder.finish_buses(options.whole_buses);
        builder.finish_faults(&tests);
        builder.remark_undriven();
        if !tests.is_empty() {
            builder.remark_unwritten();
        }
        used.extend(builder.components());
        models.push(builder.model);
    }
    missions.add_without_system(&mut models, &mut scenarios);
    check_unused(namespace, used, resources, report);
    crate::requirement::check_unused_formulas(namespace, report);
    scenarios.sort_by_key(|&(position, _)| position);
    let plan = Plan { models, scenarios: scenarios.into_iter().map(|(_, scenario)| scenario).collect() };
    check_case_count(&plan, report);
    repeated(automata.iter().map(|automaton| (automaton.name.as_str(), automaton.span)))
        .for_each(|twice| report.add(twice));
    (plan, automata, variants)
}

fn subjects<'a>(namespace: &'a Namespace, report: &mut Report) -> Vec<Subject<'a>> {
    let systems = namespace.templates().filter(|template| template.ast.is_system);
    let mut subjects: Vec<_> = systems.map(|system| Subject { system, items: Vec::new() }).collect();
    for (position, &item) in namespace.items.iter().enumerate() {
        let (on, span) = match item {
            Item::Scenario(scenario) => (&scenario.on, scenario.name.span),
            Item::Mission(mission) if !subjects.is_empty() => (&mission.on, mission.name.span),
            Item::Automaton(automaton) => (&automaton.on, automaton.name.span),
            Item::Profile(profile) => (&profile.on, profile.name.span),
            Item::Fault(fault) => (&fault.on, fault.name.span),
            Item::Goal(goal) => (&goal.on, goal.name.span),
            Item::Procedure(procedure) => (&procedure.on, procedure.name.span),
            Item::Justify(justify @ ast::Justify { on: Some(_), .. }) => (&justify.on, justify.span),
            // Nothing ties an informal requirement or a justification to one system.
            Item::Requirement(ast::Requirement { on: None, body: None, .. }) | Item::Justify(_) => {
                subjects.iter_mut().for_each(|subject| subject.items.push((position, item)));
                continue;
            }
            Item::Requirement(requirement) => (&requirement.on, requirement.id.span),
            _ => continue,
        };
        match find_subject(&subjects, on.as_ref(), span) {
            Ok(found) => subjects[found].items.push((position, item)),
            Err(diagnostic) => report.add(diagnostic),
        }
    }
    subjects
}

fn find_subject(subjects: &[Subject], on: Option<&ast::Name>, span: Span) -> Result<usize, Diagnostic> {
    let names = || subjects.iter().map(|subject| subject.system.ast.name.text.as_str());
    match (on, subjects) {
        (Some(on), _) => names().position(|name| name == on.text).ok_or_else(|| {
            error(codes::UNKNOWN_NAME, on.span, format!("there is no system `{}`", on.text)).suggest(&on.text, names())
        }),
        (None, [_]) => Ok(0),
        (None, []) => Err(error(codes::WHICH_SYSTEM, span, "the project has no system")
            .hint("declare one, such as `system Demo { tick 10 ms }`")),
        (None, _) => Err(error(codes::WHICH_SYSTEM, span, "the project has several systems")
            .hint(format!("add `on {}` after the name", names().collect::<Vec<_>>().join("` or `on ")))),
    }
}

/// Finds the faults that a component or constant would have in any system.
fn check_unused(namespace: &Namespace, mut used: FxHashSet<Span>, resources: &mut dyn Resources, report: &mut Report) {
    for template in namespace.templates() {
        if !used.contains(&template.ast.span) {
            let mut builder = Builder::new(namespace, resources, report);
            builder.build(template);
            used.extend(builder.components());
        }
    }
    let (name, span) = (ast::Name { text: String::new(), span: Span::default() }, Span::default());
    let nothing = ast::Component { doc: None, is_system: false, name, members: Vec::new(), span };
    let nothing = Template::new(&nothing, Layer::Project, report);
    let mut builder = Builder::new(namespace, resources, report);
    builder.build(&nothing);
    for item in &namespace.items {
        if let Item::Const(constant) = item {
            let _ = builder.global_const(constant, Layer::Project);
        }
    }
}

fn check_case_count(plan: &Plan, report: &mut Report) {
    let largest = plan.scenarios.iter().max_by_key(|scenario| scenario.case_count());
    if let Some(largest) = largest.filter(|_| plan.cases().count() > CASE_LIMIT) {
        let message = format!("the project has more than {CASE_LIMIT} cases, and this scenario has the most");
        report.add(error(codes::TOO_MANY_CASES, largest.span, message).hint("sweep fewer values"));
    }
}
