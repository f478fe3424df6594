//! JSON: `serde_json` parses, and a second pass finds spans for the few files that need them.

use serde::de::DeserializeSeed;

use super::builder::{Builder, Built};
use super::{Problem, Span};

pub(super) fn parse(source: &str) -> Result<Built, (Problem, usize)> {
    let mut builder = Builder::new(source);
    let mut parser = serde_json::Deserializer::from_str(source);
    // The builder has its own limit, which the error can name.
    parser.disable_recursion_limit();
    let Err(error) = builder.deserialize(&mut parser).and_then(|()| parser.end()) else {
        return Ok(builder.built);
    };
    let line_start: usize = source.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = if error.is_eof() { source.trim_end().len() } else { line_start + error.column() };
    let words = error.to_string();
    let words = words.split(" at line ").next().unwrap_or_default().to_owned();
    Err((builder.limit.unwrap_or(Problem::Syntax(words)), offset.saturating_sub(1)))
}

/// The span of every key and value of valid JSON, in the order of the source.
pub fn token_spans(source: &str) -> Vec<Span> {
    let bytes = source.as_bytes();
    let mut spans = Vec::with_capacity(bytes.len() / 12);
    let mut open = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'\n' => {
                at += indent(&bytes[at..]);
                continue;
            }
            b' ' | b'\r' | b'\t' | b',' | b':' => continue,
            b'[' | b'{' => open.push((spans.len(), start)),
            b']' | b'}' => {
                if let Some((token, start)) = open.pop() {
                    spans[token] = Span::new(start..at);
                }
                continue;
            }
            b'"' => at = string_end(bytes, at),
            _ => at += bytes[at..].iter().take_while(|byte| !b" \n\r\t,]}".contains(byte)).count(),
        }
        spans.push(Span::new(start..at));
    }
    spans
}

/// Up to 16 leading spaces, counted at once: they are most of a sweep's bytes.
fn indent(line: &[u8]) -> usize {
    let spaces = u128::from_le_bytes([b' '; 16]);
    line.first_chunk().map_or(0, |start| (u128::from_le_bytes(*start) ^ spaces).trailing_zeros() as usize / 8)
}

fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(&byte) = bytes.get(at) {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == b'"' {
            break;
        }
    }
    at.min(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::token_spans;
    use crate::document::Document;

    #[test]
    fn there_is_one_span_for_each_slot() {
        let source = r#" {"a\"\\": [1.5e3, {}, "é]"], "b":null, "b" : true} "#;
        let tokens: Vec<&str> = token_spans(source).iter().map(|span| &source[span.range()]).collect();
        let inner =
            [r#""a\"\\""#, r#"[1.5e3, {}, "é]"]"#, "1.5e3", "{}", r#""é]""#, r#""b""#, "null", r#""b""#, "true"];
        assert_eq!(tokens[0], source.trim());
        assert_eq!(tokens[1..], inner);
        assert_eq!(Document::of_json(source).unwrap().slots.len(), tokens.len());
    }
}
