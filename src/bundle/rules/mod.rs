//! The rules for bundles: one file each, and one line in the list below.

use super::model::{Bundle, Test};
use super::scope::Scope;
use crate::lint::{Finding, Rule};

/// A rule with the places where it looks. Those that it leaves out do nothing.
pub struct Check {
    pub rule: &'static Rule,
    /// Once for each bundle.
    pub bundle: fn(&Bundle<'_>, &mut Vec<Finding>),
    /// Once for each case or single graph.
    pub test: fn(&Test<'_>, &mut Vec<Finding>),
    /// Once for all bundles together. It marks its own findings as existing.
    pub scope: fn(&Scope<'_>) -> Vec<Finding>,
    /// Whether it compares with the base of a change even if nothing else is found.
    pub needs_history: bool,
    /// Whether its unsafe fix is safe for a bundle that has never been committed.
    pub is_safe_if_new: bool,
}

impl Check {
    const fn of(rule: &'static Rule) -> Self {
        Self {
            rule,
            bundle: |_, _| {},
            test: |_, _| {},
            scope: |_| Vec::new(),
            needs_history: false,
            is_safe_if_new: false,
        }
    }
}

mod baked_runtime_value;
mod case_changed;
mod case_lost;
pub mod census_mismatch;
mod cross_tier_duplicate;
mod duplicate_case;
mod golden_pointer;
mod graph_shape;
mod loose_graph;
mod metadata;
mod name_collision;
mod provenance;
mod round_trip;
mod stray_file;
mod support_claims;
mod support_form;
mod sweep_shape;
mod tier_id_clash;
mod uid_order;
mod uid_reference;
mod unused_value;

pub static ALL: &[&Check] = &[
    &sweep_shape::CHECK,
    &name_collision::CHECK,
    &graph_shape::CHECK,
    &uid_reference::CHECK,
    &round_trip::CHECK,
    &unused_value::CHECK,
    &baked_runtime_value::CHECK,
    &metadata::CHECK,
    &golden_pointer::CHECK,
    &support_claims::CHECK,
    &support_form::CHECK,
    &duplicate_case::CHECK,
    &cross_tier_duplicate::CHECK,
    &tier_id_clash::CHECK,
    &loose_graph::CHECK,
    &uid_order::CHECK,
    &census_mismatch::CHECK,
    &case_lost::CHECK,
    &case_changed::CHECK,
    &stray_file::CHECK,
    &provenance::CHECK,
];

/// Whether each test loads, and matches the records of its migration.
pub static VERIFY_CHECKS: &[&Check] = &[
    &sweep_shape::CHECK,
    &graph_shape::CHECK,
    &uid_reference::CHECK,
    &round_trip::CHECK,
    &baked_runtime_value::CHECK,
    &metadata::CHECK,
    &census_mismatch::CHECK,
];

/// Whether a capture can be compared at all.
pub static CAPTURE_CHECKS: &[&Check] = &[&graph_shape::IS_A_GRAPH, &metadata::IS_AN_OBJECT];

/// Whether a single graph would load as a test.
pub static LOAD_CHECKS: &[&Check] = &[
    &graph_shape::CHECK,
    &uid_reference::CHECK,
    &baked_runtime_value::CHECK,
    &metadata::CHECK,
    &golden_pointer::CHECK,
];
