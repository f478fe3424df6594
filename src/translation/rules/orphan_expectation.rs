use foldhash::HashSet;

use super::Check;
use crate::lint::{Finding, Level, Refusal, Rule, Runs, Safety};
use crate::translation::edit::{self, Edit};
use crate::translation::layout::Kind;
use crate::translation::pair::{Pair, Side};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "orphan-expectation",
    level: Level::Error,
    summary: "A pinned test is not selected",
    finds: "A name in the expectations that the selection lacks.",
    cost: "The test never runs, although its pin suggests that it does, and the check in CI fails.",
    remedy: "Select the test, or remove its pin.",
    fix: Some("Removes the pin. Unsafe, since the selection may be the side that is wrong."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    let Some(((selected, pinned), body)) = pair.tests().zip(pair.side(Kind::Selection).and_then(Side::body)) else {
        return;
    };
    let fix = edit::fix(pair, Kind::Expectations, Safety::Unsafe, remove);
    for entry in pinned.values().filter(|entry| !selected.contains_key(entry.name)) {
        let message = format!("{} is pinned but not selected, so it never runs", quote(entry.name));
        let finding = RULE.finding(entry.key.location(), entry.name, message).label("not selected");
        let finding = finding.related(body.key.location(), "missing from this list");
        findings.push(Finding { fix: fix.clone(), ..finding.help("select the test, or remove its pin") });
    }
}

fn remove(edit: &mut Edit<'_>, findings: &[&Finding]) -> Result<Vec<String>, Refusal> {
    let names: HashSet<&str> = findings.iter().map(|finding| finding.subject.as_str()).collect();
    let pins = edit.expected.as_object_mut().ok_or("the file has changed")?;
    pins.retain(|name, _| !names.contains(name.as_str()));
    if pins.is_empty() {
        return Err("no pin would be left".to_owned());
    }
    let orphans = edit.body.members().filter(|entry| names.contains(entry.name));
    let values: HashSet<usize> = orphans.map(|entry| entry.value.extent().start).collect();
    edit.editor.remove_parts(edit.body, |value| values.contains(&value.extent().start));
    Ok(findings.iter().map(|finding| format!("removed the pin of {}", quote(&finding.subject))).collect())
}
