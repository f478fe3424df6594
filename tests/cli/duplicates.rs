//! When two tests are the same.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

/// Checks `graph(4)` as a case beside `other` as a single graph.
fn against_case(other: &Value, metadata: &Value) -> Run {
    let repo = Repo::without_git();
    let metadata = with(metadata.clone(), &[("/format_version", json!(2)), ("/standalone_reason", json!("test"))]);
    repo.sweep(&[case("a", 4)]).write_json(SINGLE, other).write_json(SINGLE_META, &metadata);
    repo.report("check --ignore uid-order")
}

#[test]
fn numbering_order_defaults_and_graph_id_do_not_count() {
    let mut reversed = graph(4);
    reversed["tensors"].as_array_mut().unwrap().reverse();
    let defaults = [
        ("/tensors/0/alignment", json!(16)),
        ("/tensors/1/is_runtime_pass_by_value", json!(false)),
        ("/tensors/2/ragged_offset_multiplier", json!(1)),
        ("/is_override_shape_enabled", json!(false)),
    ];
    for copy in [
        renumbered(&graph(4), &[70, -3, 5]),
        reversed,
        with(graph(4), &defaults),
        with(graph(4), &[("/id", json!("0b0e5c1e-6f0a-4c57-9d53-3c1d1f6f2a10"))]),
        with(graph(4), &[("/tensors/0/dims", json!([4.0, 8]))]),
    ] {
        against_case(&copy, &json!({})).finds(&["duplicate-case"]).exits(1);
    }
    let defaults = json!({"seed": 42, "inputs": {"0": {}}, "enforcement_level": "full", "no_cpu_reference": false,
                          "notes": "x", "gpu_architecture": null, "aliases": []});
    against_case(&graph(4), &defaults).finds(&["duplicate-case"]);
}

#[test]
fn anything_that_changes_the_run_counts() {
    for edit in [
        ("/tensors/0/alignment", json!(32)),
        ("/tensors/0/name", json!("A")),
        ("/nodes/0/inputs", json!({"a_tensor_uid": 1, "b_tensor_uid": 0})),
        ("/nodes/0/inputs/bias_tensor_uid", json!(null)),
        ("/tensors/0/ragged_offset_tensor_uid", json!(1)),
    ] {
        against_case(&with(graph(4), &[edit]), &json!({})).passes();
    }
    for metadata in [
        json!({"seed": 1}),
        json!({"inputs": {"0": {"seed": 1}}}),
        json!({"gpu_architecture": "gfx942"}),
        json!({"enforcement_level": "buildable"}),
        json!({"expected_rejection": true}),
        json!({"start_offsets": [{"uid": 0, "start_offset": 2}]}),
    ] {
        against_case(&graph(4), &metadata).passes();
    }
}

#[test]
fn tensors_that_no_port_names_and_run_settings_are_compared_without_their_numbers() {
    let spare = |uid: i64, link: i64| json!({"uid": uid, "name": "spare", "dims": [uid], "strides": [1], "data_type": "half", "virtual": false, "ragged_offset_tensor_uid": link});
    let mut graph = graph(4);
    graph["tensors"].as_array_mut().unwrap().extend([spare(3, 4), spare(4, 3)]);
    let metadata = json!({"format_version": 2, "placement_uid": 1, "start_offsets": [{"uid": 0, "start_offset": 2}]});
    let repo = Repo::without_git();
    repo.write_json(SINGLE, &graph).write_json(SINGLE_META, &metadata);
    graph["tensors"].as_array_mut().unwrap().reverse();
    for uids in [[9, 8, 7, 6, 5], [1, 2, 0, 40, 3], [5, 3, 1, 2, 77], [2, 0, 1, 11, 10]] {
        repo.write_json(&format!("{ROOT}/quick/Two.json"), &renumbered(&graph, &uids));
        repo.write_json(&format!("{ROOT}/quick/Two.meta.json"), &renumbered(&metadata, &uids));
        repo.report("check --ignore uid-order").finds(&["duplicate-case"]);
    }
}

#[test]
fn an_axis_is_not_renumbered() {
    let repo = Repo::without_git();
    let along = |axis| with(graph(4), &[("/nodes/0/inputs/axis_tensor_uid", json!(axis))]);
    repo.write_json(SINGLE, &along(0))
        .write_json(&format!("{ROOT}/quick/Two.json"), &renumbered(&along(1), &[1, 0, 2]));
    repo.report("check --ignore uid-order").passes();
    repo.write_json(SINGLE, &along(1)).report("check --ignore uid-order").finds(&["duplicate-case"]);
}

