use foldhash::{HashMap, HashMapExt, HashSet};

use super::Check;
use crate::bundle::migration::{Captures, Census};
use crate::bundle::scope::{Scope, TestRef};
use crate::bundle::summary::Summary;
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs, baseline};
use crate::wording::quote;

pub static RULE: Rule = Rule {
    name: "census-mismatch",
    level: Level::Error,
    summary: "The census, the captures and the cases name different C++ tests",
    finds: "Given a census or captures, by name: a graph test of the census that is not captured or \
            not placed, a capture that is not in the census or not placed, a case whose C++ source is \
            in neither, and a C++ source that is placed twice in one tier.",
    cost: "A C++ test that has no case is lost once the C++ suite is retired. Counts can still agree, \
           since one lost test and one extra cancel out.",
    remedy: "Capture and import the missing test, correct the case's `reference_source`, or refresh \
             the census if the test is retired.",
    fix: None,
    runs: Runs::WithMigration,
};

pub static CHECK: Check = Check { scope, ..Check::of(&RULE) };

pub fn unusable_census(at: Location, problem: &str) -> Finding {
    RULE.finding(at, "census", format!("{problem}, so nothing can be checked against it"))
        .label("not a census")
        .help("give upstream's `census.json`, or the output of `--gtest_list_tests`")
}

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let migration = scope.migration;
    if !scope.has_all_bundles {
        return Vec::new();
    }
    let captures = migration.captures.as_ref();
    let is_asked_for = |test: Option<TestRef<'_>>| {
        migration.is_selected && (scope.is_change || test.is_none()) || test.is_some_and(|test| scope.is_selected(test))
    };
    // Older cases first, so that a second placement is blamed on what the change adds.
    let mut placed: Vec<TestRef<'_>> = TestRef::all_in(scope.bundles).collect();
    placed.sort_by_cached_key(|test| scope.seniority(*test));
    let found = reconcile(migration.census.as_ref(), captures, &placed, scope.bundles.iter());
    let mut findings: Vec<Finding> =
        found.into_iter().filter(|(_, test)| is_asked_for(*test)).map(|(finding, _)| finding).collect();
    for (base, lineage) in scope.lineages.iter().enumerate() {
        let census =
            migration.former_censuses.as_ref().map_or(migration.census.as_ref(), |former| former[base].as_ref());
        let bundles = || lineage.bundles(scope.bundles).map(|(_, bundle)| bundle);
        let placed: Vec<TestRef<'_>> =
            bundles().flat_map(|bundle| TestRef::all_in(std::slice::from_ref(bundle))).collect();
        let old: Vec<Finding> =
            reconcile(census, captures, &placed, bundles()).into_iter().map(|(finding, _)| finding).collect();
        baseline::mark_existing(&mut findings, &old);
    }
    findings
}

