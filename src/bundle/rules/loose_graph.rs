use foldhash::HashSet;
use rayon::prelude::*;

use super::Check;
use crate::bundle::loose::Hosts;
use crate::bundle::scope::{Scope, TestRef};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "loose-graph",
    level: Level::Warning,
    summary: "A single graph fits an existing sweep",
    finds: "A single graph, or one lying in a sweep's folder, that a sweep of its tier could hold as a \
            case without any change to the template. Graphs with golden data, claims, \
            `expected_rejection` or `standalone_reason` are left alone, as are generated sweeps \
            (`import_mode`).",
    cost: "In a sweep's folder the graph never runs. Elsewhere it repeats the whole topology for one shape.",
    remedy: "Make it a case of that sweep, or say why not with `standalone_reason` in its metadata.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { scope, ..Check::of(&RULE) };

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let graphs: Vec<TestRef<'_>> = scope.single_graphs().filter(|test| test.bundle.is_open).collect();
    if graphs.is_empty() {
        return Vec::new();
    }
    let hosts = Hosts::among(scope.bundles.iter().enumerate());
    let former_hosts: Vec<Hosts<'_>> =
        scope.lineages.iter().map(|lineage| Hosts::among(lineage.bundles(scope.bundles))).collect();
    let tests: HashSet<_> = scope
        .tests()
        .filter(|test| test.layout().is_sweep())
        .filter_map(|test| Some((test.record().identity.as_ref()?, test.tier())))
        .collect();
    let finding = |&test: &TestRef<'_>| {
        let is_a_case_already =
            test.record().identity.as_ref().is_some_and(|identity| tests.contains(&(identity, test.tier())));
        // A copy that runs is `duplicate-case`.
        if is_a_case_already && test.layout().runs() {
            return None;
        }
        let (number, host) = hosts.first_for(test.bundle)?;
        let mut bases = scope.lineages.iter().zip(&former_hosts);
        let existing = bases.any(|(lineage, hosts)| {
            lineage
                .ancestor(test)
                .is_some_and(|old| old.layout().runs() == test.layout().runs() && hosts.first_for(old.bundle).is_some())
        });
        let sweep = quote(host.layout.below_root());
        let cost = if test.layout().runs() {
            "it repeats that topology for one shape"
        } else {
            "lying in a sweep's folder, it never runs"
        };
        let help = if is_a_case_already {
            "delete the file; this test is a case already"
        } else {
            "make it a case of that sweep, or set `standalone_reason` in its metadata"
        };
        let finding =
            RULE.finding(test.record().at.clone(), "loose", format!("{} fits the sweep {sweep}; {cost}", test.title()));
        let template = host.graph.as_ref()?.root();
        let finding = finding
            .label("this graph")
            .related(template.get("name").unwrap_or(template).location(), "fits this template");
        (scope.is_selected(test) || number < scope.selected && scope.is_change)
            .then(|| finding.help(help).existing(existing))
    };
    graphs.par_iter().filter_map(finding).collect()
}
