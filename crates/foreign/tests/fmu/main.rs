//! Tests of the importer against the probe FMU of `tests/fmus`. What ends a process is tested through the CLI.
#![cfg(target_os = "linux")]

mod describing;
mod probe;
mod refusing;
mod running;
