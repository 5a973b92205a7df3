//! Takes an FMU through its cases: instantiate, initialise, step, terminate, free.

use super::api::{Api, BadCall, Halt, Instance, Setup, Status, reaches};
use super::exchange::Progress;
use super::transfer::Problem;
use super::wiring::Wiring;
use ironbird_ir::foreign::{Failed, Part};
use ironbird_ir::{Word, format_duration};

pub struct Driver<A: Api> {
    /// Absent between discarding a spent library and loading the next.
    wiring: Option<Wiring<A>>,
    state: State,
    /// A count. As a double it stays exact, and spares each step a conversion.
    steps: f64,
    /// How many steps it had made when its idle outputs were last fetched.
    caught_up: f64,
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

impl<A: Api> Driver<A> {
    pub fn load(setup: Setup) -> Result<Self, String> {
        Ok(Driver {
            wiring: Some(Wiring::load(&setup)?),
            state: State::Empty,
            steps: 0.0,
            caught_up: 0.0,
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
        wiring.params.preset(&wiring.api, instance, memory)?;
        wiring.api.enter_initialization(instance, self.setup.description.tolerance)?;
        wiring.inputs.begin_case(instance, memory)?;
        wiring.api.exit_initialization(instance)?;
        self.state = State::Running(instance);
        if let Some(exchange) = &mut wiring.exchange
            && exchange.start(instance)? != Progress::Running
        {
            self.state = State::Ended(instance);
        }
        wiring.outputs.begin_case(instance, memory, self.setup.log)
    }

    #[inline(always)]
    fn advance(&mut self, memory: &mut [Word]) -> Result<(), Box<Problem>> {
        let (State::Running(instance), Some(wiring)) = (self.state, &mut self.wiring) else {
            return Err(self.not_running());
        };
        let time = self.steps * self.step;
        let stepped = if wiring.exchange.is_none() {
            wiring.inputs.send_changed(instance, memory)?;
            wiring.api.do_step(instance, time, self.step)
        } else {
            // A quotient gives the double nearest to the time, which is what a model's own `time >= 0.3` means.
            let end = (self.steps + 1.0) * self.setup.link.period as f64 / 1e9;
            match integrate(wiring, instance, memory, end)? {
                Progress::Running => Ok(()),
                Progress::Ended(reached) => Err(Halt::Ended(Some(reached))),
            }
        };
        match stepped {
            Ok(()) => {}
            // The model ran to the end of this step, so the step counts and the next one fails.
            Err(Halt::Ended(Some(reached))) if reaches(reached, time, self.step) => self.state = State::Ended(instance),
            Err(halt) => return Err(self.halted(halt)),
        }
        self.steps += 1.0;
        wiring.outputs.busy.fetch(instance, memory)
    }

    fn retune(&mut self, memory: &[Word]) -> Result<(), Box<Problem>> {
        let (instance, Wiring { api, exchange, params, .. }) = match (self.state, &mut self.wiring) {
            (State::Running(instance), Some(wiring)) => (instance, wiring),
            // Nothing may be set any more, and a further step fails anyway.
            (State::Ended(_), _) => return Ok(()),
            _ => return Err(self.not_running()),
        };
        if !params.are_tuned(memory)? {
            return Ok(());
        }
        let Some(exchange) = exchange else { return params.send_changed(api, instance, memory) };
        exchange.begin_event(instance)?;
        params.send_changed(api, instance, memory)?;
        if exchange.end_event(instance)? != Progress::Running {
            self.state = State::Ended(instance);
        }
        Ok(())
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

/// An input that changes jumps, and in model exchange a jump is an event.
#[inline(never)]
fn integrate<A: Api>(
    Wiring { exchange, inputs, .. }: &mut Wiring<A>,
    instance: Instance,
    memory: &[Word],
    end: f64,
) -> Result<Progress, Box<Problem>> {
    let Some(exchange) = exchange else { unreachable!("only model exchange is integrated") };
    if inputs.differ(memory) {
        exchange.begin_event(instance)?;
        inputs.send_changed(instance, memory)?;
        if let ended @ Progress::Ended(_) = exchange.end_event(instance)? {
            return Ok(ended);
        }
    }
    exchange.advance(instance, end)
}

impl<A: Api> Part for Driver<A> {
    fn start(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        // How an abandoned case ends has no bearing on this one.
        let _ = self.finish();
        self.failure.clear();
        (self.steps, self.caught_up) = (0.0, 0.0);
        self.log_mark = self.setup.log.mark();
        self.initialise(memory).map_err(|problem| self.fail(*problem))
    }

    fn step(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        self.advance(memory).map_err(|problem| self.fail(*problem))
    }

    fn catch_up(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        let (State::Running(instance) | State::Ended(instance), Some(wiring)) = (self.state, &mut self.wiring) else {
            return Ok(());
        };
        wiring.inputs.resumed = true;
        // Outputs hold between a slow part's steps, even if a parameter has changed since.
        if std::mem::replace(&mut self.caught_up, self.steps) == self.steps {
            return Ok(());
        }
        wiring.outputs.fetch_idle(instance, memory, self.setup.log).map_err(|call| self.fail(Problem::Call(call)))
    }

    fn tune(&mut self, memory: &[Word]) -> Result<(), Failed> {
        self.retune(memory).map_err(|problem| self.fail(*problem))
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

impl<A: Api> Drop for Driver<A> {
    /// An instance must not outlive the callbacks and strings that it points to.
    fn drop(&mut self) {
        let _ = self.finish();
    }
}
