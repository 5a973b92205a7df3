//! Generates tests for a Lustre file. The violation of each property is a goal.
//!
//! The tests go into one file with a translation of the system, so that `run` needs nothing else.

mod translation;

use super::files::{Folder, seal};
use super::replay::{Evidence, Shown};
use super::text::{Draft, unused};
use super::{GenerateOptions, Generation, Searched, findings, pace};
use crate::snapshot::{find_sources, shown};
use crate::{Refusal, Snapshot};
use ironbird_coverage::{Request, Usage, instrument};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::generation::{Generated, Status, WrittenTest};
use ironbird_generate::{Aim, Job, codes};
use ironbird_ir::formula::{Formula, FormulaKind};
use ironbird_ir::goal::Goal;
use ironbird_ir::model::{Expr, ExprKind, Model, Role, Type};
use ironbird_ir::op::Unary;
use ironbird_lustre::{Program, Property};
use ironbird_prove::Numbers;
use ironbird_syntax::spell_text;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

const IDEAL_PROOF: &str = "for ideal numbers";
const IDEAL_WITNESS: &str = "the solver confirms it for ideal numbers; a test in doubles may differ";

pub(super) fn generate(
    path: &Path,
    request: Request,
    options: &GenerateOptions,
    cancel: &AtomicBool,
) -> Result<Generation, Refusal> {
    let mut snapshot = Snapshot::of_file(path)?;
    let file = snapshot.files[0].id;
    let Program { mut model, properties, warnings: mut diagnostics } =
        ironbird_lustre::compile(file, &snapshot.sources.file(file).text)
            .map_err(|error| Refusal { sources: snapshot.sources.clone(), diagnostics: vec![error] })?;
    let folder = Folder::open(&mut snapshot, options, &request)?;
    let sources = snapshot.sources;
    let solver = super::find_solver(std::slice::from_ref(&model), &mut diagnostics)?;
    let paces = pace::resolve(std::slice::from_ref(&model), options)?.remove(0);
    add_goals(&mut model, &properties);
    let plain = translation::renamed(&model, &folder.paths[0]);
    let coverage = instrument(&mut model, &sources, &Request { usage: Usage::Generate(paces), ..request });
    if coverage.obligations.is_empty() {
        let warning = Diagnostic::warning(codes::NOTHING_TO_COVER, "the program gives no obligations");
        diagnostics.push(warning.hint("mark a bool with `--%PROPERTY name;`, or use `--cover mcdc`"));
    }

    let (seed, budget, exports_proofs) = (options.seed, options.budget, options.proofs.is_some());
    let job = Job { model, coverage, earned: Vec::new(), seeks_faults: false, exports_proofs, seed, budget };
    let engines = ironbird_generate::Engines { solver: solver.as_ref(), numbers: Numbers::Ideal, watcher: None };
    let mut searched = super::search(job, engines, options, cancel, &mut diagnostics);
    let has_reals = !Numbers::Ideal.follow_step(&plain);
    if !has_reals {
        check_violations(&mut searched, &properties);
    }
    let (drafts, evidence) = draft(&searched, &plain, headings_beside(&folder.paths[0]));
    let mut report = Generated { limits: pace::describe(options), ..Generated::new(seed) };
    if !drafts.is_empty() && !cancel.load(Ordering::Relaxed) {
        let scenarios: Vec<String> = drafts.iter().map(Draft::text).collect();
        let text = format!("\n{}\n{}", translation::text(&plain), scenarios.join("\n"));
        folder.commit(&[(folder.paths[0].clone(), seal(&text))])?;
        report.tests = drafts.into_iter().map(|draft| written(draft, &folder.paths[0])).collect();
    }
    let (models, proofs) = (std::slice::from_ref(&searched.job.model), options.proofs.as_deref());
    findings::gather(
        &sources,
        models,
        std::slice::from_ref(&searched),
        &evidence,
        proofs,
        &mut report,
        &mut diagnostics,
    )?;
    qualify(&mut report, has_reals);
    Ok(super::conclude(report, sources, diagnostics, cancel))
}

