//! Feeds libFuzzer's inputs to the target that `FUZZ_TARGET` names. `fuzz/run` starts it.

#![no_main]

#[path = "../tests/cli/support/damage.rs"]
mod damage;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());

fuzz_target!(|input: &[u8]| sweeplint::fuzzing::run(&TARGET, input));

// Edits of single bytes rarely get past the parser, so two in three are of words and lines.
fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let edit = [seed, seed.rotate_left(11), seed.rotate_left(22)].map(|number| number as usize);
    let text = str::from_utf8(&buffer[..size]).ok().filter(|_| !seed.is_multiple_of(3));
    match text.and_then(|text| damage::damaged(text, edit)).filter(|text| text.len() <= max_size) {
        Some(text) => {
            buffer[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(buffer, size, max_size),
    }
});
