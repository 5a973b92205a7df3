//! Pairs the cases of two runs by name.

use super::values::{ValueChange, differences, essence};
use crate::record::CaseHead;
use ironbird_ir::outcome::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

/// Gives a run's cases from the start, each with its index.
pub type CaseSource<'a> = &'a dyn Fn() -> Box<dyn Iterator<Item = io::Result<(u64, Vec<u8>)>> + 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Verdict,
    /// The verdict is the same, but a step, a tick or an observed value is not.
    Values,
    Added,
    Removed,
}

/// How many cases changed in each way.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct ChangeCounts {
    pub same: u64,
    pub verdict: u64,
    pub values: u64,
    pub added: u64,
    pub removed: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct CaseChange {
    pub name: String,
    pub change: Change,
    /// The case's verdict, or null if the run does not have it.
    pub before: Option<String>,
    pub after: Option<String>,
    pub values: Vec<ValueChange>,
}

/// A case whose partner has not come yet. Only such cases take memory.
struct Waiting {
    index: u64,
    verdict: Verdict,
    digest: u64,
}

/// A case's index in each run that has it.
type Pair = [Option<u64>; 2];

#[derive(Default)]
struct Pairing {
    counts: ChangeCounts,
    /// The first of each kind.
    listed: BTreeMap<Change, BTreeSet<Pair>>,
    limit: usize,
    /// By name, for each run.
    waiting: [HashMap<String, VecDeque<Waiting>>; 2],
}

/// Counts every change, and lists at most `limit` of each kind.
pub(super) fn changed_cases(runs: [CaseSource; 2], limit: usize) -> io::Result<(ChangeCounts, Vec<CaseChange>)> {
    let mut pairing = Pairing { limit, ..Pairing::default() };
    let (mut before, mut after) = (runs[0]().fuse(), runs[1]().fuse());
    loop {
        match [before.next().transpose()?, after.next().transpose()?] {
            [None, None] => break,
            [Some(old), Some(new)] if old.1 == new.1 => pairing.counts.same += 1,
            cases => {
                let mut present = cases.into_iter().enumerate().filter_map(|(side, case)| Some((side, case?)));
                present.try_for_each(|(side, (index, document))| pairing.take(side, index, &document))?;
            }
        }
    }
    let [old, new] = std::mem::take(&mut pairing.waiting).map(|waiting| waiting.into_values().flatten());
    old.for_each(|case| pairing.note(Change::Removed, [Some(case.index), None]));
    new.for_each(|case| pairing.note(Change::Added, [None, Some(case.index)]));
    Ok((pairing.counts, describe(runs, &pairing.listed)?))
}

impl Pairing {
    fn take(&mut self, side: usize, index: u64, document: &[u8]) -> io::Result<()> {
        let CaseHead { name, verdict, .. } = CaseHead::parse(document)?;
        let mut hasher = DefaultHasher::new();
        essence(serde_json::from_slice(document)?).hash(&mut hasher);
        let case = Waiting { index, verdict, digest: hasher.finish() };
        let Entry::Occupied(mut partners) = self.waiting[1 - side].entry(name.clone()) else {
            self.waiting[side].entry(name).or_insert_with(|| VecDeque::with_capacity(1)).push_back(case);
            return Ok(());
        };
        let partner =
            if partners.get().len() == 1 { partners.remove().pop_front() } else { partners.get_mut().pop_front() };
        let Some(partner) = partner else { return Ok(()) };
        let mut pair = [Some(partner.index); 2];
        pair[side] = Some(index);
        match (partner.verdict == verdict, partner.digest == case.digest) {
            (false, _) => self.note(Change::Verdict, pair),
            (true, false) => self.note(Change::Values, pair),
            (true, true) => self.counts.same += 1,
        }
        Ok(())
    }

    fn note(&mut self, change: Change, pair: Pair) {
        *match change {
            Change::Verdict => &mut self.counts.verdict,
            Change::Values => &mut self.counts.values,
            Change::Added => &mut self.counts.added,
            Change::Removed => &mut self.counts.removed,
        } += 1;
        let listed = self.listed.entry(change).or_default();
        listed.insert(pair);
        if listed.len() > self.limit {
            listed.pop_last();
        }
    }
}

/// Reads the listed cases again.
fn describe(runs: [CaseSource; 2], listed: &BTreeMap<Change, BTreeSet<Pair>>) -> io::Result<Vec<CaseChange>> {
    let mut documents = [HashMap::new(), HashMap::new()];
    for (side, found) in documents.iter_mut().enumerate() {
        let wanted: BTreeSet<u64> = listed.values().flatten().filter_map(|pair| pair[side]).collect();
        let cases = runs[side]().filter(|case| !case.as_ref().is_ok_and(|(index, _)| !wanted.contains(index)));
        for case in cases.take(wanted.len()) {
            let (index, document) = case?;
            found.insert(index, essence(serde_json::from_slice(&document)?));
        }
    }
    let pairs = listed.iter().flat_map(|(&change, pairs)| pairs.iter().map(move |pair| (change, pair)));
    let changes = pairs.map(|(change, pair)| {
        let mut cases = [0, 1].map(|side| pair[side].and_then(|index| documents[side].remove(&index)));
        let text = |case: &mut Option<Value>, field| Some(case.as_mut()?.get_mut(field)?.take().as_str()?.to_owned());
        let [before, after] = cases.each_mut().map(|case| text(case, "verdict"));
        let [old_name, new_name] = cases.each_mut().map(|case| text(case, "name"));
        let values = if let [Some(old), Some(new)] = &cases { differences(old, new) } else { Vec::new() };
        CaseChange { name: old_name.or(new_name).unwrap_or_default(), change, before, after, values }
    });
    Ok(changes.collect())
}
