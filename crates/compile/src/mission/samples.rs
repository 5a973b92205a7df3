//! The samples of a `table`, and those that a `recording` cuts from a file.

use super::arguments::Basic;
use super::codes::BAD_SEGMENT;
use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, Refused, error, gather};
use ironbird_diagnostic::Diagnostic;
use ironbird_formats::quantity::Quantity;
use ironbird_ir::mission::{Samples, Shape};
use ironbird_ir::model::{SignalId, Type};
use ironbird_ir::{Word, format_duration};
use ironbird_syntax::ast::{Expr, ExprKind};

impl Builder<'_> {
    /// The last three arguments are the offset, the scale and the stretch.
    pub(super) fn table_shape(
        &mut self,
        basic: Basic,
        args: &[Option<&Expr>],
        signal: SignalId,
        all: &mut Vec<Samples>,
    ) -> Checked<Shape> {
        let (source, changes) = args.split_at(args.len() - 3);
        if let Some(change) = changes[0].or(changes[1]).filter(|_| self.model.signals[signal].ty != Type::Real) {
            return self.refuse(error(BAD_SEGMENT, change.span, "only a `real` takes an offset or a scale"));
        }
        let changes =
            gather(changes.iter().map(|change| change.map(|change| self.typed(change, Type::Real)).transpose()))?;
        all.push(match (basic, source) {
            (Basic::Table, &[Some(times), Some(values)]) => self.written_samples(times, values, signal)?,
            (_, &[Some(file), column, from, to]) => self.recorded_samples(file, column, [from, to], signal)?,
            _ => return Err(Refused),
        });
        Ok(Shape::Table { samples: all.len() - 1, offset: changes[0], scale: changes[1], stretch: changes[2] })
    }

    fn written_samples(&mut self, times: &Expr, values: &Expr, signal: SignalId) -> Checked<Samples> {
        let ty = self.model.signals[signal].ty;
        let (at, words) = (self.constants(times, Type::Duration), self.constants(values, ty));
        let samples = Samples { times: at?.into_iter().map(|time| time as i64).collect(), values: words? };
        if samples.times.len() != samples.values.len() {
            let message = format!("the table has {} times, and {} values", samples.times.len(), samples.values.len());
            return self.refuse(error(BAD_SEGMENT, values.span, message));
        }
        if samples.times[0] < 0 || !samples.times.is_sorted_by(|a, b| a < b) {
            return self.refuse(error(BAD_SEGMENT, times.span, "the times of a table ascend, from zero or later"));
        }
        Ok(samples)
    }

    fn constants(&mut self, written: &Expr, ty: Type) -> Checked<Vec<Word>> {
        let elements = self.vector(written, 1)?;
        gather(elements.into_iter().map(|element| {
            let element = self.convert(element, ty)?;
            self.require_constant(element, "an entry of a table")
        }))
    }

    fn quoted<'e>(&mut self, written: &'e Expr) -> Checked<&'e str> {
        match &written.kind {
            ExprKind::Text(text) => Ok(text),
            _ => self.refuse(error(codes::TYPE_MISMATCH, written.span, "expected a name between quotes")),
        }
    }

    /// The column defaults to the signal's name. The window counts from the recording's first row.
    fn recorded_samples(
        &mut self,
        file: &Expr,
        column: Option<&Expr>,
        window: [Option<&Expr>; 2],
        signal: SignalId,
    ) -> Checked<Samples> {
        let (path, quantity) = (self.quoted(file)?, Quantity::of(&self.model, signal));
        let name = column.map_or(Ok(quantity.name.as_str()), |column| self.quoted(column))?.to_owned();
        let window =
            gather(window.map(|end| end.map(|end| self.fixed(end, Type::Duration, "the end of a cut")).transpose()))?;
        let is_real = quantity.ty == Type::Real;
        let samples = self.resources.table(file.span.file, path, &[&name]).and_then(|table| {
            let (times, values) = (table.times()?, table.values(&table.header.require(&name)?, quantity)?);
            let first = times.first().copied().unwrap_or_default();
            let present =
                times.into_iter().zip(values).filter_map(|(time, value)| Some((time.saturating_sub(first), value?)));
            let (times, values) = present.unzip();
            cut(&Samples { times, values }, window[0].map(|from| from as i64), window[1].map(|to| to as i64), is_real)
        });
        self.placed(samples, file.span)
    }
}

/// The part between two times, with a sample at each end, and with its times counted from its start.
fn cut(all: &Samples, from: Option<i64>, to: Option<i64>, is_real: bool) -> Result<Samples, Diagnostic> {
    let Some(&last) = all.times.last() else { return Err(Diagnostic::error(BAD_SEGMENT, "the column has no value")) };
    let (from, to) = (from.unwrap_or(0), to.unwrap_or(last));
    if from < 0 || to < from || to > last {
        let [from, to, last] = [from, to, last].map(format_duration);
        return Err(Diagnostic::error(BAD_SEGMENT, format!("cannot cut {from}..{to} from a recording of {last}")));
    }
    let inside =
        all.times.iter().copied().zip(all.values.iter().copied()).filter(|&(time, _)| from < time && time <= to);
    let end = all.times.binary_search(&to).is_err().then(|| (to, value_at(all, to, is_real)));
    let samples = [(from, value_at(all, from, is_real))].into_iter().chain(inside).chain(end);
    let (times, values) = samples.map(|(time, value)| (time - from, value)).unzip();
    Ok(Samples { times, values })
}

fn value_at(samples: &Samples, time: i64, is_real: bool) -> Word {
    let next = samples.times.partition_point(|&sample| sample <= time);
    let before = next.saturating_sub(1);
    if !is_real || next == 0 || next == samples.times.len() {
        return samples.values[before];
    }
    let [from, to] = [before, next].map(|index| f64::from_bits(samples.values[index]));
    let (part, whole) = (time - samples.times[before], samples.times[next] - samples.times[before]);
    (from + (to - from) * part as f64 / whole as f64).to_bits()
}
