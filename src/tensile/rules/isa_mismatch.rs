use super::Check;
use crate::document::Node;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::{Logic, integers};

static RULE: Rule = Rule {
    name: "isa-mismatch",
    level: Level::Off,
    summary: "A solution's `ISA` is not its file's architecture",
    finds: "An assembly solution whose `ISA` is not the architecture of its file. `[9, 0, 10]` is gfx90a.",
    cost: "None at run time, since the loader overwrites it. It shows that the solution was tuned on other \
           hardware.",
    remedy: "Write the file's architecture, or tune the solution on it.",
    fix: Some("Writes the file's architecture. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let Some(architecture) = logic.architecture() else { return };
    let Some(expected) = architecture.as_str().and_then(isa) else { return };
    for solution in &logic.solutions {
        let is_assembly = solution.get("KernelLanguage").and_then(Node::as_str) == Some("Assembly");
        let is_wrong = |stored: &Node<'_>| is_assembly && integers(*stored).is_none_or(|stored| stored != expected);
        let Some(stored) = solution.stated("ISA").filter(is_wrong) else { continue };
        let message = format!(
            "solution {} has the `ISA` {} in a file for {}, so it was likely tuned on other hardware",
            solution.position,
            stored.describe(),
            architecture.describe()
        );
        let finding = RULE
            .finding(stored.location(), solution.subject(), message)
            .label(format!("expected `{expected:?}`"))
            .related(architecture.location(), "the file's architecture")
            .help(format!("write `{expected:?}`, or tune the solution on this architecture"));
        let done = format!("set the `ISA` of solution {} to `{expected:?}`", solution.position);
        findings.push_with(finding, Repair::replace([(stored, format!("{expected:?}"))], done));
    }
}

/// The last two characters are hexadecimal digits of their own.
fn isa(architecture: &str) -> Option<[i64; 3]> {
    let digits = architecture.strip_prefix("gfx")?.split([':', '-', '_']).next()?;
    let (major, rest) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
    let rest = i64::from_str_radix(rest, 16).ok()?;
    Some([major.parse().ok()?, rest / 16, rest % 16])
}
