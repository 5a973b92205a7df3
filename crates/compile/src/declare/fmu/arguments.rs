//! The arguments of `fmu(...)` that must be known before its ports: how it runs, and the sizes of its arrays.

use crate::builder::Builder;
use crate::codes;
use crate::report::{Checked, error};
use ironbird_ir::foreign::{FmuSettings, Interface, Solver};
use ironbird_ir::model::Type;
use ironbird_syntax::ast;
use std::sync::Arc;

const SOLVER: &str = "fmi_solver";
const TOLERANCE: &str = "fmi_tolerance";
const SOLVERS: [(&str, Solver); 3] = [("own", Solver::Own), ("adaptive", Solver::Adaptive), ("euler", Solver::Euler)];
pub const ARRAY_SIZE: &str = "an array's size";

/// Whether an argument says how the FMU runs, rather than giving a value to one of its variables.
pub fn is_setting(arg: &ast::Arg) -> bool {
    arg.name.as_ref().is_some_and(|name| [SOLVER, TOLERANCE].contains(&name.text.as_str()))
}

fn argument(args: &[ast::Arg], is_wanted: impl Fn(&String) -> bool) -> Option<&ast::Expr> {
    args.iter().find(|arg| arg.name.as_ref().is_some_and(|name| is_wanted(&name.text))).map(|arg| &arg.value)
}

impl Builder<'_> {
    pub(super) fn fmu_settings(&mut self, interface: &Interface, args: &[ast::Arg]) -> Checked<FmuSettings> {
        let setting = |wanted| argument(args, |name| name == wanted);
        let solver = setting(SOLVER).map(|value| self.solver(interface, value)).transpose()?;
        let tolerance = setting(TOLERANCE).map(|value| self.tolerance(value)).transpose()?;
        Ok(FmuSettings { solver, tolerance })
    }

    fn solver(&mut self, interface: &Interface, value: &ast::Expr) -> Checked<Solver> {
        let named = SOLVERS.iter().find(|(name, _)| matches!(&value.kind, ast::ExprKind::Text(text) if text == name));
        let problem = match named {
            None => format!("`{SOLVER}` is \"own\", \"adaptive\" or \"euler\""),
            Some((_, Solver::Own)) if !interface.offers_co_simulation => {
                "the FMU has no solver of its own, since it does not offer co-simulation".into()
            }
            Some((_, Solver::Adaptive | Solver::Euler)) if !interface.offers_model_exchange => {
                "the FMU runs only on its own solver, since it does not offer model exchange".into()
            }
            Some(&(_, solver)) => return Ok(solver),
        };
        self.refuse(error(codes::BAD_ARGUMENT, value.span, problem))
    }

    fn tolerance(&mut self, value: &ast::Expr) -> Checked<f64> {
        let tolerance = f64::from_bits(self.fixed(value, Type::Real, "an FMU's tolerance")?);
        if !(1e-14..=0.1).contains(&tolerance) && !self.guessing {
            return self.refuse(error(codes::BAD_ARGUMENT, value.span, "a tolerance lies between 1e-14 and 0.1"));
        }
        Ok(tolerance)
    }

    /// Gives arrays the sizes that the arguments set. One whose size changes loses its list of start values.
    pub(super) fn resized(&mut self, mut interface: Arc<Interface>, args: &[ast::Arg]) -> Checked<Arc<Interface>> {
        for size in interface.sizes.clone() {
            let param = &interface.ports[size.param];
            let Some(value) = argument(args, |name| param.name == *name || param.aliases.contains(name)) else {
                continue;
            };
            let len = self.fixed(value, Type::Int, ARRAY_SIZE)? as i64;
            if len < 0 {
                return self.refuse(error(codes::BAD_SIZE, value.span, format!("an array cannot have {len} elements")));
            }
            let len = u32::try_from(len).unwrap_or(u32::MAX);
            let array = &mut Arc::make_mut(&mut interface).ports[size.array];
            if std::mem::replace(&mut array.shape[size.dimension], len) != len && array.start.len() > 1 {
                array.start.clear();
            }
        }
        Ok(interface)
    }
}
