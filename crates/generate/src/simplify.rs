//! Turns a witness into one with few changes of inputs, made as early as they can be, to round values.

use crate::Aim;
use crate::player::{Change, Halt, Player, Script};
use crate::search::rounded;
use ironbird_coverage::MarkId;
use ironbird_ir::model::Type;
use ironbird_ir::{Value, Word};

/// The most effort that goes into one witness, and into one with company, times the words of memory.
const MOST_EFFORT: u64 = 1_000_000;
const MOST_IN_COMPANY: u64 = 60_000_000;
/// A try may run this much longer than the witness, since a change that is dropped may have hurried it a little.
const SLACK: u64 = 4;

struct Simplifier<'a, 'b> {
    player: &'a mut Player<'b>,
    aim: Aim,
    company: &'a [MarkId],
    best: Script,
    limit: u64,
}

/// The result ends in the first tick that reaches the aim. On its way it still sets the marks of `company`.
pub(crate) fn simplify(player: &mut Player, aim: Aim, company: &[MarkId], witness: &Script) -> Script {
    let most = if company.is_empty() { MOST_EFFORT } else { MOST_IN_COMPANY / player.now.memory.len() as u64 };
    let limit = player.effort() + most;
    let mut simplifier = Simplifier { player, aim, company, best: witness.clone(), limit };
    if simplifier.attempt(witness.clone()) {
        simplifier.drop_inputs();
        for _ in 0..4 {
            let before = simplifier.best.clone();
            simplifier.drop_changes();
            simplifier.hasten();
            if simplifier.best == before {
                break;
            }
        }
        simplifier.round_values();
    }
    simplifier.best
}

/// Plays a script up to an aim, and gives which of some other marks it has set by then. None if it misses the aim.
pub(crate) fn on_the_way(player: &mut Player, aim: Aim, others: &[MarkId], script: &Script) -> Option<Vec<MarkId>> {
    let own = if let Aim::Mark(mark) = aim { Some(mark) } else { None };
    player.want_only(others.iter().copied().chain(own));
    let (mut result, mut set) = (player.play(script), Vec::new());
    while result == Err(Halt::Alert) {
        set.extend(if others.is_empty() { Vec::from_iter(own) } else { player.take_marks() });
        if let Some(at) = set.iter().position(|&mark| Some(mark) == own) {
            set.remove(at);
            return Some(set);
        }
        result = player.resume(script);
    }
    let Err(Halt::Trap(trap)) = result else { return None };
    (player.stage.hazard_at.get(&trap.site).map(|&hazard| Aim::Hazard(hazard)) == Some(aim)).then_some(set)
}

/// Makes the changes from `first` on, and the end, come so many ticks earlier.
fn shifted(mut script: Script, first: usize, ticks: u64) -> Script {
    script.changes[first..].iter_mut().for_each(|change| change.tick -= ticks);
    script.ticks -= ticks;
    script
}

impl Simplifier<'_, '_> {
    /// Takes a script as the best if it reaches the aim.
    fn attempt(&mut self, mut script: Script) -> bool {
        if self.player.effort() > self.limit || self.player.clock.is_spent() {
            return false;
        }
        script.changes.sort_by_key(|change| change.tick);
        script.ticks = (script.ticks + SLACK).min(self.player.stage.longest);
        let reaches = on_the_way(self.player, self.aim, self.company, &script)
            .is_some_and(|set| set.len() == self.company.len())
            && self.player.is_allowed();
        if reaches {
            self.best.clone_from(&self.player.now.script);
        }
        reaches
    }

    fn without(&self, is_dropped: impl Fn(usize, &Change) -> bool) -> Script {
        let kept = self.best.changes.iter().enumerate().filter(|(position, change)| !is_dropped(*position, change));
        Script { changes: kept.map(|(_, &change)| change).collect(), ticks: self.best.ticks }
    }

    /// Drops all the changes of as many inputs as it can, by halves.
    fn drop_inputs(&mut self) {
        let mut pending = Vec::from_iter(std::iter::once(0..self.player.stage.inputs.len()));
        while let Some(inputs) = pending.pop() {
            let script = self.without(|_, change| inputs.contains(&change.input));
            if script.changes.len() < self.best.changes.len() && !self.attempt(script) && inputs.len() > 1 {
                let middle = inputs.start + inputs.len() / 2;
                pending.extend([inputs.start..middle, middle..inputs.end]);
            }
        }
    }

