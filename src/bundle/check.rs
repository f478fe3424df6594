//! One check of the bundle family: choose the bundles, run the rules, and tell new from old.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::layout::{Finder, Layout};
use super::lineage::Lineage;
use super::neighbours::Neighbourhood;
use super::rules::{self, Check};
use super::scope::Scope;
use super::summary::Summary;
use crate::failure::Result;
use crate::lint::{Finding, Job, Outcome, baseline};
use crate::snapshot::{Base, fetch};

/// The bundle roots that the job touches.
pub fn roots(job: &Job<'_>) -> Result<BTreeSet<String>> {
    let leads = job.leads()?;
    Finder::new(job.config, &leads).roots(job.files, &leads)
}

pub fn run(job: &Job<'_>) -> Result<Outcome> {
    let mut leads = job.leads()?;
    // In a merge, a bundle may have come from a root that only the other parent has.
    leads.extend(job.bases.iter().skip(1).flat_map(|base| base.changed_paths()).map(str::to_owned));
    let finder = Finder::new(job.config, &leads);
    let roots = finder.roots(job.files, &leads)?;
    if roots.is_empty() {
        return Ok(Outcome::default());
    }
    let layouts = finder.bundles(job.files, &roots)?;
    let pasts = job.bases.iter().map(|base| Ok(Past::new(*base, finder.bundles(&base.files, &roots)?)));
    let pasts: Vec<Past<'_>> = pasts.collect::<Result<_>>()?;
    let (selected, others): (Vec<&Layout>, Vec<&Layout>) =
        layouts.iter().partition(|layout| is_selected(job, layout, pasts.first()));

    let checks: Vec<&Check> = rules::ALL.iter().copied().filter(|check| job.config.is_on(check.rule)).collect();
    let mut outcome = Outcome::default();
    let mut bundles = summarize(&selected, &checks)?;
    let neighbours = Neighbourhood::of(&bundles).summarize(&others, &mut outcome);
    bundles.extend(neighbours);

    let mut scope = Scope { bundles: &bundles, selected: selected.len(), is_change: !pasts.is_empty(), lineages: &[] };
    outcome.findings = compare(&scope, &checks);
    let mut lineages = Vec::new();
    if !pasts.is_empty() && (!outcome.findings.is_empty() || bundles.iter().any(has_findings)) {
        lineages = pasts.iter().map(|past| past.trace(&layouts, &bundles, &checks)).collect::<Result<_>>()?;
        scope.lineages = &lineages;
        outcome.findings = compare(&scope, &checks);
    }
    for (number, mut bundle) in bundles.into_iter().enumerate() {
        for lineage in &lineages {
            mark_existing(&mut bundle.outcome.findings, number, lineage);
        }
        outcome.absorb(bundle.outcome);
    }
    Ok(outcome)
}

fn is_selected(job: &Job<'_>, layout: &Layout, past: Option<&Past<'_>>) -> bool {
    let former = past.and_then(|past| past.layouts.get(&layout.key));
    past.is_none_or(|past| past.differs(layout))
        && layout
            .files()
            .chain(former.into_iter().flat_map(Layout::files))
            .any(|file| job.selection.contains(file.path()))
}

fn summarize(layouts: &[&Layout], checks: &[&Check]) -> Result<Vec<Summary>> {
    fetch(layouts.iter().flat_map(|layout| layout.files()))?;
    // One bundle to a task, since their sizes differ a thousandfold.
    Ok(layouts.par_iter().with_max_len(1).map(|layout| Summary::of(layout, checks)).collect())
}

fn has_findings(bundle: &Summary) -> bool {
    !bundle.outcome.findings.is_empty()
}

fn compare(scope: &Scope<'_>, checks: &[&Check]) -> Vec<Finding> {
    checks.par_iter().with_max_len(1).flat_map_iter(|check| (check.scope)(scope)).collect()
}

fn mark_existing(findings: &mut [Finding], number: usize, lineage: &Lineage) {
    if let Some(before) = lineage.predecessor(number) {
        baseline::mark_existing(findings, &before.outcome.findings);
    } else if !lineage.differs(number) {
        for finding in findings {
            finding.existing = true;
        }
    }
}

/// The bundles of one base, by key.
struct Past<'a> {
    base: Base<'a>,
    layouts: HashMap<String, Layout>,
}

impl<'a> Past<'a> {
    fn new(base: Base<'a>, layouts: Vec<Layout>) -> Self {
        Self { base, layouts: layouts.into_iter().map(|layout| (layout.key.clone(), layout)).collect() }
    }

    fn differs(&self, layout: &Layout) -> bool {
        layout.files().any(|file| self.base.is_changed(file.path()))
            || self.layouts.get(&layout.key).is_none_or(|former| !former.has_same_paths(layout))
    }

    /// Reads the base's version of those of `bundles` that differ, and the bundles that are gone.
    fn trace(&self, layouts: &[Layout], bundles: &[Summary], checks: &[&Check]) -> Result<Lineage> {
        let differs: Vec<bool> = bundles.iter().map(|bundle| self.differs(&bundle.layout)).collect();
        let changed = bundles.iter().zip(&differs).filter(|(_, differs)| **differs);
        let changed: HashSet<&str> = changed.map(|(bundle, _)| &*bundle.layout.key).collect();
        let present: HashSet<&str> = layouts.iter().map(|layout| &*layout.key).collect();
        let is_needed = |former: &&Layout| changed.contains(&*former.key) || !present.contains(&*former.key);
        let mut former: Vec<&Layout> = self.layouts.values().filter(is_needed).collect();
        former.sort_unstable_by_key(|layout| &layout.key);
        let checks = if bundles.iter().any(has_findings) { checks } else { &[] };
        Ok(Lineage::trace(bundles, &differs, summarize(&former, checks)?))
    }
}
