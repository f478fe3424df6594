//! The log of one run of a test program.

use std::io::{self, Read};

use indexmap::IndexMap;

use super::scan::{Identity, Line, scan};
use crate::document::Location;
use crate::snapshot::File;
use crate::wording::{clip, quote};

const HOOK: &str = "[hsa-hotswap-rj]";
const RETURN_CODE: &str = "returncode:";
/// The header ends here. Whatever follows is the program's own output.
const STDOUT: &str = "stdout:";

const FAILED_OUTCOMES: [&str; 3] = ["translation_failed", "output_copy_failed", "reused_failure"];
const MAX_DISTINCT_RECORDS: usize = 65_536;

pub struct RunLog {
    pub file: File,
    /// The header's return code, as it is written.
    pub return_code: Option<(String, Location)>,
    pub hook_lines: Sightings,
    pub failures: Sightings,
    pub unreadable: Sightings,
    /// Successful translations from B0 to A0.
    pub successes: u64,
    records: IndexMap<(Identity, u64), Record>,
}

/// The lines of one sort: how many there are, and the first with what is to be said of it.
#[derive(Default)]
pub struct Sightings {
    pub count: usize,
    pub first: Option<(String, Location)>,
}

/// The successful translations that agree in code object and count.
pub struct Record {
    pub identity: Identity,
    pub changed: u64,
    pub times: u64,
    pub identity_at: Location,
    pub changed_at: Location,
}

impl RunLog {
    pub fn read(stream: impl Read, file: &File) -> io::Result<Self> {
        let mut log = Self {
            file: file.clone(),
            return_code: None,
            hook_lines: Sightings::default(),
            failures: Sightings::default(),
            unreadable: Sightings::default(),
            successes: 0,
            records: IndexMap::new(),
        };
        let mut is_in_header = true;
        scan(stream, file, &[HOOK, RETURN_CODE, STDOUT], |line| {
            if line.marker == HOOK {
                log.read_hook_line(line);
            } else if std::mem::take(&mut is_in_header) && line.marker == RETURN_CODE {
                log.return_code = Some((clip(line.rest()), line.location()));
            }
        })?;
        Ok(log)
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.records.values()
    }

    pub fn has_passed(&self) -> bool {
        self.return_code.as_ref().is_some_and(|(code, _)| code == "0")
    }

    /// Whether the run passed and every translation in it is known to have worked.
    pub fn is_sound(&self) -> bool {
        self.has_passed() && self.failures.count + self.unreadable.count == 0
    }

    fn read_hook_line(&mut self, line: &Line<'_>) {
        self.hook_lines.add(|| (clip(line.rest()), line.location()));
        if let Some(token) = sign_of_failure(line) {
            self.failures.add(|| (clip(token), line.location_of(token)));
        } else if line.rest().starts_with("eager translat")
            && let Err((reason, token)) = self.read_record(line)
        {
            self.unreadable.add(|| (reason, line.location_of(token)));
        }
    }

    /// An error says what is wrong with the record, and in which part.
    fn read_record<'a>(&mut self, line: &Line<'a>) -> Result<(), (String, &'a str)> {
        if let Some(words) = line.rest().get(.."eager translated".len()).filter(|words| *words == "eager translated") {
            return Err(("has the older form, without identity or count".to_owned(), words));
        }
        let field = |key: &str| line.field(key).ok_or_else(|| (format!("has no `{key}`"), line.rest()));
        let invalid = |word: &'a str| (format!("has the unknown value {}", quote(word)), word);
        let (source, changed, outcome) = (field("source_id")?, field("changed")?, field("outcome")?);
        let revisions = (field("input_revision")?.value, field("output_revision")?.value);
        for status in [field("translation_status")?, field("status")?] {
            status.value.parse::<i64>().map_err(|_| invalid(status.word))?;
        }
        let identity = Identity::parse(source.value).ok_or_else(|| invalid(source.word))?;
        let count = changed.value.parse().map_err(|_| invalid(changed.word))?;
        match (outcome.value, revisions) {
            ("reused", _) => return Ok(()),
            ("translated", ("b0", "a0")) => self.successes += 1,
            ("translated", (from, to)) => {
                let reason = format!("translates {} to {}, not `b0` to `a0`", quote(from), quote(to));
                return Err((reason, if from == "b0" { to } else { from }));
            }
            _ => return Err(invalid(outcome.word)),
        }
        if self.records.len() == MAX_DISTINCT_RECORDS && !self.records.contains_key(&(identity, count)) {
            return Err((format!("is past the limit of {MAX_DISTINCT_RECORDS} different records"), source.word));
        }
        let first = || {
            let (identity_at, changed_at) = (line.location_of(source.word), line.location_of(changed.word));
            Record { identity, changed: count, times: 0, identity_at, changed_at }
        };
        self.records.entry((identity, count)).or_insert_with(first).times += 1;
        Ok(())
    }
}

/// The part of a hook line that shows a failure.
fn sign_of_failure<'a>(line: &Line<'a>) -> Option<&'a str> {
    let is_sign = |word: &&str| match word.split_once('=') {
        Some(("outcome", outcome)) => FAILED_OUTCOMES.contains(&outcome),
        Some(("translation_status" | "status", status)) => status.parse::<i64>().is_ok_and(|status| status != 0),
        _ => false,
    };
    let word = line.rest().split_ascii_whitespace().find(is_sign);
    word.or_else(|| line.rest().starts_with("error:").then(|| line.rest()))
}

impl Sightings {
    fn add(&mut self, sighting: impl FnOnce() -> (String, Location)) {
        self.count += 1;
        self.first.get_or_insert_with(sighting);
    }

    /// The words for a label on the first line.
    pub fn label(&self, text: &str) -> String {
        if self.count > 1 { format!("{text}; the first of {} such lines", self.count) } else { text.to_owned() }
    }
}
