//! Why the debugger (IB205x) refuses.

ironbird_diagnostic::codes! {
    WHICH_CASE = "IB2051":
        "The debugger takes one case in one profile. Name it as `ironbird list` shows it, or give its number in that \
         list, from 1.";
    BAD_COMMAND = "IB2052":
        "The debugger has no such command, or the command lacks its number or expression. `help` lists them.";
    CANNOT_MOVE = "IB2053":
        "The case has no such step or line, or it has ended. `back`, `to` and `restart` leave the end.";
    BAD_QUESTION = "IB2054":
        "The expression cannot be used: `until` needs one `bool`, or what its `prev` or edge follows has no value in \
         some tick, which would stop a case that otherwise goes on.";
}
