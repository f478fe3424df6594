//! Results that must equal another program's, or another run's.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::support::*;

/// Some are also folders of others, and some sort differently in git's trees than as plain paths.
const NAMES: [&str; 8] =
    ["a.json", "a.json/b.json", "a/b.json", "a-b.json", "a/b/c.json", "a0.json", "é é/b.json", "a.b/c.json"];

proptest! {
    #![proptest_config(seeded(24))]

    /// Each file is broken in a way of its own, so the findings name the files that were checked.
    #[test]
    fn the_staged_change_is_what_git_says(steps in prop::collection::vec((0..6, prop::sample::select(&NAMES[..])), 1..14)) {
        let repo = Repo::new();
        for (number, (step, name)) in steps.into_iter().enumerate() {
            let path = format!("{ROOT}/quick/Op/{name}");
            let is_blocked = repo.path(&path).ancestors().skip(1).any(std::path::Path::is_file);
            if repo.path(&path).exists() {
                repo.remove(&path);
            }
            if step > 0 && !is_blocked {
                repo.write_json(&path, &graph(4));
                let key = format!("\"key{number}\"");
                repo.write(&path, repo.read(&path).replacen('{', &format!("{{{key}: 1, {key}: 2,"), 1));
            }
            match step {
                0..=2 => drop(repo.stage()),
                3 => drop(repo.commit()),
                _ => {}
            }
        }
        let theirs = repo.git("diff --cached --name-only --no-renames --diff-filter=d -z");
        let theirs: BTreeSet<String> = theirs.split_terminator('\0').map(str::to_owned).collect();
        let ours = repo.report("check --staged --select conflicting-key").each("path");
        prop_assert_eq!(ours.into_iter().collect::<BTreeSet<_>>(), theirs);
    }
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let repo = Repo::without_git();
    repo.copy_in(&project_path("fixtures"));
    let [one, many] = ["1", "16"]
        .map(|threads| Run::of(repo.command(BINARY, "check --format json").env("RAYON_NUM_THREADS", threads)));
    assert!(one.findings().len() > 20);
    assert_eq!(one.stdout, many.stdout);
}
