//! The diagnostics of fault seeding (IB16xx).

ironbird_diagnostic::codes! {
    FAILS_UNMUTATED = "IB1601":
        "A fault is killed when the suite fails on it, which says nothing if the suite fails without any fault. \
         `ironbird run` shows the failure. Mend the model or the test first.";
    NOTHING_TO_SEED = "IB1602":
        "Faults are seeded in the project's own equations, machines and parameters. Library blocks, FMUs and C parts \
         get none.";
    CANNOT_SCORE = "IB1603":
        "The faults could not be run, or the suite failed on the seeded model with every fault switched off. The \
         usual cause of that is a foreign part that does not behave the same on every run.";
    NEEDS_NATIVE = "IB1604":
        "`study` makes random tests from snapshots of the system, which an FMU or a C part does not allow.";
    NO_CODE_COVERAGE = "IB1605":
        "`--coverage code` builds the C parts with gcc's `--coverage`, and reads the counts with gcov. `CC` and `GCOV` \
         name the two, which must be of one version, 9 or later.";
    NO_TESTS = "IB1606":
        "`study` leaves out criteria that give no tests. They have no obligations in this project, or `--suite-budget` \
         is too short for it.";
}
