//! Diagnostics with source snippets, drawn by miette.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};

use super::excerpt::Excerpt;
use super::place::Place;
use super::{Entry, Frame, Report, escape};
use crate::failure::Failure;
use crate::lint::{Safety, Severity};
use crate::wording::count;

#[derive(Clone, Copy)]
pub struct Style {
    pub color: bool,
    /// The column to wrap messages at, on a terminal.
    pub width: Option<usize>,
}

/// More findings of one rule and level would bury the others and the summary.
const MOST_OF_A_KIND: usize = 20;

pub fn render(report: &Report, style: Style) -> String {
    let mut seen: BTreeMap<(Severity, &str), usize> = BTreeMap::new();
    let mut shown: Vec<&Entry> = report.entries.iter().collect();
    shown.retain(|entry| {
        let seen = seen.entry((entry.finding.severity, entry.finding.rule.name)).or_default();
        *seen += 1;
        *seen <= MOST_OF_A_KIND
    });
    let hidden = seen.into_iter().filter(|(_, seen)| *seen > MOST_OF_A_KIND).map(|((severity, rule), seen)| {
        let more = count(seen - MOST_OF_A_KIND, &format!("more {rule} {}", severity.name()));
        format!("... and {more}; `--format concise` lists all.\n")
    });
    shown.into_iter().map(|entry| draw(&Drawing::of(entry), style) + "\n").chain(hidden).collect()
}

/// Why the job could not be done, for stderr.
pub fn failure(failure: &Failure, frame: &Frame, style: Style) -> String {
    let places = frame.place_all(&Vec::from_iter(&failure.at), true);
    let mut drawing = Drawing::new(None, Severity::Error, &failure.message, failure.help.as_deref());
    for place in &places {
        drawing.show(place, "");
    }
    escape::workflow_commands(&format!("sweeplint could not do its job:\n{}", draw(&drawing, style)))
}

fn draw(drawing: &Drawing<'_>, style: Style) -> String {
    let theme = if style.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_wrap_lines(style.width.is_some())
        .with_width(style.width.unwrap_or(usize::MAX))
        .with_break_words(false)
        .with_word_separator(textwrap::WordSeparator::AsciiSpace)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
    let mut text = String::new();
    let _ = handler.render_report(&mut text, drawing);
    // Miette leaves a blank line below the heading.
    text.replacen("\n\n", "\n", usize::from(drawing.heading.is_some()))
}

/// A diagnostic whose source is its own excerpts, laid end to end.
///
/// Miette then never scans a large file or meets a long line, and one
/// diagnostic can show several files.
struct Drawing<'a> {
    heading: Option<String>,
    severity: Severity,
    message: String,
    help: Option<String>,
    snippets: Vec<Snippet<'a>>,
}

struct Snippet<'a> {
    /// Where the excerpt starts in the diagnostic's source.
    offset: usize,
    place: &'a Place,
    excerpt: &'a Excerpt,
    label: String,
}

impl<'a> Drawing<'a> {
    fn new(heading: Option<String>, severity: Severity, message: &str, help: Option<&str>) -> Self {
        let help = help.map(|help| escape::text(help).into_owned());
        Self { heading, severity, message: escape::text(message).into_owned(), help, snippets: Vec::new() }
    }

    fn of(entry: &'a Entry) -> Self {
        let finding = &entry.finding;
        let age = if finding.existing { " (existing)" } else { "" };
        let heading = format!("{}[{}]{age}", finding.severity.name(), finding.rule.name);
        let command =
            finding.fix.as_ref().map(|fix| if fix.safety == Safety::Safe { "--fix" } else { "--fix --unsafe-fixes" });
        let help = finding
            .help
            .as_ref()
            .map(|help| command.map_or_else(|| help.clone(), |command| format!("{help}; fixable with `{command}`")));
        let mut drawing = Self::new(Some(heading), finding.severity, &finding.message, help.as_deref());
        drawing.show(&entry.place, &finding.primary.text);
        for (label, place) in entry.related() {
            drawing.show(place, &label.text);
        }
        drawing
    }

    fn show(&mut self, place: &'a Place, label: &str) {
        let label = escape::text(label).into_owned();
        let Some(excerpt) = &place.excerpt else {
            let separator = if label.is_empty() { "" } else { ": " };
            self.message = format!("{}\n{}{separator}{label}", self.message, escape::text(&place.path));
            return;
        };
        let offset = self.snippets.last().map_or(0, |last| last.offset + last.excerpt.text.len() + 1);
        self.snippets.push(Snippet { offset, place, excerpt, label });
    }
}

impl Display for Drawing<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl fmt::Debug for Drawing<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl std::error::Error for Drawing<'_> {}

impl Diagnostic for Drawing<'_> {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.heading.as_ref()?))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.snippets.iter().map(|Snippet { offset, excerpt, label, .. }| {
            let label = Some(label.clone()).filter(|label| !label.is_empty());
            LabeledSpan::new(label, offset + excerpt.marked.start, excerpt.marked.len())
        })))
    }
}

impl SourceCode for Drawing<'_> {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // Refusing a span that crosses excerpts keeps miette from joining them.
        let holds_span = |snippet: &&Snippet<'_>| {
            snippet.offset <= span.offset() && span.offset() + span.len() <= snippet.offset + snippet.excerpt.text.len()
        };
        let Snippet { offset, place, excerpt, .. } =
            self.snippets.iter().find(holds_span).ok_or(MietteError::OutOfBounds)?;
        // Miette asks without context for the position in the header.
        let (line, column) =
            if lines_before == 0 { (place.start.line, place.start.column) } else { (excerpt.first_line, 1) };
        Ok(Box::new(MietteSpanContents::new_named(
            escape::text(&place.path).into_owned(),
            excerpt.text.as_bytes(),
            (*offset, excerpt.text.len()).into(),
            line - 1,
            column - 1,
            excerpt.text.lines().count(),
        )))
    }
}
