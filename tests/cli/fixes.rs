//! What `--fix` promises, and the fixes for loose graphs, copies and form.

use serde_json::{Value, json};

use crate::support::*;

const DROPPED: &str = "integration-test-bundles/quick/Matmul/Default/capture.json";

fn with_dropped_graph() -> Repo {
    let repo = Repo::with_cases(&[case("a", 4), case("b", 5)]);
    repo.write(DROPPED, renumbered(&graph(6), &[7, 3, 1]).to_string());
    repo
}

#[test]
fn a_dropped_graph_becomes_a_case_with_all_its_metadata() {
    let (repo, metadata) =
        (with_dropped_graph(), json!({"format_version": 1, "notes": "é", "inputs": {"3": {"seed": 1}}}));
    repo.write_json(&DROPPED.replace(".json", ".meta.json"), &metadata);
    assert_eq!(repo.report("check").finds(&["loose-graph"]).each("fix"), ["safe"]);
    insta::assert_snapshot!(repo.run("check --fix").exits(0).stdout);
    let metadata = with(metadata, &[("/inputs", json!({"1": {"seed": 1}}))]);
    assert_eq!(repo.cases(SWEEP)[2], with(case("6_8", 6), &[("/metadata", metadata)]));
    assert_eq!(repo.git("status --porcelain --ignored"), format!("M {SWEEP}"));
}

#[test]
fn a_committed_graph_is_appended_only_on_request() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.write_json(SINGLE, &graph(6)).commit().rename(SINGLE, &format!("{ROOT}/quick/Moved/One.json"));
    repo.run("check --fix").exits(0).says("1 held back; it takes --fix --unsafe-fixes");
    assert_eq!(repo.report("check --fix --unsafe-fixes").passes().count("fixed"), 1);
    assert_eq!(repo.test_changes(), [0, 0, 1, 0]);
    assert!(!repo.path(&format!("{ROOT}/quick/Moved")).exists());

    let repo = Repo::without_git();
    assert_eq!(repo.sweep(&[case("a", 4)]).write_json(SINGLE, &graph(6)).report("check").each("fix"), ["unsafe"]);
}

#[test]
fn a_duplicate_is_never_appended() {
    let repo = with_dropped_graph();
    repo.write_json(&DROPPED.replace("capture", "same"), &graph(6))
        .write_json(&DROPPED.replace("capture", "known"), &graph(4));
    assert_eq!(repo.report("check --fix --unsafe-fixes").finds(&["loose-graph"; 2]).count("fixed"), 1);
    assert_eq!(repo.cases(SWEEP).len(), 3);
}

type Layout<'a> = &'a dyn Fn(&[Value]) -> String;

