use super::Check;
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;
use crate::wording::quote;

pub static RULE: Rule = Rule {
    name: "run-failed",
    level: Level::Error,
    summary: "A test program did not end with return code 0",
    finds: "A reference or comparison log whose header has a `returncode` other than 0, or none.",
    cost: "A run that failed proves nothing about the translation, even if it logged the right count.",
    remedy: "Read the log, repair the cause and run the tests again.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let runs = [
        ("reference", &test.observed.reference, format!("{}: reference", test.name)),
        ("comparison", &test.observed.comparison, test.name.to_owned()),
    ];
    for (role, log, subject) in runs {
        let Some(log) = log.as_ref().filter(|log| !log.has_passed()) else { continue };
        let run = format!("the {role} run of {}", test.title());
        findings.push(if let Some((code, at)) = &log.return_code {
            let message = format!("{run} ended with return code {}, so it proves nothing", quote(code));
            let finding = RULE.finding(at.clone(), subject, message).label("expected 0");
            finding.help("read the rest of this log for the cause, and run the tests again")
        } else {
            let message = format!("the log of {run} has no `returncode:` header, so the run may not have finished");
            let finding = RULE.finding(Location::of_file(&log.file), subject, message);
            finding.help("the log is empty, cut short or in UTF-16; use it as the test runner wrote it")
        });
    }
}
