//! Real files from ROCm's repositories. They are not shipped, so these tests run only on request:
//! `SWEEPLINT_CORPUS=DIR cargo test -- --ignored`.

use std::path::PathBuf;

use serde_json::json;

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
