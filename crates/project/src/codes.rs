//! Why a project, a selection or a command line is refused, and the codes of every other crate.

use ironbird_diagnostic::{Code, Diagnostic};

ironbird_diagnostic::codes! {
    USAGE = "IB0501":
        "The command line is invalid. `ironbird help COMMAND` lists what a command takes.";
    UNREADABLE = "IB0502":
        "A file or folder of the project cannot be read. Paths in source text are relative to the file naming them. \
         A source file may hold 64 MiB, and an FMU 2 GiB.";
    NOT_A_PROJECT = "IB0503":
        "A project is one `.ib` file, or a folder with `.ib` files below it. Folders whose name starts with a dot \
         are skipped. `ironbird new DIR` starts one.";
    NOT_UTF8 = "IB0504":
        "Source files are UTF-8 text. Save the file in that encoding.";
    UNKNOWN_SELECTION = "IB0505":
        "`--scenario` and `--campaign` take a whole name, as written in the project. `ironbird list` shows them.";
    TOO_MANY_CASES = "IB0506":
        "One run takes at most 1,000,000,000 cases. Sweeps and repeats multiply: thin one out, or select fewer \
         scenarios.";
    NOTHING_TO_RUN = "IB0507":
        "No scenario is selected, so nothing is judged and a run is inconclusive. Write a `scenario`.";
    UNKNOWN_PROFILE = "IB0508":
        "`--profile` says how the system's parts run. `mil` runs them from the model, `sil` runs their stand-ins and \
         generated C, and `mil,sil` runs both and compares their outputs.";
    HIL_PROFILE = "IB0509":
        "Hardware in the loop needs a real-time clock and physical inputs and outputs. ironbird runs in logical \
         time and drives no hardware, so its verdict could not speak for a test bench.";
    OVERWRITES_SOURCE = "IB0510":
        "A report was to be written over a source file or an FMU, or under a name that would make it one. \
         Choose another path.";
    UNWRITABLE = "IB0511":
        "A file could not be written. Check that its folder is writable and has room. A run whose evidence is \
         incomplete is an error, whatever its cases gave.";
    RUN_ABORTED = "IB0512":
        "The run could not go on, as when a trace cannot be written or a worker process cannot be started. \
         The remaining cases count as not run.";
    ALREADY_EXISTS = "IB0513":
        "`new` never overwrites a file, nor adds to a project. Give it a folder without `.ib` files.";
    NO_FIRST_CHECK = "IB0514":
        "`new --from` runs the FMU once and writes checks of the outputs that it saw. That run failed or had nothing \
         to observe, so the scenario has no checks. Set the parameters and inputs that the FMU needs, and add some.";
    STALE_TESTS = "IB0516":
        "Tests from a chart have their automaton's deadlines and outputs written into them. It or the chart has \
         changed since, so they could pass a system that no longer conforms.";
    OUTSIDE_PROJECT = "IB0517":
        "`--out` names a place that the project does not read, so later commands will not see what was written. \
         A folder's project has the files below it, but for hidden folders. `door.ib` has those in `generated/door`.";
    UNKNOWN_CODE = "IB0515":
        "`explain` takes a code as diagnostics print it, such as IB0501. Without one it lists them all.";
}

/// The codes of every crate, in order.
pub fn every() -> Vec<&'static Code> {
    let mut codes = [
        ironbird_syntax::codes::ALL,
        ironbird_compile::codes::ALL,
        ironbird_compile::mission_codes::ALL,
        ironbird_compile::requirement_codes::ALL,
        ironbird_evidence::codes::ALL,
        ironbird_compile::stand_in_codes::ALL,
        crate::explore::codes::ALL,
        crate::c::codes::ALL,
        crate::debug::codes::ALL,
        crate::edit::codes::ALL,
        ironbird_compile::fault_codes::ALL,
        ironbird_compile::goal_codes::ALL,
        ironbird_compile::scenario_codes::ALL,
        ironbird_compile::bus_codes::ALL,
        ironbird_foreign::codes::ALL,
        ironbird_generate::codes::ALL,
        ironbird_mutate::codes::ALL,
        ironbird_prove::codes::ALL,
        ironbird_lustre::codes::ALL,
        ironbird_formats::codes::ALL,
        ironbird_formats::can::codes::ALL,
        ironbird_formats::a2l::codes::ALL,
        ironbird_timed::codes::ALL,
        ironbird_selftest::codes::ALL,
        ALL,
    ]
    .concat();
    codes.sort_by_key(|code| code.id);
    codes
}

/// Finds a code, in either letter case and with or without its `IB`.
pub fn find(written: &str) -> Result<&'static Code, Diagnostic> {
    let is_meant = |code: &&Code| code.id.eq_ignore_ascii_case(written) || code.id[2..] == *written;
    every().into_iter().find(is_meant).ok_or_else(|| {
        let error = Diagnostic::error(UNKNOWN_CODE, format!("there is no code `{written}`"));
        error.hint("`ironbird explain` lists them all")
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_codes_share_an_id() {
        for pair in super::every().windows(2) {
            assert_ne!(pair[0].id, pair[1].id);
        }
    }
}
