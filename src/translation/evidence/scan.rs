//! Finds the few lines of interest in a log of any size, in bounded memory.
//!
//! A line counts from its marker on, so a timestamp or unfinished output before it does no harm.

use std::fmt;
use std::io::{self, Read};

use memchr::memmem;

use crate::document::Location;
use crate::snapshot::File;

const CHUNK: u64 = 1 << 20;
/// Bytes kept of a line. A record has about 200.
const LONGEST_LINE: usize = 4096;

pub struct Line<'a> {
    pub marker: &'static str,
    /// From the marker on. Bytes that are not UTF-8 read as spaces.
    pub text: &'a str,
    file: &'a File,
    offset: u64,
}

/// One `key=value` word.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub word: &'a str,
    pub value: &'a str,
}

/// Calls `visit` for each occurrence of one of `markers` in `stream`, which holds the bytes of `file`.
pub fn scan(
    mut stream: impl Read,
    file: &File,
    markers: &[&'static str],
    mut visit: impl FnMut(&Line<'_>),
) -> io::Result<()> {
    let (mut buffer, mut passed, mut text) = (Vec::new(), 0, String::new());
    loop {
        let is_last = (stream.by_ref().take(CHUNK).read_to_end(&mut buffer)? as u64) < CHUNK;
        if passed == 0 && matches!(buffer[..], [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..]) {
            return Err(io::Error::other("it is UTF-16; save it as UTF-8"));
        }
        // A line that starts in the tail may go on in the next chunk.
        let settled = if is_last { buffer.len() } else { buffer.len() - LONGEST_LINE };
        let mut hits = Vec::new();
        for marker in markers {
            let mut starts = memmem::find_iter(&buffer, marker).peekable();
            while let Some(start) = starts.next().filter(|start| *start < settled) {
                let end = starts.peek().copied().unwrap_or(buffer.len()).min(start + LONGEST_LINE);
                hits.push((start, end, *marker));
            }
        }
        hits.sort_unstable();
        for (start, end, marker) in hits {
            decode_line(&buffer[start..end], &mut text);
            visit(&Line { marker, text: text.trim_end(), file, offset: passed + start as u64 });
        }
        if is_last {
            return Ok(());
        }
        buffer.drain(..settled);
        passed += settled as u64;
    }
}

/// Each byte keeps its offset. An escape ends the line too, since it starts a colour code.
fn decode_line(bytes: &[u8], text: &mut String) {
    text.clear();
    let end = memchr::memchr3(b'\n', b'\r', 0x1b, bytes).unwrap_or(bytes.len());
    for chunk in bytes[..end].utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| ' '));
    }
}

impl<'a> Line<'a> {
    /// What follows the marker.
    pub fn rest(&self) -> &'a str {
        self.text.get(self.marker.len()..).unwrap_or_default().trim_start()
    }

    pub fn field(&self, key: &str) -> Option<Field<'a>> {
        let field = |word: &'a str| Some(Field { word, value: word.strip_prefix(key)?.strip_prefix('=')? });
        self.text.split_ascii_whitespace().find_map(field)
    }

    pub fn location(&self) -> Location {
        self.location_of(self.text)
    }

    /// The place of `part`, a slice of this line. Past the 4 GiB that a span can count, it is the whole file.
    pub fn location_of(&self, part: &str) -> Location {
        let start = self.offset + part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()) as u64;
        match u32::try_from(start + part.len() as u64) {
            Ok(end) => Location::of_bytes(self.file, end as usize - part.len()..end as usize),
            Err(_) => Location::of_file(self.file),
        }
    }
}

/// The hash that names a code object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(u64);

impl Identity {
    pub fn parse(text: &str) -> Option<Self> {
        let is_digest = |digits: &&str| digits.len() == 16 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u64::from_str_radix(text.strip_prefix("fnv1a64:").filter(is_digest)?, 16).ok().map(Self)
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "fnv1a64:{:016x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_once_and_whole_wherever_a_chunk_ends() {
        let (file, chunk) = (File::in_memory("a.log", ""), usize::try_from(CHUNK).unwrap());
        for lead in (0..24).flat_map(|back| [chunk - back, chunk - LONGEST_LINE + 12 - back]) {
            let content = [&vec![b'.'; lead][..], b"[mark] key=value\r\nmore"].concat();
            let mut found = Vec::new();
            scan(&content[..], &file, &["[mark]"], |line| found.push((line.offset, line.text.to_owned()))).unwrap();
            assert_eq!(found, [(lead as u64, "[mark] key=value".to_owned())]);
        }
    }
}
