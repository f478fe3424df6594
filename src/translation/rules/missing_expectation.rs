use serde_json::json;

use super::Check;
use crate::lint::{Finding, Level, Refusal, Rule, Runs, Safety};
use crate::translation::edit::{self, Edit};
use crate::translation::layout::Kind;
use crate::translation::pair::{COUNT_KEY, Counts, Pair, Side};
use crate::wording::{nearest, quote};

static RULE: Rule = Rule {
    name: "missing-expectation",
    level: Level::Error,
    summary: "A selected test has no pinned count",
    finds: "A name in the selection that the expectations lack.",
    cost: "Nothing would notice if the test's translation changed, and the check in CI fails.",
    remedy: "Pin the translator's `changed` count for the test.",
    fix: Some(
        "In `sweeplint translations`, appends the pin if the translator and the run agree on the count. Unsafe, \
         since it accepts whatever the translator does today.",
    ),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

/// How many orphans are searched for a misspelling, so that the work stays linear.
const MOST_CANDIDATES: usize = 20;

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    let Some(((selected, pinned), body)) = pair.tests().zip(pair.side(Kind::Expectations).and_then(Side::body)) else {
        return;
    };
    let orphans = pinned.keys().copied().filter(|name| !selected.contains_key(name));
    let orphans: Vec<&str> = orphans.take(MOST_CANDIDATES).collect();
    let agreed = pair.agreed.clone();
    let fix = edit::fix(pair, Kind::Expectations, Safety::Unsafe, move |edit, found| append(edit, found, &agreed));
    for entry in selected.values().filter(|entry| !pinned.contains_key(entry.name)) {
        let message = format!("{} is selected but has no pinned count, so its drift cannot be seen", quote(entry.name));
        let finding = RULE.finding(entry.key.location(), entry.name, message).label("not pinned");
        let finding = match nearest(entry.name, orphans.iter().copied()).and_then(|name| pinned.get(name)) {
            Some(similar) => finding.related(similar.key.location(), "is this the same test, spelt otherwise?"),
            None => finding.related(body.key.location(), "its pin belongs here"),
        };
        findings.push(match pair.agreed.get(entry.name) {
            Some(count) => Finding { fix: fix.clone(), ..finding.help(format!("pin it at {count}")) },
            None => finding.help(format!("add an entry with the translator's `changed` count as `{COUNT_KEY}`")),
        });
    }
}

fn append(edit: &mut Edit<'_>, findings: &[&Finding], agreed: &Counts) -> Result<Vec<String>, Refusal> {
    let (mut pins, mut done) = (Vec::new(), Vec::new());
    for Finding { subject: name, .. } in findings {
        let count = agreed.get(name).ok_or("the translator and the run disagree")?;
        pins.push((name.clone(), json!({COUNT_KEY: count})));
        done.push(format!("pinned {} at {count} in {}", quote(name), quote(edit.body.document().file().name())));
    }
    edit.editor.append_members(edit.body, &pins);
    edit.expected.as_object_mut().ok_or("the file has changed")?.extend(pins);
    Ok(done)
}
