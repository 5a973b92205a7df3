//! Why C cannot be built, or outputs compared.

ironbird_diagnostic::codes! {
    NO_COMPILER = "IB0711":
        "SIL and C parts need gcc, clang or a compiler with their options. It is `cc`, unless `CC` names \
         another. What it builds is kept in `IRONBIRD_CACHE`, by default `~/.cache/ironbird`, which must be writable.";
    C_ERROR = "IB0712":
        "The C compiler or the linker refused a part's code. Every source that the part needs must be in \
         `sources`, the folders of its headers in `include`, and its macros in `defines`.";
    UNBOUND = "IB0713":
        "A port binds to the C global of its own name, unless the stand-in's braces map it. That must be a \
         number or an array of the port's size, and writable unless the port is an output. A function must be \
         declared, and take no arguments unless the whole call is written.";
    BAD_BASELINE = "IB0714":
        "A baseline is recorded from one profile into a folder, and checked against that folder from one profile. \
         The folder must stay as it is during a run that checks against it.";
}
