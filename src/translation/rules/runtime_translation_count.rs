use super::{BROKEN_RUN, Check, MOST_LABELS, runtime_evidence_missing};
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::audit::Test;

pub static RULE: Rule = Rule {
    name: "runtime-translation-count",
    level: Level::Error,
    summary: "A run made more or fewer translations than expected",
    finds: "A comparison log whose successful records differ in number from `--expected-runtime-translations`. \
            `reused` records and cache hits are not counted.",
    cost: "A code object ran untranslated, or one was translated that nobody expected.",
    remedy: "Find the code object that came or went. If the runtime has changed, change the flag.",
    fix: None,
    runs: Runs::WithLogs,
};

pub static CHECK: Check = Check { test, ..Check::of(&RULE) };

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let expected = test.evidence.expected_translations;
    let Some(log) = test.comparison().filter(|log| log.successes != expected) else { return };
    let has_cause =
        test.is_explained(findings, &BROKEN_RUN) || test.is_explained(findings, &[&runtime_evidence_missing::RULE]);
    if log.successes < expected && has_cause {
        return;
    }
    let cost = if log.successes < expected { "may have run untranslated" } else { "is unaccounted for" };
    let (name, made) = (test.title(), log.successes);
    let message = format!("the number of translations in the run of {name} is {made}, not {expected}, so code {cost}");
    let mut labels = log.records().take(MOST_LABELS).map(|record| {
        let words = if record.times > 1 { format!("translated {} times", record.times) } else { "translated".into() };
        (record.identity_at.clone(), words)
    });
    let (at, words) = labels.next().unwrap_or_else(|| (Location::of_file(&log.file), String::new()));
    let finding = RULE.finding(at, test.name, message).label(words).help(if log.hook_lines.count == 0 {
        "run on A0 with the hook and HSA_HOTSWAP_VERBOSE=1"
    } else {
        "if the runtime now loads another number of code objects, change --expected-runtime-translations"
    });
    findings.push(labels.fold(finding, |finding, (at, words)| finding.related(at, words)));
}
