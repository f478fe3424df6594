//! What each bundle and test was before a change, following moves and renames.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashMapExt, HashSet};

use super::model::Identity;
use super::scope::TestRef;
use super::summary::{Record, Summary};

/// The relation between the bundles in scope and one base.
pub struct Lineage {
    /// The base's version of each bundle that was edited, moved or deleted.
    pub before: Vec<Summary>,
    /// For each bundle in scope; `None` if it is as in the base.
    descents: Vec<Option<Descent>>,
}

struct Descent {
    predecessor: Option<usize>,
    /// For each test, its bundle in `before` and its place there.
    ancestors: Vec<Option<(usize, usize)>>,
}

impl Lineage {
    /// `differs` says for each of `after` whether the base has it otherwise.
    pub fn trace(after: &[Summary], differs: &[bool], before: Vec<Summary>) -> Self {
        let descent = |(bundle, differs): (&Summary, &bool)| {
            differs.then(|| Descent { predecessor: None, ancestors: vec![None; bundle.tests.len()] })
        };
        let mut lineage = Self { before, descents: after.iter().zip(differs).map(descent).collect() };
        lineage.pair_bundles(after);
        let mut claimed: Vec<Vec<bool>> = lineage.before.iter().map(|bundle| vec![false; bundle.tests.len()]).collect();
        // From the surest sign to the weakest: unchanged, renamed, moved, moved and renamed, edited.
        lineage.pair_tests(after, &mut claimed, |home, test| Some((home?, test.id.as_str(), test.identity.as_ref())));
        lineage.pair_tests(after, &mut claimed, |home, test| Some((home?, "", Some(test.identity.as_ref()?))));
        lineage.pair_tests(after, &mut claimed, |_, test| Some((0, test.id.as_str(), Some(test.identity.as_ref()?))));
        lineage.pair_tests(after, &mut claimed, |_, test| Some((0, "", Some(test.identity.as_ref()?))));
        lineage.pair_tests(after, &mut claimed, |home, test| Some((home?, test.id.as_str(), None)));
        lineage
    }

    fn pair_bundles(&mut self, after: &[Summary]) {
        let changed: Vec<usize> = (0..after.len()).filter(|new| self.descents[*new].is_some()).collect();
        let by_key: HashMap<&str, usize> =
            self.before.iter().zip(0..).map(|(old, number)| (&*old.layout.key, number)).collect();
        let at_same_place = |new: usize| by_key.get(&*after[new].layout.key).copied();
        let mut pairs = Pairs { predecessors: vec![None; after.len()], taken: vec![false; self.before.len()] };
        for &new in &changed {
            pairs.offer(new, at_same_place(new).filter(|old| share_an_id(&after[new], &self.before[*old])));
        }
        let unpaired: Vec<usize> = changed.iter().copied().filter(|new| pairs.predecessors[*new].is_none()).collect();
        for (new, old) in likely_moves(after, &unpaired, &self.before, &pairs.taken) {
            pairs.offer(new, Some(old));
        }
        for new in unpaired {
            pairs.offer(new, at_same_place(new));
        }
        for (descent, predecessor) in self.descents.iter_mut().zip(pairs.predecessors) {
            if let Some(descent) = descent {
                descent.predecessor = predecessor;
            }
        }
    }

    /// Pairs the tests that have no partner yet and agree in `sign`, which is given the base's bundle.
    fn pair_tests(
        &mut self,
        after: &[Summary],
        claimed: &mut [Vec<bool>],
        sign: impl Fn(Option<usize>, &Record) -> Option<(usize, &str, Option<&Identity>)>,
    ) {
        let mut waiting: HashMap<_, VecDeque<(usize, usize)>> = HashMap::new();
        for (old, bundle) in self.before.iter().enumerate() {
            for (place, test) in bundle.tests.iter().enumerate().filter(|(place, _)| !claimed[old][*place]) {
                if let Some(sign) = sign(Some(old), test) {
                    waiting.entry(sign).or_default().push_back((old, place));
                }
            }
        }
        for (bundle, descent) in after.iter().zip(&mut self.descents) {
            let Some(Descent { predecessor, ancestors }) = descent else { continue };
            for (test, ancestor) in bundle.tests.iter().zip(ancestors).filter(|(_, ancestor)| ancestor.is_none()) {
                *ancestor = sign(*predecessor, test).and_then(|sign| waiting.get_mut(&sign)?.pop_front());
                if let Some((old, place)) = *ancestor {
                    claimed[old][place] = true;
                }
            }
        }
    }

