//! YAML 1.1 as PyYAML's safe loader reads it, with a span for every node.
//!
//! `granit-parser` knows the grammar. Generated files repeat a few hundred line shapes, so it is
//! given each shape once (`shape`) and an outline of the rest (`outline`).

mod edit;
mod libyaml;
mod outline;
mod removal;
mod scalar;
mod shape;
#[cfg(test)]
mod tests;
mod tree;
mod write;

use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle};

pub use edit::YamlEditor;
pub use write::{flow_text, yaml_text};

use super::builder::Built;
use super::{Member, Node, Problem, Span};
use outline::Outline;
use tree::Tree;

/// In a larger file, only tabs make libyaml's opinion worth the wait.
const MOST_BYTES_FOR_LIBYAML: usize = 1 << 20;

/// What stopped a parse, and at which byte.
type Stop = (Problem, usize);

/// Where the nodes of a document are written.
#[derive(Default)]
pub(super) struct Layout {
    /// One for each slot. All that an alias stands for has the alias's span.
    spans: Vec<Span>,
    /// Each anchored node with its `&name`, in the order of the source.
    anchors: Vec<(u32, Span)>,
    /// Each alias with the node that it stands for, in the order of the source.
    aliases: Vec<(u32, u32)>,
}

pub(super) fn parse(source: &str) -> Result<Built, Stop> {
    if let Some(at) = memchr::memchr(0, source.as_bytes()) {
        return Err(syntax("NUL byte, as in UTF-16 text", at));
    }
    let has_tabs = memchr::memchr(b'\t', source.as_bytes()).is_some();
    let is_small = source.len() <= MOST_BYTES_FOR_LIBYAML;
    // Only the whole text can say where an error is.
    let result = read(source, &Outline::abridged(source)).or_else(|_| read_whole(source, source));
    let is_in_doubt = match &result {
        // A comment shows a file written by hand, where a stray `:` may pass for YAML 1.2.
        Ok(_) => has_tabs || is_small && memchr::memchr(b'#', source.as_bytes()).is_some(),
        Err((Problem::Syntax(_), _)) => has_tabs || is_small,
        Err(_) => false,
    };
    match is_in_doubt.then(|| libyaml::objection(source)) {
        Some(Some(objection)) => Err(objection),
        Some(None) if has_tabs => result.or_else(|_| read_whole(source, &libyaml::without_leading_tabs(source))),
        _ => result,
    }
}

/// The parser is given `text`, which differs from `source` in its blanks at most.
fn read_whole(source: &str, text: &str) -> Result<Built, Stop> {
    match read(source, &Outline::whole(text)) {
        Err((Problem::Syntax(words), _)) if words == ErrorKind::CommentNotSeparated.to_string() => {
            read(source, &Outline::with_spaced_comments(text))
        }
        result => result,
    }
}

fn events(text: &str) -> Parser<'_, StrInput<'_>> {
    let options = granit_parser::options! {
        emit_comments: false,
        emit_anchor_events: true,
        block_scalar_eof_without_line_feed: true,
    };
    Parser::new_from_str_with_options(text, options)
}

fn syntax(words: &str, at: usize) -> Stop {
    (Problem::Syntax(words.to_owned()), at)
}

fn read(source: &str, outline: &Outline<'_>) -> Result<Built, Stop> {
    let mut tree = Tree::new(source);
    let mut runs = outline.runs.iter().peekable();
    let mut parser = events(&outline.text);
    while let Some(next) = parser.next_event() {
        let (event, span) = next.map_err(|error| stop(&error, outline))?;
        let written = span.byte_range().unwrap_or_default();
        let at = outline.in_source(written.start)..outline.in_source(written.end);
        match event {
            Event::DocumentStart { .. } if !tree.is_empty() => return Err(syntax("a second document", at.start)),
            Event::Scalar { .. } if runs.peek().is_some_and(|run| run.stand_in == written) && tree.is_in_block() => {
                let Some(run) = runs.next() else { break };
                let is_in_place = if run.are_members {
                    let value = parser.next_event().and_then(Result::ok).and_then(|(_, span)| span.byte_range());
                    tree.awaits_key() && value == Some(run.stand_in_value())
                } else {
                    tree.is_in_list()
                };
                if !is_in_place {
                    return Err(syntax("a misplaced run", at.start));
                }
                outline.shapes(run).iter().try_fold(run.start, |start, shape| shape.replay(start, &mut tree))?;
            }
            Event::Scalar { value, style, tag, .. } => {
                let is_typed = match tag.as_ref().map(|tag| tag.core_suffix()) {
                    None => matches!(style, ScalarStyle::Plain { .. }),
                    Some(Some(name)) => name != "str",
                    Some(None) => return Err(syntax("an unknown tag", at.start)),
                };
                let is_float = tag.is_some_and(|tag| tag.core_suffix() == Some("float"));
                // The parser spells an empty value `~`.
                let value = if at.is_empty() && matches!(style, ScalarStyle::Plain { .. }) { "" } else { &value };
                let typed = value.parse().ok().filter(|_| is_float).map(super::Slot::Float);
                tree.decoded(at, value, typed.or_else(|| scalar::typed(value).filter(|_| is_typed)));
            }
            Event::SequenceStart { tag: Some(tag), .. } | Event::MappingStart { tag: Some(tag), .. }
                if !tag.is_yaml_core_schema() =>
            {
                return Err(syntax("an unknown tag", at.start));
            }
            Event::SequenceStart { style, .. } => tree.open(false, style == StructureStyle::Flow, at.start)?,
            Event::MappingStart { style, .. } => tree.open(true, style == StructureStyle::Flow, at.start)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => tree.close(at.end)?,
            Event::Anchor { anchor_id, .. } => tree.anchor(anchor_id, at)?,
            Event::Alias { anchor_id, .. } => tree.alias(anchor_id, at)?,
            _ => {}
        }
    }
    match runs.next() {
        Some(run) => Err(syntax("a misplaced run", run.start)),
        None => Ok(tree.finish()),
    }
}

fn stop(error: &ScanError, outline: &Outline<'_>) -> Stop {
    let at = outline.in_source(error.marker().byte_offset().unwrap_or_default());
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => (Problem::TooDeep, at),
        kind => syntax(&kind.to_string(), at),
    }
}

impl<'a> Node<'a> {
    fn span(self) -> Range<usize> {
        self.document().layout.spans.get(self.number() as usize).copied().unwrap_or_default().range()
    }

    /// The value as its YAML file spells it.
    pub fn spelling(self) -> &'a str {
        self.document().source().get(self.span()).unwrap_or_default()
    }

    pub(super) fn first_line(self) -> Range<usize> {
        let (start, text) = (self.span().start, self.spelling());
        start..start + memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
    }

    /// Every entry of a map, those that a later key overrides too.
    fn entries(self) -> impl Iterator<Item = Member<'a>> {
        let (mut next, end) = (self.number() + 1, if self.is_map() { self.extent().end } else { 0 });
        std::iter::from_fn(move || {
            let entry = ((next as usize) < end).then(|| Member::new(self.document(), next))?;
            next = super::location::narrow(entry.value.extent().end);
            Some(entry)
        })
    }

    /// The members in the order of a Python dictionary, where a repeated key keeps its first place.
    pub fn members_as_loaded(self) -> Vec<Member<'a>> {
        let entries = self.entries().filter(|entry| entry.name != tree::MERGE_KEY);
        let loaded: indexmap::IndexMap<_, _> = entries.map(|entry| (entry.name, entry)).collect();
        loaded.into_values().collect()
    }
}
