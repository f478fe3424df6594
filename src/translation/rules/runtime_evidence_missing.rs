use super::{BROKEN_RUN, Check, MOST_LABELS};
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;

pub static RULE: Rule = Rule {
    name: "runtime-evidence-missing",
    level: Level::Error,
    summary: "The run did not translate the program's own code object",
    finds: "A comparison log with no successful record for the identity that the translator reports.",
    cost: "The test may have passed without the translation that it is there to test.",
    remedy: "Run with `HSA_HOTSWAP_VERBOSE=1` and without a translation cache, on the same build of the program.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some((report, log)) = test.observed.offline.report().zip(test.comparison()) else { return };
    if log.records().any(|record| record.identity == report.identity) || test.is_explained(findings, &BROKEN_RUN) {
        return;
    }
    let message = format!(
        "the run of {} logged no translation of its code object `{}`, so it may have passed untranslated",
        test.title(),
        report.identity
    );
    let mut finding = RULE.finding(test.location(), test.name, message).label("no evidence for this test");
    for record in log.records().take(MOST_LABELS) {
        finding = finding.related(record.identity_at.clone(), "another code object");
    }
    if log.successes == 0 {
        finding = finding.related(Location::of_file(&log.file), "holds no successful record");
    }
    findings.push(finding.help(if log.hook_lines.count == 0 {
        "run on A0 with the hook and HSA_HOTSWAP_VERBOSE=1"
    } else {
        "run the same build of the program that the translator read, without a translation cache"
    }));
}
