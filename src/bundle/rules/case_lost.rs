use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Check;
use crate::bundle::lineage::Lineage;
use crate::bundle::model::{Identity, skeleton_hash};
use crate::bundle::scope::{Scope, TestRef};
use crate::bundle::summary::Summary;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{count, quote, some_of};

static RULE: Rule = Rule {
    name: "case-lost",
    level: Level::Warning,
    summary: "A change removes a test that has no equal elsewhere",
    finds: "In a change: a test that is gone, or whose sweep was overwritten by another topology, \
            while no equal test remains. It is reported once for each file, at the lines of the old \
            version. Renaming, moving or retiering a test, or removing a duplicate, is silent.",
    cost: "Coverage shrinks while CI stays green. Upstream's import does this silently when a new \
           sweep gets the folder name of an old one.",
    remedy: "Restore the tests, unless you mean to retire them.",
    fix: None,
    runs: Runs::InAChange,
};

pub static CHECK: Check = Check { scope, needs_history: true, ..Check::of(&RULE) };

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let mut bases = scope.lineages.iter().map(|lineage| gone(scope, lineage));
    let Some(mut lost) = bases.next().filter(|lost| !lost.is_empty()) else { return Vec::new() };
    // What only one parent of a merge had was removed by the other's own commits.
    for also_gone in bases {
        let also_gone: HashSet<Option<Identity>> = also_gone.iter().map(|test| test.record().identity).collect();
        lost.retain(|test| also_gone.contains(&test.record().identity));
    }
    let remaining: HashSet<Option<Identity>> = scope.tests().map(|test| test.record().identity).collect();
    let mut by_bundle: BTreeMap<usize, Vec<TestRef<'_>>> = BTreeMap::new();
    for test in lost.into_iter().filter(|test| !remaining.contains(&test.record().identity)) {
        by_bundle.entry(test.number).or_default().push(test);
    }
    by_bundle.values().map(|tests| finding(tests)).collect()
}

/// The base's tests that ran, and that nothing in scope descends from.
fn gone<'a>(scope: &Scope<'a>, lineage: &'a Lineage) -> Vec<TestRef<'a>> {
    let (mut kept, mut in_doubt) = (HashSet::default(), HashSet::default());
    for (number, bundle) in scope.bundles.iter().enumerate().filter(|(number, _)| lineage.differs(*number)) {
        let predecessor = lineage.predecessor(number);
        // A broken bundle has its own finding, and its tests come back with the repair.
        if !bundle.is_whole {
            in_doubt.extend(predecessor.map(std::ptr::from_ref));
        }
        let is_overwritten = predecessor.is_some_and(|old| skeleton(old) != skeleton(bundle));
        for test in (0..bundle.tests.len()).map(|place| TestRef { bundle, number, place }) {
            let descends =
                |old: &TestRef<'_>| !is_overwritten || old.equals(test) || old.is_pinned() || !bundle.is_whole;
            kept.extend(lineage.ancestor(test).filter(descends).map(|old| (old.number, old.place)));
        }
    }
    let is_gone = |test: &TestRef<'_>| {
        !kept.contains(&(test.number, test.place))
            && test.record().identity.is_some()
            && test.layout().runs()
            && !in_doubt.contains(&std::ptr::from_ref(test.bundle))
            && scope.selection.contains(test.record().at.path())
    };
    TestRef::all_in(&lineage.before).filter(is_gone).collect()
}

fn skeleton(bundle: &Summary) -> Option<String> {
    Some(skeleton_hash(bundle.graph.as_ref().filter(|_| bundle.layout.is_sweep())?.root()))
}

fn finding(tests: &[TestRef<'_>]) -> Finding {
    let first = tests[0];
    let (what, label) = match tests {
        [only] => (only.title(), "removed (as the file was before)".to_owned()),
        _ => (
            format!("{} ({})", count(tests.len(), "case"), some_of(tests.iter().map(|test| quote(test.id())))),
            format!("removed with {} more (as the file was before)", tests.len() - 1),
        ),
    };
    let message =
        format!("this change removes {what} and no equal test remains, so coverage shrinks while CI stays green");
    RULE.finding(first.record().at.clone(), "lost", message)
        .label(label)
        .help("restore what was removed, unless you mean to retire it")
}
