use super::Check;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::layout::Kind;
use crate::translation::pair::{Pair, name_fault};

static RULE: Rule = Rule {
    name: "invalid-test-name",
    level: Level::Error,
    summary: "A test name cannot be the name of a program",
    finds: "A selected or pinned name that is empty, is a path, or holds a glob character, a control character \
            or an outer space.",
    cost: "The test runner silently drops a name that matches nothing, and no artifact can be found for it.",
    remedy: "Use the name of the program's source file, without `.hip`.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    let [selected, pinned] = [Kind::Selection, Kind::Expectations].map(|kind| pair.entries(kind).unwrap_or_default());
    let only_pinned = pinned.values().filter(|entry| !selected.contains_key(entry.name));
    for entry in selected.values().chain(only_pinned) {
        let Some(fault) = name_fault(entry.name) else { continue };
        let message = format!("the test name {} {fault}, so it names no program", entry.key.describe());
        let mut finding = RULE.finding(entry.key.location(), entry.name, message);
        if let Some(pin) = pinned.get(entry.name).filter(|_| selected.contains_key(entry.name)) {
            finding = finding.related(pin.key.location(), "pinned under the same name");
        }
        findings.push(finding.help("use the name of the program's source file, without `.hip`"));
    }
}
