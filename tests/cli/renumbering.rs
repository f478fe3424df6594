//! The `uid-order` fix, in every place that names a tensor.

use serde_json::{Value, json};

use crate::support::*;

/// A bundle that uses every place, with `u[n]` as the UID of the n-th tensor by name and `u[6]` as an added one's.
fn everywhere(u: [i64; 7]) -> (Value, Value) {
    let tensor = |n: usize| {
        json!({"uid": u[n], "name": format!("t{n}"), "dims": "${case.dims}", "strides": [1], "data_type": "half", "virtual": false,
               "alignment": format!("${{case.alignment.{}}}", u[n])})
    };
    let node = |kind: &str, mut rest: Value| {
        (rest["type"], rest["name"], rest["compute_data_type"]) = (json!(kind), json!(kind), json!("float"));
        rest
    };
    let by_uid = |mut items: Vec<Value>| {
        items.sort_by_key(|item| item["uid"].as_i64());
        items
    };
    let linked = with(tensor(0), &[("/ragged_offset_tensor_uid", json!(u[1]))]);
    let open = with(tensor(2), &[("/ragged_offset_tensor_uid", json!("${case.ragged_offset_tensor_uid}"))]);
    let template = json!({
        "name": "All", "io_data_type": "half", "compute_data_type": "float", "intermediate_data_type": "float",
        "nodes": [
            node("Norm", json!({"inputs": {"x_tensor_uid": u[0], "bias_tensor_uid": u[5], "peer_stats_tensor_uid": [u[1], u[2]],
                                           "axis_tensor_uid": 1, "scale_tensor_uid": null}, "outputs": {"y_tensor_uid": u[3]}})),
            node("Reduction", json!({"in_tensor_uid": u[3], "out_tensor_uid": u[4]})),
            node("CustomOp", json!({"input_tensor_uids": [u[2], u[0]], "output_tensor_uids": [u[4]]})),
        ],
        "tensors": by_uid(vec![linked, tensor(1), open, tensor(3), tensor(4), tensor(5)]),
    });
    let values = |tensors: usize| {
        let entry = |n: usize| json!({"uid": u[n], "dims": [n + 1]});
        let entry = |n| if n == 2 { with(entry(n), &[("/ragged_offset_tensor_uid", json!(u[1]))]) } else { entry(n) };
        json!({"tensors": by_uid((0..tensors).map(entry).collect()), "alignment": (0..tensors).map(|n| (u[n].to_string(), 16 << n)).collect::<Value>()})
    };
    let added = json!({"uid": u[6], "name": "s", "dims": [1], "strides": [1], "data_type": "half", "virtual": false, "ragged_offset_tensor_uid": u[0]});
    let metadata = json!({"format_version": 2, "inputs": {u[1].to_string(): {"seed": 1}, u[6].to_string(): {"seed": 2}}, "placement_uid": u[2],
                          "aliases": [{"uid": u[4], "of": u[0]}], "start_offsets": [{"uid": u[1], "start_offset": 2}],
                          "live_rows": [{"uid": u[4], "axis": 2, "lengths": u[1]}, {"uid": u[3], "like": u[4]}]});
    let sweep = json!({"version": 2, "cases": [
        {"id": "absent", "values": values(5), "absent_tensors": [u[5]], "metadata": {"format_version": 2}},
        {"id": "patched", "values": values(6), "add_tensors": [added], "metadata": metadata,
         "node_patches": [{"node": 0, "section": "inputs", "set": {"scale_tensor_uid": u[6], "axis_tensor_uid": 2}}],
         "tensor_patches": [{"uid": u[5], "set": {"ragged_offset_tensor_uid": u[3]}}, {"uid": u[5], "set": {"ragged_offset_tensor_uid": u[1]}}]},
    ]});
    (template, sweep)
}

#[test]
fn every_place_is_renumbered_and_no_axis() {
    let (repo, (template, sweep)) = (Repo::new(), everywhere([20, 5, 1, 0, 33, 2, 4]));
    repo.write_json(TEMPLATE, &template).write_json(SWEEP, &sweep).commit();
    repo.report("check --fix").finds(&["uid-order"]);
    repo.report("check --fix --unsafe-fixes").passes();
    let (template, sweep) = everywhere([0, 1, 2, 3, 4, 5, 6]);
    assert_eq!(repo.read(TEMPLATE), format!("{template:#}\n"));
    assert_eq!(repo.read(SWEEP), format!("{sweep:#}\n"));
    assert_eq!(repo.test_changes(), [0; 4]);
}

#[test]
fn the_value_behind_a_port_and_a_single_graphs_metadata_follow() {
    let repo = Repo::new();
    let open = with(renumbered(&template(), &[5, 6, 7]), &[("/nodes/0/inputs/b_tensor_uid", json!("${case.second}"))]);
    repo.sweep_at(FOLDER, &open, &[with(renumbered(&case("a", 4), &[5, 6, 7]), &[("/values/second", json!(6))])]);
    repo.write_json(SINGLE, &renumbered(&graph(5), &[2, 0, 1]));
    repo.write_json(
        SINGLE_META,
        &json!({"format_version": 1, "inputs": {"2": {"seed": 1}, "0": {"seed": 2}}, "standalone_reason": "x"}),
    );
    assert_eq!(repo.report("check --fix").passes().count("fixed"), 2);
    assert_eq!(repo.cases(SWEEP)[0], with(case("a", 4), &[("/values/second", json!(1))]));
    assert_eq!(
        (repo.read_json(SINGLE), &repo.read_json(SINGLE_META)["inputs"]),
        (graph(5), &json!({"0": {"seed": 1}, "1": {"seed": 2}}))
    );
}

#[test]
fn it_is_safe_if_the_bundle_is_new_or_its_inputs_keep_their_order() {
    let numbered = |uids: [i64; 3]| {
        let repo = Repo::new();
        repo.commit().sweep_at(FOLDER, &renumbered(&template(), &uids), &[renumbered(&case("a", 4), &uids)]);
        repo
    };
    assert_eq!(numbered([1, 2, 0]).commit().report("check").each("fix"), ["safe"]);
    let repo = numbered([1, 0, 2]);
    assert_eq!(repo.staged().each("fix"), ["safe"]);
    assert_eq!(repo.commit().report("check").each("fix"), ["unsafe"]);
    assert_eq!(repo.report("check --since HEAD~").each("fix"), ["safe"]);
    assert_eq!(repo.rename(ROOT, "integration_test_bundles").report("check").each("fix"), ["unsafe"]);
}

#[test]
fn where_a_uid_might_be_left_behind_there_is_no_fix_and_it_says_why() {
    for (edit, why) in [
        (("/metadata/inputs", json!({"1": {"seed": 1}})), "UID 1 is named but not declared"),
        (("/variants", json!([])), "unknown key `variants`"),
        (("/metadata/anchor_uid", json!(5)), "unknown key `anchor_uid`"),
    ] {
        let repo = Repo::new();
        repo.sweep_at(
            FOLDER,
            &renumbered(&template(), &[5, 6, 7]),
            &[with(renumbered(&case("a", 4), &[5, 6, 7]), &[edit])],
        );
        let before = repo.files();
        assert_eq!(repo.report("check --fix --unsafe-fixes --select uid-order").says(why).each("fix"), ["null"]);
        assert!(repo.files() == before);
    }
    let repo = Repo::new();
    repo.write_json(SINGLE, &renumbered(&graph(4), &[5, 6, 7])).write(".gitignore", "*.bin");
    repo.write(&SINGLE.replace("json", "tensor5.bin"), "data").run("check --fix").says("not fixed: `One.tensor5.bin`");
}
