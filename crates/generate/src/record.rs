//! Plays a script, and writes down what the outputs do.

use crate::near::followed;
use crate::player::{Halt, LEAP_COST, Player, Script};
use crate::settle::settle;
use crate::{Aim, Step, Test};
use ironbird_coverage::MarkId;
use ironbird_ir::Word;
use ironbird_ir::model::{SignalId, Type};

/// After the last input, a test sees at most this many changes of the outputs.
const REACTIONS: usize = 8;
/// Between two changes of inputs, it follows at most this many.
const MOST_PHASES: usize = 24;
/// An output that changes in this many ticks in a row is sampled, and not followed.
const RESTLESS: u32 = 4;
/// In nanoseconds: how long a test waits for the first reaction, and for each further one.
const PATIENCE: [i64; 2] = [3_600_000_000_000, 60_000_000_000];
/// The most work that goes into waiting for one reaction.
const MOST_WORK: u64 = 30_000;
/// The fewest ticks for which the last values are checked, and how long restless outputs are given.
const LEAST_REST: u64 = 10;
const SETTLING: u64 = 100;

/// Follows the outputs while the inputs are held.
struct Watch {
    /// Those that have not been restless, each with in how many ticks in a row it has changed.
    followed: Vec<(SignalId, u32)>,
    /// The ticks since a leap was last possible.
    toiled: u64,
}

impl Watch {
    fn new(outputs: &[SignalId]) -> Self {
        Watch { followed: outputs.iter().map(|&output| (output, 0)).collect(), toiled: 0 }
    }

    /// Runs a tick and perhaps leaps on, not beyond `end`. Tells whether that first tick changed a followed output.
    fn advance(
        &mut self,
        player: &mut Player,
        end: u64,
        alerted: &mut dyn FnMut(&mut Player) -> bool,
    ) -> Result<bool, Halt> {
        let is_quiet = match player.step() {
            Err(Halt::Alert) if alerted(player) => false,
            result => result.map(|()| true)?,
        };
        self.followed
            .iter_mut()
            .for_each(|(id, streak)| *streak = if player.has_changed(*id) { *streak + 1 } else { 0 });
        self.followed.retain(|&(_, streak)| streak < RESTLESS);
        let changed = self.followed.iter().any(|&(_, streak)| streak > 0);
        self.toiled = if changed { 0 } else { self.toiled + 1 };
        let is_worth_trying = self.toiled < 8 || self.toiled.is_multiple_of(4 * LEAP_COST);
        if is_quiet && !changed && is_worth_trying && end > player.tick() + 2 {
            let ticks = player.horizon().min(end - player.tick());
            player.leap(ticks);
            self.toiled *= u64::from(ticks <= LEAP_COST);
        }
        if self.toiled.is_multiple_of(256) && player.clock.is_spent() { Err(Halt::Spent) } else { Ok(changed) }
    }
}

/// None if the script does not play as it did.
pub(crate) fn record(player: &mut Player, aim: Aim, script: &Script) -> Option<Test> {
    let (violations, outputs) = (player.stage.coverage.violations(), &followed(player.stage, aim));
    let end = match aim {
        Aim::Hazard(_) => script.ticks - 1,
        Aim::Mark(mark) if violations.contains(&mark) => script.ticks,
        Aim::Mark(_) => {
            let end = end_of_reaction(player, outputs, script, &violations)?;
            settle(player, script, end, &violations)
        }
    };
    player.restart().ok()?;
    player.want_only(0..player.stage.coverage.marks.len());
    let (mut steps, mut marks) = (Vec::new(), Vec::new());
    for change in &script.changes {
        stretch(player, outputs, change.tick - 1, &mut steps, &mut marks).ok()?;
        if player.value(player.stage.inputs[change.input]) != change.value {
            player.set(change.input, change.value);
            steps.push(Step::Set(player.stage.inputs[change.input], change.value));
        }
    }
    // The others are checked once, when the aim is reached.
    if outputs.len() < player.stage.outputs.len() && end >= script.ticks {
        stretch(player, outputs, script.ticks, &mut steps, &mut marks).ok()?;
        let others = player.stage.outputs.iter().filter(|id| !outputs.contains(id));
        steps.push(Step::Check(others.map(|&id| (id, player.value(id))).collect()));
    }
    if end > player.tick() + 2 * SETTLING && outputs.iter().any(|&id| !is_discrete(player, id)) {
        stretch(player, outputs, player.tick() + (end - player.tick()) / 4, &mut steps, &mut marks).ok()?;
    }
    stretch(player, outputs, end, &mut steps, &mut marks).ok()?;
    if let Aim::Hazard(_) = aim {
        steps.push(Step::Hold(Vec::new(), 1));
        marks.clear();
    }
    Some(Test { aim, reached: script.ticks, steps, marks })
}

