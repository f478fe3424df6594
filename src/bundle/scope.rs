//! The bundles that are compared with one another, and what they were before the change.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::layout::{Layout, sanitize};
use super::lineage::Lineage;
use super::migration::Migration;
use super::summary::{Record, Summary};
use crate::document::Location;
use crate::lint::Selection;
use crate::wording::quote;

pub struct Scope<'a> {
    /// The selected bundles, then their neighbours.
    pub bundles: &'a [Summary],
    pub selected: usize,
    pub selection: &'a Selection,
    /// Whether `bundles` are all that the roots hold, as a census needs.
    pub has_all_bundles: bool,
    pub migration: &'a Migration,
    pub is_change: bool,
    /// One for each base. Empty if there is no change, or nothing to ask of it yet.
    pub lineages: &'a [Lineage],
}

#[derive(Clone, Copy)]
pub struct TestRef<'a> {
    pub bundle: &'a Summary,
    /// The bundle's place in its list.
    pub number: usize,
    /// The test's place in its bundle.
    pub place: usize,
}

impl<'a> Scope<'a> {
    /// The tests that the loader would register.
    pub fn tests(&self) -> impl Iterator<Item = TestRef<'a>> + use<'a> {
        TestRef::all_in(self.bundles).filter(|test| test.layout().runs())
    }

    /// All single graphs, also those that a sweep hides from the loader.
    pub fn single_graphs(&self) -> impl Iterator<Item = TestRef<'a>> + use<'a> {
        let bundles = self.bundles.iter().enumerate();
        let singles = bundles.filter(|(_, bundle)| !bundle.layout.is_sweep() && !bundle.tests.is_empty());
        singles.map(|(number, bundle)| TestRef { bundle, number, place: 0 })
    }

    pub fn is_selected(&self, test: TestRef<'_>) -> bool {
        test.number < self.selected
    }

    /// The sets of two or more tests of one root that agree in `key`.
    ///
    /// Each is ordered so that a finding, which lands on a later test, lands on
    /// what the change adds or on what the user asked about.
    pub fn groups<K: Hash + Eq>(
        &self,
        tests: impl Iterator<Item = TestRef<'a>>,
        key: impl Fn(TestRef<'a>) -> Option<K>,
    ) -> Vec<Vec<TestRef<'a>>> {
        // Nearly all keys are unique, and sorting their hashes tells that in far less memory than a table of them.
        let (tests, state) = (tests.collect::<Vec<_>>(), FixedState::default());
        let with_hash = |(test, place): (&TestRef<'a>, usize)| Some((state.hash_one(key(*test)?), place));
        let mut hashes: Vec<(u64, usize)> = tests.iter().zip(0..).filter_map(with_hash).collect();
        hashes.sort_unstable_by_key(|(hash, _)| *hash);
        let repeats = hashes.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1).flatten();
        let mut groups = IndexMap::<Option<K>, Vec<TestRef<'a>>, FixedState>::default();
        for (_, place) in repeats {
            groups.entry(key(tests[*place])).or_default().push(tests[*place]);
        }
        let mut by_root = Vec::new();
        for mut group in groups.into_values() {
            group.sort_by_key(|test| (&test.layout().root, self.seniority(*test)));
            let of_one_root = group.chunk_by(|a, b| a.layout().root == b.layout().root);
            by_root.extend(of_one_root.filter(|group| group.len() > 1).map(<[_]>::to_vec));
        }
        by_root
    }

