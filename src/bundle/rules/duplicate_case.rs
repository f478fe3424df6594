use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::Check;
use crate::bundle::edit::drop_copies;
use crate::bundle::scope::{Scope, TestRef};
use crate::document::Anchor;
use crate::lint::{Finding, Fix, Level, Plan, Rule, Runs, Safety, Severity};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "duplicate-case",
    level: Level::Error,
    summary: "A tier has the same test twice",
    finds: "Two cases or single graphs of one tier with the same graph, seed, fills, run settings and \
            golden data. UID numbers, the order of tensors and keys, spelled-out defaults, the graph's \
            `id` and the spelling of numbers do not count. It is only a warning if each copy names \
            another C++ test as its `reference_source`.",
    cost: "Every GPU lane runs the test twice. Often the copy was meant to differ, and the test that \
           was intended is missing.",
    remedy: "Remove the copy and its claims, or change what was meant to differ.",
    fix: Some("Removes the copy with its claims and its golden pointer, and the bundle if nothing is left. Unsafe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { scope, ..Check::of(&RULE) };

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let (mut findings, mut fixes) = (Vec::new(), HashMap::new());
    for group in scope.groups(scope.tests(), |test| Some((test.record().identity.as_ref()?, test.tier()))) {
        let mut by_source: HashMap<Option<&str>, TestRef<'_>> = HashMap::new();
        for (position, &copy) in group.iter().enumerate() {
            let source = copy.cpp_source();
            let same_source = *by_source.entry(source).or_insert(copy);
            if position == 0 || !scope.is_selected(copy) {
                continue;
            }
            let is_new_source = std::ptr::eq(same_source.record(), copy.record());
            let answers_for_itself = is_new_source && source.is_some() && group[0].cpp_source().is_some();
            let existing = scope.was_related(copy, &group[..position], |a, b| a.equals(b) && a.tier() == b.tier());
            let original = if is_new_source { group[0] } else { same_source };
            let fix = fixes.entry(copy.number).or_insert_with(|| fix(copy)).clone();
            findings.push(duplicate(copy, original, answers_for_itself).existing(existing).fix(fix));
        }
    }
    findings
}

fn duplicate(copy: TestRef<'_>, original: TestRef<'_>, answers_for_itself: bool) -> Finding {
    let subject = copy.record().identity.map(|identity| identity.short_hash()).unwrap_or_default();
    let message = format!(
        "{} is the same test as {}, so it costs GPU time and covers nothing new",
        copy.title(),
        original.title_for(copy)
    );
    let finding = RULE
        .finding(copy.record().at.clone(), subject, message)
        .label("the copy")
        .related(original.record().at.clone(), "same graph, seed and inputs");
    if answers_for_itself {
        finding
            .severity(Severity::Warning)
            .help("each copy answers for another C++ test; remove one once those tests are retired")
    } else {
        finding.help("remove the copy, or change what was meant to differ")
    }
}

/// One fix for all copies in the bundle of `copy`.
fn fix(copy: TestRef<'_>) -> Fix {
    let layout = copy.layout().clone();
    let ids: HashMap<Anchor, String> = copy.bundle.tests.iter().map(|test| (test.at.anchor, test.id.clone())).collect();
    let fix = Fix::in_file(&copy.record().at.file, Safety::Unsafe, move |findings| {
        let ids: Vec<&str> =
            findings.iter().filter_map(|finding| ids.get(&finding.primary.at.anchor)).map(String::as_str).collect();
        let changes = drop_copies::plan(&layout, &ids.iter().copied().collect())?;
        Ok(Plan {
            changes,
            done: ids.iter().map(|id| format!("removed the copy {} and its claims", quote(id))).collect(),
        })
    });
    Fix { site: Arc::new(copy.bundle.site()), ..fix }
}
