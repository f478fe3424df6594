//! One line for each finding.

use super::{Entry, Report, escape};

pub fn render(report: &Report) -> String {
    let lines = report.entries.iter().map(|entry| line(entry, &entry.place.address()));
    lines.chain([report.summary.sentences()]).map(|line| line + "\n").collect()
}

pub fn line(entry: &Entry, address: &str) -> String {
    let finding = &entry.finding;
    let age = if finding.existing { " (existing)" } else { "" };
    let line = format!("{address}: {}[{}]{age} {}", finding.severity.name(), finding.rule.name, finding.message);
    escape::text(&line).into_owned()
}
