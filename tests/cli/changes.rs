//! A change is told only of what it introduces.

use serde_json::{Value, json};

use crate::support::*;

fn faulty(id: &str, rows: i64) -> Value {
    without(case(id, rows), "/metadata/format_version")
}

#[test]
fn an_old_pair_passes_but_a_third_copy_does_not() {
    let repo = Repo::with_cases(&[case("a", 4), case("b", 4)]);
    assert_eq!(repo.append(case("other", 5)).staged().passes().count("existing"), 1);
    let report =
        repo.sweep(&[case("third", 4), case("a", 4), case("b", 4)]).staged().finds(&["duplicate-case"]).exits(1);
    assert_eq!(repo.token(&report.first()), "\"third\"");
}

#[test]
fn a_duplicate_lands_on_what_the_change_adds_or_edits() {
    let repo = Repo::with_cases(&[case("a", 4), case("b", 5)]);
    let report = repo.sweep(&[case("a", 5), case("b", 5)]).staged().finds(&["duplicate-case"]);
    assert_eq!(repo.token(&report.first()), "\"a\"");

    let repo = Repo::with_cases(&[case("a", 4)]);
    let report = repo.sweep_at(&format!("{ROOT}/quick/Earlier"), &template(), &[case("b", 4)]).staged();
    assert_eq!(report.finds(&["duplicate-case"]).each("path"), [format!("{ROOT}/quick/Earlier/sweep.json")]);
}

#[test]
fn old_duplicates_stay_old_through_a_template_edit_a_rename_or_a_move() {
    let other = format!("{ROOT}/quick/Other");
    let repo = Repo::new();
    repo.sweep(&[case("a", 4), case("b", 4), case("c", 5)]).sweep_at(&other, &template(), &[case("d", 5)]).commit();
    assert_eq!(repo.rename(FOLDER, &format!("{ROOT}/quick/Zed")).staged().passes().count("existing"), 2);
    repo.git("reset -q --hard");
    repo.sweep(&[case("c", 5), case("renamed", 4), case("a", 4)]).staged().passes();
    repo.git("reset -q --hard");
    repo.edit_json(TEMPLATE, |template| template["name"] = json!("Renamed"));
    assert_eq!(repo.staged().passes().count("existing"), 1);
}

#[test]
fn retiering_a_copy_into_its_twins_tier_is_new() {
    let (repo, standard) = (Repo::new(), format!("{ROOT}/standard/Other"));
    repo.sweep(&[case("a", 4)]).sweep_at(&standard, &template(), &[case("b", 4)]).commit();
    let report = repo.rename(&standard, &format!("{ROOT}/quick/Earlier")).staged().finds(&["duplicate-case"]);
    assert_eq!(repo.token(&report.first()), "\"b\"");
}

#[test]
fn a_fault_is_old_by_its_subject_not_by_its_line() {
    let repo = Repo::with_cases(&[faulty("a", 4), case("b", 5)]);
    let minified = json!({"cases": [case("b", 5), case("c", 6), faulty("a", 4)], "version": 1}).to_string();
    repo.write(SWEEP, minified).staged().passes();
    let report = repo.sweep(&[case("a", 4), faulty("b", 5)]).staged().finds(&["metadata"]).exits(1);
    assert_eq!(report.each("subject"), ["b: format_version"]);
}

#[test]
fn a_copied_bundle_owns_the_faults_that_it_copies() {
    let (repo, copy) = (Repo::with_cases(&[faulty("a", 4)]), format!("{ROOT}/quick/Copy"));
    let report = repo.append(case("b", 5)).sweep_at(&copy, &template(), &[faulty("a", 6)]).staged();
    assert_eq!(report.finds(&["metadata"]).each("path"), [format!("{copy}/sweep.json")]);
}

