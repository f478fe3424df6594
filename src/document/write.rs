//! Writes JSON byte for byte as Python's `json` module does, since upstream's tools use it.

use std::fmt::Write;

use serde_json::Value;

/// Two-space indent, one element a line, and a final newline.
pub fn pretty_json(value: &Value) -> String {
    let mut text = String::new();
    write_value(&mut text, value, Some(0));
    text + "\n"
}

/// Sorted keys and no white space: the form that upstream hashes.
pub fn canonical_json(value: &Value) -> String {
    let (mut text, mut sorted) = (String::new(), value.clone());
    sorted.sort_all_objects();
    write_value(&mut text, &sorted, None);
    text
}

/// With no `depth`, there is no white space.
fn write_value(text: &mut String, value: &Value, depth: Option<usize>) {
    match value {
        Value::Array(items) => write_parts(text, ['[', ']'], items.iter().map(|item| (None, item)), depth),
        Value::Object(members) => {
            write_parts(text, ['{', '}'], members.iter().map(|(key, value)| (Some(key), value)), depth);
        }
        scalar => write_scalar(text, scalar),
    }
}

fn write_parts<'a>(
    text: &mut String,
    [open, close]: [char; 2],
    parts: impl Iterator<Item = (Option<&'a String>, &'a Value)>,
    depth: Option<usize>,
) {
    let new_line = |text: &mut String, depth| {
        if let Some(depth) = depth {
            text.push('\n');
            text.extend(std::iter::repeat_n("  ", depth));
        }
    };
    let (inner, mut is_empty) = (depth.map(|depth| depth + 1), true);
    text.push(open);
    for (key, value) in parts {
        if !std::mem::take(&mut is_empty) {
            text.push(',');
        }
        new_line(text, inner);
        if let Some(key) = key {
            write_string(text, key);
            text.push_str(if depth.is_some() { ": " } else { ":" });
        }
        write_value(text, value, inner);
    }
    new_line(text, depth.filter(|_| !is_empty));
    text.push(close);
}

pub(super) fn write_scalar(text: &mut String, scalar: &Value) {
    match scalar {
        Value::String(string) => write_string(text, string),
        Value::Number(number) if number.is_f64() => text.push_str(&python_float(number.as_f64().unwrap_or_default())),
        other => drop(write!(text, "{other}")),
    }
}

pub(super) fn write_string(text: &mut String, string: &str) {
    text.push('"');
    for character in string.chars() {
        match character {
            '"' => text.push_str("\\\""),
            '\\' => text.push_str("\\\\"),
            '\u{8}' => text.push_str("\\b"),
            '\u{c}' => text.push_str("\\f"),
            '\n' => text.push_str("\\n"),
            '\r' => text.push_str("\\r"),
            '\t' => text.push_str("\\t"),
            ' '..='~' => text.push(character),
            _ => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    let _ = write!(text, "\\u{unit:04x}");
                }
            }
        }
    }
    text.push('"');
}

/// A float as Python's `repr` spells it: `0.0`, `1e-05`, `1e+16`.
pub fn python_float(value: f64) -> String {
    // Rust's debug form has Python's length and thresholds, but rounds a tie up and not to even.
    let shortest = format!("{value:?}").to_lowercase();
    let decimals = shortest.split(['.', 'e']).nth(1).filter(|_| shortest.contains('.')).map_or(0, str::len);
    let even = if shortest.contains('e') { format!("{value:.decimals$e}") } else { format!("{value:.decimals$}") };
    let text = if even.parse() == Ok(value) { even } else { shortest };
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => text,
    }
}
