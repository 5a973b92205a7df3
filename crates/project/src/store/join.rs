//! Stored runs together: merging shards, and comparing two runs.

use super::{Chunk, Files, History, StoredRun};
use crate::Refusal;
use crate::snapshot::shown;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::codes;
use ironbird_evidence::compare::Comparison;
use ironbird_evidence::record::Record;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

impl StoredRun {
    /// A run in the project's history, by number, `last` or `last~N`, or else a pack.
    pub fn find_named(project: &Path, name: &Path) -> Result<Self, Refusal> {
        match name.to_str().filter(|text| text.parse::<u64>().is_ok() || text.split('~').next() == Some("last")) {
            Some(text) => {
                let history = History::of(project)?;
                Ok(history.open(history.find(text)?)?)
            }
            None => Self::of_pack(name),
        }
    }

    /// The run that these packs are the shards of, in any order. It reads their files as it needs them.
    pub fn merge(packs: &[PathBuf], errors: &[Diagnostic]) -> Result<Self, Refusal> {
        let shards = packs.iter().map(|pack| Ok((shown(pack), Self::of_pack(pack)?)));
        let mut shards = shards.collect::<Result<Vec<_>, Refusal>>()?;
        shards.sort_by_key(|(_, run)| run.record.shard().number());
        let records: Vec<_> = shards.iter().map(|(name, run)| (name.as_str(), &run.record)).collect();
        let record = Record::merge(&records, errors)
            .map_err(|diagnostics| Refusal { sources: Default::default(), diagnostics })?;
        let (mut chunks, mut paths) = (Vec::new(), HashMap::new());
        for (number, (_, run)) in shards.into_iter().enumerate() {
            let Files::Loose(mut files) = run.files else { continue };
            for Chunk { file, counts } in run.chunks {
                let renamed = format!("{number}/{file}");
                paths.extend(files.remove(&file).map(|path| (renamed.clone(), path)));
                chunks.push(Chunk { file: renamed, counts });
            }
            paths.extend(files);
        }
        Ok(Self { record, chunks, files: Files::Loose(paths) })
    }

    /// Lists at most `limit` cases with each kind of change.
    pub fn compare(&self, after: &Self, limit: usize) -> Result<Comparison, Diagnostic> {
        Comparison::new([&self.record, &after.record], [&|| Box::new(self.cases()), &|| Box::new(after.cases())], limit)
            .map_err(|error| Diagnostic::error(codes::DAMAGED_RUN, format!("cannot read the cases: {error}")))
    }
}
