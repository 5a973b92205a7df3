//! Def-use coverage: each assignment's value reaches each read of its signal.

use super::site::Site;
use crate::probes::{Probes, only};
use crate::{Criterion, Purpose};
use ironbird_ir::model::{Role, SignalId, Type};
use std::collections::{BTreeMap, BTreeSet};

struct Definitions {
    /// Which of them gave the signal its value, from 1. The initial value is 0.
    latest: SignalId,
    names: Vec<String>,
}

pub(super) fn instrument(probes: &mut Probes, sites: &mut [Site], injected: &BTreeSet<SignalId>) {
    let mut all: BTreeMap<SignalId, Definitions> = BTreeMap::new();
    let mut numbered = Vec::new();
    for (position, site) in sites.iter().enumerate() {
        for target in site.assignment().iter().flat_map(|assignment| assignment.targets()) {
            if probes.model.signals[target].role != Role::Follower {
                let fresh = || Definitions { latest: probes.signal(Type::Int), names: Vec::new() };
                let definitions = all.entry(target).or_insert_with(fresh);
                definitions.names.push(site.name.clone());
                numbered.push((position, target, definitions.latest, definitions.names.len()));
            }
        }
    }
    for site in &mut *sites {
        for read in std::mem::take(&mut site.reads) {
            let Some(Definitions { latest, names }) = all.get(&read.signal) else { continue };
            let latest = if read.prev { probes.prev(*latest) } else { probes.read(*latest) };
            for (number, definition) in (1..).zip(names) {
                let is_latest = probes.equals(latest, number);
                let event = probes.and(read.context.evaluated, is_latest);
                let (mark, later) = (site.mark(probes, event), if read.prev { "prev of " } else { "" });
                probes.coverage.passages.extend(injected.get(&read.signal).map(|&signal| (mark, vec![signal])));
                let name = format!("{later}{definition}, read by {}", site.name);
                probes.oblige(Purpose::Cover(Criterion::DefUse), &name, read.span, only(mark));
            }
        }
    }
    for (position, target, latest, number) in numbered {
        let number = probes.int(number as i64);
        sites[position].assign_beside(probes, target, latest, number);
    }
}
