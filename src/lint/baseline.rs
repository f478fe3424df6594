//! Telling the findings that a change introduces from those that were there.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::Finding;

/// Marks as existing each finding that `old` has with the same rule and subject, as many times.
///
/// Both lists are those of one bundle or file, before and after the change.
pub fn mark_existing(new: &mut [Finding], old: &[Finding]) {
    let mut unmatched: HashMap<(&str, &str), usize> = HashMap::new();
    for finding in old {
        *unmatched.entry((finding.rule.name, &finding.subject)).or_default() += 1;
    }
    for Finding { rule, subject, existing, .. } in new {
        if let Some(left @ 1..) = unmatched.get_mut(&(rule.name, subject.as_str())) {
            *left -= 1;
            *existing = true;
        }
    }
}

/// Replaces the findings of one cause by that cause, if all are new or all are old.
///
/// A broken template is then reported once. Comparing case by case first still
/// catches a case that is added to such a sweep, and forgives a partial repair.
pub fn merge_symptoms(findings: Vec<Finding>) -> Vec<Finding> {
    #[derive(Default)]
    struct Symptoms {
        any_new: bool,
        any_old: bool,
        reported: bool,
    }
    let mut causes: HashMap<usize, Symptoms> = HashMap::new();
    let key = |cause: &Arc<Finding>| Arc::as_ptr(cause).addr();
    for finding in &findings {
        if let Some(cause) = &finding.cause {
            let symptoms = causes.entry(key(cause)).or_default();
            symptoms.any_old |= finding.existing;
            symptoms.any_new |= !finding.existing;
        }
    }
    let merged = |finding: Finding| {
        let Some(cause) = &finding.cause else { return Some(finding) };
        let symptoms = causes.get_mut(&key(cause))?;
        if symptoms.any_new && symptoms.any_old {
            return Some(finding);
        }
        let is_first = !std::mem::replace(&mut symptoms.reported, true);
        is_first.then(|| Finding::clone(cause).existing(finding.existing))
    };
    findings.into_iter().filter_map(merged).collect()
}
