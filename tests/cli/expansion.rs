//! Expansion agrees with the loader. A case is right if it duplicates the graph that it should give.

use serde_json::{Value, json};

use crate::support::*;

fn sweep_of(template: &Value, case: Value) -> Repo {
    let repo = Repo::without_git();
    repo.sweep_at(FOLDER, template, &[case]).edit_json(SWEEP, |sweep| sweep["version"] = json!(2));
    repo
}

#[track_caller]
fn expands_to(template: &Value, case: Value, expected: &Value) {
    let repo = sweep_of(template, case);
    repo.write_json(SINGLE, expected).report("check --ignore uid-order").finds(&["duplicate-case"]);
    // The search of a partial check must reach the case too.
    repo.report(&format!("check {SINGLE} --ignore uid-order")).finds(&["duplicate-case"]);
}

#[track_caller]
fn refused(template: &Value, case: Value, rule: &str, token: &str) {
    let repo = sweep_of(template, case);
    let report = repo.report("check --ignore uid-order").finds(&[rule]);
    assert_eq!(repo.token(&report.first()), token, "{}", report.stdout);
}

fn edited(edits: &[(&str, Value)]) -> Value {
    with(case("a", 4), edits)
}

/// The template with an optional third input, UID 3.
fn with_bias(mut graph: Value) -> Value {
    let bias = json!({"uid": 3, "name": "d", "dims": [2], "strides": [1], "data_type": "half", "virtual": false});
    graph["tensors"].as_array_mut().unwrap().push(bias);
    with(graph, &[("/nodes/0/inputs/bias_tensor_uid", json!(3))])
}

#[test]
fn a_tensor_reads_its_entry_first_and_then_the_case() {
    let aligned = ["/tensors/0/alignment", "/tensors/1/alignment"];
    let template = with(template(), &aligned.map(|at| (at, json!("${case.layout.bytes}"))));
    let case = edited(&[("/values/layout", json!({"bytes": 32})), ("/values/tensors/1/layout", json!({"bytes": 64}))]);
    expands_to(&template, case, &with(graph(4), &[(aligned[0], json!(32)), (aligned[1], json!(64))]));
}

#[test]
fn shapes_and_types_never_fall_back_to_the_case() {
    let case = without(edited(&[("/values/data_type", json!("half"))]), "/values/tensors/0/data_type");
    refused(&template(), case, "round-trip", "{");
}

#[test]
fn only_whole_strings_are_placeholders_and_only_once() {
    let texts = |values: [Value; 5]| [("/nodes/0/notes", json!(values))];
    let template = with(
        template(),
        &texts(["${case.}", "x${case.n}", "${case.n.}", "${case.again}", "${case.none}"].map(Value::from)),
    );
    let case = edited(&[("/values/n", json!(3)), ("/values/again", json!("${case.n}")), ("/values/none", json!(null))]);
    let expected = texts([json!("${case.}"), json!("x${case.n}"), json!(3), json!("${case.n}"), json!(null)]);
    expands_to(&template, case, &with(graph(4), &expected));
}

#[test]
fn a_placeholder_may_be_a_port_or_a_whole_object() {
    let template = with(template(), &[("/nodes/0/inputs", json!("${case.ports}"))]);
    let ports = |b: i64| edited(&[("/values/ports", json!({"b_tensor_uid": b, "a_tensor_uid": 0}))]);
    expands_to(&template, ports(1), &graph(4));
    refused(&template, ports(17), "uid-reference", "17");
}

#[test]
fn patches_set_then_remove_in_order_and_leave_the_next_case_alone() {
    let patches = json!([
        {"uid": 0, "set": {"alignment": 32, "value": 1}, "remove": ["value"]},
        {"uid": 0, "set": {"alignment": 64}},
    ]);
    let first = edited(&[("/tensor_patches", patches)]);
    expands_to(&template(), first.clone(), &with(graph(4), &[("/tensors/0/alignment", json!(64))]));
    sweep_of(&template(), first).append(case("b", 4)).report("check").passes();
}

#[test]
fn absent_tensors_are_pruned_and_their_ports_nulled() {
    let template = with(with_bias(template()), &[("/tensors/3/dims", json!("${case.dims}"))]);
    let case = edited(&[("/absent_tensors", json!([3])), ("/metadata/format_version", json!(2))]);
    expands_to(&template, case, &with(graph(4), &[("/nodes/0/inputs/bias_tensor_uid", json!(null))]));
}

