//! Keeps a part's floating-point mode to itself, so that the model, other parts and later cases compute as ever.

use crate::platform::FloatMode;
use ironbird_ir::Word;
use ironbird_ir::foreign::{Failed, Part};

const LEAKED: &str = "foreign code changed the floating-point mode in a step, which changes the model's arithmetic; \
                      set the mode as the part starts, or restore it within the step";

pub struct Fenced {
    part: Box<dyn Part>,
    /// What loading it left, as a library built with `-ffast-math` does.
    loaded: FloatMode,
    own: FloatMode,
    has_leaked: bool,
}

/// Gives the mode that foreign code has left, and makes it strict again.
fn reclaim() -> FloatMode {
    let left = FloatMode::present();
    if left != FloatMode::STRICT {
        FloatMode::STRICT.adopt();
    }
    left
}

impl Fenced {
    pub fn new(loaded: Result<Box<dyn Part>, String>) -> Result<Self, String> {
        let mode = reclaim();
        Ok(Self { part: loaded?, loaded: mode, own: mode, has_leaked: false })
    }

    fn within(&mut self, call: impl FnOnce(&mut dyn Part) -> Result<(), Failed>) -> Result<(), Failed> {
        if self.own != FloatMode::STRICT {
            self.own.adopt();
        }
        let result = call(&mut *self.part);
        self.own = reclaim();
        result
    }

    /// Reading the mode takes as long as a small step, so steps in the strict mode are checked after their stretch.
    fn check(&mut self) -> Result<(), Failed> {
        self.has_leaked = reclaim() != FloatMode::STRICT;
        if self.has_leaked { Err(Failed) } else { Ok(()) }
    }

    #[cold]
    fn step_in_own_mode(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        self.check()?;
        self.within(|part| part.step(memory))
    }
}

impl Part for Fenced {
    fn start(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        self.own = self.loaded;
        self.within(|part| part.start(memory))
    }

    fn step(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        if self.own == FloatMode::STRICT { self.part.step(memory) } else { self.step_in_own_mode(memory) }
    }

    fn catch_up(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        self.check()?;
        self.within(|part| part.catch_up(memory))
    }

    fn tune(&mut self, memory: &[Word]) -> Result<(), Failed> {
        self.within(|part| part.tune(memory))
    }

    fn finish(&mut self) -> Result<(), Failed> {
        self.within(|part| part.finish())
    }

    fn take_failure(&mut self) -> String {
        if std::mem::take(&mut self.has_leaked) { LEAKED.into() } else { self.part.take_failure() }
    }

    fn take_log(&mut self) -> Vec<String> {
        self.part.take_log()
    }
}
