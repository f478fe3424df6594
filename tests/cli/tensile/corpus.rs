//! Real files, against the counts of an independent reading and against upstream's own output.

use std::collections::{BTreeMap, BTreeSet};

use crate::corpus::corpus;
use crate::support::*;

fn table(repo: &Repo, path: &str) -> Vec<Vec<String>> {
    repo.read(path).lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

/// The count and the first line of each file and rule.
fn counts(report: &Run) -> BTreeMap<[String; 2], [u64; 2]> {
    let mut counts = BTreeMap::new();
    for finding in report.findings() {
        let key = ["path", "rule"].map(|field| finding[field].as_str().unwrap().to_owned());
        counts.entry(key).or_insert([0, finding["start"]["line"].as_u64().unwrap()])[0] += 1;
    }
    counts
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn the_real_files_have_exactly_their_known_findings() {
    let repo = corpus("tensile");
    let rows = table(&repo, "findings.tsv");
    let expected = |with_off: bool| -> BTreeMap<_, _> {
        let rows = rows.iter().filter(|row| with_off || row[4] != "off");
        rows.map(|row| ([row[0].clone(), row[1].clone()], [2, 3].map(|column| row[column].parse::<u64>().unwrap())))
            .collect()
    };
    let report = repo.report("check logic configs");
    assert_eq!(counts(&report), expected(false));
    for (rule, severity) in report.each("rule").into_iter().zip(report.each("severity")) {
        assert!(rows.iter().any(|row| row[1] == rule && row[4] == severity), "{rule} as {severity}");
    }
    let off = ["conflicting-size", "duplicate-solution-name", "isa-mismatch", "mi-not-canonical"];
    repo.write(".sweeplint.yaml", format!("rules: {{{}: warning}}", off.join(": warning, ")));
    assert_eq!(counts(&repo.report("check logic configs")), expected(true));
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn every_fix_applies_to_the_real_files_and_brings_no_error() {
    let repo = corpus("tensile");
    let report = repo.report("check logic configs --fix --unsafe-fixes");
    assert!(report.count("fixed") > 150 && report.each("fix").iter().all(|fix| fix == "null"));
    assert_eq!(repo.staged().count("errors"), 0);
}

/// Whether mending upstream's fault `id` may change a line.
fn is_mended(id: &str, line: &str) -> bool {
    let starts: &[&str] = match id {
        "C6" => &["library-file="],
        "L2" | "L3" => &["- Exact:", "- ProblemSizes:", "- {}"],
        "L4" => &["DataInitTypeA:", "DataInitTypeB:", "DataInitTypeC:", "DataInitTypeD:"],
        "L5" => &["ActivationType:"],
        "L6" => &["DeviceNames:"],
        _ => &[],
    };
    starts.iter().any(|start| line.trim_start().starts_with(start))
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS"]
fn the_conversions_match_upstream_but_for_its_faults() {
    let repo = corpus("tensile");
    let convert = |case: &[String]| {
        let command = if case[1] == "client-config" { "client-config" } else { "extract" };
        let words = case[2].replace(", ", ",").replace('\'', "").replace("-o ", &format!("-o ours/{}/", case[0]));
        let run = repo.run(&format!("tensile {command} {words}"));
        let written: Vec<String> =
            run.stderr.lines().filter_map(|line| Some(repo.read(line.strip_prefix("Wrote ")?))).collect();
        (run, written)
    };
    let cases = table(&repo, "expected/cases.tsv");
    let named = |name: &str| convert(cases.iter().find(|case| case[0] == name).unwrap()).1;
    for case in &cases {
        let ((run, written), faults) = (convert(case), case[7].split(',').collect::<BTreeSet<_>>());
        if case[4] == "refused" || case[0] == "ini-convolution" || faults.contains("C7") || faults.contains("L7") {
            run.exits(1);
            assert!(!repo.path(&format!("ours/{}", case[0])).exists());
            continue;
        }
        run.exits(0);
        let expected: Vec<String> = match case[0].as_str() {
            "cfg-mapping-form" => named("cfg-mapping-form-source"),
            _ if case[4] == "crash" => continue,
            // Upstream's second file replaces its first.
            "cfg-output-name-yml" => named("cfg-output-dir-has-yaml"),
            _ => case[5].split(',').map(|path| repo.read(path)).collect(),
        };
        assert_eq!(written.len(), expected.len(), "{}", case[0]);
        for (ours, theirs) in written.iter().zip(&expected) {
            let kept = |text: &str| -> Vec<String> {
                let lines = text.split_inclusive('\n').filter(|line| !faults.iter().any(|id| is_mended(id, line)));
                lines.map(str::to_owned).collect()
            };
            let (ours, mut theirs) = (kept(ours), kept(theirs));
            if faults.contains("C4") {
                // Upstream has the last list of sizes twice.
                let end = theirs.iter().position(|line| line.starts_with("device-idx")).unwrap();
                let surplus = theirs.len() - ours.len();
                let copy: Vec<String> = theirs.drain(end - surplus..end).collect();
                assert!(surplus > 0 && theirs[..end - surplus].ends_with(&copy));
            }
            assert_eq!(ours, theirs, "{}", case[0]);
        }
    }
    assert!(repo.report("check ours").passes().count("files") > 20);
}
