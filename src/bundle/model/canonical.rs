//! The one definition of when two tests are equal.
//!
//! A test is walked in an order, and with tensor numbers, that do not depend on
//! its UIDs, on the order of its keys or tensors, or on spelled-out defaults.
//! Hashing that walk gives its identity; recording it shows where two tests differ.

use super::identity::Hasher;
use super::schema::{self, GRAPH_ID, TENSOR_LINK, is_port};
use super::{Golden, Graph, Pointer, Tensor, Value, metadata};
use crate::document::{Node, Scalar};

/// How a value is reached from the one that holds it.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
    Tensor(usize),
}

pub trait Sink<'a> {
    fn scalar(&mut self, step: Step<'a>, value: Scalar<'a>, at: Node<'a>);
    /// A token that names the tensor with this number.
    fn reference(&mut self, step: Step<'a>, number: usize, at: Node<'a>);
    fn open(&mut self, step: Step<'a>, at: Node<'a>);
    fn close(&mut self);
}

pub struct Canonical<'g, 'a> {
    graph: &'g Graph<'a>,
    /// For each number, the tensor's place in the graph's list.
    order: Vec<usize>,
    /// The reverse of `order`.
    numbers: Vec<Option<usize>>,
}

impl<'g, 'a> Canonical<'g, 'a> {
    /// Numbers tensors as the ports first name them, then as links do, then by content.
    pub fn new(graph: &'g Graph<'a>) -> Self {
        let size = graph.tensors.len();
        let mut canonical = Self { graph, order: Vec::with_capacity(size), numbers: vec![None; size] };
        for port in &graph.ports {
            canonical.number(port.reference.uid.and_then(|uid| graph.position(uid)));
        }
        let mut visited = 0;
        while canonical.order.len() < size && visited < canonical.order.len() {
            let link = graph.tensors[canonical.order[visited]].link();
            canonical.number(link.and_then(|link| graph.position(link.uid?)));
            visited += 1;
        }
        let mut unused: Vec<usize> = (0..size).filter(|position| canonical.numbers[*position].is_none()).collect();
        unused.sort_by_cached_key(|position| {
            let tensor = &graph.tensors[*position];
            (tensor.name, Hasher::default().digest(|sink| canonical.tensor(sink, Step::Index(0), tensor, false)))
        });
        for position in unused {
            canonical.number(Some(position));
        }
        canonical
    }

    #[inline]
    fn number(&mut self, position: Option<usize>) {
        if let Some(position) = position.filter(|position| self.numbers[*position].is_none()) {
            self.numbers[position] = Some(self.order.len());
            self.order.push(position);
        }
    }

    #[inline]
    fn number_of(&self, uid: i64) -> Option<usize> {
        self.numbers[self.graph.position(uid)?]
    }

