//! `sweeplint diff`.

use super::check::ChangeArguments;
use super::{Output, Status};
use crate::bundle::commands::diff::{self, BundleDiff};
use crate::engine::{self, Options};
use crate::failure::Result;
use crate::report::Frame;
use crate::report::diff::{DiffFormat, render};
use crate::snapshot::{Change, Workspace};

/// Show which bundle tests a change adds, removes, moves and alters
///
/// Without a flag, it compares the work tree with HEAD.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sweeplint diff --staged
  sweeplint diff --since origin/main --format markdown")]
pub struct Arguments {
    #[command(flatten)]
    change: ChangeArguments,

    /// How to print the differences
    #[arg(long, default_value = "human")]
    format: DiffFormat,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let workspace = Workspace::of_repository()?;
        let bundles = of_change(&workspace, &self.change.read(&workspace)?, &Options::default())?;
        output.deliver(None, |_| render(&bundles, self.format))?;
        Ok(Status::Passed)
    }
}

/// The semantic diff, with paths as the user would type them.
pub fn of_change(workspace: &Workspace, change: &Change, options: &Options) -> Result<Vec<BundleDiff>> {
    let (mut bundles, frame) = (engine::in_change(workspace, change, options, diff::run)?, Frame::of(workspace)?);
    for bundle in &mut bundles {
        bundle.path = frame.display(&bundle.path);
        for moved in &mut bundle.moved {
            moved.from_path = frame.display(&moved.from_path);
        }
    }
    Ok(bundles)
}
