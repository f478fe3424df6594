//! Upstream's own fingerprint of a topology, which its scripts print and group by.

use foldhash::{HashMap, HashMapExt};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::document::{Node, canonical_json};
use crate::wording::hex;

/// Numbers UIDs as they are first seen.
struct FirstSeen(HashMap<String, usize>);

impl FirstSeen {
    fn number(&mut self, uid: Node<'_>) -> Json {
        if uid.is_list() {
            return uid.items().map(|uid| self.number(uid)).collect();
        }
        let next = self.0.len();
        if uid.is_null() { Json::Null } else { json!(self.0.entry(uid.to_json().to_string()).or_insert(next)) }
    }
}

/// Node types, wiring and which tensors are virtual; no names, shapes or settings.
///
/// It must agree with upstream's to the digit, so it too takes every key that
/// ends in `_tensor_uid` for a port, and no other.
pub fn skeleton_hash(graph: Node<'_>) -> String {
    let mut seen = FirstSeen(HashMap::new());
    let mut nodes = Vec::new();
    for node in graph.list("nodes") {
        let mut wiring = Vec::new();
        for (section, holder) in
            [("inputs", node.get("inputs")), ("outputs", node.get("outputs")), ("flat", Some(node))]
        {
            let ports =
                holder.into_iter().flat_map(Node::sorted_members).filter(|port| port.name.ends_with("_tensor_uid"));
            wiring.extend(ports.map(|port| (section, port.name, seen.number(port.value))));
        }
        wiring.sort_by_key(|(section, name, _)| (*section, *name));
        nodes.push(json!({"type": node.get("type").map_or(json!(""), Node::to_json), "wiring": wiring}));
    }
    let tensor = |tensor: Node<'_>| {
        let is_virtual = tensor.get("virtual").and_then(Node::as_bool).unwrap_or(false);
        Some((seen.number(tensor.get("uid")?).as_u64(), is_virtual))
    };
    let mut tensors: Vec<_> = graph.list("tensors").filter_map(tensor).collect();
    tensors.sort_unstable();
    hex(&Sha256::digest(canonical_json(&json!({"nodes": nodes, "tensors": tensors})))[..8])
}
