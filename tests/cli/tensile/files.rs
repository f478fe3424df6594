//! Which files are Tensile's, in which forms, and with which tables.

use super::{edit, logic, samples, solution, solutions};
use crate::support::*;

#[test]
fn other_yaml_is_passed_over_broken_or_not() {
    let repo = samples();
    repo.write("ci.yml", "a: 1\na: 2\n")
        .write("broken.yaml", "a: [\n# ProblemType\n")
        .write("latin.yaml", b"a: \xe9\n");
    repo.write("library.yaml", "solutions: []\nsolutions: [{ProblemType: 1}]\n")
        .write("many.yaml", "- Exact: 1\n---\nb\n");
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", repo.path("link.yaml")).unwrap();
    assert_eq!(repo.report("check").passes().count("files"), 2);
    assert_eq!(repo.staged().passes().count("files"), 2);
}

#[test]
fn a_damaged_file_of_ours_names_its_cause() {
    let text = logic(&[solution(0, 16, "Tile: &a [1]"), solution(1, 32, "Tile: &b [2]")], &[(64, 0), (32, 1)]);
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let laughs: String =
        (0..9).map(|n| format!("k{}: &k{0} [{}]\n", n + 1, format!("*k{n}, ").repeat(9))).collect::<Vec<_>>().concat();
    let cases = [
        (format!("<<<<<<< HEAD\n{text}").into_bytes(), "yaml-syntax", "conflict marker"),
        (text.replace("&b", "&a").into_bytes(), "yaml-syntax", "used twice"),
        (text.replace("    DepthU", "\tDepthU").into_bytes(), "yaml-syntax", "tab"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 9\n".to_vec(), "yaml-syntax", "LFS pointer"),
        (text.replace("gfx942", "gfx\u{c}").into_bytes(), "yaml-syntax", "\"line\": 3"),
        (text[..text.find("- [2, 3").unwrap()].into(), "yaml-syntax", "ends before its rows"),
        (Vec::new(), "yaml-syntax", "ends before its rows"),
        (utf16, "encoding", "UTF-16"),
        (format!("BenchmarkProblems: {}", "[".repeat(300)).into_bytes(), "limit", "128 levels"),
        (format!("BenchmarkProblems:\nk0: &k0 1\n{laughs}").into_bytes(), "limit", "10 million nodes"),
        (b"- Range: [[1, 1, 4000], [1, 1, 4000]]\n".to_vec(), "limit", "10 million sizes"),
    ];
    for (content, rule, cause) in cases {
        Repo::without_git().write("a_Cijk.yaml", content).report("check").finds(&[rule]).says(cause).exits(1);
    }
}

#[test]
fn a_file_gives_the_same_findings_however_it_is_saved() {
    let text = logic(&solutions(&[16, 16, 32]), &[(64, 0), (32, 1), (64, 0)]);
    let subjects =
        |text: &str| Repo::without_git().write("a.yaml", text).report("check --ignore encoding").each("subject");
    let expected = subjects(&text);
    assert_eq!(expected.len(), 3);
    for variant in [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        format!("# tuned\n---\n{text}...\n"),
        text.replace('\n', "  \n\n"),
        text.replace("]\n", "]#é\n"),
        text.replace("DepthU: ", "\"DepthU\":\t"),
    ] {
        assert_eq!(subjects(&variant), expected, "{variant}");
    }
}

#[test]
fn solutions_are_filled_from_the_defaults_before_any_rule() {
    let repo = samples();
    edit(&repo, "mapping.yaml", "WavefrontSize: 64", "WavefrontSize: 32").report("check").finds(&["mi-round-trip"]);
    let filled = logic(&[solution(0, 16, ""), solution(1, 16, "StaggerU: 4\nInnerUnroll: 1")], &[(64, 0), (32, 1)]);
    repo.write("list.yaml", filled + "- {StaggerU: 4}\n").report("check list.yaml").finds(&["duplicate-solution"]);
}

#[test]
fn the_users_tables_find_wrong_types_and_retired_keys() {
    let repo = Repo::new();
    repo.write("a.yaml", logic(&[solution(0, 16, "Fast: 0\nSafe: null\nRetired: 1\nBufferLoad: 1")], &[(64, 0)]));
    repo.report("check").passes();
    assert_eq!(repo.report("check --select parameter-type").each("subject"), ["BufferLoad"]);

    let rules = "rules: {parameter-type: error, unknown-parameter: error}";
    repo.write(".sweeplint.yaml", format!("{rules}\ntensile: {{defaults: tables.json}}\n"));
    repo.run("check").exits(2).says("no file tables.json").says(".sweeplint.yaml:2:");
    let tables =
        r#"{"logic_to_config": {"solution_defaults": {"DepthU": -1, "Fast": true, "Safe": false, "BufferLoad": 0}}}"#;
    assert_eq!(repo.write("tables.json", tables).staged().exits(1).each("subject"), ["Fast", "Safe", "Retired"]);
    edit(&repo, "tables.json", "solution_defaults", "solution_default")
        .run("check")
        .exits(2)
        .says("did you mean `solution_defaults`");
}

#[test]
fn a_missing_pair_of_brackets_is_one_finding() {
    let repo = samples();
    edit(&repo, "tuning.yaml", "DepthU: [16, 32]", "MatrixInstruction: [16, 16, 4, 1]");
    repo.report("check").finds(&["mi-length"]).says("[[16, 16, 4, 1]]");
}
