use super::{ALL_TESTS, Check, with_others};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;
use crate::translation::evidence::Artifact;
use crate::wording::{quote, series};

static RULE: Rule = Rule {
    name: "artifact-missing",
    level: Level::Error,
    summary: "A selected test left no log or program",
    finds: "In `sweeplint translations`, a selected test without its reference log, its comparison log or, with \
            `--translator`, its program. If every test lacks the same files, that is reported once.",
    cost: "The test runner silently drops a name that matches no program, so the test may never have run.",
    remedy: "Check the test's name, and that `--artifact-directory` holds the whole run.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { run, ..Check::of(&RULE) };

fn run(tests: &[Test<'_>], findings: &mut Vec<Finding>) {
    match tests {
        [first, others @ ..] if !others.is_empty() && others.iter().all(|test| missing(test) == missing(first)) => {
            findings.extend(report(first, others.len()));
        }
        _ => findings.extend(tests.iter().filter_map(|test| report(test, 0))),
    }
}

fn missing(test: &Test<'_>) -> Vec<Artifact> {
    test.observed.lost.iter().filter(|(_, matches)| matches.is_empty()).map(|(artifact, _)| *artifact).collect()
}

fn report(test: &Test<'_>, others: usize) -> Option<Finding> {
    let missing = missing(test);
    let help = match missing[..] {
        [] => return None,
        [Artifact::Binary] => "build the program or, for a downloaded artifact, leave out --translator",
        _ if others > 0 => "name the folder that the test run wrote with --artifact-directory",
        _ => "check the name: the test runner silently drops one that matches no program",
    };
    let (subject, name) = if others > 0 { (ALL_TESTS, "<name>") } else { (test.name, test.name) };
    let paths = series(missing.iter().map(|artifact| quote(&artifact.path_end(name))), "or");
    let message = format!("the artifacts hold no {paths}, so {} cannot be checked", with_others(test, others));
    Some(RULE.finding(test.selected.location(), subject, message).label("selected here").help(help))
}
