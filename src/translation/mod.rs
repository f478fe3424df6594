//! rocjitsu's translation expectations: which programs run, and how many instructions each has rewritten.

mod audit;
mod check;
mod edit;
mod evidence;
mod layout;
mod pair;
mod rules;

use std::collections::BTreeSet;

pub use audit::Audit;
#[cfg(feature = "fuzzing")]
pub use evidence::{Offline, RunLog};
pub use evidence::{Sources, Translator};

use crate::lint::Family;

pub static FAMILY: Family = Family {
    title: "rocjitsu translations",
    rules: || rules::ALL.iter().map(|check| check.rule).collect(),
    check: check::run,
    homes: |_| Ok(BTreeSet::new()),
};
