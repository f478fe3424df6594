use foldhash::{HashMap, HashSet};

use super::Check;
use crate::document::{Node, Syntax, flow_text};
use crate::lint::load;
use crate::lint::{Finding, Level, Rule, Runs};
use crate::snapshot::File;
use crate::tensile::Tables;
use crate::tensile::model::{Logic, Row, Solution};

static RULE: Rule = Rule {
    name: "row-retargeted",
    level: Level::Error,
    summary: "A change makes an untouched row select another kernel",
    finds: "In a change: a row that keeps its size, position and speed, while that position now holds another \
            solution that was already there. Git does this when it merges two branches that each append a \
            solution, and so does deleting a solution without renumbering.",
    cost: "The size silently runs a kernel that was tuned for another one.",
    remedy: "Give the row the new position of its solution, or merge the two files with Tensile's merge tool.",
    fix: None,
    runs: Runs::InAChange,
};

pub static CHECK: Check = Check::of(&RULE);

/// The digest of a solution, and of its name.
type Kernel = (u64, Option<u64>);

/// Which solution each row of one version of a file selects.
pub struct Choices {
    solutions: Vec<Kernel>,
    /// The digests of each row's size, position and speed, with that position.
    rows: Vec<([u64; 3], usize)>,
}

impl Choices {
    pub fn of(logic: &Logic<'_>) -> Option<Self> {
        let row = |row: Row<'_>| Some((row.digests(), logic.solution_at(row.position)?.position));
        let rows: Vec<_> = logic.rows().filter_map(row).collect();
        let solution =
            |solution: &Solution<'_>| (solution.digest, solution.stated("SolutionNameMin").map(Node::digest));
        (!rows.is_empty()).then(|| Self { solutions: logic.solutions.iter().map(solution).collect(), rows })
    }

    fn digests(&self) -> HashSet<u64> {
        self.solutions.iter().map(|(digest, _)| *digest).collect()
    }

    /// The rows that `self` and `base` share although their solution was displaced, each with that solution.
    fn displaced_since(&self, base: &Self, in_any_base: &HashSet<u64>) -> Vec<([u64; 3], u64)> {
        let (in_base, in_file) = (base.digests(), self.digests());
        let is_displaced = |(&(before, old_name), &(now, name)): (&Kernel, &Kernel)| {
            // The other parent of a merge may only have edited this solution where it stands.
            let is_edited = !in_base.contains(&now) && !in_file.contains(&before) && name == old_name;
            before != now && in_any_base.contains(&now) && !is_edited
        };
        let displaced: Vec<bool> = base.solutions.iter().zip(&self.solutions).map(is_displaced).collect();
        let rows = base.rows.iter().filter(|(_, position)| displaced.get(*position) == Some(&true));
        rows.map(|(row, position)| (*row, base.solutions[*position].0)).collect()
    }
}

pub fn compare(file: &File, now: &Choices, bases: &[&Choices], tables: &Tables) -> Vec<Finding> {
    let in_any_base: HashSet<u64> = bases.iter().flat_map(|base| base.digests()).collect();
    let mut suspects: HashMap<_, _> = bases.iter().flat_map(|base| now.displaced_since(base, &in_any_base)).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    // A size that selected this kernel before, through any row, has lost nothing.
    let choice = |choices: &Choices, ([size, ..], position): ([u64; 3], usize)| (size, choices.solutions[position].0);
    let earlier: HashSet<_> = bases.iter().flat_map(|base| base.rows.iter().map(|row| choice(base, *row))).collect();
    let changed: HashSet<_> =
        now.rows.iter().filter(|row| !earlier.contains(&choice(now, **row))).map(|row| row.0).collect();
    suspects.retain(|row, _| changed.contains(row));
    // Places are needed this seldom, so the document was not kept.
    let document = if suspects.is_empty() { None } else { load::for_fix(file, Syntax::PyYaml).ok() };
    let Some(logic) = document.as_ref().and_then(|document| Logic::of(document, tables)) else { return Vec::new() };
    let by_digest: HashMap<_, _> = logic.solutions.iter().rev().map(|solution| (solution.digest, solution)).collect();
    let finding = |row: Row<'_>| Some(retargeted(row, by_digest.get(suspects.get(&row.digests())?).copied()));
    logic.rows().filter_map(finding).collect()
}

fn retargeted(row: Row<'_>, tuned: Option<&Solution<'_>>) -> Finding {
    let message = format!(
        "the row for {} is unchanged, but its position now holds another solution, so the size runs a kernel that was \
         not tuned for it",
        row.size.describe()
    );
    let finding = RULE.finding(row.position.location(), flow_text(row.size), message).label("now another kernel");
    match tuned {
        Some(tuned) => finding
            .related(tuned.place_of("SolutionNameMin"), format!("its kernel is now solution {}", tuned.position))
            .help(format!("write {} here, or redo the merge with Tensile's merge tool", tuned.position)),
        None => finding.help("its kernel is no longer in the file; restore that, or remove the row"),
    }
}
