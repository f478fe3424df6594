//! hipDNN test bundles: a template with a sweep of cases, or a single graph.

mod check;
pub mod commands;
mod contrast;
mod edit;
mod expand;
mod layout;
mod lineage;
mod loose;
mod migration;
mod model;
mod neighbours;
mod newness;
mod rules;
mod scope;
mod summary;
mod survey;

pub use layout::{TIERS, is_root_name};

use crate::lint::Family;

pub static FAMILY: Family = Family {
    title: "hipDNN bundles",
    rules: || rules::ALL.iter().map(|check| check.rule).collect(),
    check: check::run,
    homes: survey::roots,
};
