//! Why a named fault (IB20xx) is refused or questioned.

ironbird_diagnostic::codes! {
    BAD_TARGET = "IB2001":
        "A fault acts on one signal of the system, or on one element of an array. A parameter changes with `tune`. A \
         `received` fault names an input, or says with `by` which part receives the signal.";
    BAD_OPERATOR = "IB2002":
        "The operator is unknown, or does not suit its target. `stuck`, `frozen`, `dropout` and `delay` take any \
         signal, `invert` and `bit_flip` also take a `bool`, and the others take numbers and durations.";
    BAD_SETTING = "IB2003":
        "The fault's values make no sense for its operator: a `clamp` has its low end first, a step and a resolution \
         are positive, a deviation and a seed are not negative, and a `delay` is at most 100,000 ticks.";
    UNREAD = "IB2004":
        "Nothing reads the signal where the fault would change it, so a case with the fault would test nothing. In \
         SIL, a stand-in may have replaced what reads it.";
    NO_FAULT = "IB2005":
        "`enable` and `disable` take the name of a `fault` of the same system, or a swept name whose values are such.";
    NEVER_ENABLED = "IB2006":
        "No scenario and no mission enables this fault, so no case tests it. Add `enable` to one, or remove the fault.";
}
