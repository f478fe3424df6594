use crate::lint::{Allow, Finding, Level, Rule, Runs};

pub static RULE: Rule = Rule {
    name: "unused-allow",
    level: Level::Warning,
    summary: "An `allow` entry matches no finding",
    finds: "An entry under `allow` in the configuration that matches nothing in a check of the \
            whole tree.",
    cost: "The entry would hide the fault if it came back.",
    remedy: "Remove the entry, or correct its `path` or `subject`.",
    fix: None,
    runs: Runs::Always,
};

pub fn at(entry: &Allow) -> Finding {
    let message = format!("nothing matches the allowance of {}, so it can only hide a future fault", entry.description);
    RULE.finding(entry.at.clone(), &entry.description, message)
        .label("matches no finding")
        .help("remove the entry, or correct its `path` or `subject`")
}
