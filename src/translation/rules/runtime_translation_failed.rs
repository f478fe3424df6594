use super::Check;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;
use crate::wording::quote;

pub static RULE: Rule = Rule {
    name: "runtime-translation-failed",
    level: Level::Error,
    summary: "The hook failed to translate a code object",
    finds: "A hook line in a comparison log that starts with `error: `, or has a failing outcome or a status \
            other than 0. It is reported once for each log.",
    cost: "A code object did not load on A0, even if the program went on and passed.",
    remedy: "Read the hook's diagnostics in the log, and repair the translator.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some(lines) = test.comparison().map(|log| &log.failures) else { return };
    let Some((words, at)) = &lines.first else { return };
    let message =
        format!("the hook failed in the run of {}, so a code object did not load: {}", test.title(), quote(words));
    let finding = RULE.finding(at.clone(), test.name, message).label(lines.label("failed"));
    findings.push(finding.help("look for `translation diagnostic` lines in this log; they name the instruction"));
}
