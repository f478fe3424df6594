use super::Check;
use crate::bundle::layout::TIERS;
use crate::bundle::loose::Hosts;
use crate::bundle::model::Bundle;
use crate::bundle::scope::{Scope, TestRef};
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{quote, suggest};

static RULE: Rule = Rule {
    name: "stray-file",
    level: Level::Warning,
    summary: "A file lies where no lane runs or reads it",
    finds: "A graph below a sweep's folder that fits no sweep, a `.meta.json` without its graph, and \
            a bundle outside the tiers `quick`, `standard`, `comprehensive` and `full`.",
    cost: "The file looks like a test, or part of one, but nothing runs it and CI stays green.",
    remedy: "Move the file to where it belongs, or delete it.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { bundle, scope, ..Check::of(&RULE) };

const HIDDEN: &str = "lies below a sweep's folder, where the loader does not look, so it never runs";
const MOVE_OUT: &str = "move it to a folder of its own, or delete it";

fn bundle(bundle: &Bundle<'_>, findings: &mut Vec<Finding>) {
    let layout = bundle.layout;
    let mut report = |file, subject: &str, message: String, help: &str| {
        findings.push(RULE.finding(Location::of_file(file), subject, message).help(help));
    };
    match (&layout.graph, &layout.metadata, layout.tier.as_deref()) {
        (None, Some(metadata), _) => {
            let message = "no graph belongs to this metadata, so nothing reads it".to_owned();
            report(metadata, "orphan", message, "name it `X.meta.json` beside its graph `X.json`, or delete it");
        }
        (Some(file), ..) if layout.hidden_by.is_some() && bundle.graph.is_none() => {
            report(file, "below a sweep", format!("this file is not valid UTF-8 JSON and {HIDDEN}"), MOVE_OUT);
        }
        (Some(file), _, Some("")) if !layout.is_sweep() && bundle.holds_graph() => {
            let message =
                "this graph lies directly in the bundle root, so no lane runs it and newer loaders stop".to_owned();
            report(file, "in the root", message, "move it below a tier, such as `quick/`");
        }
        (Some(file), _, Some(tier)) if layout.runs() && !tier.is_empty() && !TIERS.contains(&tier) => {
            let message = format!("{} is not a tier, so no lane runs this bundle", quote(tier));
            report(layout.sweep.as_ref().unwrap_or(file), "unknown tier", message, &suggest(tier, &TIERS));
        }
        _ => {}
    }
}

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let hidden: Vec<TestRef<'_>> =
        scope.single_graphs().filter(|test| scope.is_selected(*test) && !test.layout().runs()).collect();
    if hidden.is_empty() {
        return Vec::new();
    }
    let hosts = Hosts::among(scope.bundles.iter().enumerate());
    let finding = |test: TestRef<'_>| {
        let existing =
            scope.lineages.iter().any(|lineage| lineage.ancestor(test).is_some_and(|old| !old.layout().runs()));
        let finding = RULE.finding(test.record().at.clone(), "below a sweep", format!("{} {HIDDEN}", test.title()));
        finding.label("never runs").help(MOVE_OUT).existing(existing)
    };
    // One that fits a sweep is `loose-graph`.
    hidden.into_iter().filter(|test| hosts.first_for(test.bundle).is_none()).map(finding).collect()
}
