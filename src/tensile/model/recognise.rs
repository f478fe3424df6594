//! Telling Tensile's files from other YAML, without parsing that.

use memchr::memmem;

use crate::document::{Document, Location};

const TELLING_KEYS: [&str; 5] =
    ["MinimumRequiredVersion", "ArchitectureName", "GlobalParameters", "BenchmarkProblems", "ProblemType"];

pub fn is_yaml(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| matches!(extension, "yaml" | "yml"))
}

/// Tensile names a logic file after its contraction. That counts only where the content cannot be had.
pub fn has_logic_name(name: &str) -> bool {
    name.contains("_Cij")
}

/// False for almost all other YAML, and never for a file of ours.
pub fn is_worth_parsing(bytes: &[u8]) -> bool {
    let holds = |word: &&str| memmem::find(bytes, word.as_bytes()).is_some();
    let is_list = || content_lines(bytes).next().is_some_and(|line| matches!(line.trim_ascii(), [b'-' | b'[', ..]));
    TELLING_KEYS.iter().any(holds) || is_list() && ["Exact", "Range"].iter().any(holds) || is_utf16(bytes)
}

/// Whether a file that cannot be loaded is meant to be one of ours.
pub fn claims_to_be_ours(name: &str, bytes: &[u8]) -> bool {
    if is_utf16(bytes) {
        let narrowed: Vec<u8> = bytes.iter().copied().filter(|byte| (1..0x80).contains(byte)).collect();
        return claims_to_be_ours(name, &narrowed);
    }
    let names_logic = |line: &[u8]| TELLING_KEYS[..2].iter().any(|key| memmem::find(line, key.as_bytes()).is_some());
    content_lines(bytes).next().is_some_and(names_logic)
        || content_lines(bytes).any(|line| line.starts_with(b"BenchmarkProblems:"))
        || has_logic_name(name) && bytes.starts_with(b"version https://git-lfs")
}

/// The end of a logic file that stops before its rows. What is left of one is often valid YAML.
pub fn early_end(document: &Document) -> Option<Location> {
    let (root, source) = (document.root(), document.source());
    let mut items = root.items();
    let starts_as_logic = items.next().is_some_and(|first| first.get(TELLING_KEYS[0]).is_some())
        && items.next().is_none_or(|schedule| schedule.as_str().is_some());
    let is_emptied = source.trim().is_empty() && has_logic_name(document.file().name());
    (starts_as_logic && root.len() < 8 || is_emptied)
        .then(|| Location::of_character(document.file(), source, source.trim_end().len().saturating_sub(1)))
}

fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

fn content_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).split(|byte| matches!(byte, b'\n' | b'\r'));
    lines.filter(|line| {
        let line = line.trim_ascii();
        !matches!(line, [] | [b'#' | b'%', ..] | b"---") && !line.starts_with(b"--- #") && !line.starts_with(b"<<<<<<<")
    })
}

/// A logic file in list form up to its first solution, which is enough to tell what it serves.
pub fn head_of_list_form(bytes: &[u8]) -> Option<&[u8]> {
    let is_item = |start: &usize| bytes.get(start + 2).is_some_and(u8::is_ascii_whitespace);
    let end = memmem::find_iter(bytes, b"\n-").filter(is_item).nth(5 - usize::from(bytes.starts_with(b"- ")))?;
    content_lines(bytes).next()?.starts_with(b"- ").then(|| &bytes[..=end])
}
