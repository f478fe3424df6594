//! Each limit gives a refusal that names it, with memory and processor time capped, and hides nothing else.

#![cfg(target_os = "linux")]

use std::fmt::Write;

use serde_json::json;

use crate::support::*;

const CONFIG: &str = "tuning.yaml";

/// A repository with one fault that every run must still report.
fn with_a_duplicate() -> Repo {
    let repo = Repo::new();
    repo.sweep(&[case("a", 4), case("b", 4)]);
    repo
}

/// With 2 GB of address space and a minute of processor time.
fn capped(repo: &Repo, words: &str) -> Run {
    let mut command = repo.command("prlimit", &format!("--as=2000000000 --cpu=60 {BINARY} {words}"));
    Run::of(command.env("RAYON_NUM_THREADS", "4"))
}

#[track_caller]
fn refuses(repo: &Repo, cause: &str) {
    repo.stage();
    for words in ["check --format json", "check --staged --format json"] {
        capped(repo, words).exits(1).finds(&["duplicate-case", "limit"]).says(cause);
    }
}

fn tensile_config(range: &str) -> String {
    let benchmark = format!("{{BenchmarkFinalParameters: [{{ProblemSizes: [{{Range: {range}}}]}}]}}");
    format!("GlobalParameters: {{}}\nBenchmarkProblems:\n- [{{OperationType: GEMM, DataType: h}}, {benchmark}]\n")
}

#[test]
fn deep_nesting() {
    for opening in ["[", "{\"a\":"] {
        refuses(with_a_duplicate().write(SINGLE, opening.repeat(1_000_000)), "128");
    }
    for opening in ["[", "{a: ", "- "] {
        let text = format!("{}Deep:\n  {}", tensile_config("[[1], [1], [1]]"), opening.repeat(100_000));
        refuses(with_a_duplicate().write(CONFIG, text), "128");
    }
}

#[test]
fn aliases_that_multiply() {
    let mut text = tensile_config("[[1], [1], [1]]") + "a0: &a0 [0, 0]\n";
    for level in 0..80 {
        writeln!(text, "a{next}: &a{next} [*a{level}, *a{level}]", next = level + 1).unwrap();
    }
    let repo = with_a_duplicate();
    refuses(repo.write(CONFIG, text), "10 million nodes");
    capped(&repo, &format!("tensile client-config {CONFIG} -o out.ini")).says("10 million nodes");
    assert!(!repo.path("out.ini").exists());
}

#[test]
fn an_endless_range() {
    for range in ["[[1, 1, 9000000000000000000], [1], [1]]", "[[1, 1, 100000], [1, 1, 100000], [1, 1, 100000]]"] {
        let repo = with_a_duplicate();
        refuses(repo.write(CONFIG, tensile_config(range)), "10 million sizes");
        capped(&repo, &format!("tensile client-config {CONFIG} -o out.ini")).says("10 million sizes");
        assert!(!repo.path("out.ini").exists());
    }
}

#[test]
fn a_huge_file() {
    let repo = with_a_duplicate();
    repo.write(SINGLE, "");
    std::fs::File::create(repo.path(SINGLE)).unwrap().set_len((256 << 20) + 1).unwrap();
    refuses(&repo, "256 MiB");
}

#[test]
fn a_line_of_four_megabytes_is_no_limit() {
    let repo = Repo::without_git();
    let padded = with(case("a", 4), &[("/metadata/notes", json!("x".repeat(4_000_000)))]);
    repo.sweep(&[]).write(SWEEP, json!({"cases": [padded, case("copy", 4)]}).to_string());
    assert!(capped(&repo, "check").exits(1).says("\"copy\"").stdout.len() < 4000);
}
