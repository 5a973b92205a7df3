//! Starts a segment: gives its signal a value, or tells the track's generator what to make.

use super::controls::Controls;
use ironbird_ir::mission::{Program, Register, Samples, Segment, Shape, Track};
use ironbird_ir::model::{ExprId, Type};
use ironbird_ir::op::{Binary, Undefined, finite};
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_ir::{Kind, Word};

/// The relative difference up to which two values are the same but for rounding.
const ROUNDING: f64 = 1e-9;

/// A segment under way.
pub(super) struct Motion {
    segment: usize,
    began: u64,
    pieces: Pieces,
}

/// What the pilot has to change while a segment runs.
#[derive(Clone, Copy)]
enum Pieces {
    One,
    /// The times are in ticks.
    Pulse {
        high: Word,
        low: Word,
        width: u64,
        period: u64,
    },
    Table(Table),
}

#[derive(Clone, Copy)]
struct Table {
    samples: usize,
    offset: f64,
    scale: f64,
    stretch: f64,
}

/// A segment with what it drives.
struct Desk<'a, 'c, 'p, 's> {
    segment: &'a Segment,
    track: &'a Track,
    ty: Type,
    controls: &'a mut Controls<'c, 'p, 's>,
}

impl Motion {
    /// `length` is in ticks, and is known for every shape that needs it.
    pub fn start(program: &Program, segment: usize, length: u64, controls: &mut Controls) -> Result<Self, Fault> {
        let began = controls.now();
        let pieces = Desk::new(program, segment, controls).start(program, length as f64)?;
        Ok(Motion { segment, began, pieces })
    }

    /// How many ticks a table takes to reach its last sample.
    pub fn natural_length(&self, program: &Program, tick: i64) -> u64 {
        let Pieces::Table(table) = self.pieces else { return 1 };
        let samples = &program.samples[table.samples];
        (table.time(samples, samples.times.len() - 1) as u64).div_ceil(tick as u64).max(1)
    }

    /// Readies the piece that owns the next tick, and gives the last tick that it owns.
    pub fn follow(&self, program: &Program, controls: &mut Controls) -> Result<u64, Fault> {
        let (now, elapsed) = (controls.now(), controls.now() - self.began);
        match self.pieces {
            Pieces::One => Ok(u64::MAX),
            Pieces::Pulse { high, low, width, period } => {
                let into = elapsed % period;
                let (word, end) = if into < width { (high, width.min(period)) } else { (low, period) };
                Desk::new(program, self.segment, controls).level(word)?;
                Ok(now.saturating_add(end - into))
            }
            Pieces::Table(table) => {
                let end = Desk::new(program, self.segment, controls).piece(program, table, elapsed)?;
                Ok(self.began.saturating_add(end))
            }
        }
    }
}

impl Table {
    fn time(&self, samples: &Samples, index: usize) -> i64 {
        self.stretched(samples.times[index])
    }

    fn stretched(&self, time: i64) -> i64 {
        if self.stretch == 1.0 { time } else { (time as f64 * self.stretch).round() as i64 }
    }

    fn real(&self, samples: &Samples, index: usize) -> f64 {
        self.offset + self.scale * f64::from_bits(samples.values[index])
    }

    /// How many samples lie at or before a time.
    fn passed(&self, samples: &Samples, time: i64) -> usize {
        samples.times.partition_point(|&sample| self.stretched(sample) <= time)
    }
}

impl<'a, 'c, 'p, 's> Desk<'a, 'c, 'p, 's> {
    fn new(program: &'a Program, segment: usize, controls: &'a mut Controls<'c, 'p, 's>) -> Self {
        let segment = &program.segments[segment];
        let track = &program.tracks[segment.track];
        Desk { segment, track, ty: controls.model().signals[track.signal].ty, controls }
    }

    fn start(&mut self, program: &Program, length: f64) -> Result<Pieces, Fault> {
        let present = self.controls.present(self.track.signal);
        self.start_generator(present)?;
        match self.segment.shape {
            Shape::Hold => {}
            Shape::Set(value) => self.controls.word(value).and_then(|word| self.jump(word))?,
            Shape::Step(by) => self.step(present, by)?,
            Shape::Ramp(to) => {
                self.controls.real(to).map(|to| self.reals(&[(Register::A, to), (Register::B, length)]))?
            }
            Shape::Slope(a) | Shape::Noise(a) => self.controls.real(a).map(|a| self.reals(&[(Register::A, a)]))?,
            Shape::Sine { amplitude, period } => {
                let seconds = self.controls.word(period)? as i64 as f64 / 1e9;
                self.require_positive(seconds, period)?;
                self.wave(amplitude, 1.0 / seconds, 0.0)?;
            }
            Shape::Chirp { amplitude, from, to } => {
                let (from, to) = (self.controls.real(from)?, self.controls.real(to)?);
                self.wave(amplitude, from, (to - from) / (2.0 * length * self.controls.tick() as f64 / 1e9))?;
            }
            Shape::Expression(value) if self.must_join() => {
                self.controls.word(value).and_then(|word| self.check_joins(word))?;
            }
            Shape::Expression(_) => {}
            Shape::Pulse { value, width, period } => {
                let (high, width) = (self.controls.word(value)?, self.controls.ticks(width, 1)?);
                let period = period.map_or(Ok(u64::MAX), |period| self.controls.ticks(period, 1))?;
                return Ok(Pieces::Pulse { high, low: present, width, period });
            }
            Shape::Table { samples, offset, scale, stretch } => {
                return self.table(program, samples, [offset, scale, stretch]).map(Pieces::Table);
            }
        }
        Ok(Pieces::One)
    }