    /// Drops ever shorter runs of changes, and then each pulse of an input.
    fn drop_changes(&mut self) {
        let mut size = self.best.changes.len().div_ceil(2).next_power_of_two();
        while size > 0 {
            let mut first = 0;
            while first < self.best.changes.len() {
                let run = first..(first + size).min(self.best.changes.len());
                if !self.drop_run(run.start, run.end) {
                    first = run.end;
                }
            }
            size /= 2;
        }
        let mut first = 0;
        while let Some(&Change { input, .. }) = self.best.changes.get(first) {
            let next = self.best.changes.iter().skip(first + 1).position(|change| change.input == input);
            let pulse = next.map(|next| self.without(|position, _| position == first || position == first + 1 + next));
            if !pulse.is_some_and(|script| self.attempt(script)) {
                first += 1;
            }
        }
    }

    /// Tries it without the run, and then with only the last value that the run gave each input.
    fn drop_run(&mut self, first: usize, end: usize) -> bool {
        if self.attempt(self.without(|position, _| (first..end).contains(&position))) {
            return true;
        }
        let changes = &self.best.changes;
        let is_overridden = |position: usize, change: &Change| {
            (first..end).contains(&position) && changes[position + 1..end].iter().any(|late| late.input == change.input)
        };
        let script = self.without(is_overridden);
        script.changes.len() < changes.len() && self.attempt(script)
    }

    /// Moves each change earlier: first with all that follows it, and then alone.
    fn hasten(&mut self) {
        let mut position = 0;
        while position < self.best.changes.len() {
            let floor = position.checked_sub(1).map_or(1, |before| self.best.changes[before].tick);
            self.earliest(position, floor, shifted);
            let tick = self.best.changes.get(position).map_or(0, |change| change.tick);
            self.earliest(position, floor, |mut script, position, ticks| {
                script.changes[position..]
                    .iter_mut()
                    .take_while(|one| one.tick == tick)
                    .for_each(|one| one.tick -= ticks);
                script
            });
            self.earliest(position, 1, |mut script, position, ticks| {
                script.changes[position].tick -= ticks;
                script
            });
            position += 1;
        }
    }

    /// Finds by halving how far `moved` can take a change towards the tick `floor`.
    fn earliest(&mut self, position: usize, floor: u64, moved: impl Fn(Script, usize, u64) -> Script) {
        let Some(change) = self.best.changes.get(position) else { return };
        let (base, room) = (self.best.clone(), change.tick.saturating_sub(floor));
        let mut works = |ticks| self.attempt(moved(base.clone(), position, ticks));
        if room == 0 || works(room) || room == 1 || works(room - 1) || room == 2 || !works(1) {
            return;
        }
        let (mut good, mut bad) = (1, room - 1);
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *(if works(middle) { &mut good } else { &mut bad }) = middle;
        }
    }

    fn round_values(&mut self) {
        let mut position = 0;
        while let Some(&change) = self.best.changes.get(position) {
            let signal = &self.player.stage.model.signals[self.player.stage.inputs[change.input]];
            let allows = |&value: &Value| signal.range.is_none_or(|range| range.contains(value));
            let rounder = rounder(signal.ty, change.value).into_iter().filter(allows).map(Value::word);
            for value in rounder.take_while(|&value| value != change.value) {
                let mut script = self.best.clone();
                script.changes[position].value = value;
                if self.attempt(script) {
                    break;
                }
            }
            position += 1;
        }
    }
}

/// Values like this one, the simplest first.
fn rounder(ty: Type, word: Word) -> Vec<Value> {
    let value = match ty {
        Type::Int => word as i64 as f64,
        Type::Real => f64::from_bits(word),
        _ => return Vec::new(),
    };
    let smaller = [1e3, 1e6, 1e9].into_iter().filter(|&size| 1e3 * size < value.abs()).map(|size| size.copysign(value));
    let nearby = [1, 2, 3, 4, 6, 9].into_iter().map(|digits| rounded(value, digits));
    let typed = |value: f64| if ty == Type::Real { Value::Real(value) } else { Value::Int(value as i64) };
    smaller.chain(nearby).map(typed).collect()
}