fn add_goals(model: &mut Model, properties: &[Property]) {
    // Without outputs, a test would check nothing.
    let is_mute = model.outputs().is_empty();
    for &Property { ref name, holds, span } in properties {
        if is_mute && model.signals[holds].role == Role::Var {
            model.signals[holds].role = Role::Output;
            model.signals[holds].instance = ironbird_ir::Id::new(0);
        }
        let holds = model.exprs.push(Expr { kind: ExprKind::Signal(holds), ty: Type::Bool, span });
        let fails = model.exprs.push(Expr { kind: ExprKind::Unary(Unary::Not, holds), ty: Type::Bool, span });
        let formula = model.formulas.push(Formula { kind: FormulaKind::Atom(fails), span });
        model.goals.push(Goal { name: name.clone(), formula, followers: Vec::new(), span });
    }
}

/// Has each test show where its property fails, though that may be no output.
fn check_violations(searched: &mut Searched, properties: &[Property]) {
    let signals: HashMap<_, _> = properties.iter().map(|property| (&property.name, property.holds)).collect();
    for index in 0..searched.harvest.tests.len() {
        let Aim::Mark(mark) = searched.harvest.tests[index].aim else { continue };
        if let Some(&holds) = signals.get(&searched.obligation(mark).id) {
            searched.harvest.tests[index].check_on_reaching(holds, 0);
        }
    }
}

/// The scenarios of the other files in a folder, up to the end of their names. `run` takes them all as one project.
fn headings_beside(file: &Path) -> HashSet<String> {
    let others = file.parent().and_then(|folder| find_sources(folder).ok()).unwrap_or_default();
    let texts = others.iter().filter(|other| *other != file).filter_map(|other| fs::read_to_string(other).ok());
    let heading = |line: &str| Some(line.strip_prefix("scenario ")?.rsplit_once(" on ")?.0.to_owned());
    texts.flat_map(|text| Vec::from_iter(text.lines().filter_map(heading))).collect()
}

/// Names each test, and notes the first to set each mark.
fn draft<'a>(searched: &'a Searched, model: &'a Model, mut taken: HashSet<String>) -> (Vec<Draft<'a>>, Evidence) {
    let (mut shown, mut drafts) = (Shown::default(), Vec::new());
    for (number, test) in (1..).zip(&searched.harvest.tests) {
        let Aim::Mark(mark) = test.aim else { continue };
        let obligation = searched.obligation(mark);
        let title = if obligation.purpose.is_written() {
            format!("Violation of {}", obligation.id)
        } else {
            format!("Cover {number}")
        };
        let name = unused(&title, |name| taken.insert(spell_text(name)));
        test.marks.iter().for_each(|&mark| _ = shown.marks.entry(mark).or_insert_with(|| name.clone()));
        drafts.push(Draft {
            name,
            system: 0,
            model,
            test,
            is_finding: false,
            covers: Vec::new(),
            verifies: Vec::new(),
        });
    }
    for obligation in &searched.job.coverage.obligations {
        let way = obligation.way(|mark| shown.marks.contains_key(&mark)).unwrap_or_default();
        let helpers = drafts.iter_mut().filter(|draft| way.iter().any(|mark| shown.marks[mark] == draft.name));
        helpers.for_each(|draft| draft.covers.push(obligation.id.clone()));
    }
    let mut evidence = Evidence::default();
    evidence.systems.push(shown);
    (drafts, evidence)
}

fn written(draft: Draft, file: &Path) -> WrittenTest {
    let ticks = draft.test.ticks();
    WrittenTest { name: draft.name, file: shown(file), ticks, covers: draft.covers, verifies: Vec::new() }
}

/// Says what each finding rests on. A property's goal is not the user's own, so it may well be unreachable.
fn qualify(report: &mut Generated, has_reals: bool) {
    for finding in report.obligations.values_mut() {
        if finding.kind == "goal" {
            finding.kind = "property";
        }
        match finding.status {
            Status::Unreachable => {
                finding.remark =
                    Some(Vec::from_iter([IDEAL_PROOF.into()].into_iter().chain(finding.remark.take())).join("; "));
            }
            Status::Covered if has_reals || finding.tests.is_empty() => finding.remark = Some(IDEAL_WITNESS.into()),
            _ => {}
        }
    }
}
