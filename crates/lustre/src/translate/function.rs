//! Uninterpreted functions of few arguments, as tables that inputs fill in the first tick.

use super::builder::constant;
use super::node::Variable;
use super::types::{Cell, Ty};
use super::{Checked, Flat, Translation};
use crate::codes;
use crate::syntax::{self, Name, Node};
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_ir::Value;
use ironbird_ir::model::{Expr, Role, SignalId, Type};
use ironbird_ir::op::Binary;

const MAX_ROWS: usize = 256;

impl<'a> Translation<'a> {
    pub fn apply(&mut self, function: &'a Node<'a>, arguments: Flat, span: Span) -> Checked<Variable> {
        let (inputs, outputs) = (self.signature(&function.inputs)?, self.signature(&function.outputs)?);
        let arguments: Vec<Expr> =
            self.conform(arguments, &inputs, span)?.into_iter().map(|one| self.builder.shared(one)).collect();
        if function.outputs.is_empty() {
            return Ok(Variable { ty: outputs, signals: Vec::new() });
        }
        let rows = self.rows(&inputs, span).ok_or_else(|| {
            let message =
                format!("the function `{}` takes more than {MAX_ROWS} different arguments", function.name.text);
            Diagnostic::error(codes::UNSUPPORTED, message)
                .at(span)
                .hint("give its inputs subranges, or define it as a node")
        })?;
        if !self.tables.contains_key(function.name.text) {
            let table = (0..rows.len())
                .map(|row| self.results(&outputs, &format!("{}({row})", function.name.text), span))
                .collect();
            self.tables.insert(function.name.text, table);
        }
        let (builder, mut chosen) = (&mut self.builder, None::<Vec<Expr>>);
        for (row, results) in rows.iter().zip(&self.tables[function.name.text]) {
            let results: Vec<Expr> = results.iter().map(|&result| builder.read(result, span)).collect();
            let test = builder.compare_each(Binary::Eq, Binary::And, &arguments, row, span);
            chosen = Some(chosen.map(|others| builder.choose_each(test, &results, &others, span)).unwrap_or(results));
        }
        Ok(Variable {
            ty: outputs,
            signals: chosen.into_iter().flatten().map(|result| builder.set_aside(result)).collect(),
        })
    }

    fn signature(&mut self, declared: &'a [(Name<'a>, syntax::Type<'a>)]) -> Checked<Ty> {
        Ok(Ty::tuple(declared.iter().map(|(_, ty)| self.ty(ty)).collect::<Checked<Vec<_>>>()?))
    }

    /// Every combination of arguments, unless there are too many.
    fn rows(&self, inputs: &Ty, span: Span) -> Option<Vec<Vec<Expr>>> {
        inputs.cells("").into_iter().try_fold(vec![Vec::new()], |rows, Cell { ty, range, .. }| {
            let words = match ty {
                Type::Bool => 0..=1,
                Type::Enum(id) => 0..=self.builder.model.enums[id].variants.len() as i64 - 1,
                _ => range?.min.word() as i64..=range?.max.word() as i64,
            };
            let value = move |word| Expr { ty, ..constant(Value::from_word(ty.kind(), word as u64), span) };
            let longer = words.flat_map(|word| rows.iter().map(move |row| [&row[..], &[value(word)]].concat()));
            Some(longer.take(MAX_ROWS + 1).collect::<Vec<_>>()).filter(|rows| rows.len() <= MAX_ROWS)
        })
    }

    fn results(&mut self, outputs: &Ty, name: &str, span: Span) -> Vec<SignalId> {
        let builder = &mut self.builder;
        let result = |cell: Cell| {
            let (kept, input) = (builder.unnamed(cell.ty, Role::Var, span), builder.free(cell, span));
            let value = builder.arrow(builder.base, builder.read(input, span), builder.prev(kept, span), span);
            builder.define(kept, value, span);
            kept
        };
        outputs.cells(name).into_iter().map(result).collect()
    }
}
