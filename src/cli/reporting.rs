//! The flags of every command that reports findings.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Output, Status};
use crate::engine::Options;
use crate::failure::{Context, Result};
use crate::fix::Mode;
use crate::lint::Rule;
use crate::registry;
use crate::report::diff::{self, DiffFormat};
use crate::report::{Format, Report, Scope, step_summary};
use crate::snapshot::{Change, Workspace};

#[derive(clap::Args)]
#[command(next_help_heading = "Reporting")]
pub struct Reporting {
    /// How to print the findings
    #[arg(long, default_value = "human")]
    format: Format,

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

    /// Count the findings by rule
    #[arg(long)]
    statistics: bool,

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

    pub fn report(&self, scope: Scope, fix: Option<Mode>) -> Report {
        let mut report = Report::new(self.format, scope, fix);
        report.with_statistics = self.statistics;
        report
    }

    /// The file that GitHub shows as the job's summary, if this run is to add to it.
    fn step_summary(&self) -> Option<PathBuf> {
        let file =
            std::env::var_os("GITHUB_STEP_SUMMARY").filter(|file| !file.is_empty() && self.format == Format::Github);
        file.map(PathBuf::from)
    }

    /// The semantic diff of `change`, if a job summary will show it.
    pub fn test_changes(&self, workspace: &Workspace, change: &Change, options: &Options) -> Option<String> {
        self.step_summary()?;
        // The check itself reports whatever keeps the diff from being made.
        let bundles = super::diff::of_change(workspace, change, options).ok()?;
        Some(diff::render(&bundles, DiffFormat::Markdown))
    }

    /// Whether a program or a file expects a report even when there is nothing to say.
    pub fn is_awaited(&self) -> bool {
        matches!(self.format, Format::Json | Format::Sarif) || self.output_file.is_some()
    }

    pub fn deliver(&self, report: &Report, output: &Output) -> Result<Status> {
        output.deliver(self.output_file.as_deref(), |style| match &report.patch {
            Some(patch) => Output::verbatim(patch, style),
            None => report.render(style),
        })?;
        if report.patch.is_some() || report.has_news() && (report.is_for_programs() || self.output_file.is_some()) {
            Output::note(&report.ending());
        }
        if let Some(file) = self.step_summary() {
            append_step_summary(&file, report)
                .context(|| format!("cannot write the job summary {}", file.display()))?;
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

fn append_step_summary(file: &Path, report: &Report) -> std::io::Result<()> {
    let mut file = std::fs::OpenOptions::new().append(true).create(true).open(file)?;
    let used = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    file.write_all(step_summary::render(report, step_summary::MOST_BYTES.saturating_sub(used)).as_bytes())
}
