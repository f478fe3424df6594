//! Every fixture, damaged at random: no command crashes, and fixes settle.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

#[track_caller]
fn survives(repo: &Repo, folder: &str, words: &str) {
    let run = repo.run_in(folder, words);
    let is_sound = matches!(run.code, Some(0..=2)) && !run.stderr.contains("a fault in sweeplint");
    assert!(is_sound && !run.stderr.contains("panicked"), "{folder}: {words}: {}", run.stderr);
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(2) })]

    #[test]
    fn damaged_fixtures_crash_nothing(edits in prop::collection::vec(any::<(Index, [usize; 3])>(), 300..900)) {
        let repo = Repo::new();
        let mut paths: Vec<String> = repo.copy_in(&project_path("fixtures/rules")).commit().files().into_keys().collect();
        let commands: Vec<String> = paths.extract_if(.., |path| path.ends_with("/command")).collect();
        let mut yaml = Vec::new();
        for (file, edit) in edits {
            let path = file.get(&paths);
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
