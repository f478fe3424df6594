//! Each fault of a JSON file gives one finding, on the token at fault.

use serde_json::json;

use super::mock::*;
use crate::support::Repo;

const FAILURES: &str = "dbt/demo_expected_failures.json";
const REWRITES: &str = "dbt/demo_expected_rewrites.json";

/// Replaces `from` in `path` by `to`, and expects one finding of `rule` that marks `token`.
#[track_caller]
fn expect(repo: &Repo, command: &str, path: &str, [from, to, rule, token]: [&str; 4]) {
    let original = repo.read(path);
    assert!(original.contains(from), "{from}");
    let report = repo.write(path, original.replacen(from, to, 1)).report(command).finds(&[rule]).exits(1);
    assert_eq!(repo.token(&report.first()), token, "{to}");
    repo.write(path, original);
}

#[test]
fn a_faulty_pair_gives_a_located_finding_in_both_commands() {
    let repo = downloaded(&PINS);
    repo.write(EXPECTATIONS, expectations(&PINS).to_string());
    repo.write(SELECTION, r#"{"semantics":["load_test","store_test"]}"#);
    let pin = format!("{{\"{COUNT}\":3}}");
    let repeated = format!("\"tests\":{{\"load_test\":{{\"{COUNT}\":4}},");
    for command in ["check", COMMAND] {
        for case in [
            [":1,", ":true,", "translation-schema", "true"],
            [":1,", ":1.0,", "translation-schema", "1.0"],
            [":1,", ":2,", "translation-schema", "2"],
            ["\"schema\":1,", "", "translation-schema", "{"],
            ["\"tests\"", "\"test\"", "translation-schema", "\"test\""],
            ["rewrite\":3", "rewrites\":3", "translation-schema", "\"instructions_requiring_rewrites\""],
            [&pin, "3", "translation-schema", "3"],
            [&pin, "{}", "translation-schema", "\"load_test\""],
            [":3", ":-3", "invalid-rewrite-count", "-3"],
            [":3", ":3.0", "invalid-rewrite-count", "3.0"],
            [":3", ":true", "invalid-rewrite-count", "true"],
            [":3", ":18446744073709551615", "invalid-rewrite-count", "18446744073709551615"],
            ["\"tests\":{", &repeated, "conflicting-key", "\"load_test\""],
            [":3", ":3;", "json-syntax", ";"],
        ] {
            expect(&repo, command, EXPECTATIONS, case);
        }
        for case in [
            [r#"["load_test","store_test"]"#, "[]", "translation-schema", "[]"],
            [r#"["load_test","store_test"]"#, "\"load_test\"", "translation-schema", "\"load_test\""],
            ["]", ",7]", "translation-schema", "7"],
            ["]", ",\"load_test\"]", "duplicate-selection", "\"load_test\""],
            ["]", ",\"\"]", "invalid-test-name", "\"\""],
            ["]", ",\"../up\"]", "invalid-test-name", "\"../up\""],
            [",\"store_test\"", "", "orphan-expectation", "\"store_test\""],
        ] {
            expect(&repo, command, SELECTION, case);
        }
    }
}

#[test]
fn dbt_files_take_exactly_their_keys() {
    let (repo, slow, broken) = (Repo::new(), "a".repeat(64), "b".repeat(64));
    let file = |key: &str, entries| json!({"schema_version": 1, "target": "gfx1250", "input_revision": "b0", "output_revision": "a0", key: entries});
    let error = json!({"kind": "translation-error", "reason": "why", "returncode": 3, "stderr_regex": "no rule"});
    let failures = json!({&slow: {"kind": "timeout", "reason": "slow"}, &broken: error});
    repo.write(FAILURES, file("expected_failures", failures).to_string());
    repo.write(REWRITES, file("expected_rewrites", json!({"c".repeat(64): {COUNT: 7}})).to_string());
    assert_eq!(repo.report("check").passes().count("files"), 2);

    let (upper, broken) = (format!("\"{}\"", slow.to_uppercase()), format!("\"{broken}\""));
    for [from, to, token] in [
        [&format!("\"{slow}\""), &*upper, &*upper],
        ["\"gfx1250\"", "1250", "1250"],
        ["\"target\"", "\"note\":1,\"target\"", "\"note\""],
        ["\"timeout\"", "\"time-out\"", "\"time-out\""],
        ["\"translation-error\"", "\"error\"", "\"error\""],
        ["\"slow\"", "\"\"", "\"\""],
        ["\"slow\"", "\"slow\",\"returncode\":1", "\"returncode\""],
        [":3", ":0", "0"],
        [",\"stderr_regex\":\"no rule\"", "", &broken],
    ] {
        expect(&repo, "check", FAILURES, [from, to, "translation-schema", token]);
    }
    expect(&repo, "check", REWRITES, [":7", ":0", "invalid-rewrite-count", "0"]);
    expect(&repo, "check", REWRITES, [":7", ":7,\"note\":1", "translation-schema", "\"note\""]);
}

#[test]
fn an_unknown_key_in_a_pair_is_only_a_warning() {
    let repo = downloaded(&PINS);
    repo.edit_json(EXPECTATIONS, |file| file["tests"]["load_test"]["note"] = json!("why"));
    repo.audit("").finds(&["translation-schema"]).exits(0).says("load_test: source_id=");
}

#[test]
fn files_of_any_name_and_place_can_be_named() {
    let (repo, elsewhere) = (downloaded(&PINS), Repo::without_git());
    elsewhere.write("pins.txt", expectations(&[("load_test", 2), PINS[1]]).to_string());
    let command = COMMAND.replace(EXPECTATIONS, elsewhere.path("pins.txt").to_str().unwrap());
    repo.report(&command).finds(&["rewrite-count-drift"]);
    repo.report(&format!("{command} --fix --unsafe-fixes")).passes();
    assert_eq!(elsewhere.read("pins.txt"), expectations(&PINS).to_string());
}

#[test]
fn a_missing_input_is_one_failure() {
    for named in [SELECTION, EXPECTATIONS, "run"] {
        let run = downloaded(&PINS).remove(named).run(COMMAND).exits(2);
        assert_eq!(run.stderr.matches(&format!("{named} does not exist")).count(), 1, "{}", run.stderr);
    }
}
