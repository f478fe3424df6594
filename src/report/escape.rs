//! Keeps users' text from acting on a terminal or a CI runner.

use std::borrow::Cow;

/// Control characters, and the invisible ones that break or reorder a line.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

/// One line of plain text.
pub fn text(text: &str) -> Cow<'_, str> {
    escape_where(text, is_active)
}

/// Like [`text`], but tabs stay, since they only indent.
pub fn source_line(line: &str) -> Cow<'_, str> {
    escape_where(line, |character| character != '\t' && is_active(character))
}

fn escape_where(text: &str, is_escaped: impl Fn(char) -> bool + Copy) -> Cow<'_, str> {
    if !text.contains(is_escaped) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_escaped(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// GitHub's runner obeys a line that starts with `::` or holds `##[` anywhere.
pub fn workflow_commands(output: &str) -> String {
    let mut inert = String::with_capacity(output.len());
    for line in output.replace("##[", "##\\[").split_inclusive('\n') {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        inert.extend([indent, if rest.starts_with("::") { "\\" } else { "" }, rest]);
    }
    inert
}
