//! The prover from outside, with a real Z3, and cvc5 as a second opinion on its proofs.

mod bus;
mod exhaustive;
mod known;

use ironbird_ir::Word;
use ironbird_ir::interpret::execute;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::model::{Model, Role, SignalId};
use ironbird_ir::step::{Slot, Step};
use ironbird_prove::{Finding, Numbers, Question, Session, Solver, Target, decide};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.venv/bin");

fn z3() -> Solver {
    Solver::find().or_else(|_| Solver::at(format!("{TOOLS}/z3").as_ref())).expect("scripts/test installs Z3")
}

/// A system whose output `assumed`, if it has one, is the assumption.
struct Subject {
    model: Model,
    step: Step,
    initial: Vec<Word>,
    inputs: Vec<SignalId>,
}

impl Subject {
    fn new(source: &str) -> Subject {
        Subject::of(ironbird_specimen::compile_system(source))
    }

    fn of(model: Model) -> Subject {
        let step = lower(&model, &Demands::default());
        let mut initial = step.image.clone();
        for block in [&step.derive, &step.initialise, &step.prepare] {
            execute(&step.terms, block, &mut initial, &mut []).unwrap();
        }
        let free =
            model.signals.iter().filter(|(_, signal)| signal.role == Role::Input && signal.instance.index() == 0);
        Subject { inputs: free.map(|(id, _)| id).collect(), model, step, initial }
    }

    fn slot(&self, name: &str) -> Option<Slot> {
        self.model.signals.iter().find(|(_, signal)| signal.name == name).map(|(id, _)| self.step.layout.signal(id))
    }

    fn sites(&self) -> impl Iterator<Item = Target> {
        self.step.sites.iter().map(|(site, _)| Target::Site(site))
    }

    fn decide(&self, targets: &[Target], solver: Option<&Solver>, session: &Session) -> Vec<Option<Finding>> {
        let Subject { model, step, initial, inputs } = self;
        let (assumption, numbers) = (self.slot("assumed"), Numbers::Machine);
        let findings = Mutex::new(vec![None; targets.len()]);
        decide(
            &Question { model, step, initial, inputs, assumption, targets, numbers },
            solver,
            session,
            &|target, finding| {
                assert!(findings.lock().unwrap()[target].replace(finding).is_none(), "a target was reported twice");
            },
        );
        findings.into_inner().unwrap()
    }
}

fn session(seconds: u64) -> Session {
    Session::new(Instant::now() + Duration::from_secs(seconds))
}

/// What cvc5 answers to each `check-sat` of some scripts.
fn second_opinion(scripts: &[String]) -> Vec<String> {
    let mut python = Command::new(format!("{TOOLS}/python"));
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verdicts/second_solver.py"));
    let mut child = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(scripts.join("\0").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

fn assert_proofs_hold<'a>(findings: impl IntoIterator<Item = &'a Option<Finding>>) {
    let scripts = findings.into_iter().filter_map(|finding| match finding {
        Some(Finding::Unreachable(proof)) => Some(proof.smtlib()),
        _ => None,
    });
    let scripts: Vec<String> = scripts.collect::<std::collections::BTreeSet<_>>().into_iter().collect();
    let answers = second_opinion(&scripts);
    assert!(answers.len() >= 2 * scripts.len() && answers.iter().all(|answer| answer == "unsat"), "{answers:?}");
}
