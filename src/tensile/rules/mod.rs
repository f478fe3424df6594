//! The rules for logic files and configs: one file each, and one line in the list below.

use super::findings::Findings;
use super::model::{Config, Logic};
use crate::lint::Rule;

/// A rule with the kinds of file that it reads. One that compares files is called by `check`.
pub struct Check {
    pub rule: &'static Rule,
    pub logic: fn(&Logic<'_>, &mut Findings),
    pub config: fn(Config<'_>, &mut Findings),
}

impl Check {
    const fn of(rule: &'static Rule) -> Self {
        Self { rule, logic: |_, _| {}, config: |_, _| {} }
    }
}

pub mod bad_range;
mod conflicting_size;
mod duplicate_benchmark;
mod duplicate_fork_value;
mod duplicate_parameter;
mod duplicate_problem_size;
mod duplicate_size;
mod duplicate_solution;
mod duplicate_solution_name;
mod index_out_of_range;
mod isa_mismatch;
mod library_type_folder;
mod macro_tile;
mod mi_length;
mod mi_not_canonical;
pub mod mi_round_trip;
mod name_drift;
mod overridden_parameter;
mod parameter_type;
mod parameter_values;
mod problem_type_mismatch;
mod retired_step;
pub mod row_retargeted;
pub mod sibling_devices;
pub mod size_arity;
mod solution_index;
mod unknown_parameter;
mod unused_solution;
mod xcc_mapping;

pub static ALL: &[&Check] = &[
    &index_out_of_range::CHECK,
    &row_retargeted::CHECK,
    &size_arity::CHECK,
    &mi_round_trip::CHECK,
    &macro_tile::CHECK,
    &xcc_mapping::CHECK,
    &problem_type_mismatch::CHECK,
    &duplicate_size::CHECK,
    &conflicting_size::CHECK,
    &duplicate_solution::CHECK,
    &duplicate_solution_name::CHECK,
    &solution_index::CHECK,
    &unused_solution::CHECK,
    &name_drift::CHECK,
    &library_type_folder::CHECK,
    &sibling_devices::CHECK,
    &parameter_type::CHECK,
    &unknown_parameter::CHECK,
    &isa_mismatch::CHECK,
    &retired_step::CHECK,
    &bad_range::CHECK,
    &parameter_values::CHECK,
    &mi_length::CHECK,
    &duplicate_problem_size::CHECK,
    &duplicate_fork_value::CHECK,
    &duplicate_parameter::CHECK,
    &overridden_parameter::CHECK,
    &duplicate_benchmark::CHECK,
    &mi_not_canonical::CHECK,
];
