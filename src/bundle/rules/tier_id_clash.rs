use foldhash::{HashMap, HashMapExt};

use super::Check;
use crate::bundle::scope::{Scope, TestRef};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::snapshot::path;
use crate::wording::clip;

static RULE: Rule = Rule {
    name: "tier-id-clash",
    level: Level::Error,
    summary: "One id means different graphs in two tiers",
    finds: "Two tests with the same path below their tiers and the same id, whose graphs differ. \
            Seeds and fills may differ.",
    cost: "The support matrix takes the two for one test, and its script stops with an error.",
    remedy: "Give one of them another id, in its `support.json` too.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { scope, ..Check::of(&RULE) };

fn scope<'a>(scope: &Scope<'a>) -> Vec<Finding> {
    let places: Vec<&str> = scope.bundles.iter().map(|bundle| bundle.layout.below_tier()).collect();
    let mut bundles_at: HashMap<&str, usize> = HashMap::new();
    for place in &places {
        *bundles_at.entry(place).or_default() += 1;
    }
    let is_shared: Vec<bool> = places.iter().map(|place| bundles_at[place] > 1).collect();

    let mut findings = Vec::new();
    let key = |test: TestRef<'a>| test.record().identity.map(|_| (places[test.number], test.id()));
    for group in scope.groups(scope.tests().filter(|test| is_shared[test.number]), key) {
        for (position, &test) in group.iter().enumerate().filter(|(_, test)| scope.is_selected(**test)) {
            let earlier = &group[..position];
            if let Some(other) = earlier.iter().find(|other| clash(test, **other)) {
                findings.push(finding(test, *other).existing(scope.was_related(test, earlier, clash)));
            }
        }
    }
    findings
}

fn clash(one: TestRef<'_>, other: TestRef<'_>) -> bool {
    let graphs = one.record().identity.zip(other.record().identity);
    one.id() == other.id()
        && one.tier() != other.tier()
        && one.layout().below_tier() == other.layout().below_tier()
        && graphs.is_some_and(|(one, other)| one.graph != other.graph)
}

fn finding(test: TestRef<'_>, other: TestRef<'_>) -> Finding {
    let message = format!(
        "{} has another graph than {}, so the support matrix, which takes them for one test, cannot be built",
        test.title(),
        other.title_for(test)
    );
    RULE.finding(test.record().at.clone(), path::join(test.layout().below_tier(), &clip(test.id())), message)
        .label("this graph")
        .related(other.record().at.clone(), "differs from this one")
        .help("give one of them another id")
}
