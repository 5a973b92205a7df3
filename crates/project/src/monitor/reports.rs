//! The files that monitoring leaves behind.

use super::Monitoring;
use crate::inputs::{sha256_of_file, stamp};
use crate::output::{OutputFile, unwritable};
use crate::pack::keep_out_of_pack;
use crate::run::protect_sources;
use crate::run::recorder::name_of;
use crate::snapshot::{shown, unreadable};
use crate::tables::split_sheet;
use crate::{Inquiry, PackPlace, Suite, codes};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::monitored::Monitored;
use ironbird_evidence::record::{FORMAT, InputKind};
use ironbird_evidence::{schemas, write_document};
use std::fs;
use std::io;
use std::path::Path;

pub(super) struct Reports<'a> {
    suite: &'a Suite,
    monitoring: &'a Monitoring,
    junit: Option<(&'a Path, OutputFile)>,
    pack: Option<(&'a Path, PackPlace)>,
}

impl<'a> Reports<'a> {
    /// Finds out before anything is read whether the recordings are there, and the outputs can be written.
    pub fn open(suite: &'a Suite, monitoring: &'a Monitoring) -> Result<Self, Diagnostic> {
        let junit = monitoring.junit.as_deref();
        let real = |path: &Path| fs::canonicalize(path).ok();
        let folder = monitoring.evidence.as_deref().and_then(real);
        for (path, _) in monitoring.recordings.iter().map(|path| split_sheet(path)) {
            fs::metadata(&path).map_err(|error| unreadable(&path, &error))?;
            let is_overwritten = |path: std::path::PathBuf| {
                folder.as_ref().is_some_and(|folder| path.starts_with(folder)) || junit.and_then(real) == Some(path)
            };
            if real(&path).is_some_and(is_overwritten) {
                let message = format!("a report would take the place of the recording `{}`", shown(&path));
                return Err(Diagnostic::error(codes::OVERWRITES_SOURCE, message).hint("choose another path"));
            }
        }
        suite.protect_inputs_from_pack(monitoring.evidence.as_deref())?;
        let open = |path| {
            protect_sources(path, suite.input_paths())
                .and_then(|()| keep_out_of_pack(path, monitoring.evidence.as_deref()))
                .and_then(|()| OutputFile::open(path).map_err(|error| unwritable(path, &error)))
        };
        let junit = junit.map(|path| open(path).map(|file| (path, file))).transpose()?;
        let pack = monitoring.evidence.as_deref().map(|folder| PackPlace::open(folder).map(|place| (folder, place)));
        Ok(Self { suite, monitoring, junit, pack: pack.transpose()? })
    }

    /// Judges a recording and, for a pack, records its hash, which must be that of what was judged.
    pub fn recording<T>(&self, path: &Path, judge: impl FnOnce() -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        if self.pack.is_none() {
            return judge();
        }
        let path = split_sheet(path).0;
        let before = stamp(&path).map_err(|error| unreadable(&path, &error))?;
        let judged = judge()?;
        let hash = || {
            let hash = sha256_of_file(&path)?;
            if stamp(&path)? == before { Ok(hash) } else { Err(io::Error::other("it changed while it was judged")) }
        };
        self.suite.inputs.record(InputKind::Data, &path, hash().map_err(|error| unreadable(&path, &error))?)?;
        Ok(judged)
    }

    pub fn write(mut self, monitored: &Monitored, diagnostics: &[Diagnostic]) -> Result<(), Diagnostic> {
        if let Some((path, file)) = &mut self.junit {
            monitored.write_junit(&mut *file).and_then(|()| file.commit()).map_err(|error| unwritable(path, &error))?;
        }
        let Some((folder, place)) = &self.pack else { return Ok(()) };
        self.write_pack(place, monitored, diagnostics).map_err(|error| unwritable(folder, &error))
    }

    fn write_pack(&self, place: &PackPlace, monitored: &Monitored, diagnostics: &[Diagnostic]) -> io::Result<()> {
        let Suite { inputs, sources, .. } = self.suite;
        let (provenance, options, mut pack) = (Inquiry::start(inputs).provenance(), self.options(), place.begin()?);
        pack.add("monitor.json", |out| write_document(out, monitored, sources, diagnostics))?;
        pack.add_json(
            "record.json",
            &serde_json::json!({ "format": FORMAT, "options": options, "provenance": provenance }),
        )?;
        pack.add("junit.xml", |out| monitored.write_junit(out))?;
        pack.add("report.html", |out| monitored.write_report(name_of(inputs.project()), &provenance, &options, out))?;
        for (name, schema) in schemas().into_iter().filter(|(name, _)| *name == "monitor") {
            pack.add_json(&format!("schemas/{name}.schema.json"), &schema)?;
        }
        pack.publish("monitor")
    }

    /// Those that bear on the verdicts.
    fn options(&self) -> Vec<String> {
        let Monitoring { requirements, system, mappings, max_ages, time, decimal_comma, from, to, .. } =
            self.monitoring;
        let decimal = decimal_comma.map(|comma| if comma { "comma" } else { "point" }.to_owned());
        let (buses, files) = (&self.monitoring.buses, self.monitoring.buses.databases.iter());
        let files = &files.map(|path| shown(path)).collect();
        let lists = [
            ("requirement", requirements),
            ("map", mappings),
            ("max-age", max_ages),
            ("dbc", files),
            ("channel", &buses.channels),
        ]
        .map(|(name, values)| (name, values.as_slice()));
        let profile = self.suite.selection.profile.clone();
        let singles = [
            ("system", system),
            ("profile", &profile),
            ("time", time),
            ("decimal", &decimal),
            ("from", from),
            ("to", to),
        ]
        .map(|(name, value)| (name, value.as_slice()));
        lists
            .into_iter()
            .chain(singles)
            .flat_map(|(name, values)| values.iter().map(move |value| format!("--{name}={value}")))
            .collect()
    }
}
