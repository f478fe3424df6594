//! What one run of the test programs left behind, and what the translator says of the same programs.

mod artifacts;
mod process;
mod report;
mod run_log;
mod scan;
mod translator;

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use rayon::prelude::*;

pub use artifacts::Artifact;
use artifacts::Found;
pub use report::{Offline, Report, Trouble};
pub use run_log::{Record, RunLog};
pub use scan::Identity;
pub use translator::Translator;

use super::pair::Counts;
use crate::failure::{Context, Result};
use crate::progress::Progress;
use crate::snapshot::File;

pub struct Sources<'a> {
    pub artifacts: &'a Path,
    pub translator: Option<Translator<'a>>,
    /// The successful translations that each comparison run should log.
    pub expected_translations: u64,
}

pub struct Evidence {
    pub tests: IndexMap<String, Observed>,
    pub expected_translations: u64,
    /// Whether the translator was run, as opposed to its saved diffs being read.
    pub is_live: bool,
    /// For each code object, the number of tests that log it.
    popularity: HashMap<Identity, usize>,
}

pub struct Observed {
    /// The artifacts that were not found exactly once, each with its matches.
    pub lost: Vec<(Artifact, Vec<File>)>,
    pub offline: Offline,
    pub reference: Option<RunLog>,
    pub comparison: Option<RunLog>,
    /// Whether the translator gives another test the same code object.
    pub shares_identity: bool,
}

impl Evidence {
    pub fn gather(names: &[&str], sources: &Sources<'_>) -> Result<Self> {
        let found = artifacts::find(sources.artifacts, names)?;
        let is_live = sources.translator.is_some();
        let offline = match &sources.translator {
            Some(translator) => translator.run_all(sources.artifacts, names, &found)?,
            None => found.par_iter().map(saved_report).collect::<Result<_>>()?,
        };
        let progress = Progress::new("Reading logs", names.len());
        let observe = |(found, offline)| Observed::read(found, offline, is_live).inspect(|_| progress.advance(1));
        let mut observed: Vec<Observed> = found.par_iter().zip(offline).map(observe).collect::<Result<_>>()?;

        let owners = tally(observed.iter().filter_map(|test| Some(test.offline.report()?.identity)));
        for test in &mut observed {
            test.shares_identity = test.offline.report().is_some_and(|report| owners[&report.identity] > 1);
        }
        let records = observed.iter().filter_map(|test| test.comparison.as_ref()).flat_map(RunLog::records);
        Ok(Self {
            popularity: tally(records.map(|record| record.identity)),
            tests: names.iter().map(|name| (*name).to_owned()).zip(observed).collect(),
            expected_translations: sources.expected_translations,
            is_live,
        })
    }

    /// The counts that may be pinned.
    pub fn agreed_counts(&self) -> Counts {
        Arc::new(self.tests.iter().filter_map(|(name, test)| Some((name.clone(), test.agreed_count()?))).collect())
    }

    /// The records of `log` that may be the program's own. What other tests log too is the runtime's.
    pub fn likely_own<'a>(&self, log: &'a RunLog) -> Vec<&'a Record> {
        let own: Vec<_> = log.records().filter(|record| self.popularity.get(&record.identity) == Some(&1)).collect();
        if own.is_empty() { log.records().collect() } else { own }
    }
}

impl Observed {
    fn read(found: &Found, offline: Offline, is_live: bool) -> Result<Self> {
        let is_lost = |artifact: &Artifact| match artifact {
            Artifact::Binary => is_live && found.only(*artifact).is_none(),
            Artifact::Diff => !is_live && found.all(*artifact).len() > 1,
            Artifact::ReferenceLog | Artifact::ComparisonLog => found.only(*artifact).is_none(),
        };
        let matches = |artifact| (artifact, found.all(artifact).iter().map(|path| File::on_disk(path)).collect());
        let log = |artifact| found.only(artifact).map(|path| read(path, RunLog::read)).transpose();
        Ok(Self {
            lost: Artifact::ALL.into_iter().filter(is_lost).map(matches).collect(),
            offline,
            reference: log(Artifact::ReferenceLog)?,
            comparison: log(Artifact::ComparisonLog)?,
            shares_identity: false,
        })
    }

    /// The translator's count, if a sound run logged that count and no other for the same code object.
    fn agreed_count(&self) -> Option<u64> {
        let (report, log) = (self.offline.report()?, self.comparison.as_ref()?);
        let mut own = log.records().filter(|record| record.identity == report.identity).peekable();
        let agrees = own.peek().is_some() && own.all(|record| record.changed == report.changed);
        (agrees && log.is_sound() && !self.shares_identity).then_some(report.changed)
    }
}

fn saved_report(found: &Found) -> Result<Offline> {
    found.only(Artifact::Diff).map_or(Ok(Offline::Absent), |path| read(path, Offline::read))
}

fn read<T>(path: &Path, parse: fn(std::fs::File, &File) -> std::io::Result<T>) -> Result<T> {
    let parsed = std::fs::File::open(path).and_then(|stream| parse(stream, &File::on_disk(path)));
    parsed.context(|| format!("cannot read {}", path.display()))
}

fn tally(identities: impl Iterator<Item = Identity>) -> HashMap<Identity, usize> {
    let mut times = HashMap::default();
    for identity in identities {
        *times.entry(identity).or_default() += 1;
    }
    times
}
