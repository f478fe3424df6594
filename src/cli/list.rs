//! `sweeplint list`.

use std::path::PathBuf;

use super::{Output, Status};
use crate::bundle::commands::list;
use crate::engine::{self, Options};
use crate::failure::Result;
use crate::lint::CONFIG_FILE;
use crate::report::Frame;
use crate::report::listing::{ListFormat, render};
use crate::snapshot::Workspace;

/// List the bundle tests: full name, file, data type and lead shape
#[derive(clap::Args)]
#[command(after_help = "Example:
  sweeplint list integration-test-bundles/quick | grep bfloat16 | cut -f1")]
pub struct Arguments {
    /// Files and folders to list
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// How to print the tests
    #[arg(long, default_value = "human")]
    format: ListFormat,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let (mut tests, mut status) = (Vec::new(), Status::Passed);
        for (workspace, paths) in Workspace::holding(&self.paths, CONFIG_FILE)? {
            let (listed, failures) = engine::in_work_tree(&workspace, &paths, &Options::default(), list::run)?;
            let frame = Frame::of(&workspace)?;
            for of_one_file in listed.chunk_by(|a, b| a.path == b.path) {
                let path = frame.display(&of_one_file[0].path);
                tests.extend(of_one_file.iter().map(|test| list::Listed { path: path.clone(), ..test.clone() }));
            }
            for failure in &failures {
                output.failure_in(failure, &frame);
                status = Status::Failed;
            }
        }
        if tests.is_empty() && status == Status::Passed {
            Output::say("Found no bundle test.");
        }
        output.deliver(None, |_| render(&tests, self.format))?;
        Ok(status)
    }
}
