//! Search and the prover, working together.
//!
//! Search goes first, since it finds most things at once. The prover gets what is left, with the states that search
//! has reached. Its witnesses are taken in a fixed order once it falls silent, so that a seed gives one result unless
//! time runs short, and search goes on from them.

use crate::ledger::Ledger;
use crate::player::{Change, Clock, Player, Script};
use crate::search::Search;
use crate::stage::Stage;
use crate::suite::Suite;
use crate::{Aim, Engines, Failure, Fate, Harvest, Hazard, Job, Proof};
use ironbird_ir::STACK_SIZE;
use ironbird_prove::{Finding, Numbers, Question, Session, Target, Witness, decide};
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// In work: how long a round of search goes on without finding anything.
const PATIENCE: u64 = 30_000;
const GLANCE: u64 = 600;
/// The share of the budget for finding things. The rest is for making tests of the last of them.
const HUNTING: f64 = 0.85;
/// How long the prover may be silent before search goes on beside it.
const SILENCE: Duration = Duration::from_millis(1500);
/// How long faults are still looked for once all else is decided.
const GRACE: Duration = Duration::from_millis(1500);
/// The least time that is worth giving the prover for one requirement.
const LEAST_TURN: Duration = Duration::from_millis(400);
const POLL: Duration = Duration::from_millis(10);
/// The most states that the prover is offered at once.
const MOST_OFFERS: usize = 96;

struct Hunt<'a> {
    job: &'a Job,
    player: Player<'a>,
    ledger: Ledger<'a>,
    search: Search,
    suite: Suite,
    proofs: Vec<Proof>,
    /// Whether a run of the compiled code is a witness. For ideal reals it is not.
    trusts_runs: bool,
    /// When the budget ends.
    deadline: Instant,
    watcher: Option<crate::job::Watcher<'a>>,
}

/// The hunt's side of a session with the prover.
struct Dialogue<'a> {
    session: &'a Session,
    /// What each of the question's targets stands for.
    aims: &'a [Aim],
    /// The script that leads to each start.
    starts: Vec<Script>,
    /// How many of search's landmarks have had their turn to be offered.
    offered: usize,
    /// By target.
    witnesses: BTreeMap<usize, Witness>,
    /// The proofs so far of aims that have several targets.
    partial: BTreeMap<Aim, Vec<usize>>,
}

/// Runs in this process, so a model with foreign parts belongs in [`generate_in_worker`](crate::generate_in_worker).
pub fn generate(job: &Job, engines: Engines, cancel: &AtomicBool) -> Result<Harvest, Failure> {
    let began = Instant::now();
    let stage = Stage::new(job)?;
    let player = Player::new(&stage, Clock { deadline: began + job.budget.mul_f64(HUNTING), cancel })?;
    let (ledger, search) = (Ledger::new(&stage, &job.earned), Search::new(&player, job.seed));
    let suite = Suite::new(job.coverage.marks.len(), &job.earned);
    let trusts_runs = engines.numbers.follow_step(&job.model);
    let (deadline, watcher) = (began + job.budget, engines.watcher);
    let mut hunt = Hunt { job, trusts_runs, player, ledger, search, suite, proofs: Vec::new(), deadline, watcher };
    // A Lustre program has no timers to wait for, and the prover soon finds what a glance misses.
    hunt.round_of(if engines.numbers == Numbers::Ideal { GLANCE } else { PATIENCE });
    if stage.is_native() && !hunt.ledger.open_aims().is_empty() {
        hunt.consult(engines)?;
    }
    while trusts_runs && !hunt.ledger.open_marks().is_empty() && !hunt.player.clock.is_spent() {
        hunt.top_up();
        hunt.round();
    }
    hunt.top_up();
    let Hunt { ledger, suite, proofs, player, .. } = hunt;
    let hazards = stage.hazards.iter().zip(ledger.hazards);
    Ok(Harvest {
        tests: suite.finish(&job.coverage.obligations),
        marks: ledger.marks,
        hazards: hazards.map(|(&(span, instance, _), fate)| Hazard { span, instance, fate }).collect(),
        proofs,
        searched: player.ticks,
    })
}