/// Lays out a case as upstream's compact writer does.
fn compact(case: &Value) -> String {
    let line = |value: &Value| value.to_string().replace(',', ", ").replace(':', ": ");
    let entries: Vec<String> = case["values"]["tensors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| format!("          {}", line(entry)))
        .collect();
    let (id, entries, metadata) = (&case["id"], entries.join(",\n"), line(&case["metadata"]));
    let patches = case
        .get("tensor_patches")
        .map_or(String::new(), |patches| format!("      \"tensor_patches\": {},\n", line(patches)));
    let values =
        format!("{{\n        \"io_data_type\": \"half\",\n        \"tensors\": [\n{entries}\n        ]\n      }}");
    format!("    {{\n      \"id\": {id},\n      \"values\": {values},\n{patches}      \"metadata\": {metadata}\n    }}")
}

#[test]
fn an_append_is_an_insertion_in_the_files_own_layout() {
    let pretty = |cases: &[Value]| format!("{:#}\n", json!({"version": 1, "cases": cases}));
    let layouts: [Layout<'_>; 6] = [
        &pretty,
        &|cases| pretty(cases).replace('\n', "\r\n"),
        &|cases| pretty(cases).replace("  ", "\t"),
        &|cases| format!("\u{feff}{}", pretty(cases).trim_end().replace("  ", "    ")),
        &|cases| json!({"cases": cases, "version": 1}).to_string(),
        &|cases| {
            format!("{{\n  \"cases\": [\n{}\n  ]\n}}\n", cases.iter().map(compact).collect::<Vec<_>>().join(",\n"))
        },
    ];
    let mut added = without(case("6_8", 6), "/metadata");
    added["tensor_patches"] = json!([{"uid": 1, "set": {"alignment": 64}}]);
    added["metadata"] = json!({"format_version": 1});
    for layout in layouts {
        let repo = Repo::new();
        repo.sweep(&[]).write(SWEEP, layout(&[case("a", 4)])).commit();
        repo.write_json(DROPPED, &with(graph(6), &[("/tensors/1/alignment", json!(64))]))
            .report("check --fix --ignore encoding")
            .passes();
        assert_eq!(repo.read(SWEEP), layout(&[case("a", 4), added.clone()]));
    }
}

#[test]
fn git_shows_an_append_to_a_large_sweep_as_added_lines_only() {
    let cases: Vec<Value> = (10..6200).map(|rows| case(&format!("c{rows}"), rows)).collect();
    let pretty = format!("{:#}\n", json!({"cases": cases}));
    let compact =
        format!("{{\n  \"cases\": [\n{}\n  ]\n}}\n", cases.iter().map(compact).collect::<Vec<_>>().join(",\n"));
    assert!(pretty.len() > 4_500_000);
    for text in [pretty.replace('\n', "\r\n"), pretty, compact] {
        let repo = Repo::new();
        repo.sweep(&[]).write(SWEEP, text).commit().write_json("new.json", &graph(6));
        repo.run(&format!("import --graph new.json --bundle-dir {ROOT}")).exits(0);
        let counts = repo.git("diff --numstat");
        assert!(counts.contains("\t0\t") && !counts.starts_with('0'), "{counts}");
    }
}

#[test]
fn diff_prints_a_patch_that_does_the_same_and_writes_nothing() {
    let repo = with_dropped_graph();
    let before = repo.write(SUPPORT, claims(&["b", "a"]).to_string()).files();
    let preview = repo.run("check --diff").exits(0).says("Would fix 2 findings");
    assert!(repo.files() == before);
    repo.stage().run("check --fix").exits(0);
    let fixed = repo.files();
    repo.git("checkout -q .");
    repo.write("../fixes.patch", preview.stdout).git("apply ../fixes.patch");
    assert!(repo.files() == fixed);
}

#[test]
fn a_staged_fix_writes_the_work_tree_and_stops_the_commit() {
    for command in ["check --staged --fix", "hook --fix"] {
        let repo = with_dropped_graph();
        let index = repo.stage().git("write-tree");
        repo.run(command).exits(1).says("git add");
        assert_eq!((repo.git("write-tree"), repo.cases(SWEEP).len()), (index, 3));
        repo.stage().run(command).exits(0);
    }
}

#[test]
fn a_change_fixes_only_what_it_introduces() {
    let repo = Repo::new();
    let old = claims(&["a"]).to_string();
    repo.sweep(&[case("a", 4)]).write(SUPPORT, &old).commit().write_json(DROPPED, &graph(6)).stage();
    assert_eq!(repo.report("check --staged --fix --show-existing").finds(&["support-form"]).count("fixed"), 1);
    assert_eq!(repo.read(SUPPORT), old);
}

#[test]
fn unstaged_work_keeps_its_whole_bundle_from_being_fixed() {
    let meta = DROPPED.replace(".json", ".meta.json");
    for path in [SWEEP, TEMPLATE, DROPPED, &meta] {
        let repo = with_dropped_graph();
        let content = std::fs::read_to_string(repo.stage().path(path)).unwrap_or_default();
        let before = repo.write(path, content + " ").files();
        repo.run("check --staged --fix").exits(0).says("not fixed").says("1 left alone");
        assert!(repo.files() == before, "{path}");
    }
    let repo = with_dropped_graph();
    repo.write_json(SINGLE, &graph(9)).stage().write(SINGLE, "unfinished");
    assert_eq!(repo.report("check --staged --fix").finds(&["loose-graph"]).count("fixed"), 1);
}

#[test]
fn converted_line_ends_are_no_unstaged_edit_and_stay() {
    let repo = Repo::with_cases(&[case("a", 4)]).clone_with("-c core.autocrlf=true");
    repo.write_json(DROPPED, &graph(6)).stage().run("check --staged --fix").exits(1).says("Fixed 1");
    let text = repo.read(SWEEP);
    assert_eq!((text.matches("\r\n").count(), repo.cases(SWEEP).len()), (text.lines().count(), 2));
}

#[cfg(unix)]
#[test]
fn modes_are_kept_and_links_and_read_only_files_left_alone() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let repo = with_dropped_graph();
    fs::set_permissions(repo.path(SWEEP), Permissions::from_mode(0o444)).unwrap();
    repo.run("check --fix").says("is read-only");
    fs::set_permissions(repo.path(SWEEP), Permissions::from_mode(0o750)).unwrap();
    repo.run("check --fix").says("Fixed 1");
    assert_eq!(repo.path(SWEEP).metadata().unwrap().permissions().mode() & 0o777, 0o750);

    for (linked, why) in [(SWEEP, "is a link"), (FOLDER, "outside the tree")] {
        let repo = with_dropped_graph();
        symlink(repo.stage().rename(linked, "../outside").path("../outside"), repo.path(linked)).unwrap();
        repo.run("check --staged --fix").says(why);
        assert_eq!(repo.cases(SWEEP).len(), 2);
    }
}

