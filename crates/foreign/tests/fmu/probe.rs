//! Builds the probe FMU and drives it by port name.

use ironbird_ir::foreign::{Binding, Flow, Implementation, Interface, Link, Part, Port, PortRole, PortType};
use ironbird_ir::{Kind, Value, Word};
use std::io::{Cursor, Write};
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub const VERSIONS: [usize; 2] = [2, 3];
pub const PERIOD: i64 = 100_000_000;
const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fmus");

pub fn description(version: usize) -> String {
    std::fs::read_to_string(format!("{SOURCES}/probe{version}.xml")).unwrap()
}

pub fn library(version: usize) -> &'static [u8] {
    static BUILT: [OnceLock<Vec<u8>>; 2] = [OnceLock::new(), OnceLock::new()];
    BUILT[version - 2].get_or_init(|| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("probe.so");
        let flags = ["-shared", "-fPIC", "-Wl,-z,lazy", &format!("-DFMI={version}"), &format!("{SOURCES}/probe.c")];
        assert!(Command::new("cc").args(flags).arg("-o").arg(&path).status().unwrap().success());
        std::fs::read(path).unwrap()
    })
}

pub fn library_path(version: usize) -> String {
    let platform = if version == 2 { "linux64".into() } else { format!("{}-linux", std::env::consts::ARCH) };
    format!("binaries/{platform}/probe.so")
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn archive(version: usize, description: &str) -> Vec<u8> {
    zip(&[
        ("modelDescription.xml", description.as_bytes()),
        (&library_path(version), library(version)),
        ("resources\\number.txt", b"42"),
    ])
}

pub struct Unpacked {
    pub folder: TempDir,
    pub interface: Interface,
}

impl Unpacked {
    pub fn new(version: usize, description: &str) -> Unpacked {
        let folder = tempfile::Builder::new().prefix("needs %20 escaping é").tempdir().unwrap();
        let interface = ironbird_foreign::unpack_fmu(&archive(version, description), folder.path()).unwrap().interface;
        Unpacked { folder, interface }
    }

    /// Ties each port to the slot of its own index.
    pub fn bindings(&self) -> Vec<Binding> {
        let flow = |role| match role {
            PortRole::Input => Flow::Input,
            PortRole::Param { .. } => Flow::Param,
            PortRole::Output | PortRole::Local => Flow::Output,
        };
        let is_number = |port: &Port| port.shape.is_empty() && port.ty != PortType::Text;
        let ports = self.interface.ports.iter().enumerate().filter(|(_, port)| is_number(port));
        ports.map(|(slot, port)| binding(&port.name, flow(port.role), slot)).collect()
    }

    pub fn rig(&self, bindings: Vec<Binding>) -> Rig {
        let starts = self.interface.ports.iter().map(|port| port.start.first().map_or(0, |value| value.word()));
        let part = ironbird_foreign::load(&link(self.folder.path(), bindings)).unwrap();
        Rig { part, memory: starts.chain([0]).collect(), interface: self.interface.clone() }
    }
}

pub fn binding(port: &str, flow: Flow, slot: usize) -> Binding {
    Binding { port: port.into(), flow, slot, len: 1, idle: false }
}

pub fn link(folder: &Path, bindings: Vec<Binding>) -> Link {
    let implementation = Implementation::Fmu { folder: folder.into(), settings: Default::default() };
    Link { name: "plant".into(), implementation, period: PERIOD, bindings, texts: Vec::new() }
}

/// Runs a test on a loaded probe of this version.
pub fn with_probe(version: usize, test: impl Fn(&mut Rig)) {
    let unpacked = Unpacked::new(version, &description(version));
    test(&mut unpacked.rig(unpacked.bindings()));
}

pub fn with_each_probe(test: impl Fn(&mut Rig)) {
    VERSIONS.into_iter().for_each(|version| with_probe(version, &test));
}

pub struct Rig {
    pub part: Box<dyn Part>,
    /// A word for each port, and a spare one.
    pub memory: Vec<Word>,
    interface: Interface,
}

impl Rig {
    fn slot(&self, name: &str) -> usize {
        self.interface.ports.iter().position(|port| port.name == name).unwrap()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let slot = self.slot(name);
        self.memory[slot] = value.word();
    }

    pub fn cause(&mut self, port: &str, trouble: &str) {
        let position = self.interface.enums[1].variants.iter().position(|variant| variant == trouble).unwrap();
        self.set(port, Value::Int(position as i64));
    }

    pub fn get(&self, name: &str, kind: Kind) -> Value {
        Value::from_word(kind, self.memory[self.slot(name)])
    }

    pub fn real(&self, name: &str) -> f64 {
        f64::from_bits(self.memory[self.slot(name)])
    }

    pub fn int(&self, name: &str) -> i64 {
        self.memory[self.slot(name)] as i64
    }

    pub fn start(&mut self) -> Result<(), String> {
        self.part.start(&mut self.memory).map_err(|_| self.part.take_failure())
    }

    pub fn step(&mut self) -> Result<(), String> {
        self.part.step(&mut self.memory).map_err(|_| self.part.take_failure())
    }

    pub fn tune(&mut self) -> Result<(), String> {
        self.part.tune(&self.memory).map_err(|_| self.part.take_failure())
    }

    pub fn finish(&mut self) -> Result<(), String> {
        self.part.finish().map_err(|_| self.part.take_failure())
    }
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "expected `{words}` in: {text}");
}
