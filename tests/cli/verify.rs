//! Census, captures and cases, reconciled by name.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

const VERIFY: &str = "verify --census census.json --capture-dir captured --bundle-dir integration-test-bundles";

/// A faithful migration of three tests, captured under other UIDs.
fn migration() -> Repo {
    let repo = Repo::new();
    repo.sweep(&[migrated(1), migrated(2), migrated(3)]).census(&[1, 2, 3]);
    for number in 1..=3 {
        repo.capture(number, &renumbered(&graph(number), &[5, 6, 0]), &json!({"seed": 42}));
    }
    repo
}

#[test]
fn a_faithful_migration_passes_with_a_table() {
    let repo = migration();
    repo.write_json(&format!("{ROOT}/quick/Old.json"), &json!({"nodes": 1}))
        .write(".gitignore", "captured\n*.meta.json\n");
    insta::assert_snapshot!(repo.run(VERIFY).exits(0).stdout);
}

#[test]
fn one_loss_and_one_extra_do_not_cancel() {
    let repo = migration();
    let report = repo.census(&[1, 2, 4]).report(VERIFY).finds(&["census-mismatch"; 2]).exits(1);
    assert_eq!(report.each("path"), [capture_path(3, "json"), "census.json".to_owned()]);
    assert_eq!(repo.token(&report.findings()[1]), "\"Smoke/IntegrationGpuProduct.Run/4\"");
}

#[test]
fn each_missing_link_is_one_finding_at_the_record_concerned() {
    let not_placed = migration().sweep(&[migrated(1), migrated(2)]).report(VERIFY).finds(&["census-mismatch"]);
    assert_eq!(not_placed.each("path"), [capture_path(3, "json")]);
    let not_captured = migration().remove(&capture_path(3, "json")).report(VERIFY).finds(&["census-mismatch"]);
    assert_eq!(not_captured.each("path"), ["census.json"]);
    let repo = migration();
    let unknown = repo.append(migrated(9)).report(VERIFY).finds(&["census-mismatch"]);
    assert_eq!(repo.token(&unknown.first()), format!("\"{}\"", source(9)));
}

#[test]
fn wrong_paths_never_pass() {
    let repo = migration();
    repo.write("empty/notes.txt", "");
    for (right, wrong) in
        [("census.json", "nowhere"), ("captured", "nowhere"), ("captured", "empty"), (ROOT, "nowhere")]
    {
        repo.run(&VERIFY.replace(right, wrong)).exits(2).says(wrong);
    }
    repo.report(&VERIFY.replace(ROOT, "empty")).finds(&["census-mismatch"; 3]);
}

#[test]
fn an_unreadable_file_is_one_located_finding() {
    for (path, content, rule) in [
        (&*capture_path(2, "json"), "{\"nodes\": [", "json-syntax"),
        (&capture_path(2, "json"), "{}", "graph-shape"),
        (&capture_path(2, "meta.json"), "{\"seed\": }", "json-syntax"),
        (&capture_path(2, "meta.json"), "[]", "metadata"),
        ("census.json", "{\"cases\": [}", "json-syntax"),
        ("census.json", "{\"total\": 3}", "census-mismatch"),
        (TEMPLATE, "", "json-syntax"),
    ] {
        assert_eq!(migration().write(path, content).report(VERIFY).finds(&[rule]).exits(1).each("path"), [path]);
    }
    let repo = migration();
    repo.write(SWEEP, repo.read(SWEEP) + ",").report(VERIFY).finds(&["json-syntax"]);
}

#[test]
fn a_repeated_source_hides_no_case() {
    let impostor = with(case("impostor", 7), &[("/metadata/reference_source", json!(source(1)))]);
    let repo = migration();
    repo.append(impostor.clone()).report(VERIFY).finds(&["round-trip", "census-mismatch"]).says("both answer for");
    let repo = migration();
    repo.sweep_at(&format!("{ROOT}/full/Copy"), &template(), &[migrated(1)]).report(VERIFY).passes();
    repo.sweep_at(&format!("{ROOT}/full/Copy"), &template(), &[impostor]).report(VERIFY).finds(&["round-trip"]);
}

