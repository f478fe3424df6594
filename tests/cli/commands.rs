//! Formats, flags and exit codes.

use serde_json::json;

use crate::support::*;

fn with_error_and_warning() -> Repo {
    let repo = Repo::new();
    repo.sweep(&[with(case("a", 4), &[("/values/spare", json!(1))]), case("b", 4)]);
    repo
}

#[test]
fn each_format_reads_as_reviewed() {
    let repo = with_error_and_warning();
    for format in ["concise", "json", "github", "sarif"] {
        insta::assert_snapshot!(format, repo.run(&format!("check --format {format}")).exits(1).stdout);
    }
}

#[test]
fn flags_choose_rules_and_what_fails() {
    let repo = with_error_and_warning();
    repo.report("check --ignore duplicate-case").finds(&["unused-value"]).exits(0);
    repo.report("check --ignore duplicate-case --deny-warnings").exits(1);
    repo.report("check --select provenance,metadata").finds(&["provenance"; 4]);
    repo.run("check --select duplicate-cases").exits(2).says("did you mean `duplicate-case`");
    for usage in ["check --to HEAD", "check --staged --since HEAD", "check --show-existing", "check --format xml"] {
        repo.run(usage).exits(2);
    }
}

#[test]
fn a_report_can_go_to_a_file() {
    let repo = with_error_and_warning();
    assert_eq!(repo.run("check --format json --output-file out.txt").exits(1).stdout, "");
    assert_eq!(repo.read_json("out.txt")["summary"]["errors"], 1);
    repo.run("check --output-file no/such/folder").exits(2);
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let repo = with_error_and_warning();
    assert!(!repo.run("check").stdout.contains('\u{1b}'));
    assert!(repo.run("check --color always").stdout.contains('\u{1b}'));
    let has_colour = |variables: &[&str]| {
        Run::of(repo.command(BINARY, "check").envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\u{1b}')
    };
    assert!(has_colour(&["CLICOLOR_FORCE"]) && !has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_thread_count_changes_nothing() {
    let repo = Repo::new();
    for number in 0..30 {
        repo.sweep_at(
            &format!("{ROOT}/quick/Op{number}"),
            &template(),
            &[case("a", number % 7), case("b", number % 5)],
        );
    }
    let report = |threads| Run::of(repo.command(BINARY, "check --format json").env("RAYON_NUM_THREADS", threads));
    assert_eq!(report("1").exits(1).stdout, report("8").stdout);
}

#[test]
fn every_command_has_help_with_an_example() {
    let repo = Repo::without_git();
    let help = repo.run("--help").exits(0).says("Example").stdout;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
        .collect();
    assert!(commands.len() >= 10, "{commands:?}");
    for command in commands {
        repo.run(&format!("{command} --help")).exits(0).says("Example");
    }
    repo.run("completions bash").exits(0).says("--unsafe-fixes");
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let repo = with_error_and_warning();
    for (words, code) in [("check", 1), ("list", 0), ("explain", 0), ("completions zsh", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(repo.command(BINARY, words).stdout(writer)).exits(code).stderr, "");
    }
}

#[test]
fn explain_gives_one_rule_or_the_nearest_name() {
    let repo = Repo::without_git();
    insta::assert_snapshot!(repo.run("explain round-trip").exits(0).stdout);
    repo.run("explain roundtrip").exits(2).says("did you mean `round-trip`");
}
