use super::repeats::RepeatedKey;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::quote;

pub static RULE: Rule = Rule {
    name: "conflicting-key",
    level: Level::Error,
    summary: "A key is repeated with another value",
    finds: "One object or mapping that has the same key twice, with different values.",
    cost: "Readers keep the last value and drop the other without a word, so the file does not \
           do what half of it says.",
    remedy: "Keep the value that is meant and remove the other.",
    fix: None,
    runs: Runs::Always,
};

pub fn at(repeat: &RepeatedKey<'_>) -> Finding {
    let name = quote(repeat.later.name);
    let message = format!("{name} is set twice with different values, so the first is silently lost");
    RULE.finding(repeat.later.key.location(), &repeat.route, message)
        .label(format!("{} wins", repeat.later.value.describe()))
        .related(repeat.earlier.key.location(), format!("{} is lost", repeat.earlier.value.describe()))
        .help("keep the value that is meant and remove the other")
}
