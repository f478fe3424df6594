//! The tensors of a graph, and the places that name them.

use super::Value;
use super::schema::{TENSOR_LINK, is_flat_output, is_port};
use crate::document::Node;
use crate::wording::quote;

pub struct Graph<'a> {
    pub root: &'a Value<'a>,
    pub tensors: Vec<Tensor<'a>>,
    /// Node by node, in the order of sorted keys. Unused ports are left out.
    pub ports: Vec<Port<'a>>,
    /// Each UID with its place in `tensors`, sorted.
    by_uid: Vec<(i64, usize)>,
}

#[derive(Clone, Copy)]
pub struct Tensor<'a> {
    pub value: &'a Value<'a>,
    pub uid: Option<i64>,
    pub name: &'a str,
}

#[derive(Clone, Copy)]
pub struct Port<'a> {
    pub reference: Reference<'a>,
    /// The number of the graph's node that has this port.
    pub owner: usize,
    pub is_output: bool,
}

/// A token that names a tensor by UID.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub at: Node<'a>,
    /// `None` if the token is no integer.
    pub uid: Option<i64>,
    /// The key that it stands under.
    pub place: &'a str,
}

impl<'a> Reference<'a> {
    pub fn new(at: Node<'a>, place: &'a str) -> Self {
        Self { at, uid: at.as_int(), place }
    }
}

impl<'a> Graph<'a> {
    /// `None` for JSON that is not even meant as a graph.
    pub fn of(root: &'a Value<'a>) -> Option<Self> {
        root.get("nodes").or(root.get("tensors"))?;
        let tensors: Vec<Tensor<'a>> = root.list("tensors").iter().map(Tensor::of).collect();
        let mut by_uid = Vec::with_capacity(tensors.len());
        by_uid.extend(tensors.iter().enumerate().filter_map(|(index, tensor)| Some((tensor.uid?, index))));
        by_uid.sort_unstable();
        let mut graph = Self { root, ports: Vec::with_capacity(tensors.len() * 2), tensors, by_uid };
        for (owner, node) in root.list("nodes").iter().enumerate() {
            for field in node.fields() {
                if matches!(field.name, "inputs" | "outputs") {
                    for port in field.value.fields() {
                        graph.add_port(owner, port.name, &port.value, field.name == "outputs");
                    }
                } else {
                    graph.add_port(owner, field.name, &field.value, is_flat_output(field.name));
                }
            }
        }
        Some(graph)
    }

    #[inline]
    fn add_port(&mut self, owner: usize, name: &'a str, value: &Value<'a>, is_output: bool) {
        if value.node.is_null() || !is_port(name) {
            return;
        }
        let port = |at| Port { reference: Reference::new(at, name), owner, is_output };
        if value.node.is_list() {
            self.ports.extend(value.items().map(port));
        } else {
            self.ports.push(port(value.node));
        }
    }

    pub fn nodes(&self) -> &'a [Value<'a>] {
        self.root.list("nodes")
    }

    /// The place in `tensors` of the first tensor with this UID.
    #[inline]
    pub fn position(&self, uid: i64) -> Option<usize> {
        let found = self.by_uid.get(self.by_uid.partition_point(|entry| entry.0 < uid))?;
        (found.0 == uid).then_some(found.1)
    }

    pub fn tensor(&self, uid: i64) -> Option<Tensor<'a>> {
        self.position(uid).map(|index| self.tensors[index])
    }

    /// Each tensor that repeats a UID, after the one before it that has it.
    pub fn repeated_uids(&self) -> impl Iterator<Item = [Tensor<'a>; 2]> {
        let repeats = self.by_uid.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        repeats.map(|pair| [self.tensors[pair[0].1], self.tensors[pair[1].1]])
    }

    /// Whether each tensor has a UID of its own, so that references can be judged.
    pub fn has_sound_uids(&self) -> bool {
        self.root.get("tensors").is_some_and(|list| list.node.is_list() && list.items().count() == self.by_uid.len())
            && self.repeated_uids().next().is_none()
    }

    /// All ports, then all links from one tensor to another.
    pub fn references(&self) -> impl Iterator<Item = Reference<'a>> {
        self.ports.iter().map(|port| port.reference).chain(self.tensors.iter().filter_map(Tensor::link))
    }

    /// What the harness fills, in the order in which it draws their seeds: by ascending UID.
    pub fn inputs(&self) -> impl Iterator<Item = (i64, Tensor<'a>)> {
        let mut outputs: Vec<i64> =
            self.ports.iter().filter(|port| port.is_output).filter_map(|port| port.reference.uid).collect();
        outputs.sort_unstable();
        let tensors = self.by_uid.iter().map(|(uid, position)| (*uid, self.tensors[*position]));
        tensors.filter(move |(uid, tensor)| !tensor.is_virtual() && outputs.binary_search(uid).is_err())
    }

    /// The UID that each tensor gets when they are numbered by name, as upstream's tools do.
    pub fn numbers_by_name(&self) -> Vec<(Tensor<'a>, i64)> {
        let mut tensors = self.tensors.clone();
        tensors.sort_by_key(|tensor| (tensor.name, tensor.uid));
        tensors.into_iter().zip(0..).collect()
    }

    /// How a message names the node with this number.
    pub fn node_title(&self, number: usize) -> String {
        let node = self.nodes().get(number);
        match node.and_then(|node| node.text("name")).filter(|name| !name.is_empty()) {
            Some(name) => format!("node {}", quote(name)),
            None => format!("node {number}"),
        }
    }
}

impl<'a> Tensor<'a> {
    fn of(value: &'a Value<'a>) -> Self {
        let uid = value.get("uid").and_then(|uid| uid.node.as_int());
        Self { value, uid, name: value.text("name").unwrap_or_default() }
    }

    /// The token of the UID.
    pub fn declaration(&self) -> Node<'a> {
        self.value.get("uid").unwrap_or(self.value).node
    }

    pub fn link(&self) -> Option<Reference<'a>> {
        self.value.get(TENSOR_LINK).map(|link| Reference::new(link.node, TENSOR_LINK))
    }

    pub fn is_virtual(&self) -> bool {
        self.value.is_true("virtual")
    }

    /// How a message names this tensor: by name, since users know that better than the UID.
    pub fn title(&self) -> String {
        match self.uid {
            _ if !self.name.is_empty() && self.value.get("name").is_some_and(|name| !name.is_placeholder()) => {
                format!("tensor {}", quote(self.name))
            }
            Some(uid) => format!("tensor {uid}"),
            None => "a tensor".to_owned(),
        }
    }
}

/// The tensor that shows a test's shape best, with its dims: the first of the highest
/// rank that has the most extents other than 1.
pub fn lead_shape<T>(tensors: impl Iterator<Item = T>, dims: impl Fn(&T) -> Vec<i64>) -> Option<(T, Vec<i64>)> {
    let shapes = tensors.map(|tensor| (dims(&tensor), tensor));
    let lead = shapes
        .min_by_key(|(dims, _)| std::cmp::Reverse((dims.len(), dims.iter().filter(|extent| **extent != 1).count())));
    lead.map(|(dims, tensor)| (tensor, dims))
}
