//! Logic files and configs as views of their documents.

mod config;
mod instruction;
mod logic;
mod range;
pub mod recognise;
mod solution;
mod table;

pub use config::{Arity, Config, Parameter};
pub use instruction::Instruction;
pub use logic::{Dialect, Logic};
pub use range::{Dimension, MAX_SIZES, SizeRange};
pub use solution::Solution;
pub use table::Row;

use foldhash::{HashMap, HashMapExt};

use crate::document::Node;

/// The items of a list that holds integers alone.
pub fn integers(list: Node<'_>) -> Option<Vec<i64>> {
    list.is_list().then(|| list.items().map(Node::as_int).collect())?
}

/// Each value that is like an earlier one, after the first of its kind.
pub fn repeats<'a>(values: impl Iterator<Item = Node<'a>>) -> Vec<(Node<'a>, Node<'a>)> {
    let mut firsts = HashMap::new();
    let with_first = values.map(|value| (*firsts.entry(value.digest()).or_insert(value), value));
    with_first.filter(|(first, value)| first.number() != value.number() && first.is_like(*value)).collect()
}
