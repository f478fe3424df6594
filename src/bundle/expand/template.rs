//! A template, with its placeholders found and numbered.

use crate::bundle::model::{Graph, Value, placeholder_path};
use crate::document::Node;

pub struct Template<'a> {
    pub root: Value<'a>,
    pub holes: Vec<Hole<'a>>,
    /// The UIDs of the tensors, sorted.
    uids: Vec<i64>,
    /// The loader refuses all cases if a tensor has no integer UID.
    pub is_expandable: bool,
}

/// One occurrence of a placeholder.
pub struct Hole<'a> {
    pub node: Node<'a>,
    /// Keys joined by dots.
    pub path: &'a str,
    pub keys: Vec<&'a str>,
    /// The UID of the nearest object around it that has one.
    pub scope: Option<i64>,
    /// Whether only the tensor's own entry may give the value.
    pub needs_entry: bool,
}

impl<'a> Template<'a> {
    /// `None` for JSON that is not even meant as a graph.
    pub fn new(node: Node<'a>) -> Option<Self> {
        let (mut root, mut holes) = (Value::of(node), Vec::new());
        find_holes(&mut root, None, &mut holes);
        let graph = Graph::of(&root)?;
        let mut uids: Vec<i64> = graph.tensors.iter().filter_map(|tensor| tensor.uid).collect();
        uids.sort_unstable();
        let is_expandable = graph.has_sound_uids() || root.get("tensors").is_some_and(Value::is_placeholder);
        Some(Self { root, holes, uids, is_expandable })
    }

    /// The template read as a graph, placeholders and all.
    pub fn graph(&self) -> Option<Graph<'_>> {
        Graph::of(&self.root)
    }

    pub fn tensor_count(&self) -> usize {
        self.uids.len()
    }

    /// A number below [`Self::tensor_count`] for each declared UID.
    pub fn rank(&self, uid: i64) -> Option<usize> {
        self.uids.binary_search(&uid).ok()
    }

    /// How a message names the tensor with this UID.
    pub fn tensor_title(&self, uid: i64) -> String {
        let tensor = self.graph().and_then(|graph| graph.tensor(uid));
        tensor.map_or_else(|| format!("tensor {uid}"), |tensor| tensor.title())
    }
}

fn find_holes<'a>(value: &mut Value<'a>, scope: Option<i64>, holes: &mut Vec<Hole<'a>>) {
    if let Some(path) = placeholder_path(value.node) {
        // The loader stops at a final dot, so `${case.a.}` reads `a`.
        let path = path.strip_suffix('.').unwrap_or(path);
        let keys: Vec<&str> = path.split('.').collect();
        let needs_entry = scope.is_some() && matches!(keys[0], "dims" | "strides" | "data_type");
        value.hole = Some(holes.len());
        holes.push(Hole { node: value.node, path, keys, scope, needs_entry });
        return;
    }
    let scope = value.node.get("uid").and_then(Node::as_int).or(scope);
    if value.node.items().any(|item| placeholder_path(item).is_some()) {
        value.open_list();
    }
    for field in value.fields_mut() {
        find_holes(&mut field.value, scope, holes);
    }
    for item in value.children_mut() {
        find_holes(item, scope, holes);
    }
}
