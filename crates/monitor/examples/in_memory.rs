//! Times the monitor on samples that are already in memory, for `scripts/bench requirements`.
//!
//! Usage: `in_memory SOURCE SAMPLES PASSES [robustness]`. SAMPLES has a row for each tick, of one little-endian double
//! for each of the system's inputs. It is fed PASSES times over, as one recording. Prints the seconds that this took,
//! the number from 0 of the row at which the first requirement failed or else -1, and its robustness.

use ironbird_compile::{Resources, compile};
use ironbird_diagnostic::{Diagnostic, FileId, Sources};
use ironbird_ir::foreign::{Implementation, Interface};
use ironbird_ir::model::{Role, Type};
use ironbird_monitor::{Options, Recording, Samples, needed_signals};
use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, fs};

struct NoFiles;

impl Resources for NoFiles {
    fn fmu(&mut self, _: FileId, _: &str) -> Result<(Arc<Interface>, Implementation), Diagnostic> {
        Err(Diagnostic::error(ironbird_compile::codes::MISPLACED, "this benchmark loads no FMU"))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [source, samples, passes, rest @ ..] = &arguments[..] else { return Err("too few arguments".into()) };
    let mut sources = Sources::default();
    let file = sources.add(source, fs::read_to_string(source)?);
    let compiled = compile(&mut sources, &[file], &Default::default(), &mut NoFiles);
    let model = compiled.plan.models.first().ok_or_else(|| format!("{:?}", compiled.diagnostics))?;

    let inputs: Vec<_> = model.signals.iter().filter(|(_, signal)| signal.role == Role::Input).collect();
    let (bytes, needed) = (fs::read(samples)?, needed_signals(model, &[0]));
    let cells = bytes.as_chunks::<8>().0;
    let mut columns: Vec<Vec<u64>> = Vec::new();
    for (position, (_, signal)) in inputs.iter().enumerate().filter(|(_, (id, _))| needed.contains(id)) {
        let words = cells.iter().skip(position).step_by(inputs.len()).map(|&cell| u64::from_le_bytes(cell));
        columns.push(words.map(|word| if signal.ty == Type::Bool { (word != 0).into() } else { word }).collect());
    }
    let columns: Vec<_> = columns.iter().map(|words| Samples { words, missing: &[] }).collect();
    let rows = (cells.len() / inputs.len()) as i64;

    let options = Options { robustness: !rest.is_empty(), ..Options::default() };
    let (mut recording, mut spent) = (Recording::new(model, &[0], &needed, options), Duration::ZERO);
    for pass in 0..passes.parse::<i64>()? {
        let times: Vec<i64> = (pass * rows..(pass + 1) * rows).map(|row| row * model.tick).collect();
        let began = Instant::now();
        recording.feed(&times, &columns).map_err(|fault| fault.message)?;
        spent += began.elapsed();
    }
    let began = Instant::now();
    let judgement = recording.finish().remove(0);
    let failed = judgement.violation.map_or(-1, |violation| violation.broke.time / model.tick);
    println!("{} {failed} {}", (spent + began.elapsed()).as_secs_f64(), judgement.robustness.unwrap_or_default());
    Ok(())
}
