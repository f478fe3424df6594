//! One check of the bundle family: run the rules over a survey, and tell new findings from old.

use rayon::prelude::*;

use super::lineage::Lineage;
use super::rules::{self, Check};
use super::summary::Reading;
use super::survey::Survey;
use crate::failure::Result;
use crate::lint::{Finding, Job, Outcome, baseline};

pub fn run(job: &Job<'_>) -> Result<Outcome> {
    let checks: Vec<&Check> = rules::ALL.iter().copied().filter(|check| job.config.is_on(check.rule)).collect();
    let with_history = checks.iter().any(|check| check.needs_history);
    let Some(mut survey) = Survey::take(job, Reading::with(&checks), with_history)? else {
        return Ok(Outcome::default());
    };
    let mut findings = compare(&survey, &checks);
    let has_findings = !findings.is_empty() || survey.bundles.iter().any(|bundle| !bundle.outcome.findings.is_empty());
    if has_findings && survey.lineages.len() < job.bases.len() {
        survey.trace()?;
        findings = compare(&survey, &checks);
    }
    Ok(gather(survey, findings))
}

pub fn compare(survey: &Survey<'_>, checks: &[&Check]) -> Vec<Finding> {
    let scope = survey.scope();
    checks.par_iter().with_max_len(1).flat_map_iter(|check| (check.scope)(&scope)).collect()
}

/// All that a survey found in single bundles, with the `findings` between them.
pub fn gather(survey: Survey<'_>, findings: Vec<Finding>) -> Outcome {
    let mut outcome = survey.outcome;
    outcome.findings.extend(findings);
    for (number, mut bundle) in survey.bundles.into_iter().enumerate() {
        for lineage in &survey.lineages {
            mark_existing(&mut bundle.outcome.findings, number, lineage);
        }
        outcome.absorb(bundle.outcome);
    }
    outcome
}

fn mark_existing(findings: &mut [Finding], number: usize, lineage: &Lineage) {
    if let Some(before) = lineage.predecessor(number) {
        baseline::mark_existing(findings, &before.outcome.findings);
    } else if !lineage.differs(number) {
        for finding in findings {
            finding.existing = true;
        }
    }
}
