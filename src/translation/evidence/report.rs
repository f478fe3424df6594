//! What the translator printed for one program, just now or in a saved diff.

use std::io::{self, Read};

use super::scan::{Identity, Line, scan};
use crate::document::Location;
use crate::snapshot::File;
use crate::wording::{clip, count};

/// Starts the line that is added to the diff of a run that went wrong, so that the saved diff shows it too.
pub const TROUBLE: &str = "sweeplint: the translator ";
pub const SKIPPED_KERNEL: &str = "warning: kernel-skipped";
const VERDICT: &str = "rj_dbt_translate: failed";
const IDENTITY: &str = "source_code_object_id:";
const SUMMARY: &str = "total=";

pub enum Offline {
    /// There is no translator and no saved diff, so the logs stand alone.
    Absent,
    /// There is no single program to translate.
    NoBinary,
    /// The translator was given up on before this test's turn.
    Abandoned,
    Failed(Trouble),
    Counted(Report),
}

pub struct Report {
    pub identity: Identity,
    pub changed: u64,
    pub identity_at: Location,
    pub changed_at: Location,
}

pub struct Trouble {
    /// What the translator did, as words that follow its name.
    pub what: String,
    /// Its own words on that; may be empty.
    pub said: String,
    pub at: Location,
}

/// A line that must occur exactly once.
struct Single<T> {
    count: usize,
    last: Option<Result<(T, Location), Trouble>>,
}

impl Offline {
    pub fn read(stream: impl Read, file: &File) -> io::Result<Self> {
        let (mut noted, mut admitted) = (None, None);
        let (mut identity, mut summary) = (Single { count: 0, last: None }, Single { count: 0, last: None });
        scan(stream, file, &[TROUBLE, SKIPPED_KERNEL, VERDICT, IDENTITY, SUMMARY], |line| match line.marker {
            TROUBLE => {
                let (what, said) = line.rest().split_once(": ").unwrap_or((line.rest(), ""));
                noted.get_or_insert_with(|| Trouble { said: said.to_owned(), ..Trouble::new(what, line.location()) });
            }
            SKIPPED_KERNEL => admitted = Some(Trouble::new("skipped a kernel", line.location())),
            VERDICT => admitted = Some(Trouble::new("reported a failure", line.location())),
            IDENTITY => identity.add(read_identity(line)),
            _ if line.field("changed").is_some() => summary.add(read_summary(line)),
            _ => {}
        })?;
        let report = || {
            let (changed, changed_at) = summary.finish("`total= changed=` line", file)?;
            let (identity, identity_at) = identity.finish("`source_code_object_id` line", file)?;
            Ok(Report { identity, changed, identity_at, changed_at })
        };
        Ok(noted.or(admitted).map_or_else(report, Err).map_or_else(Self::Failed, Self::Counted))
    }

    pub fn report(&self) -> Option<&Report> {
        match self {
            Self::Counted(report) => Some(report),
            _ => None,
        }
    }
}

fn read_identity(line: &Line<'_>) -> Result<(Identity, Location), Trouble> {
    match Identity::parse(line.rest()) {
        Some(identity) => Ok((identity, line.location_of(line.rest()))),
        None => Err(Trouble::new("printed a malformed identity", line.location())),
    }
}

fn read_summary(line: &Line<'_>) -> Result<(u64, Location), Trouble> {
    let number = |key| line.field(key).and_then(|field| Some((field.value.parse::<u64>().ok()?, field.word)));
    match number("total").zip(number("changed")) {
        Some(((total, _), (changed, word))) if changed <= total => Ok((changed, line.location_of(word))),
        Some(_) => Err(Trouble::new("counted more changed instructions than there are", line.location())),
        None => Err(Trouble::new("printed a malformed summary", line.location())),
    }
}

impl Trouble {
    fn new(what: &str, at: Location) -> Self {
        Self { what: clip(what), said: String::new(), at }
    }
}

impl<T> Single<T> {
    fn add(&mut self, reading: Result<(T, Location), Trouble>) {
        self.count += 1;
        self.last = Some(reading);
    }

    fn finish(self, name: &str, file: &File) -> Result<(T, Location), Trouble> {
        match self.last {
            None => Err(Trouble::new(&format!("printed no {name}"), Location::of_file(file))),
            Some(Ok((_, at))) if self.count > 1 => {
                Err(Trouble::new(&format!("printed {} in place of one", count(self.count, name)), at))
            }
            Some(reading) => reading,
        }
    }
}