#[test]
fn a_lost_seed_or_an_added_fill_is_a_difference() {
    migration()
        .capture(2, &graph(2), &json!({"seed": 7}))
        .report(VERIFY)
        .finds(&["round-trip"])
        .says("`seed`: 42 against 7");
    let filled = with(migrated(2), &[("/metadata/inputs", json!({"1": {"kind": "fixed", "value": 1}}))]);
    migration().sweep(&[migrated(1), filled, migrated(3)]).report(VERIFY).finds(&["round-trip"]).says("`inputs`");
}

#[test]
fn fills_of_tensors_with_equal_names_stay_apart() {
    let unnamed = |graph| with(graph, &[("/tensors/0/name", json!("")), ("/tensors/1/name", json!(""))]);
    let inputs = |first: i64, second: i64| json!({"0": {"seed": first}, "1": {"seed": second}});
    let repo = Repo::new();
    repo.sweep_at(FOLDER, &unnamed(template()), &[with(migrated(1), &[("/metadata/inputs", inputs(1, 2))])])
        .census(&[1]);
    repo.capture(1, &unnamed(graph(1)), &json!({"inputs": inputs(1, 2)})).report(VERIFY).passes();
    repo.capture(1, &unnamed(graph(1)), &json!({"inputs": inputs(9, 2)})).report(VERIFY).finds(&["round-trip"]);
}

#[test]
fn cases_are_expanded_as_the_loader_does() {
    let verify = |case: Value| migration().sweep(&[case, migrated(2), migrated(3)]).report(VERIFY);
    let patched = with(migrated(1), &[("/tensor_patches", json!([{"uid": 0, "set": {"alignment": 64}}]))]);
    verify(patched).finds(&["round-trip"]).says("tensor `a`, `alignment`: 64 against 16");
    let case_wide = without(with(migrated(1), &[("/values/data_type", json!("half"))]), "/values/tensors/0/data_type");
    verify(case_wide).finds(&["round-trip"]).says("drops this case");
    verify(without(migrated(1), "/metadata/format_version")).finds(&["metadata"]);
}

#[test]
fn a_changed_order_of_inputs_is_counted() {
    let repo = migration();
    assert!(!repo.run(VERIFY).stdout.contains("another UID order"));
    repo.capture(2, &renumbered(&graph(2), &[1, 0, 2]), &json!({})).run(VERIFY).exits(0).says("In 1 of them");
}

#[test]
fn the_order_of_inputs_is_no_matter_for_those_that_are_not_drawn() {
    let (seeded, fixed) = (json!({"seed": 1}), json!({"kind": "fixed", "value": 1}));
    let repo = Repo::new();
    repo.sweep(&[with(migrated(4), &[("/metadata/inputs", json!({"0": seeded, "1": fixed}))])]);
    repo.capture(4, &renumbered(&graph(4), &[1, 0, 2]), &json!({"inputs": {"1": seeded, "0": fixed}}));
    let run = repo.run(&format!("verify --capture-dir captured --bundle-dir {ROOT}")).exits(0).says("in 1 of 1");
    assert!(!run.stdout.contains("another UID order"));
}

#[test]
fn a_difference_is_shown_on_both_sides() {
    let repo = migration();
    repo.sweep(&[with(migrated(1), &[("/values/tensors/0/dims/0", json!(99))]), migrated(2), migrated(3)]);
    insta::assert_snapshot!(repo.run(VERIFY).exits(1).stdout);
}

#[test]
fn the_test_binarys_own_listing_is_a_census() {
    let listing = "Running main() from gtest_main.cc\r\nTyped/0.  # TypeParam = float\r\n  Works\r\n\
                   Smoke/IntegrationGpuProduct.\r\n  Run/1  # GetParam() = seed:1\r\n  Run/2\r\n  Run/3\r\n  Run/4\r\n  \
                   Bundle/0  # GetParam() = \"quick/One.json\"\r\n";
    let repo = migration();
    let report = repo.write("tests.log", listing).report(&VERIFY.replace("census.json", "tests.log"));
    assert_eq!(repo.token(&report.finds(&["census-mismatch"]).first()), "Run/4");
    repo.write("tests.log", "command not found\n")
        .report(&VERIFY.replace("census.json", "tests.log"))
        .finds(&["census-mismatch"]);
}

