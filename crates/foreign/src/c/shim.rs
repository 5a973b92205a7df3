//! The C that ties a part's variables and functions to the step's memory.

use ironbird_ir::Value;
use ironbird_ir::c::{CCode, Layout, StepFunction, Variable, Written};
use ironbird_ir::foreign::Flow;
use ironbird_ir::model::Type;

pub const PRELUDE: &str = include_str!("shim.h");
/// The file in which the compiler places what it says of an item. The line is the item's number, from 1.
pub const ITEMS_FILE: &str = "ironbird-binding";

/// A function that uses one of the user's names, and so must follow the source that declares that name.
pub struct Item<'a> {
    pub written: &'a Written,
    pub variable: Option<&'a Variable>,
    pub code: String,
    /// It follows every source that it can, and need follow none.
    pub is_everywhere: bool,
}

/// The variables, then the step functions, then `init` and `terminate`, then the searches for twins.
pub fn items(code: &CCode) -> Vec<Item<'_>> {
    let transfers = code
        .variables
        .iter()
        .enumerate()
        .map(|(at, found)| (&found.place, Some(found), transfer(at, found, code.layout)));
    let functions = code.steps.iter().map(|step| &step.call).chain(&code.init).chain(&code.terminate);
    let bodies = transfers.chain(functions.map(|function| (function, None, call(&function.text))));
    let once = bodies.enumerate().map(|(number, (written, variable, body))| {
        (written, variable, format!("IB_ITEM(ib_item_{number}) {{ {body} return 0; }}"), false)
    });
    let calibrated = code.variables.iter().enumerate().filter(|(_, found)| found.is_calibrated());
    let searches = calibrated
        .map(|(at, found)| (&found.place, Some(found), super::record::twin_search(at, &found.place.text), true));
    let item = |(number, (written, variable, text, is_everywhere)): (usize, (_, _, String, _))| Item {
        written,
        variable,
        code: format!("#line {} \"{ITEMS_FILE}\"\n{text}\n", number + 1),
        is_everywhere,
    };
    once.chain(searches).enumerate().map(item).collect()
}

/// Taking the address refuses a function that has not been declared.
fn call(text: &str) -> String {
    match text.split_once('(') {
        Some((name, _)) => format!("(void)&{name}; {text};"),
        None => format!("(void)&{text}; {text}();"),
    }
}

/// The loops over a variable's elements with the start of their body, and the C for the present element.
fn elements(variable: &Variable, layout: Option<Layout>) -> (String, String) {
    let (shape, mut element) = (&variable.shape, format!("({})", variable.place.text));
    let count = |sizes: &[u32]| sizes.iter().map(|&size| u64::from(size)).product::<u64>();
    let stride = |depth: usize| match layout {
        Some(Layout::ColumnMajor) => count(&shape[..depth]),
        _ => count(&shape[depth + 1..]),
    };
    let flat_index: Vec<_> = (0..shape.len()).map(|depth| format!("ib_{depth} * {}", stride(depth))).collect();
    let is_flat = match layout {
        Some(_) => format!("!IB_IS_ARRAY(IB_AT({element}, 0))"),
        None => "0".into(),
    };
    let hint = if layout.is_none() && shape.len() > 1 { "; a flattened one needs `layout`" } else { "" };
    let (mut loops, mut body) = (String::new(), String::new());
    for (depth, size) in shape.iter().enumerate() {
        let (flat_size, index) = if depth == 0 { (count(shape), flat_index.join(" + ")) } else { (1, "0".into()) };
        let whole =
            if layout.is_some() && shape.len() > 1 { format!(", or {} in all", count(shape)) } else { String::new() };
        loops += &format!("for (long long ib_{depth} = 0; ib_{depth} < {size}; ib_{depth}++) ");
        body += &format!(
            "_Static_assert(sizeof {element} == ({is_flat} ? {flat_size} : {size}) * sizeof IB_AT({element}, 0), \
             \"it must have {size} elements{whole}{hint}\"); \
             __typeof__(&IB_AT({element}, 0)) ib_at_{depth} = &IB_AT({element}, {is_flat} ? {index} : ib_{depth}); "
        );
        element = format!("(*ib_at_{depth})");
    }
    (format!("{loops}{{ {body}"), element)
}

