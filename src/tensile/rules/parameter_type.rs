use indexmap::IndexMap;

use super::Check;
use crate::document::Node;
use crate::lint::{Level, Rule, Runs};
use crate::tensile::findings::{Findings, Repair};
use crate::tensile::model::Logic;
use crate::wording::{count, quote};

static RULE: Rule = Rule {
    name: "parameter-type",
    level: Level::Off,
    summary: "A parameter's type is not that of its default",
    finds: "A boolean, integer, float or null in a logic file where the parameter's default has another of the \
            first three types; once for each file and key. Older files are full of these. Solutions in Tensile's \
            own dialect are checked only against your own tables.",
    cost: "Newer tensilelite refuses the file.",
    remedy: "Write the value in the type of its default.",
    fix: Some("Rewrites each `0`, `1`, `true` and `false` of the key as the equal value of the right type. Safe."),
    runs: Runs::Always,
};

pub static CHECK: Check = Check { logic, ..Check::of(&RULE) };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Boolean,
    Integer,
    Float,
}

impl Kind {
    fn of(value: Node<'_>) -> Option<Self> {
        let number = || value.as_int().map(|_| Self::Integer).or(value.as_float().map(|_| Self::Float));
        value.as_bool().map(|_| Self::Boolean).or_else(number)
    }

    fn title(self) -> &'static str {
        match self {
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Float => "a float",
        }
    }

    /// The value in this type, if it is one of the two that every type has.
    fn spell(self, value: Node<'_>) -> Option<&'static str> {
        let spellings = match self {
            Self::Boolean => ["false", "true"],
            Self::Integer => ["0", "1"],
            Self::Float => ["0.0", "1.0"],
        };
        spellings.get(usize::try_from(value.as_whole()?).ok()?).copied()
    }
}

fn logic(logic: &Logic<'_>, findings: &mut Findings) {
    let mut faults: IndexMap<&str, Vec<(Node<'_>, Kind)>> = IndexMap::new();
    let copies = logic.solutions.iter().filter_map(|solution| solution.stated("ProblemType"));
    let problem_types = std::iter::once(logic.header).chain(copies).flat_map(Node::members);
    let problem_types = problem_types.map(|member| (member, logic.problem_type_defaults().get(member.name)));
    let parameters = logic.tabled_solutions().iter().flat_map(|solution| solution.node.members());
    for (member, default) in problem_types.chain(parameters.map(|member| (member, logic.default_of(member.name)))) {
        if let Some(expected) = default.and_then(Kind::of)
            && Kind::of(member.value).map_or(member.value.is_null(), |kind| kind != expected)
        {
            faults.entry(member.name).or_default().push((member.value, expected));
        }
    }
    for (name, values) in faults {
        let (first, expected) = values[0];
        let places =
            if values.len() > 1 { format!(" ({} in this file)", count(values.len(), "place")) } else { String::new() };
        let message = format!(
            "{} is {} where {} belongs{places}, which newer tensilelite refuses",
            quote(name),
            first.describe(),
            expected.title()
        );
        let help = expected
            .spell(first)
            .map_or_else(|| format!("write {}", expected.title()), |text| format!("write `{text}`"));
        let finding =
            RULE.finding(first.location(), name, message).label(format!("not {}", expected.title())).help(help);
        let edits: Vec<_> =
            values.iter().filter_map(|(value, kind)| Some((*value, kind.spell(*value)?.to_owned()))).collect();
        let done = format!("made {} {} in {}", quote(name), expected.title(), count(edits.len(), "place"));
        findings.push_with(finding, (!edits.is_empty()).then(|| Repair::replace(edits, done)));
    }
}
