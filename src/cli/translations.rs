//! `sweeplint translations`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::fixing::Fixing;
use super::reporting::Reporting;
use super::{Output, Status};
use crate::engine;
use crate::failure::{Failure, Result};
use crate::fix::Session;
use crate::lint::CONFIG_FILE;
use crate::report::{Frame, Scope};
use crate::snapshot::{Draft, File, Workspace, require_existing};
use crate::translation::{Audit, Sources, Translator};

/// Check rocjitsu's pinned rewrite counts against the translator and the logs of a run
#[derive(clap::Args)]
#[command(after_help = "Example, to pin the new counts from a downloaded CI artifact:
  sweeplint translations --selection gfx1250_b0_a0_semantic_tests.json \\
      --expectations gfx1250_b0_a0_semantic_rewrites.json --artifact-directory artifacts \\
      --expected-runtime-translations 2 --fix --unsafe-fixes")]
pub struct Arguments {
    /// The built `rj_dbt_translate` [default: use the saved diffs, or else the logs alone]
    #[arg(long, value_name = "EXE")]
    translator: Option<PathBuf>,

    /// The tests that were run
    #[arg(long, value_name = "FILE")]
    selection: PathBuf,

    /// Their pinned counts
    #[arg(long, value_name = "FILE")]
    expectations: PathBuf,

    /// The folder that the test run wrote
    #[arg(long, value_name = "DIR")]
    artifact_directory: PathBuf,

    /// The successful translations in each comparison log, the program's own included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    expected_runtime_translations: u64,

    /// Stop a translator run after this long
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    timeout: Duration,

    #[command(flatten)]
    fixing: Fixing,

    #[command(flatten)]
    reporting: Reporting,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

impl Arguments {
    pub fn run(self, output: &Output) -> Result<Status> {
        let options = self.reporting.options(self.fixing.mode())?;
        self.require_paths()?;
        let holding = Workspace::holding(std::slice::from_ref(&self.expectations), CONFIG_FILE)?;
        let (workspace, _) = holding.first().ok_or_else(|| Failure::new("cannot place the expectations"))?;
        let config = engine::configuration(workspace, &options)?;

        let saves_diffs = options.fix.is_none_or(|mode| !mode.is_preview);
        let translator =
            self.translator.as_deref().map(|program| Translator { program, timeout: self.timeout, saves_diffs });
        let expected_translations = self.expected_runtime_translations;
        let sources = Sources { artifacts: &self.artifact_directory, translator, expected_translations };
        let audit = Audit::gather(read(workspace, &self.selection)?, read(workspace, &self.expectations)?, &sources)?;

        let check = |draft: &Draft| audit.check(draft, |outcome| engine::apply_config(&config, outcome, false));
        let outcome = match options.fix {
            Some(mode) => Session::new(workspace.top(), mode).run(|draft| Ok(check(draft)))?,
            None => check(&Draft::new()),
        };
        let mut report = self.reporting.report(Scope::Tree, options.fix);
        report.add(&Frame::of(workspace)?, outcome, false);
        self.reporting.deliver(&report, output)
    }

    fn require_paths(&self) -> Result<()> {
        // A bare name is looked up in PATH when it is run.
        let translator = self.translator.iter().filter(|program| program.components().count() > 1);
        for named in [&self.selection, &self.expectations, &self.artifact_directory].into_iter().chain(translator) {
            require_existing(named, named)?;
        }
        if !self.artifact_directory.is_dir() {
            return Err(Failure::new(format!("{} is not a folder", self.artifact_directory.display()))
                .help("unpack the artifact, and name its folder"));
        }
        Ok(())
    }
}

/// The file as it is now, under the path that the configuration's patterns know it by.
fn read(workspace: &Workspace, named: &Path) -> Result<File> {
    let file = File::on_disk(named);
    let path = workspace.inner_path(named).unwrap_or_else(|_| file.path().to_owned());
    Ok(File::in_memory(path, file.require()?))
}
