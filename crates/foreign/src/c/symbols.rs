//! Which names an object file shares with others.

use object::{BinaryFormat, Object, ObjectSymbol};
use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

#[derive(Default)]
pub struct Globals {
    /// Its variables.
    pub defined: HashSet<String>,
    /// Those that it defines or uses.
    pub named: HashSet<String>,
}

impl Globals {
    /// An object that holds no machine code, as with link-time optimisation, shows none.
    pub fn of(path: &Path) -> io::Result<Self> {
        let (bytes, mut globals) = (fs::read(path)?, Self::default());
        let Ok(file) = object::File::parse(&*bytes) else { return Ok(globals) };
        let prefix = if file.format() == BinaryFormat::MachO { "_" } else { "" };
        for symbol in file.symbols().filter(ObjectSymbol::is_global) {
            let Some(name) = symbol.name().ok().and_then(|name| name.strip_prefix(prefix)) else { continue };
            let is_variable = !symbol.is_undefined() && symbol.kind() != object::SymbolKind::Text;
            globals.defined.extend(is_variable.then(|| name.into()));
            globals.named.insert(name.into());
        }
        Ok(globals)
    }
}
