//! The base of a change as the census: tests that are lost or altered.

use serde_json::json;

use crate::support::*;

#[test]
fn removing_tests_warns_once_for_each_file() {
    let repo = Repo::with_cases(&[case("a", 1), case("b", 2), case("c", 3)]);
    repo.sweep(&[case("a", 1)]).staged().finds(&["case-lost"]).exits(0).says("2 cases (`b`, `c`)");
    assert_eq!(repo.remove(FOLDER).staged().finds(&["case-lost"]).each("path"), [SWEEP]);
}

#[test]
fn renaming_moving_retiering_and_deduplicating_lose_nothing() {
    let repo = Repo::new();
    repo.sweep(&[case("a", 1), case("b", 2), case("c", 3), case("twin", 1), case("far", 9)]);
    repo.sweep_at(&format!("{ROOT}/quick/Untouched"), &template(), &[case("near", 9)]).commit();
    repo.sweep(&[case("renamed", 1)]).sweep_at(&format!("{ROOT}/full/Other"), &template(), &[case("b", 2)]);
    repo.write_json(&format!("{ROOT}/standard/One.json"), &graph(3)).staged().passes();
}

#[test]
fn a_sweep_overwritten_by_another_topology_is_lost_although_its_id_stays() {
    let repo = Repo::with_cases(&[case("case", 4)]);
    repo.sweep(&[case("case", 5)]).staged().passes();
    let rewired = with(template(), &[("/nodes/0/inputs/scale_tensor_uid", json!(1))]);
    repo.sweep_at(FOLDER, &rewired, &[case("case", 4)]).staged().finds(&["case-lost"]);
}

#[test]
fn an_append_that_strips_golden_data_and_patches_is_caught() {
    let repo = Repo::new();
    let patched = with(migrated(2), &[("/tensor_patches", json!([{"uid": 1, "set": {"alignment": 64}}]))]);
    repo.sweep(&[with(case("a", 1), &[("/golden", repo.golden("a"))]), patched]).commit();
    let report = repo.sweep(&[case("a", 1), migrated(2), case("new", 3)]).staged().finds(&["case-changed"; 2]).exits(0);
    assert_eq!(report.each("path"), [SWEEP, SWEEP]);
    report.says("`a` loses its golden data").says("tensor `b`, `alignment` changes from 64 to 16");
}

#[test]
fn a_template_edit_is_reported_once() {
    let repo = Repo::with_cases(&[migrated(1), migrated(2), case("own", 3)]);
    repo.edit_json(TEMPLATE, |template| template["compute_data_type"] = json!("double"));
    assert_eq!(repo.staged().finds(&["case-changed"]).says("alters 2 cases").each("path"), [TEMPLATE]);
}

#[test]
fn a_broken_file_does_not_also_lose_its_tests() {
    Repo::with_cases(&[migrated(1), case("b", 2)]).write(SWEEP, "{").staged().finds(&["json-syntax"]);
}

#[test]
fn a_merge_is_not_blamed_for_what_the_other_branch_removed() {
    let repo = Repo::with_cases(&[migrated(1), case("b", 2), case("c", 3)]);
    repo.git("checkout -q -b topic");
    let altered = with(migrated(1), &[("/metadata/seed", json!(1))]);
    repo.sweep(&[altered.clone(), case("c", 3)]).commit().git("checkout -q main");
    repo.write("README", "").commit().git("merge -q --no-commit topic");
    repo.staged().passes();
    repo.sweep(&[altered]).staged().finds(&["case-lost"]).says("case `c`");
}
