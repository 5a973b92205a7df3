//! Random runs of a cone. They show which lemmas are worth trying, and reach the easy goals.

use super::group::Job;
use super::replay::Frame;
use crate::Target;
use crate::fact::double;
use crate::graph::{NodeId, Number};
use crate::session::locked;
use crate::system::{Goal, Input, Leap};
use fastrand::Rng;
use ironbird_ir::Kind;

/// About how many nodes to evaluate in the first round.
const EFFORT: usize = 1_000_000;
/// How often to draw the inputs of a tick that breaks an assumption.
const ATTEMPTS: usize = 20;
/// How many times slower a run is that is to see timers expire.
const SLOW: usize = 47;
/// In how many states a goal's conditions are looked at.
const GLIMPSES: usize = 300;

impl Job<'_> {
    pub fn simulate(&self) {
        let system = self.system();
        for start in (1..=self.board.session.starts()).rev().take(1000) {
            self.board.session.start(start).into_iter().for_each(|memory| self.group.sample(&system.state(&memory)));
        }
        let mut ticks = (EFFORT / system.graph.len()).clamp(100, 2000) << self.round.min(8);
        let mut rng = Rng::with_seed(self.round.into());
        while ticks > 0 && self.limit.check().is_ok() {
            let length = (16 << rng.u32(..3 + self.round.min(4))).min(ticks);
            ticks = ticks.saturating_sub(self.random_run(length, 1, &mut rng));
        }
    }

    /// Runs that hold their inputs for long enough to see timers expire.
    pub fn simulate_slowly(&self) {
        let mut rng = Rng::with_seed(self.round.into());
        if self.group.leaping(Leap::Quiet).is_some() {
            for _ in (0..4 << self.round.min(3)).take_while(|_| self.limit.check().is_ok()) {
                self.random_run(SLOW * 32, SLOW, &mut rng);
            }
        }
    }

    /// The conditions of a goal that are false somewhere. The others, such as that a requirement has not been
    /// violated, are unlikely to be what keeps it out of reach.
    pub fn telling_conditions(&self, goal: Goal) -> Vec<NodeId> {
        let (system, mut rng, mut values) = (self.system(), Rng::with_seed(0), Vec::new());
        let (mut rest, mut telling) = (system.graph.conjuncts(goal.node), Vec::new());
        for state in locked(&self.group.samples).iter().cycle().take(GLIMPSES) {
            let inputs: Vec<Number> = system.inputs.iter().map(|input| self.draw(input, &mut rng)).collect();
            system.graph.evaluate(state, &inputs, &mut values);
            if values[system.alive.index()] != 0 {
                telling.extend(rest.extract_if(.., |node| values[node.index()] == 0));
            }
        }
        telling
    }

    /// Gives the number of ticks evaluated.
    fn random_run(&self, length: usize, slowness: usize, rng: &mut Rng) -> usize {
        let system = self.system();
        let (mut state, mut goals, mut met) = (system.initial(), self.open_goals(), Vec::<Goal>::new());
        let mut inputs: Vec<Number> = system.inputs.iter().map(|input| self.draw(input, rng)).collect();
        let (mut frames, mut values, mut spent) = (Vec::<Frame>::new(), Vec::new(), 0);
        let (calm, mut failures) = (if slowness > 1 { length } else { 1 << rng.u8(..5) }, 0);
        while frames.len() < length && failures < ATTEMPTS {
            for (value, input) in inputs.iter_mut().zip(&system.inputs) {
                if rng.usize(..if failures > 0 { 2 } else { calm }) == 0 {
                    *value = self.draw(input, rng);
                }
            }
            system.graph.evaluate(&state, &inputs, &mut values);
            spent += 1;
            let before = met.len();
            met.extend(goals.extract_if(.., |goal| values[goal.node.index()] != 0));
            let alive = values[system.alive.index()] != 0;
            if !alive && met.len() == before {
                failures += 1;
                continue;
            }
            frames.push(inputs.iter().copied().map(Some).collect());
            state = system.next(&values);
            if !alive || !system.is_sane(&state) {
                break;
            }
            if frames.len().is_multiple_of(slowness) {
                self.group.sample(&state);
            }
            failures = 0;
        }
        if !met.is_empty() {
            self.replay(system, 0, &frames, &met);
        }
        spent
    }

    pub fn draw(&self, input: &Input, rng: &mut Rng) -> Number {
        let thresholds = &self.group.thresholds;
        let is_trap = |goal: &Goal| !matches!(self.board.question.targets[goal.target], Target::Slot(_));
        let extreme = rng.u8(..) < 4 && self.system().goals.iter().any(is_trap);
        match self.system().graph[input.node].kind {
            Kind::Bool => rng.bool().into(),
            Kind::Real if extreme => if rng.bool() { f64::MAX } else { f64::MIN }.to_bits().into(),
            Kind::Real => {
                let [a, b] = [(); 2].map(|()| double(thresholds.reals[rng.usize(..thresholds.reals.len())]));
                let share = f64::from(rng.u8(..=8)) / 8.0;
                (a * share + b * (1.0 - share) + [0.0, 0.0, 1.0, -1.0][rng.usize(..4)]).to_bits().into()
            }
            Kind::Int => {
                let (low, high) = thresholds.hull(input.node);
                let value = match input.bounds.filter(|(min, max)| max - min <= 1 << 32) {
                    Some((min, max)) if max - min < 16 || rng.bool() => rng.i128(min..=max),
                    _ if rng.bool() => rng.choice(thresholds.of(input.node)).map_or(0, |&value| value),
                    _ => rng.i128(low - 2..=high + 2),
                };
                input.bounds.map_or(value, |(min, max)| value.clamp(min, max))
            }
        }
    }
}
