//! Takes a co-simulation FMU through its cases: instantiate, initialise, step, terminate, free.

use super::api::{Api, BadCall, Halt, Instance, Setup, Status, reaches};
use super::transfer::Problem;
use super::wiring::Wiring;
use ironbird_ir::foreign::{Failed, Part};
use ironbird_ir::{Word, format_duration};

pub struct CoSimulation<A: Api> {
    /// Absent between discarding a spent library and loading the next.
    wiring: Option<Wiring<A>>,
    state: State,
    /// A count. As a double it stays exact, and spares each step a conversion.
    steps: f64,
    /// The step in seconds.
    step: f64,
    /// Whether the library has made an instance before.
    used: bool,
    log_mark: u64,
    failure: String,
    setup: Setup,
}

/// The states differ in what the standard still allows to be called.
#[derive(Clone, Copy)]
enum State {
    Empty,
    Running(Instance),
    /// The model has ended the simulation.
    Ended(Instance),
    /// It may be terminated and freed.
    Stopped(Instance),
    /// It may only be freed.
    Unusable(Instance),
    /// Nothing in the library may be called again.
    Fatal,
}

impl<A: Api> CoSimulation<A> {
    pub fn load(setup: Setup) -> Result<Self, String> {
        Ok(CoSimulation {
            wiring: Some(Wiring::load(&setup)?),
            state: State::Empty,
            steps: 0.0,
            step: setup.link.period as f64 / 1e9,
            used: false,
            log_mark: 0,
            failure: String::new(),
            setup,
        })
    }

    /// Discards a library that cannot serve another case.
    fn retire_library(&mut self) {
        if let State::Fatal = self.state {
            self.wiring = None;
            self.state = State::Empty;
        } else if let Some(wiring) = self.wiring.take_if(|_| self.used && self.setup.description.once_per_process) {
            // Such an FMU keeps its state in globals, which only loading it again is sure to reset.
            // SAFETY: its instance is freed, and its function pointers go with `wiring`.
            unsafe { wiring.library.unload() }
        }
    }

    fn initialise(&mut self, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        self.retire_library();
        let wiring = match &mut self.wiring {
            Some(wiring) => wiring,
            absent => absent.insert(Wiring::load(&self.setup)?),
        };
        if let Some(python) = self.setup.python {
            python.forget_models()?;
        }
        self.used = true;
        let instance = wiring.api.instantiate().ok_or_else(|| "the FMU could not be instantiated".to_owned())?;
        self.state = State::Unusable(instance);
        wiring.preset(instance, memory)?;
        wiring.api.enter_initialization(instance, self.setup.description.tolerance)?;
        wiring.inputs.send(instance, memory)?;
        wiring.api.exit_initialization(instance)?;
        self.state = State::Running(instance);
        wiring.outputs.fetch(instance, memory)
    }

    #[inline(always)]
    fn advance(&mut self, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        let (State::Running(instance), Some(wiring)) = (self.state, &mut self.wiring) else {
            return Err(self.not_running());
        };
        wiring.inputs.send(instance, memory)?;
        let time = self.steps * self.step;
        match wiring.api.do_step(instance, time, self.step) {
            Ok(()) => {}
            // The model ran to the end of this step, so the step counts and the next one fails.
            Err(Halt::Ended(Some(reached))) if reaches(reached, time, self.step) => self.state = State::Ended(instance),
            Err(halt) => return Err(self.halted(halt)),
        }
        self.steps += 1.0;
        wiring.outputs.fetch(instance, memory)
    }

    fn now(&self) -> String {
        format_duration((self.steps as i64).saturating_mul(self.setup.link.period))
    }

    #[cold]
    fn not_running(&self) -> Box<Problem> {
        match self.state {
            State::Ended(_) => format!("the FMU ended the simulation early, at {}", self.now()).into(),
            _ => "the FMU is not running".to_owned().into(),
        }
    }

    #[cold]
    fn halted(&self, halt: Halt) -> Box<Problem> {
        let from = self.now();
        match halt {
            Halt::Ended(_) => format!("the FMU ended the simulation early, in its step from {from}").into(),
            Halt::Call(BadCall { status: Status::DISCARD, function }) => {
                format!("the FMU could not complete its step from {from} (`{function}` returned discard)").into()
            }
            Halt::Call(call) => call.into(),
        }
    }

    #[cold]
    fn fail(&mut self, problem: Problem) -> Failed {
        let (sentence, status) = match problem {
            Problem::Call(BadCall { function, status }) => {
                (format!("the FMU's `{function}` returned {}", status.name()), Some(status))
            }
            Problem::Other(sentence) => (sentence, None),
        };
        self.state = match (self.state, status) {
            (_, Some(Status::FATAL)) => State::Fatal,
            (State::Running(it) | State::Ended(it) | State::Stopped(it), Some(_)) => State::Unusable(it),
            (State::Running(it), None) => State::Stopped(it),
            (state, _) => state,
        };
        let logged = self.readable(self.setup.log.latest(self.log_mark)).join("; ");
        self.failure = if logged.is_empty() { sentence } else { format!("{sentence}; it logged \"{logged}\"") };
        Failed
    }

    fn readable(&self, lines: Vec<String>) -> Vec<String> {
        lines.into_iter().map(|line| A::readable(line, &self.setup.description)).collect()
    }
}

impl<A: Api> Part for CoSimulation<A> {
    fn start(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        // How an abandoned case ends has no bearing on this one.
        let _ = self.finish();
        self.failure.clear();
        self.steps = 0.0;
        self.log_mark = self.setup.log.mark();
        self.initialise(memory).map_err(|problem| self.fail(*problem))
    }

    fn step(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        self.advance(memory).map_err(|problem| self.fail(*problem))
    }

    fn tune(&mut self, memory: &[Word]) -> Result<(), Failed> {
        let result = match (self.state, &mut self.wiring) {
            (State::Running(instance), Some(wiring)) => wiring.tune(instance, memory),
            // Nothing may be set any more, and a further step fails anyway.
            (State::Ended(_), _) => Ok(()),
            _ => Err(self.not_running()),
        };
        result.map_err(|problem| self.fail(*problem))
    }

    fn finish(&mut self) -> Result<(), Failed> {
        let mut result = Ok(());
        if let (State::Running(it) | State::Ended(it) | State::Stopped(it), Some(wiring)) = (self.state, &self.wiring) {
            self.state = State::Unusable(it);
            result = wiring.api.terminate(it).map_err(|call| self.fail(Problem::Call(call)));
        }
        if let (State::Unusable(instance), Some(wiring)) = (self.state, &self.wiring) {
            self.state = State::Empty;
            // SAFETY: the state held the only copy of the instance.
            unsafe { wiring.api.free(instance) }
        }
        result
    }

    fn take_failure(&mut self) -> String {
        std::mem::take(&mut self.failure)
    }

    fn take_log(&mut self) -> Vec<String> {
        self.readable(self.setup.log.take())
    }
}

impl<A: Api> Drop for CoSimulation<A> {
    /// An instance must not outlive the callbacks and strings that it points to.
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
