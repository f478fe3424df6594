//! What the family's fixes share: edit the entries of one file, and prove that nothing else changed.

use std::sync::Arc;

use serde_json::Value;

use super::layout::Kind;
use super::pair::Pair;
use crate::document::{Editor, Node, Syntax};
use crate::lint::{FileChange, Finding, Fix, Plan, Refusal, Safety, Site, load};
use crate::snapshot::path;

/// The entries of a file, while a fix changes them.
pub struct Edit<'a> {
    /// The list or object that holds them.
    pub body: Node<'a>,
    pub editor: Editor<'a>,
    /// What `body` must read as afterwards.
    pub expected: &'a mut Value,
}

/// A fix to the file of this `kind`. `change` returns a line for each finding on what it did.
pub fn fix(
    pair: &Pair,
    kind: Kind,
    safety: Safety,
    change: impl Fn(&mut Edit<'_>, &[&Finding]) -> Result<Vec<String>, Refusal> + Send + Sync + 'static,
) -> Option<Fix> {
    let file = pair.side(kind)?.slot.file.clone()?;
    let edited = file.clone();
    let planner = move |findings: &[&Finding]| {
        let document = load::for_fix(&edited, Syntax::Json)?;
        let mut expected = document.root().to_json();
        let key = kind.body_key();
        let (body, entries) = document.root().get(key).zip(expected.get_mut(key)).ok_or("the file has changed")?;
        let mut edit = Edit { body, editor: Editor::new(&document), expected: entries };
        let done = change(&mut edit, findings)?;
        let rewrite = FileChange::rewrite(&edited, edit.editor.finish());
        let result = rewrite.after.as_ref().map(|file| load::for_fix(file, Syntax::Json)).transpose()?;
        if result.is_none_or(|result| result.root().to_json() != expected) {
            return Err("that would change more of the file than it should".to_owned());
        }
        Ok(Plan { changes: vec![rewrite], done })
    };
    // Unstaged edits in either file leave both alone.
    let files = pair.sides.iter().map(|side| (side.slot.path.clone(), side.slot.file.clone())).collect();
    let site = Arc::new(Site { home: path::parent(file.path()).to_owned(), files });
    Some(Fix { site, ..Fix::in_file(&file, safety, planner) })
}
