//! Why a stand-in, a tolerance or a measure is refused.

ironbird_diagnostic::codes! {
    BAD_STAND_IN = "IB0701":
        "A stand-in is `c(...)` or `fmu(\"file\")`, and a part has at most one. `c` takes `sources`, `step`, `init`, \
         `terminate`, `every`, `first`, `include`, `defines`, `inputs`, `outputs`, `params` and `simulink`.";
    BAD_BINDING = "IB0702":
        "Each input, output and parameter of a replaced part binds to the stand-in's variable of its own name, \
         which must have a fitting direction, type, size and unit. `port = \"other\"` in the braces names another \
         variable, and `port = \"\"` leaves the port unbound.";
    REPLACED_SIGNAL = "IB0703":
        "A stand-in replaces all that is inside a part, so only the signals that are bound to it can be read or \
         changed. Bind this one in the stand-in's braces, or leave this scenario out of the run.";
    NO_MODEL = "IB0717":
        "The part's component declares outputs and computes nothing, and only `profile sil` gives it code. In MIL \
         those outputs would stay at zero, and a test could pass on that. An output with an initial value is a stub.";
    BAD_TOLERANCE = "IB0704":
        "A tolerance is `absolute` or `relative` for a number, and `leading` or `lagging` for any signal. None is \
         negative, and one in time is at most 1,000,000 ticks.";
    BAD_MEASURE = "IB0705":
        "A measure is `peak(x)`, `minimum(x)`, `mean(x)` or `integral(x)` of a number, or `time_in(c)` of a condition \
         or a state.";
}
