//! Opens logs of frames.

use crate::Inputs;
use crate::snapshot::{shown, unreadable};
use ironbird_compile::TakeFrame;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::InputKind;
use ironbird_formats::can::Frame;
use ironbird_formats::can::codes::BAD_LOG;
use ironbird_formats::can::log::{Format, Reader, SAMPLE};
use ironbird_formats::table::within;
use std::fs::File;
use std::io::{Chain, Cursor, Read};
use std::path::Path;

pub(crate) type Log = Reader<Chain<Cursor<Vec<u8>>, File>>;

/// A file with nothing in it is what candump leaves of a silent bus.
pub(crate) fn open(path: &Path) -> Result<Log, Diagnostic> {
    let mut start = Vec::new();
    let file = File::open(path).and_then(|file| (&file).take(SAMPLE).read_to_end(&mut start).map(|_| file));
    let file = file.map_err(|error| unreadable(path, &error))?;
    let format = Format::of(&start).or(start.trim_ascii().is_empty().then_some(Format::Candump));
    let format =
        format.ok_or_else(|| Diagnostic::error(BAD_LOG, format!("`{}` is no candump or ASC log", shown(path))))?;
    Ok(Reader::new(Cursor::new(start).chain(file), format))
}

pub(crate) fn in_log(path: &Path, diagnostic: Diagnostic) -> Diagnostic {
    within(&format!("`{}`", shown(path)), diagnostic)
}

/// For a scenario that replays it.
pub(crate) fn read(path: &Path, inputs: &Inputs, take: TakeFrame) -> Result<(), Diagnostic> {
    inputs.record_streamed(InputKind::Data, path)?;
    let (mut log, mut frame) = (open(path)?, Frame::default());
    while log.next(&mut frame).map_err(|error| in_log(path, error))? && take(&frame, &log.channels, log.line) {}
    Ok(())
}
