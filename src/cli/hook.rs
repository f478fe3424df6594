//! `sweeplint hook`.

use std::path::PathBuf;

use super::check::MigrationArguments;
use super::fixing::Fixing;
use super::reporting::Reporting;
use super::{Output, Status};
use crate::engine;
use crate::failure::Result;
use crate::report::{Frame, Scope};
use crate::snapshot::{Change, Workspace};

/// Check a commit or push from pre-commit, prek or a plain git hook
///
/// Checks what the staged change introduces, and each named file that is not staged as a whole.
/// With `PRE_COMMIT_FROM_REF` and `PRE_COMMIT_TO_REF` set, it checks that range instead.
/// Prints nothing if all is well.
#[derive(clap::Args)]
#[command(after_help = "Example, as .git/hooks/pre-commit:
  #!/bin/sh
  exec sweeplint hook")]
pub struct Arguments {
    /// The files that the hook runner passes
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    migration: MigrationArguments,

    #[command(flatten)]
    fixing: Fixing,

    #[command(flatten)]
    reporting: Reporting,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let options = self.migration.add_to(self.reporting.options(self.fixing.mode())?);
        let workspace = Workspace::of_repository()?;
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let (change, unstaged) =
            if let (Some(from), Some(to)) = (variable("PRE_COMMIT_FROM_REF"), variable("PRE_COMMIT_TO_REF")) {
                let change = match variable("PRE_COMMIT_REMOTE_NAME") {
                    Some(remote) => Change::of_push(&workspace, &from, &to, &remote)?,
                    None => Change::since(&workspace, &from, Some(&to))?,
                };
                (change, Vec::new())
            } else {
                let change = Change::staged(&workspace)?;
                let unstaged = change.untouched(&workspace, &self.files)?;
                (change, unstaged)
            };
        let frame = Frame::of(&workspace)?;
        let mut report = self.reporting.report(Scope::Change, options.fix);
        report.test_changes = self.reporting.test_changes(&workspace, &change, &options);
        report.add(&frame, engine::check_change(&workspace, &change, &[String::new()], &options)?, false);
        if !unstaged.is_empty() {
            report.add(&frame, engine::check_work_tree(&workspace, &unstaged, &options)?, false);
        }
        if report.summary.is_clean() && report.failures.is_empty() && !self.reporting.is_awaited() {
            return Ok(Status::Passed);
        }
        Ok(self.reporting.deliver(&report, output)?.or_needs_staging(&report))
    }
}
