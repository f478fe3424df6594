use super::{WHOLE_FILE, leftovers};
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};

pub static RULE: Rule = Rule {
    name: "yaml-syntax",
    level: Level::Error,
    summary: "A YAML file does not parse",
    finds: "A YAML file, such as a DVC pointer, that does not parse. Conflict markers and Git LFS \
            pointers are named as such.",
    cost: "Nothing in the file is loaded. With a broken pointer `dvc pull` fetches no golden data, \
           and the test quietly runs on generated inputs.",
    remedy: "Correct the text at the marked place. Most often a line is indented too much or too little.",
    fix: None,
    runs: Runs::Always,
};

pub fn at(place: Location, parser_words: &str, source: &str) -> Finding {
    leftovers::find(&RULE, &place.file, source).unwrap_or_else(|| {
        let message = format!("invalid YAML ({parser_words}), so nothing in this file can be loaded");
        RULE.finding(place, WHOLE_FILE, message)
            .label("the parser stops here")
            .help("check the indentation and quoting of this line and the one before it")
    })
}
