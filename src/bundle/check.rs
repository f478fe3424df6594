//! One check of the bundle family: run the rules over a survey, and tell new findings from old.

use foldhash::HashMap;
use rayon::prelude::*;

use super::lineage::Lineage;
use super::newness::are_new;
use super::rules::{self, Check};
use super::summary::{Reading, Summary};
use super::survey::Survey;
use crate::failure::Result;
use crate::lint::{Finding, Job, Outcome, Safety, baseline};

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
    let mut outcome = gather(&mut survey, findings);
    clear_fixes_of_new_bundles(job, &survey, &checks, &mut outcome.findings)?;
    Ok(outcome)
}

fn clear_fixes_of_new_bundles(
    job: &Job<'_>,
    survey: &Survey<'_>,
    checks: &[&Check],
    findings: &mut [Finding],
) -> Result<()> {
    let may_be_safe = |finding: &&mut Finding| {
        !finding.existing
            && finding.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Unsafe)
            && checks.iter().any(|check| check.is_safe_if_new && check.rule == finding.rule)
    };
    let findings: Vec<&mut Finding> = findings.iter_mut().filter(may_be_safe).collect();
    if findings.is_empty() {
        return Ok(());
    }
    let by_graph: HashMap<&str, &Summary> =
        survey.bundles.iter().filter_map(|bundle| Some((bundle.layout.graph.as_ref()?.path(), bundle))).collect();
    let with_bundle =
        findings.into_iter().filter_map(|finding| Some((*by_graph.get(finding.primary.at.path())?, finding)));
    let (bundles, findings): (Vec<&Summary>, Vec<&mut Finding>) = with_bundle.unzip();
    for (finding, is_new) in findings.into_iter().zip(are_new(job, &bundles)?) {
        if let Some(fix) = finding.fix.as_mut().filter(|_| is_new) {
            fix.safety = Safety::Safe;
        }
    }
    Ok(())
}

pub fn compare(survey: &Survey<'_>, checks: &[&Check]) -> Vec<Finding> {
    let scope = survey.scope();
    checks.par_iter().with_max_len(1).flat_map_iter(|check| (check.scope)(&scope)).collect()
}

/// All that a survey found in single bundles, with the `findings` between them.
pub fn gather(survey: &mut Survey<'_>, findings: Vec<Finding>) -> Outcome {
    let mut outcome = std::mem::take(&mut survey.outcome);
    outcome.findings.extend(findings);
    for (number, bundle) in survey.bundles.iter_mut().enumerate() {
        for lineage in &survey.lineages {
            mark_existing(&mut bundle.outcome.findings, number, lineage);
        }
        outcome.absorb(std::mem::take(&mut bundle.outcome));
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
