//! Edits to a document that leave every other byte as it was.

use std::ops::Range;

use serde_json::Value;

use super::imitate::Imitator;
use super::text::BYTE_ORDER_MARK;
use super::{Document, Member, Node, Span, token_spans};

/// Gathers edits to a JSON document. They all refer to the text as it was parsed.
pub struct Editor<'a> {
    document: &'a Document,
    spans: Vec<Span>,
    edits: Vec<(Range<usize>, String)>,
    /// Lists whose items change places, each item with the one that takes its place.
    moves: Vec<(Range<usize>, Range<usize>)>,
}

impl<'a> Editor<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self { document, spans: token_spans(document.source()), edits: Vec::new(), moves: Vec::new() }
    }

    fn range(&self, node: Node<'_>) -> Range<usize> {
        self.spans.get(node.extent().start).copied().unwrap_or_default().range()
    }

    /// Puts `text`, which must be JSON, in place of a key or a value.
    pub fn replace(&mut self, node: Node<'_>, text: impl Into<String>) {
        self.edits.push((self.range(node), text.into()));
    }

    /// Removes a member that is not the first of its object.
    pub fn remove_later_member(&mut self, member: Member<'_>) {
        let before = self.document.source()[..self.range(member.key).start].trim_end();
        let start = before.strip_suffix(',').unwrap_or(before).trim_end().len();
        self.edits.push((start..self.range(member.value).end, String::new()));
    }

    /// Removes the items of a list, or the values of an object with their keys, that `is_removed` picks.
    pub fn remove_parts(&mut self, container: Node<'_>, mut is_removed: impl FnMut(Node<'_>) -> bool) {
        let parts = container
            .items()
            .map(|item| (item, item))
            .chain(container.members().map(|member| (member.key, member.value)));
        let parts: Vec<_> =
            parts.map(|(first, value)| (self.range(first).start..self.range(value).end, is_removed(value))).collect();
        let Some(first_kept) = parts.iter().position(|(_, is_removed)| !is_removed) else {
            let whole = self.range(container);
            return self.edits.push((whole.start + 1..whole.end - 1, String::new()));
        };
        self.edits.push((parts[0].0.start..parts[first_kept].0.start, String::new()));
        for pair in parts[first_kept..].windows(2).filter(|pair| pair[1].1) {
            self.edits.push((pair[0].0.end..pair[1].0.end, String::new()));
        }
    }

    /// Adds items to a list, laid out like its last one.
    pub fn append_items(&mut self, list: Node<'_>, items: &[Value]) {
        self.append(list, &items.iter().map(|item| (None, item)).collect::<Vec<_>>());
    }

    /// Adds members to an object, laid out like its last one.
    pub fn append_members(&mut self, object: Node<'_>, members: &[(String, Value)]) {
        self.append(object, &members.iter().map(|(key, value)| (Some(key.as_str()), value)).collect::<Vec<_>>());
    }

    fn append(&mut self, container: Node<'_>, parts: &[(Option<&str>, &Value)]) {
        if !parts.is_empty() {
            self.edits.push(Imitator::new(self.document, &self.spans).append(container, parts));
        }
    }

    /// Sorts a list's items. Edits within an item move with it.
    pub fn sort_items<K: Ord>(&mut self, list: Node<'_>, mut key: impl FnMut(Node<'_>) -> K) {
        let mut sorted: Vec<Node<'_>> = list.items().collect();
        sorted.sort_by_key(|item| key(*item));
        let moves: Vec<_> =
            list.items().zip(sorted).map(|(place, item)| (self.range(place), self.range(item))).collect();
        self.moves.extend(moves.into_iter().filter(|(place, item)| place != item));
    }

    /// The file's new content.
    pub fn finish(mut self) -> String {
        let source = self.document.source();
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let moved = |(place, item): &(Range<usize>, Range<usize>)| {
            let inside = &self.edits[self.edits.partition_point(|(range, _)| range.start < item.start)..];
            (place.clone(), splice(String::new(), source, item.clone(), inside))
        };
        let mut edits: Vec<_> = self.moves.iter().map(moved).collect();
        edits.append(&mut self.edits);
        self.document.edited(edits)
    }
}

impl Document {
    /// The file's content with each range replaced. An edit within an earlier one is dropped.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> String {
        edits.sort_by_key(|(range, _)| (range.start, !range.is_empty(), std::cmp::Reverse(range.end)));
        let added: usize = edits.iter().map(|(_, new)| new.len()).sum();
        let mut text = self.with_source("");
        text.reserve_exact(self.source().len() + added);
        splice(text, self.source(), 0..self.source().len(), &edits)
    }

    /// The file's content with another text, keeping its byte-order mark.
    pub fn with_source(&self, source: &str) -> String {
        [if self.had_mark { BYTE_ORDER_MARK } else { "" }, source].concat()
    }

    pub fn line_end(&self) -> &'static str {
        let first_line = self.source().split_once('\n');
        if first_line.is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
    }
}

/// `text`, then the part `whole` of `source`, with those of the sorted `edits` that lie within it.
fn splice(mut text: String, source: &str, whole: Range<usize>, edits: &[(Range<usize>, String)]) -> String {
    let mut reached = whole.start;
    for (range, new) in edits.iter().take_while(|(range, _)| range.end <= whole.end) {
        if let Some(kept) = source.get(reached..range.start) {
            text.extend([kept, new]);
            reached = range.end;
        }
    }
    text + source.get(reached..whole.end).unwrap_or_default()
}
