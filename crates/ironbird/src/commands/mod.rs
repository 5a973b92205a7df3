//! One file for each command, with its `Arguments` and its `execute`.

use crate::{Console, Exit};
use ironbird_project::Refusal;
use std::sync::atomic::AtomicBool;

macro_rules! commands {
    ($($(#[$attribute:meta])* $variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($(#[$attribute])* $variant($module::Arguments),)*
        }

        impl Command {
            pub fn execute(self, console: &Console, cancel: &AtomicBool) -> Result<Exit, Refusal> {
                match self {
                    $(Command::$variant(arguments) => $module::execute(arguments, console, cancel),)*
                }
            }
        }
    };
}

mod check;
mod compare;
mod completions;
mod convert;
mod debug;
mod explain;
mod explore;
mod export;
mod fmt;
mod gaps;
mod generate;
mod grammar;
mod history;
mod import;
mod list;
mod merge;
mod monitor;
mod mutate;
mod new;
mod reduce;
mod run;
mod selftest;
mod serve;
mod study;
mod verify;
mod worker;

commands! {
    New => new,
    Check => check,
    Fmt => fmt,
    List => list,
    Run => run,
    Debug => debug,
    Generate => generate,
    Mutate => mutate,
    Reduce => reduce,
    Gaps => gaps,
    Study => study,
    Monitor => monitor,
    Explore => explore,
    History => history,
    Compare => compare,
    Merge => merge,
    Verify => verify,
    Serve => serve,
    Export => export,
    Import => import,
    Convert => convert,
    Explain => explain,
    Selftest => selftest,
    Completions => completions,
    Grammar => grammar,
    #[command(hide = true)]
    Worker => worker,
}
