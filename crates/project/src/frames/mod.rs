//! Logs of frames: the buses through which they are read, and their conversion.

mod convert;

pub use convert::Conversion;

use crate::Inputs;
use crate::databases::Databases;
use ironbird_diagnostic::Diagnostic;
use ironbird_formats::can::Bus;
use ironbird_formats::can::codes::AMBIGUOUS_FRAME;
use std::path::PathBuf;

/// As the user wrote them.
#[derive(Clone, Debug, Default)]
pub struct BusOptions {
    /// Each is a bus that has its file's name, and takes the place of the system's bus of that name.
    pub databases: Vec<PathBuf>,
    /// Each is `BUS=CHANNEL`, or a channel for all other buses.
    pub channels: Vec<String>,
}

impl BusOptions {
    /// Adds to a system's `own` buses. Also gives the warnings.
    pub(crate) fn buses(&self, mut own: Vec<Bus>, inputs: &Inputs) -> Result<(Vec<Bus>, Vec<Diagnostic>), Diagnostic> {
        let (mut buses, mut warnings) = (Vec::new(), Vec::new());
        for path in &self.databases {
            let (database, doubts) = Databases::default().get(path, inputs)?;
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            own.retain(|bus| bus.name != name);
            buses.push(Bus { name, database, channel: None, protections: Vec::new() });
            warnings.extend(doubts);
        }
        buses.append(&mut own);
        let (named, general): (Vec<_>, Vec<_>) = self.channels.iter().partition(|text| text.contains('='));
        let refusal = |message| Diagnostic::error(AMBIGUOUS_FRAME, message);
        for (name, channel) in named.iter().filter_map(|text| text.split_once('=')) {
            let Some(bus) = buses.iter_mut().find(|bus| bus.name == name) else {
                let known = buses.iter().map(|bus| bus.name.as_str());
                return Err(
                    refusal(format!("`--channel {name}={channel}`: there is no bus `{name}`")).suggest(name, known)
                );
            };
            if bus.channel.replace(channel.into()).is_some() {
                return Err(refusal(format!("`{name}` is given two channels")));
            }
        }
        if general.len() > 1 {
            return Err(
                refusal("a bus has one channel".into()).hint("say whose each is, as in `--channel BUS=CHANNEL`")
            );
        }
        buses
            .iter_mut()
            .filter(|bus| bus.channel.is_none())
            .for_each(|bus| bus.channel = general.first().copied().cloned());
        Ok((buses, warnings))
    }
}