    /// The tensors in the order of their numbers.
    pub fn tensors(&self) -> impl Iterator<Item = &Tensor<'a>> {
        self.order.iter().map(|position| &self.graph.tensors[*position])
    }

    /// Which draw of the harness's generator each randomly filled input gets.
    pub fn draws(&self, sink: &mut impl Sink<'a>, metadata: Option<Node<'a>>) {
        let fills = metadata.and_then(|metadata| metadata.get("inputs"));
        for (rank, (uid, tensor)) in (0..).zip(self.graph.inputs()) {
            let fill = fills.and_then(|fills| fills.get(&uid.to_string()));
            let is_given = |fill: Node<'_>| {
                fill.given("seed").is_some()
                    || matches!(fill.get("kind").and_then(Node::as_str), Some("fixed" | "values" | "zeros"))
            };
            if let Some(number) =
                self.number_of(uid).filter(|_| !fill.is_some_and(is_given) && tensor.value.get("value").is_none())
            {
                sink.scalar(Step::Tensor(number), Scalar::Int(rank), tensor.value.node);
            }
        }
    }

    pub fn graph(&self, sink: &mut impl Sink<'a>) {
        for field in self.graph.root.fields() {
            let step = Step::Key(field.name);
            match field.name {
                GRAPH_ID => {}
                "nodes" if !field.value.children().is_empty() => {
                    sink.open(step, field.value.node);
                    for (index, node) in field.value.children().iter().enumerate() {
                        self.wired(sink, Step::Index(index), node, true);
                    }
                    sink.close();
                }
                "tensors" if !self.order.is_empty() => {
                    sink.open(step, field.value.node);
                    for (number, position) in self.order.iter().enumerate() {
                        self.tensor(sink, Step::Tensor(number), &self.graph.tensors[*position], true);
                    }
                    sink.close();
                }
                name if schema::is_default(schema::GRAPH, name, field.value.node) => {}
                _ => value(sink, step, &field.value),
            }
        }
    }

    /// A node of the graph, or its `inputs` or `outputs`.
    fn wired(&self, sink: &mut impl Sink<'a>, step: Step<'a>, object: &Value<'a>, is_node: bool) {
        if !object.node.is_map() {
            return value(sink, step, object);
        }
        sink.open(step, object.node);
        for field in object.fields() {
            let step = Step::Key(field.name);
            if is_node && matches!(field.name, "inputs" | "outputs") {
                self.wired(sink, step, &field.value, false);
            } else if !is_port(field.name) {
                value(sink, step, &field.value);
            } else if field.value.node.is_list() {
                sink.open(step, field.value.node);
                for (index, item) in field.value.items().enumerate() {
                    self.reference(sink, Step::Index(index), item);
                }
                sink.close();
            } else {
                self.reference(sink, step, field.value.node);
            }
        }
        sink.close();
    }

    fn tensor(&self, sink: &mut impl Sink<'a>, step: Step<'a>, tensor: &Tensor<'a>, with_link: bool) {
        sink.open(step, tensor.value.node);
        for field in tensor.value.fields() {
            match field.name {
                "uid" => {}
                TENSOR_LINK if with_link => self.reference(sink, Step::Key(field.name), field.value.node),
                TENSOR_LINK => {}
                name if schema::is_default(schema::TENSOR, name, field.value.node) => {}
                name => value(sink, Step::Key(name), &field.value),
            }
        }
        sink.close();
    }

    #[inline]
    fn reference(&self, sink: &mut impl Sink<'a>, step: Step<'a>, at: Node<'a>) {
        match at.as_int().and_then(|uid| self.number_of(uid)) {
            Some(number) => sink.reference(step, number, at),
            None => literal(sink, step, at),
        }
    }

    /// The seed, and how each input is filled.
    pub fn fills(&self, sink: &mut impl Sink<'a>, metadata: Node<'a>) {
        if let Some(seed) = metadata.given("seed").filter(|seed| seed.as_scalar() != Some(metadata::DEFAULT_SEED)) {
            literal(sink, Step::Key("seed"), seed);
        }
        let Some(inputs) = metadata.get("inputs") else { return };
        let specified = inputs.members().filter(|input| !input.value.is_map() || input.value.len() > 0);
        let mut fills: Vec<_> = specified
            .map(|input| (metadata::input_uid(input.name).and_then(|uid| self.number_of(uid)), input))
            .collect();
        fills.sort_unstable_by_key(|(number, input)| (*number, input.name));
        if !fills.is_empty() {
            sink.open(Step::Key("inputs"), inputs);
            for (number, input) in fills {
                literal(sink, number.map_or(Step::Key(input.name), Step::Tensor), input.value);
            }
            sink.close();
        }
    }

    /// The rest of the metadata that changes a run.
    pub fn settings(&self, sink: &mut impl Sink<'a>, metadata: Node<'a>) {
        let mut settings: Vec<_> = metadata
            .members()
            .filter(|setting| {
                let default = metadata::SETTINGS.iter().find(|(name, _)| *name == setting.name);
                let is_empty = setting.value.is_null() || setting.value.is_list() && setting.value.len() == 0;
                default.is_some_and(|(_, default)| !is_empty && setting.value.as_scalar() != Some(*default))
            })
            .collect();
        settings.sort_unstable_by_key(|setting| setting.name);
        for setting in settings {
            let (step, uid_keys) = (Step::Key(setting.name), metadata::uid_keys(setting.name));
            if setting.name == "placement_uid" {
                self.reference(sink, step, setting.value);
            } else if uid_keys.is_empty() || !setting.value.is_list() {
                literal(sink, step, setting.value);
            } else {
                self.tensor_settings(sink, step, setting.value, uid_keys);
            }
        }
    }

    fn tensor_settings(&self, sink: &mut impl Sink<'a>, step: Step<'a>, list: Node<'a>, uid_keys: &[&str]) {
        // Writers sort these lists by UID, so their order must not count.
        let mut items: Vec<Node<'a>> = list.items().collect();
        items.sort_by_key(|item| self.number_of(item.get("uid")?.as_int()?));
        sink.open(step, list);
        for (index, item) in items.into_iter().enumerate() {
            sink.open(Step::Index(index), item);
            for member in item.sorted_members() {
                if uid_keys.contains(&member.name) {
                    self.reference(sink, Step::Key(member.name), member.value);
                } else {
                    literal(sink, Step::Key(member.name), member.value);
                }
            }
            sink.close();
        }
        sink.close();
    }

    /// The checksum of each tensor's blob. A broken pointer is known by its text, a missing one by its path.
    pub fn golden(&self, sink: &mut Hasher, golden: &Golden<'a>) {
        let at = self.graph.root.node;
        match golden.pointer {
            Pointer::Loaded(_) => {}
            Pointer::Unreadable(file) => {
                let text = String::from_utf8_lossy(&file.read().unwrap_or_default()).replace('\r', "");
                return sink.scalar(Step::Key("pointer"), Scalar::Text(&text), at);
            }
            _ => return sink.scalar(Step::Key("path"), Scalar::Text(golden.path), at),
        }
        let numbered = golden.blobs().into_iter().filter_map(|blob| Some((self.number_of(blob.uid?)?, blob.checksum?)));
        let mut checksums: Vec<_> = numbered.collect();
        checksums.sort_by_key(|(number, _)| *number);
        for (number, checksum) in checksums {
            literal(sink, Step::Tensor(number), checksum);
        }
    }
}

