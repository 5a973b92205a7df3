//! Points out a part's input that no wire and no test drives.

use crate::builder::Builder;
use crate::codes;
use crate::report::warning;
use ironbird_ir::model::{InstanceId, Role};
use std::collections::BTreeMap;

/// How many of one part's inputs are named.
const NAMED: usize = 8;

impl Builder<'_> {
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
