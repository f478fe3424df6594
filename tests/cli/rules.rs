//! Every rule against its folder in `fixtures/rules`.
//!
//! `fires` must give findings of that rule alone, and `silent` none. If there is
//! a `base`, it is committed and the other two are staged over it. A `command`
//! file replaces `check`.

use std::fs;

use crate::support::{Repo, Run, project_path};

fn rule_names() -> Vec<String> {
    let table = Repo::without_git().run("explain").exits(0).stdout;
    table.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split(' ').next()?.to_owned())).collect()
}

fn set_up(rule: &str, side: &str) -> (Repo, String) {
    let (repo, folder) = (Repo::new(), project_path("fixtures/rules").join(rule));
    let mut command = "check".to_owned();
    if folder.join("base").exists() {
        for path in repo.copy_in(&folder.join("base")).commit().files().keys() {
            repo.remove(path);
        }
        command += " --staged";
    }
    repo.copy_in(&folder.join(side)).stage();
    (repo, fs::read_to_string(folder.join("command")).unwrap_or(command))
}

#[test]
fn each_rule_has_a_fixture_folder_and_each_folder_a_rule() {
    let folders = fs::read_dir(project_path("fixtures/rules")).unwrap();
    let mut folders: Vec<String> = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let mut rules = rule_names();
    folders.sort();
    rules.sort();
    assert_eq!(folders, rules);
}

#[test]
fn each_rule_fires_alone_and_reads_as_reviewed() {
    for rule in rule_names() {
        let (repo, command) = set_up(&rule, "fires");
        let report = repo.report(&command);
        let fired = report.each("rule");
        assert!(!fired.is_empty() && fired.iter().all(|name| *name == rule), "{rule}: {fired:?}");
        assert!(!report.each("help").contains(&"null".to_owned()), "{rule} gives no advice");
        let errors = report.count("errors");
        report.exits(i32::from(errors > 0));
        insta::assert_snapshot!(rule, repo.run(&command).stdout);
    }
}

#[test]
fn each_near_miss_is_silent() {
    for rule in rule_names() {
        let (repo, command) = set_up(&rule, "silent");
        assert!(repo.report(&command).passes().count("files") > 0, "{rule} checked nothing");
    }
}

#[test]
fn no_finding_is_new_after_its_files_are_moved_and_reformatted() {
    let mut moved = 0;
    for rule in rule_names().iter().filter(|rule| !["unused-allow", "census-mismatch"].contains(&rule.as_str())) {
        let (repo, command) = set_up(rule, "fires");
        if command != "check" || !repo.path("integration-test-bundles").exists() {
            continue;
        }
        let before = repo.commit().report("check").findings().len();
        for (path, content) in repo.files().iter().filter(|(path, _)| path.starts_with("integration")) {
            let lines: Vec<&[u8]> = content.split(|byte| *byte == b'\n').collect();
            repo.remove(path).write(&format!("moved/{path}"), lines.join(&b"\r\n"[..]));
        }
        let report: Run = repo.staged().passes();
        assert_eq!(report.count("existing"), before as u64, "{rule}");
        moved += 1;
    }
    assert!(moved > 20);
}

#[test]
fn each_fix_removes_its_findings_and_then_has_nothing_to_do() {
    let mut fixed = 0;
    for rule in rule_names() {
        let (repo, command) = set_up(&rule, "fires");
        let offered = repo.report(&command).each("fix");
        let fixable = offered.iter().filter(|fix| *fix != "null").count();
        if fixable == 0 {
            continue;
        }
        repo.run(&format!("explain {rule}")).says("The fix");
        let fix = format!("{command} --fix --unsafe-fixes");
        let report = repo.report(&fix);
        assert!(report.count("fixed") >= fixable as u64, "{rule}: {}", report.stdout);
        assert!(report.each("fix").iter().all(|fix| fix == "null"), "{rule}: {}", report.stdout);
        let files = repo.stage().files();
        assert_eq!(repo.report(&fix).count("fixed"), 0, "{rule}");
        assert!(repo.files() == files, "{rule}");
        fixed += 1;
    }
    assert!(fixed >= 6);
}
