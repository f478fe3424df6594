//! Keeps users' text from acting on a terminal, a CI runner or a Markdown page.

use std::borrow::Cow;
use std::fmt::Write;

/// Control characters, and the invisible ones that break or reorder a line.
fn is_active(character: char) -> bool {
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

/// The same JSON, with strings that cannot act on a terminal or a CI runner.
pub fn json(text: &str) -> String {
    let text = text.replace("##[", "##\\u005b");
    if text.is_ascii() && !text.contains('\x7f') {
        return text;
    }
    let mut inert = String::with_capacity(text.len());
    for character in text.chars() {
        if character > '~' && is_active(character) {
            let _ = write!(inert, "\\u{:04x}", u32::from(character));
        } else {
            inert.push(character);
        }
    }
    inert
}

/// A message as one line of Markdown. What it quotes in backticks stays code, and nothing else is markup.
pub fn markdown(message: &str) -> String {
    let (message, mut page) = (text(message), String::new());
    let mut rest = &*message;
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let code =
            rest.split_once('`').filter(|(code, _)| character == '`' && !code.is_empty() && !page.ends_with('`'));
        let is_in_a_word = rest.starts_with(|next: char| next.is_alphabetic() || next == '/');
        match (character, code) {
            (_, Some((code, after))) => {
                page.push_str(&markdown_code(code));
                rest = after;
            }
            // GitHub makes mentions, links and emoji of these even behind a backslash.
            ('@' | '#', _) => page.extend([character, '\u{200b}']),
            (':' | '.', _) if is_in_a_word => page.extend([character, '\u{200b}']),
            ('`', _) => page.push_str("&#96;"),
            ('\\' | '*' | '_' | '[' | ']' | '<' | '&' | '~' | '|' | '$', _) => page.extend(['\\', character]),
            _ => page.push(character),
        }
    }
    page
}

/// Any text as a Markdown code span.
pub fn markdown_code(code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text(code))
}

/// Lines of plain text, ready to print.
pub fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut output = String::new();
    for line in lines {
        output.extend([&*text(line.as_ref()), "\n"]);
    }
    workflow_commands(&output)
}
