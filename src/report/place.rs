//! From locations to paths, lines and columns. Each file is read once, however many findings it has.

use std::io::{self, Read, Seek, SeekFrom};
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

/// Bytes of a log that are counted at a time, and that are read on each side of a token for its excerpt.
const LOG_CHUNK: u64 = 1 << 20;
const LOG_MARGIN: u64 = 2048;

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
        let is_log = file.is_on_disk() && Path::new(file.name()).extension().is_some_and(|suffix| suffix == "log");
        let streamed = is_log.then(|| mark_in_log(&self.top.join(file.path()), anchors, with_excerpts).ok());
        let marks = streamed.flatten().unwrap_or_else(|| mark_in_text(file, anchors, with_excerpts));
        let path: Arc<str> = self.display(file.path()).into();
        let path_in_repository: Arc<str> = self.relative(file.path(), &self.home).into();
        let place = |Mark { number, start, end, excerpt }| {
            let (path, path_in_repository) = (Arc::clone(&path), Arc::clone(&path_in_repository));
            (number, Place { path, path_in_repository, start, end, excerpt })
        };
        marks.into_iter().map(place).collect()
    }
}

/// Where the location with this number lies within its file.
struct Mark {
    number: usize,
    start: Position,
    end: Position,
    excerpt: Option<Excerpt>,
}

impl Mark {
    /// The token `range` of `text`, which begins at `start`.
    fn new(number: usize, start: Position, text: &str, range: Range<usize>, with_excerpt: bool) -> Self {
        let end = start.after(&text[range.clone()]);
        Self { number, start, end, excerpt: with_excerpt.then(|| Excerpt::new(text, range, start.line)) }
    }
}

fn mark_in_text(file: &File, anchors: &[(usize, Anchor)], with_excerpts: bool) -> Vec<Mark> {
    let needs_text = anchors.iter().any(|(_, anchor)| *anchor != Anchor::File);
    let text = Text::for_display(if needs_text { file.read().unwrap_or_default() } else { Vec::new() });
    let needs_tokens = anchors.iter().any(|(_, anchor)| matches!(anchor, Anchor::JsonToken(_)));
    let tokens = if needs_tokens { token_spans(&text) } else { Vec::new() };
    let mut ranges: Vec<_> =
        anchors.iter().map(|&(number, anchor)| (number, anchor, marked_range(anchor, &text, &tokens))).collect();
    ranges.sort_unstable_by_key(|(_, _, range)| range.start);

    let (mut reached, mut start) = (0, Position::FIRST);
    let mark = |(number, anchor, range): (usize, Anchor, Range<usize>)| {
        start = start.after(&text[reached..range.start]);
        reached = range.start;
        Mark::new(number, start, &text, range, with_excerpts && anchor != Anchor::File)
    };
    ranges.into_iter().map(mark).collect()
}

/// A log has no limit on its size and need not be UTF-8, so it is streamed, and its spans count raw bytes.
fn mark_in_log(location: &Path, anchors: &[(usize, Anchor)], with_excerpts: bool) -> io::Result<Vec<Mark>> {
    let mut log = std::fs::File::open(location)?;
    let mut read = |range: Range<u64>| -> io::Result<String> {
        let mut bytes = Vec::new();
        log.seek(SeekFrom::Start(range.start))?;
        log.by_ref().take(range.end - range.start).read_to_end(&mut bytes)?;
        Ok(Text::for_display(bytes))
    };
    let range = |anchor| if let Anchor::Bytes(span) = anchor { span.range() } else { 0..0 };
    let mut anchors = anchors.to_vec();
    anchors.sort_unstable_by_key(|(_, anchor)| range(*anchor).start);

    let (mut reached, mut start, mut marks) = (0, Position::FIRST, Vec::new());
    for (number, anchor) in anchors {
        let (from, to) = (range(anchor).start as u64, range(anchor).end as u64);
        while reached < from {
            let next = from.min(reached + LOG_CHUNK);
            start = start.after(&read(reached..next)?);
            reached = next;
        }
        let (before, token) = (read(from.saturating_sub(LOG_MARGIN)..from)?, read(from..to)?);
        let marked = before.len()..before.len() + token.len();
        let text = [before, token, read(to..to + LOG_MARGIN)?].concat();
        marks.push(Mark::new(number, start, &text, marked, with_excerpts && anchor != Anchor::File));
    }
    Ok(marks)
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
    const FIRST: Self = Self { line: 1, column: 1 };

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
