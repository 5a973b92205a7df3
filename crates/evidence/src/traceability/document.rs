//! The matrix as JSON.

use super::{Cell, Matrix, Row};
use serde_json::{Value, json};

impl Matrix<'_> {
    pub fn document(&self) -> Value {
        json!({ "columns": self.columns, "rows": self.rows.iter().map(row).collect::<Vec<_>>() })
    }
}

fn row(row: &Row) -> Value {
    let cell = |(column, cell): (&usize, &Cell)| json!({ "column": column, "verdict": cell.worst(), "tally": cell.tally(), "linked": cell.linked });
    json!({
        "id": row.id, "kind": row.kind(), "wording": row.wording(), "verdict": row.verdict(),
        "tally": row.total().tally(), "cells": row.cells.iter().map(cell).collect::<Vec<_>>(),
    })
}
