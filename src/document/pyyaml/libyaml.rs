//! A second opinion from libyaml, PyYAML's own parser, which `serde_yaml` is a port of.
//!
//! It gives no spans, so it cannot be the reader. But it says where upstream would stop, and it
//! differs from YAML 1.2 on tabs.

use serde::de::IgnoredAny;

use super::{Stop, syntax};

/// Where and why libyaml refuses `source`, if it does.
pub(super) fn objection(source: &str) -> Option<Stop> {
    let error = serde_yaml::from_str::<IgnoredAny>(source).err()?;
    let (place, message) = (error.location()?, error.to_string());
    if message.starts_with("control characters") {
        // Its reader gives no place.
        let at = source.find(|character: char| character.is_control() && !"\t\n\r\u{85}".contains(character));
        return Some(syntax("a control character", at.unwrap_or_default()));
    }
    let words = if source.as_bytes().get(place.index()) == Some(&b'\t') {
        "a tab where only spaces may be".to_owned()
    } else {
        // What follows the place says where the construct began, such as a bracket that is never closed.
        message.replacen(&format!(" at line {} column {}", place.line(), place.column()), "", 1)
    };
    Some(syntax(&words, place.index()))
}

/// libyaml lets tabs indent the lines within brackets. No offset changes.
pub(super) fn without_leading_tabs(source: &str) -> String {
    let lines = source.split_inclusive('\n').map(|line| (line, line.trim_start_matches([' ', '\t'])));
    lines.map(|(line, rest)| " ".repeat(line.len() - rest.len()) + rest).collect()
}
