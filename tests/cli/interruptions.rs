//! A fix that is killed, or finds the disk full, at each of its file operations in turn.
//!
//! `strace` does the interrupting, so these tests run only on request: `cargo test -- --ignored`.

#![cfg(target_os = "linux")]

use serde_json::json;

use crate::support::*;

const FIX: &str = "check --fix --unsafe-fixes";
const CALLS: [&str; 8] = ["openat", "write", "fdatasync", "fchmod", "rename", "unlink", "ftruncate", "rmdir"];

/// One fix here rewrites two files and removes two more.
fn set_up() -> Repo {
    let (repo, uids) = (Repo::without_git(), [2, 0, 1]);
    repo.sweep_at(FOLDER, &renumbered(&template(), &uids), &[renumbered(&case("a", 4), &uids)]);
    repo.write_json(SINGLE, &graph(5)).write_json(SINGLE_META, &json!({"format_version": 1, "seed": 3}));
    repo
}

/// Runs the fix with `fault` at the given use of `call`. False if there are not that many.
fn interrupt(repo: &Repo, call: &str, number: usize, fault: &str) -> bool {
    // The names differ between processors, and `?` lets strace pass over those that are unknown.
    let calls = format!("?{call},?{call}at,?{call}at2");
    let options = format!("-f -o ../trace -e trace={calls} -e inject={calls}:{fault}:when={number} {BINARY} {FIX}");
    let run = Run::of(repo.command("strace", &options).env("RAYON_NUM_THREADS", "1"));
    assert!(!run.stderr.contains("panicked") && !run.stderr.contains("strace:"), "{}", run.stderr);
    run.code.is_none() || repo.read("../trace").contains("(INJECTED)")
}

#[test]
#[ignore = "needs strace"]
fn the_next_writing_command_finds_every_bundle_whole() {
    let (old, repo) = (set_up().files(), set_up());
    repo.run(FIX).exits(0).says("Fixed 2");
    let (new, id, mut half_written) = (repo.files(), repo.cases(SWEEP)[1]["id"].clone(), 0);
    for (fault, call) in ["signal=KILL", "error=ENOSPC"].into_iter().flat_map(|fault| CALLS.map(|call| (fault, call))) {
        for number in 1.. {
            let repo = set_up();
            if !interrupt(&repo, call, number, fault) {
                break;
            }
            half_written +=
                usize::from(repo.run("check --fix --select limit").exits(0).stdout.contains("interrupted write"));
            // A failed read can keep one of the two fixes from being planned, and the case then gets another id.
            if (fault, call) == ("error=ENOSPC", "openat") {
                repo.run(FIX).exits(0);
                repo.edit_json(SWEEP, |sweep| sweep["cases"][1]["id"] = id.clone());
            }
            assert!([&old, &new].contains(&&repo.files()), "{fault} at {call} {number}: {:?}", repo.files().keys());
        }
    }
    assert!(half_written >= 3);
}

#[test]
#[ignore = "needs strace"]
fn recovery_never_overwrites_a_later_edit() {
    for (edited, outcome) in [(SWEEP, "undid it"), (SINGLE, "undid it"), (TEMPLATE, "finished it")] {
        let repo = set_up();
        assert!(interrupt(&repo, "rename", 2, "signal=KILL"));
        let edit = repo.read(edited) + "\n";
        repo.write(edited, &edit).run("check --fix --select limit").says(outcome);
        assert_eq!(repo.read(edited), edit);
        assert_eq!(repo.report("check --ignore uid-order,loose-graph").passes().count("cases"), 2);
    }
}

#[test]
fn a_planted_journal_cannot_reach_outside_its_folder() {
    let repo = set_up();
    let hash = "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a";
    let removals = ["gone.json", "../victim.json"].map(|path| json!({"path": path, "before": hash, "after": null}));
    repo.write("victim.json", "{}")
        .write(&format!("{ROOT}/.sweeplint-lock"), format!("{}\nprepared\n", json!([removals])));
    repo.run(FIX).exits(0);
    assert!(repo.path("victim.json").exists() && !repo.path(&format!("{ROOT}/.sweeplint-lock")).exists());
}
