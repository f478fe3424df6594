use super::Check;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::translation::layout::Kind;
use crate::translation::pair::{COUNT_KEY, Pair, Side, as_count};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "invalid-rewrite-count",
    level: Level::Error,
    summary: "A pinned count is not a whole number",
    finds: "An `instructions_requiring_rewrite` that is negative or not written as an integer. Zero is legal for \
            a semantic test, but not in `dbt/`.",
    cost: "No translation can match the pin, so CI fails.",
    remedy: "Write the translator's `changed` count as a plain integer.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { files, ..Check::of(&RULE) };

fn files(pair: &Pair, findings: &mut Vec<Finding>) {
    for (kind, least) in [(Kind::Expectations, 0), (Kind::DbtRewrites, 1)] {
        for entry in pair.side(kind).into_iter().flat_map(Side::listed) {
            let Some(value) = entry.value.get(COUNT_KEY) else { continue };
            let help = match as_count(value) {
                Some(count) if count >= least => continue,
                Some(_) => "remove the entry; `dbt/` lists only code objects that are rewritten",
                None => "write the translator's `changed` count as a plain integer",
            };
            let (name, written) = (quote(entry.name), value.describe());
            let message = format!("{name} is pinned at {written}, which is not a valid count, so CI refuses this file");
            let finding = RULE.finding(value.location(), entry.name, message);
            findings.push(finding.label(format!("expected an integer of at least {least}")).help(help));
        }
    }
}
