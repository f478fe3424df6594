//! What the parser makes of one entry or item, kept for all that differ from it only in digits.
//!
//! No digit has a meaning in YAML's grammar outside escapes, anchors and block scalars, and a
//! text with one of those gets no shape.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use granit_parser::{Event, ScalarStyle, StructureStyle};

use super::tree::Tree;
use super::{Stop, events, scalar};
use crate::document::Slot;

const MOST_REMEMBERED_BYTES: usize = 2 << 20;
const MOST_BYTES_KEPT_VERBATIM: usize = 64;

pub(super) struct Shape {
    /// Offsets count in the pattern: the text with each run of digits written as one `0`.
    steps: Vec<Step>,
    zeros: Vec<usize>,
    len: usize,
}

enum Step {
    /// A plain scalar without digits, whose type is therefore known.
    Word(usize, usize, Option<Slot>),
    Plain(usize, usize),
    Quoted(usize, usize),
    Open {
        is_map: bool,
        is_flow: bool,
        at: usize,
    },
    /// The end of a closing bracket, or 0.
    Close(usize),
}

/// The shapes that a thread has met, in any file.
#[derive(Default)]
pub(super) struct Shapes {
    known: HashMap<Box<[u8]>, Option<Rc<Shape>>>,
    remembered_bytes: usize,
    pattern: Vec<u8>,
}

thread_local! {
    pub(super) static SHAPES: RefCell<Shapes> = RefCell::default();
}

impl Shapes {
    /// The shape of whole lines that hold one entry of a block mapping or one item of a block list.
    #[inline]
    pub fn of(&mut self, lines: &[u8], is_member: bool) -> Option<Rc<Shape>> {
        // Short entries mostly repeat digit for digit, which saves making their pattern.
        if !is_member || lines.len() > MOST_BYTES_KEPT_VERBATIM {
            return self.of_pattern(lines);
        }
        if let Some(shape) = self.known.get(lines) {
            return shape.clone();
        }
        let shape = self.of_pattern(lines);
        self.remember(lines.into(), shape)
    }

    fn remember(&mut self, text: Box<[u8]>, shape: Option<Rc<Shape>>) -> Option<Rc<Shape>> {
        if self.remembered_bytes > MOST_REMEMBERED_BYTES {
            self.known.clear();
            self.remembered_bytes = 0;
        }
        self.remembered_bytes += text.len();
        self.known.insert(text, shape.clone());
        shape
    }

    fn of_pattern(&mut self, lines: &[u8]) -> Option<Rc<Shape>> {
        if self.pattern.len() < lines.len() {
            self.pattern.resize(lines.len(), 0);
        }
        let (pattern, mut len, mut follows_digit) = (self.pattern.as_mut_slice(), 0, false);
        // Without branches, since every row of a large file passes here.
        for &byte in lines {
            let is_digit = byte.is_ascii_digit();
            pattern[len] = if is_digit { b'0' } else { byte };
            len += usize::from(!(is_digit & follows_digit));
            follows_digit = is_digit;
        }
        let pattern = &pattern[..len];
        if let Some(shape) = self.known.get(pattern) {
            return shape.clone();
        }
        let shape = str::from_utf8(pattern).ok().and_then(Shape::learn).map(Rc::new);
        let pattern = pattern.into();
        self.remember(pattern, shape)
    }
}

impl Shape {
    /// `None` if the text needs its surroundings, or if they could read it in another way.
    fn learn(pattern: &str) -> Option<Self> {
        if pattern.contains(['\t', '\\', '\u{feff}']) || pattern.split("\r\n").any(|part| part.contains('\r')) {
            return None;
        }
        let mut steps = Vec::new();
        for next in events(pattern) {
            let (event, span) = next.ok()?;
            let at = span.byte_range()?;
            let text = pattern.get(at.clone())?;
            steps.push(match event {
                Event::StreamStart { .. }
                | Event::StreamEnd { .. }
                | Event::DocumentStart { explicit: false, .. }
                | Event::DocumentEnd { .. } => continue,
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, tag: None, .. }
                    if value == text && !at.is_empty() =>
                {
                    if text.contains('0') {
                        Step::Plain(at.start, at.end)
                    } else {
                        Step::Word(at.start, at.end, scalar::typed(text))
                    }
                }
                Event::Scalar {
                    value,
                    style: ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. },
                    tag: None,
                    ..
                } if text.get(1..text.len().saturating_sub(1)) == Some(&value) => Step::Quoted(at.start, at.end),
                Event::SequenceStart { style, tag: None, .. } => Step::open(false, style, at.start),
                Event::MappingStart { style, tag: None, .. } => Step::open(true, style, at.start),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    Step::Close(if matches!(text, "]" | "}") { at.end } else { 0 })
                }
                _ => return None,
            });
        }
        // The collection around the entry or item belongs to the outline.
        let (Step::Close(0), Step::Open { is_flow: false, .. }) = (steps.pop()?, steps.first()?) else { return None };
        steps.remove(0);
        Some(Self { steps, zeros: memchr::memchr_iter(b'0', pattern.as_bytes()).collect(), len: pattern.len() })
    }

    /// Adds the text at `start`, which has this shape, to the tree. Returns where it ends.
    #[inline]
    pub fn replay(&self, start: usize, tree: &mut Tree<'_>) -> Result<usize, Stop> {
        let mut cursor = Cursor { source: tree.source.as_bytes(), zeros: &self.zeros, shift: start };
        for step in &self.steps {
            match *step {
                Step::Word(start, end, typed) => {
                    let start_in_source = cursor.place(start);
                    let at = start_in_source..start_in_source + end - start;
                    tree.scalar(at.clone(), at, typed);
                }
                Step::Plain(start, end) => tree.plain(cursor.place(start)..cursor.place(end)),
                Step::Quoted(start, end) => {
                    let at = cursor.place(start)..cursor.place(end);
                    tree.scalar(at.clone(), at.start + 1..at.end - 1, None);
                }
                Step::Open { is_map, is_flow, at } => tree.open(is_map, is_flow, cursor.place(at))?,
                Step::Close(end) => tree.close(cursor.place(end))?,
            }
        }
        Ok(cursor.place(self.len))
    }
}

impl Step {
    fn open(is_map: bool, style: StructureStyle, at: usize) -> Self {
        Self::Open { is_map, is_flow: style == StructureStyle::Flow, at }
    }
}

/// Turns rising offsets in a pattern into offsets in the source.
struct Cursor<'a> {
    source: &'a [u8],
    zeros: &'a [usize],
    shift: usize,
}

impl Cursor<'_> {
    #[inline]
    fn place(&mut self, offset: usize) -> usize {
        while let [zero, later @ ..] = self.zeros
            && *zero < offset
        {
            while self.source.get(zero + self.shift + 1).is_some_and(u8::is_ascii_digit) {
                self.shift += 1;
            }
            self.zeros = later;
        }
        offset + self.shift
    }
}
