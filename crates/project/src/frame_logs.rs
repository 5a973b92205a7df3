//! Opens the logs of frames that scenarios replay.

use crate::Inputs;
use crate::snapshot::{shown, unreadable};
use ironbird_compile::TakeFrame;
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::record::InputKind;
use ironbird_formats::can::Frame;
use ironbird_formats::can::codes::BAD_LOG;
use ironbird_formats::can::log::{Format, Reader, SAMPLE};
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) fn read(path: &Path, inputs: &Inputs, take: TakeFrame) -> Result<(), Diagnostic> {
    inputs.record_streamed(InputKind::Data, path)?;
    let mut start = Vec::new();
    let file = File::open(path).and_then(|file| (&file).take(SAMPLE).read_to_end(&mut start).map(|_| file));
    let file = file.map_err(|error| unreadable(path, &error))?;
    let format = Format::of(&start)
        .ok_or_else(|| Diagnostic::error(BAD_LOG, format!("`{}` is no candump or ASC log", shown(path))))?;
    let named = |error: Diagnostic| Diagnostic { message: format!("`{}`: {}", shown(path), error.message), ..error };
    let (mut reader, mut frame) = (Reader::new(start.as_slice().chain(file), format), Frame::default());
    while reader.next(&mut frame).map_err(named)? && take(&frame, &reader.channels, reader.line) {}
    Ok(())
}
