use foldhash::HashSet;

use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::{Logic, Solution};
use crate::wording::{nearest, quote};

static RULE: Rule = Rule {
    name: "unknown-parameter",
    level: Level::Off,
    summary: "A solution has a key that no table knows",
    finds: "A key of a solution that is in no table and not in the file's `DefaultSolution`; once for each file \
            and key. The built-in tables list no derived keys, so this is for use with your own under \
            `tensile.defaults`.",
    cost: "A retired or misspelt parameter has no effect, or stops a newer loader.",
    remedy: "Remove the key or correct its spelling. If it is valid, add it to your tables.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let mut seen = HashSet::default();
    for member in logic.tabled_solutions().iter().flat_map(|solution| solution.node.members()) {
        let name = member.name;
        let is_known = || {
            logic.default_of(name).or_else(|| logic.problem_type_defaults().get(name)).is_some()
                || Solution::is_label(name)
                || name == "ProblemType"
        };
        if !seen.insert(name) || is_known() {
            continue;
        }
        let mut names: Vec<&str> = logic.tables.solution.names().collect();
        names.sort_unstable();
        let guess = nearest(name, names).filter(|known| strsim::levenshtein(name, known) <= 2);
        let guess = guess.map(|known| format!("did you mean `{known}`? Otherwise ")).unwrap_or_default();
        findings.push(
            RULE.finding(
                member.key.location(),
                name,
                format!("no table knows {}, so it may be retired or misspelt", quote(name)),
            )
            .label("unknown")
            .help(format!("{guess}remove it, or add it to the tables of `tensile.defaults`")),
        );
    }
}
