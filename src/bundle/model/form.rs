//! A test's canonical walk kept as a tree, to say where two tests differ.

use std::collections::BTreeMap;

use super::canonical::{Canonical, Sink, Step};
use super::schema::{self, Presence};
use super::{Hasher, Test, metadata, scalar_json};
use crate::document::{Location, Node, Scalar, canonical_json};
use crate::wording::{clip, hex, quote};

/// Which parts of two tests to compare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The graph, the seed and the fills, down to single items of a list.
    Recipe,
    /// Also the run settings and the golden data, with lists of numbers taken whole.
    Everything,
}

pub struct Form {
    root: Part,
    /// For each canonical number, the tensor's name and its title.
    tensors: Vec<(String, String)>,
    nodes: Vec<String>,
}

struct Part {
    key: Key,
    at: Location,
    content: Content,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Name(String),
    Index(usize),
    Tensor(usize),
}

enum Content {
    /// As JSON.
    Scalar(String),
    Tensor(usize),
    List(Vec<Part>),
    Map(Vec<Part>),
}

pub struct Difference {
    /// In the user's terms, such as ``tensor `x`, `dims[0]` ``.
    pub what: String,
    pub sides: [Side; 2],
}

pub struct Side {
    pub value: String,
    /// The value or, if this side lacks it, what would hold it.
    pub at: Location,
}

impl Form {
    pub fn of(test: &Test<'_>, depth: Depth) -> Option<Self> {
        let graph = test.graph.as_ref()?;
        let canonical = Canonical::new(graph);
        let mut recorder = Recorder {
            open: vec![Part { key: Key::Index(0), at: test.at.clone(), content: Content::Map(Vec::new()) }],
        };
        canonical.graph(&mut recorder);
        recorder
            .open(Step::Key(METADATA), test.metadata.filter(|metadata| metadata.is_map()).unwrap_or(graph.root.node));
        if let Some(metadata) = test.metadata {
            canonical.fills(&mut recorder, metadata);
            if depth == Depth::Everything {
                canonical.settings(&mut recorder, metadata);
            }
        }
        recorder.close();
        if let Some(golden) = test.golden.as_ref().filter(|_| depth == Depth::Everything) {
            let checksum = Hasher::default().digest(|sink| canonical.golden(sink, golden));
            let content = Content::Scalar(format!("data {}", hex(&checksum[..4])));
            recorder.add(Part { key: Key::Name("golden".to_owned()), at: golden.at.clone(), content });
        }
        Some(Self {
            root: recorder.open.pop()?,
            tensors: canonical.tensors().map(|tensor| (tensor.name.to_owned(), tensor.title())).collect(),
            nodes: (0..graph.nodes().len()).map(|number| graph.node_title(number)).collect(),
        })
    }

    /// Graph first, then seed and fills. It is empty if the two are equal.
    pub fn differences(&self, other: &Self, depth: Depth) -> Vec<Difference> {
        let [ours, theirs] = [self, other].map(|form| {
            let mut names: Vec<&str> = form.tensors.iter().map(|(name, _)| name.as_str()).collect();
            names.sort_unstable();
            names
        });
        let are_distinct = |names: &[&str]| names.windows(2).all(|pair| pair[0] != pair[1]);
        // Names pair tensors across a change of wiring; numbers pair them across a change of name.
        let by_name = are_distinct(&ours) && are_distinct(&theirs) && (ours == theirs || ours.len() != theirs.len());
        let mut comparison = Comparison { forms: [self, other], by_name, depth, route: Vec::new(), found: Vec::new() };
        comparison.parts([&self.root, &other.root]);
        comparison.found
    }
}

/// Sorts after every key of a graph, and is left out of messages.
const METADATA: &str = "\u{10ffff}";

struct Recorder {
    open: Vec<Part>,
}

impl Recorder {
    fn add(&mut self, part: Part) {
        if let Some(Part { content: Content::List(parts) | Content::Map(parts), .. }) = self.open.last_mut() {
            parts.push(part);
        }
    }
}

impl Part {
    fn new(step: Step<'_>, at: Node<'_>, content: Content) -> Self {
        let key = match step {
            Step::Key(name) => Key::Name(name.to_owned()),
            Step::Index(index) => Key::Index(index),
            Step::Tensor(number) => Key::Tensor(number),
        };
        Self { key, at: at.location(), content }
    }

    fn is_flat_list(&self) -> bool {
        matches!(&self.content, Content::List(items) if items.iter().all(|item| matches!(item.content, Content::Scalar(_) | Content::Tensor(_))))
    }
}

impl<'a> Sink<'a> for Recorder {
    fn scalar(&mut self, step: Step<'a>, value: Scalar<'a>, at: Node<'a>) {
        self.add(Part::new(step, at, Content::Scalar(canonical_json(&scalar_json(value)))));
    }

    fn reference(&mut self, step: Step<'a>, number: usize, at: Node<'a>) {
        self.add(Part::new(step, at, Content::Tensor(number)));
    }

    fn open(&mut self, step: Step<'a>, at: Node<'a>) {
        self.open.push(Part::new(
            step,
            at,
            if at.is_list() { Content::List(Vec::new()) } else { Content::Map(Vec::new()) },
        ));
    }

    fn close(&mut self) {
        if let Some(part) = self.open.pop() {
            self.add(part);
        }
    }
}

