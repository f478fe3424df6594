use super::Check;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;

pub static RULE: Rule = Rule {
    name: "runtime-record-unreadable",
    level: Level::Error,
    summary: "A translation record cannot be used as evidence",
    finds: "A record in a comparison log that has the older `eager translated` form, lacks a field, has a value \
            of no known form, or is not from `b0` to `a0`. New fields and any order are fine.",
    cost: "The record cannot be matched with a program and its count.",
    remedy: "Run the tests with the hook of the same build as the translator.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some(lines) = test.comparison().map(|log| &log.unreadable) else { return };
    let Some((reason, at)) = &lines.first else { return };
    let message = format!("a record in the run of {} {reason}, so it is no evidence", test.title());
    let finding = RULE.finding(at.clone(), test.name, message).label(lines.label("cannot be used"));
    findings.push(finding.help("run the tests with the hook of the same build as the translator"));
}
