//! Random tests, which are what generated ones have to beat.

use crate::player::{Clock, Player};
use crate::search::rounded;
use crate::stage::Stage;
use crate::{Failure, Job, Step};
use fastrand::Rng;
use ironbird_ir::model::{Model, SignalId, Type};
use ironbird_ir::{Range, Value, Word};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

/// A longer test holds its inputs for several ticks at a time.
const MOST_DRAWS: u64 = 200;
/// How often inputs that break an assumption or make the model fault are drawn again, before the test ends.
const ATTEMPTS: usize = 200;
/// How far from zero an input without a range goes: in ticks for a duration.
const REACH: i64 = 100;

/// One test of each length, for a model without foreign parts. Each draw gives every input a new value with a chance
/// of one in two, and all outputs are checked before the next.
pub fn random_tests(job: &Job, lengths: &[u64], cancel: &AtomicBool) -> Result<Vec<Vec<Step>>, Failure> {
    let stage = Stage::new(job)?;
    let mut player = Player::new(&stage, Clock { deadline: Instant::now() + job.budget, cancel })?;
    let mut rng = Rng::with_seed(job.seed);
    player.want_only([]);
    Ok(lengths.iter().map(|&length| walk(&mut player, length, &mut rng)).collect())
}

fn walk(player: &mut Player, length: u64, rng: &mut Rng) -> Vec<Step> {
    let (stage, mut steps) = (player.stage, Vec::new());
    let mut is_sound = player.restart().is_ok();
    while is_sound && player.tick() < length {
        let (before, ticks) = (player.now.clone(), length.div_ceil(MOST_DRAWS).min(length - player.tick()));
        is_sound = (0..ATTEMPTS).any(|_| {
            let is_restored = player.restore(&before).is_ok();
            for (position, &input) in stage.inputs.iter().enumerate() {
                if rng.bool() {
                    player.set(position, draw(&stage.model, input, rng));
                }
            }
            is_restored && player.run(ticks).is_ok()
        });
        if is_sound {
            let changes = &player.now.script.changes[before.script.changes.len()..];
            steps.extend(changes.iter().map(|change| Step::Set(stage.inputs[change.input], change.value)));
            steps.push(Step::Hold(Vec::new(), ticks));
            let outputs: Vec<_> = stage.outputs.iter().map(|&output| (output, player.value(output))).collect();
            steps.extend((!outputs.is_empty()).then_some(Step::Check(outputs)));
        }
    }
    steps
}

fn draw(model: &Model, input: SignalId, rng: &mut Rng) -> Word {
    let signal = &model.signals[input];
    let real = |min: f64, max: f64, share: f64| rounded(min * (1.0 - share) + max * share, 6).clamp(min, max).to_bits();
    match (signal.ty, signal.range) {
        (Type::Bool, _) => rng.bool().into(),
        (Type::Enum(id), _) => rng.u64(..model.enums[id].variants.len() as u64),
        (_, Some(Range { min: Value::Int(min), max: Value::Int(max) })) => rng.i64(min..=max) as Word,
        (_, Some(Range { min: Value::Real(min), max: Value::Real(max) })) => real(min, max, rng.f64()),
        (Type::Real, _) => real(-REACH as f64, REACH as f64, rng.f64()),
        (Type::Duration, _) => rng.i64(0..=REACH).saturating_mul(model.tick) as Word,
        (Type::Int, _) => rng.i64(-REACH..=REACH) as Word,
    }
}