#[inline]
fn value<'a>(sink: &mut impl Sink<'a>, step: Step<'a>, whole: &Value<'a>) {
    if whole.is_flat() {
        return literal(sink, step, whole.node);
    }
    sink.open(step, whole.node);
    for field in whole.fields() {
        value(sink, Step::Key(field.name), &field.value);
    }
    for (index, item) in whole.children().iter().enumerate() {
        value(sink, Step::Index(index), item);
    }
    sink.close();
}

#[inline]
fn literal<'a>(sink: &mut impl Sink<'a>, step: Step<'a>, node: Node<'a>) {
    match node.as_scalar() {
        Some(scalar) => sink.scalar(step, scalar, node),
        None => container(sink, step, node),
    }
}

fn container<'a>(sink: &mut impl Sink<'a>, step: Step<'a>, node: Node<'a>) {
    sink.open(step, node);
    for (index, item) in node.items().enumerate() {
        literal(sink, Step::Index(index), item);
    }
    if node.is_map() {
        for member in node.sorted_members() {
            literal(sink, Step::Key(member.name), member.value);
        }
    }
    sink.close();
}

/// A name for any value that depends on its content alone.
pub fn content_hash(node: Node<'_>) -> String {
    crate::wording::hex(&Hasher::default().digest(|sink| literal(sink, Step::Index(0), node))[..6])
}
