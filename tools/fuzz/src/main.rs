//! Runs the target that `UTTT_FUZZ` names under libFuzzer.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fuzz::Target> = LazyLock::new(|| {
    let name = std::env::var("UTTT_FUZZ").unwrap_or_default();
    fuzz::TARGETS.iter().find(|(known, _)| *known == name).expect("UTTT_FUZZ must name a target").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    TARGET(input);
});