    pub fn seniority(&self, test: TestRef<'a>) -> impl Ord + use<'a> {
        let ancestor = self.lineages.first().map_or(Some(test), |lineage| lineage.ancestor(test));
        let is_edited = ancestor.is_none_or(|old| old.record().identity != test.record().identity);
        let is_moved = ancestor.is_none_or(|old| old.layout().key != test.layout().key || old.id() != test.id());
        let layout = test.layout();
        (
            ancestor.is_none(),
            is_edited,
            is_moved,
            self.is_selected(test),
            layout.tier_rank(),
            !layout.is_sweep(),
            &layout.key,
            test.place,
        )
    }

    /// Those of `tests` whose C++ test is captured, each with its capture.
    pub fn with_captures(&self, tests: impl Iterator<Item = TestRef<'a>>) -> Vec<[TestRef<'a>; 2]> {
        let Some(captures) = &self.migration.captures else { return Vec::new() };
        let captures: HashMap<&str, TestRef<'a>> = captures.iter().collect();
        tests.filter_map(|test| Some([test, *captures.get(test.cpp_source()?)?])).collect()
    }

    /// Whether, in some base, `test` already stood in `relation` to one of `others`.
    pub fn was_related(
        &self,
        test: TestRef<'a>,
        others: &[TestRef<'a>],
        relation: impl Fn(TestRef<'_>, TestRef<'_>) -> bool,
    ) -> bool {
        self.lineages.iter().any(|lineage| {
            let ancestor = |test| lineage.ancestor(test).filter(|old| old.layout().runs());
            ancestor(test).is_some_and(|old| {
                others
                    .iter()
                    .filter_map(|other| ancestor(*other))
                    .any(|other| old.layout().root == other.layout().root && relation(old, other))
            })
        })
    }
}

impl<'a> TestRef<'a> {
    pub fn all_in(bundles: &'a [Summary]) -> impl Iterator<Item = Self> {
        bundles
            .iter()
            .enumerate()
            .flat_map(|(number, bundle)| (0..bundle.tests.len()).map(move |place| Self { bundle, number, place }))
    }

    pub fn record(self) -> &'a Record {
        &self.bundle.tests[self.place]
    }

    pub fn layout(self) -> &'a Layout {
        &self.bundle.layout
    }

    pub fn id(self) -> &'a str {
        &self.record().id
    }

    pub fn tier(self) -> Option<&'a str> {
        self.layout().tier.as_deref()
    }

    pub fn equals(self, other: TestRef<'_>) -> bool {
        self.record().identity.is_some() && self.record().identity == other.record().identity
    }

    /// Whether both come out, with the same graph, seed and fills.
    pub fn has_recipe_of(self, other: TestRef<'_>) -> bool {
        let both = self.record().identity.zip(other.record().identity);
        both.is_some_and(|(ours, theirs)| ours.graph == theirs.graph && ours.fills == theirs.fills)
    }

    /// The C++ test that this one answers for, if the loader sees this one.
    pub fn cpp_source(self) -> Option<&'a str> {
        self.record().cpp_source.as_ref().filter(|_| self.layout().hidden_by.is_none()).map(|(name, _)| name.as_str())
    }

    pub fn source_location(self) -> Location {
        self.record().cpp_source.as_ref().map_or(&self.record().at, |(_, at)| at).clone()
    }

    /// Whether something outside the test says what it must be: a C++ test, or golden data.
    pub fn is_pinned(self) -> bool {
        self.cpp_source().is_some() || self.record().identity.is_some_and(|identity| identity.golden.is_some())
    }

    pub fn has_in_template(self, at: &Location) -> bool {
        self.layout().is_sweep()
            && self.layout().graph.as_ref().is_some_and(|template| template.handle() == at.file.handle())
    }

    pub fn template_differs(self, other: TestRef<'_>) -> bool {
        let templates = self.bundle.graph.as_ref().zip(other.bundle.graph.as_ref());
        templates.is_some_and(|(ours, theirs)| ours.source() != theirs.source())
    }

    /// The name that GoogleTest registers.
    pub fn full_name(self) -> String {
        format!("{}.{}", self.layout().suite(), sanitize(self.id()))
    }

    /// How a message names this test.
    pub fn title(self) -> String {
        format!("{} {}", if self.layout().is_sweep() { "case" } else { "graph" }, quote(self.id()))
    }

    /// Like [`Self::title`], with its folder unless that is the folder of `viewer`.
    pub fn title_for(self, viewer: TestRef<'_>) -> String {
        if self.layout().folder() == viewer.layout().folder() {
            self.title()
        } else {
            format!("{} in {}", self.title(), quote(self.layout().below_root()))
        }
    }
}
