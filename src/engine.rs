//! Runs every family over the work tree or a change, and applies the configuration.

use std::path::PathBuf;

use crate::failure::Result;
use crate::lint::rules::unused_allow;
use crate::lint::{CONFIG_FILE, Config, Job, Outcome, Rule, Selection, baseline};
use crate::registry;
use crate::snapshot::{Change, File, WorkTree, Workspace, require_existing};

/// The choices of the command line that bear on what is found.
#[derive(Clone, Default)]
pub struct Options {
    pub config: Option<PathBuf>,
    pub select: Vec<&'static Rule>,
    pub ignore: Vec<&'static Rule>,
}

pub fn check_work_tree(workspace: &Workspace, paths: &[String], options: &Options) -> Result<Outcome> {
    let location = workspace.top().join(workspace.home()).join(CONFIG_FILE);
    let config = configure(workspace, location.exists().then(|| File::on_disk(&location)), options)?;
    let files = WorkTree::new(workspace, paths)?;
    let selection = Selection::new(paths.iter().cloned());
    let job = Job { files: &files, bases: &[], selection: &selection, config: &config };
    run(&job, selection.contains(workspace.home()))
}

pub fn check_change(workspace: &Workspace, change: &Change, paths: &[String], options: &Options) -> Result<Outcome> {
    let files = change.after();
    let config = configure(workspace, files.file(CONFIG_FILE)?, options)?;
    let selection = Selection::new(paths.iter().cloned());
    run(&Job { files, bases: &change.bases(), selection: &selection, config: &config }, false)
}

fn configure(workspace: &Workspace, found: Option<File>, options: &Options) -> Result<Config> {
    let file = match &options.config {
        Some(named) => require_existing(named, named).map(|()| Some(File::on_disk(named)))?,
        None => found,
    };

    let mut config = Config::load(file.as_ref(), workspace.home(), &registry::rules())?;
    config.top_name = workspace.top().file_name().unwrap_or_default().to_string_lossy().into_owned();
    config.choose_rules(options.select.clone(), options.ignore.clone());
    Ok(config)
}

fn run(job: &Job<'_>, is_whole_tree: bool) -> Result<Outcome> {
    let mut outcome = Outcome::default();
    for family in registry::FAMILIES {
        outcome.absorb((family.check)(job)?);
    }
    apply_config(job.config, &mut outcome, is_whole_tree);
    Ok(outcome)
}

fn apply_config(config: &Config, outcome: &mut Outcome, is_whole_tree: bool) {
    let mut unused: Vec<bool> = config.allow.iter().map(|entry| config.is_on(entry.rule)).collect();
    let mut findings = baseline::merge_symptoms(std::mem::take(&mut outcome.findings));
    findings.retain(|finding| {
        let mut is_allowed = false;
        for (entry, unused) in config.allow.iter().zip(&mut unused) {
            if config.allows(entry, finding) {
                (is_allowed, *unused) = (true, false);
            }
        }
        !is_allowed && !config.excludes(finding.primary.at.path())
    });
    if is_whole_tree {
        let entries = config.allow.iter().zip(unused).filter(|(_, unused)| *unused);
        findings.extend(entries.map(|(entry, _)| unused_allow::at(entry)));
    }
    findings.retain(|finding| config.is_on(finding.rule));
    for finding in &mut findings {
        finding.severity = config.severity(finding);
    }
    outcome.findings = findings;
}
