use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{BROKEN_RUN, Check, MOST_LABELS, runtime_translation_count};
use crate::document::Location;
use crate::lint::{Finding, Level, Refusal, Rule, Runs, Safety};
use crate::translation::audit::Test;
use crate::translation::edit::{self, Edit};
use crate::translation::evidence::Offline;
use crate::translation::layout::Kind;
use crate::translation::pair::{COUNT_KEY, Counts};
use crate::wording::{clip, quote, series};

pub static RULE: Rule = Rule {
    name: "rewrite-count-drift",
    level: Level::Error,
    summary: "The translator rewrites another number of instructions than is pinned",
    finds: "A pin that differs from the translator's `changed` count. With the logs alone, a pin that no \
            successful record carries. Several drifts also give one table.",
    cost: "The translator treats the program differently than when it was last reviewed.",
    remedy: "Read the test's file in `translation-diffs/`. If the change is meant, pin the new count.",
    fix: Some(
        "Pins the new count, if the translator and a passing run agree on it. Unsafe, since it accepts whatever \
         the translator does today.",
    ),
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some((pin, value)) = test.pin() else { return };
    let (witness, label) = match (&test.observed.offline, test.comparison()) {
        (Offline::Counted(report), _) if report.changed != pin => ("the translator", "the translator's count"),
        (Offline::Absent, Some(log)) if log.successes > 0 && log.records().all(|record| record.changed != pin) => {
            // The program's own record may be the one that is missing.
            let has_cause = test.is_explained(findings, &BROKEN_RUN)
                || test.is_explained(findings, &[&runtime_translation_count::RULE]);
            if log.successes < test.evidence.expected_translations && has_cause {
                return;
            }
            ("its run", "logged at run time")
        }
        _ => return,
    };
    let (name, now) = (test.title(), new_count(test));
    let message = format!("{name} is pinned at {pin} but {witness} counts {now}, so its translation has changed");
    let finding = RULE.finding(value.location(), test.name, message).label("pinned here");
    let finding = observations(test).into_iter().fold(finding, |finding, (_, at)| finding.related(at.clone(), label));
    findings.push(if test.pair.agreed.contains_key(test.name) {
        let agreed = test.pair.agreed.clone();
        let fix =
            edit::fix(test.pair, Kind::Expectations, Safety::Unsafe, move |edit, found| repin(edit, found, &agreed));
        Finding { fix, ..finding.help(format!("if the change is meant, pin {now}")) }
    } else if test.observed.offline.report().is_some() {
        finding.help("a passing run must log the translator's count before it is pinned")
    } else {
        finding.help("if the change is meant, pin the count of the program's own record; --translator tells which")
    });
}

/// The counts that may be the test's own, with their places.
fn observations<'a>(test: &Test<'a>) -> Vec<(u64, &'a Location)> {
    if let Some(report) = test.observed.offline.report() {
        return vec![(report.changed, &report.changed_at)];
    }
    let records = test.comparison().into_iter().flat_map(|log| test.evidence.likely_own(log));
    records.take(MOST_LABELS).map(|record| (record.changed, &record.changed_at)).collect()
}

fn new_count(test: &Test<'_>) -> String {
    let counts: BTreeSet<u64> = observations(test).iter().map(|(count, _)| *count).collect();
    series(counts, "or")
}

fn repin(edit: &mut Edit<'_>, findings: &[&Finding], agreed: &Counts) -> Result<Vec<String>, Refusal> {
    let pins: HashMap<_, _> = edit.body.members().map(|entry| (entry.name, entry.value.get(COUNT_KEY))).collect();
    let mut repin_one = |name: &str| {
        let (old, new) = ((*pins.get(name)?)?, agreed.get(name)?);
        *edit.expected.get_mut(name)?.get_mut(COUNT_KEY)? = (*new).into();
        edit.editor.replace(old, new.to_string());
        Some(format!("pinned {} at {new}; it was {}", quote(name), old.to_json()))
    };
    let done: Option<_> = findings.iter().map(|finding| repin_one(&finding.subject)).collect();
    done.ok_or_else(|| "the file has changed".to_owned())
}

/// The lines of one table of old and new counts, if there are several.
pub fn table(drifted: &[&Test<'_>]) -> Vec<String> {
    if drifted.len() < 2 {
        return Vec::new();
    }
    let row = |test: &&Test<'_>| Some([clip(test.name), test.pin()?.0.to_string(), new_count(test)]);
    let heading = ["Drifted test", "Pinned", "Now"].map(str::to_owned);
    let rows: Vec<[String; 3]> = std::iter::once(heading).chain(drifted.iter().filter_map(row)).collect();
    let [names, olds, news] = [0, 1, 2].map(|n| rows.iter().map(|row| row[n].chars().count()).max().unwrap_or(0));
    let lines = rows.iter().map(|[name, old, new]| format!("{name:names$}  {old:>olds$}  {new:>news$}"));
    lines.chain([String::new()]).collect()
}
