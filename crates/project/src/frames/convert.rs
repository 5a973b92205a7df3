//! Streams a log into the other format, or through its DBC into CSV.

use super::BusOptions;
use crate::Inputs;
use crate::frame_logs::{Log, in_log, open};
use crate::output::{OutputFile, unwritable};
use crate::run::protect_sources;
use crate::snapshot::{has_extension, shown};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::converted::Converted;
use ironbird_formats::can::codes::{BAD_CONVERSION, NO_DBC};
use ironbird_formats::can::log::{Format, Writer};
use ironbird_formats::can::{Bus, Decoding, Frame};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

/// How many frames one thread decodes at once, and how many such pieces are read ahead.
const PIECE: usize = 512;
const PIECES: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Conversion {
    pub log: PathBuf,
    /// Its extension tells its format.
    pub out: PathBuf,
    pub buses: BusOptions,
    /// Each gets a column. Without any, each value of each signal gets a row.
    pub signals: Vec<String>,
}

struct Job<'a> {
    request: &'a Conversion,
    log: Log,
    cancel: &'a AtomicBool,
    converted: Converted,
    warnings: Vec<Diagnostic>,
}

impl Conversion {
    /// With the warnings. If it is cancelled or refused, no file is left.
    pub fn carry_out(&self, cancel: &AtomicBool) -> Result<(Converted, Vec<Diagnostic>), Diagnostic> {
        let format = self.format()?;
        let (buses, warnings) = self.buses.buses(Vec::new(), &Inputs::default())?;
        let mut job = Job { request: self, log: open(&self.log)?, cancel, converted: Converted::default(), warnings };
        let inputs = self.buses.databases.iter().chain([&self.log]).filter_map(|path| fs::canonicalize(path).ok());
        protect_sources(&self.out, inputs)?;
        let mut out = self.written(OutputFile::open(&self.out))?;
        match format {
            Some(format) => job.rewrite(format, &mut out)?,
            None => job.decode(&buses, &mut out)?,
        }
        job.converted.cancelled = cancel.load(Ordering::Relaxed);
        if !job.converted.cancelled {
            self.written(if format.is_some() { out.commit() } else { out.commit_unsynced() })?;
        }
        Ok((Converted { file: shown(&self.out), ..job.converted }, job.warnings))
    }

    /// Nothing for CSV.
    fn format(&self) -> Result<Option<Format>, Diagnostic> {
        let BusOptions { databases, channels } = &self.buses;
        let refusal = |message: &str| Err(Diagnostic::error(BAD_CONVERSION, message));
        match self.out.extension().and_then(|extension| Format::of_extension(extension.to_str()?)) {
            Some(format) if databases.len() + channels.len() + self.signals.len() == 0 => Ok(Some(format)),
            Some(_) => refusal("a log keeps every frame, so it takes no `--dbc`, `--channel` or `--signal`"),
            None if !has_extension(&self.out, "csv") => refusal("the output's name must end in .asc, .log or .csv"),
            None if databases.is_empty() => Err(Diagnostic::error(NO_DBC, "CSV needs a DBC").hint("add `--dbc FILE`")),
            None => Ok(None),
        }
    }

    fn written<T>(&self, result: io::Result<T>) -> Result<T, Diagnostic> {
        result.map_err(|error| unwritable(&self.out, &error))
    }
}

impl Job<'_> {
    fn next(&mut self, frame: &mut Frame) -> Result<bool, Diagnostic> {
        let found = self.log.next(frame).map_err(|error| in_log(&self.request.log, error))?;
        self.converted.frames += u64::from(found);
        Ok(found && !self.cancel.load(Ordering::Relaxed))
    }

    fn rewrite(&mut self, format: Format, out: &mut OutputFile) -> Result<(), Diagnostic> {
        let (mut writer, mut frame) = (Writer::new(out, format, &[]), Frame::default());
        while self.next(&mut frame)? {
            writer.learn(&self.log.channels);
            self.request.written(writer.write(&frame))?;
        }
        self.request.written(writer.finish().map(drop))
    }

    /// While other threads decode one batch, this one writes the batch before it and reads the next.
    fn decode(&mut self, buses: &[Bus], out: &mut OutputFile) -> Result<(), Diagnostic> {
        let (request, mut header) = (self.request, Vec::new());
        let (mut decoding, rows) = Decoding::new(buses, &request.signals, &mut header)?;
        let (mut batch, mut texts) = (self.batch(&mut decoding)?, vec![header]);
        while !texts.is_empty() {
            let (channels, mut decoded) = (self.log.channels.clone(), vec![Vec::new(); batch.len().div_ceil(PIECE)]);
            batch = rayon::in_place_scope(|scope| {
                let (rows, channels, room) = (&rows, &channels, texts[0].len() / 8 * 9);
                for (frames, text) in batch.chunks(PIECE).zip(&mut decoded) {
                    text.reserve(room);
                    scope.spawn(move |_| rows.write(frames, channels, text));
                }
                texts.iter().try_for_each(|text| request.written(out.write_all(text)))?;
                self.batch(&mut decoding)
            })?;
            texts = decoded;
        }
        (self.converted.unknown, self.converted.short) = (decoding.unknown.count, decoding.short.count);
        self.warnings.extend(decoding.warnings().map(|warning| in_log(&request.log, warning)));
        Ok(())
    }

    /// Empty at the end.
    fn batch(&mut self, decoding: &mut Decoding) -> Result<Vec<(usize, Frame)>, Diagnostic> {
        let (mut batch, mut frame) = (Vec::with_capacity(PIECE * PIECES), Frame::default());
        while batch.len() < PIECE * PIECES && self.next(&mut frame)? {
            let admitted = decoding.admit(&frame, &self.log).map_err(|error| in_log(&self.request.log, error))?;
            batch.extend(admitted.map(|message| (message, frame)));
        }
        Ok(batch)
    }
}
