//! `diff`, `list` and `show`.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_kind_of_change_reads_as_reviewed() {
    let repo = Repo::with_cases(&[
        case("kept", 1),
        case("gone", 2),
        case("old_name", 3),
        case("edited", 4),
        case("retiered", 5),
    ]);
    let edited = with(case("edited", 4), &[("/values/tensors/0/dims/1", json!(16)), ("/metadata/seed", json!(7))]);
    repo.sweep(&[case("kept", 1), case("new_name", 3), edited, case("fresh", 6), case("copy", 1)]);
    repo.sweep_at(&format!("{ROOT}/full/Matmul/Large"), &template(), &[case("retiered", 5)]).stage();
    for format in ["human", "markdown", "json"] {
        insta::assert_snapshot!(format, repo.run(&format!("diff --staged --format {format}")).exits(0).stdout);
    }
}

#[test]
fn a_template_edit_is_stated_once() {
    let repo = Repo::with_cases(&[case("a", 1), case("b", 2), case("c", 3)]);
    repo.edit_json(TEMPLATE, |template| template["nodes"][0]["compute_data_type"] = json!("half")).commit();
    insta::assert_snapshot!(repo.run("diff --since HEAD~ --to HEAD").exits(0).stdout);
}

#[test]
fn reformatting_and_renumbering_change_no_test() {
    let repo = Repo::with_cases(&[case("a", 1), case("b", 2)]);
    for path in [TEMPLATE, SWEEP] {
        repo.write(path, renumbered(&repo.read_json(path), &[9, 4, 6]).to_string());
    }
    assert_eq!(repo.run("diff").exits(0).stdout, "No test changed.\n");
    repo.write(SWEEP, "{").run("diff").says("1 bundle could not be read");
}

#[test]
fn a_large_change_fits_on_a_screen() {
    let repo = Repo::new();
    let fill = |seed: i64, size: i64| {
        for number in 0..50 {
            let case = |rows: i64| {
                with(case(&format!("c{rows}"), number * 1000 + rows), &[("/metadata/seed", json!(seed * rows))])
            };
            repo.sweep_at(&format!("{ROOT}/quick/Op{number}"), &template(), &(1..=size).map(case).collect::<Vec<_>>());
        }
    };
    fill(1, 4);
    repo.commit();
    fill(2, 100);
    let diff = repo.run("diff").says("4800 added and 200 changed, in 50 bundles");
    assert!(diff.stdout.lines().count() <= 40, "{}", diff.stdout);
}

#[test]
fn markdown_keeps_users_text_inert() {
    let repo = Repo::with_cases(&[case("a", 1)]);
    let named = with(case("a", 1), &[("/values/io_data_type", json!("<img src=x> [a](b) @someone"))]);
    repo.sweep(&[named, case("x` <b>bold</b> ``` \n# @all ::error::", 2)]);
    insta::assert_snapshot!(repo.run("diff --format markdown").stdout);
}

#[test]
fn list_gives_a_line_for_each_test() {
    let repo = Repo::without_git();
    repo.sweep(&[case("a-1", 40), without(case("broken", 2), "/values")]).write_json(SINGLE, &graph(1));
    let expected = format!(
        "quick_Matmul_Default.a_1\t{SWEEP}\thalf\t40x8\nquick_Matmul_Default.broken\t{SWEEP}\t-\t-\nquick_Matmul_nc_One.One\t{SINGLE}\thalf\t8x2\n"
    );
    assert_eq!(repo.run("list").exits(0).stdout, expected);
    assert_eq!(repo.report(&format!("list {TEMPLATE}")).json()["tests"][0]["shape"], json!([40, 8]));
    repo.write(SWEEP, "{").run("list").exits(2).says("One.One").says("invalid JSON");
}

#[test]
fn show_prints_the_expanded_graph_or_why_there_is_none() {
    let repo = Repo::without_git();
    let patched = with(case("patched", 4), &[("/tensor_patches", json!([{"uid": 0, "set": {"alignment": 64}}]))]);
    repo.sweep(&[patched, without(case("broken", 2), "/values/io_data_type")]);
    let expected: Value = with(graph(4), &[("/tensors/0/alignment", json!(64))]);
    assert_eq!(repo.run(&format!("show {FOLDER} patched")).exits(0).stdout, format!("{expected:#}\n"));
    assert_eq!(repo.run(&format!("show {SWEEP} broken")).exits(1).says("round-trip").stdout, "");
    repo.run(&format!("show {FOLDER} pached")).exits(2).says("did you mean `patched`");
}
