//! Fixes change the bytes that they name, and only on good evidence.

use proptest::prelude::*;
use serde_json::Value;

use super::mock::*;
use crate::support::seeded;

const FIX: &str = "--fix --unsafe-fixes";

/// The ways in which people save a JSON file.
const STYLES: [fn(&Value) -> String; 5] = [
    |value| format!("{value:#}\n"),
    |value| format!("{value:#}").replace('\n', "\r\n"),
    |value| format!("\u{feff}{value:#}\n\n"),
    |value| format!("{value:#}\n").replace("  ", "\t"),
    ToString::to_string,
];

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn repinning_gives_the_file_that_its_author_would_have_written(
        counts in prop::collection::vec((0..12u64, 0..12u64), 2..6),
        unpinned in 0..2usize,
        style in 0..STYLES.len(),
    ) {
        let names: Vec<String> = (0..counts.len()).map(|number| format!("test_{number}")).collect();
        let (old, new): (Vec<_>, Vec<_>) =
            names.iter().zip(counts).map(|(name, (old, new))| ((name.as_str(), old), (name.as_str(), new))).unzip();
        let repo = downloaded(&new);
        let mut wanted = repo.write(EXPECTATIONS, STYLES[style](&expectations(&new))).files();
        repo.write(EXPECTATIONS, STYLES[style](&expectations(&old[..old.len() - unpinned])));

        repo.audit(&format!("{FIX} --ignore encoding")).passes();
        let mut files = repo.files();
        prop_assert_eq!(repo.read(EXPECTATIONS).into_bytes(), wanted.remove(EXPECTATIONS).unwrap());
        files.remove(EXPECTATIONS);
        prop_assert_eq!(files, wanted);
        prop_assert_eq!(repo.audit(&format!("{FIX} --ignore encoding")).passes().count("fixed"), 0);
    }
}

#[test]
fn a_pin_is_rewritten_only_on_request() {
    let repo = downloaded(&PINS);
    let before = repo.ran("load_test", 4).files();
    repo.run(&format!("{COMMAND} --fix")).exits(1).says("1 held back");
    repo.run(&format!("{COMMAND} --diff --unsafe-fixes")).says(&format!("+      \"{COUNT}\": 4"));
    assert_eq!(repo.files(), before);
    repo.run(&format!("{COMMAND} {FIX}")).exits(0).says("pinned `load_test` at 4; it was 3");
}

#[test]
fn no_count_is_pinned_unless_a_sound_run_agrees_with_the_translator() {
    let (comparison, new) = (log_path("load_test", "comparison"), record("load_test", 4));
    let sound = log(&(runtime() + &new));
    for pins in [&PINS[..], &PINS[1..]] {
        for (path, content) in [
            (&comparison, Some(log(&(runtime() + &record("load_test", 3))))),
            (&comparison, Some(log(&(record("load_test", 5) + &new)))),
            (&comparison, Some(log(&(runtime() + &record("other", 4))))),
            (&comparison, Some(sound.clone() + &failure())),
            (&comparison, Some(sound.replace("code: 0", "code: 1"))),
            (&comparison, None),
            (&diff_path("load_test"), Some(diff("load_test", 4).replace(": ok", ": failed"))),
            (&diff_path("load_test"), None),
        ] {
            let repo = downloaded(&PINS);
            repo.pin(pins).ran("load_test", 4).remove(path);
            if let Some(content) = content {
                repo.write(path, content);
            }
            assert_eq!(repo.audit(FIX).exits(1).count("fixed"), 0);
            assert_eq!(repo.read_json(EXPECTATIONS), expectations(pins));
        }
    }
}

#[test]
fn a_repeated_name_is_removed_safely_and_an_orphan_only_on_request() {
    let repo = committed();
    let wanted = repo.pair(&PINS[1..]).files();
    repo.select(&["store_test", "store_test", "store_test"]).pin(&PINS);
    assert_eq!(repo.report("check --fix").finds(&["orphan-expectation"]).count("fixed"), 2);
    repo.report(&format!("check {FIX}")).passes();
    assert_eq!(repo.files(), wanted);
}

#[test]
fn the_last_pin_is_not_removed() {
    let repo = committed();
    repo.select(&["swap_test"]).run(&format!("check {FIX}")).exits(1).says("no pin would be left");
    assert_eq!(repo.read_json(EXPECTATIONS), expectations(&PINS));
}

#[test]
fn unstaged_edits_in_the_other_file_leave_the_pair_alone() {
    let repo = committed();
    let before = repo.select(&["load_test"]).stage().select(&["store_test", "load_test"]).files();
    repo.run(&format!("check --staged {FIX}")).exits(1).says("`demo_semantic_tests.json` has unstaged edits");
    assert_eq!(repo.files(), before);
}
