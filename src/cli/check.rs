//! `sweeplint check`.

use std::path::PathBuf;

use super::fixing::Fixing;
use super::reporting::Reporting;
use super::{Output, Status};
use crate::engine::{self, Options};
use crate::failure::Result;
use crate::lint::CONFIG_FILE;
use crate::report::{Frame, Report, Scope};
use crate::snapshot::{Change, Workspace};

/// Check the work tree, or only what a change introduces
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sweeplint check                        everything below the current directory
  sweeplint check --staged               what the next commit introduces
  sweeplint check --since origin/main    what this branch introduces")]
pub struct Arguments {
    /// Files and folders to report on [default: `.`, or all of a change]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    change: ChangeArguments,

    /// Also report the older findings of what the change touches
    #[arg(long, requires = "change")]
    show_existing: bool,

    #[command(flatten)]
    migration: MigrationArguments,

    #[command(flatten)]
    fixing: Fixing,

    #[command(flatten)]
    reporting: Reporting,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ChangeArguments {
    /// Compare the index with HEAD
    #[arg(long, group = "change")]
    staged: bool,

    /// Compare the work tree with its merge base with this revision
    #[arg(long, value_name = "REV", group = "change")]
    since: Option<String>,

    /// With --since, take this commit in place of the work tree
    #[arg(long, value_name = "REV", requires = "since", conflicts_with = "staged")]
    to: Option<String>,
}

impl ChangeArguments {
    fn is_given(&self) -> bool {
        self.staged || self.since.is_some()
    }

    /// Without a flag, the work tree against HEAD.
    pub fn read(&self, workspace: &Workspace) -> Result<Change> {
        if self.staged {
            return Change::staged(workspace);
        }
        Change::since(workspace, self.since.as_deref().unwrap_or("HEAD"), self.to.as_deref())
    }
}

/// The records of a migration, to check the bundles against.
#[derive(clap::Args)]
#[group(skip)]
pub struct MigrationArguments {
    /// Reconcile with these C++ tests: census.json, or the output of `--gtest_list_tests`
    #[arg(long, value_name = "FILE")]
    census: Option<PathBuf>,

    /// Compare migrated cases with the captures in this folder
    #[arg(long, value_name = "DIR")]
    capture_dir: Option<PathBuf>,
}

impl MigrationArguments {
    pub fn add_to(&self, options: Options) -> Options {
        Options { census: self.census.clone(), capture_dir: self.capture_dir.clone(), ..options }
    }
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let report = if self.change.is_given() { self.check_change()? } else { self.check_work_tree()? };
        let status = self.reporting.deliver(&report, output)?;
        Ok(if self.change.staged { status.or_needs_staging(&report) } else { status })
    }

    fn check_change(&self) -> Result<Report> {
        let options = self.migration.add_to(self.reporting.options(self.fixing.mode())?);
        let workspace = Workspace::of_repository()?;
        let change = self.change.read(&workspace)?;
        let paths = change.select(&workspace, &self.paths)?;
        let mut report = self.reporting.report(Scope::Change, options.fix);
        report.test_changes = self.reporting.test_changes(&workspace, &change, &options);
        let outcome = engine::check_change(&workspace, &change, &paths, &options)?;
        report.add(&Frame::of(&workspace)?, outcome, self.show_existing);
        Ok(report)
    }

    fn check_work_tree(&self) -> Result<Report> {
        let options = self.migration.add_to(self.reporting.options(self.fixing.mode())?);
        let paths = if self.paths.is_empty() { &[PathBuf::from(".")] } else { self.paths.as_slice() };
        let mut report = self.reporting.report(Scope::Tree, options.fix);
        for (workspace, paths) in Workspace::holding(paths, CONFIG_FILE)? {
            report.add(&Frame::of(&workspace)?, engine::check_work_tree(&workspace, &paths, &options)?, false);
        }
        Ok(report)
    }
}