#[test]
fn with_a_census_removing_a_migrated_case_is_an_error() {
    let repo = migration();
    repo.census(&[1, 2, 3, 4])
        .write(".sweeplint.yaml", "bundles: {census: census.json}\nrules: {case-lost: off}")
        .commit();
    repo.report("check").finds(&["census-mismatch"]);
    repo.report(&format!("check {FOLDER}")).passes();
    repo.append(case("unrelated", 8)).staged().passes();
    repo.sweep(&[migrated(1), migrated(2)]).stage().report("hook").finds(&["census-mismatch"]).exits(1).says("Run/3");
    repo.census(&[1, 2, 4]).staged().passes();
    repo.commit().census(&[1, 2, 4, 5]).staged().finds(&["census-mismatch"]).says("Run/5");
    repo.remove("census.json").stage().run("hook").exits(2).says("does not exist");
}

#[test]
fn a_migrated_case_may_move_and_captures_apply_to_changes() {
    let repo = migration();
    repo.commit().sweep(&[migrated(1), migrated(2)]).sweep_at(
        &format!("{ROOT}/full/Other"),
        &template(),
        &[migrated(3)],
    );
    repo.stage().report("hook --census census.json --capture-dir captured").passes();
    repo.sweep(&[with(migrated(1), &[("/metadata/seed", json!(1))]), migrated(2)]).stage();
    repo.report("check --staged --capture-dir captured --ignore case-changed").finds(&["round-trip"]);
    repo.commit().append(case("more", 8)).stage().report("check --staged --capture-dir captured").passes();
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_one_change_fails_at_that_value(
        uids in Just(vec![0, 1, 2, 17, 40]).prop_shuffle(),
        rows in prop::collection::btree_set(1..60_i64, 1..4),
        victim: prop::sample::Index,
        (file, pointer, value) in prop::sample::select(vec![
            ("json", "/tensors/0/dims/0", json!(999)),
            ("json", "/tensors/2/strides/1", json!(999)),
            ("json", "/tensors/1/data_type", json!("int8")),
            ("json", "/tensors/1/name", json!("other")),
            ("json", "/tensors/2/virtual", json!(true)),
            ("json", "/nodes/0/compute_data_type", json!("double")),
            ("json", "/nodes/0/inputs/b_tensor_uid", json!(null)),
            ("json", "/io_data_type", json!("int8")),
            ("json", "/name", json!("Other")),
            ("meta.json", "/seed", json!(999)),
            ("meta.json", "/inputs/B/hi", json!(0.25)),
            ("meta.json", "/inputs/B/kind", json!("fixed")),
        ]),
    ) {
        let (repo, rows) = (Repo::without_git(), Vec::from_iter(rows));
        let recipe = |rows: i64, uid: i64| json!({"seed": rows, "inputs": {uid.to_string(): {"kind": "free", "lo": 0, "hi": 2}}});
        let case = |rows: &i64| {
            let recipe = recipe(*rows, 1);
            with(migrated(*rows), &[("/metadata/seed", recipe["seed"].clone()), ("/metadata/inputs", recipe["inputs"].clone())])
        };
        repo.sweep(&rows.iter().map(case).collect::<Vec<_>>()).census(&rows);
        for rows in &rows {
            repo.capture(*rows, &renumbered(&graph(*rows), &uids), &recipe(*rows, uids[1]));
        }
        repo.report(VERIFY).passes();

        let (path, pointer) = (capture_path(*victim.get(&rows), file), pointer.replace('B', &uids[1].to_string()));
        repo.write(&path, with(repo.read_json(&path), &[(&pointer, value.clone())]).to_string());
        let finding = repo.report(VERIFY).finds(&["round-trip"]).first();
        prop_assert_eq!(&finding["related"][0]["path"], &json!(path));
        prop_assert_eq!(repo.token(&finding["related"][0]), value.to_string());
    }
}
