//! Whether a bundle is new, so that a fix cannot change what a committed test does.

use foldhash::HashSet;

use super::layout::{Finder, Layout};
use super::neighbours::{Neighbourhood, summarize_others};
use super::scope::TestRef;
use super::summary::Summary;
use crate::failure::Result;
use crate::lint::{Job, Outcome};
use crate::snapshot::{Edge, path};

/// For each of `bundles`, whether git is there and holds none of its tests at any path.
pub fn are_new(job: &Job<'_>, bundles: &[&Summary]) -> Result<Vec<bool>> {
    let Some(commits) = (job.committed)()? else { return Ok(vec![false; bundles.len()]) };
    // These commits say nothing of a submodule or a nested clone.
    let mut nested = job.files.edges();
    nested.retain(|(_, edge)| *edge == Edge::Repository);
    let is_ours = |bundle: &&Summary| nested.iter().all(|(top, _)| path::below(&bundle.layout.key, top).is_none());
    let mut are_new: Vec<bool> = bundles.iter().map(is_ours).collect();
    for commit in commits {
        for (bundle, is_new) in bundles.iter().zip(&mut are_new) {
            if let Some(file) = bundle.layout.sweep.as_ref().or(bundle.layout.graph.as_ref()) {
                *is_new &= commit.file(file.path())?.is_none();
            }
        }
        if !are_new.contains(&true) {
            break;
        }
        let finder = Finder::new(job.config, &[]);
        let layouts = finder.bundles_excluded_or_not(&*commit, &finder.all_roots(&*commit)?)?;
        let open = bundles.iter().zip(&are_new).filter(|(_, is_new)| **is_new).map(|(bundle, _)| *bundle);
        let mut outcome = Outcome::default();
        let layouts: Vec<&Layout> = layouts.iter().collect();
        let committed = summarize_others(&layouts, Some(&Neighbourhood::around(open)), false, &mut outcome);
        let known: HashSet<_> =
            TestRef::all_in(&committed).filter_map(|test| Some(test.record().identity?.without_golden())).collect();
        let is_certain = outcome.not_compared == 0 && outcome.failures.is_empty();
        for (bundle, is_new) in bundles.iter().zip(&mut are_new) {
            let mut identities = bundle.tests.iter().filter_map(|test| test.identity);
            *is_new &= is_certain && !identities.any(|identity| known.contains(&identity.without_golden()));
        }
    }
    Ok(are_new)
}
