//! `sweeplint show`.

use std::path::PathBuf;

use super::{Output, Status};
use crate::bundle::commands::show;
use crate::failure::Result;
use crate::report::{Frame, escape};

/// Print one case of a sweep as the graph that it expands to
#[derive(clap::Args)]
#[command(after_help = "Example:
  sweeplint show integration-test-bundles/quick/Matmul/Default 16_128_fp16")]
pub struct Arguments {
    /// The folder that holds sweep.json
    #[arg(value_name = "SWEEP_DIR")]
    sweep: PathBuf,

    #[arg(value_name = "CASE_ID")]
    id: String,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        match show::run(&self.sweep, &self.id)? {
            Ok(graph) => output.deliver(None, |_| escape::json(&graph)).map(|()| Status::Passed),
            Err(outcome) => Ok(output.refuse(outcome, &Frame::here())),
        }
    }
}
