//! The rules for translations: one file each, and one line in the list below.

use super::audit::Test;
use super::pair::Pair;
use crate::lint::{Finding, Rule};
use crate::wording::count;

/// A rule with the places where it looks. Those that it leaves out do nothing.
pub struct Check {
    pub rule: &'static Rule,
    /// Once for each pair of JSON files.
    files: fn(&Pair, &mut Vec<Finding>),
    /// Once for all tests of a run together.
    pub run: fn(&[Test<'_>], &mut Vec<Finding>),
    /// Once for each test of a run. The list holds what the rules before it found in that test.
    pub test: fn(&Test<'_>, &mut Vec<Finding>),
}

impl Check {
    const fn of(rule: &'static Rule) -> Self {
        Self { rule, files: |_, _| {}, run: |_, _| {}, test: |_, _| {} }
    }
}

mod artifact_ambiguous;
mod artifact_missing;
mod conflicting_dbt_entry;
mod duplicate_selection;
mod invalid_rewrite_count;
mod invalid_test_name;
mod missing_expectation;
mod missing_pair_file;
mod orphan_expectation;
mod reference_translated;
pub mod rewrite_count_drift;
mod run_failed;
mod runtime_count_mismatch;
mod runtime_evidence_missing;
mod runtime_record_unreadable;
mod runtime_translation_count;
mod runtime_translation_failed;
pub mod selection_shrunk;
mod translation_schema;
mod translator_failed;

/// A cause comes before its consequences.
pub static ALL: &[&Check] = &[
    &translation_schema::CHECK,
    &duplicate_selection::CHECK,
    &invalid_rewrite_count::CHECK,
    &invalid_test_name::CHECK,
    &missing_pair_file::CHECK,
    &missing_expectation::CHECK,
    &orphan_expectation::CHECK,
    &selection_shrunk::CHECK,
    &conflicting_dbt_entry::CHECK,
    &artifact_missing::CHECK,
    &artifact_ambiguous::CHECK,
    &translator_failed::CHECK,
    &run_failed::CHECK,
    &reference_translated::CHECK,
    &runtime_translation_failed::CHECK,
    &runtime_record_unreadable::CHECK,
    &runtime_evidence_missing::CHECK,
    &runtime_translation_count::CHECK,
    &runtime_count_mismatch::CHECK,
    &rewrite_count_drift::CHECK,
];

/// The faults after which a comparison log may well lack a record.
static BROKEN_RUN: [&Rule; 3] =
    [&run_failed::RULE, &runtime_translation_failed::RULE, &runtime_record_unreadable::RULE];

/// How many records or paths one finding shows.
const MOST_LABELS: usize = 5;

/// The subject of a fault that every test has.
const ALL_TESTS: &str = "all tests";

pub fn check_files(pair: &Pair, findings: &mut Vec<Finding>) {
    for check in ALL {
        (check.files)(pair, findings);
    }
}

/// How a message names `first` with `others` more tests.
fn with_others(first: &Test<'_>, others: usize) -> String {
    if others == 0 { first.title() } else { format!("{} and {}", first.title(), count(others, "other test")) }
}
