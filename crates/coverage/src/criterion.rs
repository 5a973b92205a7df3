//! The criteria, and their names.

use serde::{Deserialize, Serialize};

macro_rules! criteria {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Criterion { $($variant,)* }

        impl Criterion {
            pub const ALL: &[Criterion] = &[$(Criterion::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Criterion::$variant => $name,)* }
            }
        }
    };
}

criteria! {
    State = "state",
    Transition = "transition",
    Decision = "decision",
    Condition = "condition",
    Mcdc = "mcdc",
    MaskingMcdc = "masking-mcdc",
    ObservableMcdc = "observable-mcdc",
    DefUse = "def-use",
    Antecedent = "antecedent",
    Ufc = "ufc",
    BuchiState = "buchi-state",
    BuchiTransition = "buchi-transition",
    BuchiLasso = "buchi-lasso",
}

impl Criterion {
    pub fn named(name: &str) -> Option<Criterion> {
        Self::ALL.iter().copied().find(|criterion| criterion.name().eq_ignore_ascii_case(name))
    }

    /// Whether it measures the requirements, and not the model.
    pub fn is_of_requirements(self) -> bool {
        self >= Criterion::Antecedent
    }
}