#[test]
fn folders_that_shift_along_keep_their_old_faults() {
    let variant = |number: u8| format!("{ROOT}/quick/Matmul/Variant{number}");
    let repo = Repo::new();
    repo.sweep_at(&variant(2), &template(), &[faulty("a", 4)])
        .sweep_at(&variant(3), &template(), &[faulty("b", 5)])
        .commit();
    repo.rename(&variant(3), &variant(4)).rename(&variant(2), &variant(3));
    assert_eq!(repo.staged().passes().count("existing"), 2);
}

#[test]
fn under_a_broken_template_only_added_cases_are_new() {
    let repo = Repo::new();
    let needy = with(template(), &[("/name", json!("${case.name}"))]);
    repo.sweep_at(FOLDER, &needy, &[case("a", 1), case("b", 2), case("c", 3)]).commit();
    repo.append(case("d", 4)).staged().finds(&["round-trip"]).says("case `d`");
    let repaired = with(case("a", 1), &[("/values/name", json!("x"))]);
    repo.sweep_at(FOLDER, &needy, &[repaired, case("b", 2), case("c", 3)]).staged().passes();
}

#[test]
fn removing_a_case_breaks_the_untouched_claims() {
    let repo = Repo::new();
    repo.sweep(&[case("a", 4), case("b", 5)]).write_json(SUPPORT, &claims(&["a", "b"])).commit();
    let report = repo.sweep(&[case("a", 4)]).stage().report("check --staged --select support-claims").exits(1);
    assert_eq!(report.each("path"), [SUPPORT]);
    assert_eq!(repo.token(&report.first()), "\"b\"");
}

#[test]
fn deleting_only_the_template_is_caught_in_any_root() {
    for folder in [FOLDER, "integration_test_bundles/quick/Op", "data/quick/Op", "elsewhere"] {
        let repo = Repo::new();
        repo.sweep_at(folder, &template(), &[case("a", 4)]).commit();
        let report = repo.remove(&format!("{folder}/graph.template.json")).staged().finds(&["sweep-shape"]).exits(1);
        assert_eq!(report.each("path"), [format!("{folder}/sweep.json")]);
    }
}

#[test]
fn a_new_sweep_makes_an_untouched_graph_loose() {
    let repo = Repo::new();
    repo.write_json(SINGLE, &graph(9)).commit();
    assert_eq!(repo.sweep(&[case("a", 4)]).staged().finds(&["loose-graph"]).each("path"), [SINGLE]);
    repo.commit().append(case("b", 5)).staged().passes();
}

#[test]
fn a_change_elsewhere_can_collide_or_clash() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    let other = with(template(), &[("/name", json!("Other"))]);
    repo.sweep_at(&format!("{ROOT}/quick/Matmul_Default"), &other, &[case("a", 4)]);
    repo.sweep_at(&format!("{ROOT}/full/Matmul/Default"), &other, &[case("a", 5)]);
    repo.staged().finds(&["tier-id-clash", "name-collision"]);
    assert_eq!(repo.commit().append(case("b", 6)).staged().passes().count("existing"), 2);
}

#[test]
fn show_existing_adds_the_old_findings_of_touched_bundles_only() {
    let repo = Repo::new();
    repo.sweep(&[faulty("a", 4)]).sweep_at(&format!("{ROOT}/quick/Other"), &template(), &[faulty("b", 5)]).commit();
    let report = repo.append(case("c", 6)).stage().report("check --staged --show-existing").finds(&["metadata"]);
    assert_eq!((&report.first()["existing"], &report.first()["path"]), (&json!(true), &json!(SWEEP)));
}

#[test]
fn paths_limit_what_a_change_reports() {
    let (repo, other) = (Repo::with_cases(&[case("a", 4)]), format!("{ROOT}/quick/Other"));
    repo.append(faulty("b", 5)).sweep_at(&other, &template(), &[faulty("c", 6)]).stage();
    assert_eq!(repo.report(&format!("check --staged {TEMPLATE}")).each("path"), [SWEEP]);
    repo.run("check --staged misspelt").exits(2).says("misspelt does not exist");
}

