use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Check;
use crate::bundle::edit::{Extension, Incoming};
use crate::bundle::layout::{Layout, sanitize};
use crate::bundle::loose::Hosts;
use crate::bundle::scope::{Scope, TestRef};
use crate::bundle::summary::{Reading, Summary};
use crate::document::Document;
use crate::lint::{FileChange, Finding, Fix, Level, Outcome, Plan, Refusal, Rule, Runs, Safety};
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
    fix: Some(
        "Appends the graph to that sweep with all its metadata, and removes its files. It never appends a \
         duplicate. Safe if the graph is new; otherwise it renames a test that filters may name, and is unsafe.",
    ),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { scope, is_safe_if_new: true, ..Check::of(&RULE) };

fn scope(scope: &Scope<'_>) -> Vec<Finding> {
    let graphs: Vec<TestRef<'_>> = scope.single_graphs().filter(|test| test.bundle.is_open).collect();
    if graphs.is_empty() {
        return Vec::new();
    }
    let hosts = Hosts::among(scope.bundles.iter().enumerate());
    let mut loose: Vec<_> =
        graphs.par_iter().filter_map(|graph| Some((*graph, hosts.first_for(graph.bundle)?))).collect();
    loose.retain(|(graph, (host, _))| scope.is_selected(*graph) || scope.is_change && *host < scope.selected);
    if loose.is_empty() {
        return Vec::new();
    }
    let former_hosts: Vec<Hosts<'_>> =
        scope.lineages.iter().map(|lineage| Hosts::among(lineage.bundles(scope.bundles))).collect();
    let originals = originals(scope);
    let layouts: Arc<HashMap<String, Layout>> =
        Arc::new(loose.iter().map(|(graph, _)| (graph.layout().key.clone(), graph.layout().clone())).collect());
    let mut twins: HashMap<&str, Vec<&Summary>> = HashMap::default();
    for bundle in scope.bundles.iter().filter(|bundle| bundle.layout.runs()) {
        twins.entry(bundle.layout.below_tier()).or_default().push(bundle);
    }
    let mut fixes = HashMap::default();
    let mut findings = Vec::new();
    for (graph, (number, host)) in loose {
        let original = originals.get(&graph.number);
        // A copy that runs in the same tier is `duplicate-case`.
        if original
            .is_some_and(|original| graph.layout().runs() && original.tier() == graph.tier() && original.equals(graph))
        {
            continue;
        }
        let existing = scope.lineages.iter().zip(&former_hosts).any(|(lineage, hosts)| {
            lineage.ancestor(graph).is_some_and(|old| {
                old.layout().runs() == graph.layout().runs() && hosts.first_for(old.bundle).is_some()
            })
        });
        let finding = finding(graph, host).existing(existing);
        findings.push(if let Some(original) = original {
            finding.help(format!("delete it; {} is the same test", original.title_for(graph)))
        } else {
            let twins = twins.get(host.layout.below_tier()).map_or(&[][..], Vec::as_slice);
            let mut fix: Fix = fixes.entry(number).or_insert_with(|| fix(host, twins, &layouts)).clone();
            let mut site = graph.bundle.site();
            site.files.extend(fix.site.files.iter().cloned());
            fix.site = Arc::new(site);
            finding.help("set `standalone_reason` in its metadata, or make it a case of that sweep").fix(fix)
        });
    }
    findings
}

/// For each single graph that repeats another test, by the number of its bundle, that test.
fn originals<'a>(scope: &Scope<'a>) -> HashMap<usize, TestRef<'a>> {
    let mut originals = HashMap::default();
    for mut group in scope.groups(TestRef::all_in(scope.bundles), |test| Some(test.record().identity?.without_golden()))
    {
        group.sort_by_key(|test| (!test.layout().is_sweep(), !test.layout().runs()));
        for copy in group[1..].iter().filter(|copy| !copy.layout().is_sweep()) {
            let earlier = group.iter().take_while(|test| test.number != copy.number);
            originals.insert(copy.number, earlier.copied().find(|test| test.tier() == copy.tier()).unwrap_or(group[0]));
        }
    }
    originals
}

fn finding(graph: TestRef<'_>, host: &Summary) -> Finding {
    let cost = if graph.layout().runs() {
        "it repeats that topology for one shape"
    } else {
        "lying in a sweep's folder, it never runs"
    };
    let message = format!("{} fits the sweep {}; {cost}", graph.title(), quote(host.layout.below_root()));
    let finding = RULE.finding(graph.record().at.clone(), "loose", message).label("this graph");
    match host.graph.as_ref().map(Document::root) {
        Some(template) => finding.related(template.get("name").unwrap_or(template).location(), "fits this template"),
        None => finding,
    }
}

/// One fix for all graphs that go to `host`. Its `twins` have its path in any tier, and so share its ids.
fn fix(host: &Summary, twins: &[&Summary], graphs: &Arc<HashMap<String, Layout>>) -> Fix {
    let taken: HashSet<String> = twins.iter().flat_map(|twin| &twin.tests).map(|test| sanitize(&test.id)).collect();
    let (layout, graphs) = (host.layout.clone(), Arc::clone(graphs));
    Fix {
        safety: Safety::Unsafe,
        batch: layout.key.clone(),
        site: Arc::new(host.site()),
        planner: Arc::new(move |findings| {
            let graphs = findings.iter().filter_map(|finding| graphs.get(finding.primary.at.path()));
            append(&layout, graphs, taken.clone())
        }),
    }
}

fn append<'a>(
    host: &Layout,
    graphs: impl Iterator<Item = &'a Layout>,
    mut taken: HashSet<String>,
) -> Result<Plan, Refusal> {
    let mut sweep =
        Extension::of(&Summary::of(host, Reading::default())).ok_or("the sweep has other faults to mend first")?;
    let (mut removals, mut done) = (Vec::new(), Vec::new());
    for graph in graphs {
        let id =
            Incoming::load(graph, &mut Outcome::default()).and_then(|incoming| sweep.append(&incoming, &mut taken));
        let id = id.ok_or_else(|| format!("{} has an unknown key that may hold a UID", quote(graph.stem())))?;
        done.push(format!("appended it to {} as case {}", quote(host.below_root()), quote(&id)));
        removals.extend(graph.files().map(FileChange::remove));
    }
    Ok(Plan { changes: sweep.finish()?.into_iter().chain(removals).collect(), done })
}
