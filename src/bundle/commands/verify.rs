//! `verify`: was every C++ test captured and placed, and does each case still give its capture?

use foldhash::HashSet;

use crate::bundle::check::{compare, gather};
use crate::bundle::migration::Captures;
use crate::bundle::rules::{Check, VERIFY_CHECKS};
use crate::bundle::scope::{Scope, TestRef};
use crate::bundle::summary::Reading;
use crate::bundle::survey::Survey;
use crate::failure::Result;
use crate::lint::{Job, Outcome, Severity};
use crate::wording::count;

pub fn run(job: &Job<'_>) -> Result<Outcome> {
    let checks: Vec<&Check> = VERIFY_CHECKS.iter().copied().filter(|check| job.config.is_on(check.rule)).collect();
    let Some(mut survey) = Survey::take(job, Reading::with(&checks), false)? else { return Ok(Outcome::default()) };
    let (findings, notes) = (compare(&survey, &checks), table(&survey.scope()));
    // The tree's other faults are for `check` to report.
    for bundle in &mut survey.bundles {
        let is_concerned = !bundle.is_whole || bundle.tests.iter().any(|test| test.cpp_source.is_some());
        let layout = &bundle.layout;
        let makes_tests = |path: &str| {
            [&layout.graph, &layout.sweep, &layout.metadata].into_iter().flatten().any(|file| file.path() == path)
        };
        bundle.outcome.findings.retain(|finding| {
            is_concerned && finding.severity == Severity::Error && makes_tests(finding.primary.at.path())
        });
    }
    Ok(Outcome { notes, ..gather(&mut survey, findings) })
}

fn table(scope: &Scope<'_>) -> Vec<String> {
    let pairs = scope.with_captures(scope.tests());
    let equal: Vec<_> = pairs.iter().filter(|[case, capture]| case.has_recipe_of(*capture)).collect();
    let redrawn = equal.iter().filter(|[case, capture]| case.record().draws != capture.record().draws).count();
    let placed: HashSet<&str> = scope.tests().filter_map(TestRef::cpp_source).collect();
    let listed = scope.migration.census.as_ref().map(|census| census.graph_tests().count());
    let captured = scope.migration.captures.as_ref().map(Captures::len);

    let row = |name: &str, number: Option<usize>| {
        format!("{name:<9}{:>7}", number.map_or_else(|| "-".to_owned(), |number| number.to_string()))
    };
    let mut lines = vec![row("census", listed), row("captured", captured), row("placed", Some(placed.len()))];
    lines.push(format!(
        "Graph, seed and fills equal the capture in {} of {}.",
        equal.len(),
        count(pairs.len(), "case")
    ));
    if redrawn > 0 {
        lines.push(format!(
            "In {redrawn} of them the inputs are in another UID order, so the random data differs from the C++ run."
        ));
    }
    lines
}
