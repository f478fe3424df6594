//! JSON and YAML as one flat, read-only tree whose nodes know where they came from.

#[cfg(test)]
mod against_python;
mod builder;
mod compare;
mod edit;
mod imitate;
mod json;
mod location;
mod node;
mod pyyaml;
mod text;
mod write;
mod yaml;

pub use edit::Editor;
pub use json::token_spans;
pub use location::{Anchor, Location, Span};
pub use node::{Member, Node, Scalar, same_key};
pub use pyyaml::{YamlEditor, flow_text, yaml_text};
pub use text::{NotUtf8, Text};
pub use write::{canonical_json, pretty_json, python_float};

use crate::snapshot::File;

pub const MAX_DEPTH: usize = 128;
pub const MAX_ALIASED_NODES: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    /// YAML 1.2, for small files. Only its strings know their place.
    Yaml,
    /// YAML 1.1 as PyYAML's safe loader reads it.
    PyYaml,
}

pub struct Document {
    file: File,
    syntax: Syntax,
    /// The source, followed by the strings whose escapes had to be decoded.
    text: String,
    source_len: usize,
    had_mark: bool,
    /// Every key and value in the order of the source. A value follows its key.
    slots: Vec<Slot>,
    repeats: Vec<Repeat>,
    /// Empty unless the syntax is [`Syntax::PyYaml`].
    layout: pyyaml::Layout,
}

#[derive(Clone, Copy, Debug)]
enum Slot {
    Null,
    Bool(bool),
    Int(i64),
    /// Only for what `Int` cannot hold.
    Unsigned(u64),
    Float(f64),
    Text {
        start: u32,
        len: u32,
    },
    /// A key that a later one overrides. Look-ups pass over it and its value.
    Overridden {
        start: u32,
        len: u32,
    },
    List {
        len: u32,
        end: u32,
    },
    Map {
        len: u32,
        end: u32,
    },
}

/// The slots of two equal keys in one map.
#[derive(Clone, Copy)]
struct Repeat {
    earlier: u32,
    later: u32,
}

#[derive(Debug)]
pub struct ParseError {
    pub problem: Problem,
    pub at: Location,
}

#[derive(Debug)]
pub enum Problem {
    /// The parser's own words.
    Syntax(String),
    TooDeep,
    TooManyAliases,
}

impl Document {
    pub fn parse(file: &File, text: Text, syntax: Syntax) -> Result<Self, (ParseError, String)> {
        let Text { content: source, had_mark } = text;
        let built = match syntax {
            Syntax::Json => json::parse(&source),
            Syntax::Yaml => yaml::parse(&source),
            Syntax::PyYaml => pyyaml::parse(&source),
        };
        match built {
            Ok(builder::Built { slots, repeats, decoded, layout }) => {
                let source_len = source.len();
                let text = source + &decoded;
                Ok(Self { file: file.clone(), syntax, text, source_len, had_mark, slots, repeats, layout })
            }
            Err((problem, offset)) => {
                let at = Location::of_character(file, &source, offset);
                Err((ParseError { problem, at }, source))
            }
        }
    }

    /// JSON that the program itself has written.
    pub fn of_json(source: &str) -> Option<Self> {
        let text = Text { content: source.to_owned(), had_mark: false };
        Self::parse(&File::in_memory("", source), text, Syntax::Json).ok()
    }

    /// YAML that the program itself has written, or that the command line gave.
    pub fn of_yaml(source: &str) -> Option<Self> {
        let text = Text { content: source.to_owned(), had_mark: false };
        Self::parse(&File::in_memory("", source), text, Syntax::PyYaml).ok()
    }

    /// The value with this [`Node::number`] in any parse of the same text.
    pub fn node(&self, number: u32) -> Node<'_> {
        Node::new(self, number)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    /// The value that a location in an earlier parse of the same JSON text stands for.
    pub fn node_at(&self, location: &Location) -> Option<Node<'_>> {
        match location.anchor {
            Anchor::JsonToken(index) if (index as usize) < self.slots.len() => Some(Node::new(self, index)),
            _ => None,
        }
    }

    /// Like [`Self::node_at`], for the location of a key.
    pub fn member_at(&self, location: &Location) -> Option<Member<'_>> {
        let key = self.node_at(location).filter(|key| key.as_str().is_some())?;
        Some(Member::new(self, location::narrow(key.extent().start)))
    }

    /// The file's text, without a byte-order mark.
    pub fn source(&self) -> &str {
        &self.text[..self.source_len]
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// Each member that a later one overrides, with that later one.
    pub fn repeats(&self) -> impl Iterator<Item = (Member<'_>, Member<'_>)> {
        self.repeats.iter().map(|repeat| (Member::new(self, repeat.earlier), Member::new(self, repeat.later)))
    }
}