#[test]
fn dropping_copies_takes_their_claims_and_nothing_else() {
    let repo = Repo::new();
    let support = |first: &[&str], second: &[&str]| json!([{"cases": first, "support": {"gfx90a": ["linux"]}}, {"cases": second, "support": {}}]);
    repo.sweep(&[case("a", 4), case("b", 4), case("c", 5), case("d", 5), case("e", 4)]).write_json(SINGLE, &graph(4));
    repo.write_json(
        SUPPORT,
        &json!({"claims": {"ONE": support(&["a", "b"], &["d"]), "TWO": support(&["b"], &["e"])}, "version": 1}),
    );
    repo.commit().report("check --fix").finds(&["duplicate-case"; 4]);
    assert_eq!(repo.report("check --fix --unsafe-fixes").passes().count("fixed"), 4);
    assert_eq!(repo.read(SWEEP), format!("{:#}\n", json!({"version": 1, "cases": [case("a", 4), case("c", 5)]})));
    assert_eq!(repo.read_json(SUPPORT)["claims"], json!({"ONE": [{"cases": ["a"], "support": {"gfx90a": ["linux"]}}]}));
    repo.staged().passes();
}

#[test]
fn small_fixes_change_only_their_own_bytes() {
    let repo = Repo::without_git();
    let metadata = "\u{feff}{ \"seed\":1 ,\r\n\t\"format_version\": 1,\r\n\t\"seed\": 1.0, \"seed\":1,\"x\":{\"a\":[], \"a\":[]} }";
    repo.write_json(SINGLE, &graph(4)).write(SINGLE_META, metadata).report("check --fix").passes();
    assert_eq!(repo.read(SINGLE_META), "{ \"seed\":1 ,\r\n\t\"format_version\": 1,\"x\":{\"a\":[]} }");

    let groups = json!([{"support": {"b": ["windows", "linux"]}, "cases": ["b"]}, {"cases": ["a"], "support": {"b": ["linux", "windows"]}}]);
    repo.sweep(&[case("a", 5), case("b", 6)])
        .write(SUPPORT, format!("{}\r\n", json!({"version": 1, "claims": {"E": groups}, "note": 1})));
    repo.report("check --fix --select support-form").passes();
    let form = json!({"claims": {"E": [{"cases": ["a", "b"], "support": {"b": ["linux", "windows"]}}]}, "note": 1, "version": 1});
    assert_eq!(repo.read(SUPPORT), format!("{form:#}\n").replace('\n', "\r\n"));
}
