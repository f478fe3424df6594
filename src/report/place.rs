//! From locations to paths, lines and columns. Each file is read once, however many findings it has.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;
use serde::Serialize;

use super::excerpt::Excerpt;
use crate::document::{Anchor, Location, Span, Text, token_spans};
use crate::failure::Result;
use crate::snapshot::{File, Workspace, current_dir, path};

/// A longer list or object is marked by its opening bracket alone.
const LONGEST_MARKED_CONTAINER: usize = 100;

/// The folders that paths are made relative to.
pub struct Frame {
    top: PathBuf,
    home: PathBuf,
    current: PathBuf,
}

pub struct Place {
    /// From the current directory.
    pub path: Arc<str>,
    pub path_in_repository: Arc<str>,
    pub start: Position,
    /// Exclusive.
    pub end: Position,
    pub excerpt: Option<Excerpt>,
}

/// Both start at 1, and columns count code points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Frame {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let top = workspace.top().to_owned();
        Ok(Self { home: top.join(workspace.home()), top, current: current_dir()? })
    }

    /// For paths that are absolute already, or that start at the current directory.
    pub fn here() -> Self {
        let current = current_dir().unwrap_or_default();
        Self { top: current.clone(), home: current.clone(), current }
    }

    /// A path of a snapshot as the user would type it.
    pub fn display(&self, path: &str) -> String {
        self.relative(path, &self.current)
    }

    fn relative(&self, path: &str, from: &Path) -> String {
        let location = self.top.join(path);
        path::from_native(&pathdiff::diff_paths(&location, from).unwrap_or(location))
    }

    /// One place for each of `locations`, in their order.
    pub(super) fn place_all(&self, locations: &[&Location], with_excerpts: bool) -> Vec<Place> {
        let mut by_file: HashMap<usize, (&File, Vec<_>)> = HashMap::new();
        for (number, location) in locations.iter().enumerate() {
            let anchors = by_file.entry(location.file.handle()).or_insert((&location.file, Vec::new()));
            anchors.1.push((number, location.anchor));
        }
        let files: Vec<_> = by_file.into_values().collect();
        let in_file = |(file, anchors): &(&File, Vec<_>)| self.place_in_file(file, anchors, with_excerpts);
        let mut places: Vec<(usize, Place)> = match files.as_slice() {
            [] => Vec::new(),
            files => files.par_iter().flat_map_iter(in_file).collect(),
        };
        places.sort_unstable_by_key(|(number, _)| *number);
        places.into_iter().map(|(_, place)| place).collect()
    }

    fn place_in_file(&self, file: &File, anchors: &[(usize, Anchor)], with_excerpts: bool) -> Vec<(usize, Place)> {
        let needs_text = anchors.iter().any(|(_, anchor)| *anchor != Anchor::File);
        let text = Text::for_display(if needs_text { file.read().unwrap_or_default() } else { Vec::new() });
        let needs_tokens = anchors.iter().any(|(_, anchor)| matches!(anchor, Anchor::JsonToken(_)));
        let tokens = if needs_tokens { token_spans(&text) } else { Vec::new() };
        let mut ranges: Vec<_> =
            anchors.iter().map(|&(number, anchor)| (number, anchor, marked_range(anchor, &text, &tokens))).collect();
        ranges.sort_unstable_by_key(|(_, _, range)| range.start);

        let path: Arc<str> = self.display(file.path()).into();
        let path_in_repository: Arc<str> = self.relative(file.path(), &self.home).into();
        let (mut reached, mut start) = (0, Position { line: 1, column: 1 });
        let place = |(number, anchor, range): (usize, Anchor, Range<usize>)| {
            start = start.after(&text[reached..range.start]);
            reached = range.start;
            let end = start.after(&text[range.clone()]);
            let excerpt = (with_excerpts && anchor != Anchor::File).then(|| Excerpt::new(&text, range, start.line));
            let (path, path_in_repository) = (Arc::clone(&path), Arc::clone(&path_in_repository));
            (number, Place { path, path_in_repository, start, end, excerpt })
        };
        ranges.into_iter().map(place).collect()
    }
}

/// The range always lies within `text`, even if the file changed since it was checked.
fn marked_range(anchor: Anchor, text: &str, tokens: &[Span]) -> Range<usize> {
    let span = match anchor {
        Anchor::File => Span::default(),
        Anchor::JsonToken(number) => tokens.get(number as usize).copied().unwrap_or_default(),
        Anchor::Bytes(span) => span,
    };
    let start = text.floor_char_boundary(span.range().start);
    let token = &text[start..text.ceil_char_boundary(span.range().end).max(start)];
    let is_bulky = token.starts_with(['[', '{']) && (token.len() > LONGEST_MARKED_CONTAINER || token.contains('\n'));
    start..start + if is_bulky { 1 } else { token.len() }
}

impl Position {
    fn after(self, text: &str) -> Self {
        match text.rsplit_once('\n') {
            None => Self { line: self.line, column: self.column + text.chars().count() },
            Some((before, last)) => Self {
                line: self.line + 1 + memchr::memchr_iter(b'\n', before.as_bytes()).count(),
                column: 1 + last.chars().count(),
            },
        }
    }
}

impl Place {
    /// `path:line:column`, which editors and terminals can open.
    pub fn address(&self) -> String {
        format!("{}:{}:{}", self.path, self.start.line, self.start.column)
    }
}
