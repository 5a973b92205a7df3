//! Writes the frames of a case's buses, a file for each bus.

use crate::{Simulation, System};
use ironbird_formats::can::log::{Format, Writer};
use ironbird_formats::can::{Frame, Id, Kind, padded_length};
use ironbird_ir::model::{Bus, Carried, ExprId};
use ironbird_ir::outcome::Fault;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// The most bytes of a classic frame.
const CLASSIC_LENGTH: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FrameLogs {
    /// It exists.
    pub folder: PathBuf,
    /// Otherwise they are written as candump does.
    pub is_asc: bool,
}

pub(crate) struct FrameLog<'a> {
    path: PathBuf,
    /// The writer, or its first error.
    writer: io::Result<Writer<File>>,
    period: i64,
    /// In the order in which arbitration would let them pass.
    messages: Vec<(&'a Carried, Frame)>,
}

fn blank(message: &Carried) -> Frame {
    let is_fd = message.is_fd || message.length > CLASSIC_LENGTH;
    let fd = Kind::Fd { switches_rate: message.switches_rate, is_error_passive: false };
    Frame {
        id: Id { number: message.id, is_extended: message.is_extended },
        kind: if is_fd { fd } else { Kind::Classic },
        length: padded_length(message.length) as u8,
        ..Frame::default()
    }
}

impl<'a> FrameLog<'a> {
    /// `trace_name` is that of the case's trace.
    pub fn create(logs: &FrameLogs, trace_name: &str, system: &System, bus: &'a Bus) -> Self {
        let instance = &system.model.instances[bus.instance];
        let name = instance.path.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
        let (format, extension) = if logs.is_asc { (Format::Asc, "asc") } else { (Format::Candump, "log") };
        let path = logs.folder.join(Path::new(trace_name).with_extension(format!("{name}.{extension}")));
        let writer = File::create(&path).map(|file| Writer::new(file, format, &["can0".into()]));
        let mut messages: Vec<_> = bus.messages.iter().map(|message| (message, blank(message))).collect();
        // The first 11 bits of an extended id meet the whole of a standard one.
        messages
            .sort_by_key(|(_, Frame { id, .. })| (id.number << if id.is_extended { 0 } else { 18 }, id.is_extended));
        FrameLog { path, writer, period: instance.period, messages }
    }

    /// Adds the frames of the latest tick.
    fn follow(&mut self, simulation: &Simulation) {
        let (time, word) =
            (simulation.time(), |signal| simulation.memory()[simulation.system.step.layout.signal(signal)]);
        let Ok(writer) = &mut self.writer else { return };
        let steps = time % self.period == 0;
        let mut arrived = self.messages.iter_mut().filter(|(it, _)| steps && it.arrived.is_none_or(|it| word(it) != 0));
        let written = arrived.try_for_each(|(message, frame)| {
            for (bytes, &signal) in frame.bytes.chunks_mut(8).zip(&message.words) {
                bytes.copy_from_slice(&word(signal).to_le_bytes());
            }
            writer.write(&Frame { time, ..*frame })
        });
        if let Err(error) = written {
            self.writer = Err(error);
        }
    }

    pub fn close(self) -> io::Result<()> {
        let path = self.path.display();
        let closed = self.writer.and_then(Writer::finish).map(drop);
        closed.map_err(|error| io::Error::new(error.kind(), format!("cannot write {path}: {error}")))
    }
}

impl Simulation<'_> {
    /// [`Simulation::advance`], a tick at a time.
    pub(crate) fn log_frames(&mut self, ticks: u64, stop: Option<(ExprId, bool)>) -> Result<bool, Fault> {
        let (mut logs, mut stopped) = (std::mem::take(&mut self.frames), Ok(false));
        for _ in 0..ticks {
            stopped = self.advance(1, stop);
            logs.iter_mut().filter(|_| stopped.is_ok()).for_each(|log| log.follow(self));
            if !matches!(stopped, Ok(false)) {
                break;
            }
        }
        self.frames = logs;
        stopped
    }
}
