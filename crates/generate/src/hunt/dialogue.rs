//! One session with the prover, during which the quests go on.

use super::Hunt;
use crate::ledger::Quarry;
use crate::player::Script;
use crate::{Aim, Failure, Fate, Proof};
use ironbird_ir::STACK_SIZE;
use ironbird_prove::{Finding, Numbers, Question, Session, Target, decide};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How long the prover may be silent before errands run that nothing says will find anything. A system that can have
/// timers needs search more than a Lustre program does, and waits a fifth of it.
const SILENCE: Duration = Duration::from_millis(1500);
/// The same, for an errand that stands before one that is known to have something to find.
const HESITATION: Duration = Duration::from_millis(40);
/// How long faults and violations are still looked for once all else is decided: a share of the budget, and the least.
const GRACE: (u32, Duration) = (30, Duration::from_millis(1000));
const POLL: Duration = Duration::from_millis(5);
/// The most states that the prover is offered at once.
const MOST_OFFERS: usize = 96;

pub(super) struct Dialogue<'a> {
    session: &'a Session,
    findings: Receiver<(usize, Finding)>,
    /// What each of the question's targets stands for, in order.
    aims: &'a [Aim],
    /// The script that leads to each start.
    starts: Vec<Script>,
    /// How many of each quest's landmarks have had their turn to be offered.
    offered: [usize; 3],
    /// The proofs so far of aims that have several targets.
    partial: BTreeMap<Aim, Vec<usize>>,
    /// When the latest finding came, or the session began.
    heard: Instant,
    /// Whether the prover has ended.
    is_silent: bool,
    /// Whether it is the last session, which lasts until the hunt is over.
    is_last: bool,
    grace: Option<Instant>,
}