    fn start_generator(&mut self, present: Word) -> Result<(), Fault> {
        let Some((switch, _)) = self.track.generator.filter(|_| self.segment.position != 0) else { return Ok(()) };
        self.controls.throw(switch, self.segment.position);
        let time = self.controls.simulation.time() as Word;
        let base = if self.ty.kind() == Kind::Real { f64::from_bits(present) } else { present as i64 as f64 };
        self.reals(&[(Register::Base, base), (Register::Origin, base)]);
        self.words(&[(Register::Began, time), (Register::BlendBegan, time), (Register::Elapsed, 0)]);
        if let Some(blend) = self.segment.blend {
            let length = self.controls.ticks(blend, 1)?;
            self.reals(&[(Register::BlendLength, length as f64)]);
        }
        if matches!(self.segment.shape, Shape::Noise(_)) {
            for (generator, register) in Register::RANDOM.into_iter().enumerate() {
                let random = self.controls.random(self.track.signal, register as u64);
                self.words(&[(register, ironbird_ir::random::state(generator, random))]);
            }
        }
        Ok(())
    }

    fn words(&mut self, words: &[(Register, Word)]) {
        if let Some((_, first)) = self.track.generator {
            words.iter().for_each(|&(register, word)| self.controls.steer(register.of(first), word));
        }
    }

    fn reals(&mut self, reals: &[(Register, f64)]) {
        reals.iter().for_each(|&(register, real)| self.words(&[(register, real.to_bits())]));
    }

    fn wave(&mut self, amplitude: ExprId, frequency: f64, sweep: f64) -> Result<(), Fault> {
        let amplitude = self.controls.real(amplitude)?;
        self.reals(&[(Register::A, amplitude), (Register::B, frequency), (Register::C, sweep)]);
        Ok(())
    }

    fn step(&mut self, present: Word, by: ExprId) -> Result<(), Fault> {
        let (kind, by) = (self.ty.kind(), self.controls.word(by)?);
        let sum = Binary::Add.apply(kind, present, by).and_then(|sum| finite(kind, sum));
        self.jump(sum.map_err(|why| self.controls.refusal(Cause::Arithmetic, why.to_string(), self.segment.span))?)
    }

    fn jump(&mut self, word: Word) -> Result<(), Fault> {
        self.check_joins(word)?;
        self.level(word)
    }

    /// Keeps the signal at a value. To a generator, that is a line of no length.
    fn level(&mut self, word: Word) -> Result<(), Fault> {
        if self.segment.position == 0 {
            return self.controls.give(self.track.signal, word, self.segment.span);
        }
        self.words(&[(Register::A, word), (Register::B, 0)]);
        Ok(())
    }

    fn must_join(&self) -> bool {
        self.track.is_continuous && self.segment.blend.is_none()
    }

    /// `first` is the segment's value at the moment at which it starts.
    fn check_joins(&self, first: Word) -> Result<(), Fault> {
        let present = self.controls.present(self.track.signal);
        let [from, to] = [present, first].map(f64::from_bits);
        if !self.must_join() || (to - from).abs() <= ROUNDING * from.abs().max(to.abs()).max(1.0) {
            return Ok(());
        }
        let model = self.controls.model();
        let (name, [from, to]) =
            (&model.signals[self.track.signal].name, [present, first].map(|word| model.show(self.ty, word)));
        let message = format!("`{name}` is continuous, but jumps from {from} to {to}; add a `blend` to the segment");
        Err(self.controls.refusal(Cause::Constraint, message, self.segment.span))
    }

    fn require_positive(&self, value: f64, written: ExprId) -> Result<(), Fault> {
        if value > 0.0 {
            return Ok(());
        }
        Err(self.controls.refusal(Cause::Constraint, "this must be greater than zero", self.controls.span(written)))
    }

    fn table(&mut self, program: &Program, samples: usize, changes: [Option<ExprId>; 3]) -> Result<Table, Fault> {
        let mut real = |index: usize, default: f64| changes[index].map_or(Ok(default), |expr| self.controls.real(expr));
        let table = Table { samples, offset: real(0, 0.0)?, scale: real(1, 1.0)?, stretch: real(2, 1.0)? };
        changes[2].map_or(Ok(()), |stretch| self.require_positive(table.stretch, stretch))?;
        if self.must_join() {
            self.check_joins(table.real(&program.samples[samples], 0).to_bits())?;
        }
        Ok(table)
    }

    /// Readies the part of a table that holds the tick after `elapsed`, and gives its last tick, counted likewise.
    fn piece(&mut self, program: &Program, table: Table, elapsed: u64) -> Result<u64, Fault> {
        let (samples, tick) = (&program.samples[table.samples], self.controls.tick());
        let next = table.passed(samples, (elapsed as i64 + 1) * tick);
        let (before, is_last) = (next.saturating_sub(1), next == samples.times.len());
        if self.ty == Type::Real && !table.real(samples, before).is_finite() {
            return Err(self.controls.refusal(Cause::Arithmetic, Undefined::NotFinite.to_string(), self.segment.span));
        }
        if self.ty != Type::Real {
            self.level(samples.values[before])?;
        } else if next == 0 || is_last {
            self.level(table.real(samples, before).to_bits())?;
        } else {
            let (from, to) = (table.time(samples, before), table.time(samples, next));
            let began = self.controls.simulation.time() - elapsed as i64 * tick + from;
            self.words(&[(Register::Began, began as Word)]);
            let [base, end] = [before, next].map(|index| table.real(samples, index));
            self.reals(&[(Register::Base, base), (Register::A, end), (Register::B, (to - from) as f64 / tick as f64)]);
        }
        Ok(if is_last { u64::MAX } else { ((table.time(samples, next) - 1) / tick) as u64 })
    }
}
