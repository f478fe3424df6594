//! What the loader needs of a node, by its type.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::operation_table::TABLE;

#[derive(Clone, Copy)]
pub enum Holds {
    Port,
    Ports,
    Flag,
    Number,
    Numbers,
    /// One of these words. Any other loads as the first.
    Choice(&'static [&'static str]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Value,
    NullOrValue,
    Nothing,
}

/// A section of the node, or `""` for the node itself, and the names of its keys that are alike.
pub(super) type Row = (&'static str, Holds, Need, &'static str);

pub struct Section {
    pub name: &'static str,
    /// Sorted by name.
    pub keys: Vec<Key>,
}

pub struct Key {
    pub name: String,
    pub holds: Holds,
    pub need: Need,
}

/// None for a type that is not known.
pub fn sections(node_type: &str) -> &'static [Section] {
    static BY_TYPE: LazyLock<HashMap<&str, Vec<Section>>> =
        LazyLock::new(|| TABLE.iter().map(|(name, rows)| (*name, sections_of(rows))).collect());
    BY_TYPE.get(node_type).map_or(&[], Vec::as_slice)
}

fn sections_of(rows: &[Row]) -> Vec<Section> {
    let keys_of = |&(_, holds, need, names): &Row| {
        let suffix = if matches!(holds, Holds::Port | Holds::Ports) { "_tensor_uid" } else { "" };
        names.split(' ').map(move |name| Key { name: [name, suffix].concat(), holds, need })
    };
    let section = |rows: &[Row]| {
        let mut keys: Vec<Key> = rows.iter().flat_map(keys_of).collect();
        keys.sort_by(|a, b| a.name.cmp(&b.name));
        Section { name: rows[0].0, keys }
    };
    rows.chunk_by(|a, b| a.0 == b.0).map(section).collect()
}
