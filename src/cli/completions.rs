//! `sweeplint completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Output, Status};
use crate::failure::Result;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:
  sweeplint completions bash > ~/.local/share/bash-completion/completions/sweeplint")]
pub struct Arguments {
    shell: Shell,
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), "sweeplint", &mut script);
        output.deliver(None, |_| String::from_utf8_lossy(&script).into_owned())?;
        Ok(Status::Passed)
    }
}
