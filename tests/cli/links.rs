//! Links, and folders that cannot be listed or written.

#![cfg(unix)]

use serde_json::json;

use crate::support::*;

const IMPORT: &str = "import --strict --graph new.json --bundle-dir integration-test-bundles";

#[test]
fn a_link_changes_with_its_target() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.rename(TEMPLATE, "shared/real.json").link("shared/latest.json", "real.json");
    repo.link(TEMPLATE, "../../../../shared/latest.json").commit().write("shared/real.json", "{");
    repo.report("check --since HEAD").finds(&["json-syntax"]);
    repo.staged().finds(&["json-syntax"]);
    repo.commit().report("check --since HEAD~1 --to HEAD").finds(&["json-syntax"]);
    assert_eq!(repo.write("other.json", "").staged().passes().count("files"), 0);
}

#[test]
fn a_linked_folder_in_a_root_is_read_once_and_never_written() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.rename(FOLDER, "../kept").link(FOLDER, "../../../../kept").link("../kept/loop", ".");
    repo.write_json(SINGLE, &with(graph(9), &[("/name", json!("Other"))]));
    repo.link(&format!("{ROOT}/full"), "quick").link(&format!("{ROOT}/top"), "..");
    assert_eq!(repo.run(&format!("list {ROOT}")).exits(0).stdout.matches("Matmul_Default.a").count(), 1);
    repo.write_json("new.json", &graph(4)).run(IMPORT).exits(1).says("DUPLICATE");
    repo.write_json("new.json", &graph(5)).run(IMPORT).exits(2).says("outside the tree");
}

#[test]
fn captures_behind_a_link_count() {
    let repo = Repo::with_cases(&[migrated(4)]);
    repo.capture(4, &graph(4), &json!({})).capture(5, &graph(5), &json!({}));
    let folder = "captured/Smoke/IntegrationGpuProduct/Run_5";
    repo.rename(folder, "moved").link(folder, "../../../moved").link("moved/loop", ".").link("moved/gone", "nowhere");
    repo.report(&format!("verify --capture-dir captured --bundle-dir {ROOT}")).finds(&["census-mismatch"]);
}

#[test]
fn an_old_link_to_nowhere_blocks_no_other_commit() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.link(SINGLE, "gone").commit().append(case("b", 5)).staged().passes();
}

#[test]
fn a_link_to_nowhere_is_not_taken_for_an_absent_file() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.write_json("new.json", &graph(5)).link("new.meta.json", "gone").run(IMPORT).exits(2).says("new.meta.json");
    repo.link(".sweeplint.yaml", "gone").run("check").exits(2).says(".sweeplint.yaml");
}

#[test]
fn a_read_only_folder_is_left_alone_and_the_rest_is_fixed() {
    let (repo, other) = (Repo::new(), format!("{ROOT}/quick/Other/support.json"));
    repo.sweep(&[case("a", 4)]).sweep_at(&format!("{ROOT}/quick/Other"), &template(), &[case("a", 5)]);
    repo.write(SUPPORT, claims(&["a"]).to_string()).write(&other, claims(&["a"]).to_string()).set_mode(FOLDER, 0o555);
    let report = repo.report("check --fix").finds(&["support-form"]).says("read-only folder");
    assert_eq!(report.count("fixed"), 1);
    repo.set_mode(FOLDER, 0o755);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_cannot_be_listed_hides_nothing_else() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.append(case("copy", 4)).write("build/closed.json", "").set_mode("build", 0);
    // Root may list anything, unless it gives that right up.
    let is_root = std::fs::read_dir(repo.path("build")).is_ok();
    let run = |words: &str| {
        let options = if is_root { "--bounding-set=-dac_override,-dac_read_search" } else { "" };
        Run::of(&mut repo.command("setpriv", &format!("{options} {BINARY} {words}")))
    };
    for words in ["check", "check --since HEAD"] {
        run(words).exits(2).says("cannot list build").says("duplicate-case");
    }
    run("list").exits(2).says("cannot list build");
    repo.write(".sweeplint.yaml", "exclude: [build/**]");
    run("check").exits(1);
    repo.set_mode("build", 0o755);
}
