use super::Check;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::Config;
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "overridden-parameter",
    level: Level::Warning,
    summary: "A group sets a parameter twice to different values",
    finds: "A name that repeats in a group's common and fork lists, with other values than its previous entry.",
    cost: "The later entry replaces the earlier one, whose values are silently never tried.",
    remedy: "Put all values that should be tried in one entry.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { config, ..Check::of(&RULE) };

fn config(config: Config<'_>, findings: &mut Findings) {
    for (earlier, later) in config.repeated_parameters() {
        let (earlier, later) = (earlier.member, later.member);
        if earlier.value.is_like(later.value) {
            continue;
        }
        let message =
            format!("{} is set twice with different values, so the first entry is silently lost", quote(later.name));
        findings.push(
            RULE.finding(later.key.location(), later.name, message)
                .label(format!("{} wins", later.value.describe()))
                .related(earlier.key.location(), format!("{} is lost", earlier.value.describe()))
                .help("put all values that should be tried in one entry"),
        );
    }
}