fn transfer(position: usize, variable: &Variable, layout: Option<Layout>) -> String {
    let word = format!("ib_m[ib_s[{position}] + ib_i].ib_{}", if variable.ty == Type::Real { "real" } else { "int" });
    let kind = match variable.ty {
        Type::Real => "REAL",
        Type::Duration => "DURATION",
        Type::Bool if variable.flow == Flow::Output => "BOOL",
        _ => "INT",
    };
    if let Some(access) = &variable.access {
        return super::record::transfer(position, variable, access, &word, &format!("IB_FETCH_{kind}(ib_x, {word})"));
    }
    let (loops, element) = elements(variable, layout);
    let conversion = match variable.flow {
        Flow::Output => format!("IB_FETCH_{kind}({element}, {word}) {}", range_check(variable, &element, &word)),
        _ => format!("IB_SEND_{kind}({element}, {word})"),
    };
    format!("long long ib_i = 0; {loops}{conversion} ib_i++; }}")
}

/// Before its first step an output may lie outside its range, but an enum must always be one of its variants.
fn range_check(variable: &Variable, element: &str, word: &str) -> String {
    let Some(range) = variable.range else { return String::new() };
    let [min, max] = [range.min, range.max].map(|end| match end {
        Value::Real(real) => format!("{:?}", real.clamp(f64::MIN, f64::MAX)),
        _ => format!("(long long){}ULL", end.word()),
    });
    let excuse = if matches!(variable.ty, Type::Enum(_)) { "" } else { "!ib_stepping || " };
    format!("IB_REQUIRE({excuse}({word} >= {min} && {word} <= {max}), {element})")
}

/// The functions that the loader calls. Each returns 0, or the number from 1 of the variable that it refused.
pub fn entries(code: &CCode, ending: &str) -> String {
    let (variables, steps) = (code.variables.len(), code.steps.len());
    let invoke = |item: usize| format!("    if (ib_item_{item}(ib_m, ib_s, ib_r, ib_stepping)) return {};\n", item + 1);
    let move_all = |wanted: &dyn Fn(&Variable) -> bool| -> String {
        code.variables.iter().enumerate().filter(|(_, found)| wanted(found)).map(|(item, _)| invoke(item)).collect()
    };
    let [inputs, params, outputs] =
        [Flow::Input, Flow::Param, Flow::Output].map(|flow| move_all(&|found| found.flow == flow));
    // A pointer may lead nowhere until `init` has run.
    let early = move_all(&|found| found.flow != Flow::Output && !found.place.text.contains(['>', '*']));
    // While stepping, these only look whether their calibrations still stand.
    let guards = move_all(&Variable::is_calibrated);
    let init = code.init.iter().map(|_| invoke(variables + steps)).collect::<String>();
    let ends = variables + steps + code.init.iter().len();
    let terminate = code.terminate.iter().map(|_| invoke(ends)).collect::<String>();
    let calls: String =
        code.steps.iter().enumerate().map(|(at, step)| at_its_rate(step, invoke(variables + at))).collect();

    let mut text = "#line 1 \"ironbird-entries\"\n".to_owned();
    text.extend((0..ends + code.terminate.iter().len()).map(|item| format!("IB_ITEM(ib_item_{item});\n")));
    for (name, stepping, body) in [
        ("start", 0, [&*early, &init, &params, &outputs].concat()),
        ("step", 1, [&*inputs, &calls, &guards, &outputs].concat()),
        ("tune", 0, params),
        ("finish", 0, terminate + ending),
    ] {
        text += &format!(
            "__attribute__((visibility(\"default\")))\n\
             int ib_{name}(ib_word *ib_m, ib_slots ib_s, struct ib_refusal *ib_r)\n\
             {{\n    const int ib_stepping = {stepping};\n{body}    return 0;\n}}\n"
        );
    }
    text
}

fn at_its_rate(step: &StepFunction, call: String) -> String {
    let StepFunction { first, every, .. } = step;
    if (*first, *every) == (1, 1) {
        return call;
    }
    format!("    {{ static long long ib_left = {first}; if (--ib_left == 0) {{ ib_left = {every};\n{call}    }} }}\n")
}
