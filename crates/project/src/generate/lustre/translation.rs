//! A model of equations alone, written as a system of the language.

use ironbird_ir::model::{ExprId, ExprKind, Model, Role, Signal, Type, Work};
use ironbird_ir::op::{Binary, Unary};
use ironbird_syntax::spell_name;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// The built-ins that the text may use, which a declaration would hide.
const BUILT_INS: [&str; 9] = ["abs", "bool", "dt", "floor", "int", "max", "min", "real", "time"];

/// The same model with every name a word of its own. It is named after its file, since a folder may hold several.
pub(super) fn renamed(model: &Model, file: &Path) -> Model {
    let (mut model, mut taken) = (model.clone(), HashSet::from(BUILT_INS.map(String::from)));
    let mut counts = BTreeMap::<String, usize>::new();
    let mut word = |name: &str| {
        let plain: String =
            name.trim_end_matches(']').chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let count = counts.entry(plain.clone()).or_default();
        loop {
            *count += 1;
            let word = if *count == 1 { plain.clone() } else { format!("{plain}_{count}") };
            if taken.insert(word.clone()) {
                return word;
            }
        }
    };
    model.name = word(&file.file_stem().unwrap_or_default().to_string_lossy());
    for id in (0..model.signals.len()).map(ironbird_ir::Id::new) {
        model.signals[id].name = word(&model.signals[id].name);
    }
    for id in (0..model.enums.len()).map(ironbird_ir::Id::new) {
        model.enums[id].name = word(&format!("{}_{}", model.name, model.enums[id].name));
    }
    model
}

pub(super) fn text(model: &Model) -> String {
    let enums = model.enums.values().map(|enumeration| {
        let variants: Vec<String> = enumeration.variants.iter().map(|variant| spell_name(variant)).collect();
        format!("enum {} {{ {} }}\n", spell_name(&enumeration.name), variants.join(", "))
    });
    let mut text: String = enums.collect();
    text += &format!("/// Translated from Lustre.\nsystem {} {{\n  tick 1 s\n", spell_name(&model.name));
    model.signals.values().for_each(|signal| text += &declaration(model, signal));
    for task in &model.tasks {
        if let Work::Equation(equation) = &task.work {
            text += &format!("  {} = ", spell_name(&model.signals[equation.target].name));
            write(model, equation.value, &mut text);
            text.push('\n');
        }
    }
    for &assumption in &model.assumptions {
        text += "  assume ";
        write(model, assumption, &mut text);
        text.push('\n');
    }
    text + "}\n"
}

fn declaration(model: &Model, signal: &Signal) -> String {
    let role = match signal.role {
        Role::Input => "input",
        Role::Output => "output",
        _ if signal.initial.is_some() => "param",
        _ => "var",
    };
    let ty = match signal.ty {
        Type::Bool => "bool".into(),
        Type::Real => "real".into(),
        Type::Enum(id) => spell_name(&model.enums[id].name),
        Type::Int | Type::Duration => "int".into(),
    };
    let mut text = format!("  {role} {}: {ty}", spell_name(&signal.name));
    text.extend(signal.range.map(|range| format!(" in {}..{}", range.min, range.max)));
    if let Some(initial) = signal.initial {
        text += " = ";
        write(model, initial, &mut text);
    }
    text + "\n"
}

/// Every operator gets brackets.
fn write(model: &Model, id: ExprId, text: &mut String) {
    let expr = model.exprs[id];
    let pieces: &[&str] = match expr.kind {
        ExprKind::Const(value) => return *text += &super::super::text::literal(model, expr.ty, value.word()),
        ExprKind::Signal(signal) => return *text += &spell_name(&model.signals[signal].name),
        ExprKind::Prev(signal) => return *text += &format!("prev {}", spell_name(&model.signals[signal].name)),
        ExprKind::If(..) => &["(if ", " then ", " else ", ")"],
        ExprKind::Unary(Unary::Not, _) => &["(not ", ")"],
        ExprKind::Unary(Unary::Neg, _) => &["-(", ")"],
        ExprKind::Unary(Unary::Abs, _) => &["abs(", ")"],
        ExprKind::Unary(Unary::ToReal, _) => &["real(", ")"],
        // The two come together, as `floor` does in the language.
        ExprKind::Unary(Unary::Floor, _) => &["floor(", ")"],
        ExprKind::Unary(Unary::ToInt, _) => &["", ""],
        ExprKind::Binary(Binary::Min, ..) => &["min(", ", ", ")"],
        ExprKind::Binary(Binary::Max, ..) => &["max(", ", ", ")"],
        ExprKind::Binary(op, ..) => &["(", symbol(op, expr.ty), ")"],
        kind => unreachable!("Lustre has no {kind:?}"),
    };
    *text += pieces[0];
    for (operand, piece) in expr.kind.operands().zip(&pieces[1..]) {
        write(model, operand, text);
        *text += piece;
    }
}

fn symbol(op: Binary, ty: Type) -> &'static str {
    match op {
        Binary::And => " and ",
        Binary::Or => " or ",
        Binary::Add => " + ",
        Binary::Sub => " - ",
        Binary::Mul => " * ",
        Binary::Div if ty == Type::Real => " / ",
        Binary::Div => " div ",
        Binary::Rem => " mod ",
        Binary::Eq => " == ",
        Binary::Ne => " != ",
        Binary::Lt => " < ",
        Binary::Le => " <= ",
        Binary::Gt => " > ",
        Binary::Ge => " >= ",
        Binary::Min | Binary::Max | Binary::Xor | Binary::Call(_) => unreachable!("{op:?} has no symbol"),
    }
}