struct Comparison<'a> {
    forms: [&'a Form; 2],
    by_name: bool,
    depth: Depth,
    /// The keys that lead to the parts being compared, each with the side that it is from.
    route: Vec<(&'a Key, usize)>,
    found: Vec<Difference>,
}

impl<'a> Comparison<'a> {
    fn tensor_key(&self, side: usize, number: usize) -> (usize, &'a str) {
        if self.by_name { (0, &self.forms[side].tensors[number].0) } else { (number, "") }
    }

    fn parts(&mut self, pair: [&'a Part; 2]) {
        let children = match pair.map(|part| &part.content) {
            [Content::Scalar(ours), Content::Scalar(theirs)] if ours == theirs => return,
            [Content::Tensor(ours), Content::Tensor(theirs)]
                if self.tensor_key(0, *ours) == self.tensor_key(1, *theirs) =>
            {
                return;
            }
            [Content::Map(ours), Content::Map(theirs)] => [ours, theirs],
            [Content::List(ours), Content::List(theirs)] if ours.len() == theirs.len() || !pair[0].is_flat_list() => {
                [ours, theirs]
            }
            _ => return self.report(pair.map(Some), pair),
        };
        let known = self.found.len();
        let mut paired: BTreeMap<_, [Option<&'a Part>; 2]> = BTreeMap::new();
        for (side, parts) in children.into_iter().enumerate() {
            for part in parts {
                let key = match &part.key {
                    Key::Name(name) => (0, name.as_str()),
                    Key::Index(index) => (*index, ""),
                    Key::Tensor(number) => self.tensor_key(side, *number),
                };
                paired.entry(key).or_default()[side] = Some(part);
            }
        }
        for parts in paired.into_values() {
            let Some((side, part)) = parts.iter().enumerate().find_map(|(side, part)| Some((side, (*part)?))) else {
                continue;
            };
            self.route.push((&part.key, side));
            match parts {
                [Some(ours), Some(theirs)] => self.parts([ours, theirs]),
                _ => self.report(parts, pair),
            }
            self.route.pop();
        }
        if self.depth == Depth::Everything && self.found.len() > known && pair.iter().all(|part| part.is_flat_list()) {
            self.found.truncate(known);
            self.report(pair.map(Some), pair);
        }
    }

    fn report(&mut self, parts: [Option<&Part>; 2], holders: [&Part; 2]) {
        let sides = [0, 1].map(|side| Side {
            value: parts[side].map_or_else(|| self.default_value(), |part| clip(&self.text(side, part))),
            at: parts[side].unwrap_or(holders[side]).at.clone(),
        });
        self.found.push(Difference { what: self.describe_route(), sides });
    }

    fn text(&self, side: usize, part: &Part) -> String {
        let join = |parts: &[Part]| {
            let text = |part: &Part| match &part.key {
                Key::Name(name) => format!("{name}: {}", self.text(side, part)),
                Key::Tensor(number) => format!("{}: {}", self.forms[side].tensors[*number].1, self.text(side, part)),
                Key::Index(_) => self.text(side, part),
            };
            parts.iter().map(text).collect::<Vec<_>>().join(", ")
        };
        match &part.content {
            Content::Scalar(text) => text.clone(),
            Content::Tensor(number) => self.forms[side].tensors[*number].1.clone(),
            Content::List(items) => format!("[{}]", join(items)),
            Content::Map(members) => format!("{{{}}}", join(members)),
        }
    }

    /// What it means that one side lacks the key at the end of the route.
    fn default_value(&self) -> String {
        let default = |keys, name| match schema::presence(keys, name) {
            Presence::Default(value) => Some(value),
            _ => None,
        };
        let keys: Vec<&Key> = self.route.iter().map(|(key, _)| *key).collect();
        let value = match keys[..] {
            [Key::Name(name)] => default(schema::GRAPH, name),
            [Key::Name(list), Key::Tensor(_), Key::Name(name)] if list == "tensors" => default(schema::TENSOR, name),
            [Key::Name(holder), Key::Name(name)] if holder == METADATA && name == "seed" => {
                Some(metadata::DEFAULT_SEED)
            }
            _ => None,
        };
        value.map_or_else(|| "nothing".to_owned(), |value| canonical_json(&scalar_json(value)))
    }

    fn describe_route(&self) -> String {
        let (mut owner, mut path) = (String::new(), String::new());
        for &(key, side) in &self.route {
            let form = self.forms[side];
            match key {
                Key::Name(name) if name == METADATA => {}
                Key::Name(name) => path = format!("{path}{}{name}", if path.is_empty() { "" } else { "." }),
                Key::Index(index) if path == "nodes" && owner.is_empty() && *index < form.nodes.len() => {
                    (owner, path) = (form.nodes[*index].clone(), String::new());
                }
                Key::Index(index) => path = format!("{path}[{index}]"),
                Key::Tensor(number) => {
                    let role = if path == "inputs" { "the fill of " } else { "" };
                    (owner, path) = (format!("{role}{}", form.tensors[*number].1), String::new());
                }
            }
        }
        match (owner.is_empty(), path.is_empty()) {
            (true, _) => quote(&path),
            (false, true) => owner,
            (false, false) => format!("{owner}, {}", quote(&path)),
        }
    }
}
