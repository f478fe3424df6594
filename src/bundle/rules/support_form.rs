use super::Check;
use crate::bundle::model::Bundle;
use crate::bundle::model::claims::{Claims, written_form};
use crate::document::{Location, pretty_json};
use crate::lint::{FileChange, Finding, Fix, Level, Plan, Rule, Runs, Safety};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "support-form",
    level: Level::Warning,
    summary: "A support file is not in its written form",
    finds: "A valid support file that differs, line ends aside, from what the harness would write: \
            two-space indent, sorted keys, ids and platforms, one group for each distinct `support` \
            in the order of their first ids, and a final newline.",
    cost: "The next `--write-support-claims` run rewrites the file, and buries its real change in noise.",
    remedy: "Bring the file into that form.",
    fix: Some("Rewrites the file in that form, with the line ends that it has. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { bundle, ..Check::of(&RULE) };

fn bundle(bundle: &Bundle<'_>, findings: &mut Vec<Finding>) {
    let Some(support) = bundle.support.as_ref().filter(|_| bundle.layout.runs()) else { return };
    // Other faults come first, and the form of such a file is not defined.
    if support.repeats().next().is_some() || !Claims::read(support.root(), bundle.layout.is_sweep()).flaws.is_empty() {
        return;
    }
    let (source, form) = (support.source(), pretty_json(&written_form(support.root())));
    if source == form {
        return;
    }
    let (mut start, mut expected_lines) = (0, form.lines());
    for line in source.split_inclusive('\n') {
        let (text, expected) = (line.trim_end_matches(['\r', '\n']), expected_lines.next());
        let label = match expected {
            Some(expected) if expected.trim() != text.trim() => format!("expected {}", quote(expected.trim())),
            Some(expected) if expected != text => {
                format!("expected an indent of {} spaces and nothing after", expected.len() - expected.trim().len())
            }
            Some(_) if !line.ends_with('\n') => "expected a final newline".to_owned(),
            Some(_) => {
                start += line.len();
                continue;
            }
            None => "expected the end of the file".to_owned(),
        };
        let common = text.bytes().zip(expected.unwrap_or_default().bytes()).take_while(|(a, b)| a == b).count();
        let at = Location::of_character(support.file(), source, start + common.min(text.len().saturating_sub(1)));
        let message = "this support file is not in its written form, so the harness's next update will rewrite it";
        let help = "sort keys, ids and platforms, merge groups with equal support, and indent by two spaces";
        let rewritten =
            FileChange::rewrite(support.file(), support.with_source(&form.replace('\n', support.line_end())));
        let fix = Fix::in_file(support.file(), Safety::Safe, move |_| {
            Ok(Plan { changes: vec![rewritten.clone()], done: vec!["rewrote it in its written form".to_owned()] })
        });
        return findings.push(RULE.finding(at, "form", message).label(label).help(help).fix(fix));
    }
}
