//! Pairs in `check` and `hook`: what a change touches, and what is new in it.

use super::mock::*;
use crate::corpus::corpus;
use crate::support::Repo;

#[test]
fn a_change_to_either_file_checks_both() {
    let repo = committed();
    let report = repo.select(&["load_test"]).staged().finds(&["orphan-expectation"]).exits(1);
    assert_eq!(report.each("path"), [EXPECTATIONS]);
    assert_eq!(repo.token(&report.first()), "\"store_test\"");

    let report = repo.pair(&PINS).pin(&PINS[..1]).staged().finds(&["missing-expectation"]).exits(1);
    assert_eq!(report.each("path"), [SELECTION]);
    repo.report(&format!("check {EXPECTATIONS}")).finds(&["missing-expectation"]);
    repo.report("check --since HEAD").finds(&["missing-expectation"]);
    repo.run("hook").exits(1).says("error[missing-expectation]");
}

#[test]
fn deleting_or_moving_one_file_breaks_the_other() {
    for (gone, left) in [(SELECTION, EXPECTATIONS), (EXPECTATIONS, SELECTION)] {
        let repo = committed();
        assert_eq!(repo.remove(gone).staged().finds(&["missing-pair-file"]).each("path"), [left]);
        repo.pair(&PINS).rename(gone, &format!("moved/{gone}")).staged().finds(&["missing-pair-file"; 2]);
    }
}

#[test]
fn the_index_is_checked_and_not_the_work_tree() {
    let repo = committed();
    repo.select(&["load_test"]).stage().pair(&PINS);
    repo.report("check --staged").finds(&["orphan-expectation"]);
    repo.report("check").passes();
}

#[test]
fn an_unrelated_change_reads_no_translation_file() {
    let repo = committed();
    repo.write(EXPECTATIONS, "broken").commit().write("corpus/gfx1250_skip_tests.json", "{\"semantics\": [1, 1]}");
    assert_eq!(repo.staged().passes().count("files"), 0);
}

#[test]
fn old_faults_stay_old_when_the_pair_is_renamed_and_reformatted() {
    let repo = Repo::new();
    repo.select(&["load_test", "load_test", "swap_test"]).pin(&PINS).commit();
    for path in [SELECTION, EXPECTATIONS] {
        let minified = repo.read_json(path).to_string();
        repo.remove(path).write(&path.replace("corpus/demo", "moved/other"), minified);
    }
    assert_eq!(repo.staged().passes().count("existing"), 3);

    let moved = "moved/other_semantic_tests.json";
    repo.write(moved, repo.read(moved).replace("\"swap_test\"", "\"swap_test\",\"load_test\""));
    repo.staged().finds(&["duplicate-selection"]);
}

#[test]
fn a_copy_of_a_faulty_pair_is_new() {
    let repo = committed();
    repo.select(&["load_test"]).commit();
    for path in [SELECTION, EXPECTATIONS] {
        repo.write(&format!("copy/{path}"), repo.read(path));
    }
    repo.staged().finds(&["orphan-expectation"]);
}

#[test]
fn a_dropped_test_is_shown_where_it_was_unless_it_only_moved() {
    let repo = committed();
    let report = repo.pair(&PINS[..1]).staged().finds(&["selection-shrunk"]).exits(0);
    assert_eq!((&report.first()["subject"], &report.first()["start"]["line"]), (&"store_test".into(), &4.into()));

    repo.write_json("corpus/more_semantic_rewrites.json", &expectations(&PINS[1..]));
    repo.write("corpus/more_semantic_tests.json", "{\"semantics\": [\"store_test\"]}").staged().passes();

    repo.remove("corpus").staged().finds(&["selection-shrunk"]).says("a whole selection of 2 tests");
    repo.pair(&PINS[..1]).write(SELECTION, "{").staged().finds(&["json-syntax"]);
}

#[test]
fn a_merge_is_not_blamed_for_what_either_parent_did() {
    let repo = committed();
    repo.git("checkout -q -b topic");
    repo.pair(&PINS[..1]).select(&["load_test", "swap_test"]).commit().git("checkout -q main");
    repo.write("notes", "").commit().git("merge -q --no-commit topic");
    assert_eq!(repo.report("check --staged").passes().count("existing"), 1);
    repo.select(&["load_test", "swap_test", "new_test"]).staged().finds(&["missing-expectation"]);
}

#[test]
fn paths_and_excludes_limit_the_report() {
    let repo = committed();
    repo.select(&["load_test"]).write("other/notes.json", "{}").stage();
    repo.report("check --staged other").passes();
    repo.report("check --staged corpus").finds(&["orphan-expectation"]);
    assert_eq!(repo.write(".sweeplint.yaml", "exclude: [corpus]").staged().passes().count("files"), 0);
}

#[test]
fn a_partial_clone_fetches_the_pair_that_a_change_touches() {
    let repo = committed();
    repo.select(&["load_test"]).commit();
    let clone = repo.clone_with("--filter=blob:none --no-checkout");
    clone.report("check --since HEAD~1 --to HEAD").finds(&["orphan-expectation"]);
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn the_real_files_are_clean_and_agree_with_a_run_that_has_their_counts() {
    let repo = corpus("rocjitsu");
    assert_eq!(repo.report("check").passes().count("files"), 4);

    repo.rename("gfx1250_b0_a0_semantic_tests.json", SELECTION);
    let pins = repo.rename("gfx1250_b0_a0_semantic_rewrites.json", EXPECTATIONS).read_json(EXPECTATIONS);
    for (name, entry) in pins["tests"].as_object().unwrap() {
        repo.ran(name, entry[COUNT].as_u64().unwrap());
    }
    assert_eq!(repo.audit("").passes().says("changed=0 matching_runtime_records=1").count("cases"), 14);
}
