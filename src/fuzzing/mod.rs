//! What must hold for any input, as targets for `fuzz/run`. A target panics where it does not.

#![expect(clippy::panic, clippy::unwrap_used, reason = "a panic is how a target reports a fault")]

mod readers;
mod trees;

/// # Panics
///
/// If `input` shows a fault, or if there is no such target.
pub fn run(target: &str, input: &[u8]) {
    match target {
        "documents" => readers::documents(input),
        "logs" => readers::logs(input),
        "ranges" => readers::ranges(input),
        "expansion" | "census" => trees::lint(input),
        "fixes" => trees::fix_then_lint(input),
        _ => panic!("no target is named `{target}`"),
    }
}
