use foldhash::HashSet;
use serde_json::Value;

use super::Check;
use crate::document::Node;
use crate::lint::{Finding, Level, Refusal, Rule, Runs, Safety};
use crate::translation::edit::{self, Edit};
use crate::translation::layout::Kind;
use crate::translation::pair::Pair;
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "duplicate-selection",
    level: Level::Error,
    summary: "A test is selected twice",
    finds: "A name that a selection lists more than once.",
    cost: "The second mention adds nothing, and often stands where another test was meant.",
    remedy: "Remove one mention, or correct it.",
    fix: Some("Removes the later mention. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    let Some(selection) = pair.side(Kind::Selection) else { return };
    let (firsts, fix) = (selection.entries(), edit::fix(pair, Kind::Selection, Safety::Safe, remove));
    for entry in selection.listed() {
        let Some(first) = firsts.get(entry.name).filter(|first| first.key.extent() != entry.key.extent()) else {
            continue;
        };
        let message =
            format!("{} is selected twice, perhaps in place of a test that now never runs", quote(entry.name));
        let finding = RULE.finding(entry.key.location(), entry.name, message).label("selected again");
        let finding = finding.related(first.key.location(), "first selected here").help("remove the later one");
        findings.push(Finding { fix: fix.clone(), ..finding });
    }
}

fn remove(edit: &mut Edit<'_>, findings: &[&Finding]) -> Result<Vec<String>, Refusal> {
    let repeats: HashSet<_> = findings.iter().map(|finding| finding.primary.at.anchor).collect();
    let kept = edit.body.items().filter(|item| !repeats.contains(&item.location().anchor));
    *edit.expected = Value::Array(kept.map(Node::to_json).collect());
    if edit.body.len() != edit.expected.as_array().map_or(0, Vec::len) + findings.len() {
        return Err("the file has changed".to_owned());
    }
    edit.editor.remove_parts(edit.body, |item| repeats.contains(&item.location().anchor));
    Ok(findings.iter().map(|finding| format!("removed the second {}", quote(&finding.subject))).collect())
}
