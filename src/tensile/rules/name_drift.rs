use super::Check;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Logic, Solution};
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "name-drift",
    level: Level::Warning,
    summary: "A solution's name gives another tile than it has",
    finds: "A `SolutionNameMin` whose `_MT<a>x<b>x<c>` is not `MacroTile0`, `MacroTile1` and `DepthU`. Custom \
            kernels are passed over.",
    cost: "Logs and profiles name a kernel that is not the one that ran. Most often a value was edited by hand.",
    remedy: "Let Tensile name the solution again, or undo the edit.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

const FIELDS: [&str; 3] = ["MacroTile0", "MacroTile1", "DepthU"];

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    findings.extend(logic.solutions.iter().filter(|solution| !solution.is_custom()).filter_map(in_solution));
}

fn in_solution(solution: &Solution<'_>) -> Option<Finding> {
    let name = solution.name()?;
    let (tile, named) = name.split('_').skip(1).find_map(|part| Some((part, tile(part)?)))?;
    let (field, stored) = FIELDS
        .into_iter()
        .zip(named)
        .find_map(|(field, named)| Some((field, solution.whole(field).filter(|stored| *stored != named)?)))?;
    let message = format!(
        "solution {} is named {}, but its `{field}` is {stored}, so logs name another kernel than the one that runs",
        solution.position,
        quote(tile)
    );
    Some(
        RULE.finding(solution.place_of("SolutionNameMin"), name, message)
            .label(format!("says {}", quote(tile)))
            .related(solution.place_of(field), "the real value")
            .help("let Tensile name the solution again, or undo the edit"),
    )
}

fn tile(part: &str) -> Option<[i64; 3]> {
    let mut sides = part.strip_prefix("MT")?.split('x').map(str::parse);
    Some([sides.next()?.ok()?, sides.next()?.ok()?, sides.next()?.ok()?])
}
