use super::{WHOLE_FILE, leftovers};
use crate::document::Location;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::snapshot::File;

pub static RULE: Rule = Rule {
    name: "yaml-syntax",
    level: Level::Error,
    summary: "A YAML file does not parse",
    finds: "A DVC pointer, Tensile logic file or Tensile config that does not parse. Conflict markers \
            and Git LFS pointers are named as such. Also a logic file that is empty or ends before its rows.",
    cost: "Nothing in the file is loaded. Tensile stops; with a broken pointer `dvc pull` fetches no \
           golden data, and the test quietly runs on generated inputs.",
    remedy: "Correct the text at the marked place. Most often a line is indented too much or too little.",
    fix: None,
    runs: Runs::Always,
};

/// The finding for a conflict marker or a Git LFS pointer in `source`.
pub fn leftover(file: &File, source: &str) -> Option<Finding> {
    leftovers::find(&RULE, file, source)
}

pub fn at(place: Location, parser_words: &str, source: &str) -> Finding {
    leftover(&place.file, source).unwrap_or_else(|| {
        let message = format!("invalid YAML ({parser_words}), so nothing in this file can be loaded");
        RULE.finding(place, WHOLE_FILE, message)
            .label("the parser stops here")
            .help("check the indentation and quoting of this line and the one before it")
    })
}

pub fn cut_short(end: Location) -> Finding {
    let message = "this logic file ends before its rows, so no library can be built from it";
    RULE.finding(end, WHOLE_FILE, message).label("ends here").help("restore the rest of the file, or delete it")
}
