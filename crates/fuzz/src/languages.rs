//! Parsers of source text. Their diagnostics are rendered too, which fails on a span that is out of place.

use ironbird_compile::{Compiled, Options, Resources, codes};
use ironbird_diagnostic::{Diagnostic, FileId, Sources};
use ironbird_formats::can::dbc;
use ironbird_ir::foreign::{Implementation, Interface};
use ironbird_ir::lower::{Demands, lower};
use ironbird_timed::{Purpose, Specification};
use std::sync::{Arc, LazyLock};

struct NoFiles;

impl Resources for NoFiles {
    fn fmu(&mut self, _: FileId, _: &str) -> Result<(Arc<Interface>, Implementation), Diagnostic> {
        Err(Diagnostic::error(codes::MISPLACED, "there is no FMU"))
    }
}

fn with_text(mut sources: Sources, bytes: &[u8], read: impl FnOnce(&mut Sources, FileId, &str) -> Vec<Diagnostic>) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let file = sources.add("input", text);
    let text = sources.file(file).text.to_string();
    read(&mut sources, file, &text).iter().for_each(|diagnostic| drop(diagnostic.render(&sources, false)));
}

fn compile(sources: &mut Sources, files: &[FileId]) -> Compiled {
    ironbird_compile::compile(sources, files, &Options::default(), &mut NoFiles)
}

pub fn source(bytes: &[u8]) {
    with_text(Sources::default(), bytes, |sources, file, text| {
        assert_eq!(ironbird_syntax::parse(file, text).syntax().to_string(), text, "the tree holds every byte");
        if let Ok(formatted) = ironbird_syntax::format(file, text) {
            assert_eq!(ironbird_syntax::format(file, &formatted).ok(), Some(formatted), "formatting settles");
        }
        let Compiled { plan, diagnostics, remarks, .. } = compile(sources, &[file]);
        for (index, model) in plan.models.iter().enumerate() {
            let demands = Demands::of(model, plan.scenarios.iter().filter(|scenario| scenario.model == index));
            lower(model, &Demands { watch: true, ..demands });
        }
        [diagnostics, remarks].concat()
    });
}

/// As they are typed into the debugger.
pub fn expressions(bytes: &[u8]) {
    with_text(Sources::default(), bytes, |_, file, text| {
        ironbird_syntax::parse_expressions(file, text).err().unwrap_or_default()
    });
}

pub fn lustre(bytes: &[u8]) {
    with_text(Sources::default(), bytes, |_, file, text| match ironbird_lustre::compile(file, text) {
        Ok(program) => {
            lower(&program.model, &Demands::default());
            program.warnings
        }
        Err(error) => vec![error],
    });
}

pub fn chart(bytes: &[u8]) {
    static EXAMPLE: LazyLock<(Sources, Vec<Specification>)> = LazyLock::new(|| {
        let mut sources = Sources::default();
        let files = [
            sources.add("line.ib", include_str!("../../../examples/timed-protocol/line.ib")),
            sources.add("specification.ib", include_str!("../../../examples/timed-protocol/specification.ib")),
        ];
        let automata = compile(&mut sources, &files).automata;
        assert!(!automata.is_empty());
        (sources, automata)
    });
    with_text(EXAMPLE.0.clone(), bytes, |_, file, text| {
        let chart = ironbird_timed::chart::parse(file, text);
        chart.and_then(|chart| Purpose::new(&chart, &EXAMPLE.1).map(drop)).err().into_iter().collect()
    });
}

pub fn mission(bytes: &[u8]) {
    if let Some((_, text)) = str::from_utf8(bytes).ok().and_then(|xml| ironbird_exchange::xml::read(xml).ok()) {
        source(text.as_bytes());
    }
}

pub fn dbc(bytes: &[u8]) {
    with_text(Sources::default(), bytes, |_, file, text| match dbc::read(text, file) {
        Ok((database, warnings)) => {
            for message in &database.messages {
                let data = message.encode(&vec![0x5555_5555_5555_5555; message.signals.len()]);
                message.decode(&data).for_each(|(signal, bits)| _ = message.signals[signal].physical(bits));
            }
            warnings
        }
        Err(error) => vec![error],
    });
}