    pub fn differs(&self, number: usize) -> bool {
        self.descents[number].is_some()
    }

    /// The base's version of `after`, in no useful order or numbering.
    pub fn bundles<'a>(&'a self, after: &'a [Summary]) -> impl Iterator<Item = (usize, &'a Summary)> {
        after.iter().enumerate().filter(|(number, _)| !self.differs(*number)).chain(self.before.iter().enumerate())
    }

    /// The base's version of the bundle with this number, if that differs.
    pub fn predecessor(&self, number: usize) -> Option<&Summary> {
        self.before.get(self.descents[number].as_ref()?.predecessor?)
    }

    /// What `test` was in the base; `None` if the change adds it.
    pub fn ancestor<'a>(&'a self, test: TestRef<'a>) -> Option<TestRef<'a>> {
        let Some(descent) = &self.descents[test.number] else { return Some(test) };
        let (number, place) = descent.ancestors[test.place]?;
        Some(TestRef { bundle: &self.before[number], number, place })
    }
}

struct Pairs {
    predecessors: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairs {
    fn offer(&mut self, new: usize, old: Option<usize>) {
        if let Some(old) = old.filter(|old| !self.taken[*old] && self.predecessors[new].is_none()) {
            (self.predecessors[new], self.taken[old]) = (Some(old), true);
        }
    }
}

fn share_an_id(one: &Summary, other: &Summary) -> bool {
    let ids: HashSet<&str> = one.tests.iter().map(|test| &*test.id).collect();
    other.tests.iter().any(|test| ids.contains(&*test.id))
}

/// Pairs of a new and an old bundle that have something in common, the most alike first.
fn likely_moves(after: &[Summary], unpaired: &[usize], before: &[Summary], taken: &[bool]) -> Vec<(usize, usize)> {
    if unpaired.is_empty() {
        return Vec::new();
    }
    let mut holders: HashMap<u64, Vec<usize>> = HashMap::new();
    for old in (0..before.len()).filter(|old| !taken[*old]) {
        for mark in marks(&before[old]) {
            holders.entry(mark).or_default().push(old);
        }
    }
    let mut scores: HashMap<(usize, usize), usize> = HashMap::new();
    for &new in unpaired.iter().filter(|_| !holders.is_empty()) {
        for old in marks(&after[new]).iter().filter_map(|mark| holders.get(mark)).flatten() {
            *scores.entry((new, *old)).or_default() += 1;
        }
    }
    let mut moves: Vec<_> = scores.into_iter().collect();
    moves.sort_by_cached_key(|&((new, old), score)| {
        let ends = after[new].layout.key.bytes().rev().zip(before[old].layout.key.bytes().rev());
        (std::cmp::Reverse((score, ends.take_while(|(a, b)| a == b).count())), new, old)
    });
    moves.into_iter().map(|(pair, _)| pair).collect()
}

/// What a bundle keeps when it moves: its graphs, its case ids and, failing those, its text.
fn marks(bundle: &Summary) -> HashSet<u64> {
    fn mark(value: impl Hash) -> u64 {
        FixedState::default().hash_one(value)
    }
    let mut marks: HashSet<u64> = bundle.tests.iter().filter_map(|test| Some(mark(test.identity?.graph))).collect();
    if marks.is_empty() {
        let texts = bundle.layout.files().filter_map(|file| file.read().ok());
        marks.extend(
            texts.map(|text| mark(text.into_iter().filter(|byte| !byte.is_ascii_whitespace()).collect::<Vec<u8>>())),
        );
    }
    if bundle.layout.is_sweep() {
        // Ids such as `case` are common, so one counts only with the operation.
        let operation =
            bundle.graph.as_ref().and_then(|graph| graph.root().list("nodes").next()?.get("type")?.as_str());
        marks.extend(bundle.tests.iter().map(|test| mark((operation, &test.id))));
    }
    marks
}
