//! Tensile's logic files and configs.

mod changes;
mod client_config;
mod corpus;
mod extract;
mod files;
mod fixes;

use std::fmt::Write;

use crate::support::{Repo, project_path};

/// A solution that its `depth` tells from others. `more` holds further entries, one on each line.
fn solution(index: usize, depth: usize, more: &str) -> String {
    let mut text =
        format!("  - SolutionIndex: {index}\n    SolutionNameMin: Cijk_MT64x32x{depth}\n    DepthU: {depth}\n");
    for line in more.lines() {
        writeln!(text, "    {line}").unwrap();
    }
    text
}

/// A `GridBased` tensilelite file. Each row is the first value of a size, with a position.
fn logic(solutions: &[String], rows: &[(usize, usize)]) -> String {
    let mut table = String::new();
    for (size, position) in rows {
        writeln!(table, "  - - [{size}, 64, 1, 256]\n    - [{position}, 10.5]").unwrap();
    }
    format!(
        "- {{MinimumRequiredVersion: 4.33.0}}\n- aquavanjaram\n- gfx942\n- [Device 74a0]\n\
         - {{OperationType: GEMM, Batched: true, DataType: 4, TotalIndices: 4, UseBias: 0}}\n\
         -{}- [2, 3, 0, 1]\n-{}- null\n- null\n- DeviceEfficiency\n- GridBased\n",
        &solutions.concat()[1..],
        &table[1..]
    )
}

/// Solutions with these depths, each labelled with its position.
fn solutions(depths: &[usize]) -> Vec<String> {
    depths.iter().enumerate().map(|(index, depth)| solution(index, *depth, "")).collect()
}

/// A folder with `tuning.yaml`, a config, and `mapping.yaml`, a logic file in mapping form.
fn samples() -> Repo {
    let repo = Repo::new();
    repo.copy_in(&project_path("fixtures/tensile"));
    repo
}

fn edit<'r>(repo: &'r Repo, path: &str, old: &str, new: &str) -> &'r Repo {
    let text = repo.read(path);
    assert!(text.contains(old), "no {old:?} in {text}");
    repo.write(path, text.replacen(old, new, 1))
}
