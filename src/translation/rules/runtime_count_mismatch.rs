use foldhash::{HashMap, HashSet};

use super::{Check, MOST_LABELS};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;

static RULE: Rule = Rule {
    name: "runtime-count-mismatch",
    level: Level::Error,
    summary: "One code object has two different counts",
    finds: "A successful record whose `changed` differs from the translator's for the same code object, or from \
            an earlier record of that code object in the same log.",
    cost: "The translation that was checked is not the one that ran, so neither count can be pinned.",
    remedy: "Use the hook and the translator of one build.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some(log) = test.comparison() else { return };
    let offline = test.observed.offline.report();
    let mut known: HashMap<_, _> = offline
        .iter()
        .map(|report| (report.identity, (report.changed, &report.changed_at, "the translator")))
        .collect();
    let mut reported = HashSet::default();
    for record in log.records() {
        let earlier = (record.changed, &record.changed_at, "an earlier record");
        let (count, at, witness) = *known.entry(record.identity).or_insert(earlier);
        if count == record.changed || reported.len() == MOST_LABELS || !reported.insert(record.identity) {
            continue;
        }
        let message = format!(
            "the run of {} counts {} rewrites for `{}` but {witness} counts {count}, so neither can be trusted",
            test.title(),
            record.changed,
            record.identity
        );
        let finding = RULE.finding(record.changed_at.clone(), test.name, message).label("at run time");
        findings.push(
            finding
                .related(at.clone(), format!("the count of {witness}"))
                .help("use the hook and the translator of one build"),
        );
    }
}
