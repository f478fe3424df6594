//! Picks the bundles that could clash with the ones being checked, without parsing a sweep.

use foldhash::HashSet;
use memchr::memmem;
use rayon::prelude::*;

use super::layout::Layout;
use super::model::{Frame, Outline, RESHAPING_KEYS};
use super::summary::{Reading, Summary};
use crate::document::{Document, Syntax};
use crate::lint::{Outcome, load};
use crate::snapshot::{File, ReadError};

/// What another bundle must share with one of these to be worth reading.
#[derive(Default)]
pub struct Neighbourhood<'a> {
    suites: HashSet<String>,
    places: HashSet<&'a str>,
    outlines: HashSet<Outline>,
    frames: HashSet<Frame>,
    /// An import may widen a template of another outline, and must know of those that cannot be read.
    is_for_import: bool,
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
        let mut attempt = summary.as_mut().map_or(attempt, |summary| std::mem::take(&mut summary.outcome));
        // A link that leads nowhere hides no test, and is somebody else's fault.
        let is_dangling = |file: &File| matches!(file.read(), Err(ReadError::DanglingLink));
        if !attempt.failures.is_empty() && layout.files().any(is_dangling) {
            attempt.failures.clear();
        }
        (attempt, summary)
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

    /// Around graphs that are not in the tree yet.
    pub fn for_import(graphs: impl Iterator<Item = &'a Document>) -> Self {
        let (outlines, frames) = graphs.map(|graph| (Outline::of(graph), Frame::of(graph))).unzip();
        Self { outlines, frames, is_for_import: true, ..Self::default() }
    }

    pub fn around(bundles: impl Iterator<Item = &'a Summary>) -> Self {
        let mut neighbourhood = Self::default();
        for bundle in bundles {
            neighbourhood.suites.insert(bundle.layout.suite());
            neighbourhood.places.insert(bundle.layout.below_tier());
            neighbourhood.outlines.extend(bundle.graph.as_ref().map(Outline::of));
            neighbourhood.frames.extend(bundle.graph.iter().map(Frame::of).chain(bundle.other_frames.iter().copied()));
        }
        neighbourhood
    }

    fn includes(&self, layout: &Layout, attempt: &mut Outcome) -> bool {
        let Some(file) = &layout.graph else { return false };
        if self.places.contains(layout.below_tier()) || self.suites.contains(&layout.suite()) {
            return true;
        }
        let Some(graph) = load::document(file, Syntax::Json, attempt) else { return self.is_for_import };
        let outline = Outline::of(&graph);
        let has_outline = self.outlines.iter().any(|ours| ours.could_match(&outline));
        (has_outline || self.is_for_import) && self.has_frame(Frame::of(&graph))
            || has_outline && layout.sweep.as_ref().is_some_and(may_reshape)
    }

    fn has_frame(&self, frame: Frame) -> bool {
        frame == Frame::Any || self.frames.contains(&frame) || self.frames.contains(&Frame::Any)
    }
}

/// Whether a case of `sweep` could have another frame than the template. An escape could spell any key.
fn may_reshape(sweep: &File) -> bool {
    let Ok(text) = sweep.read_to_search() else { return true };
    RESHAPING_KEYS.iter().chain(&["\\u00"]).any(|key| memmem::find(&text, key.as_bytes()).is_some())
}