impl Hunt<'_> {
    fn round(&mut self) {
        self.round_of(PATIENCE);
    }

    fn round_of(&mut self, patience: u64) {
        if self.trusts_runs {
            self.search.round(&mut self.player, &mut self.ledger, patience);
        }
        self.tell();
    }

    fn tell(&self) {
        self.watcher.inspect(|watcher| watcher(&self.ledger.marks));
    }

    fn top_up(&mut self) {
        self.suite.top_up(&mut self.player, &mut self.ledger, self.deadline);
        self.tell();
    }

    /// The observer of one hard requirement slows every proof that is asked for with it. So the obligations come
    /// first, then each requirement alone, and last all that is left.
    fn consult(&mut self, engines: Engines) -> Result<(), Failure> {
        let (end, coverage) = (self.player.clock.deadline, self.player.stage.coverage);
        let share = |share: f64| Instant::now() + end.saturating_duration_since(Instant::now()).mul_f64(share);
        let violations = coverage.violations();
        let is_violation = |aim: &Aim| matches!(aim, Aim::Mark(mark) if violations.contains(mark));
        let marks = self.ledger.open_marks().into_iter().map(Aim::Mark);
        let (requirements, obligations): (Vec<Aim>, Vec<Aim>) = marks.partition(is_violation);
        if engines.numbers == ironbird_prove::Numbers::Machine && !requirements.is_empty() {
            self.consult_on(engines, &|aim| obligations.binary_search(aim).is_ok(), share(0.7))?;
            let turns_end = share(0.6);
            for (position, &requirement) in requirements.iter().enumerate() {
                let turn = turns_end.saturating_duration_since(Instant::now()) / (requirements.len() - position) as u32;
                let turn_end = turns_end.min(Instant::now() + turn.max(LEAST_TURN));
                self.consult_on(engines, &|aim| *aim == requirement, turn_end)?;
            }
        }
        self.consult_on(engines, &|_| true, end)
    }

    fn consult_on(&mut self, engines: Engines, is_asked: &dyn Fn(&Aim) -> bool, end: Instant) -> Result<(), Failure> {
        let asked: Vec<Aim> = self.ledger.open_aims().into_iter().filter(is_asked).collect();
        if asked.is_empty() || (Clock { deadline: end, ..self.player.clock }).is_spent() {
            return Ok(());
        }
        let stage = self.player.stage;
        let targets_of = |aim| match aim {
            Aim::Mark(mark) => vec![(aim, Target::Slot(stage.slot(stage.coverage.marks[mark].bound)))],
            Aim::Hazard(hazard) => stage.hazards[hazard].2.iter().map(|&site| (aim, Target::Site(site))).collect(),
        };
        let (aims, targets): (Vec<Aim>, Vec<Target>) = asked.into_iter().flat_map(targets_of).unzip();
        let (initial, inputs) = (self.player.initial().to_vec(), [&stage.inputs[..], &stage.coverage.choices].concat());
        let question = Question {
            model: &stage.model,
            step: &stage.step,
            initial: &initial,
            inputs: &inputs,
            assumption: stage.coverage.assumption.map(|allowed| stage.slot(allowed)),
            targets: &targets,
            numbers: engines.numbers,
        };
        let (session, (sender, findings)) = (&Session::new(end), mpsc::channel());
        let (starts, witnesses, partial) = (vec![Script::default()], BTreeMap::new(), BTreeMap::new());
        let mut dialogue = Dialogue { session, aims: &aims, starts, offered: 0, witnesses, partial };
        self.offer(&mut dialogue);
        thread::scope(|scope| {
            let prove = move || decide(&question, engines.solver, session, &|at, found| drop(sender.send((at, found))));
            let spawned = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, prove);
            spawned.map_err(|error| format!("cannot start a thread: {error}"))?;
            self.top_up();
            self.converse(&mut dialogue, &findings);
            session.cancel();
            findings.iter().for_each(|(target, finding)| self.hear(&mut dialogue, target, finding));
            self.player.clock.deadline = self.deadline;
            self.adopt(&mut dialogue);
            self.player.clock.deadline = self.deadline - self.job.budget.mul_f64(1.0 - HUNTING);
            Ok(())
        })
    }

    /// Until the prover has ended, or has nothing left that is worth its time.
    fn converse(&mut self, dialogue: &mut Dialogue, findings: &Receiver<(usize, Finding)>) {
        let (mut turn, mut grace) = (Instant::now() + SILENCE.min(self.job.budget / 8), None);
        while !self.player.clock.is_spent() && !dialogue.session.is_over() {
            match findings.recv_timeout(POLL) {
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {}
                Ok(first) => {
                    let all = std::iter::once(first).chain(findings.try_iter());
                    all.for_each(|(target, finding)| self.hear(dialogue, target, finding));
                    self.tell();
                    turn = turn.max(Instant::now() + SILENCE / 4);
                }
            }
            let mut open = self.ledger.open_aims();
            open.retain(|aim| dialogue.aims.binary_search(aim).is_ok());
            let is_witnessed = |aim: &Aim| dialogue.witnesses.keys().any(|&target| dialogue.aims[target] == *aim);
            let awaits_marks = open.iter().any(|aim| matches!(aim, Aim::Mark(_)) && !is_witnessed(aim));
            if open.iter().all(is_witnessed) {
                return;
            } else if !awaits_marks {
                if Instant::now() > *grace.get_or_insert_with(|| Instant::now() + GRACE) {
                    return;
                }
            } else if Instant::now() > turn {
                let began = Instant::now();
                self.adopt(dialogue);
                self.round();
                self.offer(dialogue);
                // The prover gets the machine for at least half the time.
                turn = Instant::now() + began.elapsed();
                self.top_up();
            }
            let open = self.ledger.open_aims();
            let needless = dialogue.aims.iter().enumerate().filter(|(_, aim)| open.binary_search(aim).is_err());
            needless.for_each(|(target, _)| dialogue.session.drop_target(target));
        }
    }

    fn offer(&mut self, dialogue: &mut Dialogue) {
        let all = self.search.landmarks();
        let (count, first) = (all.len(), dialogue.offered.max(all.len().saturating_sub(MOST_OFFERS)));
        for snapshot in all.skip(first) {
            dialogue.session.offer(&snapshot.memory);
            dialogue.starts.push(snapshot.script.clone());
        }
        dialogue.offered = count;
    }

    fn hear(&mut self, dialogue: &mut Dialogue, target: usize, finding: Finding) {
        let aim = dialogue.aims[target];
        match finding {
            _ if !self.ledger.fate(aim).is_open() => {}
            Finding::Reached(witness) => drop(dialogue.witnesses.insert(target, witness)),
            Finding::Unknown { depth, remark } => {
                if let Fate::Open { depth: known, remark: earlier } = self.ledger.fate(aim) {
                    // How far one site of a hazard was looked for says nothing of its others.
                    let is_alone = dialogue.aims.iter().filter(|&&other| other == aim).count() == 1;
                    *known = if is_alone { depth.max(*known) } else { 0 };
                    *earlier = remark.or(earlier.take());
                }
            }
            Finding::Unreachable(proof) => {
                let proof = Proof { smtlib: self.job.exports_proofs.then(|| proof.smtlib()), method: proof.method };
                let position = self.proofs.iter().position(|known| *known == proof).unwrap_or(self.proofs.len());
                self.proofs.extend((position == self.proofs.len()).then_some(proof));
                let proofs = dialogue.partial.entry(aim).or_default();
                proofs.push(position);
                let targets =
                    dialogue.aims.partition_point(|&one| one <= aim) - dialogue.aims.partition_point(|&one| one < aim);
                if proofs.len() == targets {
                    *self.ledger.fate(aim) = Fate::Unreachable(std::mem::take(proofs));
                }
            }
        }
    }

    /// Replays the prover's witnesses, which count only for what that shows.
    fn adopt(&mut self, dialogue: &mut Dialogue) {
        for (target, witness) in std::mem::take(&mut dialogue.witnesses) {
            let (aim, mut script) = (dialogue.aims[target], dialogue.starts[witness.start].clone());
            for stretch in &witness.stretches {
                let values = stretch.inputs.iter().take(self.player.stage.inputs.len()).enumerate();
                script.changes.extend(values.map(|(input, &value)| Change { tick: script.ticks + 1, input, value }));
                script.ticks = script.ticks.saturating_add(stretch.ticks).min(u64::MAX - 1);
            }
            if self.trusts_runs && self.ledger.fate(aim).is_open() {
                self.search.adopt(&mut self.player, &mut self.ledger, &script, aim);
            }
            let remark = match self.ledger.fate(aim) {
                fate if !fate.is_open() => continue,
                fate if witness.ideal || !self.trusts_runs => {
                    *fate = Fate::ReachedIdeally;
                    if let Aim::Mark(mark) = aim {
                        self.suite.add_ideal(&mut self.player, mark, &script);
                    }
                    continue;
                }
                _ if script.ticks > self.player.stage.longest => {
                    format!("the solver reaches it after {} ticks, which is too long for a test", script.ticks)
                }
                _ => "the solver found a run on which the formula's observer cannot tell".into(),
            };
            *self.ledger.fate(aim) = Fate::Open { depth: 0, remark: Some(remark) };
        }
    }
}
