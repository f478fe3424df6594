//! Lays out new JSON the way its neighbours are laid out.
//!
//! Each new list or object copies the white space of its counterpart in the
//! item before it. That serves pretty, compact, minified and hand-made files alike.

use std::ops::Range;

use serde_json::Value;

use super::write::{write_scalar, write_string};
use super::{Document, Node, Span};

/// The white space and punctuation within one list or object.
#[derive(Clone)]
struct Spacing {
    after_open: String,
    between: String,
    before_close: String,
    colon: String,
}

pub(super) struct Imitator<'a> {
    source: &'a str,
    spans: &'a [Span],
    /// What one more level of nesting adds to the indent. `None` if the file is on one line.
    indent_step: Option<&'a str>,
    line_end: &'static str,
    colon: &'a str,
}

impl<'a> Imitator<'a> {
    pub fn new(document: &'a Document, spans: &'a [Span]) -> Self {
        let source = document.source();
        let mut imitator = Self { source, spans, indent_step: None, line_end: document.line_end(), colon: ": " };
        if let Some(first) = document.root().members().next() {
            let (key, value) = (imitator.range(first.key), imitator.range(first.value));
            imitator.colon = Some(&source[key.end..value.start]).filter(|colon| !colon.contains('\n')).unwrap_or(": ");
        }
        let mut lines = source.trim().lines().skip(1).filter(|line| !line.trim().is_empty());
        imitator.indent_step = lines.next().map(|line| &line[..line.len() - line.trim_start().len()]);
        imitator
    }

    fn range(&self, node: Node<'_>) -> Range<usize> {
        self.spans.get(node.extent().start).copied().unwrap_or_default().range()
    }

    /// The edit that adds `parts` at the end of `container`.
    pub fn append(&self, container: Node<'_>, parts: &[(Option<&str>, &Value)]) -> (Range<usize>, String) {
        let (whole, mut text) = (self.range(container), String::new());
        let last = container.items().chain(container.members().map(|member| member.value)).last();
        if let (Some(spacing), Some(last)) = (self.spacing_of(container), last) {
            for (key, value) in parts {
                text.push_str(&spacing.between);
                self.write_part(&mut text, *key, value, &spacing, Some(container), Some(last));
            }
            let end = self.range(last).end;
            return (end..end, text);
        }
        let line = self.source[..whole.start].rsplit('\n').next().unwrap_or_default();
        let spacing = self.nested(&line[..line.len() - line.trim_start().len()]);
        self.write_parts(&mut text, parts, &spacing, None);
        (whole.start + 1..whole.end - 1, text)
    }

    fn write_parts(
        &self,
        text: &mut String,
        parts: &[(Option<&str>, &Value)],
        spacing: &Spacing,
        model: Option<Node<'_>>,
    ) {
        let mut items = model.into_iter().flat_map(Node::items);
        let mut counterpart = None;
        for (position, (key, value)) in parts.iter().enumerate() {
            text.push_str(if position == 0 { &spacing.after_open } else { &spacing.between });
            counterpart = match key {
                Some(key) => model.and_then(|model| model.get(key)),
                None => items.next().or(counterpart),
            };
            self.write_part(text, *key, value, spacing, model, counterpart);
        }
        text.push_str(&spacing.before_close);
    }

    /// Writes one part of a container that has `outer` spacing and imitates `outer_model`.
    fn write_part(
        &self,
        text: &mut String,
        key: Option<&str>,
        value: &Value,
        outer: &Spacing,
        outer_model: Option<Node<'_>>,
        model: Option<Node<'_>>,
    ) {
        if let Some(key) = key {
            write_string(text, key);
            text.push_str(&outer.colon);
        }
        let (brackets, parts): ([char; 2], Vec<_>) = match value {
            Value::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Value::Object(members) => {
                (['{', '}'], members.iter().map(|(key, value)| (Some(key.as_str()), value)).collect())
            }
            scalar => return write_scalar(text, scalar),
        };
        text.push(brackets[0]);
        if !parts.is_empty() {
            let model = model.filter(|model| model.is_list() == value.is_array());
            let spacing =
                model.and_then(|model| self.spacing_of(model)).unwrap_or_else(|| self.guess(outer, outer_model));
            self.write_parts(text, &parts, &spacing, model);
        }
        text.push(brackets[1]);
    }

    fn spacing_of(&self, container: Node<'_>) -> Option<Spacing> {
        let items = container.items().map(|item| (item, item));
        let mut parts = items.chain(container.members().map(|member| (member.key, member.value)));
        let (whole, first, second) = (self.range(container), parts.next()?, parts.next());
        let inside = &self.source[whole.start + 1..whole.end - 1];
        let after_open = &inside[..inside.len() - inside.trim_start().len()];
        let gap = second.map(|second| &self.source[self.range(first.1).end..self.range(second.0).start]);
        let between = match gap.filter(|gap| gap.trim() == ",") {
            Some(gap) => gap.to_owned(),
            None if after_open.contains('\n') => format!(",{after_open}"),
            None => self.inline().between,
        };
        let colon = container.is_map().then(|| &self.source[self.range(first.0).end..self.range(first.1).start]);
        Some(Spacing {
            after_open: after_open.to_owned(),
            between,
            before_close: inside[inside.trim_end().len()..].to_owned(),
            colon: colon.unwrap_or(self.colon).to_owned(),
        })
    }

    /// For a container with no counterpart: on one line if its parent or any of its neighbours is.
    fn guess(&self, outer: &Spacing, outer_model: Option<Node<'_>>) -> Spacing {
        let mut neighbours =
            outer_model.into_iter().flat_map(Node::members).filter_map(|member| self.spacing_of(member.value));
        match outer.after_open.rsplit_once('\n') {
            Some((_, indent)) if neighbours.all(|spacing| spacing.after_open.contains('\n')) => self.nested(indent),
            _ => self.inline(),
        }
    }

    fn inline(&self) -> Spacing {
        let between = if self.colon.ends_with(' ') { ", " } else { "," };
        Spacing {
            after_open: String::new(),
            between: between.to_owned(),
            before_close: String::new(),
            colon: self.colon.to_owned(),
        }
    }

    /// One part a line, for a container that opens on a line with this indent.
    fn nested(&self, indent: &str) -> Spacing {
        let Some(step) = self.indent_step else { return self.inline() };
        let after_open = [self.line_end, indent, step].concat();
        Spacing {
            between: format!(",{after_open}"),
            after_open,
            before_close: [self.line_end, indent].concat(),
            colon: self.colon.to_owned(),
        }
    }
}
