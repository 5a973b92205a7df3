//! A plan's systems as C.

use ironbird_codegen::{Generated, Program};
use ironbird_foreign::toolchain::BuildError;
use ironbird_ir::lower::{Demands, lower};
use ironbird_ir::plan::Plan;
use std::collections::BTreeSet;

/// What a plan's scenarios need of one of its models.
pub(crate) fn demands(plan: &Plan, model: usize) -> Demands {
    let scenarios = plan.scenarios.iter().filter(|scenario| scenario.model == model);
    Demands { watch: true, ..Demands::of(&plan.models[model], scenarios) }
}

/// With `with_tests`, exactly the code that the plan's cases run in SIL.
pub fn generated_c(plan: &Plan, model: usize, with_tests: bool) -> Program {
    let demands = if with_tests { demands(plan, model) } else { Demands::default() };
    Program::new(&plan.models[model], &lower(&plan.models[model], &demands))
}

/// Builds each tested system ahead of the run, so that no worker has to, and no case's time goes on it.
pub fn build_generated(plan: &Plan) -> Result<(), BuildError> {
    let tested: BTreeSet<usize> = plan.scenarios.iter().map(|scenario| scenario.model).collect();
    tested.into_iter().try_for_each(|index| {
        let model = &plan.models[index];
        Generated::build(model, &lower(model, &demands(plan, index))).map(drop)
    })
}
