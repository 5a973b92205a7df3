//! Readers of other people's files.

use ironbird_formats::a2l::Description;
use ironbird_formats::can::log::{self, Format};
use ironbird_formats::can::{Bus, Frame, dbc};
use ironbird_formats::quantity::Quantity;
use ironbird_formats::recording::{self, Batch, Contents, Receiver, Wanted};
use ironbird_formats::requirements::{self, Fields};
use ironbird_formats::table::{self, Table};
use ironbird_formats::unit::Conversion;
use ironbird_ir::model::Type;
use ironbird_ir::protection::{Algorithm, Checksum, Counter, Protection};
use std::io::{Cursor, Seek, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

/// A small file may rightly describe a great many samples.
const MOST_SAMPLES: usize = 100_000;

fn quantities() -> [Quantity; 5] {
    let speed = Quantity { unit: Some("km/h".into()), ..Quantity::new("speed", Type::Real) };
    let [x, n, p, d] = [("x", Type::Real), ("n", Type::Int), ("p", Type::Bool), ("d", Type::Duration)]
        .map(|(name, ty)| Quantity::new(name, ty));
    [speed, x, n, p, d]
}

pub fn table(bytes: &[u8]) {
    let Ok(table) = Table::read("input", bytes, &table::Options::default()) else { return };
    let _ = (table.times(), requirements::table::read(&table, &Fields::default()));
    for quantity in quantities() {
        if let Ok(column) = table.header.require(&quantity.name) {
            let _ = table.values(&column, quantity);
        }
    }
}

struct Rising {
    latest: i64,
    count: usize,
}

impl Receiver for Rising {
    fn begin(&mut self, _: Contents) -> bool {
        true
    }

    fn batch(&mut self, batch: &mut Batch) -> bool {
        for &time in batch.times() {
            assert!(std::mem::replace(&mut self.latest, time as i64) <= time as i64, "time never falls");
        }
        self.count += batch.len();
        self.count < MOST_SAMPLES
    }
}

pub fn recording(bytes: &[u8]) {
    stream(bytes, quantities(), recording::Options::default());
}

/// A log through its DBC, at times only a stretch of it.
pub fn frames_judged(bytes: &[u8]) {
    const DBC: &str = r#"BO_ 1 M: 2 A
 SG_ Alive : 0|4@1+ (1,0) [0|0] "" B
 SG_ Crc : 8|8@1+ (1,0) [0|0] "" B
BO_ 2 N: 1 A"#;
    let database = dbc::read(DBC, Default::default()).expect("a valid DBC").0.into();
    let checksum = Checksum { algorithm: Algorithm::Sum, data_id: Vec::new() };
    let protections =
        vec![Protection { counter: Some(Counter { signal: 0, last: 14 }), checksum: Some((1, checksum)) }];
    let buses = vec![Bus { name: "can".into(), database, channel: None, protections }];
    let [from, to] =
        [(3, 15_000_000), (5, 1_234_000_000)].map(|(n, time)| bytes.len().is_multiple_of(n).then_some(time));
    let ports = [
        ("M.Alive", Type::Int),
        ("M.counter_ok", Type::Bool),
        ("M.checksum_ok", Type::Bool),
        ("M.age", Type::Duration),
        ("N.arrived", Type::Bool),
    ];
    let quantities = ports.map(|(name, ty)| Quantity::new(&format!("can.{name}"), ty));
    stream(bytes, quantities, recording::Options { buses, from, to, ..Default::default() });
}

fn stream(bytes: &[u8], quantities: [Quantity; 5], options: recording::Options) {
    let mut file = tempfile::tempfile().expect("a temporary file");
    file.write_all(bytes).and_then(|()| file.rewind()).expect("room for the input");
    let max_age = bytes.len().is_multiple_of(2).then_some(1_000_000_000);
    let wanted = quantities.map(|quantity| Wanted { quantity, source: None, is_optional: true, max_age });
    let options = recording::Options { tick: 10_000_000, ..options };
    let _ = recording::read("input", file, &wanted, &options, &mut Rising { latest: i64::MIN, count: 0 });
}

/// The file includes itself, whatever it names.
pub fn a2l(bytes: &[u8]) {
    let text = ironbird_formats::text::decode(bytes);
    let Ok(description) = Description::read("input", &text, &mut |_, path| Ok((path.into(), text.clone()))) else {
        return;
    };
    for object in description.objects.iter().take(1000) {
        let _ = description.find(&object.name);
        let _ = description.variable(object).map(|variable| variable.conversion.reading().at(1.0));
    }
}

pub fn reqif(bytes: &[u8]) {
    let _ = requirements::reqif::read("input", bytes, &Fields::default());
}

pub fn unit(bytes: &[u8]) {
    if let Some((from, to)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once('\n')) {
        let _ = Conversion::between(from, to).map(|conversion| conversion.apply(1.5));
    }
}

/// The bytes are the model description, since a changed archive would only fail its checksum.
pub fn fmu(bytes: &[u8]) {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file("modelDescription.xml", stored).expect("a first entry");
    archive.write_all(bytes).expect("room for the input");
    let _ = ironbird_foreign::describe_fmu(&archive.finish().expect("an archive").into_inner());
}

/// The frames that are read of a log can all be written, and read again.
pub fn log(bytes: &[u8]) {
    let Some(format) = Format::of(bytes) else { return };
    let (frames, channels) = frames(bytes, format);
    let mut writer = log::Writer::new(Vec::new(), Format::Candump, &channels);
    if frames.iter().all(|frame| writer.write(frame).is_ok()) {
        let written = writer.finish().expect("room for the log");
        assert_eq!(self::frames(&written, Format::Candump).0.len(), frames.len(), "no frame is lost");
    }
}

fn frames(bytes: &[u8], format: Format) -> (Vec<Frame>, Vec<String>) {
    let (mut reader, mut frame, mut frames) = (log::Reader::new(bytes, format), Frame::default(), Vec::new());
    while reader.next(&mut frame).unwrap_or(false) {
        frames.push(frame);
    }
    (frames, reader.channels)
}
