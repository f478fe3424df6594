use foldhash::{HashMap, HashMapExt};

use super::Check;
use crate::bundle::layout::sanitize;
use crate::bundle::scope::{Scope, TestRef};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "name-collision",
    level: Level::Error,
    summary: "Two tests get the same GoogleTest name",
    finds: "Two tests whose ids or paths differ, but whose full names are equal once every character \
            outside `A-Z`, `a-z` and `0-9` has become `_`: the ids `x-1` and `x_1`, or the folders \
            `a/b_c` and `a_b/c`.",
    cost: "The loader stops, and no bundle test registers at all.",
    remedy: "Rename one of the cases, files or folders.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { scope, ..Check::of(&RULE) };

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let suites: Vec<String> = scope.bundles.iter().map(|bundle| bundle.layout.suite()).collect();
    let mut bundles_in_suite: HashMap<&str, usize> = HashMap::new();
    for suite in &suites {
        *bundles_in_suite.entry(suite).or_default() += 1;
    }
    // Nearly every bundle has a suite of its own and ids that need no sanitizing.
    let is_plain = |id: &str| id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let at_risk = scope.bundles.iter().zip(&suites);
    let at_risk: Vec<bool> = at_risk
        .map(|(bundle, suite)| {
            bundles_in_suite[suite.as_str()] > 1 || !bundle.tests.iter().all(|test| is_plain(&test.id))
        })
        .collect();

    let mut findings = Vec::new();
    let tests = scope.tests().filter(|test| at_risk[test.number]);
    for group in scope.groups(tests, |test| Some((&suites[test.number], sanitize(test.id())))) {
        for (position, test) in group.iter().enumerate().skip(1).filter(|(_, test)| scope.is_selected(**test)) {
            let existing = scope.was_related(*test, &group[..position], |a, b| a.full_name() == b.full_name());
            findings.push(collision(*test, group[0]).existing(existing));
        }
    }
    findings
}

fn collision(test: TestRef<'_>, other: TestRef<'_>) -> Finding {
    let (name, title, other_title) = (test.full_name(), test.title(), other.title_for(test));
    let message =
        format!("{title} and {other_title} are both named {}, so no bundle test registers at all", quote(&name));
    RULE.finding(test.record().at.clone(), name, message)
        .label("this test")
        .related(other.record().at.clone(), "has the same name as this one")
        .help("rename one; in a test's name, `/`, `-`, `.` and the like all become `_`")
}
