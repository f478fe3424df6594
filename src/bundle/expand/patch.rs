//! Changes that a case makes to its graph after the placeholders are filled.

use super::{Expansion, Fault};
use crate::bundle::model::{Field, Value};
use crate::document::{Member, Node};

const SECTIONS: [&str; 4] = ["attributes", "parameters", "inputs", "outputs"];

pub fn apply<'a>(case: Node<'a>, graph: &mut Value<'a>, expansion: &mut Expansion<'a>) {
    for tensor in expansion.items(case, "add_tensors", false) {
        add_tensor(tensor, graph, expansion);
    }
    for patch in expansion.items(case, "node_patches", false) {
        patch_node(patch, graph, expansion);
    }
    for patch in expansion.items(case, "tensor_patches", true) {
        patch_tensor(patch, graph, expansion);
    }
}

fn find_tensor<'v, 'a>(graph: &'v mut Value<'a>, uid: i64) -> Option<&'v mut Value<'a>> {
    let mut tensors = graph.get_mut("tensors")?.children_mut().iter_mut();
    tensors.find(|tensor| tensor.get("uid").is_some_and(|known| known.node.as_int() == Some(uid)))
}

fn add_tensor<'a>(tensor: Node<'a>, graph: &mut Value<'a>, expansion: &mut Expansion<'a>) -> Option<()> {
    const PART: &str = "add_tensors";
    let (uid, at) = expansion.uid(tensor, PART)?;
    match find_tensor(graph, uid) {
        Some(known) => {
            expansion.faults.push(Fault::RepeatedUid { at, earlier: known.get("uid")?.node, part: PART, uid });
        }
        None if expansion.absence(uid).is_some() => expansion.not_found(at, PART, uid),
        None => graph.get_mut("tensors")?.open_list()?.push(Value::of(tensor)),
    }
    Some(())
}

fn patch_tensor<'a>(patch: Node<'a>, graph: &mut Value<'a>, expansion: &mut Expansion<'a>) {
    const PART: &str = "tensor_patches";
    let Some((uid, at)) = expansion.uid(patch, PART) else { return };
    let Some(tensor) = find_tensor(graph, uid) else { return expansion.not_found(at, PART, uid) };
    let edits = Edits::read(patch, ["tensor_patches.set", "tensor_patches.remove"], true, expansion);
    expansion.removals.extend(edits.remove.iter().map(|name| (uid, *name)));
    edits.apply(tensor);
}

fn patch_node<'a>(patch: Node<'a>, graph: &mut Value<'a>, expansion: &mut Expansion<'a>) -> Option<()> {
    const PART: &str = "node_patches";
    let (target, section) = (expansion.required(patch, PART, "node")?, expansion.required(patch, PART, "section")?);
    let edits = Edits::read(patch, ["node_patches.set", "node_patches.remove"], false, expansion);
    let mut breach = |at, problem, remedy| {
        expansion.faults.push(Fault::Breach { at, part: PART, problem, remedy });
        None
    };
    if let Some(stray) = patch.members().find(|member| !matches!(member.name, "node" | "section" | "set" | "remove")) {
        return breach(stray.key, "has an unknown key", "use only `node`, `section`, `set` and `remove`");
    }
    if patch.get("set").map_or(patch.get("remove").is_none(), Node::is_null) {
        return breach(
            patch.get("set").unwrap_or(patch),
            "has nothing to set",
            "give `set` an object, or give only `remove`",
        );
    }
    let is_target = |(index, node): &(i64, &mut Value<'a>)| match target.as_str() {
        Some(name) => node.text("name") == Some(name),
        None => target.as_int() == Some(*index),
    };
    let mut targets = (0..).zip(graph.get_mut("nodes")?.children_mut()).filter(is_target);
    let (Some((_, node)), None) = (targets.next(), targets.next()) else {
        return breach(target, "does not name exactly one node", "give a node's unique name, or its index from 0");
    };
    let Some(settings) = section.as_str().filter(|name| SECTIONS.contains(name)).and_then(|name| node.get_mut(name))
    else {
        let remedy = "use one of `attributes`, `parameters`, `inputs` and `outputs` that the node has";
        return breach(section, "names no section of its node", remedy);
    };
    let mut names = edits.set.iter().map(|member| member.key).chain(edits.remove.iter().copied());
    if let Some(name) = names.find(|name| name.as_str().and_then(|name| settings.get(name)).is_none()) {
        return breach(name, "touches a key that the node lacks", "patch only keys that the template has");
    }
    edits.apply(settings);
    Some(())
}

struct Edits<'a> {
    set: Vec<Member<'a>>,
    remove: Vec<Node<'a>>,
}

impl<'a> Edits<'a> {
    fn read(
        patch: Node<'a>,
        [set_part, remove_part]: [&'static str; 2],
        is_ignored: bool,
        expansion: &mut Expansion<'a>,
    ) -> Self {
        let set = patch.given("set");
        if let Some(at) = set.filter(|set| !set.is_map()) {
            expansion.faults.push(Fault::Mistyped { at, part: set_part, expected: "an object", is_ignored });
        }
        let (remove, others): (Vec<_>, Vec<_>) =
            expansion.items(patch, remove_part, is_ignored).partition(|name| name.as_str().is_some());
        let mistyped = |at| Fault::Mistyped { at, part: remove_part, expected: "a list of names", is_ignored };
        expansion.faults.extend(others.into_iter().map(mistyped));
        Self { set: set.into_iter().flat_map(Node::members).collect(), remove }
    }

    fn apply(self, target: &mut Value<'a>) {
        for Member { name, key, value } in self.set {
            target.set(Field { name, key, value: Value::of(value) });
        }
        for name in self.remove.into_iter().filter_map(Node::as_str) {
            target.remove(name);
        }
    }
}
