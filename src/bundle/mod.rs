//! hipDNN test bundles: a template with a sweep of cases, or a single graph.

mod check;
pub mod commands;
mod contrast;
mod expand;
mod fit;
mod layout;
mod lineage;
mod loose;
mod migration;
mod model;
mod neighbours;
mod rules;
mod scope;
mod summary;
mod survey;

use crate::lint::Family;

pub static FAMILY: Family = Family {
    title: "hipDNN bundles",
    rules: || rules::ALL.iter().map(|check| check.rule).collect(),
    check: check::run,
    homes: survey::roots,
};
