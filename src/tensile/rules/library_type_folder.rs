use super::Check;
use crate::document::{Location, Node};
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::Findings;
use crate::tensile::model::Logic;
use crate::wording::quote;

static RULE: Rule = Rule {
    name: "library-type-folder",
    level: Level::Warning,
    summary: "A logic file is in the folder of another library type",
    finds: "A logic file below a folder named `Equality`, `GridBased` or `FreeSize`, in any case, whose library \
            type or distance is another.",
    cost: "The file's own word counts, so its sizes are matched in another way than its folder says.",
    remedy: "Correct the type, or move the file.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

/// The library type that a folder is named after.
pub fn named_by(folder: &str) -> Option<&'static str> {
    ["Equality", "GridBased", "FreeSize"].into_iter().find(|name| name.eq_ignore_ascii_case(folder))
}

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let Some(expected) = logic.document.file().path().rsplit('/').skip(1).find_map(named_by) else { return };
    let (actual, stated) = logic.library_type();
    if actual != expected {
        let message = format!(
            "this file is {} but lies in a folder for `{expected}`, so its sizes are not matched as the folder says",
            quote(actual)
        );
        let at = stated.map_or_else(|| Location::of_file(logic.document.file()), Node::location);
        findings.push(
            RULE.finding(at, format!("{actual} in {expected}"), message)
                .label(format!("expected `{expected}`"))
                .help(format!("make the library type `{expected}`, or move the file")),
        );
    }
}
