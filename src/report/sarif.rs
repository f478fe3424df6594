//! SARIF 2.1.0, within the limits of GitHub's code scanning.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::json::inert_json;
use super::place::Place;
use super::{Entry, Report, escape};
use crate::lint::{Label, Level, Rule};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub rejects a whole file that passes one of these.
pub const MOST_RESULTS: usize = 25_000;
const MOST_RELATED: usize = 999;
const LONGEST_DESCRIPTION: usize = 1_024;

pub fn render(report: &Report) -> String {
    let mut entries: Vec<(&Entry, String)> = report.entries.iter().zip(report.fingerprints()).collect();
    if entries.len() > MOST_RESULTS {
        entries.sort_by_key(|(entry, _)| entry.finding.severity);
        entries.truncate(MOST_RESULTS);
    }
    let rules: IndexMap<&str, &Rule> =
        entries.iter().map(|(entry, _)| (entry.finding.rule.name, entry.finding.rule)).collect();
    let results = entries
        .iter()
        .map(|(entry, fingerprint)| result(entry, fingerprint, rules.get_index_of(entry.finding.rule.name)));
    let driver = json!({
        "name": "sweeplint",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.values().map(|rule| description(rule)).collect::<Value>(),
    });
    let mut run = json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints"});
    run["results"] = results.collect();
    let mut log = json!({"$schema": SCHEMA, "version": "2.1.0"});
    log["runs"] = vec![run].into();
    inert_json(&log)
}

fn description(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.finds.chars().take(LONGEST_DESCRIPTION).collect::<String>()},
        "help": {"text": format!("{} {}", rule.cost, rule.remedy)},
        "defaultConfiguration": {"level": if rule.level == Level::Error { "error" } else { "warning" }},
    })
}

fn result(entry: &Entry, fingerprint: &str, rule_index: Option<usize>) -> Value {
    let finding = &entry.finding;
    let message = finding.help.iter().fold(finding.message.clone(), |message, help| format!("{message}; help: {help}"));
    let related = |((label, place), id): ((&Label, &Place), usize)| json!({"id": id, "physicalLocation": location(place), "message": text(if label.text.is_empty() { "related" } else { &label.text })});
    json!({
        "ruleId": finding.rule.name,
        "ruleIndex": rule_index,
        "level": finding.severity.name(),
        "message": text(&message),
        "locations": [{"physicalLocation": location(&entry.place)}],
        "relatedLocations": entry.related().zip(1..=MOST_RELATED).map(related).collect::<Value>(),
        "partialFingerprints": {"sweeplint/v1": fingerprint},
    })
}

/// In a message, brackets make a link and braces a placeholder.
fn text(text: &str) -> Value {
    let text = escape::text(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(Place { path_in_repository, start, end, .. }: &Place) -> Value {
    let uri = path_in_repository.bytes().fold(String::new(), |mut uri, byte| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.push(char::from(byte));
        } else {
            let _ = write!(uri, "%{byte:02X}");
        }
        uri
    });
    json!({
        "artifactLocation": {"uri": uri},
        "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
    })
}
