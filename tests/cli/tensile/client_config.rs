//! `sweeplint tensile client-config`.

use super::{edit, samples};
use crate::support::*;

/// The values of `key` in the file that `words` give.
fn values(repo: &Repo, words: &str, key: &str) -> Vec<String> {
    repo.run(&format!("tensile client-config -o out.ini {words}")).exits(0);
    repo.read("out.ini")
        .lines()
        .filter_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.to_owned()))
        .collect()
}

#[test]
fn the_file_reads_as_reviewed_whatever_toolchain_is_named() {
    let repo = samples();
    repo.run("tensile client-config tuning.yaml -o new/out.ini -v -p 1 --cxx-compiler hipcc --no-merge-files").exits(0);
    insta::assert_snapshot!(repo.read("new/out.ini"));
}

#[test]
fn flags_override_the_files_with_literals_or_text() {
    let repo = samples();
    edit(&repo, "tuning.yaml", "KernelTime: 1", "Device: 3");
    let cases = [
        ("-d 0", "device-idx", "0"),
        ("-d 1 --global-parameters Device=0x2", "device-idx", "2"),
        ("--library-format yaml", "library-file", "library/TensileLibrary.yaml"),
        ("--global-parameters PerfModelL2ReadHits=1e-5", "perf-l2-read-hits", "1e-05"),
        ("--global-parameters BoundsCheck=True", "bounds-check", "NaN"),
        ("--global-parameters PerformanceMetric='CU'", "performance-metric", "CU"),
        ("--global-parameters LibraryUpdateFile=a=exit(1)", "library-update-file", "a=exit(1)"),
        (
            "--global-parameters SortProblems=True",
            "problem-size",
            "16,16,1,8 16,16,1,16 32,32,1,8 32,32,1,16 64,64,1,8 64,64,1,16 64,64,1,256",
        ),
    ];
    for (flags, key, expected) in cases {
        assert_eq!(values(&repo, &format!("tuning.yaml {flags}"), key).join(" "), expected, "{flags}");
    }
    repo.run("tensile client-config tuning.yaml -o out.ini --global-parameters NumWarmup=1")
        .says("did you mean `NumWarmups`");
}

#[test]
fn parts_are_merged_and_each_distinct_list_is_taken_once() {
    let repo = samples();
    repo.write("sizes.yaml", "- Range: [[4], 0, [1], 2]\n").write("empty.yaml", "GlobalParameters: {}\n");
    let sizes = values(&repo, "tuning.yaml empty.yaml sizes.yaml sizes.yaml --merge-sizes", "problem-size");
    assert_eq!(sizes[5..], ["64,64,1,16", "4,4,1,1", "64,64,1,256"]);
    repo.run("tensile client-config tuning.yaml sizes.yaml -o b.ini")
        .exits(1)
        .says("--merge-sizes")
        .says("sizes.yaml:1:")
        .says("tuning.yaml:14:");
    repo.write("other.yaml", repo.read("tuning.yaml").replace("KernelTime: 1", "KernelTime: 0"));
    repo.run("tensile client-config tuning.yaml other.yaml -o b.ini")
        .exits(1)
        .says("other.yaml:3:15")
        .says("tuning.yaml:3:15");
    assert!(!repo.path("b.ini").exists());
}

#[test]
fn what_is_left_out_is_said() {
    let repo = samples();
    repo.write("tuning.yaml", repo.read("tuning.yaml") + "    - {}\n    - {}\n  - []\n");
    repo.run("tensile client-config tuning.yaml -o out.ini").exits(0).says("1 other problem and 2 other groups");
}

#[test]
fn a_contraction_keeps_its_pads_in_ranges() {
    let repo = Repo::without_git();
    let kind = "OperationType: TensorContraction, DataType: s, NumIndicesC: 2, IndexAssignmentsA: [0, 3, 2], \
                IndexAssignmentsB: [3, 2, 1], MirrorDimsA: [3], ZeroPadB: [[1, 2, 1, -1]]";
    repo.write("type.yaml", format!("ProblemType: {{{kind}}}"));
    repo.write("sizes.yaml", "- Range: [[8]]\n- Exact: {sizes: [1, 2, 3, 4], padEndB: [5]}\n");
    assert_eq!(values(&repo, "type.yaml sizes.yaml", "b-zero-pads"), ["1,2,1,-1", "1,2,1,5"]);
    assert_eq!(values(&repo, "type.yaml sizes.yaml", "problem-identifier"), ["Contraction_kl_AiLk_Blkj_Cij_Dij"]);
}

#[test]
fn bad_input_is_located_and_changes_nothing() {
    let cases = [
        ("GEMM", "ConvolutionForward", "`ConvolutionForward` is a convolution", 7),
        ("DataType: h", "DataType: halve", "did you mean `Half`", 7),
        ("DataType: h", "DataType: b", "types (B, B, B)", 7),
        ("DataType: h", "DataType: h, SetConstStrideA: [[3, 32]]", "fixes that at 32", 14),
        ("AB: 12", "AB: 21", "not a mode", 4),
        ("KernelTime: 1", "BoundsCheck: 9", "not a mode", 3),
        ("4.33.0", "5.0.0", "written for 4.44.0", 2),
        ("[8, 16]", "[8, 0, 16]", "never advances", 15),
        ("[8, 16]", "[8, 2, -1, 16]", "never advances", 15),
        ("[8, 16]", "[16, 8]", "starts above its end", 15),
        ("[8, 16]", "[8], 0, 0, 0, 0, 0", "has 9 values", 15),
        ("[8, 16]", "[1, 1, 9223372036854775807]", "10 million sizes", 15),
        ("1, 256]", "1, x]", "not a list of integers", 14),
        ("Exact", "Exakt", "did you mean `Exact`", 14),
        ("KernelTime: 1", "KernelTime: a: b", "invalid YAML", 3),
    ];
    for (old, new, cause, line) in cases {
        let repo = samples();
        let before = edit(&repo, "tuning.yaml", old, new).write("out.ini", "kept").files();
        repo.run("tensile client-config tuning.yaml -o out.ini")
            .exits(1)
            .says(cause)
            .says(&format!("tuning.yaml:{line}:"));
        assert_eq!(repo.files(), before);
    }
    samples().run("tensile client-config absent.yaml -o out.ini").exits(2).says("does not exist");
    samples().run("tensile client-config tuning.yaml -o tuning.yaml").exits(2).says("is an input");
}
