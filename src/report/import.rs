//! What `import` did to each graph. The lines are those of upstream's script, which others may search for.

use super::{Frame, escape};
use crate::bundle::commands::import::{Action, Placement, Source};
use crate::snapshot::path::parent;
use crate::wording::{count, series};

/// `is_written` is false for a dry run, and for a run that was refused.
pub fn render(sources: &[Source], placements: &[Placement], frame: &Frame, is_written: bool) -> String {
    let mut lines = Vec::new();
    let tense = |done: &'static str, planned: &'static str| if is_written { done } else { planned };
    for (source, Placement { duplicate_of, action }) in sources.iter().zip(placements) {
        lines.push(frame.display(&source.path));
        lines.push(format!("  skeleton hash: {}", source.skeleton));
        lines.push(format!("  operation:     {}", source.operation));
        lines.extend(duplicate_of.iter().map(|(path, id)| format!("  DUPLICATE of {}:{id}", frame.display(path))));
        if let Action::Appended(_, placeholders) = action {
            let verb = tense("widened", "would widen");
            lines.extend(placeholders.iter().map(|path| format!("  {verb} the template with ${{case.{path}}}")));
        }
        lines.push(match action {
            Action::Skipped => "  skipped (use --force to append)".to_owned(),
            Action::Appended((path, id), _) => {
                format!("  {} case '{id}' to {}", tense("appended", "would append"), frame.display(path))
            }
            Action::Created((path, _)) => {
                format!("  {} new bundle: {}", tense("created", "would create"), frame.display(parent(path)))
            }
            Action::Conflicts((path, id)) => {
                format!(
                    "  REFUSED: {}:{id} answers for this C++ test but differs; `sweeplint verify` says how",
                    frame.display(path)
                )
            }
            Action::Unfit => {
                "  REFUSED: it cannot be a sweep's case, since its UIDs are not sound; keep it as a single graph"
                    .to_owned()
            }
        });
        if let Action::Created((_, id)) = action {
            lines.push(format!("  with case '{id}'"));
        }
    }
    lines.push(summary(placements, is_written));
    escape::lines(lines)
}

fn summary(placements: &[Placement], is_written: bool) -> String {
    let number = |is: fn(&Action) -> bool| placements.iter().filter(|placement| is(&placement.action)).count();
    let counts = [
        (number(|action| matches!(action, Action::Appended(..))), "appended"),
        (number(|action| matches!(action, Action::Created(_))), "in a new sweep"),
        (number(|action| matches!(action, Action::Skipped)), "already there"),
        (number(|action| matches!(action, Action::Conflicts(_) | Action::Unfit)), "refused"),
    ];
    let counts =
        series(counts.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}")), "and");
    format!("{}: {counts}.{}", count(placements.len(), "graph"), if is_written { "" } else { " Nothing was written." })
}
