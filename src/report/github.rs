//! Workflow commands, which GitHub shows as annotations on a pull request.

use super::place::Place;
use super::{Entry, Report, escape};

pub fn render(report: &Report) -> String {
    let mut entries: Vec<&Entry> = report.entries.iter().collect();
    // GitHub shows only the first annotations of a job.
    entries.sort_by_key(|entry| entry.finding.severity);
    entries.into_iter().map(|entry| annotation(entry) + "\n").collect()
}

fn annotation(entry: &Entry) -> String {
    let (finding, Place { path_in_repository, start, end, .. }) = (&entry.finding, &entry.place);
    let address = |place: &Place| format!("{}:{}:{}", place.path_in_repository, place.start.line, place.start.column);
    // The job's log shows the message alone, so it repeats the address.
    let mut lines = vec![format!("{}: {}", address(&entry.place), finding.message)];
    lines.extend(entry.related().map(|(label, place)| format!("{}: {}", address(place), label.text)));
    lines.extend(finding.help.iter().map(|help| format!("help: {help}")));
    let lines: Vec<_> = lines.iter().map(|line| escape::text(line)).collect();
    format!(
        "::{} file={},line={},endLine={},col={},endColumn={},title={}::{}",
        finding.severity.name(),
        property(path_in_repository),
        start.line,
        end.line,
        start.column,
        end.column,
        property(&format!("sweeplint ({})", finding.rule.name)),
        data(&lines.join("\n")),
    )
}

fn data(text: &str) -> String {
    let text = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    escape::text(&text).replace("##[", "##\\[")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
