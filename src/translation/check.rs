//! One check of the family: choose the pairs, run the rules, and tell new from old.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::layout::Layout;
use super::pair::{Pair, Side};
use super::rules::{self, selection_shrunk};
use crate::failure::Result;
use crate::lint::{Finding, Job, Outcome, baseline};
use crate::snapshot::{Base, Snapshot, fetch, path};

pub fn run(job: &Job<'_>) -> Result<Outcome> {
    let touched: BTreeSet<Layout> = layouts(job, job.leads()?.iter().map(String::as_str)).collect();
    if touched.is_empty() {
        return Ok(Outcome::default());
    }
    let (pairs, mut outcomes) = check_all(&touched, job.files)?;
    let mut shrunk: Option<Vec<Finding>> = None;
    for base in job.bases {
        let past = Past::read(job, *base, &touched)?;
        for (pair, outcome) in pairs.iter().zip(&mut outcomes) {
            past.mark_existing(pair, &mut outcome.findings);
        }
        // In a merge, a test that one parent lacks was dropped by that parent.
        let mut lost = selection_shrunk::between(&past.pairs, &pairs);
        if let Some(earlier) = shrunk {
            let names: HashSet<&str> = lost.iter().map(|finding| finding.subject.as_str()).collect();
            lost = earlier.into_iter().filter(|finding| names.contains(finding.subject.as_str())).collect();
        }
        shrunk = Some(lost);
    }

    let is_selected = |layout: &Layout| layout.paths().iter().any(|path| job.selection.contains(path));
    let mut all = Outcome::default();
    for (_, outcome) in touched.iter().zip(outcomes).filter(|(layout, _)| is_selected(layout)) {
        all.absorb(outcome);
    }
    let is_asked_for = |finding: &Finding| layouts(job, [finding.primary.at.path()]).any(|layout| is_selected(&layout));
    all.findings.extend(shrunk.into_iter().flatten().filter(is_asked_for));
    Ok(all)
}

fn layouts<'a>(job: &Job<'_>, paths: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = Layout> {
    let layout = |path| Layout::of(path, &job.config.top_name).filter(|_| !job.config.excludes(path));
    paths.into_iter().filter_map(layout)
}

/// Each layout's pair and outcome, in their order.
fn check_all(layouts: &BTreeSet<Layout>, files: &dyn Snapshot) -> Result<(Vec<Pair>, Vec<Outcome>)> {
    let slots: Vec<_> = layouts.iter().map(|layout| layout.slots(files)).collect::<Result<_>>()?;
    fetch(slots.iter().flatten().filter_map(|slot| slot.file.as_ref()))?;
    let check = |slots| {
        let mut outcome = Outcome::default();
        let pair = Pair::load(slots, &mut outcome);
        rules::check_files(&pair, &mut outcome.findings);
        (pair, outcome)
    };
    Ok(slots.into_iter().map(check).unzip())
}

/// The pairs of one base that differ from those after the change.
struct Past {
    pairs: Vec<Pair>,
    /// The findings in each file that the base has.
    findings: HashMap<String, Vec<Finding>>,
    /// The paths that hold no file after the change.
    gone: HashSet<String>,
}

impl Past {
    fn read(job: &Job<'_>, base: Base<'_>, touched: &BTreeSet<Layout>) -> Result<Self> {
        // In a merge, a pair may have come from a place that only this parent has.
        let differing = layouts(job, base.changed_paths()).chain(touched.iter().cloned()).collect();
        let (pairs, outcomes) = check_all(&differing, &base.files)?;
        let mut past = Self { pairs, findings: HashMap::default(), gone: HashSet::default() };
        for slot in past.pairs.iter().flat_map(|pair| &pair.sides).map(|side| &side.slot) {
            if slot.file.is_some() {
                past.findings.insert(slot.path.clone(), Vec::new());
                if job.files.file(&slot.path)?.is_none() {
                    past.gone.insert(slot.path.clone());
                }
            }
        }
        for finding in outcomes.into_iter().flat_map(|outcome| outcome.findings) {
            past.findings.entry(finding.primary.at.path().to_owned()).or_default().push(finding);
        }
        Ok(past)
    }

    fn mark_existing(&self, pair: &Pair, findings: &mut [Finding]) {
        findings.sort_by(|a, b| a.primary.at.path().cmp(b.primary.at.path()));
        for in_file in findings.chunk_by_mut(|a, b| a.primary.at.path() == b.primary.at.path()) {
            let side = pair.sides.iter().find(|side| side.slot.path == in_file[0].primary.at.path());
            let old = |side: &Side| self.findings.get(&side.slot.path);
            if let Some(old) = side.and_then(|side| old(side).or_else(|| old(self.origin(side)?))) {
                baseline::mark_existing(in_file, old);
            }
        }
    }

    /// The deleted file that the added `side` most likely is, moved.
    fn origin(&self, side: &Side) -> Option<&Side> {
        let bytes = |side: &Side| side.slot.file.as_ref()?.read().ok();
        let (content, entries) = (bytes(side), side.entries());
        let likeness = |former: &Side| {
            let shared = former.listed().filter(|entry| entries.contains_key(entry.name)).count();
            (bytes(former) == content, shared, path::name(&former.slot.path) == path::name(&side.slot.path))
        };
        let formers = self.pairs.iter().filter_map(|pair| pair.side(side.slot.kind));
        let candidates = formers.filter(|former| self.gone.contains(&former.slot.path));
        let rated = candidates.map(|former| (likeness(former), former));
        rated.filter(|(likeness, _)| *likeness != (false, 0, false)).max_by_key(|rated| rated.0).map(|rated| rated.1)
    }
}
