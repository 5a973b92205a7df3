//! Why a model (IB02xx) or a scenario (IB03xx) is refused or questioned.

ironbird_diagnostic::codes! {
    UNKNOWN_NAME = "IB0201":
        "Nothing of this name is declared where it is looked for. Check the spelling, or declare it.";
    DUPLICATE = "IB0202":
        "Something that can be said once is said twice: a name, an argument, a tick or a sweep. Rename or remove one.";
    WRONG_KIND = "IB0203":
        "The name stands for another kind of thing than this place needs, such as a part where a value belongs.";
    TYPE_MISMATCH = "IB0204":
        "A value has another type than its place needs. Only an `int` converts by itself, to a `real`.";
    INT_DIVISION = "IB0205":
        "`/` does not divide two ints. Write `a div b` to truncate, or `real(a) / b` to keep the fraction.";
    SHAPE_MISMATCH = "IB0206":
        "An array stands where a single value belongs, or the reverse, or two arrays differ in size.";
    BAD_SIZE = "IB0207":
        "An array has at least one element. Its size is written in its type, or comes from a parameter's value.";
    INDEX_OUTSIDE = "IB0208":
        "An array of n elements takes the indices 0 to n - 1.";
    BAD_ARGUMENT = "IB0209":
        "A function has the wrong number of arguments, or a part's argument does not name a parameter.";
    NOT_CONSTANT = "IB0210":
        "This value is needed before the first tick, so it cannot depend on signals or on time.";
    UNDEFINED_CONSTANT = "IB0211":
        "Working out this value overflows, divides by zero, or gives a real that is NaN or infinite.";
    CIRCULAR = "IB0212":
        "A declaration needs its own value, or a component has itself as a part, directly or through others.";
    BAD_TICK = "IB0213":
        "A system has one `tick` of positive length, and a component has none. A part's period is positive too.";
    OFF_GRID = "IB0214":
        "A duration that counts time is a whole number of ticks, and is not negative. Change it, or the tick.";
    OUT_OF_RANGE = "IB0215":
        "A value lies outside the declared range, or the range is empty. Only `inject` may leave a range.";
    UNIT_MISMATCH = "IB0216":
        "Two signals with different units are connected. Convert the value in the equation, or mend a declaration.";
    NOT_WRITABLE = "IB0217":
        "A component writes its own outputs and variables, and the inputs of its parts. It writes nothing else.";
    TWO_WRITERS = "IB0218":
        "Each signal has one writer: an equation or a machine. Give each its own signal, and combine them.";
    LOOP = "IB0219":
        "Signals depend on each other within one tick, so none can be computed first. Read one through `prev`.";
    READS_OWN_WRITE = "IB0220":
        "A machine reads the signals that it writes, and its own states, only through `prev`.";
    EMPTY_MACHINE = "IB0221":
        "A machine has at least one state. The first is the initial one.";
    UNMET_REQUIRE = "IB0222":
        "The parameters break a condition that the component states with `require`.";
    MISPLACED = "IB0223":
        "This construct is part of the language, but has no meaning in this place.";
    TOO_LARGE = "IB0224":
        "A system expands to at most 2,000,000 signals, 200,000 parts and 10,000,000 operations. \
         Parts nest at most 64 deep, and a declaration waits for at most 64 others that are written after it.";
    NOTHING_CONNECTED = "IB0225":
        "`connect a -> b` wires each output of a to the input of b that has the same name. Here there is none.";
    LATCHED = "IB0227":
        "Some states' equations write this signal, and in others it keeps its last value. \
         If that is not meant, give it a default with an equation directly inside the machine.";
    UNDRIVEN = "IB0228":
        "No wire and no test drives this input of a part, or nothing writes this output, so it keeps its initial \
         value in every case.";

    WHICH_SYSTEM = "IB0301":
        "A scenario or profile belongs to one system. If the project has several, name it with `on`.";
    NOT_FREE = "IB0302":
        "`set` takes a free input, which is one that nothing writes. `inject` overrides any other signal.";
    NOT_PARAMETER = "IB0303":
        "`tune` takes a parameter. `sweep` takes a parameter, a free input or a new name.";
    FIXED_PARAMETER = "IB0304":
        "A parameter that fixes a size, a range, a period or a constant cannot change. \
         An FMU's fixed parameters and start values can change only before the first tick, as can a parameter that \
         a requirement reads outside every future operator.";
    NOT_INJECTABLE = "IB0305":
        "`inject` and `clear` take an input, an output or a variable, and neither a parameter nor a state.";
    BAD_SWEEP = "IB0306":
        "A sweep has at least one value, and `repeat` at least one run. A range of reals or durations needs a `step`.";
    UNREAD_SWEEP = "IB0307":
        "Nothing sees the swept values, so all the cases would be alike. The sweep introduces a name that no step \
         reads, which may be misspelt; or a step replaces its value first; or it is of a fault that is never enabled.";
    TOO_MANY_CASES = "IB0308":
        "The sweeps and repeats of a project make at most 1,000,000,000 cases.";
    EMPTY_WINDOW = "IB0309":
        "The window of time or the tolerance is empty, so the step would judge nothing.";
    STALE_CHECK = "IB0310":
        "A change acts from the next tick on, so this check sees values from before it. Run a tick first.";
    NOTHING_INJECTED = "IB0311":
        "`clear` lifts an earlier `inject` of the same signal. Here there is none.";
}
