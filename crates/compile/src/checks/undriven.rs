//! Points out a part's input that no wire and no test drives, and an output that nothing writes.

use crate::builder::Builder;
use crate::codes;
use crate::report::warning;
use ironbird_ir::model::{ForeignPort, InstanceId, Role};
use std::collections::BTreeMap;

/// How many of one part's inputs are named.
const NAMED: usize = 8;

impl Builder<'_> {
    /// A system without tests may be there to judge recordings, and then computes nothing.
    pub fn remark_unwritten(&mut self) {
        let ports = self.model.foreign.values().flat_map(|part| &part.ports);
        let mut is_foreign = self.model.replaced();
        ports.flat_map(ForeignPort::signals).for_each(|signal| is_foreign[signal.index()] = true);
        for ((signal, facts), is_foreign) in self.model.signals.values().zip(&self.facts).zip(is_foreign) {
            if signal.role == Role::Output && signal.initial.is_none() && facts.writer.is_none() && !is_foreign {
                let remark = warning(codes::UNDRIVEN, signal.span, format!("nothing writes `{}`", signal.name));
                self.report.remark(remark.hint("if it is meant to be constant, give it a value"));
            }
        }
    }

    pub fn remark_undriven(&mut self) {
        let mut parts: BTreeMap<InstanceId, Vec<&str>> = BTreeMap::new();
        for (signal, facts) in self.model.signals.values().zip(&self.facts) {
            if signal.role == Role::Input && signal.instance != self.root() && facts.writer.is_none() && !facts.driven {
                parts.entry(signal.instance).or_default().push(&signal.name);
            }
        }
        for (part, names) in parts {
            let span = self.model.instances[part].span;
            let (named, more) = names.split_at(names.len().min(NAMED));
            let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
            let message = format!("no wire and no test drives `{}`{more}", named.join("`, `"));
            if !self.namespace.is_library(span) {
                self.report
                    .remark(warning(codes::UNDRIVEN, span, message).hint("such an input keeps its initial value"));
            }
        }
    }
}
