//! Runs the target that `FUZZ_TARGET` names under libFuzzer.
#![no_main]

use ironbird_fuzz::{Target, target};
use std::sync::LazyLock;

static TARGET: LazyLock<Target> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").ok().and_then(|name| target(&name)).expect("FUZZ_TARGET names one"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
