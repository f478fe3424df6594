//! `git commit` through a real hook, and what pre-commit passes to `hook`.

#![cfg(unix)]

use crate::support::*;

fn hooked() -> Repo {
    let repo = Repo::with_cases(&[case("a", 4), case("old", 4)]);
    repo.install_hook("pre-commit").install_hook("pre-merge-commit");
    repo
}

#[test]
fn a_clean_commit_passes_in_silence() {
    let repo = hooked();
    let commit = repo.append(case("b", 5)).stage().try_git("commit -q -m fine").exits(0);
    assert_eq!(commit.stdout + &commit.stderr, "");
}

#[test]
fn every_way_to_commit_is_checked() {
    for how in ["-a", SWEEP, "-a --amend", &format!("--include {SWEEP}")] {
        let repo = hooked();
        repo.append(case("copy", 4)).try_git(&format!("commit -m copy {how}")).exits(1).says("\"id\": \"copy\"");
    }
}

#[test]
fn committing_one_path_leaves_other_staged_faults_out() {
    let repo = hooked();
    repo.append(case("copy", 4)).write("notes", "").stage().try_git("commit -m notes notes").exits(0);
    repo.try_git("commit -m rest").exits(1);
}

#[test]
fn a_deletion_only_commit_is_checked() {
    hooked().remove(TEMPLATE).try_git("commit -a -m delete").exits(1).says("sweep-shape");
}

#[test]
fn a_linked_worktree_has_its_own_index() {
    let repo = hooked();
    repo.git("worktree add -q ../linked");
    repo.sweep_at(&format!("../linked/{FOLDER}"), &template(), &[case("a", 4), case("old", 4), case("copy", 4)]);
    repo.try_git("-C ../linked commit -a -m copy").exits(1).says(&format!("[{SWEEP}:"));
    repo.try_git("commit --allow-empty -m nothing").exits(0);
}

#[test]
fn an_automatic_merge_is_not_blamed_for_the_other_branch() {
    let repo = hooked();
    repo.git("checkout -q -b topic");
    repo.append(case("theirs", 4)).commit().git("checkout -q main");
    repo.write("README", "").commit().try_git("merge topic").exits(0);
}

#[test]
fn named_files_that_are_not_staged_are_checked_whole() {
    let repo = hooked();
    repo.write("README", "").commit().report("hook README").passes();
    repo.report(&format!("hook README {TEMPLATE}")).finds(&["duplicate-case"]);
    repo.append(case("b", 5)).stage().report(&format!("hook {SWEEP}")).passes();
    repo.append(case("copy", 5)).stage().report(&format!("hook {SWEEP} {TEMPLATE}")).finds(&["duplicate-case"; 2]);
    repo.run("hook missing.json").exits(2);
}

#[test]
fn a_range_from_pre_commit_is_checked_without_a_checkout() {
    let repo = hooked();
    repo.git("checkout -q -b topic");
    repo.append(case("copy", 4)).commit().git("checkout -q main");
    let range = [("PRE_COMMIT_FROM_REF", "main"), ("PRE_COMMIT_TO_REF", "topic")];
    Run::of(repo.command(BINARY, "hook --format json").envs(range)).finds(&["duplicate-case"]).says("`copy`");
}

#[test]
fn a_push_is_not_blamed_for_what_the_remote_has_on_another_branch() {
    let remote = Repo::with_cases(&[case("a", 4)]);
    remote.git("branch topic");
    let clone = remote.append(case("theirs", 4)).commit().clone_with("-b topic");
    let push = || {
        let range = [("FROM_REF", "origin/topic"), ("TO_REF", "HEAD"), ("REMOTE_NAME", "origin")];
        let variables = range.map(|(name, value)| (format!("PRE_COMMIT_{name}"), value));
        Run::of(clone.command(BINARY, "hook --format json").envs(variables))
    };
    clone.git("merge -q --no-ff origin/main");
    push().passes();
    clone.append(case("ours", 4)).commit();
    push().finds(&["duplicate-case"]).says("`ours`");
    clone.git("checkout -q --orphan fresh");
    clone.commit();
    push().finds(&["duplicate-case"; 2]);
}

#[test]
fn a_staged_file_that_an_earlier_batch_removed_is_no_typo() {
    hooked().write_json(SINGLE, &graph(5)).stage().remove(SINGLE).run(&format!("hook {SINGLE}")).exits(0);
}
