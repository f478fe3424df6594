//! Places in files. A location outlives its document and costs nothing until it is shown.

use std::ops::Range;

use crate::snapshot::File;

#[derive(Clone, Debug)]
pub struct Location {
    pub file: File,
    pub anchor: Anchor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    /// The file as a whole; no text is shown.
    File,
    /// The key or value with this number in [`super::token_spans`].
    JsonToken(u32),
    Bytes(Span),
}

/// A range of bytes in a file's text. The limit on file size keeps it within `u32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: narrow(range.start), end: narrow(range.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(super) fn narrow(offset: usize) -> u32 {
    u32::try_from(offset).unwrap_or(u32::MAX)
}

impl Location {
    pub fn of_file(file: &File) -> Self {
        Self { file: file.clone(), anchor: Anchor::File }
    }

    pub fn of_bytes(file: &File, range: Range<usize>) -> Self {
        Self { file: file.clone(), anchor: Anchor::Bytes(Span::new(range)) }
    }

    /// The character of `text` that holds the byte at `offset`.
    pub fn of_character(file: &File, text: &str, offset: usize) -> Self {
        let start = text.floor_char_boundary(offset);
        Self::of_bytes(file, start..text.ceil_char_boundary(start + 1))
    }

    pub fn path(&self) -> &str {
        self.file.path()
    }
}
