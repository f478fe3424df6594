//! `import`.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

fn import(repo: &Repo, graph: &Value, flags: &str) -> Run {
    repo.write("../graph.json", graph.to_string())
        .run(&format!("import --graph ../graph.json --bundle-dir {ROOT} {flags}"))
}

fn named(name: &str, rows: i64) -> Value {
    with(graph(rows), &[("/name", json!(name))])
}

#[test]
fn a_new_sweep_is_what_upstreams_script_writes() {
    let repo = Repo::new();
    insta::assert_snapshot!(
        import(&repo, &renumbered(&graph(4), &[9, 3, 5]), "--meta notes=é --seed 7").exits(0).stdout
    );
    let types = ["compute_data_type", "intermediate_data_type"]
        .map(|key| (format!("/{key}"), json!(format!("${{case.{key}}}"))));
    let template = with(template(), &[(&types[0].0, types[0].1.clone()), (&types[1].0, types[1].1.clone())]);
    assert_eq!(repo.read(TEMPLATE), format!("{template:#}\n"));
    let values = json!({"io_data_type": "half", "intermediate_data_type": "float", "compute_data_type": "float", "tensors": case("", 4)["values"]["tensors"]});
    let sweep = json!({"version": 1, "cases": [{"id": "case", "values": values, "metadata": {"format_version": 1, "notes": "é", "seed": 7}}]});
    assert_eq!(repo.read(SWEEP), format!("{sweep:#}\n").replace('é', "\\u00e9"));
}

#[test]
fn an_append_keeps_golden_data_and_patches() {
    let repo = Repo::new();
    let old = [
        with(case("a", 4), &[("/golden", repo.golden("a"))]),
        with(case("b", 5), &[("/tensor_patches", json!([{"uid": 0}]))]),
    ];
    import(repo.sweep(&old), &graph(6), "").exits(0).says(&format!("appended case '6_8' to {SWEEP}"));
    assert_eq!(repo.cases(SWEEP), [old[0].clone(), old[1].clone(), case("6_8", 6)]);
}

#[test]
fn a_new_topology_gets_a_free_folder() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.write(&format!("{ROOT}/quick/Matmul/Variant2/notes.txt"), "");
    import(&repo, &named("Other", 4), "").says("created new bundle: integration-test-bundles/quick/Matmul/Variant3");
    import(&repo, &with(graph(4), &[("/nodes/0/type", json!("../../../Out"))]), "").says("quick/_________Out/Default");
    assert_eq!(repo.test_changes(), [2, 0, 0, 0]);
}

#[test]
fn renumbering_reaches_lists_and_links_but_not_the_axis() {
    let edits = [
        ("/nodes/0/input_tensor_uids", json!([1, 0])),
        ("/tensors/0/ragged_offset_tensor_uid", json!(1)),
        ("/nodes/0/inputs/axis_tensor_uid", json!(2)),
    ];
    let (repo, graph) = (Repo::new(), with(graph(4), &edits));
    import(&repo, &renumbered(&graph, &[2, 0, 1]), "").exits(0);
    assert_eq!(repo.run(&format!("show {FOLDER} case")).json(), graph);

    let before = repo.files();
    let undeclared = with(renumbered(&graph, &[5, 6, 7]), &[("/nodes/0/inputs/b_tensor_uid", json!(1))]);
    import(&repo, &undeclared, "").exits(1).says("uid-reference");
    assert!(repo.files() == before);
}

#[test]
fn it_appends_to_a_sweep_of_its_own_tier_that_fits() {
    let (repo, second) = (Repo::new(), format!("{ROOT}/standard/Matmul/Second"));
    repo.sweep(&[case("a", 4)]).sweep_at(
        &format!("{ROOT}/standard/Matmul/First"),
        &with(template(), &[("/name", json!("X"))]),
        &[case("a", 4)],
    );
    repo.sweep_at(&second, &renumbered(&template(), &[8, 3, 5]), &[renumbered(&case("b", 5), &[8, 3, 5])]);
    import(&repo, &graph(6), "--tier standard").says("Second/sweep.json");
    assert_eq!(repo.run(&format!("show {second} 8_2")).json(), renumbered(&graph(6), &[8, 3, 5]));
    import(&repo, &graph(7), "--tier nightly").exits(2);
}

