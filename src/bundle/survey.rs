//! Chooses and reads the bundles that a job is about, their neighbours, and what they were before.

use std::collections::BTreeSet;
use std::mem::take;

use foldhash::{HashMap, HashMapExt, HashSet};
use rayon::prelude::*;

use super::layout::{Finder, Layout};
use super::lineage::Lineage;
use super::migration::{CensusFile, Migration};
use super::neighbours::{Neighbourhood, summarize_others};
use super::scope::{Scope, TestRef};
use super::summary::{Reading, Summary};
use crate::failure::Result;
use crate::lint::{Job, Outcome};
use crate::snapshot::{Base, fetch};

pub struct Survey<'a> {
    job: &'a Job<'a>,
    reading: Reading<'a>,
    /// Every bundle of the roots concerned.
    layouts: Vec<Layout>,
    pasts: Vec<Past<'a>>,
    /// The selected bundles, then their neighbours.
    pub bundles: Vec<Summary>,
    selected: usize,
    has_all_bundles: bool,
    pub lineages: Vec<Lineage>,
    pub migration: Migration,
    /// What went wrong outside the selected bundles.
    pub outcome: Outcome,
}

/// The bundle roots that the job touches.
pub fn roots(job: &Job<'_>) -> Result<BTreeSet<String>> {
    let leads = job.leads()?;
    Finder::new(job.config, &leads).roots(job.files, &leads)
}

impl<'a> Survey<'a> {
    /// `None` if the job touches no bundle. With `with_history`, the base is traced at once.
    pub fn take(job: &'a Job<'a>, reading: Reading<'a>, with_history: bool) -> Result<Option<Self>> {
        let mut leads = job.leads()?;
        // In a merge, a bundle may have come from a root that only the other parent has.
        leads.extend(job.bases.iter().skip(1).flat_map(|base| base.changed_paths()).map(str::to_owned));
        let finder = Finder::new(job.config, &leads);
        let mut roots = finder.roots(job.files, &leads)?;
        let census = CensusFile::of(job)?;
        if roots.is_empty() && !census.is_lead {
            return Ok(None);
        }
        // An empty `--bundle-dir` is still the root that was asked about.
        let named = job.config.bundle_roots.iter().map(|(root, _)| root);
        roots.extend(named.filter(|root| census.is_lead && job.selection.contains(root)).cloned());
        if census.is_lead && (roots.is_empty() || !job.bases.is_empty()) {
            roots.extend(finder.all_roots(job.files)?);
        }
        let mut outcome = Outcome::default();
        let covers_a_root = roots.iter().any(|root| job.selection.contains(root));
        let (files, bases) = (job.files, job.bases);
        let past = |base: &Base<'a>| Ok(Past::new(*base, finder.bundles(&base.files, &roots)?));
        let (layouts, pasts) =
            rayon::join(|| finder.bundles(files, &roots), || bases.iter().map(past).collect::<Result<_>>());
        let mut survey = Self {
            job,
            reading: Reading { with_draws: job.config.capture_dir.is_some(), ..reading },
            layouts: layouts?,
            pasts: pasts?,
            bundles: Vec::new(),
            selected: 0,
            has_all_bundles: false,
            lineages: Vec::new(),
            migration: Migration::load(job, &census, covers_a_root, &mut outcome)?,
            outcome,
        };
        let with_history = !job.bases.is_empty() && (with_history || survey.migration.is_given());
        survey.read(with_history)?;
        if with_history {
            survey.trace()?;
        }
        Ok(Some(survey))
    }

    fn is_selected(&self, layout: &Layout) -> bool {
        let past = self.pasts.first();
        let former = past.and_then(|past| past.layouts.get(&layout.key));
        let mut files = layout.files().chain(former.into_iter().flat_map(Layout::files));
        past.is_none_or(|past| past.differs(layout)) && files.any(|file| self.job.selection.contains(file.path()))
    }

