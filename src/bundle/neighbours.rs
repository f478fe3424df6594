//! Picks the bundles that could clash with the ones being checked, without opening a sweep.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::layout::Layout;
use super::model::placeholder_path;
use super::summary::{Reading, Summary};
use crate::document::{Document, Node, Syntax};
use crate::lint::{Outcome, load};

/// The parts of a graph that no patch can change, hashed. A placeholder is `None`.
///
/// Tensors and ports are not among them, since a case may add, drop and rewire those.
#[derive(PartialEq, Eq, Hash)]
pub enum Outline {
    Any,
    Parts(Vec<Option<u64>>),
}

impl Outline {
    pub fn of(graph: &Document) -> Self {
        let root = graph.root();
        let Some(nodes) = root.get("nodes").filter(|nodes| placeholder_path(*nodes).is_none()) else {
            return Self::Any;
        };
        let part = |holder: Node<'_>, key| {
            let value = holder.get(key).unwrap_or(holder);
            placeholder_path(value).is_none().then(|| FixedState::default().hash_one(value.as_str()))
        };
        let own = ["name", "compute_data_type", "io_data_type", "intermediate_data_type"].map(|key| part(root, key));
        let of_nodes = nodes.items().flat_map(|node| ["type", "name", "compute_data_type"].map(|key| part(node, key)));
        Self::Parts(own.into_iter().chain(of_nodes).collect())
    }

    pub fn could_match(&self, other: &Self) -> bool {
        let (Self::Parts(ours), Self::Parts(theirs)) = (self, other) else { return true };
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.is_none() || b.is_none() || a == b)
    }
}

/// What another bundle must share with one of these to be worth reading.
#[derive(Default)]
pub struct Neighbourhood<'a> {
    suites: HashSet<String>,
    places: HashSet<&'a str>,
    outlines: HashSet<Outline>,
    /// The folders below a tier in which a new sweep may be made, or another tier's twin may lie.
    operations: HashSet<&'a str>,
}

/// Reads those of `others` that lie in `neighbourhood`, or all. What could not be read is added to `outcome`.
pub fn summarize_others(
    others: &[&Layout],
    neighbourhood: Option<&Neighbourhood<'_>>,
    with_draws: bool,
    outcome: &mut Outcome,
) -> Vec<Summary> {
    if neighbourhood.is_some_and(|neighbourhood| neighbourhood.suites.is_empty() && neighbourhood.outlines.is_empty()) {
        return Vec::new();
    }
    let read = |layout: &&Layout| {
        let mut attempt = Outcome::default();
        let is_wanted = neighbourhood.is_none_or(|neighbourhood| neighbourhood.includes(layout, &mut attempt));
        let mut summary = is_wanted.then(|| Summary::of(layout, Reading { checks: &[], with_draws }));
        (summary.as_mut().map_or(attempt, |summary| std::mem::take(&mut summary.outcome)), summary)
    };
    let (attempts, summaries): (Vec<Outcome>, Vec<Option<Summary>>) =
        others.par_iter().with_max_len(4).map(read).unzip();
    for attempt in attempts {
        outcome.not_compared += attempt.not_compared;
        outcome.failures.extend(attempt.failures);
    }
    summaries.into_iter().flatten().collect()
}

impl<'a> Neighbourhood<'a> {
    /// Around `bundles`, and around those of their `former` versions whose tests may live on elsewhere.
    pub fn of(bundles: &'a [Summary], former: &'a [Summary]) -> Self {
        let tests = |bundle: &'a Summary| bundle.tests.iter().filter_map(|test| test.identity.as_ref());
        let present: HashSet<_> = bundles.iter().filter(|_| !former.is_empty()).flat_map(tests).collect();
        let bereft = former.iter().filter(|bundle| !tests(bundle).all(|test| present.contains(test)));
        Self::around(bundles.iter().filter(|bundle| !bundle.tests.is_empty()).chain(bereft))
    }

    /// Around graphs that are not in the tree yet, each with the name of its operation's folder.
    pub fn for_import(graphs: impl Iterator<Item = (&'a Document, &'a str)>) -> Self {
        let (outlines, operations) = graphs.map(|(graph, operation)| (Outline::of(graph), operation)).unzip();
        Self { outlines, operations, ..Self::default() }
    }

    pub fn around(bundles: impl Iterator<Item = &'a Summary>) -> Self {
        let mut neighbourhood = Self::default();
        for bundle in bundles {
            neighbourhood.suites.insert(bundle.layout.suite());
            neighbourhood.places.insert(bundle.layout.below_tier());
            neighbourhood.outlines.extend(bundle.graph.as_ref().map(Outline::of));
        }
        neighbourhood
    }

    fn includes(&self, layout: &Layout, attempt: &mut Outcome) -> bool {
        let Some(file) = &layout.graph else { return false };
        self.places.contains(layout.below_tier())
            || self.suites.contains(&layout.suite())
            || layout.below_tier().split('/').next().is_some_and(|operation| self.operations.contains(operation))
            || load::document(file, Syntax::Json, attempt).map_or(!self.operations.is_empty(), |graph| {
                let outline = Outline::of(&graph);
                self.outlines.iter().any(|ours| ours.could_match(&outline))
            })
    }
}
