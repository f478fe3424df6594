//! `.sweeplint.yaml`.

use crate::support::*;

const CONFIG: &str = ".sweeplint.yaml";

fn with_pair() -> Repo {
    let repo = Repo::new();
    repo.sweep(&[case("a", 4), case("b", 4)]);
    repo
}

#[test]
fn levels_exclusions_and_allowances_apply() {
    let repo = with_pair();
    let subject = repo.report("check").each("subject").remove(0);
    let check = |config: &str| repo.write(CONFIG, config).report("check");
    check("").finds(&["duplicate-case"]).exits(1);
    check("rules: {duplicate-case: warning}").finds(&["duplicate-case"]).exits(0);
    check("\u{feff}rules:\r\n  duplicate-case: off\r\n").passes();
    check("exclude: ['**/Matmul']").passes();
    check("exclude: ['**/sweep.json']").passes();
    check("exclude: ['*/Matmul/**']").finds(&["duplicate-case"]);
    check(&format!("allow: [{{rule: duplicate-case, subject: '{subject}'}}]")).passes();
    check("allow: [{rule: duplicate-case, subject: other}]").finds(&["unused-allow", "duplicate-case"]);
    repo.report(&format!("check {FOLDER}")).finds(&["duplicate-case"]);
}

#[test]
fn more_roots_can_be_listed() {
    let repo = Repo::without_git();
    repo.write("tests/graphs/quick/One.json", "{").report("check").passes();
    repo.write(CONFIG, "bundles:\n  roots: [tests/graphs/]\n");
    repo.run_in("tests", "check --format json").finds(&["json-syntax"]);
}

#[test]
fn a_mistyped_root_does_not_pass() {
    let repo = Repo::new();
    repo.write("tests/graphs/quick/notes.json", "{").write("kept/a.txt", "").commit();
    repo.write(CONFIG, "bundles:\n  roots: [test/graphs]\n").stage();
    for command in ["check", "hook"] {
        repo.run(command).exits(2).says("`test/graphs` is not a folder").says(".sweeplint.yaml:2:");
    }
    repo.commit().write("kept/b.txt", "").staged().passes();

    repo.write(CONFIG, "bundles:\n  roots: [tests/graphs]\n").commit().git("sparse-checkout set kept");
    repo.run("check").exits(0);
}

#[test]
fn a_change_uses_its_own_sides_configuration() {
    let repo = with_pair();
    repo.stage().write(CONFIG, "rules: {duplicate-case: off}").report("check --staged").finds(&["duplicate-case"]);
    repo.report(&format!("check --staged --config {CONFIG}")).passes();
    repo.staged().passes();
    repo.run("check --config missing.yaml").exits(2);
}

#[test]
fn a_mistake_is_located_and_the_nearest_name_offered() {
    let repo = with_pair();
    for (config, place, advice) in [
        ("exclud: []", ":1:1]", "did you mean `exclude`"),
        ("rules:\n  uid-ordre: off", ":2:3]", "did you mean `uid-order`"),
        ("rules:\n  uid-order: warn", ":2:14]", "did you mean `warning`"),
        ("allow:\n  - {rule: metadata, paths: x}", ":2:22]", "did you mean `path`"),
        ("exclude: third_party", ":1:10]", "needs a list"),
        ("exclude: ['a[']", ":1:12]", "not a pattern"),
        ("rules: {}\n exclude: []", ":2:2]", "invalid YAML"),
    ] {
        repo.write(CONFIG, config).run("check").exits(2).says(&format!("[{CONFIG}{place}")).says(advice);
        repo.stage().run_in(ROOT, "check --staged").exits(2).says(&format!("[../{CONFIG}{place}"));
    }
}

#[test]
fn what_was_asked_for_and_not_checked_is_named() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.run("check --select case-lost,census-mismatch").exits(0).says("--staged or --since").says("needs a census");
    assert!(!repo.run("check --staged --select case-lost").stdout.contains("did not run"));
    repo.write(".sweeplint.yaml", "exclude: ['**/quick/**']")
        .run(&format!("check {FOLDER}"))
        .says("excludes `Default`");
}
