//! Local search on the inputs, tick after tick, down the distance to a goal.
//!
//! It needs no theory of the operators, so it passes through `sqrt` and products, and it ramps an input as fast as
//! the assumptions allow for more ticks than a solver can unroll.

use super::distance::{Position, Terrain};
use super::group::Job;
use super::replay::Frame;
use crate::Start;
use crate::fact::double;
use crate::graph::Number;
use crate::oracle::Answer;
use crate::system::{Goal, Input};
use fastrand::Rng;
use ironbird_ir::Kind;

/// A run ends after this many ticks without coming nearer.
const PATIENCE: usize = 6;
/// While the last move still helps, better ones are looked for only in every so many ticks.
const COASTING: usize = 32;
const SWEEPS: usize = 4;
/// The greatest step is this power of ten.
const COARSEST: i32 = 6;
/// How many nodes are evaluated for one unit of effort.
const NODES: usize = 12;

struct Climber<'a, 'b> {
    job: &'b Job<'a>,
    terrain: &'b mut Terrain,
    state: Position,
    /// For how many ticks inputs are held to judge them, since their effect may take a few.
    foresight: usize,
    /// How many decimals a real has.
    decimals: i32,
}

impl Job<'_> {
    /// Climbs from the initial state and from the latest starts in turn, each time in another manner.
    pub fn climb(&self, goal: Goal) -> Answer<()> {
        let (system, session) = (self.system(), self.board.session);
        let (mut terrain, mut rng) = (Terrain::new(system, goal), Rng::with_seed(self.round.into()));
        for run in (0..8_usize << self.round.min(12)).take_while(|_| self.board.is_open(goal.target)) {
            let start = if run % 2 == 0 { 0 } else { session.starts() - run / 2 % session.starts().max(1) };
            let mut inputs = self.present_inputs(start, &mut rng);
            for (value, input) in inputs.iter_mut().zip(&system.inputs).filter(|_| run > 1) {
                *value = if rng.bool() { self.draw(input, &mut rng) } else { *value };
            }
            let state = Position::new(system.state(&self.memory(start)));
            let (foresight, decimals) = if run < 2 { (2, 3) } else { (1 << rng.u8(..5), 3 << rng.u8(..3)) };
            let mut climber = Climber { job: self, terrain: &mut terrain, state, foresight, decimals };
            if let Some(frames) = climber.run(inputs)? {
                self.replay(system, start, &frames, &[goal]);
            }
        }
        Ok(())
    }

    fn present_inputs(&self, start: Start, rng: &mut Rng) -> Vec<Number> {
        let (question, memory, system) = (self.board.question, self.memory(start), self.system());
        let mut present = |input: &Input| match input.position.filter(|_| input.regions.is_none()) {
            Some(position) => {
                let word = memory[question.step.layout.signal(question.inputs[position])];
                crate::system::number(system.graph[input.node].kind, word)
            }
            None => self.draw(input, rng),
        };
        system.inputs.iter().map(&mut present).collect()
    }
}

fn ten_to(power: i32) -> f64 {
    let whole = 10_u64.pow(power.unsigned_abs()) as f64;
    if power < 0 { 1.0 / whole } else { whole }
}

impl Climber<'_, '_> {
    /// The inputs of each tick up to the goal.
    fn run(&mut self, mut inputs: Vec<Number>) -> Answer<Option<Vec<Frame>>> {
        let (mut frames, mut before) = (Vec::<Frame>::new(), inputs.clone());
        let (mut nearest, mut idle) = (f64::INFINITY, 0);
        while idle < PATIENCE {
            let mut next = self.onward(&before, &inputs);
            let mut distance = self.judge(&next)?;
            if distance >= nearest || frames.len() < 2 || frames.len().is_multiple_of(COASTING) {
                let held = self.judge(&inputs)?;
                if held <= distance {
                    (next, distance) = (inputs.clone(), held);
                }
                distance = self.descend(&mut next, distance)?;
            }
            let outcome = self.terrain.tick(&mut self.state, &next);
            frames.push(next.iter().copied().map(Some).collect());
            if outcome == 0.0 || Terrain::is_dead(outcome) {
                return Ok((outcome == 0.0).then_some(frames));
            }
            before = if frames.len() == 1 { next.clone() } else { inputs };
            (inputs, idle) = (next, if distance < nearest { 0 } else { idle + 1 });
            nearest = nearest.min(distance);
        }
        Ok(None)
    }

    /// The least distance while some inputs are held.
    fn judge(&mut self, inputs: &[Number]) -> Answer<f64> {
        self.job.limit.spend((self.foresight * self.terrain.size() / NODES + 1) as u64);
        self.job.limit.check()?;
        let mut state = self.state.clone();
        let mut least = self.terrain.tick(&mut state, inputs);
        for _ in (1..self.foresight).filter(move |_| least > 0.0 && !Terrain::is_dead(least)) {
            match self.terrain.tick(&mut state, inputs) {
                distance if Terrain::is_dead(distance) => break,
                distance => least = least.min(distance),
            }
        }
        Ok(least)
    }

    /// Moves one input at a time by ever smaller powers of ten, which keeps the values round.
    fn descend(&mut self, inputs: &mut [Number], mut distance: f64) -> Answer<f64> {
        for _ in 0..SWEEPS {
            let before = distance;
            for at in 0..inputs.len() {
                let powers = match self.kind(at) {
                    Kind::Bool => 0..=0,
                    Kind::Int => 0..=COARSEST,
                    Kind::Real => -self.decimals..=COARSEST,
                };
                for step in powers.rev().flat_map(|power| [ten_to(power), -ten_to(power)]) {
                    distance = self.slide(inputs, at, step, distance)?;
                }
            }
            if distance >= before || distance == 0.0 {
                break;
            }
        }
        Ok(distance)
    }

    /// Repeats a step for as long as it helps, up to the next power of ten.
    fn slide(&mut self, inputs: &mut [Number], at: usize, step: f64, mut distance: f64) -> Answer<f64> {
        for _ in 0..10 {
            let old = inputs[at];
            inputs[at] = self.moved(at, old, step);
            let tried = if inputs[at] == old || distance == 0.0 { distance } else { self.judge(inputs)? };
            if tried >= distance {
                inputs[at] = old;
                break;
            }
            distance = tried;
        }
        Ok(distance)
    }

    /// The inputs that go on as they went in the last tick.
    fn onward(&self, before: &[Number], now: &[Number]) -> Vec<Number> {
        let onward = |at: usize| match self.kind(at) {
            Kind::Real => self.moved(at, now[at], double(now[at]) - double(before[at])),
            Kind::Int => self.moved(at, now[at], (now[at] - before[at]) as f64),
            Kind::Bool => now[at],
        };
        (0..now.len()).map(onward).collect()
    }

    fn kind(&self, at: usize) -> Kind {
        let system = self.job.system();
        system.graph[system.inputs[at].node].kind
    }

    fn moved(&self, at: usize, value: Number, step: f64) -> Number {
        match self.kind(at) {
            _ if step == 0.0 => value,
            Kind::Bool => Number::from(step > 0.0),
            Kind::Int => {
                let (min, max) = self.job.system().inputs[at].bounds.unwrap_or((i64::MIN.into(), i64::MAX.into()));
                value.saturating_add(step as Number).clamp(min, max)
            }
            Kind::Real => {
                let scale = ten_to(self.decimals);
                let moved = ((double(value) + step) * scale).round() / scale + 0.0;
                if moved.is_finite() { moved.to_bits().into() } else { value }
            }
        }
    }
}
