//! The diagnostics of the solver.

ironbird_diagnostic::codes! {
    NO_SOLVER = "IB1101": "Z3 was not found beside the ironbird program or on PATH. Search and the built-in SAT \
        solver still run, but they decide less. `pip install z3-solver` installs Z3.";
    BAD_SOLVER = "IB1102": "The program that IRONBIRD_Z3 names is missing, or does not answer as Z3 does.";
}
