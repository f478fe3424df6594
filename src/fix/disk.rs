//! What the work tree holds at a path, and whether that may be written.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The file's bytes; `None` if there is no file.
pub fn read(location: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(location) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        result => result.map(Some),
    }
}

/// Refuses a place that a link takes out of `boundary`, that is a link itself, or that is read-only.
pub fn check_writable(location: &Path, boundary: &Path) -> Result<(), &'static str> {
    if let Ok(metadata) = location.symlink_metadata() {
        if metadata.is_symlink() {
            return Err("is a link");
        }
        if metadata.permissions().readonly() {
            return Err("is read-only");
        }
    }
    let folder = location.ancestors().skip(1).find_map(|folder| folder.metadata().ok());
    // On Windows that attribute of a folder does not bar writing.
    if cfg!(unix) && folder.is_some_and(|folder| folder.permissions().readonly()) {
        return Err("lies in a read-only folder");
    }
    if is_inside(location, boundary) { Ok(()) } else { Err("lies outside the tree, behind a link") }
}

/// Whether the folder of `location` is within `boundary`, once all links are resolved.
pub fn is_inside(location: &Path, boundary: &Path) -> bool {
    let places = location.parent().and_then(real_place).zip(real_place(boundary));
    places.is_some_and(|(folder, boundary)| folder.starts_with(boundary))
}

/// Where `folder` is, or would be once made, with all links resolved.
fn real_place(folder: &Path) -> Option<PathBuf> {
    let existing = folder.ancestors().find(|folder| folder.symlink_metadata().is_ok())?;
    Some(existing.canonicalize().ok()?.join(folder.strip_prefix(existing).ok()?))
}

/// How a file on disk relates to the version that a fix was planned on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Match {
    Same,
    /// Git checked it out with CRLF for LF.
    ConvertedLineEnds,
    Different,
}

pub fn compare(on_disk: Option<&[u8]>, planned_on: Option<&[u8]>) -> Match {
    match (on_disk, planned_on) {
        _ if on_disk == planned_on => Match::Same,
        (Some(on_disk), Some(planned_on)) if with_crlf(on_disk) == with_crlf(planned_on) => Match::ConvertedLineEnds,
        _ => Match::Different,
    }
}

pub fn with_crlf(bytes: &[u8]) -> Vec<u8> {
    let mut converted = Vec::with_capacity(bytes.len() + bytes.len() / 16);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match line.strip_suffix(b"\n").filter(|text| !text.ends_with(b"\r")) {
            Some(text) => converted.extend([text, b"\r\n"].into_iter().flatten()),
            None => converted.extend_from_slice(line),
        }
    }
    converted
}
