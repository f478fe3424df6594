use crate::document::{Location, MAX_ALIASED_NODES, MAX_DEPTH};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::snapshot::{File, MAX_FILE_BYTES};

pub static RULE: Rule = Rule {
    name: "limit",
    level: Level::Error,
    summary: "A file is too large or too deeply nested to check",
    finds: "A file over 256 MiB, nesting more than 128 deep, YAML aliases that reach more than \
            10 million nodes, or a Tensile `Range` of more than 10 million sizes.",
    cost: "The file is not checked. Real data is far below these limits, so it is likely damaged.",
    remedy: "Split or regenerate the file, or list it under `exclude`.",
    fix: None,
    runs: Runs::Always,
};

pub fn too_large(file: &File, size: u64) -> Finding {
    let message =
        format!("this file has {size} bytes, past the limit of {} MiB, so it is not checked", MAX_FILE_BYTES >> 20);
    RULE.finding(Location::of_file(file), "size", message).help("split the file, or list it under `exclude`")
}

pub fn too_deep(at: Location) -> Finding {
    let message = format!("nesting passes the limit of {MAX_DEPTH} levels, so this file is not checked");
    RULE.finding(at, "depth", message).label("too deep").help("regenerate the file, or list it under `exclude`")
}

pub fn too_many_sizes(at: Location, range: String, most: u64) -> Finding {
    let message = format!("this `Range` passes the limit of {} million sizes, so no run would end", most / 1_000_000);
    RULE.finding(at, range, message)
        .label("too many sizes")
        .help("use larger steps, or let dimensions copy one another")
}

pub fn too_many_aliases(at: Location) -> Finding {
    let millions = MAX_ALIASED_NODES / 1_000_000;
    let message = format!("aliases multiply past the limit of {millions} million nodes, so this file is not checked");
    RULE.finding(at, "aliases", message).help("write the values out, or list the file under `exclude`")
}
