//! `absent_tensors`: optional tensors of the template that a case does without.

use std::sync::LazyLock;

use super::{Expansion, Fault, Template};
use crate::bundle::model::schema::is_port;
use crate::bundle::model::{Graph, Value};
use crate::document::{Document, Node};

const PART: &str = "absent_tensors";

/// What the ports of an absent tensor become.
static NULL: LazyLock<Option<Document>> = LazyLock::new(|| Document::of_json("null"));

/// Reads the list into `expansion`, and checks the terms on which the loader accepts it.
pub fn read<'a>(case: Node<'a>, template: &Template<'a>, expansion: &mut Expansion<'a>) {
    let (Some(list), Some(graph)) = (case.member(PART), template.graph()) else { return };
    for at in expansion.items(case, PART, false) {
        match at.as_int() {
            None => {
                expansion.faults.push(Fault::Mistyped {
                    at,
                    part: PART,
                    expected: "an integer UID",
                    is_ignored: false,
                });
            }
            Some(uid) if graph.position(uid).is_none() => {
                expansion.faults.push(Fault::UnknownUid { at, part: PART, uid });
            }
            Some(uid) => expansion.absent.push((uid, at)),
        }
    }
    expansion.absent.sort_by_key(|(uid, _)| *uid);
    if expansion.is_dropped() {
        return;
    }
    let breach = breach_of_case(case, &graph, expansion)
        .map(|term| (list.key, term))
        .or_else(|| breach_of_tensor(case, &graph, expansion));
    if let Some((at, (problem, remedy))) = breach {
        expansion.faults.push(Fault::Breach { at, part: PART, problem, remedy });
    }
}

/// What is wrong, and what to do.
type Term = (&'static str, &'static str);

fn breach_of_case(case: Node<'_>, graph: &Graph<'_>, expansion: &Expansion<'_>) -> Option<Term> {
    let version = |holder: Option<Node<'_>>, key| holder?.get(key)?.as_int();
    let stays = |uid: Option<i64>| {
        uid.is_some_and(|uid| {
            expansion.absence(uid).is_none() && graph.tensor(uid).is_some_and(|tensor| !tensor.is_virtual())
        })
    };
    if expansion.absent.is_empty() {
        Some(("is empty", "remove the key"))
    } else if version(Some(case.document().root()), "version") != Some(2) {
        Some(("needs sweep version 2", "set `\"version\": 2` at the top of this file"))
    } else if version(case.get("metadata"), "format_version") == Some(1) {
        Some(("needs `format_version` 2", "set `\"format_version\": 2` in the case's metadata"))
    } else if case.given("golden").is_some() {
        Some(("cannot be used with golden data", "move the case to a sweep whose template lacks these tensors"))
    } else if graph.ports.iter().any(|port| port.reference.uid.is_none()) {
        Some(("needs a template whose ports are literal UIDs", "replace the placeholders in the template's ports"))
    } else if !graph.ports.iter().any(|port| port.is_output && stays(port.reference.uid)) {
        Some(("leaves the graph without an output", "keep at least one output tensor"))
    } else {
        None
    }
}

fn breach_of_tensor<'a>(case: Node<'a>, graph: &Graph<'_>, expansion: &Expansion<'a>) -> Option<(Node<'a>, Term)> {
    if let Some(pair) = expansion.absent.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Some((pair[1].1, ("names a tensor twice", "remove one of the two")));
    }
    expansion.absent.iter().find_map(|&(uid, at)| {
        let mut owners = graph.ports.iter().filter(|port| port.reference.uid == Some(uid)).map(|port| port.owner);
        let first_owner = owners.next();
        if graph.tensor(uid)?.is_virtual() {
            Some((at, ("names a virtual tensor", "list only inputs and outputs of the graph")))
        } else if owners.any(|owner| Some(owner) != first_owner) {
            Some((at, ("names a tensor that several nodes use", "list only tensors that one node uses")))
        } else {
            let aligned = case.get("values")?.get("alignment")?.member(&uid.to_string())?;
            Some((
                aligned.key,
                ("names a tensor that `values.alignment` still has", "remove this entry, or keep the tensor"),
            ))
        }
    })
}

/// Removes the absent tensors and sets their ports to null.
pub fn prune(graph: &mut Value<'_>, expansion: &Expansion<'_>) {
    let is_absent = |value: &Value<'_>| value.node.as_int().is_some_and(|uid| expansion.absence(uid).is_some());
    let Some(null) = NULL.as_ref().filter(|_| !expansion.absent.is_empty()) else { return };
    if let Some(tensors) = graph.get_mut("tensors").and_then(Value::open_list) {
        tensors.retain(|tensor| !tensor.get("uid").is_some_and(is_absent));
    }
    let clear_ports = |holder: &mut Value<'_>| {
        for port in holder.fields_mut().iter_mut().filter(|field| is_absent(&field.value) && is_port(field.name)) {
            port.value = Value::of(null.root());
        }
    };
    for node in graph.get_mut("nodes").into_iter().flat_map(Value::children_mut) {
        clear_ports(node);
        for section in ["inputs", "outputs"] {
            node.get_mut(section).map(clear_ports);
        }
    }
}
