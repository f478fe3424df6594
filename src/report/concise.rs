//! One line for each finding.

use super::{Entry, Report, escape};

pub fn render(report: &Report) -> String {
    report.entries.iter().map(|entry| line(entry) + "\n").collect()
}

fn line(entry: &Entry) -> String {
    let address = entry.place.address();
    let finding = &entry.finding;
    let age = if finding.existing { " (existing)" } else { "" };
    let line = format!("{address}: {}[{}]{age} {}", finding.severity.name(), finding.rule.name, finding.message);
    escape::text(&line).into_owned()
}
