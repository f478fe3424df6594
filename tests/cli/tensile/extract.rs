//! `sweeplint tensile extract`.

use super::{edit, samples};

#[test]
fn the_configs_read_as_reviewed_and_pass_the_check() {
    let repo = samples();
    repo.run("tensile extract -i mapping.yaml -d 0,1 -o my_yaml/out.yml").exits(0).says("no place for `CUCount`");
    insta::assert_snapshot!(["my_yaml/out_0.yml", "my_yaml/out_1.yml"].map(|path| repo.read(path)).join("---\n"));
    assert_eq!(repo.report("check my_yaml").passes().count("files"), 2);
}

#[test]
fn without_the_instruction_the_work_group_is_a_fork() {
    let repo = samples();
    repo.run("tensile extract -i mapping.yaml -d 0 -o out.yaml --skipMI").exits(0);
    let config = repo.read("out.yaml");
    assert!(
        config.contains("    - WorkGroup: [[16, 16, 1]]\n") && !config.contains("Groups") && !config.contains("Matrix")
    );
}

#[test]
fn a_solution_without_exact_sizes_gets_a_placeholder() {
    for (old, new) in [("[1, 2.5]", "[0, 2.5]"), ("GridBased", "Range")] {
        let repo = samples();
        edit(&repo, "mapping.yaml", old, new)
            .run("tensile extract -i mapping.yaml -d 1 -o out.yaml")
            .exits(0)
            .says("placeholder");
        assert!(repo.read("out.yaml").contains("    - ProblemSizes:\n      - Exact: [1, 1, 1, 1]\n"));
    }
}

#[test]
fn the_users_tables_decide_what_is_a_parameter() {
    let repo = samples();
    repo.write(".sweeplint.yaml", "tensile: {defaults: t.yaml}\n");
    repo.write("t.yaml", "logic_to_config: {solution_defaults: {MacroTile0: 0, MacroTile1: null, DepthU: 16}}\n");
    repo.run("tensile extract -i mapping.yaml -d 0 -o out.yaml").exits(0);
    assert!(
        repo.read("out.yaml").contains("ForkParameters:\n    - MacroTile0: [64]\n    - WorkAssignment: [Dynamic]\n")
    );
}

#[test]
fn one_bad_index_or_solution_stops_all_output() {
    let cases = [
        ("", "", "1,2", "use an index from 0 to 1"),
        ("", "", "-1", "out of range"),
        ("MIBlock: [16, 16, 16, 1,", "MIBlock: [16, 16, 16, 4,", "1,0", "mapping.yaml:30:12"),
        ("GEMM", "ConvolutionForward", "0", "convolutions are not supported"),
        ("Solutions:", "Kernels:", "0", "not a library-logic file"),
    ];
    for (old, new, indices, cause) in cases {
        let repo = samples();
        let before = edit(&repo, "mapping.yaml", old, new).files();
        repo.run(&format!("tensile extract -i mapping.yaml -d {indices} -o out.yaml")).exits(1).says(cause);
        assert_eq!(repo.files(), before);
    }
    samples().run("tensile extract -i mapping.yaml -d one -o out.yaml").exits(2).says("integers with commas");
}

#[cfg(unix)]
#[test]
fn a_read_only_output_is_kept() {
    let repo = samples();
    repo.write("out.yaml", "kept").set_mode("out.yaml", 0o444);
    repo.run("tensile extract -i mapping.yaml -d 0 -o out.yaml").exits(2).says("read-only");
    assert_eq!(repo.read("out.yaml"), "kept");
}
