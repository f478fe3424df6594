use super::{WHOLE_FILE, leftovers};
use crate::document::{Anchor, Location};
use crate::lint::{Finding, Level, Rule, Runs};

pub static RULE: Rule = Rule {
    name: "json-syntax",
    level: Level::Error,
    summary: "A JSON file does not parse",
    finds: "A file that is not strict JSON. Conflict markers, Git LFS pointers, trailing commas, \
            comments, `NaN` and `Infinity` are named as such.",
    cost: "Nothing in the file is loaded. A broken `sweep.json` stops all bundle tests from \
           registering; a broken graph or template drops its tests while CI stays green.",
    remedy: "Correct the text at the marked place.",
    fix: None,
    runs: Runs::Always,
};

const NOT_NUMBERS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

pub fn at(mut place: Location, parser_words: &str, source: &str) -> Finding {
    if let Some(finding) = leftovers::find(&RULE, &place.file, source) {
        return finding;
    }
    let offset = match place.anchor {
        Anchor::Bytes(span) => span.range().start,
        _ => 0,
    };
    let (before, rest) = source.split_at_checked(offset).unwrap_or((source, ""));
    let word_start = before.strip_suffix('-').unwrap_or(before).len();
    let not_number = NOT_NUMBERS.iter().find(|word| source[word_start..].starts_with(**word));
    let (cause, help) = if source.trim().is_empty() {
        ("the file is empty".to_owned(), "restore its content, or delete it")
    } else if let Some(word) = not_number {
        place = Location::of_bytes(&place.file, word_start..word_start + word.len());
        (
            format!("`{word}` is not a JSON number"),
            "Python writes it, but strict parsers refuse it; use a finite number",
        )
    } else if parser_words == "trailing comma" {
        place = Location::of_character(&place.file, source, before.rfind(',').unwrap_or(offset));
        ("trailing comma".to_owned(), "remove the comma")
    } else if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') {
        ("JSON has no comments".to_owned(), "remove the comment")
    } else if rest.starts_with('\0') {
        ("NUL byte, as in UTF-16 text".to_owned(), "save the file as UTF-8")
    } else if parser_words.starts_with("EOF") {
        ("the file ends too early".to_owned(), "close the open bracket or string, or restore what was cut off")
    } else {
        (parser_words.to_owned(), "correct the text at or just before this place")
    };
    let message = format!("invalid JSON ({cause}), so nothing in this file can be loaded");
    RULE.finding(place, WHOLE_FILE, message).label(cause).help(help)
}