#[test]
fn since_starts_at_the_merge_base_and_sees_untracked_files() {
    let repo = Repo::with_cases(&[faulty("a", 4)]);
    repo.git("branch topic");
    repo.sweep(&[case("a", 4)]).commit().git("checkout -q topic");
    repo.append(faulty("b", 5)).commit().append(case("copy", 5)).write(SINGLE, "{");
    repo.report("check --since main").finds(&["metadata", "duplicate-case", "json-syntax"]);
    repo.report("check --since main --to topic").finds(&["metadata"]);
    repo.write(".gitignore", "One.json\n").report("check --since HEAD").finds(&["duplicate-case"]);
    repo.git("checkout -q HEAD~ -- .");
    repo.report("check --since main").passes();
    repo.remove(TEMPLATE).report("check --since main").finds(&["sweep-shape"]);
}

#[test]
fn sweeps_that_cannot_match_and_unrelated_commits_read_no_data() {
    let (repo, other) = (Repo::new(), format!("{ROOT}/quick/Other"));
    let another_operation = with(template(), &[("/nodes/0/type", json!("OtherAttributes"))]);
    repo.sweep(&[case("a", 4)]).sweep_at(&other, &another_operation, &[case("b", 7)]).commit();
    let lose = |path: &str| {
        let id = repo.git(&format!("rev-parse HEAD:{path}"));
        repo.remove(&format!(".git/objects/{}/{}", &id[..2], &id[2..]));
    };
    lose(&format!("{other}/sweep.json"));
    repo.append(case("copy", 4)).git(&format!("add {SWEEP}"));
    repo.report("check --staged").finds(&["duplicate-case"]);

    repo.git(&format!("reset -q HEAD {SWEEP}"));
    lose(TEMPLATE);
    repo.write("package.json", "{").git("add package.json");
    assert_eq!(repo.report("check --staged").passes().count("files"), 0);
    repo.git(&format!("add {SWEEP}"));
    repo.run("check --staged").exits(2).says("is missing");
}

#[test]
fn a_fault_is_old_only_as_many_times_as_it_was_there() {
    let repo = Repo::with_cases(&[case("a", 4), json!({"values": {}})]);
    repo.append(json!({"values": {}})).staged().finds(&["sweep-shape"]);
    repo.sweep(&[case("a", 4), json!({"values": {"other": 1}})]).staged().finds(&["sweep-shape"]);
}

#[test]
fn a_merge_is_not_blamed_for_a_bundle_that_is_as_the_other_parent_has_it() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.git("checkout -q -b topic");
    repo.append(faulty("theirs", 5)).commit().git("checkout -q main");
    repo.git("merge -q --no-ff --no-commit topic");
    assert_eq!(repo.staged().passes().count("existing"), 1);
}

#[test]
fn a_bundle_that_becomes_two_excuses_one() {
    let repo = Repo::with_cases(&[faulty("a", 4)]);
    repo.rename(FOLDER, &format!("{ROOT}/quick/One"));
    repo.sweep_at(&format!("{ROOT}/quick/Two"), &template(), &[faulty("a", 5)]);
    assert_eq!(repo.staged().finds(&["metadata"]).each("path"), [format!("{ROOT}/quick/Two/sweep.json")]);
}

#[test]
fn moved_bundles_are_told_apart_by_their_tests_and_then_by_their_paths() {
    let folder = |name: &str| format!("{ROOT}/quick/{name}");
    let moved = |cases: [&[Value]; 2], targets: [&str; 2]| {
        let repo = Repo::new();
        repo.sweep_at(&folder("A/X"), &template(), cases[0]).sweep_at(&folder("B/Y"), &template(), cases[1]).commit();
        repo.rename(&folder("A/X"), &folder(targets[0])).rename(&folder("B/Y"), &folder(targets[1]));
        assert_eq!(repo.stage().report("check --staged --select metadata").passes().count("existing"), 2);
    };
    moved([&[case("same", 1), faulty("a", 2)], &[case("same", 3), faulty("b", 4)]], ["C/Y", "D/X"]);
    moved([&[faulty("a", 1), case("b", 2)], &[case("a", 1), faulty("b", 2)]], ["D/X", "C/Y"]);
}
