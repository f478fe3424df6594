//! `translations --translator`. The translator is a shell script, and each program holds the diff that it prints.

use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use super::mock::*;
use crate::support::{BINARY, Repo, Run};

const LIVE: &str = "--translator ./tool";
const PRINT: &str = "cat \"$1\"";

/// Starts a child that outlives the script, and notes both process ids.
const LINGER: &str = "sleep 600 & echo $$ $! >> pids";

fn binary_path(name: &str) -> String {
    format!("{SHARD}/build/bin/{name}")
}

fn built(pins: &[(&str, u64)], script: &str) -> Repo {
    let repo = downloaded(pins);
    for (name, _) in pins {
        repo.rename(&diff_path(name), &binary_path(name));
    }
    repo.remove("run/translation-diffs").write_script("tool", script);
    repo
}

#[track_caller]
fn wait_until(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(20), "waited in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
fn assert_none_left(repo: &Repo) {
    // A zombie has ended, and only waits for init.
    let is_running = |id: &str| match std::fs::read_to_string(format!("/proc/{id}/stat")) {
        Ok(status) => !status.contains(") Z "),
        Err(_) => Run::of(repo.command("sh", "-c").arg(format!("kill -0 {id}"))).code == Some(0),
    };
    wait_until(|| !repo.read("pids").split_whitespace().any(is_running));
}

#[test]
fn the_translator_gets_its_arguments_without_a_shell() {
    let name = "a $(touch pwned);b";
    let repo = built(&[(name, 0)], &format!("printf '%s\\n' \"$@\" > arguments; {PRINT}"));
    let run = repo.run(&format!("{COMMAND} {LIVE}")).exits(0).says("against the translator and the logs");
    let line =
        format!("{name}: source_id={} changed=0 matching_runtime_records=1 runtime_translations=2", identity(name));
    assert_eq!(run.stdout.lines().next().unwrap(), line);
    let options = "--input-target gfx1250 --output-target gfx1250 --input-revision b0 --output-revision a0 \
                   --code-object-index 0 --output-mode diff";
    assert_eq!(repo.read("arguments"), format!("{}\n{}\n", binary_path(name), options.replace(' ', "\n")));
    assert!(!repo.path("pwned").exists());
}

#[test]
fn programs_are_translated_in_parallel_and_once_even_under_fix() {
    let script = format!("echo >> started; until [ $(wc -l < started) -ge 2 ]; do sleep 0.01; done; {PRINT}");
    let repo = built(&PINS, &script);
    repo.pin(&[("load_test", 1)]);
    let words = format!("{COMMAND} {LIVE} --timeout 20 --fix --unsafe-fixes");
    Run::of(repo.command(BINARY, &words).env("RAYON_NUM_THREADS", "2")).exits(0);
    assert_eq!((repo.read("started").len(), repo.read_json(EXPECTATIONS)), (2, expectations(&PINS)));
}

#[test]
fn diffs_are_saved_for_failing_tests_too_but_not_in_a_preview() {
    let repo = built(&PINS, &format!("echo 'warning: data-only' >&2; {PRINT}"));
    let before = repo.pin(&[("load_test", 2), PINS[1]]).files();
    repo.run(&format!("{COMMAND} {LIVE} --diff --unsafe-fixes")).says(&format!("+      \"{COUNT}\": 3"));
    assert_eq!(repo.files(), before);

    let report = repo.audit(LIVE).finds(&["rewrite-count-drift"]);
    assert_eq!(repo.token(&report.first()["related"][0]), "changed=3");
    for (name, count) in PINS {
        assert_eq!(repo.read(&diff_path(name)), diff(name, count));
    }
    assert_eq!(repo.files().len(), before.len() + PINS.len());
}

#[test]
fn each_way_to_fail_is_named_and_reads_the_same_from_the_saved_diff() {
    for (fault, words) in [
        ("cat \"$1\"; echo 'error: no such opcode' >&2; exit 3", "exited with status 3"),
        ("echo 'note: a' >&2; echo 'error: no such opcode' >&2; exit 3", "it said `error: no such opcode`"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("cat \"$1\"; echo 'warning: kernel-skipped k' >&2", "skipped a kernel"),
        ("sed 's/: ok/: failed/' \"$1\"", "reported a failure"),
        ("sed 's/total=900/total=2/' \"$1\"", "more changed instructions than there are"),
        ("sed 's/changed=3/changed=x/' \"$1\"", "malformed summary"),
        ("sed '/total=/d' \"$1\"", "printed no `total= changed=` line"),
        ("sed '/total=/p' \"$1\"", "printed 2 `total= changed=` lines"),
        ("sed '/object_id/d' \"$1\"", "printed no `source_code_object_id` line"),
        ("sed '/object_id/p' \"$1\"", "printed 2 `source_code_object_id` lines"),
    ] {
        let repo = built(&PINS, &format!("case $1 in *load_test) {fault};; *) {PRINT};; esac"));
        let live = repo.audit(LIVE).finds(&["translator-failed"]).exits(1).says(words).says("store_test: source_id=");
        assert_eq!(repo.token(&live.first()), "\"load_test\"");
        assert_eq!(repo.audit("").findings(), live.findings());
    }
}

#[test]
fn a_translator_that_cannot_start_is_one_failure() {
    let repo = built(&PINS, PRINT);
    let before = repo.write("plain", "").files();
    for (name, words) in [("./absent", "does not exist"), ("tool", "looked up in PATH"), ("./plain", "cannot run")] {
        let run = repo.run(&format!("{COMMAND} --translator {name}")).exits(2);
        assert_eq!((run.stderr.matches(words).count(), &*run.stdout), (1, ""), "{}", run.stderr);
    }
    assert_eq!(repo.files(), before);
}

#[test]
fn a_hang_a_crash_or_endless_output_is_one_finding_and_leaves_no_process() {
    for (script, flags, words) in [
        ("wait", "--timeout 1", "time limit of 1 s"),
        ("kill -ABRT $$", "", "SIGABRT"),
        ("exec yes", "", "output limit of 256 MiB"),
        ("exec yes >&2", "", "output limit of 256 MiB"),
    ] {
        let repo = built(&PINS, &format!("{LINGER}; {script}"));
        repo.audit(&format!("{LIVE} {flags}")).finds(&["translator-failed"]).says(words).says("and 1 other test");
        assert_none_left(&repo);
        assert!(repo.read(&diff_path("load_test")).len() < 1 << 20);
    }
}

#[test]
fn a_stray_child_of_a_sound_run_is_ended_and_not_waited_for() {
    let repo = built(&PINS, &format!("{LINGER}; {PRINT}"));
    repo.audit(LIVE).passes();
    assert_none_left(&repo);
}

#[test]
fn a_translator_that_always_hangs_is_given_up_on() {
    let repo = built(&["a", "b", "c", "d", "e"].map(|name| (name, 1)), "exec sleep 600");
    let mut command = repo.command(BINARY, &format!("{COMMAND} {LIVE} --timeout 0.05 --format json"));
    Run::of(command.env("RAYON_NUM_THREADS", "1")).finds(&["translator-failed"]).says("not started for 2 tests");
}

#[test]
fn ending_sweeplint_ends_the_translators() {
    let repo = built(&PINS[..1], &format!("{LINGER}; wait"));
    let mut child = repo.write("pids", "").command(BINARY, &format!("{COMMAND} {LIVE}")).spawn().unwrap();
    wait_until(|| repo.read("pids").ends_with('\n'));
    Run::of(repo.command("sh", "-c").arg(format!("kill -TERM {}", child.id()))).exits(0);
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert_none_left(&repo);
}

#[test]
fn the_program_must_be_found_once_in_a_folder_of_exactly_that_name() {
    let (repo, binary) = (built(&PINS, PRINT), binary_path("load_test"));
    repo.write(&binary.replace("/build/", "/old-build/"), diff("load_test", 3)).audit(LIVE).passes();
    repo.write("run/build/bin/load_test", "").audit(LIVE).finds(&["artifact-ambiguous"]).says(&binary);
    repo.remove("run/build").remove(&binary).audit(LIVE).finds(&["artifact-missing"]).says("build/bin/load_test");
    repo.remove(&binary_path("store_test")).audit(LIVE).finds(&["artifact-missing"]).says("leave out --translator");
}

#[test]
fn no_diff_is_written_through_a_link() {
    let repo = built(&PINS, PRINT);
    repo.write("outside/load_test.log", "kept");
    symlink(repo.path("outside"), repo.path("run/translation-diffs")).unwrap();
    repo.audit(LIVE).exits(2).says("is a link");

    repo.remove("run/translation-diffs").write(&diff_path("store_test"), "");
    symlink(repo.path("outside/load_test.log"), repo.path(&diff_path("load_test"))).unwrap();
    repo.audit(LIVE).passes();
    assert_eq!(repo.read("outside/load_test.log"), "kept");
}
