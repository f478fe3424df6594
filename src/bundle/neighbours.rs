//! Picks the bundles that could clash with the ones being checked, without opening a sweep.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::layout::Layout;
use super::model::placeholder_path;
use super::summary::Summary;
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
}

impl<'a> Neighbourhood<'a> {
    pub fn of(bundles: impl IntoIterator<Item = &'a Summary>) -> Self {
        let mut neighbourhood = Self::default();
        for bundle in bundles.into_iter().filter(|bundle| !bundle.tests.is_empty()) {
            neighbourhood.suites.insert(bundle.layout.suite());
            neighbourhood.places.insert(bundle.layout.below_tier());
            neighbourhood.outlines.extend(bundle.graph.as_ref().map(Outline::of));
        }
        neighbourhood
    }

    /// Reads those of `others` that could clash. What could not be read is added to `outcome`.
    pub fn summarize(&self, others: &[&Layout], outcome: &mut Outcome) -> Vec<Summary> {
        if self.suites.is_empty() {
            return Vec::new();
        }
        let read = |layout: &&Layout| {
            let mut attempt = Outcome::default();
            let mut summary = self.includes(layout, &mut attempt).then(|| Summary::of(layout, &[]));
            (summary.as_mut().map_or(attempt, |summary| std::mem::take(&mut summary.outcome)), summary)
        };
        let (attempts, summaries): (Vec<Outcome>, Vec<Option<Summary>>) = others.par_iter().map(read).unzip();
        for attempt in attempts {
            outcome.not_compared += attempt.not_compared;
            outcome.failures.extend(attempt.failures);
        }
        summaries.into_iter().flatten().collect()
    }

    fn includes(&self, layout: &Layout, attempt: &mut Outcome) -> bool {
        let Some(file) = &layout.graph else { return false };
        self.places.contains(layout.below_tier())
            || self.suites.contains(&layout.suite())
            || load::document(file, Syntax::Json, attempt).is_some_and(|graph| {
                let outline = Outline::of(&graph);
                self.outlines.iter().any(|ours| ours.could_match(&outline))
            })
    }
}
