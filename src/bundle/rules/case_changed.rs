use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Check;
use crate::bundle::contrast::contrast;
use crate::bundle::lineage::Lineage;
use crate::bundle::model::{Depth, Difference};
use crate::bundle::scope::{Scope, TestRef};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{clip, count};

static RULE: Rule = Rule {
    name: "case-changed",
    level: Level::Warning,
    summary: "A change alters a test that stands for a C++ test or has golden data",
    finds: "In a change: a test with a C++ source or golden data that keeps its name but has another \
            graph, seed or fills, or that loses its golden data. An edit to the template is reported once.",
    cost: "The test no longer checks what its C++ test did, or what its golden data was made for. \
           Upstream's import does this silently: an append deletes every `golden` and \
           `tensor_patches` of the sweep.",
    remedy: "Restore the test and add the variant as a new case, unless the edit is meant.",
    fix: None,
    runs: Runs::InAChange,
};

pub static CHECK: Check = Check { scope, needs_history: true, ..Check::of(&RULE) };

const HELP: &str = "restore it and add the variant as a new case, unless this is meant";

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let mut bases = scope.lineages.iter().map(|lineage| changed(scope, lineage));
    let mut pairs = bases.next().unwrap_or_default();
    // In a merge, a test that is as one parent had it was changed by that parent's own commits.
    for other in bases {
        pairs.retain(|place, _| other.contains_key(place));
    }
    let has_other_recipe = |[new, old]: &[TestRef<'_>; 2]| !new.has_recipe_of(*old);
    let (altered, only_lost_golden): (Vec<_>, Vec<_>) = pairs.into_values().partition(has_other_recipe);

    let mut findings: Vec<Finding> = only_lost_golden.into_iter().map(lost_golden).collect();
    let mut template_edits: BTreeMap<(usize, String), (Difference, usize)> = BTreeMap::new();
    for ([new, old], differences) in altered.iter().zip(contrast(&altered, Depth::Recipe)) {
        let Some(first) = differences.into_iter().next() else { continue };
        if new.has_in_template(&first.sides[0].at)
            && old.has_in_template(&first.sides[1].at)
            && new.template_differs(*old)
        {
            template_edits.entry((new.number, first.what.clone())).or_insert((first, 0)).1 += 1;
        } else {
            let source = if old.cpp_source().is_some() { "its C++ test" } else { "its golden data" };
            let message = format!("{}: {}, so it no longer matches {source}", new.title(), change(&first));
            findings.push(finding(*new, first, clip(new.id()), message));
        }
    }
    for ((_, what), (difference, cases)) in template_edits {
        let reach = format!("{} with a C++ source or golden data", count(cases, "case"));
        let message = format!("in the template, {}, which alters {reach}", change(&difference));
        let [new, old] = difference.sides;
        let finding = RULE.finding(new.at, format!("template: {what}"), message).label("as it is now");
        findings.push(finding.related(old.at, "as it was before").help("restore the template, unless this is meant"));
    }
    findings
}

/// Each selected test that differs from its namesake in the base, with that namesake.
fn changed<'a>(scope: &Scope<'a>, lineage: &'a Lineage) -> BTreeMap<(usize, usize), [TestRef<'a>; 2]> {
    let mut pairs = BTreeMap::new();
    for (number, bundle) in
        scope.bundles[..scope.selected].iter().enumerate().filter(|(_, bundle)| bundle.layout.runs())
    {
        let Some(before) = lineage.predecessor(number) else { continue };
        let pinned = TestRef::all_in(std::slice::from_ref(before)).filter(|old| old.is_pinned());
        let namesakes: HashMap<&str, TestRef<'a>> = pinned.map(|old| (old.id(), old)).collect();
        for (place, test) in bundle.tests.iter().enumerate() {
            let new = TestRef { bundle, number, place };
            let Some(&old) = namesakes.get(new.id()) else { continue };
            let (Some(now), Some(then)) = (test.identity, old.record().identity) else { continue };
            if !new.has_recipe_of(old) || then.golden.is_some() && now.golden.is_none() {
                pairs.insert((number, place), [new, old]);
            }
        }
    }
    pairs
}

fn change(Difference { what, sides: [new, old] }: &Difference) -> String {
    format!("{what} changes from {} to {}", old.value, new.value)
}

fn finding(test: TestRef<'_>, difference: Difference, subject: String, message: String) -> Finding {
    let [new, old] = difference.sides;
    // A removed patch leaves no token of its own, and the template is not at fault.
    let at = if test.has_in_template(&new.at) { test.record().at.clone() } else { new.at };
    RULE.finding(at, subject, message)
        .label(format!("now {}", new.value))
        .related(old.at, format!("{} (as the file was before)", old.value))
        .help(HELP)
}

fn lost_golden([new, _]: [TestRef<'_>; 2]) -> Finding {
    let message = format!("{} loses its golden data, so it silently falls back to generated inputs", new.title());
    RULE.finding(new.record().at.clone(), clip(new.id()), message)
        .label("had golden data before this change")
        .help("restore its golden data, unless you mean to drop it")
}
