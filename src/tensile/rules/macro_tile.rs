use super::Check;
use crate::document::Node;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Instruction, Logic, Solution};

static RULE: Rule = Rule {
    name: "macro-tile",
    level: Level::Error,
    summary: "A solution's macro tile is not what its parts give",
    finds: "A `MacroTile0` or `MacroTile1` that is not the product of the instruction, wave tile and wave group \
            or, without an instruction, of `ThreadTile` and `WorkGroup`. Custom kernels are passed over.",
    cost: "Kernels are chosen and launched for one tile, and compute another.",
    remedy: "Take the solution from Tensile's output again, or undo the edit to one of these fields.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    findings.extend(logic.solutions.iter().filter(|solution| !solution.is_custom()).filter_map(in_solution));
}

fn in_solution(solution: &Solution<'_>) -> Option<Finding> {
    let (factors, sources) =
        if Instruction::is_enabled(solution) || solution.get("MatrixInstruction").is_some_and(Node::is_truthy) {
            let (instruction, block) = (Instruction::of(solution).ok()?, solution.wholes::<6>("MIBlock")?);
            let (tile, group) = (instruction.wave_tile(), instruction.wave_group());
            (
                [0, 1].map(|side| [block[side], block[4 + side], tile[side], group[side]]),
                ["MIWaveTile", "the instruction and its waves"],
            )
        } else {
            let (tile, group) = (solution.wholes::<2>("ThreadTile")?, solution.wholes::<2>("WorkGroup")?);
            ([0, 1].map(|side| [tile[side], group[side], 1, 1]), ["ThreadTile", "`ThreadTile` and `WorkGroup`"])
        };
    let products = factors.map(|factors| factors.into_iter().fold(1, i64::saturating_mul));
    let (field, stored, expected) =
        ["MacroTile0", "MacroTile1"].into_iter().zip(products).find_map(|(field, expected)| {
            Some((field, solution.get(field).filter(|stored| stored.as_whole() != Some(expected))?, expected))
        })?;
    let [source, source_words] = sources;
    let message = format!(
        "`{field}` of solution {} is {}, but {source_words} give {expected}, so the kernel is chosen for a tile that it \
         does not compute",
        solution.position,
        stored.describe()
    );
    Some(
        RULE.finding(solution.place_of(field), solution.subject(), message)
            .label(format!("expected {expected}"))
            .related(solution.place_of(source), "one of its factors")
            .help("take the solution from Tensile's output again, or undo the edit to one of these fields"),
    )
}