impl Hunt<'_> {
    /// The session without a time of its own is the last.
    pub(super) fn consult_on(&mut self, mut asked: Vec<Aim>, time: Option<Duration>) -> Result<(), Failure> {
        let (is_last, time) = (time.is_none(), time.unwrap_or(self.time_left()));
        let open: BTreeSet<Aim> = self.ledger.open(Quarry::Everything).into_iter().collect();
        asked.retain(|aim| open.contains(aim) && !self.ledger.spares.contains_key(aim));
        if (if is_last { open.is_empty() } else { asked.is_empty() }) || time.is_zero() || self.player.clock.is_spent()
        {
            return Ok(());
        }
        let stage = self.player.stage;
        let targets_of = |aim| stage.targets(aim, |mark| mark.bound).into_iter().map(move |target| (aim, target));
        let (aims, targets): (Vec<Aim>, Vec<Target>) = asked.into_iter().flat_map(targets_of).unzip();
        let (question, solver) = (Question { targets: &targets, ..self.question }, self.engines.solver);
        let (session, (sender, findings)) = (&Session::new(Instant::now() + time), mpsc::channel());
        let (starts, heard, (offered, partial, is_silent, grace)) =
            (vec![Script::default()], Instant::now(), Default::default());
        let aims = &aims;
        let mut dialogue =
            Dialogue { session, findings, aims, starts, offered, partial, heard, is_silent, is_last, grace };
        self.offer(&mut dialogue);
        thread::scope(|scope| {
            let prove = move || decide(&question, solver, session, &|at, found| drop(sender.send((at, found))));
            let spawned = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, prove);
            spawned.map_err(|error| format!("cannot start a thread: {error}"))?;
            self.keep_up();
            self.converse(&mut dialogue);
            session.cancel();
            while !dialogue.is_silent {
                self.listen(&mut dialogue, POLL);
            }
            Ok(())
        })
    }

    fn converse(&mut self, dialogue: &mut Dialogue) {
        let has_timers = self.engines.numbers == Numbers::Machine;
        let silence = (if has_timers { SILENCE / 5 } else { SILENCE }).min(self.allowance.time / 8);
        // A goal that the user wrote is meant to be reachable, and a Lustre property to hold.
        let is_eager = has_timers && self.ledger.awaits_written();
        let (mut turn, mut wait) = (Instant::now() + if is_eager { Duration::ZERO } else { silence }, Duration::ZERO);
        while self.goes_on(dialogue, wait) {
            let quiet = if dialogue.is_silent { Duration::MAX } else { dialogue.heard.elapsed() };
            let is_due = dialogue.is_silent || (Instant::now() >= turn && (is_eager || quiet > silence / 4));
            let chosen = match Quarry::EACH.into_iter().find(|&quarry| self.is_behind(quarry)) {
                Some(quarry) => (quiet > HESITATION || self.is_promising(quarry)).then_some(quarry),
                None => self.idlest(dialogue).filter(|_| is_due && self.trusts_runs),
            };
            let is_pressed = has_timers && chosen == Some(Quarry::Obligations);
            dialogue.session.press(is_pressed);
            wait = if chosen.is_some() { Duration::ZERO } else { POLL };
            if let Some(quarry) = chosen {
                let began = Instant::now();
                self.run_errand(quarry, dialogue);
                self.offer(dialogue);
                // The prover gets the machine for half the time, unless search is paying off.
                turn =
                    Instant::now() + if is_pressed && self.is_paying_off() { Duration::ZERO } else { began.elapsed() };
                self.keep_up();
            }
        }
    }

    fn is_paying_off(&self) -> bool {
        let quest = &self.quests[Quarry::Obligations as usize];
        quest.is_searching() && quest.found_at.elapsed() < (self.began.elapsed() / 3).max(2 * SILENCE)
    }

    /// Of the quests that the session is about, the one that has had the least time. The obligations get the most.
    fn idlest(&self, dialogue: &Dialogue) -> Option<Quarry> {
        let is_asked = |aim: &Aim| dialogue.is_last || dialogue.aims.binary_search(aim).is_ok();
        let open = Quarry::EACH.into_iter().filter(|&quarry| self.ledger.open(quarry).iter().any(is_asked));
        open.min_by_key(|&quarry| match (quarry, self.quests[quarry as usize].spent) {
            (Quarry::Obligations, spent) => spent,
            (_, spent) => (spent + SILENCE) * 4,
        })
    }

    /// Takes in what the prover has found, and tells whether the session is still worth its time.
    pub(super) fn goes_on(&mut self, dialogue: &mut Dialogue, wait: Duration) -> bool {
        self.listen(dialogue, wait);
        let open = self.ledger.open(Quarry::Everything);
        let is_open = |aim: &Aim| open.binary_search(aim).is_ok();
        let needless = dialogue.aims.iter().enumerate().filter(|(_, aim)| !is_open(aim));
        needless.for_each(|(target, _)| dialogue.session.drop_target(target));
        if self.player.clock.is_spent() || dialogue.session.is_over() {
            return false;
        }
        if Quarry::EACH.into_iter().any(|quarry| self.is_behind(quarry)) {
            return true;
        }
        let is_settled = |aim: &Aim| !is_open(aim) || self.ledger.spares.get(aim).is_some_and(|spare| spare.is_extreme);
        if !dialogue.is_last || !self.trusts_runs {
            return !dialogue.is_silent && !dialogue.aims.iter().all(is_settled);
        }
        let grace = (self.allowance.time / GRACE.0).max(GRACE.1);
        !self.ledger.open(Quarry::Obligations).is_empty()
            || (!open.iter().all(is_settled) && Instant::now() < *dialogue.grace.get_or_insert(Instant::now() + grace))
    }

    fn listen(&mut self, dialogue: &mut Dialogue, wait: Duration) {
        match dialogue.findings.recv_timeout(wait) {
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if dialogue.is_silent => thread::sleep(wait),
            Err(RecvTimeoutError::Disconnected) => dialogue.is_silent = true,
            Ok(first) => {
                for (target, finding) in std::iter::once(first).chain(dialogue.findings.try_iter()).collect::<Vec<_>>()
                {
                    self.hear(dialogue, target, finding);
                }
                dialogue.heard = Instant::now();
                self.tell();
            }
        }
    }

    fn offer(&self, dialogue: &mut Dialogue) {
        for (quest, offered) in self.quests.iter().zip(&mut dialogue.offered) {
            let all = quest.landmarks();
            for snapshot in &all[(*offered).max(all.len().saturating_sub(MOST_OFFERS))..] {
                dialogue.session.offer(&snapshot.memory);
                dialogue.starts.push(snapshot.script.clone());
            }
            *offered = all.len();
        }
    }

    fn hear(&mut self, dialogue: &mut Dialogue, target: usize, finding: Finding) {
        let aim = dialogue.aims[target];
        let targets =
            dialogue.aims.partition_point(|&one| one <= aim) - dialogue.aims.partition_point(|&one| one < aim);
        match finding {
            _ if !self.ledger.fate(aim).is_open() => {}
            Finding::Reached(witness) => self.keep_spare(aim, &dialogue.starts[witness.start], &witness),
            Finding::Unknown { depth, remark } => {
                if let Fate::Open { depth: known, remark: earlier } = self.ledger.fate(aim) {
                    // How far one site of a hazard was looked for says nothing of its others.
                    *known = if targets == 1 { depth.max(*known) } else { 0 };
                    *earlier = remark.or(earlier.take());
                }
            }
            Finding::Unreachable(proof) => {
                let proof = Proof { smtlib: self.job.exports_proofs.then(|| proof.smtlib()), method: proof.method };
                let position = self.proofs.iter().position(|known| *known == proof).unwrap_or(self.proofs.len());
                self.proofs.extend((position == self.proofs.len()).then_some(proof));
                let proofs = dialogue.partial.entry(aim).or_default();
                proofs.push(position);
                if proofs.len() == targets {
                    *self.ledger.fate(aim) = Fate::Unreachable(std::mem::take(proofs));
                }
            }
        }
    }
}
