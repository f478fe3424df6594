use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::Logic;
use crate::wording::series;

static RULE: Rule = Rule {
    name: "xcc-mapping",
    level: Level::Error,
    summary: "A work-group mapping does not fit the folder's CU count",
    finds: "Below a folder whose name ends in `_<N>cu`, a `WorkGroupMappingXCC` that is neither -1 nor a power \
            of two that divides N.",
    cost: "The library rejects the solution on that hardware at run time, so its sizes lose their kernel.",
    remedy: "Use -1, or a power of two that divides the CU count.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

const FIELD: &str = "WorkGroupMappingXCC";

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let Some(units) = logic.document.file().path().rsplit('/').skip(1).find_map(compute_units) else { return };
    let largest = 1 << units.trailing_zeros();
    let fits =
        |value: i64| value == -1 || u64::try_from(value).is_ok_and(|value| value.is_power_of_two() && value <= largest);
    for solution in &logic.solutions {
        let Some(value) = solution.get(FIELD).filter(|value| !value.as_whole().is_some_and(fits)) else { continue };
        let message = format!(
            "`{FIELD}` of solution {} is {}, which is not a power of two that divides this folder's {units} CUs, so the \
             library rejects the kernel at run time",
            solution.position,
            value.describe()
        );
        let choices = (0..=units.trailing_zeros()).map(|power| (1_u64 << power).to_string());
        findings.push(
            RULE.finding(solution.place_of(FIELD), solution.subject(), message)
                .label(format!("does not fit {units} CUs"))
                .help(format!("use {}", series(std::iter::once("-1".to_owned()).chain(choices), "or"))),
        );
    }
}

fn compute_units(folder: &str) -> Option<u32> {
    folder.rsplit_once('_')?.1.to_ascii_lowercase().strip_suffix("cu")?.parse().ok().filter(|units| *units > 0)
}
