//! `translations` on a downloaded artifact: saved diffs and logs, or the logs alone.

use super::mock::*;
use crate::support::Repo;

const OLDER: &str = "[hsa-hotswap-rj] eager translated input_bytes=64 output_bytes=96 status=0\n";
const CACHE_HIT: &str = "[hsa-hotswap-rj] reused tier=aot input_bytes=64 output_bytes=96 status=0\n";

fn own() -> String {
    record("load_test", 3)
}

#[test]
fn each_passing_test_has_its_line_and_the_check_is_named() {
    let repo = downloaded(&[("load_test", 0), ("store_test", 5)]);
    repo.remove(&diff_path("store_test"));
    insta::assert_snapshot!(repo.run(COMMAND).exits(0).stdout, @"
    load_test: source_id=fnv1a64:83049e8ba2feaafb changed=0 matching_runtime_records=1 runtime_translations=2
    store_test: source_id=unknown changed=5 matching_runtime_records=1 runtime_translations=2
    Checked 1 test against the saved diffs and the logs.
    Checked 1 test against the logs alone. That is the weaker check: any record may carry the pinned count.
    No findings in 2 files (2 cases).
    ");
}

#[test]
fn many_drifts_end_in_one_table() {
    let repo = downloaded(&[("load_test", 3), ("store_test", 9), ("swap_test", 1)]);
    repo.ran("load_test", 4).ran("store_test", 10).remove(&diff_path("store_test"));
    insta::assert_snapshot!(repo.run(&format!("{COMMAND} --format concise")).exits(1).stdout, @"
    corpus/demo_semantic_rewrites.json:5:41: error[rewrite-count-drift] `load_test` is pinned at 3 but the translator counts 4, so its translation has changed
    corpus/demo_semantic_rewrites.json:8:41: error[rewrite-count-drift] `store_test` is pinned at 9 but its run counts 10, so its translation has changed
    swap_test: source_id=fnv1a64:8b8454bad7d91c1e changed=1 matching_runtime_records=1 runtime_translations=2
    Drifted test  Pinned  Now
    load_test          3    4
    store_test         9   10

    Checked 2 tests against the saved diffs and the logs.
    Checked 1 test against the logs alone. That is the weaker check: any record may carry the pinned count.
    Found 2 errors in 2 files (3 cases). 1 can be fixed with --fix --unsafe-fixes.
    ");
}

#[test]
fn a_drift_annotates_the_pin_and_hides_no_other_fault() {
    let repo = downloaded(&PINS);
    let report = repo.ran("store_test", 6).audit("").finds(&["rewrite-count-drift"]).exits(1);
    assert_eq!(repo.token(&report.first()), "5");
    assert_eq!(repo.token(&report.first()["related"][0]), "changed=6");
    repo.run(&format!("{COMMAND} --format github")).says(&format!("::error file={EXPECTATIONS},line=8,"));

    repo.write(&log_path("store_test", "reference"), log(CACHE_HIT));
    let report = repo.audit("").finds(&["rewrite-count-drift", "reference-translated"]);
    assert!(report.stderr.contains("load_test: source_id=") && !report.stderr.contains("store_test: source_id="));
}

#[test]
fn the_logs_alone_show_drift_at_the_programs_own_record() {
    let repo = downloaded(&PINS);
    let report = repo.ran("load_test", 4).remove("run/translation-diffs").audit("").finds(&["rewrite-count-drift"]);
    let related = report.says("the weaker check").first()["related"].as_array().unwrap().clone();
    assert_eq!(related.iter().map(|label| repo.token(label)).collect::<Vec<_>>(), ["changed=4"]);

    repo.logged("load_test", &[runtime()]).audit("").finds(&["runtime-translation-count"]);
    repo.logged("load_test", &[own(), record("load_test", 4)]).audit("").finds(&["runtime-count-mismatch"]);
}

#[test]
fn each_fault_of_a_comparison_log_gives_one_finding_that_names_it() {
    let repo = downloaded(&PINS);
    let diagnostic = "[hsa-hotswap-rj] error: translation diagnostic kind=translator-expand-failed\n".to_owned();
    for (lines, rule, words) in [
        (vec![runtime(), own(), failure()], "runtime-translation-failed", "outcome=translation_failed"),
        (vec![runtime(), failure().replace("error: ", "")], "runtime-translation-failed", "translation_failed"),
        (vec![runtime(), diagnostic, failure()], "runtime-translation-failed", "translator-expand-failed"),
        (vec![runtime(), own().replace(" status=0", " status=-1")], "runtime-translation-failed", "status=-1"),
        (vec![OLDER.into(), OLDER.into()], "runtime-record-unreadable", "older form"),
        (vec![runtime(), own().replace(" changed=3", "")], "runtime-record-unreadable", "has no `changed`"),
        (vec![runtime(), own().replace("=3", "=three")], "runtime-record-unreadable", "changed=three"),
        (vec![runtime(), own().replace("=a0", "=b0")], "runtime-record-unreadable", "`b0` to `b0`"),
        (vec![runtime(), record("other", 3)], "runtime-evidence-missing", &identity("load_test")),
        (vec![runtime(), CACHE_HIT.into()], "runtime-evidence-missing", "without a translation cache"),
        (vec![], "runtime-evidence-missing", "HSA_HOTSWAP_VERBOSE=1"),
        (vec![own()], "runtime-translation-count", "is 1, not 2"),
        (vec![runtime(), own(), own()], "runtime-translation-count", "is 3, not 2"),
        (vec![runtime(), record("load_test", 4)], "runtime-count-mismatch", "the translator counts 3"),
        (vec![own(), record("load_test", 4)], "runtime-count-mismatch", "counts 4"),
    ] {
        repo.logged("load_test", &lines).audit("").finds(&[rule]).exits(1).says(words);
    }
}

#[test]
fn reuse_other_lines_and_new_fields_are_harmless() {
    let repo = downloaded(&PINS);
    let installed = "[hsa-hotswap-rj] installed eager gfx1250 translation\n".to_owned();
    let (reused, widened) = (own().replace("=translated", "=reused"), own().replace(" changed", " cache=miss changed"));
    let report = repo.logged("load_test", &[installed, runtime(), widened, reused, CACHE_HIT.into()]).audit("");
    report.passes().says("changed=3 matching_runtime_records=1 runtime_translations=2");
}

#[test]
fn a_reference_run_must_have_passed_without_the_hook() {
    let (repo, path) = (downloaded(&PINS), log_path("load_test", "reference"));
    for line in [&own(), &failure(), OLDER, CACHE_HIT] {
        let report = repo.write(&path, log(line)).audit("").finds(&["reference-translated"]).exits(1);
        assert_eq!(repo.token(&report.first()), line.trim_end());
    }
    for content in ["", "$ ./program\n\nstdout:\nreturncode: 0\n"] {
        assert_eq!(repo.write(&path, content).audit("").finds(&["run-failed"]).each("path"), [&*path]);
    }
}

#[test]
fn a_crash_is_one_finding_but_ignoring_it_hides_nothing_else() {
    let repo = downloaded(&PINS);
    repo.write(&log_path("load_test", "comparison"), log(&runtime()).replace("code: 0", "code: -11"));
    assert_eq!(repo.token(&repo.audit("").finds(&["run-failed"]).first()), "returncode: -11");
    repo.audit("--ignore run-failed").finds(&["runtime-evidence-missing"]).exits(1);
    repo.write(".sweeplint.yaml", "rules: {run-failed: warning}").audit("").exits(1);
}

#[test]
fn two_tests_cannot_share_a_code_object() {
    let repo = downloaded(&[("load_test", 3), ("store_test", 3)]);
    repo.write(&diff_path("store_test"), diff("load_test", 3)).logged("store_test", &[runtime(), own()]);
    let report = repo.audit("").finds(&["artifact-ambiguous"]).says("has the same code object as `load_test`");
    assert!(!report.stderr.contains("source_id="));
}

#[test]
fn each_log_must_be_found_exactly_once() {
    let (repo, path) = (downloaded(&PINS), log_path("load_test", "comparison"));
    let copy = path.replace("shard_0", "shard_1");
    let report = repo.write(&copy, repo.read(&path)).audit("").finds(&["artifact-ambiguous"]);
    assert_eq!([&report.first()["related"][0]["path"], &report.first()["related"][1]["path"]], [&path, &copy]);

    repo.remove(&copy).remove(&path).audit("").finds(&["artifact-missing"]).says("logs/load_test.comparison.run.log");
    repo.remove("run").write("run/other", "").audit("").finds(&["artifact-missing"]).says("and 1 other test");
}

#[test]
fn ignore_files_do_not_hide_artifacts() {
    downloaded(&PINS).write(".gitignore", "run\n*.log\n").write("run/.ignore", "*").audit("").passes();
}

#[test]
fn untidy_logs_give_the_findings_of_clean_ones() {
    let changes: [fn(&str) -> Vec<u8>; 5] = [
        |line| format!("{line}\r\n").into(),
        |line| format!("2027-01-02T15:04:05.1234567Z {line}\n").into(),
        |line| [b"\xff\xfe\xc3 ", line.as_bytes(), b"\xe2\x82\n"].concat(),
        |line| format!("\u{feff}\x1b[31m{line}\x1b[0m\n").into(),
        |line| format!("{}{line} \t\n", "é".repeat(5000)).into(),
    ];
    let summary = |repo: &Repo| {
        let report = repo.audit("").finds(&["rewrite-count-drift", "runtime-count-mismatch"]);
        let lines: Vec<_> = report.findings().iter().map(|finding| finding["start"]["line"].clone()).collect();
        repo.run(COMMAND).exits(1).says("changed=7 input_bytes");
        (report.each("message"), lines, report.stderr)
    };
    let repo = downloaded(&PINS);
    repo.ran("store_test", 6).logged("store_test", &[runtime(), record("store_test", 7)]);
    let (clean, files) = (summary(&repo), repo.files());
    for change in changes {
        for (path, content) in files.iter().filter(|(path, _)| path.starts_with("run/")) {
            repo.write(path, str::from_utf8(content).unwrap().lines().flat_map(change).collect::<Vec<u8>>());
        }
        assert_eq!(summary(&repo), clean);
    }
}

/// The log is a sparse file, and the limit on data makes reading it whole impossible.
#[cfg(target_os = "linux")]
#[test]
fn a_log_past_the_file_limit_is_read_and_shown_in_bounded_memory() {
    use std::io::{Seek, SeekFrom, Write};

    let repo = downloaded(&PINS);
    let mut file = std::fs::File::create(repo.path(&log_path("load_test", "comparison"))).unwrap();
    file.write_all(log(&runtime()).as_bytes()).unwrap();
    file.seek(SeekFrom::Start(260 << 20)).unwrap();
    write!(file, "\n\n{}", record("load_test", 4)).unwrap();

    let limited = format!("ulimit -d 150000; exec '{}' {COMMAND}", crate::support::BINARY);
    let mut shell = repo.command("sh", "-c");
    let run = crate::support::Run::of(shell.arg(limited).env("RAYON_NUM_THREADS", "2")).exits(1);
    run.says("load_test.comparison.run.log:11:").says("outcome=translated changed=4");
}

#[cfg(unix)]
#[test]
fn saved_diffs_behind_a_link_are_used() {
    let repo = downloaded(&PINS);
    repo.rename("run/translation-diffs", "saved").link("run/translation-diffs", "../saved").link("run/gone", "nowhere");
    repo.link("run/logs", ".").run(COMMAND).exits(0).says("2 tests against the saved diffs");
}

#[test]
fn a_log_in_utf16_is_named_as_such() {
    let utf16: Vec<u8> = format!("\u{feff}{}", log(&own())).encode_utf16().flat_map(u16::to_le_bytes).collect();
    downloaded(&PINS).write(&log_path("load_test", "comparison"), utf16).run(COMMAND).exits(2).says("UTF-16");
}
