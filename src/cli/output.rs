//! Standard output and standard error. Nothing else in the program prints.

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use super::Status;
use crate::failure::{Context, Failure, Result};
use crate::lint::Outcome;
use crate::report::{self, Format, Frame, Report, Scope, Style, escape};
use crate::snapshot::Workspace;

const WIDEST_MESSAGE: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

pub struct Output {
    color: Color,
}

impl Output {
    pub fn new(color: Color) -> Self {
        Self { color }
    }

    fn style(&self, stream: &(impl anstream::stream::RawStream + IsTerminal)) -> Style {
        let color = match self.color {
            Color::Auto => AutoStream::choice(stream) != ColorChoice::Never,
            choice => choice == Color::Always,
        };
        let columns = || terminal_size::terminal_size().map_or(usize::MAX, |(width, _)| width.0.into());
        Style { color, width: IsTerminal::is_terminal(stream).then(|| columns().clamp(40, WIDEST_MESSAGE)) }
    }

    /// Writes a report or data to `file`, or else to standard output.
    pub fn deliver(&self, file: Option<&Path>, render: impl FnOnce(Style) -> String) -> Result<()> {
        if let Some(file) = file {
            let text = render(Style { color: self.color == Color::Always, width: None });
            return std::fs::write(file, text).context(|| format!("cannot write {}", file.display()));
        }
        let mut stdout = std::io::stdout();
        let text = render(self.style(&stdout));
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            // The reader has seen enough, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context(|| "cannot write to standard output".to_owned()),
        }
    }

    /// Writes lines that are already escaped to standard error.
    pub fn note(lines: &str) {
        let _ = std::io::stderr().write_all(lines.as_bytes());
    }

    /// Writes one line of plain text to standard error.
    pub fn say(line: &str) {
        Self::note(&escape::lines([line]));
    }

    /// Text that must stay exact for a program, but must not act on a terminal or a CI runner.
    pub fn verbatim(text: &str, style: Style) -> String {
        if style.width.is_none() && std::env::var_os("GITHUB_ACTIONS").is_none() {
            return text.to_owned();
        }
        escape::workflow_commands(
            &text.lines().map(|line| escape::source_line(line).into_owned() + "\n").collect::<String>(),
        )
    }

    pub fn failure(&self, failure: &Failure) {
        // Only a file from git has a path that is not absolute.
        let repository = failure.at.as_ref().and_then(|_| Frame::of(&Workspace::of_repository().ok()?).ok());
        self.failure_in(failure, &repository.unwrap_or_else(Frame::here));
    }

    pub fn failure_in(&self, failure: &Failure, frame: &Frame) {
        Self::note(&report::failure(failure, frame, self.style(&std::io::stderr())));
    }

    /// For a command whose standard output is data: the findings that stop it go to standard error.
    pub fn refuse(&self, outcome: Outcome, frame: &Frame) -> Status {
        let mut report = Report::new(Format::Human, Scope::Tree, None);
        report.add(frame, outcome, false);
        Self::note(&report.render_refusal(self.style(&std::io::stderr())));
        for failure in &report.failures {
            self.failure(failure);
        }
        if report.failures.is_empty() { Status::Findings } else { Status::Failed }
    }
}
