//! Every state of a repository. In each, a new fault is caught and an old one is not.

use serde_json::json;

use crate::support::*;

/// A sweep with an old pair of duplicates, beside other files.
fn seed(repo: &Repo) -> &Repo {
    repo.sweep(&[case("a", 4), case("old", 4)]).write("src/main.c", "").write("docs/index.json", "{}").commit()
}

#[track_caller]
fn tells_new_from_old(repo: &Repo) {
    repo.append(case("fine", 5)).git(&format!("add {SWEEP}"));
    assert_eq!(repo.report("check --staged").passes().count("existing"), 1);
    repo.append(case("copy", 5)).git(&format!("add {SWEEP}"));
    repo.report("check --staged").finds(&["duplicate-case"]).exits(1);
    repo.report("check --since HEAD").finds(&["duplicate-case"]);
    repo.git("commit -q --no-verify -m copy");
    repo.report("check --since HEAD~ --to HEAD").finds(&["duplicate-case"]);
    repo.report("check --staged").passes();
}

#[test]
fn first_commit() {
    for options in ["", "--ref-format=reftable"] {
        let repo = Repo::init(options);
        repo.report("check --staged").passes();
        repo.sweep(&[case("a", 4), case("b", 4)]).staged().finds(&["duplicate-case"]);
    }
}

#[test]
fn object_and_ref_formats() {
    for options in ["--object-format=sha256", "--ref-format=reftable"] {
        tells_new_from_old(seed(&Repo::init(options)));
    }
}

#[test]
fn index_formats_and_packs() {
    for set_up in ["update-index --split-index", "update-index --index-version 4", "gc -q", "read-tree HEAD"] {
        let repo = Repo::new();
        seed(&repo).git(set_up);
        tells_new_from_old(&repo);
    }
}

#[test]
fn staged_reads_the_index_and_not_the_work_tree() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.append(case("copy", 4)).stage().sweep(&[case("a", 4)]);
    repo.run("check --staged").exits(1).says("\"id\": \"copy\"");
    repo.append(case("fine", 5)).stage().write(SWEEP, "broken").report("check --staged").passes();
    repo.write(SINGLE, "broken").git(&format!("add -N {SINGLE}"));
    repo.report("check --staged").passes();
}

#[test]
fn from_a_subfolder_paths_start_there_but_all_is_checked() {
    let repo = Repo::new();
    seed(&repo).append(case("copy", 4)).stage();
    let report = repo.run_in("src", "check --staged --format json").finds(&["duplicate-case"]);
    assert_eq!(report.each("path"), [format!("../{SWEEP}")]);
    repo.run_in("src", "check --staged --format github").says(&format!("file={SWEEP},"));
    let mut after_cd = repo.command(BINARY, "check --staged");
    Run::of(after_cd.current_dir(repo.path("src")).env("GIT_INDEX_FILE", ".git/index")).exits(1);
}

#[test]
fn a_lost_or_damaged_index_is_a_failure() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    Run::of(repo.command(BINARY, "check --staged").env("GIT_INDEX_FILE", "nowhere")).exits(2).says("is missing");
    repo.write(".git/index", "DIRC but not an index at all, only some text")
        .run("check --staged")
        .exits(2)
        .says("index");
    Repo::without_git().run("check --staged").exits(2).says("git repository");
}

#[test]
fn sparse_checkouts_read_the_rest_from_git() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let (repo, outside) = (Repo::new(), format!("{ROOT}/quick/Outside"));
        seed(repo.sweep_at(&outside, &template(), &[case("far", 9)]))
            .git(&format!("sparse-checkout set {index} {FOLDER}"));
        assert!(!repo.path(&outside).exists());
        tells_new_from_old(&repo);
        repo.append(case("near", 9)).report("check --since HEAD").finds(&["duplicate-case"]).says("`far`");
        repo.staged().finds(&["duplicate-case"]).says("`far`");
    }
}

#[test]
fn converted_line_ends_are_no_change() {
    let repo = Repo::new();
    let clone = seed(&repo).clone_with("-c core.autocrlf=true");
    let text = clone.read(SWEEP);
    assert!(text.contains("\r\n"));
    assert_eq!(clone.write(SWEEP, text).report("check --since HEAD").passes().count("files"), 0);
    tells_new_from_old(&clone);
}