#[test]
fn added_tensors_are_wired_by_node_patches() {
    let template = with(template(), &[("/nodes/0/inputs/bias_tensor_uid", json!(null))]);
    let expected = with_bias(graph(4));
    for node in [json!("product"), json!(0)] {
        let patch = json!([{"node": node, "section": "inputs", "set": {"bias_tensor_uid": 3}}]);
        let case = edited(&[("/add_tensors", json!([expected["tensors"][3]])), ("/node_patches", patch)]);
        expands_to(&template, case, &expected);
    }
}

#[test]
fn each_malformed_case_is_one_finding_at_its_token() {
    let node_patch =
        |node: Value, section: &str, key: &str| json!([{"node": node, "section": section, "set": {key: 1}}]);
    let later = |key: &str, value: Value| json!({"format_version": 2, key: value});
    for (pointer, value, rule, token) in [
        ("/id", json!(7), "sweep-shape", "7"),
        ("/values", json!("none"), "sweep-shape", "\"none\""),
        ("/values", json!(null), "round-trip", "\"a\""),
        ("/values/tensors", json!({}), "sweep-shape", "{}"),
        ("/values/tensors/1/uid", json!(1.0), "sweep-shape", "1.0"),
        ("/values/tensors/1/uid", json!(0), "uid-reference", "0"),
        ("/values/tensors/1/uid", json!(9), "uid-reference", "9"),
        ("/values/tensors/1/dims/0", json!("8"), "graph-shape", "\"8\""),
        ("/values/io_data_type", json!("fp16"), "graph-shape", "\"fp16\""),
        ("/values/tensors/0/pitch", json!(1), "unused-value", "\"pitch\""),
        ("/tensor_patches", json!("x"), "sweep-shape", "\"x\""),
        ("/tensor_patches", json!([{"uid": 9}]), "uid-reference", "9"),
        ("/tensor_patches", json!([{"uid": 0, "remove": ["dims"]}]), "graph-shape", "\"dims\""),
        ("/tensor_patches", json!([{"uid": 0, "set": {"ragged_offset_tensor_uid": null}}]), "graph-shape", "null"),
        ("/tensor_patches", json!([{"uid": 0, "set": {"ragged_offset_tensor_uid": 8}}]), "uid-reference", "8"),
        ("/add_tensors", json!([{"uid": 2}]), "uid-reference", "2"),
        ("/node_patches", node_patch(json!(1), "inputs", "a_tensor_uid"), "sweep-shape", "1"),
        ("/node_patches", node_patch(json!(0), "name", "a_tensor_uid"), "sweep-shape", "\"name\""),
        ("/node_patches", node_patch(json!(0), "inputs", "z_tensor_uid"), "sweep-shape", "\"z_tensor_uid\""),
        ("/node_patches", json!([{"node": 0, "section": "inputs", "sets": {}}]), "sweep-shape", "\"sets\""),
        ("/node_patches", json!([{"node": 0, "section": "inputs", "set": null}]), "sweep-shape", "null"),
        ("/metadata/aliases", json!([{"uid": 2, "of": 0}]), "metadata", "\"aliases\""),
        ("/metadata", later("start_offsets", json!([{"uid": 0, "start_offset": 256}])), "metadata", "256"),
        ("/metadata", later("inputs", json!({"0": {"kind": "values", "values": [1, "a"]}})), "metadata", "\"a\""),
        ("/metadata/inputs", json!({"0": {"seed": 1, "lo": 1}}), "metadata", "\"lo\""),
        ("/metadata/inputs", json!({"0": {"kind": "fixed", "value": "1"}}), "metadata", "\"1\""),
        ("/golden", json!(true), "golden-pointer", "true"),
        ("/golden", json!({"path": "../tensors.dvc"}), "golden-pointer", "\"../tensors.dvc\""),
        ("/metadata", json!(null), "metadata", "null"),
        ("/metadata", json!({}), "metadata", "\"metadata\""),
        ("/metadata/format_version", json!(3), "metadata", "3"),
        ("/metadata/no_gpu_reference", json!("yes"), "metadata", "\"yes\""),
        ("/metadata/inputs", json!({"1x": {}}), "metadata", "\"1x\""),
        ("/metadata/inputs", json!({"0": {"kind": "values"}}), "metadata", "\"values\""),
        ("/metadata/inputs", json!({"5": {"seed": 1}}), "uid-reference", "\"5\""),
        ("/metadata", later("aliases", json!([{"uid": 2, "of": 6}])), "uid-reference", "6"),
        (
            "/metadata",
            json!({"format_version": 1, "no_cpu_reference": true, "no_gpu_reference": true}),
            "golden-pointer",
            "true",
        ),
    ] {
        refused(&template(), edited(&[(pointer, value)]), rule, token);
    }
    refused(&template(), without(case("a", 4), "/values/tensors/1"), "round-trip", "[");
}