#[test]
fn metadata_comes_from_beside_the_graph_and_flags_override_it() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.write_json(
        "../graph.meta.json",
        &json!({"format_version": 1, "seed": 1, "notes": "kept", "inputs": {"7": {"seed": 2}}}),
    );
    import(&repo, &renumbered(&graph(5), &[9, 7, 8]), "--meta seed=7 --meta rocm_version=7.2").exits(0);
    let expected =
        json!({"format_version": 1, "seed": 7, "notes": "kept", "inputs": {"1": {"seed": 2}}, "rocm_version": "7.2"});
    assert_eq!(repo.cases(SWEEP)[1]["metadata"], expected);
    for flag in ["--meta seed=seven", "--meta inputs=[]", "--meta seed"] {
        import(&repo, &graph(6), flag).exits(2);
    }
}

#[test]
fn a_missing_seed_matches_only_the_default() {
    let repo = Repo::with_cases(&[with(case("a", 4), &[("/metadata/seed", json!(7))])]);
    import(&repo, &graph(4), "").says("appended");
    import(&repo, &graph(4), "--seed 42").says("DUPLICATE");
}

#[test]
fn a_duplicate_is_found_wherever_and_however_it_is_stored() {
    let repo = Repo::new();
    let patched = with(case("patched", 5), &[("/tensor_patches", json!([{"uid": 0, "set": {"alignment": 64}}]))]);
    repo.sweep(&[with(case("golden", 4), &[("/golden", repo.golden("golden"))]), patched]);
    let before = repo.write_json(&format!("{ROOT}/full/Elsewhere/One.json"), &graph(6)).files();
    for (graph, original) in [
        (with(graph(4), &[("/tensors/1/alignment", json!(16))]), "sweep.json:golden"),
        (with(graph(5), &[("/tensors/0/alignment", json!(64))]), "sweep.json:patched"),
        (renumbered(&graph(6), &[2, 1, 0]), "One.json:One"),
    ] {
        import(&repo, &graph, "").exits(0).says("DUPLICATE of").says(original);
        import(&repo, &graph, "--strict").exits(1);
    }
    import(&repo, &graph(7), "--dry-run").exits(0).says("would append");
    assert!(repo.files() == before);
    for broken in [SWEEP, TEMPLATE] {
        let text = repo.read(broken);
        import(repo.write(broken, format!("{text},")), &graph(7), "")
            .exits(1)
            .says("json-syntax")
            .says("cannot be ruled out");
        repo.write(broken, text);
    }
}

#[test]
fn null_settings_and_placeholders_in_lists_are_filled() {
    let settings = |clip: Value, pad: Value| [("/nodes/0/inputs/clip", clip), ("/nodes/0/padding", json!([pad, 0]))];
    let repo = Repo::new();
    let first = with(case("a", 4), &[("/values/attributes", json!({"clip": 0.5, "pad": 1}))]);
    repo.sweep_at(
        FOLDER,
        &with(template(), &settings(json!("${case.attributes.clip}"), json!("${case.attributes.pad}"))),
        &[first],
    );
    import(&repo, &with(graph(4), &settings(json!(null), json!(2))), "").exits(0).says("'noclip_pad2'");
    assert_eq!(repo.cases(SWEEP)[1]["values"]["attributes"], json!({"clip": null, "pad": 2}));
}

#[test]
fn ids_are_always_free_in_every_tier() {
    let repo = Repo::new();
    for _ in 0..4 {
        import(&repo, &graph(4), "--force").exits(0);
    }
    import(&repo, &graph(5), "--tier full").exits(0);
    repo.report("check --ignore duplicate-case").passes();
    let repo = Repo::with_cases(&[case("6-8", 4)]);
    let id = import(&repo, &graph(6), "--dry-run").stdout.split('\'').nth(1).unwrap().to_owned();
    assert!(id.starts_with("6_8_"), "{id}");
    import(repo.append(case(&id, 5)), &graph(6), "").says(&format!("'{id}_2'"));
}

