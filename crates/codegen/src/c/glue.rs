//! The file that includes a program unchanged, and opens it to the engine.

use super::names::Names;
use super::term::{function_name, function2_name};
use ironbird_ir::op::{Function, Function2};

pub const FUNCTIONS: [Function; 11] = {
    use Function::*;
    [Round, Exp, Ln, Log10, Sin, Cos, Tan, Asin, Acos, Atan, Tanh]
};
pub const FUNCTIONS2: [Function2; 3] = [Function2::Pow, Function2::Atan2, Function2::Fmod];

/// The blocks, in the order of [`Setup`](super::Setup) and then the tick's.
pub const BLOCKS: [&str; 4] = ["derive", "enter", "prepare", "compute"];

pub fn write(names: &Names) -> String {
    let (system, (parameters, arguments)) = (&names.system, names.parameters());
    let unary = FUNCTIONS.map(function_name).into_iter().enumerate().map(|(at, name)| (name, "unary", at));
    let binary = FUNCTIONS2.map(function2_name).into_iter().enumerate().map(|(at, name)| (name, "binary", at));
    let mut text = format!(
        "static struct ib_host {{
    double (*unary[{}])(double);
    double (*binary[{}])(double, double);
    int (*start)(void *memory, void *parts, int part);
    int (*step)(void *memory, void *parts, int part);
}} ib_host;
",
        FUNCTIONS.len(),
        FUNCTIONS2.len()
    );
    text.extend(unary.chain(binary).map(|(name, table, at)| format!("#define ib_{name} ib_host.{table}[{at}]\n")));
    text += &format!(
        "#include \"{system}.c\"
typedef char ib_has_the_layout[sizeof({system}_Memory) == {} * 8 ? 1 : -1];
void ib_connect(const struct ib_host *host, {system}_Memory *m) {{ ib_host = *host; {system}_reset(m); }}
",
        names.step.image.len()
    );
    for block in BLOCKS {
        text += &format!(
            "int ib_run_{block}({system}_Memory *m, void *parts) {{ return {system}_{block}({arguments}); }}\n"
        );
    }
    for (part, functions) in names.parts.iter().enumerate() {
        for (function, verb) in functions.iter().zip(["start", "step"]) {
            text += &format!("int {function}({parameters}) {{ return ib_host.{verb}(m, parts, {part}); }}\n");
        }
    }
    text
}
