//! Coarse prints of a graph, by which most templates are ruled out without opening their sweeps.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{Graph, Value, placeholder_path};
use crate::document::{Document, Node};

/// The keys of a case that can give it another [`Frame`] than its template has.
pub const RESHAPING_KEYS: [&str; 4] = ["absent_tensors", "add_tensors", "node_patches", "tensor_patches"];

/// The parts of a graph that no patch can change, hashed. A placeholder is `None`.
///
/// Tensors and ports are not among them, since a case may add, drop and rewire those.
#[derive(PartialEq, Eq, Hash)]
pub enum Outline {
    Any,
    Parts(Vec<Option<u64>>),
}

impl Outline {
    pub fn of(graph: &Document) -> Self {
        let root = graph.root();
        let Some(nodes) = root.get("nodes").filter(|nodes| placeholder_path(*nodes).is_none()) else {
            return Self::Any;
        };
        let part = |holder: Node<'_>, key| {
            let value = holder.get(key).unwrap_or(holder);
            placeholder_path(value).is_none().then(|| FixedState::default().hash_one(value.as_str()))
        };
        let own = ["name", "compute_data_type", "io_data_type", "intermediate_data_type"].map(|key| part(root, key));
        let of_nodes = nodes.items().flat_map(|node| ["type", "name", "compute_data_type"].map(|key| part(node, key)));
        Self::Parts(own.into_iter().chain(of_nodes).collect())
    }

    pub fn could_match(&self, other: &Self) -> bool {
        let (Self::Parts(ours), Self::Parts(theirs)) = (self, other) else { return true };
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.is_none() || b.is_none() || a == b)
    }
}

/// What a graph must share with a template to fit it, even widened: all names, and the ports in use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Frame {
    /// A template that leaves some of that to its cases.
    Any,
    Hash(u64),
}

impl Frame {
    pub fn of(graph: &Document) -> Self {
        Graph::of(&Value::of(graph.root())).map_or(Self::Any, |graph| Self::of_graph(&graph))
    }

    pub fn of_graph(graph: &Graph<'_>) -> Self {
        let holders = [graph.root].into_iter().chain(graph.nodes());
        let mut names: Vec<_> =
            graph.tensors.iter().map(|tensor| tensor.value.get("name").unwrap_or(tensor.value).node).collect();
        names.sort_by_key(|name| name.as_str());
        names.extend(holders.flat_map(|holder| {
            ["name", "type", "nodes", "tensors", "inputs", "outputs"].map(|key| holder.get(key).unwrap_or(holder).node)
        }));
        let ports = graph.ports.iter().map(|port| port.reference);
        if names.iter().copied().chain(ports.clone().map(|port| port.at)).any(|node| placeholder_path(node).is_some()) {
            return Self::Any;
        }
        let names: Vec<_> = names.iter().map(|name| name.as_str()).collect();
        Self::Hash(FixedState::default().hash_one((names, ports.map(|port| port.place).collect::<Vec<_>>())))
    }
}
