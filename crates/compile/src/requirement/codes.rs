//! Why a requirement or a formula is refused (IB06xx).

ironbird_diagnostic::codes! {
    BARE_SIGNAL = "IB0601":
        "A requirement is judged from tick 1, so a signal outside every future operator speaks of that tick alone. \
         Write `always(...)` for every tick, or `initially(...)` if tick 1 is meant.";
    BAD_BOUNDS = "IB0602":
        "Bounds are two durations, the lower first. `next`, `previously`, `initially` and named formulas take none.";
    TEMPORAL_VALUE = "IB0603":
        "A temporal formula can stand under `not`, `and`, `or`, `=>`, `if` and the temporal operators. \
         It has no value at a tick that could be compared or followed. `initially` stands outside them all.";
    UNKNOWN_REQUIREMENT = "IB0604":
        "`verifies` and `waives` name requirements of the same system, once the project declares any.";
    NOTHING_REQUIRED = "IB0605":
        "A requirement's body holds a formula, or an observer's `violated when` and `fulfilled when`. \
         An informal requirement has no braces.";
    OBSERVER_WRITES = "IB0606":
        "An observer writes only the variables that its requirement declares, so it cannot change the system.";
    FORMULA_TOO_LARGE = "IB0607":
        "With its named formulas written out, a formula has at most 20,000 operations, nested at most 500 deep.";
    UNUSED_FORMULA = "IB0608":
        "A named formula judges nothing until a requirement or a goal uses it, and only there do its names get types.";
}
