//! The flags of every command that reports findings.

use std::path::PathBuf;

use super::{Output, Status};
use crate::engine::Options;
use crate::failure::Result;
use crate::fix::Mode;
use crate::lint::Rule;
use crate::registry;
use crate::report::{Format, Report};

#[derive(clap::Args)]
#[command(next_help_heading = "Reporting")]
pub struct Reporting {
    /// How to print the findings
    #[arg(long, default_value = "human")]
    pub format: Format,

    /// Write the report to this file, not to standard output
    #[arg(long, value_name = "FILE")]
    output_file: Option<PathBuf>,

    /// Run only these rules, even if they are off
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    select: Vec<String>,

    /// Skip these rules
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,

    /// Use this configuration, not the repository's .sweeplint.yaml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Reporting {
    pub fn options(&self, fix: Option<Mode>) -> Result<Options> {
        let all = registry::rules();
        let rules = |names: &[String]| names.iter().map(|name| Rule::named(name.trim(), &all)).collect::<Result<_>>();
        Ok(Options {
            config: self.config.clone(),
            select: rules(&self.select)?,
            ignore: rules(&self.ignore)?,
            fix,
            ..Options::default()
        })
    }

    /// Whether a program or a file expects a report even when there is nothing to say.
    pub fn is_awaited(&self) -> bool {
        self.format == Format::Json || self.output_file.is_some()
    }

    pub fn deliver(&self, report: &Report, output: &Output) -> Result<Status> {
        output.deliver(self.output_file.as_deref(), |style| match &report.patch {
            Some(patch) => Output::verbatim(patch, style),
            None => report.render(style),
        })?;
        let has_more_to_say = report.summary.found_no_files() || report.summary.fixed > 0 || !report.notes.is_empty();
        if report.patch.is_some() || has_more_to_say && (report.is_for_programs() || self.output_file.is_some()) {
            Output::note(&report.ending());
        }
        for failure in &report.failures {
            output.failure(failure);
        }
        Ok(if !report.failures.is_empty() {
            Status::Failed
        } else if report.summary.errors > 0 || self.deny_warnings && report.summary.has_findings() {
            Status::Findings
        } else {
            Status::Passed
        })
    }
}
