//! The rules that hold for every family.

pub mod conflicting_key;
pub mod duplicate_key;
pub mod encoding;
pub mod json_syntax;
mod leftovers;
pub mod limit;
pub mod repeats;
pub mod unused_allow;
pub mod yaml_syntax;

use super::Rule;

/// The subject of a finding about a file as a whole.
const WHOLE_FILE: &str = "file";

pub static ALL: &[&Rule] = &[
    &json_syntax::RULE,
    &yaml_syntax::RULE,
    &conflicting_key::RULE,
    &duplicate_key::RULE,
    &encoding::RULE,
    &limit::RULE,
    &unused_allow::RULE,
];
