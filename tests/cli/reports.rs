//! Large reports, reports for GitHub, and users' text in all of them.

use serde_json::{Value, json};

use crate::support::*;

const HOSTILE: &str = "x\n::error::a ##[error]b \u{1b}[31m\u{9b}\u{202e} 100%, <img src=x> [a](b) **c** @someone";

/// Runs as a step of a job, and returns the job's summary too.
fn as_a_step(repo: &Repo, words: &str) -> (Run, String) {
    let mut command = repo.command(BINARY, &format!("{words} --format github"));
    let run = Run::of(command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", repo.path("../summary.md")));
    (run, repo.read("../summary.md"))
}

/// A sweep with one warning for each of `warnings` cases, and an error at its end.
fn flooded(warnings: i64) -> Repo {
    let spare = |rows: i64| with(case(&format!("c{rows}"), rows), &[(&format!("/values/spare{rows}"), json!(1))]);
    let cases: Vec<Value> = (1..=warnings).map(spare).chain([case("copy", 1)]).collect();
    let repo = Repo::without_git();
    repo.sweep(&[]).write(SWEEP, json!({"cases": cases}).to_string());
    repo
}

#[test]
fn many_findings_of_one_rule_bury_nothing() {
    let repo = flooded(500);
    let human = repo.run("check").exits(1).says("error[duplicate-case]").says("... and 480 more unused-value warnings");
    assert!(human.stdout.lines().count() < 300);
    assert_eq!(repo.run("check --format concise").stdout.lines().count(), 502);
    insta::assert_snapshot!(repo.run("check --statistics").exits(1).stdout);
    assert_eq!(repo.report("check --statistics").json()["statistics"][0]["count"], 500);
}

#[test]
fn reports_for_github_stay_within_its_limits_and_keep_the_errors() {
    let repo = flooded(25_100);
    let sarif = repo.run("check --format sarif").exits(1).says("the first 25000 findings").json();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert_eq!((results.len(), &results[0]["level"]), (25_000, &json!("error")));

    let (run, summary) = as_a_step(repo.write("../summary.md", "earlier\n".repeat(1000)), "check");
    assert!(run.stdout.starts_with("::error "));
    assert!(summary.starts_with("earlier\n") && summary.contains("**error**") && summary.contains("more findings"));
    assert!((1_000_000..=1 << 20).contains(&summary.len()));
}

#[test]
fn the_job_summary_has_the_findings_and_the_semantic_diff() {
    let repo = Repo::with_cases(&[case("a", 4), case("gone", 5)]);
    repo.sweep(&[case("a", 4), case("copy", 4), case("new", 6)]).commit();
    insta::assert_snapshot!(as_a_step(&repo, "check --since HEAD~ --to HEAD").1);
}

#[cfg(unix)]
fn hostile() -> Repo {
    let repo = Repo::new();
    repo.commit().sweep_at(&format!("::stop/{ROOT}/quick/{HOSTILE}"), &template(), &[case("a", 4), case(HOSTILE, 4)]);
    repo
}

#[cfg(unix)]
#[test]
fn users_text_stays_text() {
    let repo = hostile();
    let checks = ["human", "concise", "json", "github", "sarif"].map(|format| format!("check --format {format}"));
    let others = [
        "list",
        "list --format json",
        "diff",
        "diff --format json",
        "diff --format markdown",
        "check --diff --unsafe-fixes",
    ];
    for words in checks.iter().map(String::as_str).chain(others).chain(["check --fix --unsafe-fixes"]) {
        let run = Run::of(repo.command(BINARY, words).env("GITHUB_ACTIONS", "true"));
        let text = run.stdout + &run.stderr;
        let commands = text.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, usize::from(words.contains("github")), "{text}");
        assert!(
            text.contains("100%") && !text.contains("##[") && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{text}"
        );
    }
    let repo = hostile();
    assert!(repo.report("check").each("path")[0].contains(HOSTILE));
    let (run, summary) = as_a_step(&repo, "check --since HEAD");
    run.says("file=%3A%3Astop/").says("100%25%2C");
    let prose: String = summary.split('`').step_by(2).collect();
    assert!(
        summary.contains("<img") && !["<img", "](", "@someone", "**c**"].iter().any(|markup| prose.contains(markup)),
        "{summary}"
    );
}

#[cfg(unix)]
#[test]
#[ignore = "needs check-jsonschema and SARIF_SCHEMA"]
fn sarif_passes_the_standards_schema() {
    let schema = std::env::var("SARIF_SCHEMA").expect("SARIF_SCHEMA names the schema");
    let half = Repo::new();
    half.write_json(TEMPLATE, &template());
    for repo in [hostile(), half, Repo::new()] {
        repo.run("check --format sarif --output-file ../report.json");
        Run::of(
            &mut repo
                .command("check-jsonschema", &format!("--regex-variant python --schemafile {schema} ../report.json")),
        )
        .exits(0);
    }
}