fn is_discrete(player: &Player, signal: SignalId) -> bool {
    player.stage.model.signals[signal].ty != Type::Real
}

/// The tick by which the outputs have shown what the script sets off. It stops short of any fault or violation.
fn end_of_reaction(player: &mut Player, outputs: &[SignalId], script: &Script, violations: &[MarkId]) -> Option<u64> {
    player.want_only([]);
    player.play(script).ok()?;
    let unviolated: Vec<MarkId> = (violations.iter().copied())
        .filter(|&mark| player.value(player.stage.coverage.marks[mark].signal) == 0)
        .collect();
    let mut has_reacted = outputs.iter().any(|&id| player.value(id) != player.initial()[player.stage.slot(id)]);
    player.want_only(unviolated);
    let (mut watch, tick) = (Watch::new(outputs), player.stage.model.tick);
    let (mut latest, mut rest, mut reactions, mut began) = (script.ticks, LEAST_REST, 0, player.work);
    loop {
        let patience = (PATIENCE[usize::from(has_reacted)] / tick) as u64;
        let (limit, before) = ((latest + patience.max(SETTLING)).min(player.stage.longest), player.tick());
        if watch.followed.len() < outputs.len() {
            rest = rest.max(SETTLING);
        }
        let is_idle = watch.followed.is_empty() || player.work - began > MOST_WORK;
        if before >= limit || (is_idle && before >= latest + rest) {
            return Some(before.min(latest + rest - 1).max(script.ticks));
        }
        match watch.advance(player, limit, &mut |_| false) {
            Err(_) => return Some(before.min(latest + rest - 1).max(script.ticks)),
            Ok(true) if reactions == REACTIONS => return Some(before),
            Ok(true) => {
                rest = (before + 1 - latest).clamp(LEAST_REST, (PATIENCE[1] / tick / 60).max(LEAST_REST as i64) as u64);
                (latest, reactions, began, has_reacted) = (before + 1, reactions + 1, player.work, true);
            }
            Ok(false) => {}
        }
    }
}

/// Holds the inputs up to a tick, and adds the steps that check the outputs meanwhile.
fn stretch(
    player: &mut Player,
    outputs: &[SignalId],
    end: u64,
    steps: &mut Vec<Step>,
    marks: &mut Vec<MarkId>,
) -> Result<(), Halt> {
    if end <= player.tick() {
        return Ok(());
    }
    let mut alerted = |player: &mut Player| {
        marks.extend(player.take_marks());
        true
    };
    let values = |player: &Player| outputs.iter().map(|&id| (id, player.value(id))).collect::<Vec<_>>();
    let (mut watch, mut phases) = (Watch::new(outputs), Vec::<(Vec<(SignalId, Word)>, u64)>::new());
    while player.tick() < end && phases.len() <= MOST_PHASES && !watch.followed.is_empty() {
        let before = player.tick();
        let changed = watch.advance(player, end, &mut alerted)?;
        match phases.last_mut().filter(|_| !changed) {
            Some((_, ticks)) => *ticks += player.tick() - before,
            None => phases.push((values(player), player.tick() - before)),
        }
    }
    let is_followed = |id: SignalId| watch.followed.iter().any(|&(followed, _)| followed == id);
    phases.iter_mut().for_each(|(values, _)| values.retain(|&(id, _)| is_followed(id)));
    let is_cut = player.tick() < end;
    if is_cut {
        phases.push((Vec::new(), end - player.tick()));
    }
    while let Err(halt) = player.hold_until(end) {
        if halt != Halt::Alert || !alerted(player) {
            return Err(halt);
        }
    }
    for (values, ticks) in phases {
        match steps.last_mut() {
            Some(Step::Hold(same, total)) if *same == values => *total += ticks,
            _ => steps.push(Step::Hold(values, ticks)),
        }
    }
    let sampled: Vec<_> = values(player).into_iter().filter(|&(id, _)| is_cut || !is_followed(id)).collect();
    steps.extend((!sampled.is_empty()).then_some(Step::Check(sampled)));
    Ok(())
}
