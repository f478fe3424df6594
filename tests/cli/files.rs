//! Which files are checked, and files as people really save them.

use proptest::prelude::*;
use serde_json::json;

use crate::support::*;

#[test]
fn both_spellings_of_the_root_hold_single_graphs() {
    for root in ["integration-test-bundles", "a/integration_test_bundles"] {
        let (repo, folder) = (Repo::without_git(), format!("{root}/quick/Op"));
        repo.write_json(&format!("{folder}/One.json"), &graph(4)).write_json(&format!("{folder}/a.v2.json"), &graph(4));
        repo.report("check").finds(&["duplicate-case"]);
        repo.run_in(&folder, "check --format json").finds(&["duplicate-case"]);
        repo.git(&format!("init -q {root}"));
        repo.git(&format!("-C {root} add -A"));
        repo.run_in(root, "check --staged --format json").finds(&["duplicate-case"]);
    }
}

#[test]
fn outside_a_root_only_sweeps_count() {
    let repo = Repo::new();
    repo.write("ml/sweep.json", "{").write("data/quick/Op/One.json", "{").write("ci.yaml", ": [");
    repo.run("check").exits(0).says("Nothing was checked");
    assert!(repo.report("check").passes().stderr.contains("Nothing was checked"));
    repo.sweep_at("data/quick/A", &template(), &[case("a", 4)]).sweep_at("data/full/B", &template(), &[case("b", 4)]);
    repo.report("check data/quick").finds(&["cross-tier-duplicate"]);
    repo.staged().finds(&["cross-tier-duplicate"]);
}

#[test]
fn ignored_files_count_only_if_named_or_tracked() {
    let (repo, built) = (Repo::new(), format!("build/{FOLDER}"));
    repo.write(".gitignore", "build/\nsweep.json\n").write(&format!("build/{SINGLE}"), "{");
    repo.report("check").passes();
    repo.report("check build").finds(&["json-syntax"]);
    repo.sweep_at(&built, &template(), &[case("a", 4), case("b", 4)]).git(&format!("add -f {built}"));
    repo.report("check").finds(&["duplicate-case"]);
}

#[test]
fn a_path_in_another_tree_is_checked_there() {
    let (here, there) = (Repo::new(), Repo::without_git());
    there.sweep(&[case("a", 4), case("b", 4)]);
    let report = here.report(&format!("check . {}", there.path(ROOT).display())).finds(&["duplicate-case"]);
    assert_eq!(here.token(&report.first()), "\"b\"");
    here.run("check nowhere").exits(2).says("nowhere does not exist");
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let repo = Repo::without_git();
    let noted = with(case("größe", 4), &[("/metadata/notes", json!("é\"\\"))]);
    let clean = repo.sweep(&[noted, case("copy", 4)]).report("check").finds(&["duplicate-case"]);
    let (text, mut sorted) = (repo.read(SWEEP), repo.read_json(SWEEP));
    sorted.sort_all_objects();
    for variant in [
        text.replace('\n', "\r\n"),
        text.replace("  ", "\t"),
        text.replace('\n', "\n\n").trim().to_owned(),
        text.replace("\"dims\"", "\"\\u0064ims\""),
        format!("\u{feff}{}", repo.read_json(SWEEP)),
        sorted.to_string(),
    ] {
        let report = repo.write(SWEEP, &variant).report("check --ignore encoding");
        assert_eq!(report.each("fingerprint"), clean.each("fingerprint"));
        assert_eq!(repo.token(&report.first()), "\"copy\"");
        repo.run("check").exits(1).says("the copy");
    }
}

#[test]
fn unusable_content_is_named_and_hides_nothing_else() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (content, rule, cause) in [
        (&b""[..], "json-syntax", "empty"),
        (b"{\"a\": [1,\n]}", "json-syntax", "trailing comma"),
        (b"{\"a\": NaN}", "json-syntax", "`NaN`"),
        (b"{\"a\": -Infinity}", "json-syntax", "`-Infinity`"),
        (b"{\"a\": 1 // why\n}", "json-syntax", "comments"),
        (b"{\"a\": [1", "json-syntax", "ends too early"),
        (b"version https://git-lfs.github.com/spec/v1\n", "json-syntax", "LFS pointer"),
        (&utf16, "encoding", "UTF-16"),
        (&b"[".repeat(100_000), "limit", "128"),
        (b"[]", "graph-shape", "neither `nodes` nor `tensors`"),
    ] {
        let repo = Repo::without_git();
        repo.sweep(&[case("a", 4), case("b", 4)]).write(SINGLE, content);
        repo.report("check").finds(&["duplicate-case", rule]).says(cause);
        repo.run("check").exits(1).says(cause);
    }
}

#[cfg(unix)]
#[test]
fn an_unreadable_file_fails_the_run_but_hides_nothing_else() {
    let repo = Repo::without_git();
    repo.sweep(&[case("a", 4), case("b", 4)]);
    std::os::unix::fs::symlink("gone", repo.path(&format!("{ROOT}/quick/Dangling.json"))).unwrap();
    repo.run("check").exits(2).says("duplicate-case").says("Dangling.json");
}

#[test]
fn snippets_of_a_very_long_line_are_clipped() {
    let repo = Repo::without_git();
    let padded = with(case("a", 4), &[("/metadata/notes", json!("é".repeat(200_000)))]);
    repo.sweep(&[]).write(SWEEP, json!({"cases": [padded, case("copy", 4)]}).to_string());
    let column = repo.report("check").first()["start"]["column"].clone();
    let human = repo.run("check").exits(1).says(&format!("sweep.json:1:{column}]")).says("\"copy\"");
    assert!(human.stdout.lines().all(|line| line.chars().count() <= 210), "{}", human.stdout);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn no_edit_of_a_token_makes_the_linter_crash(
        in_template: bool,
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[
            "null", "[]", "{}", "[[]]", "-1", "1e3", "\"\"", "\"${case.tensors}\"", "\"${case..}\"", "\"uid\"", "true", "é",
        ][..])), 1..4),
    ) {
        let (repo, path) = (Repo::without_git(), if in_template { TEMPLATE } else { SWEEP });
        let patched = with(case("b", 5), &[("/tensor_patches", json!([{"uid": 0, "set": {"value": 1}, "remove": ["name"]}]))]);
        let mut lines: Vec<String> = repo.sweep(&[case("a", 4), patched]).read(path).lines().map(str::to_owned).collect();
        for (line, token) in edits {
            let line = line.get_mut(&mut lines);
            let (start, end) = (line.find(": ").map_or(0, |colon| colon + 2), line.trim_end_matches(',').len());
            if !line.ends_with(['[', '{']) && !line.contains([']', '}']) || line.contains('$') {
                line.replace_range(start..end, token);
            }
        }
        let run = repo.write(path, lines.join("\n")).run("check");
        prop_assert!(matches!(run.code, Some(0 | 1)) && run.stderr.is_empty(), "{}", run.stderr);
    }
}
