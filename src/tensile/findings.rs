//! What one rule finds in one file, and the fix that serves all of it.

use std::sync::Arc;

use foldhash::HashMap;

use super::Tables;
use super::model::{Logic, Solution};
use crate::document::{Anchor, Document, Node, Syntax, YamlEditor};
use crate::lint::{FileChange, Finding, Fix, Plan, Refusal, Safety, load};

pub struct Findings {
    /// Whether the user has named the rule, which then runs in the dialect where it is off too.
    pub is_requested: bool,
    found: Vec<(Finding, Option<Repair>)>,
}

/// How to mend one finding. Nodes are held by number, so that the document need not be kept.
pub struct Repair {
    safety: Safety,
    edit: Edit,
    done: String,
}

enum Edit {
    Remove(u32),
    Replace(Vec<(u32, String)>),
    /// Whatever named the solution then names its heir.
    DropSolution {
        position: usize,
        heir: Option<usize>,
    },
}

impl Repair {
    pub fn remove(node: Node<'_>, done: String) -> Self {
        Self { safety: Safety::Safe, edit: Edit::Remove(node.number()), done }
    }

    pub fn replace<'a>(values: impl IntoIterator<Item = (Node<'a>, String)>, done: String) -> Self {
        let values = values.into_iter().map(|(node, text)| (node.number(), text));
        Self { safety: Safety::Safe, edit: Edit::Replace(values.collect()), done }
    }

    pub fn drop_solution(solution: &Solution<'_>, heir: Option<&Solution<'_>>) -> Self {
        let (position, heir) = (solution.position, heir.map(|heir| heir.position));
        let done = format!("removed solution {position} and renumbered the rest");
        Self { safety: Safety::Unsafe, edit: Edit::DropSolution { position, heir }, done }
    }
}

impl Findings {
    pub fn new(is_requested: bool) -> Self {
        Self { is_requested, found: Vec::new() }
    }

    pub fn push(&mut self, finding: Finding) {
        self.found.push((finding, None));
    }

    pub fn push_with(&mut self, finding: Finding, repair: impl Into<Option<Repair>>) {
        self.found.push((finding, repair.into()));
    }

    pub fn finish(self, tables: &Arc<Tables>) -> Vec<Finding> {
        let (mut findings, mut fixable, mut repairs) = (Vec::new(), Vec::new(), HashMap::default());
        for (finding, repair) in self.found {
            if let Some(repair) = repair {
                fixable.push((findings.len(), repair.safety));
                repairs.insert(key(&finding), repair);
            }
            findings.push(finding);
        }
        if let Some(first) = findings.first() {
            let tables = Arc::clone(tables);
            let fix = Fix::in_file(&first.primary.at.file, Safety::Safe, move |due| plan(due, &repairs, &tables));
            for (number, safety) in fixable {
                findings[number].fix = Some(Fix { safety, ..fix.clone() });
            }
        }
        findings
    }
}

impl Extend<Finding> for Findings {
    fn extend<T: IntoIterator<Item = Finding>>(&mut self, findings: T) {
        self.found.extend(findings.into_iter().map(|finding| (finding, None)));
    }
}

fn key(finding: &Finding) -> (Anchor, String) {
    (finding.primary.at.anchor, finding.subject.clone())
}

fn plan(due: &[&Finding], repairs: &HashMap<(Anchor, String), Repair>, tables: &Tables) -> Result<Plan, Refusal> {
    let document = load::for_fix(&due[0].primary.at.file, Syntax::PyYaml)?;
    let (mut editor, mut done, mut heirs) = (YamlEditor::new(&document), Vec::new(), HashMap::default());
    for repair in due.iter().filter_map(|finding| repairs.get(&key(finding))) {
        match &repair.edit {
            Edit::Remove(node) => editor.remove(document.node(*node)),
            Edit::Replace(values) => values.iter().for_each(|(node, text)| editor.replace(document.node(*node), text)),
            Edit::DropSolution { position, heir } => drop(heirs.insert(*position, *heir)),
        }
        done.push(repair.done.clone());
    }
    let logic = if heirs.is_empty() { None } else { Logic::of(&document, tables) };
    if let Some(logic) = &logic {
        drop_solutions(logic, &heirs, &mut editor);
    }
    let (content, result) = editor.finish()?;
    if logic.is_some_and(|logic| !selects_alike(&logic, &result)) {
        return Err("a size would then select another kernel".to_owned());
    }
    if result.source() == document.source() {
        return Err("the value is written elsewhere, under an anchor".to_owned());
    }
    Ok(Plan { changes: vec![FileChange::rewrite(document.file(), content)], done })
}

fn drop_solutions(logic: &Logic<'_>, heirs: &HashMap<usize, Option<usize>>, editor: &mut YamlEditor<'_>) {
    let (mut new_positions, mut kept) = (Vec::with_capacity(logic.solutions.len()), 0);
    for solution in &logic.solutions {
        if let Some(heir) = heirs.get(&solution.position) {
            editor.remove(solution.node);
            new_positions.push(heir.and_then(|heir| new_positions.get(heir).copied()).unwrap_or(kept));
            continue;
        }
        // A label that was wrong before is left for its own rule.
        let is_right =
            |label: &Node<'_>| logic.solution_at(*label).is_some_and(|named| named.position == solution.position);
        if let Some(label) =
            solution.stated("SolutionIndex").filter(|label| is_right(label) && kept != solution.position)
        {
            editor.replace(label, kept.to_string());
        }
        new_positions.push(kept);
        kept += 1;
    }
    for reference in logic.references() {
        if let Some(Solution { position, .. }) = logic.solution_at(reference.position)
            && new_positions[*position] != *position
        {
            editor.replace(reference.position, new_positions[*position].to_string());
        }
    }
}

/// Whether everything that names a solution names an equal one in `result`.
fn selects_alike(logic: &Logic<'_>, result: &Document) -> bool {
    let Some(result) = Logic::of(result, logic.tables) else { return false };
    let choices = |logic: &Logic<'_>| -> Vec<Option<u64>> {
        logic.references().map(|reference| Some(logic.solution_at(reference.position)?.digest)).collect()
    };
    choices(logic) == choices(&result)
}
