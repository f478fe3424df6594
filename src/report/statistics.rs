//! How many findings each rule has.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Report;

#[derive(Serialize)]
pub struct Tally {
    pub rule: &'static str,
    pub severity: &'static str,
    pub count: usize,
    pub fixable: usize,
}

/// The most frequent first.
pub fn counts(report: &Report) -> Vec<Tally> {
    let mut counts = BTreeMap::new();
    for finding in report.entries.iter().map(|entry| &entry.finding) {
        let (rule, severity) = (finding.rule.name, finding.severity.name());
        let count = counts.entry((rule, severity)).or_insert(Tally { rule, severity, count: 0, fixable: 0 });
        count.count += 1;
        count.fixable += usize::from(finding.fix.is_some());
    }
    let mut counts: Vec<Tally> = counts.into_values().collect();
    counts.sort_by_key(|count| std::cmp::Reverse(count.count));
    counts
}

pub fn table(report: &Report) -> Vec<String> {
    let counts = counts(report);
    let width = counts.first().map_or(0, |most| most.count.to_string().len());
    let row = |Tally { rule, severity, count, fixable }| {
        let fixable = if fixable > 0 { format!(" ({fixable} fixable)") } else { String::new() };
        format!("{count:>width$}  {severity:7}  {rule}{fixable}")
    };
    counts.into_iter().map(row).collect()
}
