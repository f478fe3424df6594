//! Real files from ROCm's repositories. They are not shipped, so these tests run only on request:
//! `SWEEPLINT_CORPUS=DIR cargo test -- --ignored`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

pub fn corpus(family: &str) -> Repo {
    let folder = PathBuf::from(std::env::var_os("SWEEPLINT_CORPUS").expect("SWEEPLINT_CORPUS names the corpus"));
    let repo = Repo::new();
    repo.copy_in(&folder.join(family)).commit();
    repo
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn the_real_bundles_have_exactly_their_known_faults() {
    let report = corpus("hipdnn").report("check").exits(1);
    let (rules, severities, paths) = (report.each("rule"), report.each("severity"), report.each("path"));
    let found: Vec<String> =
        (0..rules.len()).map(|n| format!("{} {} {}", severities[n], rules[n], &paths[n][ROOT.len() + 1..])).collect();
    assert_eq!(
        found,
        [
            "error yaml-syntax quick/BatchnormFwdInference/Inference/golden/large_fp32_nchw/tensors.dvc",
            "error yaml-syntax quick/BatchnormFwdInference/Inference/golden/small_fp32_nchw/tensors.dvc",
            "warning duplicate-case quick/RMSNorm/Variant2/sweep.json",
            "warning uid-order quick/SdpaFwd/bhsd/bf16/hd128_causal_group/Small/Small.json",
            "warning uid-order standard/Gfx950ConvFwdBias/Smoke/graph.template.json",
        ]
    );
    report.says("`2_1_1_1_bfp16_nchw_c6f282_2` is the same test as case `2_1_1_1_bfp16_nchw_c6f282`");
}

#[cfg(unix)]
#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn the_hook_refuses_a_bad_case_in_every_real_sweep_and_nothing_else() {
    let repo = corpus("hipdnn");
    repo.install_hook("pre-commit").write("README", "").stage().try_git("commit -m unrelated").exits(0);
    for path in repo.files().keys().filter(|path| path.ends_with("/sweep.json")) {
        let mut sweep = repo.read_json(path);
        repo.write(path, sweep.to_string()).try_git("commit -a -m minify").exits(0);

        let copy = with(sweep["cases"][0].clone(), &[("/id", json!("a_copy"))]);
        sweep["cases"].as_array_mut().unwrap().insert(0, copy);
        repo.write_json(path, &sweep)
            .try_git("commit -a -m copy")
            .exits(1)
            .says("error[duplicate-case]")
            .says("\"id\": \"a_copy\"");
        repo.write_json(path, &without(sweep, "/cases/0/values/tensors/0/dims"));
        repo.try_git("commit -a -m unexpandable").exits(1).says("error[round-trip]").says("case `a_copy`");
        repo.git("checkout -q .");
    }
}

/// Saves every real test as a single graph under other UIDs, and returns the flags that name them all.
fn scrambled_copies(repo: &Repo) -> String {
    let tests = repo.report("list").json()["tests"].as_array().unwrap().clone();
    let uids: Vec<i64> = (0..64).map(|uid| (uid * 37 + 11) % 64).collect();
    let scramble = |uid: &str| uids[uid.parse::<usize>().unwrap()];
    let save = |(number, test): (usize, &Value)| {
        let (path, id) = (test["path"].as_str().unwrap(), test["id"].as_str().unwrap());
        let (graph, metadata) = if path.ends_with("/sweep.json") {
            let case = repo.cases(path).into_iter().find(|case| case["id"] == id).unwrap();
            (repo.run(&format!("show {path} {id}")).json(), case["metadata"].clone())
        } else {
            (repo.read_json(path), repo.read_json(&path.replace(".json", ".meta.json")))
        };
        let mut metadata = renumbered(&metadata, &uids);
        if let Some(Value::Object(inputs)) = metadata.get_mut("inputs") {
            *inputs = inputs.iter().map(|(uid, fill)| (scramble(uid).to_string(), fill.clone())).collect();
        }
        for alias in metadata.get_mut("aliases").and_then(Value::as_array_mut).into_iter().flatten() {
            alias["of"] = json!(scramble(&alias["of"].to_string()));
        }
        repo.write_json(&format!("../{number}.json"), &renumbered(&graph, &uids))
            .write_json(&format!("../{number}.meta.json"), &metadata);
        format!("--graph ../{number}.json ")
    };
    tests.iter().enumerate().map(save).collect()
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn every_real_test_is_known_again_under_other_uids() {
    let repo = corpus("hipdnn");
    let import = format!("import {} --bundle-dir {ROOT}", scrambled_copies(&repo));
    repo.run(&import).exits(0).says("63 graphs: 63 already there.");
    assert_eq!(repo.git("status --porcelain --ignored"), "");

    // The hashes in real ids are upstream's own, and a forced copy gets the same with a counter.
    let forced = repo.run(&format!("{import} --force --dry-run"));
    forced.says("'2_16_8_8_nchw_6513b8_2'").says("'2_1_1_1_nchw_c6f282_3'");

    repo.remove(ROOT).run(&import).exits(0).says("1 already there");
    repo.run(&import).says("63 graphs: 63 already there.");
    assert_eq!(repo.report("check").passes().count("cases"), 62);
    // Three real tests have golden data, which an import does not carry, and one is a duplicate.
    let [added, removed, moved, changed] = repo.test_changes();
    assert_eq!((added + changed, removed + changed), (3, 4), "{moved} moved");
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn fixing_the_real_bundles_changes_no_test() {
    let repo = corpus("hipdnn");
    assert_eq!(
        repo.report("check --fix --unsafe-fixes --ignore duplicate-case").finds(&["yaml-syntax"; 2]).count("fixed"),
        2
    );
    assert_eq!(repo.test_changes(), [0; 4]);
}