#[test]
fn each_term_of_absent_tensors_is_enforced() {
    let base = [("/absent_tensors", json!([3])), ("/metadata/format_version", json!(2))];
    let absent = |edit: (&str, Value)| with(edited(&base), &[edit]);
    let (template, key) = (with_bias(template()), "\"absent_tensors\"");
    refused(&template, absent(("/absent_tensors", json!([]))), "sweep-shape", key);
    refused(&template, absent(("/absent_tensors", json!([3, 3]))), "sweep-shape", "3");
    refused(&template, absent(("/absent_tensors", json!([2]))), "sweep-shape", key);
    refused(&template, absent(("/metadata/format_version", json!(1))), "sweep-shape", key);
    refused(&template, absent(("/metadata/inputs", json!({"3": {"seed": 1}}))), "sweep-shape", "3");
    refused(&template, absent(("/values/alignment", json!({"3": 32}))), "sweep-shape", "\"3\"");
    refused(&template, absent(("/tensor_patches", json!([{"uid": 3}]))), "sweep-shape", "3");
    refused(&with(template.clone(), &[("/tensors/3/virtual", json!(true))]), edited(&base), "sweep-shape", "3");
    refused(&template, absent(("/absent_tensors", json!([9]))), "uid-reference", "9");
    refused(&template, absent(("/add_tensors", json!([template["tensors"][3]]))), "sweep-shape", "3");
    let mut two_nodes = template.clone();
    let second = json!({"type": "Other", "name": "second", "compute_data_type": "float", "in_tensor_uid": 3});
    two_nodes["nodes"].as_array_mut().unwrap().push(second);
    refused(&two_nodes, edited(&base), "sweep-shape", "3");
    let used_twice = with(template.clone(), &[("/nodes/0/inputs/again_tensor_uid", json!(3))]);
    sweep_of(&used_twice, edited(&base)).report("check").passes();
    let linked = with(template.clone(), &[("/tensors/0/ragged_offset_tensor_uid", json!(3))]);
    refused(&linked, edited(&base), "sweep-shape", "3");
    Repo::without_git()
        .sweep_at(FOLDER, &template, &[edited(&base)])
        .report("check")
        .finds(&["sweep-shape"])
        .says("version 2");
}

#[test]
fn a_broken_template_is_reported_once_and_in_the_template() {
    for (pointer, value, rule) in [
        ("/name", json!("${case.name}"), "round-trip"),
        ("/compute_data_type", json!("fp32"), "graph-shape"),
        ("/tensors/0/uid", json!("${case.uid}"), "graph-shape"),
        ("/tensors/0/uid", json!(1), "uid-reference"),
        ("/nodes/0/outputs/c_tensor_uid", json!(5), "uid-reference"),
    ] {
        let repo = Repo::without_git();
        repo.sweep_at(FOLDER, &with(template(), &[(pointer, value)]), &[case("a", 1), case("b", 2), case("c", 3)]);
        assert_eq!(repo.report("check").finds(&[rule]).each("path"), [TEMPLATE]);
    }
    let repo = Repo::without_git();
    let literal = with(template(), &[("/io_data_type", json!("half"))]);
    repo.sweep_at(FOLDER, &literal, &[case("a", 1), case("b", 2)]).report("check").finds(&["unused-value"]);
}

#[test]
fn an_unparsable_sweep_does_not_orphan_its_claims() {
    let repo = Repo::without_git();
    repo.sweep(&[case("a", 4)]).write_json(SUPPORT, &claims(&["a"])).write(SWEEP, "{");
    repo.report("check").finds(&["json-syntax"]);
}

#[test]
fn a_graph_in_a_sweeps_folder_is_loose_only_if_it_fits() {
    let (repo, dropped) = (Repo::without_git(), format!("{FOLDER}/capture.json"));
    repo.sweep(&[case("a", 4)]);
    let with_own_field = with(renumbered(&graph(5), &[7, 3, 1]), &[("/tensors/0/alignment", json!(64))]);
    repo.write_json(&dropped, &with_own_field).report("check").finds(&["loose-graph"]);
    repo.edit_json(SWEEP, |sweep| sweep["import_mode"] = json!({"format": "compact"}));
    repo.report("check").finds(&["stray-file"]);
    let other_literal = with(graph(5), &[("/tensors/0/name", json!("A"))]);
    repo.sweep(&[case("a", 4)]).write_json(&dropped, &other_literal).report("check").finds(&["stray-file"]);
}

