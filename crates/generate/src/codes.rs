//! The diagnostics of coverage and generation (IB12xx).

ironbird_diagnostic::codes! {
    UNKNOWN_CRITERION = "IB1203":
        "`--coverage` and `--cover` take a comma-separated list of state, transition, decision, condition, mcdc, \
         masking-mcdc, observable-mcdc, def-use, antecedent, ufc, buchi-state, buchi-transition and buchi-lasso.";
    IDLE_JUSTIFICATION = "IB1204":
        "A `justify` names obligations by their ids, in which `*` stands for any text. This one matches none, \
         as happens when the model has changed. `run --coverage` lists the ids.";
    COVERAGE_OF_SIL = "IB1205":
        "Coverage of the model is measured while the model runs, which it does not in SIL. Use the `mil` profile.";
    NOTHING_TO_COVER = "IB1206":
        "There is nothing to generate tests for or to measure. Write a `goal`, or name criteria that apply: \
         `state` needs a machine, and `ufc` a formal requirement.";
    CANNOT_SEARCH = "IB1207":
        "Generation could not run the system: it faults before its first tick, or a foreign part would not load, \
         crashed or hung. `ironbird run` on a scenario shows such a fault in full.";
    BAD_PACE = "IB1208":
        "`--dwell` takes a time, or `INPUT=TIME`. `--rate` takes `INPUT=NUMBER`, the most that a numeric input \
         changes in a second. INPUT is an input that belongs to the tests.";
    FAILING_TESTS = "IB1209":
        "A case with a failed check or a fault covers nothing for `generate`. If generated tests fail because the \
         model was meant to change, `generate --fresh` replaces those that nobody has edited.";
    NOT_REPLAYED = "IB1210":
        "A generated test counts only if its text, compiled and run, does what search saw. This one did not, and \
         was left out. The usual cause is a foreign part that does not behave the same on every run.";
    EXTREME_FAULT = "IB1211":
        "The model faults, but the inputs found for it are beyond 2^31, and no range says whether they can occur. \
         Give the inputs ranges, as in `input speed: real in 0..300`, and the fault is proved absent or gets a test.";
    NO_RUN = "IB1212":
        "Every run that was found comes to a tick in which no inputs keep all the `assume` lines, perhaps the first. \
         Whatever lies beyond would be unreachable or proved, which would mean nothing. It is left unknown.";
    GOAL_FAULTS = "IB1213":
        "Working out a goal faults for some inputs. That is no fault of the model, but it ends those runs for every \
         goal, so nothing is proved. Guard the expression, as in `n != 0 and x div n == 2`.";
    DEAD_END = "IB1214":
        "Some runs come to a tick in which no inputs keep all the `assume` lines, though others go on. The proofs say \
         nothing of what the system would do from there. An assumption on a value that the model computes does that.";
}
