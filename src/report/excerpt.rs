//! The few lines shown around a token, clipped and safe to print.

use std::ops::Range;

use super::escape;

/// Characters kept of a long line before the token, of the token, and in all.
const LEAD: usize = 60;
const TOKEN: usize = 100;
const WIDTH: usize = 190;

pub struct Excerpt {
    /// Whole lines, each ending in a newline.
    pub text: String,
    pub first_line: usize,
    /// The token, within `text`.
    pub marked: Range<usize>,
}

impl Excerpt {
    /// Looks at no more than a screen's width of any line, so that one-line files stay cheap.
    pub fn new(source: &str, range: Range<usize>, line: usize) -> Self {
        let (mut lead, mut lead_is_cut) = line_end(&source[..range.start], WIDTH);
        let (token, token_is_cut) = line_start(&source[range.clone()], TOKEN);
        let after_token = &source[range.start + token.len()..];
        let width = |text: &str| text.chars().count();
        if width(lead) + width(token) + width(line_start(after_token, WIDTH).0) > WIDTH {
            let (shorter, is_cut) = line_end(lead, LEAD);
            (lead, lead_is_cut) = (shorter, lead_is_cut || is_cut);
        }
        let room = if token_is_cut { 0 } else { WIDTH.saturating_sub(width(lead) + width(token)) };
        let (tail, tail_is_cut) = line_start(after_token, room);

        let mut text = String::new();
        let above = source[..range.start - lead.len()].strip_suffix('\n').map(|before| line_end(before, WIDTH));
        let above = above.filter(|(_, is_cut)| !is_cut);
        if let Some((above, _)) = above {
            push_line(&mut text, above, false);
        }
        text.push_str(if lead_is_cut { "…" } else { "" });
        text.push_str(&escape::source_line(lead));
        let start = text.len();
        text.push_str(&escape::source_line(token.trim_end_matches('\r')));
        let marked = start..text.len();
        push_line(&mut text, tail, tail_is_cut);
        if let Some(below) = after_token[tail.len()..].strip_prefix('\n').filter(|below| !below.is_empty()) {
            let (below, is_cut) = line_start(below, WIDTH);
            push_line(&mut text, below, is_cut);
        }
        Self { text, first_line: line - usize::from(above.is_some()), marked }
    }
}

fn push_line(text: &mut String, line: &str, is_cut: bool) {
    text.push_str(&escape::source_line(line.trim_end_matches('\r')));
    text.push_str(if is_cut { "…\n" } else { "\n" });
}

/// Up to `limit` characters from the start of the first line, and whether it has more.
fn line_start(text: &str, limit: usize) -> (&str, bool) {
    let mut characters = text.char_indices().enumerate();
    match characters.find(|(count, (_, character))| *character == '\n' || *count == limit) {
        Some((_, (end, character))) => (&text[..end], character != '\n'),
        None => (text, false),
    }
}

/// Up to `limit` characters from the end of the last line, and whether it has more.
fn line_end(text: &str, limit: usize) -> (&str, bool) {
    let mut characters = text.char_indices().rev().enumerate();
    match characters.find(|(count, (_, character))| *character == '\n' || *count == limit) {
        Some((_, (at, character))) => (&text[at + character.len_utf8()..], character != '\n'),
        None => (text, false),
    }
}
