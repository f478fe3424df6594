//! The text to cut when parts leave a list or mapping. Comments among them stay.

use std::ops::Range;

use super::tree::dash_before;
use crate::document::{Document, Node};

pub(super) type Edit = (Range<usize>, String);

/// An item, or a key with its value.
struct Part {
    text: Range<usize>,
    nodes: Range<usize>,
    is_removed: bool,
}

/// Cuts the items of `container`, or its values with their keys, that `is_removed` picks.
pub(super) fn cuts(container: Node<'_>, is_removed: impl Fn(Node<'_>) -> bool) -> Vec<Edit> {
    let document = container.document();
    let is_flow = container.spelling().starts_with(['[', '{']);
    let items = container.items().map(|item| (item, item));
    let parts = items.chain(container.entries().map(|entry| (entry.key, entry.value))).map(|(first, value)| {
        let mut start = document.layout.outer_start(first.number(), first.span().start);
        if container.is_list() && !is_flow {
            start = dash_before(document.source(), start).unwrap_or(start);
        }
        let nodes = first.extent().start..value.extent().end;
        Part { text: start..value.span().end.max(start), nodes, is_removed: is_removed(value) }
    });
    let parts: Vec<Part> = parts.collect();
    let (mut cuts, mut next) = (Vec::new(), 0_usize);
    for run in parts.chunk_by(|a, b| a.is_removed == b.is_removed) {
        let before = next.checked_sub(1).map(|last: usize| &parts[last]);
        next += run.len();
        if let (Some(first @ Part { is_removed: true, .. }), Some(last)) = (run.first(), run.last()) {
            let cut = Cut {
                document,
                text: first.text.start..last.text.end.max(first.text.start),
                nodes: first.nodes.start..last.nodes.end,
                before,
                after: parts.get(next),
            };
            cuts.push(if is_flow { cut.in_flow() } else { cut.in_block(container) });
        }
    }
    cuts
}

/// Neighbouring parts that all go.
struct Cut<'a> {
    document: &'a Document,
    text: Range<usize>,
    nodes: Range<usize>,
    before: Option<&'a Part>,
    after: Option<&'a Part>,
}

impl Cut<'_> {
    fn line_start(&self) -> usize {
        self.document.source()[..self.text.start].rfind('\n').map_or(0, |end| end + 1)
    }

    fn comments(&self, within: Range<usize>) -> Vec<&str> {
        let source = self.document.source();
        let nodes = self.nodes.clone().map(|number| self.document.node(crate::document::location::narrow(number)));
        let mut texts = nodes.filter(|node| node.as_str().is_some()).map(Node::span).peekable();
        let (mut comments, mut reached) = (Vec::new(), within.start);
        while let Some(hash) = source.get(reached..within.end).and_then(|rest| Some(reached + rest.find('#')?)) {
            while texts.next_if(|text| text.end <= hash).is_some() {}
            reached = hash + 1;
            if !texts.peek().is_some_and(|text| text.contains(&hash)) {
                let comment = source[hash..].lines().next().unwrap_or_default();
                comments.push(comment);
                reached = hash + comment.len();
            }
        }
        comments
    }

    fn in_flow(&self) -> Edit {
        let source = self.document.source();
        let range = match (self.before, self.after) {
            (_, Some(after)) => self.text.start..after.text.start,
            (Some(before), None) => before.text.end..self.text.end,
            (None, None) => {
                let has_comma = source[self.text.end..].starts_with(',');
                self.text.start..self.text.end + usize::from(has_comma)
            }
        };
        let comments = self.comments(range.clone());
        if comments.is_empty() {
            return (range, String::new());
        }
        let indent = " ".repeat(self.text.start - self.line_start());
        let gap = if source[..range.start].ends_with(' ') { "" } else { " " };
        let lines = comments.into_iter().flat_map(|comment| [comment, self.document.line_end(), &indent]);
        (range, std::iter::once(gap).chain(lines).collect())
    }

    fn in_block(&self, container: Node<'_>) -> Edit {
        let (source, line_start) = (self.document.source(), self.line_start());
        let end = source[self.text.end..].find('\n').map_or(source.len(), |end| self.text.end + end + 1);
        let mut lines = self.comments(self.text.start..end);
        if self.before.is_none() && self.after.is_none() {
            // Further in than the dashes, which may be level with the key above them.
            lines.push(if container.is_list() { "  []" } else { "{}" });
        }
        let (indent, line_end) = (" ".repeat(self.text.start - line_start), self.document.line_end());
        let kept: String = lines.into_iter().flat_map(|line| [&indent, line, line_end]).collect();
        if source[line_start..self.text.start] == indent {
            return (line_start..end, kept);
        }
        // The line starts with the dash of a list around this one, which must stay.
        match kept.get(indent.len()..) {
            Some(kept) => (self.text.start..end, kept.to_owned()),
            None => (self.text.start..source.len() - source[end..].trim_start_matches(' ').len(), String::new()),
        }
    }
}
