//! Arguments and exit codes. Each command has a file; none holds logic.

mod check;
mod completions;
mod diff;
mod explain;
mod fixing;
mod hook;
mod import;
mod list;
mod output;
mod reporting;
mod show;
mod tensile;
mod threads;
mod translations;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::failure::Result;
use crate::report::Report;
use output::{Color, Output};

/// A linter for the test and tuning data in AMD's ROCm monorepos
#[derive(Parser)]
#[command(name = "sweeplint", version, max_term_width = 100)]
#[command(after_help = "Examples:
  sweeplint check                check everything below the current directory
  sweeplint check --staged       check what the next commit introduces
  sweeplint check --fix          apply the safe fixes

Exit codes: 0 no errors, 1 errors were found, 2 the job could not be done.")]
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
    Import(import::Arguments),
    Verify(verify::Arguments),
    Diff(diff::Arguments),
    List(list::Arguments),
    Show(show::Arguments),
    Translations(translations::Arguments),
    Tensile(tensile::Arguments),
    Explain(explain::Arguments),
    Completions(completions::Arguments),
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
        Output::say("The fixes are in the work tree. Review them and stage them with `git add`.");
        self.max(Self::Findings)
    }
}

/// Runs the command line of this process.
#[must_use]
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let output = Output::new(arguments.color);
    // Its threads only wait for translators.
    if !matches!(arguments.command, Command::Translations(_)) {
        threads::limit();
    }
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
            Self::Import(arguments) => arguments.run(output),
            Self::Verify(arguments) => arguments.run(output),
            Self::Diff(arguments) => arguments.run(output),
            Self::List(arguments) => arguments.run(output),
            Self::Show(arguments) => arguments.run(output),
            Self::Translations(arguments) => arguments.run(output),
            Self::Tensile(arguments) => arguments.run(output),
            Self::Explain(arguments) => arguments.run(output),
            Self::Completions(arguments) => arguments.run(output),
        }
    }
}
