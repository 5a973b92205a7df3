//! Requirements from two columns of a table.

use super::{Entry, Fields, ID_NAMES, Listing, TEXT_NAMES, refusal};
use crate::codes::BAD_REQUIREMENTS_FILE;
use crate::table::{Header, Table};
use ironbird_diagnostic::Diagnostic;
use std::collections::HashMap;

pub fn read(table: &Table, fields: &Fields) -> Result<Listing, Diagnostic> {
    let header = &table.header;
    let id = position(header, fields.id.as_deref(), &ID_NAMES, "id")?;
    let text = position(header, fields.text.as_deref(), &TEXT_NAMES, "text")?;
    let (mut listing, mut seen, mut wordless) = (Listing::default(), HashMap::new(), Vec::new());
    for row in 0..table.lines.len() {
        let entry = Entry::new(table.text(row, id)?, table.text(row, text)?);
        if entry.id.is_empty() || entry.text.is_empty() {
            listing.skipped += 1;
            wordless.extend(Some(entry.id).filter(|id| !id.is_empty()));
        } else if let Some(first) = seen.insert(entry.id.clone(), table.lines[row]) {
            let error = refusal(format!("`{}` is also the ID in {} {first}", entry.id, header.row_word()));
            return Err(table.in_cell(row, id, error));
        } else {
            listing.entries.push(entry);
        }
    }
    if let Some(first) = wordless.first() {
        let message = format!(
            "`{}`: rows with an ID and no text are skipped ({}, from `{first}` on)",
            header.file,
            wordless.len()
        );
        listing.warnings.push(Diagnostic::warning(BAD_REQUIREMENTS_FILE, message));
    }
    Ok(listing)
}

fn position(header: &Header, given: Option<&str>, usual: &[&str], option: &str) -> Result<usize, Diagnostic> {
    let found = match given {
        Some(name) => Some(header.require(name)),
        None => usual.iter().find_map(|name| header.find(name).transpose()),
    };
    let missing = || {
        let hint = format!("{}\nname it with `--{option} COLUMN`", header.listing());
        Err(refusal(format!("`{}` has no column `{option}`", header.file)).hint(hint))
    };
    Ok(found.unwrap_or_else(missing)?.position)
}
