//! The diagnostics of Lustre files.

ironbird_diagnostic::codes! {
    SYNTAX = "IB1110": "The text is not Lustre in JKind's dialect. Clocks (`when`, `current`), `fby`, contracts and \
        includes are not part of that dialect.";
    UNKNOWN_NAME = "IB1111": "No variable, constant, type, field or node has this name.";
    DEFINITION = "IB1112": "Every name is declared once, and every output and local variable has exactly one equation.";
    TYPE = "IB1113": "A value has the wrong type. Lustre converts nothing by itself: use `real` and `floor`.";
    CYCLE = "IB1114": "A type, a constant or a node is defined by itself.";
    UNSUPPORTED = "IB1115": "The program is valid Lustre, but is past a limit or uses what ironbird cannot run.";
    UNINITIALISED = "IB1116": "In the first tick a `pre` has no value, and this one can affect an output, a property \
        or an assertion. It is taken as any value of its type. Give it one with `->`.";
    IGNORED_ASSERTION = "IB1117": "As in JKind, only the main node's assertions limit the inputs.";
    LOOP = "IB1118": "A variable depends on itself with no `pre` in between. As in JKind, its equation is then a \
        constraint, which may have many solutions or none.";
}
