//! `tolerance`: how far a signal may be from the other profile's, or from a baseline's.

use crate::builder::{Builder, Timing};
use crate::names::Entity;
use crate::namespace::repeated_names;
use crate::report::{Checked, duplicate, error};
use crate::stand_in::codes::BAD_TOLERANCE;
use ironbird_diagnostic::Span;
use ironbird_ir::Id;
use ironbird_ir::comparison::Tolerance;
use ironbird_ir::model::{SignalId, Type};
use ironbird_syntax::ast::{self, Member};
use rustc_hash::FxHashMap;

/// A comparison holds this many ticks of a signal in memory, on each side of the present one.
const LONGEST_SHIFT: i64 = 1_000_000;

impl Builder<'_> {
    /// What a system says of a part's signal overrides what the part's component says.
    pub fn tolerances(&mut self) {
        for instance in (0..self.scopes.len()).rev() {
            let mut given = FxHashMap::default();
            for member in self.scopes[instance].members() {
                if let Member::Tolerance(written) = member {
                    let site = self.site_in(Id::new(instance), Timing::BeforeStart);
                    let _ = self.at(site, |this| this.declare_tolerance(written, &mut given));
                }
            }
        }
    }

    fn declare_tolerance(&mut self, written: &ast::Tolerance, given: &mut FxHashMap<SignalId, Span>) -> Checked<()> {
        let signals: Vec<SignalId> = match self.watched(&written.target)? {
            _ if let Some(channel) = self.channel_named(&written.target.path) => vec![channel.label],
            Entity::Signal(place) if place.shift.is_none() => place.signals().collect(),
            Entity::Machine(machine) => vec![self.model.machines[machine].active],
            other => return self.refuse(other.mistaken(&written.target.path, "one signal or array")),
        };
        repeated_names(written.limits.iter().map(|(name, _)| name)).for_each(|repeat| self.complain(repeat));
        let (ty, mut tolerance) = (self.model.signals[signals[0]].ty, Tolerance::default());
        for (name, value) in &written.limits {
            match (name.text.as_str(), ty) {
                ("leading", _) => tolerance.leading = self.shift(value)?,
                ("lagging", _) => tolerance.lagging = self.shift(value)?,
                (_, Type::Bool | Type::Enum(_)) => {
                    let message = format!("a `{}` is equal or it is not", self.type_name(ty));
                    return self.refuse(error(BAD_TOLERANCE, name.span, message).hint("use `leading` or `lagging`"));
                }
                ("absolute", Type::Duration) => tolerance.absolute = self.amount(value, Type::Duration)?,
                ("absolute", _) => tolerance.absolute = self.amount(value, Type::Real)?,
                _ => tolerance.relative = self.amount(value, Type::Real)?,
            }
        }
        for signal in signals {
            if let Some(first) = given.insert(signal, written.span) {
                return self.refuse(duplicate("this signal's tolerance", written.span, first));
            }
            self.model.tolerances.insert(signal, tolerance);
        }
        Ok(())
    }

    fn amount(&mut self, value: &ast::Expr, ty: Type) -> Checked<f64> {
        let word = self.fixed(value, ty, "a tolerance")?;
        match if ty == Type::Real { f64::from_bits(word) } else { word as i64 as f64 } {
            amount @ 0.0.. => Ok(amount),
            _ => self.refuse(error(BAD_TOLERANCE, value.span, "a tolerance cannot be negative")),
        }
    }

    /// In ticks.
    fn shift(&mut self, value: &ast::Expr) -> Checked<u64> {
        let time = self.fixed(value, Type::Duration, "a tolerance")? as i64;
        self.check_on_grid(time, self.model.tick, value.span)?;
        match time / self.model.tick {
            ticks @ 0..=LONGEST_SHIFT => Ok(ticks as u64),
            _ if self.guessing => Ok(0),
            _ => self.refuse(error(BAD_TOLERANCE, value.span, format!("this must be 0 to {LONGEST_SHIFT} ticks"))),
        }
    }
}
