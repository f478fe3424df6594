use crate::document::{Location, NotUtf8, Text};
use crate::lint::{FileChange, Finding, Fix, Level, Plan, Refusal, Rule, Runs, Safety, Severity};
use crate::snapshot::File;

pub static RULE: Rule = Rule {
    name: "encoding",
    level: Level::Error,
    summary: "A file is not UTF-8, or starts with a byte-order mark",
    finds: "A file that is not UTF-8 (an error), or UTF-8 that starts with a byte-order mark (a \
            warning; all other rules run as usual).",
    cost: "The loaders read UTF-8 only, and Python's `json` module refuses the mark.",
    remedy: "Save the file as UTF-8 without a byte-order mark.",
    fix: Some("Removes the byte-order mark. Safe."),
    runs: Runs::Always,
};

const HELP: &str = "save the file as UTF-8 without a byte-order mark";

pub fn byte_order_mark(file: &File, text: &str) -> Finding {
    let message = "this file starts with a byte-order mark, which upstream's Python scripts refuse";
    RULE.finding(Location::of_character(file, text, 0), "byte-order mark", message)
        .severity(Severity::Warning)
        .label("an invisible mark comes before this")
        .help(HELP)
        .fix(Fix::in_file(file, Safety::Safe, remove_mark))
}

fn remove_mark(findings: &[&Finding]) -> Result<Plan, Refusal> {
    let file = &findings[0].primary.at.file;
    let text = file.read().ok().and_then(|bytes| Text::decode(bytes).ok()).ok_or("the file cannot be read")?;
    Ok(Plan {
        changes: vec![FileChange::rewrite(file, text.content)],
        done: vec!["removed the byte-order mark".to_owned()],
    })
}

pub fn not_utf8(file: &File, error: &NotUtf8) -> Finding {
    let finding = if error.is_utf16 {
        let message = "this file is UTF-16, as PowerShell's `>` writes it, so nothing in it can be loaded";
        RULE.finding(Location::of_file(file), "not UTF-8", message)
    } else {
        let shown = char::REPLACEMENT_CHARACTER.len_utf8();
        let at = Location::of_bytes(file, error.valid_up_to..error.valid_up_to + shown);
        RULE.finding(at, "not UTF-8", "this file is not UTF-8, so nothing in it can be loaded")
            .label("the first byte of another encoding")
    };
    finding.help(HELP)
}
