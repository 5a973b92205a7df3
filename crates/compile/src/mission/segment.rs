//! Checks a basic segment against its signal, and finds the formula that it needs in each tick.

use super::arguments::{Basic, bind_basic};
use super::codes::{BAD_SEGMENT, JUMP};
use super::program::Assembly;
use super::rig::Formula;
use crate::builder::{Builder, Site, Timing};
use crate::report::{Checked, Refused, error};
use ironbird_ir::mission::{Register, Segment, Shape, Track};
use ironbird_ir::model::{ExprId, SignalId, Type};
use ironbird_syntax::ast;

/// In an `expr` segment, the time since it began.
const ELAPSED: &str = "elapsed";

impl Builder<'_> {
    pub(super) fn profile_segment(
        &mut self,
        written: &ast::Segment,
        track: usize,
        assembly: &mut Assembly,
    ) -> Checked<Segment> {
        let (basic, args) =
            bind_basic(&written.call, std::iter::empty()).or_else(|diagnostic| self.refuse(diagnostic))?;
        self.check_suits(written, basic, &assembly.program.tracks[track])?;
        let ending = self.ending(written.length.as_ref(), written.until.as_ref(), assembly);
        let blend = self.optional_length(written.blend.as_ref(), 1);
        let (shape, ending, blend) = (self.shape(basic, &args, track, assembly)?, ending?, blend?);
        let is_real = self.model.signals[assembly.program.tracks[track].signal].ty == Type::Real;
        let formula = match shape {
            Shape::Hold | Shape::Pulse { .. } => None,
            Shape::Set(_) | Shape::Step(_) => blend.map(|_| Formula::Line),
            Shape::Table { .. } => is_real.then_some(Formula::Line),
            Shape::Ramp(_) => Some(Formula::Line),
            Shape::Slope(_) => Some(Formula::Slope),
            Shape::Sine { .. } | Shape::Chirp { .. } => Some(Formula::Wave),
            Shape::Noise(_) => Some(Formula::Noise),
            Shape::Expression(value) => Some(Formula::Expression(value)),
        };
        let mut position = 0;
        if let Some(formula) = formula {
            self.registers(track, assembly, written.span)?;
            position = assembly.wiring.position(track, formula, blend.is_some(), written.span);
        }
        Ok(Segment { track, shape, ending, blend, position, span: written.span })
    }

    fn check_suits(&mut self, written: &ast::Segment, basic: Basic, track: &Track) -> Checked<()> {
        let (signal, function) = (&self.model.signals[track.signal], &written.call.component.text);
        let suits = match basic {
            Basic::Ramp | Basic::Slope | Basic::Sine | Basic::Chirp | Basic::Noise => {
                matches!(signal.ty, Type::Real | Type::Int)
            }
            Basic::Step => matches!(signal.ty, Type::Real | Type::Int | Type::Duration),
            _ => true,
        };
        let about = format!("`{}`, which is a `{}`", signal.name, self.type_name(signal.ty));
        let jumps = format!("`{}` is continuous, and `{function}` makes it jump", signal.name);
        let diagnostic = match (basic, &written.blend) {
            _ if !suits => error(BAD_SEGMENT, written.span, format!("`{function}` cannot drive {about}")),
            (_, Some(blend)) if signal.ty != Type::Real => {
                error(BAD_SEGMENT, blend.span, format!("cannot blend {about}"))
            }
            (Basic::Pulse, Some(blend)) => {
                error(BAD_SEGMENT, blend.span, "a pulse has no blend").hint("blend two `set`s")
            }
            (Basic::Pulse | Basic::Noise, _) if track.is_continuous => error(JUMP, written.span, jumps),
            (Basic::Step, None) if track.is_continuous => {
                error(JUMP, written.span, jumps).hint("add a blend, such as `blend 2 s`")
            }
            _ => return Ok(()),
        };
        self.refuse(diagnostic)
    }

    fn shape(
        &mut self,
        basic: Basic,
        args: &[Option<&ast::Expr>],
        track: usize,
        assembly: &mut Assembly,
    ) -> Checked<Shape> {
        let signal = assembly.program.tracks[track].signal;
        let (ty, given) = (self.model.signals[signal].ty, |at: usize| args[at].ok_or(Refused));
        let real = |this: &mut Self, at: usize| this.typed(given(at)?, Type::Real);
        Ok(match basic {
            Basic::Hold => Shape::Hold,
            Basic::Set => Shape::Set(self.level(given(0)?, signal)?),
            Basic::Step => Shape::Step(self.typed(given(0)?, ty)?),
            Basic::Ramp => Shape::Ramp(self.level(given(0)?, signal).map(|to| self.widen(to))?),
            Basic::Slope => Shape::Slope(real(self, 0)?),
            Basic::Noise => Shape::Noise(real(self, 0)?),
            Basic::Sine => Shape::Sine { amplitude: real(self, 0)?, period: self.typed(given(1)?, Type::Duration)? },
            Basic::Chirp => Shape::Chirp { amplitude: real(self, 0)?, from: real(self, 1)?, to: real(self, 2)? },
            Basic::Pulse => Shape::Pulse {
                value: self.level(given(0)?, signal)?,
                width: self.whole_ticks(given(1)?, 1)?,
                period: args[2].map(|period| self.whole_ticks(period, 1)).transpose()?,
            },
            Basic::Table | Basic::Recording => self.table_shape(basic, args, signal, &mut assembly.program.samples)?,
            Basic::Expr => Shape::Expression(self.expression(given(0)?, track, assembly)?),
        })
    }

    /// A value that the signal is to have.
    fn level(&mut self, written: &ast::Expr, signal: SignalId) -> Checked<ExprId> {
        let value = self.typed(written, self.model.signals[signal].ty)?;
        self.check_constant_range(signal, value).map(|()| value)
    }

    fn expression(&mut self, written: &ast::Expr, track: usize, assembly: &mut Assembly) -> Checked<ExprId> {
        let (signal, first) = (assembly.program.tracks[track].signal, self.registers(track, assembly, written.span)?);
        if self.declared(&ast::Name { text: ELAPSED.into(), span: written.span }).is_none() {
            self.locals.insert(ELAPSED, Register::Elapsed.of(first));
        }
        // What follows the expression's past runs with it, before the system.
        let observers = std::mem::take(&mut self.followers);
        let value = self.at(Site { timing: Timing::InTick, ..self.site }, |this| this.level(written, signal));
        assembly.wiring.followers.extend(std::mem::replace(&mut self.followers, observers));
        self.locals.clear();
        value
    }
}
