use super::{ALL_TESTS, Check, with_others};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;
use crate::translation::evidence::{Offline, Trouble};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "translator-failed",
    level: Level::Error,
    summary: "The translator gave no usable count for a test",
    finds: "A translator run, live or in a saved diff, that exits with an error, crashes, passes the time or \
            output limit, says `failed` or skips a kernel; that lacks exactly one identity and one summary; or \
            whose `changed` exceeds `total`. If every run fails alike, that is reported once.",
    cost: "The pin is not checked. A skipped kernel computes nothing, although the translator exits with 0.",
    remedy: "Read the test's file in `translation-diffs/`, which ends with the translator's errors.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { run, ..Check::of(&RULE) };

fn run(tests: &[Test<'_>], findings: &mut Vec<Finding>) {
    let failed = tests.iter().filter_map(|test| match &test.observed.offline {
        Offline::Failed(trouble) => Some((test, trouble)),
        _ => None,
    });
    let failed: Vec<_> = failed.collect();
    let never_works = tests.iter().all(|test| test.observed.offline.report().is_none());
    match &failed[..] {
        [(test, trouble), others @ ..] if never_works && others.iter().all(|(_, other)| other.what == trouble.what) => {
            findings.push(report(test, trouble, others.len()));
        }
        _ => findings.extend(failed.iter().map(|(test, trouble)| report(test, trouble, 0))),
    }
}

fn report(test: &Test<'_>, trouble: &Trouble, others: usize) -> Finding {
    let said = if trouble.said.is_empty() { String::new() } else { format!("; it said {}", quote(&trouble.said)) };
    let tests = with_others(test, others);
    let message = format!("the translator {} on {tests}, so there is no count to check{said}", trouble.what);
    let help = if trouble.what.contains("time limit") {
        "if the translator is only slow, raise --timeout"
    } else {
        "read the translator's output, and repair the translator or the program"
    };
    let finding = RULE.finding(test.location(), if others > 0 { ALL_TESTS } else { test.name }, message);
    finding.label("not checked").related(trouble.at.clone(), "the translator's output").help(help)
}
