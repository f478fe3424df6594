//! What git leaves in a file of any syntax, named in place of the parser's complaint.

use super::WHOLE_FILE;
use crate::document::Location;
use crate::lint::{Finding, Rule};
use crate::snapshot::File;

const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
const LFS_HEADER: &str = "version https://git-lfs";

pub fn find(rule: &'static Rule, file: &File, source: &str) -> Option<Finding> {
    if source.starts_with(LFS_HEADER) {
        let at = Location::of_bytes(file, 0..source.lines().next()?.len());
        let message = "this is a Git LFS pointer, not the data, so nothing in it can be loaded";
        let finding = rule.finding(at, WHOLE_FILE, message).label("LFS pointer");
        return Some(finding.help("run `git lfs pull`, or store the file in git itself"));
    }
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        if CONFLICT_MARKERS.iter().any(|marker| line.starts_with(marker)) {
            let at = Location::of_bytes(file, start..start + CONFLICT_MARKERS[0].len());
            let message = "a merge conflict marker is left in this file, so nothing in it can be loaded";
            let finding = rule.finding(at, WHOLE_FILE, message).label("conflict marker");
            return Some(finding.help("resolve the conflict and remove its markers"));
        }
        start += line.len();
    }
    None
}
