//! `record`: a window of signals for the evidence.

use super::Draft;
use super::codes::BAD_RECORD;
use crate::builder::Builder;
use crate::names::Entity;
use crate::report::{Checked, duplicate, error, gather};
use ironbird_ir::model::{ExprKind, Role, SignalId};
use ironbird_ir::scenario::recording::Record;
use ironbird_syntax::ast;
use rustc_hash::FxHashMap;

const LONGEST_NAME: usize = 60;

impl Builder<'_> {
    pub(super) fn record(&mut self, written: &ast::Record, draft: &Draft) -> Checked<Record> {
        let (name, mut columns, mut seen) = (&written.name, Vec::new(), FxHashMap::default());
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        if !(1..=LONGEST_NAME).contains(&name.value.len()) || !name.value.chars().all(is_plain) {
            let hint = format!("use 1 to {LONGEST_NAME} of `a-z`, `A-Z`, `0-9`, `-` and `_`; `.csv` is added");
            return self.refuse(error(BAD_RECORD, name.span, "this cannot name a file of the evidence").hint(hint));
        }
        let signals = gather(written.signals.iter().map(|signal| self.recorded(signal)))?;
        for (signals, written) in signals.into_iter().zip(&written.signals) {
            if let Some(first) = signals.iter().find_map(|&signal| seen.insert(signal, written.span)) {
                return self.refuse(duplicate("this signal", written.span, first));
            }
            columns.extend(signals);
        }
        self.channels.read.clear();
        let length = written.length.as_ref().map(|length| self.length_of_time(length, 0, draft)).transpose()?;
        Ok(Record { name: name.value.clone(), columns, length })
    }

    fn recorded(&mut self, written: &ast::Expr) -> Checked<Vec<SignalId>> {
        if let ast::ExprKind::Path(path) = &written.kind {
            match (self.resolve(path)?, self.channel_named(path)) {
                (_, Some(channel)) => return Ok(vec![channel.label]),
                (Entity::Machine(machine), _) => return Ok(vec![self.model.machines[machine].active]),
                _ => {}
            }
        }
        let term = self.term(written)?;
        let elements = self.elements(term, written.span)?;
        let signals = elements.into_iter().map(|element| match self.model.exprs[element].kind {
            ExprKind::Signal(signal) if self.model.signals[signal].role != Role::Follower => Some(signal),
            _ => None,
        });
        signals.collect::<Option<_>>().map_or_else(
            || self.refuse(error(BAD_RECORD, written.span, "only a channel, a signal or a machine can be recorded")),
            Ok,
        )
    }
}
