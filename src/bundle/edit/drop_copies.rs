//! Removes tests that repeat others, with their claims and their golden pointers.

use foldhash::HashSet;

use super::confirm;
use crate::bundle::layout::Layout;
use crate::bundle::model::{Bundle, Golden};
use crate::bundle::summary::{Reading, Summary};
use crate::document::{Document, Editor, Node};
use crate::lint::{FileChange, Outcome, Refusal};

/// The changes that take the tests with these `ids` out of the bundle.
pub fn plan(layout: &Layout, ids: &HashSet<&str>) -> Result<Vec<FileChange>, Refusal> {
    let before = Summary::of(layout, Reading::default());
    if !before.is_whole {
        return Err("the bundle has other faults to mend first".to_owned());
    }
    if before.tests.iter().all(|test| ids.contains(&*test.id)) {
        return Ok(layout.files().map(FileChange::remove).collect());
    }
    let bundle = Bundle::load(layout, true, &mut Outcome::default());
    let (Some(sweep), Some(cases)) = (&bundle.sweep, bundle.cases()) else {
        return Err("the sweep has changed".to_owned());
    };
    let is_dropped = |id: Node<'_>| id.as_str().is_some_and(|id| ids.contains(id));
    let mut editor = Editor::new(sweep);
    editor.remove_parts(cases, |case| case.get("id").is_some_and(is_dropped));
    let mut changes = vec![FileChange::rewrite(sweep.file(), editor.finish())];

    match (&layout.support, &bundle.support) {
        (Some(file), Some(support)) => changes.push(FileChange::rewrite(file, without_claims(support, is_dropped))),
        (Some(_), None) => return Err("`support.json` cannot be parsed".to_owned()),
        (None, _) => {}
    }
    let pointers = |dropped: bool| -> HashSet<&str> {
        let cases = bundle.named_cases().filter(|(_, id, _)| is_dropped(*id) == dropped);
        cases.filter_map(|(case, ..)| Some(Golden::of_case(case, &bundle)?.pointer.file()?.path())).collect()
    };
    let (released, still_used) = (pointers(true), pointers(false));
    let unused =
        layout.pointers.iter().filter(|file| released.contains(file.path()) && !still_used.contains(file.path()));
    changes.extend(unused.map(FileChange::remove));
    confirm(layout, &changes, before.identities().filter(|(id, _)| !ids.contains(id)))?;
    Ok(changes)
}

/// A group or an engine that is left with nothing goes too.
fn without_claims(support: &Document, is_dropped: impl Fn(Node<'_>) -> bool + Copy) -> String {
    let is_emptied =
        |list: Node<'_>, goes: &dyn Fn(Node<'_>) -> bool| list.len() > 0 && list.is_list() && list.items().all(goes);
    let group_goes = |group: Node<'_>| group.get("cases").is_some_and(|cases| is_emptied(cases, &is_dropped));
    let mut editor = Editor::new(support);
    if let Some(engines) = support.root().get("claims").filter(|engines| engines.len() > 0) {
        editor.remove_parts(engines, |groups| is_emptied(groups, &group_goes));
        for groups in engines.members().map(|engine| engine.value).filter(|groups| groups.len() > 0) {
            editor.remove_parts(groups, group_goes);
            for cases in groups.items().filter_map(|group| group.get("cases")).filter(|cases| cases.len() > 0) {
                editor.remove_parts(cases, is_dropped);
            }
        }
    }
    editor.finish()
}
