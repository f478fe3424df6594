//! Tensile and tensilelite: library-logic files, benchmark configs, and the conversions between them.

mod check;
pub mod convert;
mod findings;
mod history;
mod model;
mod review;
mod rules;
mod tables;

use std::collections::BTreeSet;

use crate::lint::Family;

#[cfg(feature = "fuzzing")]
pub use model::{MAX_SIZES, SizeRange};
pub use tables::Tables;

pub static FAMILY: Family = Family {
    title: "Tensile logic files and configs",
    rules: || rules::ALL.iter().map(|check| check.rule).collect(),
    check: check::run,
    homes: |_| Ok(BTreeSet::new()),
};
