//! Arguments and exit codes. Each command has a file; none holds logic.

mod check;
mod explain;
mod fixing;
mod hook;
mod output;
mod reporting;
mod tensile;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Result;
use crate::report::Report;
use output::{Color, Output};

/// A linter for the test and tuning data in AMD's ROCm monorepos
#[derive(Parser)]
#[command(name = "sweeplint", version, max_term_width = 100)]
#[command(after_help = "Exit codes: 0 no errors, 1 errors were found, 2 the job could not be done.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: Color,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Hook(hook::Arguments),
    Tensile(tensile::Arguments),
    Explain(explain::Arguments),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed = 0,
    Findings = 1,
    Failed = 2,
}

impl Status {
    /// Fixes write the work tree, so a commit must stop until they are staged.
    fn or_needs_staging(self, report: &Report) -> Self {
        if report.summary.fixed == 0 || report.patch.is_some() {
            return self;
        }
        Output::note("The fixes are in the work tree. Review them and stage them with `git add`.\n");
        self.max(Self::Findings)
    }
}

/// Runs the command line of this process.
#[must_use]
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let output = Output::new(arguments.color);
    let status = arguments.command.run(&output).unwrap_or_else(|failure| {
        output.failure(&failure);
        Status::Failed
    });
    ExitCode::from(status as u8)
}

impl Command {
    fn run(self, output: &Output) -> Result<Status> {
        match self {
            Self::Check(arguments) => arguments.run(output),
            Self::Hook(arguments) => arguments.run(output),
            Self::Tensile(arguments) => arguments.run(output),
            Self::Explain(arguments) => arguments.run(output),
        }
    }
}
