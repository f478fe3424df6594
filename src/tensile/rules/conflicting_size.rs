use super::Check;
use crate::document::flow_text;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Dialect, Logic};

static RULE: Rule = Rule {
    name: "conflicting-size",
    level: Level::Warning,
    summary: "One size selects two solutions",
    finds: "A row whose size earlier rows give to other solutions. In Tensile's own dialect, where the faster \
            row wins by design, it runs only if `--select` or `rules` names it.",
    cost: "Only one of the rows takes effect, and tensilelite's merge tool drops the other.",
    remedy: "Keep the row of the faster solution.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    if logic.dialect == Dialect::Tensile && !findings.is_requested {
        return;
    }
    for repeat in logic.size_repeats().iter().filter(|repeat| !repeat.has_same_position) {
        let (row, earlier) = (repeat.row, repeat.earlier);
        let message =
            format!("the size {} selects two solutions, so one of the tunings has no effect", row.size.describe());
        findings.push(
            RULE.finding(row.size.location(), flow_text(row.size), message)
                .label(format!("selects solution {}", row.position.describe()))
                .related(earlier.size.location(), format!("selects solution {}", earlier.position.describe()))
                .help("keep the row of the faster solution"),
        );
    }
}
