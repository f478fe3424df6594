//! The JSON report. Its structs are kept apart from the internal ones, since programs read it.

use serde::Serialize;

use super::place::{Place, Position};
use super::{Entry, Report, escape, statistics};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    findings: Vec<Finding<'a>>,
    summary: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<Vec<statistics::Tally>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: &'a str,
    message: &'a str,
    help: Option<&'a str>,
    subject: &'a str,
    fingerprint: String,
    #[serde(flatten)]
    region: Region<'a>,
    related: Vec<Related<'a>>,
    fix: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    existing: bool,
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    region: Region<'a>,
    message: &'a str,
}

#[derive(Serialize)]
struct Region<'a> {
    path: &'a str,
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Summary {
    files: usize,
    cases: usize,
    errors: usize,
    warnings: usize,
    existing: usize,
    fixed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    not_compared: Option<usize>,
}

pub fn render(report: &Report) -> String {
    let super::Summary { files, cases, errors, warnings, existing, fixed, not_compared, .. } = report.summary;
    let not_compared = Some(not_compared).filter(|count| *count > 0);
    inert_json(&Document {
        version: VERSION,
        findings: report.entries.iter().zip(report.fingerprints()).map(finding).collect(),
        summary: Summary { files, cases, errors, warnings, existing, fixed, not_compared },
        statistics: report.with_statistics.then(|| statistics::counts(report)),
    })
}

fn finding((entry, fingerprint): (&Entry, String)) -> Finding<'_> {
    let finding = &entry.finding;
    Finding {
        rule: finding.rule.name,
        severity: finding.severity.name(),
        message: &finding.message,
        help: finding.help.as_deref(),
        subject: &finding.subject,
        fingerprint,
        region: region(&entry.place),
        related: entry
            .related()
            .map(|(label, place)| Related { region: region(place), message: &label.text })
            .collect(),
        fix: finding.fix.as_ref().map(|fix| fix.safety.name()),
        existing: finding.existing,
    }
}

fn region(place: &Place) -> Region<'_> {
    Region { path: &place.path, start: place.start, end: place.end }
}

pub fn inert_json(value: &impl Serialize) -> String {
    escape::json(&serde_json::to_string_pretty(value).unwrap_or_default()) + "\n"
}
