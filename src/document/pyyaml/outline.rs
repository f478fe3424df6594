//! The text that the parser is given in place of the source.
//!
//! In an abridged outline, each run of entries or items with a known shape is one short stand-in.
//! Indentation only suggests the runs. The parser must then meet every stand-in as an entry or
//! item of a block collection, or else the outline is dropped.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use granit_parser::{Event, ScalarStyle};

use super::events;
use super::shape::{SHAPES, Shape};

/// Longer entries and items seldom repeat, but their parts do.
const MOST_BYTES_OVER_LINES: usize = 400;
const MOST_BYTES_IN_LINE: usize = 4096;

#[derive(Default)]
pub(super) struct Outline<'s> {
    pub text: Cow<'s, str>,
    pub runs: Vec<Run>,
    shapes: Vec<Rc<Shape>>,
    /// Offsets in the text from which on it follows the source again, each with the offset there.
    joints: Vec<(usize, usize)>,
}

pub(super) struct Run {
    /// The first scalar of the stand-in, in the outline.
    pub stand_in: Range<usize>,
    pub are_members: bool,
    /// Where its first line starts in the source.
    pub start: usize,
    shapes: Range<usize>,
}

impl Run {
    pub fn stand_in_value(&self) -> Range<usize> {
        self.stand_in.start + 3..self.stand_in.end + 3
    }
}

#[derive(Clone, Copy)]
struct Line {
    start: usize,
    end: usize,
    indent: usize,
    /// The first byte after the indentation; a line feed at the end of the source.
    lead: u8,
}

impl Line {
    #[inline]
    fn at(source: &[u8], start: usize) -> Self {
        let rest = &source[start..];
        let indent = rest.iter().take_while(|byte| **byte == b' ').count();
        let len = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        Self { start, end: start + len, indent, lead: rest.get(indent).copied().unwrap_or(b'\n') }
    }

    fn continues(self, first: Self) -> bool {
        self.start < self.end && (self.indent > first.indent || matches!(self.lead, b'\n' | b'\r' | b'#' | b'\t'))
    }
}

impl<'s> Outline<'s> {
    pub fn whole(source: &'s str) -> Self {
        Self { text: source.into(), ..Self::default() }
    }

    pub fn abridged(source: &'s str) -> Self {
        let (bytes, mut outline) = (source.as_bytes(), Self::default());
        // How far the source is in the outline, and the indentation and kind of a run that ends there.
        let (mut copied, mut open_run) = (0, None);
        let mut first = Line::at(bytes, 0);
        SHAPES.with_borrow_mut(|shapes| {
            while first.start < bytes.len() {
                let second = Line::at(bytes, first.end);
                let mut next = second;
                while next.continues(first) && next.end - first.start <= MOST_BYTES_OVER_LINES {
                    next = Line::at(bytes, next.end);
                }
                let is_member = first.lead.is_ascii_alphanumeric() || first.lead == b'_';
                let is_item = !is_member && bytes[first.start + first.indent..].starts_with(b"- ");
                if next.continues(first) || !(is_member || is_item) || first.end - first.start > MOST_BYTES_IN_LINE {
                    first = second;
                    continue;
                }
                if let Some(shape) = shapes.of(&bytes[first.start..next.start], is_member) {
                    if copied < first.start || open_run != Some((first.indent, is_member)) {
                        outline.start_run(&source[copied..first.start], first, is_member);
                    }
                    outline.extend_run(shape, next.start);
                    (copied, open_run) = (next.start, Some((first.indent, is_member)));
                }
                first = next;
            }
        });
        outline.text.to_mut().push_str(&source[copied..]);
        outline
    }

    fn start_run(&mut self, before: &str, first: Line, are_members: bool) {
        let text = self.text.to_mut();
        text.push_str(before);
        text.extend(std::iter::repeat_n(' ', first.indent));
        let scalar = text.len() + if are_members { 0 } else { 2 };
        text.push_str(if are_members { "k: v\n" } else { "- v\n" });
        self.joints.push((text.len(), first.start));
        let shapes = self.shapes.len()..self.shapes.len();
        self.runs.push(Run { stand_in: scalar..scalar + 1, are_members, start: first.start, shapes });
    }

    #[inline]
    fn extend_run(&mut self, shape: Rc<Shape>, end: usize) {
        if let (Some(run), Some(joint)) = (self.runs.last_mut(), self.joints.last_mut()) {
            self.shapes.push(shape);
            (run.shapes.end, joint.1) = (self.shapes.len(), end);
        }
    }

    pub fn shapes(&self, run: &Run) -> &[Rc<Shape>] {
        &self.shapes[run.shapes.clone()]
    }

    /// PyYAML takes `[2]#note` for a list and a comment; the parser wants a space between them.
    pub fn with_spaced_comments(source: &'s str) -> Self {
        let follows_token = |hash: &usize| source[..*hash].ends_with([']', '}', '[', '{', ',', '"', '\'']);
        let mut hashes: Vec<usize> = memchr::memchr_iter(b'#', source.as_bytes()).filter(follows_token).collect();
        // A trial shows which of them are part of a scalar, and so must stay as they are.
        let trial = Self::spaced(source, &hashes);
        let scalars = events(&trial.text).map_while(Result::ok).filter_map(|(event, span)| {
            let (Event::Scalar { style, .. }, at) = (event, span.byte_range()?) else { return None };
            Some(
                trial.in_source(at.start)
                    ..trial.in_source(at.end) + usize::from(matches!(style, ScalarStyle::Plain { .. })),
            )
        });
        let scalars: Vec<Range<usize>> = scalars.filter(|scalar| scalar.len() > 1).collect();
        hashes.retain(|hash| {
            !scalars.get(scalars.partition_point(|scalar| scalar.end <= *hash)).is_some_and(|next| next.contains(hash))
        });
        Self::spaced(source, &hashes)
    }

    fn spaced(source: &'s str, offsets: &[usize]) -> Self {
        let (mut text, mut joints, mut copied) = (String::new(), Vec::new(), 0);
        for &offset in offsets {
            text.extend([&source[copied..offset], " "]);
            joints.push((text.len(), offset));
            copied = offset;
        }
        Self { text: (text + &source[copied..]).into(), joints, ..Self::default() }
    }

    pub fn in_source(&self, offset: usize) -> usize {
        let passed = &self.joints[..self.joints.partition_point(|(joint, _)| *joint <= offset)];
        passed.last().map_or(offset, |(joint, in_source)| in_source + offset - joint)
    }
}
