use foldhash::{HashMap, HashSet};

use super::{ALL_TESTS, Check};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::layout::Kind;
use crate::translation::pair::{Pair, Side};
use crate::wording::{count, quote};

static RULE: Rule = Rule {
    name: "selection-shrunk",
    level: Level::Warning,
    summary: "A change drops a translation test",
    finds: "In a change, a test that leaves both the selection and the expectations, and enters no other pair. \
            The finding shows the selection as it was.",
    cost: "The test stops running and CI stays green.",
    remedy: "Restore the test, unless it is meant to go.",
    fix: None,
    runs: Runs::InAChange,
};

pub static CHECK: Check = Check::of(&RULE);

/// The tests that the pairs `before` a change have and those `after` it have lost.
pub fn between(before: &[Pair], after: &[Pair]) -> Vec<Finding> {
    let (before, after) = (by_path(before), by_path(after));
    let mut arrived: HashSet<&str> = HashSet::default();
    for (path, pair) in &after {
        let known = before.get(path).map(|pair| names(pair)).unwrap_or_default();
        arrived.extend(names(pair).difference(&known));
    }
    let mut findings = Vec::new();
    for (path, old) in &before {
        let (Some((selected, pinned)), Some(new)) = (old.tests(), after.get(path)) else { continue };
        // A broken file has its own finding, and may still hold the test.
        if new.sides.iter().any(|side| side.slot.file.is_some() && side.listed().next().is_none()) {
            continue;
        }
        let kept = names(new);
        let is_lost = |name: &str| pinned.contains_key(name) && !kept.contains(name) && !arrived.contains(name);
        let lost: Vec<_> = selected.values().filter(|entry| is_lost(entry.name)).collect();
        let report = |at, subject: &str, what: String| {
            let message = format!("this change drops {what} from both files, and CI stays green with less tested");
            RULE.finding(at, subject, message).label("before this change").help("restore it, unless it is meant to go")
        };
        match old.side(Kind::Selection).and_then(Side::body) {
            Some(body) if kept.is_empty() && lost.len() == selected.len() => {
                let what = format!("a whole selection of {}", count(lost.len(), "test"));
                findings.push(report(body.key.location(), ALL_TESTS, what));
            }
            _ => findings.extend(lost.iter().map(|entry| report(entry.key.location(), entry.name, quote(entry.name)))),
        }
    }
    findings
}

fn by_path(pairs: &[Pair]) -> HashMap<&str, &Pair> {
    pairs.iter().filter_map(|pair| Some((pair.side(Kind::Selection)?.slot.path.as_str(), pair))).collect()
}

fn names(pair: &Pair) -> HashSet<&str> {
    pair.sides.iter().flat_map(Side::listed).map(|entry| entry.name).collect()
}
