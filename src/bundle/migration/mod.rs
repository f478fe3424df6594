//! The records of a migration from C++ tests: a census of those tests, and their captured graphs.
//!
//! Both know a test by the name that a migrated case gives as its C++ source.

mod captures;
mod census;

pub use captures::{Captures, capture_layouts};
pub use census::Census;

use crate::failure::{Failure, Result};
use crate::lint::{CensusSource, Job, Outcome};
use crate::snapshot::{File, fetch, require_existing};

#[derive(Default)]
pub struct Migration {
    /// `None` if none is given, or if it cannot be read.
    pub census: Option<Census>,
    /// For each base, its own census, if the change edits that.
    pub former_censuses: Option<Vec<Option<Census>>>,
    pub captures: Option<Captures>,
    /// Whether findings in the census and the captures are among those asked for.
    pub is_selected: bool,
}

/// The census file of a job, before it is read.
pub struct CensusFile {
    file: Option<File>,
    /// Its version in each base, if they differ from it.
    former: Option<Vec<Option<File>>>,
    /// Whether the job is about this file itself.
    pub is_lead: bool,
}

impl CensusFile {
    pub fn of(job: &Job<'_>) -> Result<Self> {
        let (file, former, is_lead) = match &job.config.census {
            None => (None, None, job.config.capture_dir.is_some() && job.bases.is_empty()),
            Some(CensusSource::Named(named)) => {
                require_existing(named, named)?;
                (Some(File::on_disk(named)), None, job.bases.is_empty())
            }
            Some(CensusSource::Configured(path, at)) => {
                let Some(file) = job.files.file(path)? else {
                    let failure = Failure::new(format!("the census {path} does not exist")).at(at.clone());
                    return Err(failure.help("correct `bundles.census`, or add the file to git"));
                };
                let bases = if job.bases.is_empty() { None } else { (job.committed)()? };
                let former: Vec<Option<File>> =
                    bases.iter().flatten().map(|base| base.file(path)).collect::<Result<_>>()?;
                let is_same = |former: &Option<File>| former.as_ref().is_some_and(|former| file.holds_blob_of(former));
                let is_edited = !former.iter().all(is_same);
                let is_lead = job.selection.contains(path) && (job.bases.is_empty() || is_edited);
                (Some(file), is_edited.then_some(former), is_lead)
            }
        };
        Ok(Self { file, former, is_lead })
    }
}

impl Migration {
    /// Reads what the job names. Faults in those files are added to `outcome`.
    pub fn load(job: &Job<'_>, census: &CensusFile, covers_a_root: bool, outcome: &mut Outcome) -> Result<Self> {
        fetch(census.file.iter().chain(census.former.iter().flatten().flatten()))?;
        let mut own = Outcome::default();
        let read_former = |file: &Option<File>| Census::read(file.as_ref()?, &mut Outcome::default());
        let mut migration = Self {
            census: census.file.as_ref().and_then(|file| Census::read(file, &mut own)),
            former_censuses: census.former.as_ref().map(|former| former.iter().map(read_former).collect()),
            captures: None,
            is_selected: census.is_lead || covers_a_root || !job.bases.is_empty(),
        };
        // A fault in the repository's own census is old unless the change edits it.
        if matches!(job.config.census, Some(CensusSource::Configured(..))) && !census.is_lead {
            own.findings.retain(|_| migration.is_selected);
            for finding in &mut own.findings {
                finding.existing = !job.bases.is_empty();
            }
        }
        if let Some(folder) = &job.config.capture_dir {
            migration.captures = Some(Captures::read(folder, &mut own)?);
        }
        outcome.absorb(own);
        Ok(migration)
    }

    pub fn is_given(&self) -> bool {
        self.census.is_some() || self.captures.is_some()
    }
}
