//! Small edits to JSON or YAML text, for the property tests and the fuzzer.

const NUMBERS: [&str; 12] = [
    "0",
    "1",
    "2",
    "-1",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e308",
    "0.5",
    "-0.0",
    "64",
];
const VALUES: [&str; 12] =
    ["null", "true", "[]", "{}", "[[]]", "[0]", "\"\"", "\"é\"", "\"${case.tensors}\"", "{\"uid\": 0}", "&a 1", "*a"];

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Any numbers will do for the kind of edit, its place and its choice of new text.
///
/// Most edits keep the syntax whole, so that the rules get to see them.
pub fn damaged(text: &str, [kind, place, choice]: [usize; 3]) -> Option<String> {
    let words: Vec<&str> = text.split(|character| !is_word(character)).filter(|word| !word.is_empty()).collect();
    let numbers: Vec<&str> = words.iter().copied().filter(|word| word.parse::<u64>().is_ok()).collect();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (parts, new) = match kind % 10 {
        0..=2 => (&numbers, pick(choice, &NUMBERS)?.to_owned()),
        3 => (&numbers, pick(choice, &VALUES)?.to_owned()),
        4 => (&words, pick(choice, &words)?.to_owned()),
        5 => (&words, pick(choice, &["", "é", " "])?.to_owned()),
        6 => (&lines, String::new()),
        7 => (&lines, pick(place, &lines)?.repeat(2)),
        8 => (&lines, [pick(choice, &lines)?, pick(place, &lines)?].concat()),
        _ => {
            let line = pick(place, &lines)?;
            let comma = if line.trim_end().ends_with(',') { "," } else { "" };
            (&lines, format!("{}: {}{comma}\n", line.split_once(':')?.0, pick(choice, &VALUES)?))
        }
    };
    let old = pick(place, parts)?;
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    Some([&text[..start], &new, &text[start + old.len()..]].concat())
}

fn pick<'a>(number: usize, parts: &[&'a str]) -> Option<&'a str> {
    Some(parts[number.checked_rem(parts.len())?])
}
