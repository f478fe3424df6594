//! Turns benchmark configs into the `.ini` file of Tensile's client.

mod globals;
mod merge;
mod problem_type;
mod sizes;

use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

pub use globals::Override;
pub(super) use problem_type::refuse_convolution;

use super::output::Draft;
use super::{Conversion, needs, read};
use crate::document::{Document, Node, flow_text, python_float};
use crate::tensile::Tables;
use globals::Globals;
use merge::Parts;
use problem_type::ProblemType;

pub struct Request<'a> {
    pub inputs: &'a [PathBuf],
    pub output: &'a Path,
    pub merges_sizes: bool,
    /// Later ones win.
    pub overrides: &'a [Override],
}

pub fn run(request: &Request<'_>, tables: &Tables, warnings: &mut Vec<String>) -> Conversion<()> {
    let documents: Vec<Document> = request.inputs.iter().map(|path| read(path, warnings)).collect::<Conversion<_>>()?;
    let parts = Parts::merge(&documents, request.merges_sizes, warnings)?;
    let problem_type = ProblemType::of(parts.problem_type, tables, warnings)?;
    let overrides = Override::parse_all(request.overrides)?;
    let globals = Globals::new(parts.globals, &overrides, tables, warnings)?;
    let mut head = globals.head()?;
    problem_type.write(&mut head)?;
    let tail = globals.tail(problem_type.uses_beta())?;
    let mut problems = sizes::problems(&parts.size_lists, &problem_type)?;
    if globals.get("SortProblems").is_some_and(Node::is_truthy) {
        let mut sorted = problems.collect::<Conversion<Vec<_>>>()?;
        sorted.sort_by(|a, b| a.size.cmp(&b.size));
        problems = Box::new(sorted.into_iter().map(Ok));
    }

    let mut draft = Draft::new(request.output, request.inputs)?;
    draft.write(&head.0)?;
    let mut lines = Lines::default();
    for problem in problems {
        lines.0.clear();
        problem?.write(problem_type.arity.indices, &mut lines);
        draft.write(&lines.0)?;
    }
    draft.write(&tail.0)?;
    Ok(Draft::publish(vec![draft])?)
}

/// Lines of `key=value`.
#[derive(Default)]
struct Lines(String);

impl Lines {
    fn add(&mut self, key: &str, value: impl Display) {
        let _ = writeln!(self.0, "{key}={value}");
    }

    /// Adds `1,2;3,4`. There may be millions of these, which `write!` would take most of the run for.
    fn add_lists(&mut self, key: &str, lists: &[impl AsRef<[i64]>]) {
        self.0.push_str(key);
        for (number, list) in lists.iter().enumerate() {
            self.0.push(if number == 0 { '=' } else { ';' });
            for (place, value) in list.as_ref().iter().enumerate() {
                self.0.extend((place > 0).then_some(','));
                self.0.push_str(itoa::Buffer::new().format(*value));
            }
        }
        self.0.push('\n');
    }

    /// Adds a value as Python prints it.
    fn add_value(&mut self, key: &str, value: Node<'_>) -> Conversion<()> {
        let text = match (value.as_str(), value.as_bool(), value.as_float()) {
            (Some(text), ..) if !text.contains(['\n', '\r']) => text.to_owned(),
            (_, Some(is_true), _) => if is_true { "True" } else { "False" }.to_owned(),
            (.., Some(number)) => python_float(number),
            _ if value.is_null() => "None".to_owned(),
            _ if value.is_number() => flow_text(value),
            _ => return Err(needs(&format!("a value for the one line of `{key}`"), value)),
        };
        self.add(key, text);
        Ok(())
    }
}
