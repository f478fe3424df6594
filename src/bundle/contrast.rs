//! Says how pairs of tests differ. Summaries hold only hashes, so this reads their bundles again.

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use super::layout::Layout;
use super::model::{Bundle, Depth, Difference, Form};
use super::scope::TestRef;
use crate::lint::Outcome;

/// The differences of each pair, in the order of `pairs`.
pub fn contrast(pairs: &[[TestRef<'_>; 2]], depth: Depth) -> Vec<Vec<Difference>> {
    let mut by_bundle: HashMap<*const Layout, Vec<usize>> = HashMap::new();
    for (number, [test, _]) in pairs.iter().enumerate() {
        by_bundle.entry(test.layout()).or_default().push(number);
    }
    // One bundle of the first side at a time, so that few forms are held at once.
    let batch = |numbers: Vec<usize>| {
        let [ours, theirs] =
            [0, 1].map(|side| forms(&numbers.iter().map(|number| pairs[*number][side]).collect::<Vec<_>>(), depth));
        let differences = ours.into_iter().zip(theirs).map(|(ours, theirs)| Some(ours?.differences(&theirs?, depth)));
        numbers.into_iter().zip(differences.map(Option::unwrap_or_default)).collect::<Vec<_>>()
    };
    let batches: Vec<Vec<usize>> = by_bundle.into_values().collect();
    let mut found: Vec<_> = batches.into_par_iter().flat_map_iter(batch).collect();
    found.sort_unstable_by_key(|(number, _)| *number);
    found.into_iter().map(|(_, differences)| differences).collect()
}

fn forms(tests: &[TestRef<'_>], depth: Depth) -> Vec<Option<Form>> {
    let mut wanted: HashMap<*const Layout, (&Layout, HashMap<&str, Vec<usize>>)> = HashMap::new();
    for (number, test) in tests.iter().enumerate() {
        let (_, ids) = wanted.entry(test.layout()).or_insert_with(|| (test.layout(), HashMap::new()));
        ids.entry(test.id()).or_default().push(number);
    }
    let mut forms: Vec<Option<Form>> = tests.iter().map(|_| None).collect();
    for (layout, mut ids) in wanted.into_values() {
        Bundle::load(layout, false, &mut Outcome::default()).for_each_test(|test| {
            for number in ids.remove(test.id).unwrap_or_default() {
                forms[number] = Form::of(test, depth);
            }
        });
    }
    forms
}
