use indexmap::IndexMap;

use super::{Check, MOST_LABELS, with_others};
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;
use crate::translation::evidence::{Identity, Report};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "artifact-ambiguous",
    level: Level::Error,
    summary: "It is unclear which artifact belongs to a test",
    finds: "In `sweeplint translations`, several files for one log, program or saved diff of a test; or several \
            tests whose programs hold the same code object.",
    cost: "The evidence may come from another run or another program.",
    remedy: "Keep one run in the artifact directory, and build each test from its own source.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { run, test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let repeated: Vec<_> = test.observed.lost.iter().filter(|(_, matches)| !matches.is_empty()).collect();
    let Some((artifact, matches)) = repeated.first() else { return };
    let (number, path) = (matches.len(), quote(&artifact.path_end(test.name)));
    let message = format!("{number} paths end in {path}, so {} cannot be checked", test.title());
    let mut finding = RULE.finding(test.selected.location(), test.name, message).label("selected here");
    for file in repeated.iter().flat_map(|(_, matches)| matches.iter().take(MOST_LABELS)) {
        finding = finding.related(Location::of_file(file), "one of the matches");
    }
    findings.push(finding.help("remove the files of other runs, or name a narrower --artifact-directory"));
}

fn run(tests: &[Test<'_>], findings: &mut Vec<Finding>) {
    let mut owners: IndexMap<Identity, Vec<(&Test<'_>, &Report)>> = IndexMap::new();
    for (test, report) in tests.iter().filter_map(|test| Some((test, test.observed.offline.report()?))) {
        owners.entry(report.identity).or_default().push((test, report));
    }
    for (identity, owners) in owners {
        let [(first, _), (second, _), others @ ..] = &owners[..] else { continue };
        let message = format!(
            "{} has the same code object as {}, so one program's translation stands in for another's",
            second.title(),
            with_others(first, others.len())
        );
        let mut finding =
            RULE.finding(second.selected.location(), identity.to_string(), message).label("selected here");
        for (test, report) in owners.iter().take(MOST_LABELS) {
            finding = finding.related(report.identity_at.clone(), format!("the code object of {}", test.title()));
        }
        findings.push(finding.help("build each test from its own source, or remove the copy"));
    }
}
