//! Every fixture, damaged at random: no command crashes, and fixes settle.
//!
//! For a longer search, set `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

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

/// Which file, which kind of edit, where, and with what.
type Edit = (Index, u8, Index, Index);

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Most edits keep the syntax whole, so that the rules get to see them.
fn damaged(text: &str, (_, kind, place, choice): Edit) -> Option<String> {
    let words: Vec<&str> = text.split(|character| !is_word(character)).filter(|word| !word.is_empty()).collect();
    let numbers: Vec<&str> = words.iter().copied().filter(|word| word.parse::<u64>().is_ok()).collect();
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let pick = |index: Index, parts: &[&'_ str]| (!parts.is_empty()).then(|| index.index(parts.len()));
    let (parts, new) = match kind {
        0..=2 => (&numbers, (*choice.get(&NUMBERS)).to_owned()),
        3 => (&numbers, (*choice.get(&VALUES)).to_owned()),
        4 => (&words, words[pick(choice, &words)?].to_owned()),
        5 => (&words, ["", "é", " "][choice.index(3)].to_owned()),
        6 => (&lines, String::new()),
        7 => (&lines, lines[pick(place, &lines)?].repeat(2)),
        _ => {
            let line = lines[pick(place, &lines)?];
            let comma = if line.trim_end().ends_with(',') { "," } else { "" };
            (&lines, format!("{}: {}{comma}\n", line.split_once(':')?.0, choice.get(&VALUES)))
        }
    };
    let old = parts[pick(place, parts)?];
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    Some([&text[..start], &new, &text[start + old.len()..]].concat())
}

#[track_caller]
fn survives(repo: &Repo, folder: &str, words: &str) {
    let run = repo.run_in(folder, words);
    let is_sound = matches!(run.code, Some(0..=2)) && !run.stderr.contains("a fault in sweeplint");
    assert!(is_sound && !run.stderr.contains("panicked"), "{folder}: {words}: {}", run.stderr);
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(2) })]

    #[test]
    fn damaged_fixtures_crash_nothing(edits in prop::collection::vec((any::<Index>(), 0..9_u8, any::<Index>(), any::<Index>()), 300..900)) {
        let repo = Repo::new();
        let mut paths: Vec<String> = repo.copy_in(&project_path("fixtures/rules")).commit().files().into_keys().collect();
        let commands: Vec<String> = paths.extract_if(.., |path| path.ends_with("/command")).collect();
        let mut yaml = Vec::new();
        for edit in edits {
            let path = edit.0.get(&paths);
            let text = std::fs::read_to_string(repo.path(path)).ok();
            if let Some(text) = text.and_then(|text| damaged(&text, edit)) {
                repo.write(path, text);
                yaml.extend(path.contains(".yaml").then_some(path));
            }
        }
        for command in commands {
            survives(&repo, &command.replace("/command", "/fires"), &repo.read(&command));
        }
        for path in yaml.iter().take(40) {
            let words = if path.contains("tuning") { "client-config" } else { "extract -d 0 -i" };
            survives(&repo, "", &format!("tensile {words} {path} -o ../converted"));
        }
        for words in ["check --format sarif", "check --since HEAD", "diff", "list", "check --fix --unsafe-fixes"] {
            survives(&repo, "", words);
        }
        let fixed = repo.files();
        survives(&repo, "", "check --fix --unsafe-fixes");
        let again = repo.files();
        let changed: Vec<&String> = fixed.keys().chain(again.keys()).filter(|path| fixed.get(*path) != again.get(*path)).collect();
        assert!(changed.is_empty(), "a second fix changed {changed:?}");
    }
}