#[test]
fn a_sweep_is_widened_but_never_one_with_golden_data_or_a_generator() {
    let constant = |graph, value: f64, mode: &str| {
        let edits = [
            ("/tensors/1/value", json!(value)),
            ("/tensors/1/value_type", json!("Float32Value")),
            ("/nodes/0/parameters", json!({"mode": mode})),
        ];
        with(graph, &edits)
    };
    let narrow = || {
        let repo = Repo::new();
        repo.sweep_at(FOLDER, &constant(template(), 0.5, "FAST"), &[case("a", 4), case("b", 5)]);
        repo
    };
    let (repo, other) = (narrow(), with(constant(graph(4), 1e-5, "EXACT"), &[("/compute_data_type", json!("half"))]));
    insta::assert_snapshot!(import(repo.commit(), &other, "").exits(0).stdout);
    assert_eq!(repo.test_changes(), [1, 0, 0, 0]);
    assert_eq!(repo.run(&format!("show {FOLDER} 4_8_modeexact")).json(), other);
    assert_eq!(
        repo.read(SWEEP),
        format!("{:#}\n", repo.read_json(SWEEP)).replace("0.00001", "1e-05").replace("1e-5", "1e-05")
    );
    repo.report("check").passes();

    let repo = narrow();
    import(repo.append(with(case("c", 6), &[("/golden", repo.golden("c"))])), &other, "").says("created");
    let repo = narrow();
    repo.edit_json(SWEEP, |sweep| sweep["import_mode"] = json!({"format": "compact"}));
    import(&repo, &constant(graph(4), 0.5, "FAST"), "").says("DUPLICATE");
    import(&repo, &constant(graph(9), 0.5, "FAST"), "").says("created");
}

#[test]
fn graphs_arrive_in_any_encoding_that_a_shell_writes() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    let marked = |rows| format!("\u{feff}{:#}\r\n", graph(rows));
    repo.write("../a.json", marked(5))
        .write("../b.json", marked(6).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    repo.run(&format!("import --graph ../a.json --graph ../b.json --bundle-dir {ROOT}"))
        .exits(0)
        .says("2 graphs: 2 appended.");
    repo.run(&format!("import --graph ../none.json --bundle-dir {ROOT}")).exits(2);
    repo.run("import --graph ../a.json --bundle-dir misspelt").exits(2);
}

const MIGRATE: &str = "import --capture-dir captured --bundle-dir integration-test-bundles";
const VERIFY: &str = "verify --capture-dir captured --bundle-dir integration-test-bundles";

#[test]
fn a_whole_capture_is_placed_and_then_verifies() {
    let repo = Repo::new();
    repo.capture(1, &graph(4), &json!({"seed": 1})).capture(2, &renumbered(&graph(4), &[2, 1, 0]), &json!({"seed": 1}));
    // Two suites with one case name, each with a topology of its own.
    for suite in ["Full/IntegrationGpuA", "Full/IntegrationGpuB"] {
        repo.write_json(&format!("captured/{suite}/Run/Run.json"), &named(suite, 5));
    }
    repo.run(MIGRATE).exits(0).says("4 graphs: 1 appended and 3 in a new sweep.");
    repo.report(VERIFY).passes();
    repo.report("check").finds(&["duplicate-case"]).exits(0);
    assert_eq!(repo.run(&format!("list {ROOT}/full")).stdout.lines().count(), 2);
}

#[test]
fn a_rerun_only_adds() {
    let repo = Repo::new();
    repo.capture(5, &graph(4), &json!({})).run(MIGRATE).exits(0);
    repo.append(with(
        repo.cases(SWEEP).remove(0),
        &[("/id", json!("by_hand")), ("/metadata", json!({"format_version": 1, "seed": 3}))],
    ));
    repo.commit().capture(1, &named("Earlier", 4), &json!({})).run(MIGRATE).exits(0).says("1 already there");
    assert_eq!(repo.test_changes(), [1, 0, 0, 0]);
    repo.capture(5, &graph(9), &json!({})).run(MIGRATE).exits(1).says("REFUSED");
}

