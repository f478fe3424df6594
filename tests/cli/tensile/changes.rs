//! Only what a change introduces is reported.

use super::{edit, logic, samples, solution, solutions};
use crate::support::*;

#[test]
fn a_size_added_twice_half_a_million_lines_down_is_found() {
    let rows: Vec<_> = (1..=250_000).map(|size| (size, 0)).chain([(7, 1)]).collect();
    let repo = Repo::new();
    let finding = repo
        .write("GridBased/a.yaml", logic(&solutions(&[16, 32]), &rows))
        .staged()
        .finds(&["conflicting-size"])
        .first();
    assert_eq!((&finding["start"]["line"], &finding["related"][0]["start"]["line"]), (&500_013.into(), &25.into()));
    assert_eq!(repo.token(&finding), "[7, 64, 1, 256]");
}

#[test]
fn a_device_added_to_one_of_two_siblings_is_found_once() {
    let (repo, text) = (Repo::new(), logic(&solutions(&[16]), &[(64, 0)]));
    let (equality, grid) = ("lib/Logic/gfx942/Equality/a.yaml", "lib/Logic/gfx942/GridBased/a.yaml");
    repo.write(equality, text.replace("GridBased", "Equality")).write(grid, &text);
    repo.write("other/Logic/gfx942/GridBased/a.yaml", text.replace("74a0", "0049")).commit().report("check").passes();

    edit(&repo, grid, "74a0", "74a0, Device 74a1").stage();
    edit(&repo, equality, "74a0", "74a0, Device 74a1");
    let report = repo.report("check --staged").finds(&["sibling-devices"; 2]).says("Device 74a1");
    assert_eq!(report.each("path"), [equality, grid]);

    repo.git("checkout -q .");
    assert_eq!(repo.commit().report(&format!("check {grid}")).each("path"), [grid]);
    assert_eq!(edit(&repo, grid, "10.5", "11.5").staged().passes().count("existing"), 1);
}

#[test]
fn a_file_moved_under_a_38_cu_folder_must_fit_it() {
    let repo = Repo::new();
    repo.write("gfx942/a.yaml", logic(&[solution(0, 16, "WorkGroupMappingXCC: 4")], &[(64, 0)])).commit();
    let report = repo.rename("gfx942", "gfx942_38cu").staged().finds(&["xcc-mapping"]).exits(1);
    assert_eq!(repo.token(&report.says("use -1, 1 or 2").first()), "4");
}

#[cfg(unix)]
#[test]
fn the_hook_refuses_a_global_that_is_set_twice() {
    let repo = samples();
    repo.commit().install_hook("pre-commit");
    edit(&repo, "tuning.yaml", "  DataInitTypeAB", "  KernelTime: False\n  DataInitTypeAB");
    repo.try_git("commit -a -m twice").exits(1).says("error[conflicting-key]").says("tuning.yaml:4:3");
    edit(&repo, "tuning.yaml", "False", "True").staged().finds(&["duplicate-key"]);
}

#[test]
fn an_allowance_and_an_old_finding_survive_an_inserted_solution() {
    let repo = Repo::new();
    let subject =
        repo.write("a.yaml", logic(&solutions(&[16, 32]), &[(64, 0)])).commit().report("check").first()["subject"]
            .clone();
    repo.write("a.yaml", logic(&solutions(&[8, 16, 32]), &[(32, 0), (64, 1)]));
    assert_eq!(repo.staged().passes().count("existing"), 1);
    repo.write(".sweeplint.yaml", format!("allow:\n  - {{rule: unused-solution, subject: {subject}}}\n"));
    repo.report("check").passes();
    repo.write("a.yaml", logic(&solutions(&[8, 16, 32]), &[(64, 1)]))
        .report("check")
        .finds(&["unused-solution"])
        .says("solution 0");
}

#[test]
fn old_findings_follow_a_move_and_a_rename_but_not_a_copy() {
    let (repo, text) = (Repo::new(), logic(&solutions(&[16, 32]), &[(64, 0), (64, 0)]));
    repo.write("old/a.yaml", &text).commit();
    for path in ["new/a.yaml", "new/b.yml"] {
        repo.git("reset -q --hard");
        assert_eq!(repo.remove("old").write(path, text.replace('\n', "\r\n")).staged().passes().count("existing"), 2);
    }
    repo.write("old/a.yaml", &text).staged().finds(&["unused-solution", "duplicate-size"]);
}

/// Leaves a merge of `ours` and `theirs` in progress, with both sides of each conflict kept.
fn merging(ours: &str, theirs: &str) -> Repo {
    let repo = Repo::new();
    repo.write(".gitattributes", "*.yaml merge=union\n").write("a.yaml", logic(&solutions(&[16]), &[(64, 0)])).commit();
    repo.git("checkout -q -b theirs");
    repo.write("a.yaml", theirs).commit().git("checkout -q main");
    repo.write("a.yaml", ours).commit().git("merge -q --no-commit theirs");
    repo
}

#[test]
fn a_textual_merge_of_two_tunings_is_refused() {
    let tuned = |depth, rows: &[_]| {
        let added = format!("  - DepthU: {depth}\n    SolutionIndex: 1\n    SolutionNameMin: Cijk_MT64x32x{depth}\n");
        logic(&[solution(0, 16, ""), added], rows)
    };
    let repo = merging(&tuned(32, &[(32, 1), (64, 0)]), &tuned(48, &[(64, 0), (128, 1)]));
    let merged = |position| logic(&solutions(&[16, 32, 48]), &[(32, 1), (64, 0), (128, position)]);
    let report = repo.write("a.yaml", merged(1)).staged().finds(&["unused-solution", "row-retargeted"]).exits(1);
    assert_eq!(report.says("write 2 here").each("subject")[1], "[128, 64, 1, 256]");
    repo.write("a.yaml", merged(2)).staged().passes();
}

#[test]
fn a_solution_edited_where_it_stands_retargets_nothing() {
    let edited = |rows: &[_]| logic(&[solution(0, 16, "StaggerU: 4")], rows);
    let repo = merging(&edited(&[(64, 0)]), &logic(&solutions(&[16]), &[(64, 0), (128, 0)]));
    assert_eq!(repo.read("a.yaml"), edited(&[(64, 0), (128, 0)]));
    assert_eq!(repo.staged().passes().count("files"), 1);
}

#[test]
fn a_change_reads_only_the_yaml_that_it_touches() {
    let repo = samples();
    let blob = repo.commit().git("rev-parse HEAD:mapping.yaml");
    repo.remove(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..]));
    edit(&repo, "tuning.yaml", "KernelTime: 1", "KernelTime: 0").git("add tuning.yaml");
    assert_eq!(repo.report("check --staged").passes().count("files"), 1);
}
