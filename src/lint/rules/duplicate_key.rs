use super::repeats::RepeatedKey;
use crate::lint::{Finding, Level, Rule};
use crate::wording::quote;

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    level: Level::Warning,
    summary: "A key is repeated with an equal value",
    finds: "One object or mapping that has the same key twice, with equal values.",
    cost: "None today, but an edit to the first copy will have no effect.",
    remedy: "Remove one copy.",
};

pub fn at(repeat: &RepeatedKey<'_>) -> Finding {
    let name = quote(repeat.later.name);
    let message = format!("{name} is set twice to the same value, so an edit to the first would have no effect");
    RULE.finding(repeat.later.key.location(), &repeat.route, message)
        .label("set again here")
        .related(repeat.earlier.key.location(), "first set here")
        .help("remove one of the two")
}
