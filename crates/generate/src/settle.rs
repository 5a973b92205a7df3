//! Lets a test run on until no requirement awaits an event, since one that does is inconclusive there.

use crate::player::{Halt, Player, Script};
use ironbird_coverage::MarkId;

/// How long a test waits for that, in nanoseconds, and the fewest ticks.
const PATIENCE: (i64, u64) = (60_000_000_000, 1000);

/// The tick at which to end a test that could end at `end`. It stops short of any fault or violation.
pub(crate) fn settle(player: &mut Player, script: &Script, end: u64, violations: &[MarkId]) -> u64 {
    let coverage = player.stage.coverage;
    let is_set = |player: &Player, mark: MarkId| player.value(coverage.marks[mark].signal) != 0;
    let settled = |player: &Player| coverage.settled.iter().filter(|&&mark| is_set(player, mark)).count();
    player.want_only([]);
    if coverage.settled.is_empty() || player.play(&Script { ticks: end, ..script.clone() }).is_err() {
        return end;
    }
    let patience = ((PATIENCE.0 / player.stage.model.tick) as u64).max(PATIENCE.1);
    let (mut best, mut most) = (player.now.clone(), settled(player));
    let unviolated: Vec<MarkId> = violations.iter().copied().filter(|&mark| !is_set(player, mark)).collect();
    let awaited: Vec<MarkId> = coverage.settled.iter().copied().filter(|&mark| !is_set(player, mark)).collect();
    for mark in awaited {
        player.want_only([]);
        if player.restore(&best).is_err() || is_set(player, mark) {
            continue;
        }
        player.want_only(unviolated.iter().copied().chain([mark]));
        let halt = player.hold_until((player.tick() + patience).min(player.stage.longest));
        if halt == Err(Halt::Alert) && settled(player) > most && !unviolated.iter().any(|&one| is_set(player, one)) {
            (best, most) = (player.now.clone(), settled(player));
        }
    }
    best.script.ticks
}
