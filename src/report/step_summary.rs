//! The page that GitHub shows for a job. Annotations stop at ten of each level; this has all that fit.

use super::{Entry, Report, escape};
use crate::wording::count;

/// GitHub drops a larger summary whole.
pub const MOST_BYTES: usize = 1 << 20;
/// Kept free for the line on what was left out.
const RESERVE: usize = 200;

/// Markdown of at most `room` bytes: the counts, the semantic diff and the findings, errors first.
pub fn render(report: &Report, room: usize) -> String {
    let heading = format!("\n## sweeplint\n\n{}\n", escape::markdown(&report.summary.sentences()));
    let notes = (!report.notes.is_empty()).then(|| {
        // Indented text is a code block, which nothing in it can end.
        report.notes.iter().fold("\n".to_owned(), |block, note| block + "    " + &escape::text(note) + "\n")
    });
    let mut page = String::new();
    for section in
        [Some(heading), notes, report.test_changes.as_ref().map(|changes| format!("\n{changes}"))].into_iter().flatten()
    {
        if page.len() + section.len() + RESERVE <= room {
            page.push_str(&section);
        }
    }
    let mut entries: Vec<&Entry> = report.entries.iter().collect();
    entries.sort_by_key(|entry| entry.finding.severity);
    for (shown, entry) in entries.iter().enumerate() {
        let line = [if shown == 0 { "\n### Findings\n\n" } else { "" }, &item(entry)].concat();
        if page.len() + line.len() + RESERVE > room {
            let rest = format!("\n... and {}; the job's log has all.\n", count(entries.len() - shown, "more finding"));
            return if page.len() + rest.len() <= room { page + &rest } else { page };
        }
        page.push_str(&line);
    }
    page
}

fn item(Entry { finding, place, .. }: &Entry) -> String {
    let address = escape::markdown_code(&format!("{}:{}", place.path_in_repository, place.start.line));
    format!(
        "- **{}** `{}` {address}: {}\n",
        finding.severity.name(),
        finding.rule.name,
        escape::markdown(&finding.message)
    )
}