#[test]
fn golden_data_is_compared_by_checksum() {
    let repo = Repo::without_git();
    let golden = |id: &str| with(case(id, 4), &[("/golden", json!({"path": format!("golden/{id}/tensors.dvc")}))]);
    let pointer = |id: &str, md5: &str| {
        let outs = [0, 1, 2].map(|uid| format!("- path: tensor{uid}.bin\n  md5: {md5}{uid}\n"));
        repo.write(&format!("{FOLDER}/golden/{id}/tensors.dvc"), format!("outs:\n{}", outs.concat()))
    };
    repo.sweep(&[case("plain", 4), golden("a"), golden("b")]);
    pointer("a", "aa");
    pointer("b", "bb").report("check").passes();
    pointer("b", "aa").report("check").finds(&["duplicate-case"]);
    pointer("a", "[");
    pointer("b", "[").report("check --select duplicate-case").finds(&["duplicate-case"]);
    pointer("b", "[[").report("check --select duplicate-case").passes();
}

#[test]
fn copies_for_different_cpp_tests_only_warn() {
    let from = |id: &str, source: &str| with(case(id, 4), &[("/metadata/reference_source", json!(source))]);
    let repo = Repo::without_git();
    repo.sweep(&[from("a", "c++ integration suite: S.One"), from("b", "c++ integration suite: S.Two")]);
    assert_eq!(repo.report("check").exits(0).each("severity"), ["warning"]);
    let report = repo.append(from("c", "c++ integration suite: S.Two")).report("check").exits(1);
    assert_eq!(report.each("severity"), ["warning", "error"]);
    assert_eq!(repo.token(&report.findings()[1]["related"][0]), "\"b\"");
    repo.sweep(&[from("a", "PyTorch 2.5"), from("b", "PyTorch 2.6")]).report("check").exits(1);
}

#[test]
fn the_subject_is_stable_since_allow_entries_name_it() {
    let repo = Repo::without_git();
    insta::assert_snapshot!(repo.sweep(&[case("a", 4), case("b", 4)]).report("check").each("subject")[0]);
}

#[test]
fn naming_one_sweep_finds_its_duplicate_elsewhere() {
    let (repo, other) = (Repo::new(), format!("{ROOT}/quick/Other/Default"));
    repo.sweep(&[case("a", 4)]).sweep_at(&other, &template(), &[case("b", 4)]);
    repo.sweep_at(&format!("{ROOT}/quick/Third/Default"), &template(), &[case("c", 5), case("d", 5)]);
    for (named, sweep) in [(TEMPLATE, SWEEP), (&other, &format!("{other}/sweep.json"))] {
        assert_eq!(repo.report(&format!("check {named}")).finds(&["duplicate-case"]).each("path"), [sweep]);
    }
}

#[test]
fn a_patch_can_make_a_copy_of_a_case_of_another_template() {
    let (repo, other) = (Repo::new(), format!("{ROOT}/quick/Other/Default"));
    let renamed = with(template(), &[("/tensors/0/name", json!("a2"))]);
    let patch = json!([{"uid": 0, "set": {"name": template()["tensors"][0]["name"]}}]);
    repo.sweep(&[case("a", 4)]).sweep_at(&other, &renamed, &[case("b", 4)]).report("check").passes();
    repo.sweep_at(&other, &renamed, &[with(case("b", 4), &[("/tensor_patches", patch)])]);
    let sweep = format!("{other}/sweep.json");
    for key in ["tensor_patches", "tensor\\u005fpatches"] {
        repo.write(&sweep, repo.read(&sweep).replace("tensor_patches", key));
        for named in [FOLDER, &other] {
            repo.report(&format!("check {named}")).finds(&["duplicate-case"]);
        }
    }
    // The search must see the staged neighbour, whatever its checkout holds.
    repo.sweep(&[case("a", 5)]).commit().sweep(&[case("a", 4)]).staged().finds(&["duplicate-case"]);
    repo.write(&sweep, "{}").report("check --staged").finds(&["duplicate-case"]);
}

#[test]
fn separate_roots_are_not_compared() {
    let repo = Repo::new();
    repo.sweep(&[case("a", 4)]).sweep_at(&format!("other/{FOLDER}"), &template(), &[case("a", 4)]);
    assert_eq!(repo.report("check").passes().count("cases"), 2);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_renumbering_keeps_fills_with_their_tensors(
        uids in Just(vec![0, 1, 2, 9, 400, -1]).prop_shuffle(),
        filled in 0..2_usize,
    ) {
        let repo = Repo::without_git();
        let inputs = |uid: i64| json!({uid.to_string(): {"kind": "free", "lo": -1, "hi": 1.0}});
        repo.sweep(&[with(case("a", 4), &[("/metadata/inputs", inputs(0))])]);
        repo.write_json(SINGLE, &renumbered(&graph(4), &uids));
        repo.write_json(SINGLE_META, &json!({"format_version": 1, "inputs": inputs(uids[filled])}));
        repo.report("check --ignore uid-order").finds(&[["duplicate-case", "loose-graph"][filled]]);
    }
}
