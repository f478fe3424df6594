//! `sweeplint verify`.

use std::path::PathBuf;

use super::reporting::Reporting;
use super::{Output, Status};
use crate::bundle::commands::verify;
use crate::engine::{self, Options};
use crate::failure::Result;
use crate::report::{Frame, Scope};

/// Prove that a migration from C++ tests lost nothing
///
/// Reconciles the census, the captures and the placed cases by name, and compares each case's
/// graph, seed and fills with its capture.
#[derive(clap::Args)]
#[command(after_help = "Example:
  hipdnn_integration_tests --gtest_list_tests > tests.txt
  sweeplint verify --census tests.txt --capture-dir captured --bundle-dir integration-test-bundles")]
pub struct Arguments {
    /// The C++ tests: census.json, or the output of `--gtest_list_tests`
    #[arg(long, value_name = "FILE")]
    census: Option<PathBuf>,

    /// The folder that `--capture-bundles` wrote
    #[arg(long, value_name = "DIR")]
    capture_dir: PathBuf,

    /// The bundle root
    #[arg(long, value_name = "DIR")]
    bundle_dir: PathBuf,

    #[command(flatten)]
    reporting: Reporting,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let (workspace, root) = engine::bundle_root(&self.bundle_dir)?;
        let (census, capture_dir, bundle_root) = (self.census, Some(self.capture_dir), Some(root.clone()));
        let options = Options { census, capture_dir, bundle_root, ..self.reporting.options(None)? };
        let outcome = engine::in_work_tree(&workspace, &[root], &options, |job| {
            let mut outcome = verify::run(job)?;
            engine::apply_config(job.config, &mut outcome, false);
            Ok(outcome)
        })?;
        let mut report = self.reporting.report(Scope::Tree, None);
        report.add(&Frame::of(&workspace)?, outcome, false);
        self.reporting.deliver(&report, output)
    }
}
