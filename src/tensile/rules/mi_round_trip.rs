use super::Check;
use crate::document::Node;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Instruction, Logic, Solution};

static RULE: Rule = Rule {
    name: "mi-round-trip",
    level: Level::Error,
    summary: "A solution's matrix-instruction fields disagree",
    finds: "A solution whose nine-value instruction, made of `MIBlock`, `MIWaveTile` and `MIWaveGroup`, does not \
            expand to its `MatrixInstruction`, `MatrixInst*`, `MIWaveTileA` and `B`, `MIBlock` and `WorkGroup`; \
            or whose `EnableMatrixInstruction` contradicts its `MatrixInstruction`.",
    cost: "The kernel is built from other values than were tuned, and tuning it again gives a different one.",
    remedy: "Take the solution from Tensile's output again; these fields cannot be edited one by one.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

const BLOCK_FIELDS: [&str; 6] =
    ["MatrixInstM", "MatrixInstN", "MatrixInstK", "MatrixInstB", "MatrixInstBM", "MatrixInstBN"];

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    findings.extend(logic.solutions.iter().filter_map(in_solution));
}

pub fn in_solution(solution: &Solution<'_>) -> Option<Finding> {
    let is_enabled = solution.get("EnableMatrixInstruction")?.is_truthy();
    if is_enabled != solution.get("MatrixInstruction").is_some_and(Node::is_truthy) {
        let fault =
            if is_enabled { "is on, but there is no instruction" } else { "is off, but there is an instruction" };
        return Some(finding(solution, "EnableMatrixInstruction", fault).label("contradicts `MatrixInstruction`"));
    }
    match is_enabled.then(|| Instruction::of(solution))? {
        Ok(instruction) => against(solution, instruction),
        Err(field) => {
            let fault = format!("is not a list of {} integers", if field == "MIBlock" { 6 } else { 2 });
            Some(finding(solution, field, &fault).label("the instruction is made from this"))
        }
    }
}

/// The first field of `solution` that `instruction` does not expand to.
pub fn against(solution: &Solution<'_>, instruction: Instruction) -> Option<Finding> {
    let (field, expected) = mismatch(solution, instruction)?;
    let stored = solution.get(field).map_or_else(|| "missing".to_owned(), Node::describe);
    let fault = format!("is {stored}, but its instruction `{instruction}` gives {expected}");
    let finding = finding(solution, field, &fault).label(format!("expected {expected}"));
    Some(if field == "MIBlock" {
        finding
    } else {
        finding.related(solution.place_of("MIBlock"), "the instruction starts with this")
    })
}

fn mismatch(solution: &Solution<'_>, instruction: Instruction) -> Option<(&'static str, String)> {
    let block = instruction.block();
    for (field, expected) in [("MIBlock", &block[..]), ("MatrixInstruction", &block[..4])] {
        let is_right = |list: Node<'_>| list.items().map(Node::as_whole).eq(expected.iter().copied().map(Some));
        if !solution.get(field).is_some_and(is_right) {
            return Some((field, format!("`{expected:?}`")));
        }
    }
    let tiles = ["MIWaveTileA", "MIWaveTileB"].into_iter().zip(instruction.wave_tile());
    for (field, expected) in BLOCK_FIELDS.into_iter().zip(block).chain(tiles) {
        if solution.get(field).is_some_and(|stored| stored.as_whole() != Some(expected)) {
            return Some((field, expected.to_string()));
        }
    }
    let widths = match solution.whole("WavefrontSize") {
        // The architecture decides.
        Some(-1) => [64, 32],
        width => [width.unwrap_or(64); 2],
    };
    let threads = widths.map(|width| instruction.wave_group().into_iter().fold(width, i64::saturating_mul));
    let stored = solution.wholes("WorkGroup").map(|[rows, columns]| rows.saturating_mul(columns));
    (!stored.is_some_and(|stored| threads.contains(&stored))).then(|| ("WorkGroup", format!("{} threads", threads[0])))
}

fn finding(solution: &Solution<'_>, field: &str, fault: &str) -> Finding {
    let message = format!(
        "`{field}` of solution {} {fault}, so the kernel that is built is not the one that was tuned",
        solution.position
    );
    RULE.finding(solution.place_of(field), solution.subject(), message)
        .help("take the solution from Tensile's output again; these fields cannot be edited one by one")
}
