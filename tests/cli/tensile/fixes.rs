//! What `--fix` does to logic files and configs.

use proptest::prelude::*;

use super::{edit, logic, samples, solution, solutions};
use crate::support::*;

#[test]
fn each_fix_mends_its_fixture_once() {
    let safe = "duplicate-size solution-index isa-mismatch duplicate-problem-size duplicate-fork-value duplicate-parameter \
                duplicate-benchmark";
    for rule in safe.split_whitespace().chain(["duplicate-solution", "unused-solution"]) {
        let repo = Repo::new();
        repo.copy_in(&project_path(&format!("fixtures/rules/{rule}/fires")));
        assert_eq!(repo.report("check --fix").count("fixed"), u64::from(safe.contains(rule)), "{rule}");
        repo.report("check --fix --unsafe-fixes").passes();
        let fixed = repo.files();
        assert_eq!(repo.report("check --fix --unsafe-fixes").passes().count("fixed"), 0);
        assert_eq!(repo.files(), fixed);
    }
}

#[test]
fn a_config_keeps_its_comments_and_line_ends() {
    let repo = samples();
    let clean = repo.read("tuning.yaml");
    let faulty = clean
        .replace("  DataInitTypeAB", "  KernelTime: True # again\n  DataInitTypeAB")
        .replace("[16, 32]", "[16, 32, 16] # depths\n        - KernelLanguage: [Assembly]");
    let expected =
        clean.replace("  DataInitTypeAB", "  # again\n  DataInitTypeAB").replace("[16, 32]", "[16, 32] # depths");
    let report = repo.write("tuning.yaml", faulty.replace('\n', "\r\n")).report("check --fix").passes();
    assert_eq!((report.count("fixed"), repo.read("tuning.yaml")), (3, expected.replace('\n', "\r\n")));
}

#[test]
fn a_dropped_solution_hands_its_anchor_on() {
    let (repo, anchor, alias) = (Repo::new(), "ThreadTile: &id001 [4, 4]", "ThreadTile: *id001");
    repo.write(
        "a.yaml",
        logic(&[solution(0, 8, anchor), solution(1, 16, alias), solution(2, 32, alias)], &[(64, 2), (32, 1)]),
    );
    repo.report("check --fix --unsafe-fixes").passes();
    assert_eq!(repo.read("a.yaml"), logic(&[solution(0, 16, anchor), solution(1, 32, alias)], &[(64, 1), (32, 0)]));
}

#[test]
fn range_rules_tile_indices_and_trees_are_renumbered_too() {
    let with_others = |text: String, [range, tile]: [usize; 2]| {
        text.replace("- null\n- null\n", &format!("- - [-1, [[64, {range}]]]\n- TileSelectionIndices: [{tile}]\n"))
    };
    let forest = |depths: &[usize], [fallback, tree]: [usize; 2]| {
        let library = format!("Library:\n- fallback: {fallback}\n  trees: [{{solution: {tree}}}]\n");
        format!("ArchitectureName: gfx90a\n{library}ProblemType: {{}}\nSolutions:\n{}", solutions(depths).concat())
    };
    let repo = Repo::new();
    repo.write("a.yaml", with_others(logic(&solutions(&[4, 8, 16, 32]), &[(64, 1)]), [2, 3]));
    repo.write("b.yaml", forest(&[8, 8, 16], [2, 1])).report("check --fix --unsafe-fixes").passes();
    assert_eq!(repo.read("a.yaml"), with_others(logic(&solutions(&[8, 16, 32]), &[(64, 0)]), [1, 2]));
    assert_eq!(repo.read("b.yaml"), forest(&[8, 16], [1, 0]));
}

#[test]
fn the_traces_of_a_bad_merge_and_of_another_speed_are_not_fixed() {
    let repo = Repo::new();
    repo.write("a.yaml", logic(&[solution(0, 16, ""), solution(0, 32, "")], &[(64, 0), (64, 0)]));
    let before = edit(&repo, "a.yaml", "10.5", "11.5").files();
    let report = repo.report("check --fix").finds(&["unused-solution", "solution-index", "duplicate-size"]);
    assert_eq!(report.each("fix"), ["unsafe", "null", "null"]);
    assert_eq!(repo.files(), before);
}

#[test]
fn a_type_is_mended_in_every_solution_but_a_null_is_left() {
    let file =
        |values: [&str; 2]| logic(&[solution(0, 16, values[0]), solution(1, 32, values[1])], &[(64, 0), (32, 1)]);
    let repo = Repo::new();
    repo.write("a.yaml", file(["BufferLoad: 0\nStaggerU: false", "BufferLoad: 1\nSourceSwap: null"]));
    assert_eq!(repo.report("check --fix --select parameter-type").each("subject"), ["SourceSwap"]);
    assert_eq!(repo.read("a.yaml"), file(["BufferLoad: false\nStaggerU: 0", "BufferLoad: true\nSourceSwap: null"]));
}

#[test]
fn a_change_has_only_its_new_findings_fixed() {
    let repo = Repo::new();
    repo.write("a.yaml", logic(&solutions(&[16]), &[(64, 0), (64, 0)])).commit();
    repo.write("a.yaml", logic(&solutions(&[16]), &[(64, 0), (64, 0), (32, 0), (32, 0)]))
        .stage()
        .run("hook --fix")
        .exits(1);
    assert_eq!(repo.read("a.yaml"), logic(&solutions(&[16]), &[(64, 0), (64, 0), (32, 0)]));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_size_selects_an_equal_solution_after_solutions_are_dropped(
        depths in prop::collection::vec(1..5_usize, 1..8),
        choices in prop::collection::vec(0..8_usize, 1..8),
    ) {
        let rows: Vec<_> = (1..).zip(choices.iter().map(|choice| choice % depths.len())).collect();
        let mut kept: Vec<usize> = Vec::new();
        for depth in &depths {
            if !kept.contains(depth) && rows.iter().any(|(_, position)| depths[*position] == *depth) {
                kept.push(*depth);
            }
        }
        let renumbered = |&(size, position): &(usize, usize)| (size, kept.iter().position(|depth| *depth == depths[position]).unwrap());
        let repo = Repo::without_git();
        repo.write("a.yaml", logic(&solutions(&depths), &rows)).report("check --fix --unsafe-fixes").passes();
        prop_assert_eq!(repo.read("a.yaml"), logic(&solutions(&kept), &rows.iter().map(renumbered).collect::<Vec<_>>()));
    }
}