/// Each finding, with the case that it lands on, if it lands on one.
fn reconcile<'a>(
    census: Option<&Census>,
    captures: Option<&Captures>,
    tests: &[TestRef<'a>],
    bundles: impl Iterator<Item = &'a Summary>,
) -> Vec<(Finding, Option<TestRef<'a>>)> {
    if census.is_none() && captures.is_none() {
        return Vec::new();
    }
    let listed: Option<HashSet<&str>> =
        census.map(|census| census.entries.iter().map(|entry| &*entry.source).collect());
    let by_source: Option<HashMap<&str, TestRef<'_>>> = captures.map(|captures| captures.iter().collect());
    let is_listed = |source: &str| listed.as_ref().map(|listed| listed.contains(source));
    let is_captured = |source: &str| by_source.as_ref().map(|by_source| by_source.contains_key(source));

    let (mut findings, mut in_tier) = (Vec::new(), HashMap::new());
    for (test, source) in tests.iter().filter_map(|test| Some((*test, test.cpp_source()?))) {
        if is_listed(source) != Some(true) && is_captured(source) != Some(true) {
            findings.push((unknown_source(test, source, listed.is_some(), by_source.is_some()), Some(test)));
        }
        let first = *in_tier.entry((source, &test.layout().root, test.tier())).or_insert(test);
        if !std::ptr::eq(first.record(), test.record()) {
            findings.push((placed_twice(test, first, source), Some(test)));
        }
    }
    // A file that cannot be parsed has its own finding, and may well hold the case.
    let unreadable: Vec<String> = bundles.flat_map(Summary::sources_in_unreadable_files).collect();
    let placed: HashSet<&str> = in_tier.keys().map(|key| key.0).chain(unreadable.iter().map(String::as_str)).collect();

    let mut unplaced = Vec::new();
    for (source, capture) in captures.iter().flat_map(|captures| captures.iter()) {
        unplaced.extend(of_capture(source, capture, is_listed(source), placed.contains(source)));
    }
    let mut seen = HashMap::new();
    for entry in census.iter().flat_map(|census| census.graph_tests()) {
        let (name, source) = (quote(&entry.full_name), &*entry.source);
        let finding =
            |clause: &str, message: String| RULE.finding(entry.at.clone(), format!("{source}: {clause}"), message);
        unplaced.extend(match (seen.insert(source, entry), is_captured(source), placed.contains(source)) {
            (Some(other), ..) if other.full_name != entry.full_name => Some(
                finding(
                    "ambiguous",
                    format!("{name} and {} are captured under one name, so one is lost", quote(&other.full_name)),
                )
                .label("this test")
                .related(other.at.clone(), "and this one")
                .help("rename one of the C++ tests; a capture's name has `_` for each `/`"),
            ),
            (Some(_), ..) | (None, Some(true), _) | (None, None, true) => None,
            (None, Some(false), true) => Some(
                finding(
                    "not captured",
                    format!("{name} has a case but no capture, so nothing proves that they are the same test"),
                )
                .label("not captured")
                .help("run this test again with `--capture-bundles`; it must not skip"),
            ),
            (None, is_captured, false) => Some(
                finding(
                    "not placed",
                    format!(
                        "{name} has {} case, {LOST}",
                        if is_captured.is_some() { "no capture and no" } else { "no" }
                    ),
                )
                .label("no case names this as its `reference_source`")
                .help("restore or import its case, or refresh the census if the test is retired"),
            ),
        });
    }
    findings.extend(unplaced.into_iter().map(|finding| (finding, None)));
    findings
}

const LOST: &str = "so the test is lost when the C++ suite is retired";

fn of_capture(source: &str, capture: TestRef<'_>, is_listed: Option<bool>, is_placed: bool) -> Option<Finding> {
    let (name, at) = (quote(source), capture.record().at.clone());
    let finding = if is_listed == Some(false) {
        let also = if is_placed { "" } else { " and has no case" };
        let message = format!("the capture {name} is not in the census{also}, so the two come from different builds");
        RULE.finding(at, format!("{source}: not in the census"), message)
            .help("refresh the census, or delete a stale capture")
    } else if is_placed {
        return None;
    } else {
        let message = format!("the capture {name} has no case, {LOST}");
        RULE.finding(at, format!("{source}: not placed"), message)
            .help("place it with `sweeplint import --capture-dir`")
    };
    Some(finding.label("this capture"))
}

fn unknown_source(test: TestRef<'_>, source: &str, has_census: bool, has_captures: bool) -> Finding {
    let records = match (has_census, has_captures) {
        (true, true) => "neither the census nor the captures have",
        (true, false) => "the census does not have",
        (false, _) => "no capture has",
    };
    let message = format!("{} answers for {}, which {records}, so nothing vouches for it", test.title(), quote(source));
    RULE.finding(test.source_location(), format!("{source}: unknown"), message)
        .label("no such C++ test")
        .help("correct the name, or refresh the census and the captures")
}

fn placed_twice(test: TestRef<'_>, first: TestRef<'_>, source: &str) -> Finding {
    let (title, other) = (test.title(), first.title_for(test));
    let message =
        format!("{title} and {other} both answer for {}, so one of them stands in for nothing", quote(source));
    RULE.finding(test.source_location(), format!("{source}: placed twice"), message)
        .label("named again here")
        .related(first.source_location(), "first named here")
        .help("remove one case, or correct its `reference_source`")
}