#[test]
fn an_unreadable_capture_is_counted_and_stops_the_import() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    let before = repo.capture(1, &graph(5), &json!({})).write(&capture_path(2, "json"), "{").files();
    repo.run(MIGRATE).exits(1).says("Run_2.json").says("1 of 2 graphs cannot be imported");
    assert!(repo.files() == before);
}

#[test]
fn parallel_imports_lose_no_case() {
    let repo = Repo::with_cases(&[case("a", 1)]);
    std::thread::scope(|threads| {
        for rows in 2..26 {
            repo.write_json(&format!("../{rows}.json"), &graph(rows));
            let mut command = repo.command(BINARY, &format!("import --graph ../{rows}.json --bundle-dir {ROOT}"));
            threads.spawn(move || Run::of(&mut command).exits(0));
        }
    });
    assert_eq!((repo.test_changes(), repo.git("status --porcelain --ignored")), ([24, 0, 0, 0], format!("M {SWEEP}")));
}

fn any_graph() -> impl Strategy<Value = Value> {
    let edit = prop::sample::select(vec![
        ("/name", json!("Other")),
        ("/compute_data_type", json!("half")),
        ("/nodes/0/compute_data_type", json!("half")),
        ("/nodes/0/parameters", json!({"pad": [1, 1]})),
        ("/nodes/0/parameters", json!({"pad": null})),
        ("/tensors/0/alignment", json!(32)),
        ("/tensors/0/alignment", json!(64)),
        ("/tensors/1/is_runtime_pass_by_value", json!(true)),
        ("/tensors/0/ragged_offset_tensor_uid", json!(1)),
    ]);
    (1..4_i64, prop::collection::vec(edit, 0..3), Just(vec![0, 1, 2, 7]).prop_shuffle())
        .prop_map(|(rows, edits, uids)| renumbered(&with(graph(rows), &edits), &uids))
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn imports_and_safe_fixes_keep_every_earlier_test(steps in prop::collection::vec((any_graph(), any::<bool>()), 1..7)) {
        let repo = Repo::with_cases(&[case("a", 1)]);
        for (number, (graph, is_imported)) in steps.into_iter().enumerate() {
            if !is_imported {
                repo.write_json(&format!("{ROOT}/quick/Dropped/G{number}.json"), &graph);
            }
            let step = || if is_imported { import(&repo, &graph, "").exits(0) } else { repo.run("check --fix") };
            step();
            let (files, [added, removed, moved, changed]) = (repo.files(), repo.test_changes());
            prop_assert!(added <= 1 && [removed, moved, changed] == [0; 3]);
            step();
            import(&repo, &graph, "").says("DUPLICATE");
            prop_assert!(repo.commit().files() == files);
        }
    }
}

#[test]
fn no_duplicate_slips_past_a_sweep_that_is_emptied_or_excluded() {
    let words = format!("import --strict --graph new.json --bundle-dir {ROOT}");
    for (path, content, cause) in
        [(TEMPLATE, "", "cannot be ruled out"), (".sweeplint.yaml", "exclude: ['**/quick/**']", "DUPLICATE")]
    {
        let repo = Repo::with_cases(&[case("a", 4)]);
        let before = repo.write_json("new.json", &graph(4)).write(path, content).files();
        repo.run(&words).exits(1).says(cause);
        assert_eq!(repo.files(), before);
    }
}

#[test]
fn a_tier_is_not_taken_for_the_root() {
    let repo = Repo::with_cases(&[case("a", 4)]);
    repo.write_json("new.json", &graph(5))
        .run(&format!("import --graph new.json --bundle-dir {ROOT}/quick"))
        .exits(2)
        .says("--tier");
}
