use super::Check;
use crate::bundle::scope::{Scope, TestRef};
use crate::lint::{Finding, Level, Rule, Runs};

static RULE: Rule = Rule {
    name: "cross-tier-duplicate",
    level: Level::Warning,
    summary: "Two tiers have the same test",
    finds: "A test that equals one in another tier, in the sense of `duplicate-case`.",
    cost: "Higher lanes include the lower tiers, so they run the test twice.",
    remedy: "Keep the copy in the lowest tier that should run it.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { scope, ..Check::of(&RULE) };

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for group in scope.groups(scope.tests(), |test| test.record().identity.as_ref()) {
        // Further copies within a tier are `duplicate-case`.
        let mut firsts: Vec<TestRef<'_>> = Vec::new();
        for copy in group {
            if firsts.iter().any(|first| first.tier() == copy.tier()) {
                continue;
            }
            if let Some(original) = firsts.first().filter(|_| scope.is_selected(copy)) {
                let existing = scope.was_related(copy, &firsts, |a, b| a.equals(b) && a.tier() != b.tier());
                findings.push(duplicate(copy, *original).existing(existing));
            }
            firsts.push(copy);
        }
    }
    findings
}

fn duplicate(copy: TestRef<'_>, original: TestRef<'_>) -> Finding {
    let subject = copy.record().identity.map(|identity| identity.short_hash()).unwrap_or_default();
    let message =
        format!("{} is the same test as {}, so the higher lanes run it twice", copy.title(), original.title_for(copy));
    RULE.finding(copy.record().at.clone(), subject, message)
        .label("the copy")
        .related(original.record().at.clone(), "same graph, seed and inputs")
        .help("keep it only in the lowest tier that should run it")
}