    fn read(&mut self, with_history: bool) -> Result<()> {
        let (selected, others): (Vec<&Layout>, Vec<&Layout>) =
            self.layouts.iter().partition(|layout| self.is_selected(layout));
        let past = self.pasts.first().filter(|_| with_history);
        let former = past.map(|past| past.former(&self.layouts, selected.iter().copied())).unwrap_or_default();
        let mut bundles = summarize(&[&*selected, &*former].concat(), self.reading)?;
        let former = bundles.split_off(selected.len());

        let is_reconciled = self.migration.is_given()
            && (past.is_none()
                || self.migration.former_censuses.is_some()
                || placements(&bundles) != placements(&former));
        let neighbourhood = (!is_reconciled).then(|| Neighbourhood::of(&bundles, &former));
        if is_reconciled {
            fetch(others.iter().flat_map(|layout| layout.files()))?;
        }
        let neighbours = summarize_others(&others, neighbourhood.as_ref(), self.reading.with_draws, &mut self.outcome);
        (self.selected, self.has_all_bundles) = (bundles.len(), is_reconciled);
        bundles.extend(neighbours);
        self.bundles = bundles;
        if let Some(past) = self.pasts.first_mut() {
            past.read.extend(former.into_iter().map(|bundle| (bundle.layout.key.clone(), bundle)));
        }
        Ok(())
    }

    /// Reads the bases, and works out what each bundle and test was there.
    pub fn trace(&mut self) -> Result<()> {
        let trace = |past: &mut Past<'_>| past.trace(&self.layouts, &self.bundles, self.reading);
        self.lineages = self.pasts.iter_mut().map(trace).collect::<Result<_>>()?;
        Ok(())
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope {
            bundles: &self.bundles,
            selected: self.selected,
            selection: self.job.selection,
            has_all_bundles: self.has_all_bundles,
            is_change: !self.pasts.is_empty(),
            lineages: &self.lineages,
            migration: &self.migration,
        }
    }
}

/// Nobody needs to wait while tens of thousands of records are freed.
impl Drop for Survey<'_> {
    fn drop(&mut self) {
        let held =
            (take(&mut self.bundles), take(&mut self.lineages), take(&mut self.migration), take(&mut self.layouts));
        rayon::spawn(move || drop(held));
    }
}

fn summarize(layouts: &[&Layout], reading: Reading<'_>) -> Result<Vec<Summary>> {
    fetch(layouts.iter().flat_map(|layout| layout.files()))?;
    // One bundle to a task, since their sizes differ a thousandfold.
    Ok(layouts.par_iter().with_max_len(1).map(|layout| Summary::of(layout, reading)).collect())
}

/// Which C++ tests are placed in which tier. A change that keeps this needs no look at the whole tree.
fn placements(bundles: &[Summary]) -> Vec<(&str, Option<&str>)> {
    let mut placements: Vec<_> =
        TestRef::all_in(bundles).filter_map(|test| Some((test.cpp_source()?, test.tier()))).collect();
    placements.sort_unstable();
    placements
}

/// The bundles of one base, by key.
struct Past<'a> {
    base: Base<'a>,
    layouts: HashMap<String, Layout>,
    /// Those that have been read already.
    read: HashMap<String, Summary>,
}

impl<'a> Past<'a> {
    fn new(base: Base<'a>, layouts: Vec<Layout>) -> Self {
        let layouts = layouts.into_iter().map(|layout| (layout.key.clone(), layout)).collect();
        Self { base, layouts, read: HashMap::new() }
    }

    fn differs(&self, layout: &Layout) -> bool {
        layout.files().any(|file| self.base.is_changed(file.path()))
            || self.layouts.get(&layout.key).is_none_or(|former| !former.has_same_paths(layout))
    }

    /// This base's version of `changed`, and its bundles that `present` lacks.
    fn former<'l>(&self, present: &[Layout], changed: impl Iterator<Item = &'l Layout>) -> Vec<&Layout> {
        let changed: HashSet<&str> = changed.map(|layout| &*layout.key).collect();
        let present: HashSet<&str> = present.iter().map(|layout| &*layout.key).collect();
        let is_needed = |former: &&Layout| changed.contains(&*former.key) || !present.contains(&*former.key);
        self.layouts.values().filter(is_needed).collect()
    }

    fn trace(&mut self, present: &[Layout], bundles: &[Summary], reading: Reading<'_>) -> Result<Lineage> {
        let differs: Vec<bool> = bundles.iter().map(|bundle| self.differs(&bundle.layout)).collect();
        let changed = bundles.iter().zip(&differs).filter(|(_, differs)| **differs).map(|(bundle, _)| &bundle.layout);
        let mut unread = self.former(present, changed);
        unread.retain(|layout| !self.read.contains_key(&layout.key));
        let mut before = summarize(&unread, reading)?;
        before.extend(self.read.drain().map(|(_, bundle)| bundle));
        before.sort_unstable_by(|a, b| a.layout.key.cmp(&b.layout.key));
        Ok(Lineage::trace(bundles, &differs, before))
    }
}
