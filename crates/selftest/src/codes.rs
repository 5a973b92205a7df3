//! Why a selftest cannot start, or is incomplete.

ironbird_diagnostic::codes! {
    BAD_CASE = "IB2101":
        "A case is an `.ib` file with at least one line `//$ COMMAND`, each followed by lines `//= FIELD VALUE`, where \
         the value is JSON. Lines `//# RULE...` name rules of the language reference.";
    UNKNOWN_RULE = "IB2102":
        "`--rule` takes a rule of the language reference, such as L3.4, or a section such as L3, or a letter.";
    NO_GENERATED_C = "IB2103":
        "There is no C compiler, so the cases ran on the JIT and the interpreter alone, and a rule about C parts stays \
         inconclusive. Install gcc or clang, or name one in `CC`.";
}