#[test]
fn submodules_are_repositories_of_their_own() {
    let (inner, outer) = (Repo::new(), Repo::new());
    seed(&inner);
    seed(&outer)
        .git(&format!("-c protocol.file.allow=always submodule -q add {} vendor.json", inner.path("").display()));
    outer.report("check --staged").passes();
    outer.report("check --since HEAD").passes();
    tells_new_from_old(&outer);
    outer.write(&format!("vendor.json/{SWEEP}"), "{").git("-C vendor.json add -A");
    outer.run_in("vendor.json", "check --staged --format json").finds(&["json-syntax"]);
}

#[test]
fn shallow_clones_work_and_say_what_they_lack() {
    let repo = Repo::new();
    seed(&repo).git("branch other");
    let clone = repo.commit().commit().clone_with("--depth 1 --no-single-branch");
    clone.run("check --since HEAD~").exits(2).says("shallow").says("--unshallow");
    clone.run("check --since origin/other").exits(2).says("shallow");
    tells_new_from_old(&clone);
    repo.run("check --since nonsense").exits(2).says("`nonsense` names no commit");
}

#[test]
fn partial_clones_fetch_touched_bundles_and_count_the_rest() {
    for filter in ["blob:none", "tree:0"] {
        let repo = Repo::new();
        seed(repo.sweep_at(
            &format!("{ROOT}/quick/Other"),
            &with(template(), &[("/extra", json!(1))]),
            &[case("far", 9)],
        ));
        let clone = repo.append(case("copy", 4)).commit().clone_with(&format!("--filter={filter} --sparse"));
        let report = clone.report("check --since HEAD~ --to HEAD").finds(&["duplicate-case"]);
        assert_eq!((report.count("existing"), report.count("not_compared")), (1, 1));
        clone.run("check --since HEAD~").exits(1).says("1 file not compared");
    }
}

#[test]
fn a_partial_clone_that_cannot_fetch_fails() {
    let repo = Repo::new();
    let clone = seed(&repo).append(case("copy", 4)).commit().clone_with("--filter=blob:none --sparse");
    drop(repo);
    clone.run("check --since HEAD~ --to HEAD").exits(2).says("cannot fetch");
}

#[test]
fn a_merge_answers_only_for_what_neither_parent_had() {
    let (repo, theirs) = (Repo::with_cases(&[case("a", 4)]), format!("{ROOT}/quick/Theirs"));
    repo.git("checkout -q -b topic");
    let old_faults = [without(case("x", 7), "/metadata"), case("y", 8), case("z", 8), case("shared", 9)];
    repo.sweep_at(&theirs, &template(), &old_faults).commit().git("checkout -q main");
    repo.write("README", "").commit().git("merge -q --no-commit topic");
    assert_eq!(repo.report("check --staged").passes().count("existing"), 2);
    repo.git("merge --abort");
    repo.append(case("mine", 9)).commit().git("merge -q --no-commit topic");
    repo.report("check --staged").finds(&["duplicate-case"]).says("`mine`");
}

#[test]
fn an_unresolved_conflict_is_named() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.git("checkout -q -b topic");
    repo.sweep(&[case("theirs", 4)]).commit().git("checkout -q main");
    repo.sweep(&[case("ours", 4)]).commit().try_git("merge topic").exits(1);
    repo.run("check --staged").exits(2).says("merge conflicts");
    repo.staged().finds(&["json-syntax"]).says("conflict marker");
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_read_through_its_link() {
    let (repo, other) = (Repo::with_cases(&[case("a", 4)]), format!("{ROOT}/quick/Matmul/Linked"));
    repo.write_json(&format!("{other}/sweep.json"), &json!({"version": 1, "cases": [case("b", 4)]}));
    std::os::unix::fs::symlink("../Default/graph.template.json", repo.path(&format!("{other}/graph.template.json")))
        .unwrap();
    std::os::unix::fs::symlink("..", repo.path(&format!("{other}/loop"))).unwrap();
    repo.report("check").finds(&["duplicate-case"]);
    repo.staged().finds(&["duplicate-case"]);
}

#[test]
fn a_nested_repository_is_no_part_of_a_change_and_none_of_its_bundles_is_new() {
    let (repo, inner) = (Repo::with_cases(&[case("a", 4)]), format!("inner/{FOLDER}"));
    let uids = [1, 0, 2];
    repo.sweep_at(&inner, &renumbered(&template(), &uids), &[renumbered(&case("a", 5), &uids)]).git("init -q inner");
    let before = repo.files();
    repo.report("check --since HEAD --fix").passes();
    assert_eq!(repo.report("check --fix").finds(&["uid-order"]).each("fix"), ["unsafe"]);
    assert_eq!(repo.files(), before);
}

#[test]
fn outside_git_a_change_is_refused_in_plain_words() {
    Repo::without_git().run("check --staged").exits(2).says("not a git repository");
}