#[test]
fn fills_of_later_loaders_are_accepted() {
    let fills = json!({"0": {"kind": "zeros"}, "1": {"kind": "special", "special": "nan", "fraction": 0.5}});
    sweep_of(&template(), edited(&[("/metadata/inputs", fills)])).report("check").passes();
}

#[test]
fn a_known_node_type_needs_its_keys() {
    let settings = json!({"pre_padding": [0], "post_padding": [0], "stride": "${case.stride}", "dilation": [1], "conv_mode": "CONVOLUTION"});
    let node = json!({"type": "ConvolutionFwdAttributes", "name": "conv", "compute_data_type": "float", "parameters": settings,
                      "inputs": {"x_tensor_uid": 0, "w_tensor_uid": 1, "new_tensor_uid": null}, "outputs": {"y_tensor_uid": 2}});
    let (template, case) = (with(template(), &[("/nodes/0", node)]), edited(&[("/values/stride", json!([1]))]));
    sweep_of(&template, case.clone()).report("check").passes();
    refused(&template, edited(&[("/values/stride", json!([1, "2"]))]), "graph-shape", "\"2\"");
    let set = |pointer, value| with(template.clone(), &[(pointer, value)]);
    for (template, severity, words) in [
        (set("/nodes/0/parameters/dilation", json!("${cases.dilation}")), "error", "a whole string"),
        (set("/nodes/0/inputs/x_tensor_uid", json!([0])), "error", "needs one UID"),
        (set("/nodes/0/inputs/x_tensor_uid", json!(null)), "warning", "needs one UID"),
        (set("/nodes/0/parameters/conv_mode", json!("convolution")), "warning", "loads as `UNSET`"),
        (without(template.clone(), "/nodes/0/parameters/dilation"), "warning", "has no `dilation`"),
        (without(template.clone(), "/nodes/0/outputs"), "warning", "has no `outputs`"),
        (set("/preferred_engine_id", json!(null)), "error", "needs an integer"),
        (
            with(set("/tensors/1/value", json!(1)), &[("/tensors/1/value_type", json!("float"))]),
            "error",
            "Float32Value",
        ),
    ] {
        let report = sweep_of(&template, case.clone()).report("check").finds(&["graph-shape"]).says(words);
        assert_eq!(report.each("severity"), [severity]);
    }
}

#[test]
fn a_lacking_value_is_asked_for_where_it_belongs() {
    let needs = |path: &str| with(template(), &[("/tensors/0/alignment", json!(format!("${{case.{path}}}")))]);
    let line_before = |path, case| {
        let repo = sweep_of(&needs(path), case);
        let report = repo.report("check --select round-trip").finds(&["round-trip"]);
        let line = usize::try_from(report.first()["start"]["line"].as_u64().unwrap()).unwrap();
        repo.read(SWEEP).lines().nth(line - 2).unwrap().trim().to_owned()
    };
    assert_eq!(line_before("alignment", case("a", 4)), "\"tensors\": [");
    refused(&needs("layout.bytes"), edited(&[("/values/layout", json!(7))]), "round-trip", "7");
}

#[test]
fn a_value_that_a_placeholder_only_passes_by_is_unused() {
    let template = with(template(), &[("/tensors/0/alignment", json!("${case.layout.bytes}"))]);
    let case = edited(&[("/values/layout", json!({"bytes": 32})), ("/values/tensors/0/layout", json!(7))]);
    refused(&template, case, "unused-value", "\"layout\"");
}

#[test]
fn a_fault_of_the_template_is_found_although_the_first_cases_do_not_show_it() {
    let template = with(template(), &[("/tensors/0/virtual", json!("no"))]);
    let rejected = with(case("rejected", 1), &[("/metadata/expected_rejection", json!(true))]);
    let mended = with(case("mended", 2), &[("/tensor_patches", json!([{"uid": 0, "set": {"virtual": false}}]))]);
    let late = with(case("late", 4), &[("/values/tensors/1/data_type", json!("fp16"))]);
    let repo = Repo::without_git();
    repo.sweep_at(FOLDER, &template, &[rejected, mended, case("plain", 3), late]);
    repo.report("check").finds(&["graph-shape"; 2]).says("`virtual`").says("`fp16`");
}
