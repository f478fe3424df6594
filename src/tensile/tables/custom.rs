//! The user's own tables. Each one that the file has replaces the built-in one.

use std::sync::Arc;

use super::{DataType, IniFormat, IniLine, Table, Tables};
use crate::document::{Member, Node, Syntax};
use crate::failure::{Failure, Result};
use crate::lint::{Outcome, Severity, load};
use crate::snapshot::{File, fetch};
use crate::tensile::model::recognise;
use crate::wording::{quote, suggest};

const CLIENT_TABLES: [&str; 8] = [
    "global_defaults",
    "problem_type_defaults",
    "ini_tail",
    "data_init_names",
    "log_level_names",
    "bounds_check_names",
    "data_types",
    "valid_gemm_types",
];
/// Keys that may describe the tables, and that nothing reads.
const REMARKS: [&str; 3] = ["about", "known_global_parameters", "data_type_numbers"];

const FORMATS: [(&str, IniFormat); 5] = [
    ("init", IniFormat::Init),
    ("bounds-check", IniFormat::BoundsCheck),
    ("log-level", IniFormat::LogLevel),
    ("one-if-true", IniFormat::OneIfTrue),
    ("one-if-above-1", IniFormat::OneIfAboveOne),
];

pub(super) fn replace(tables: &mut Tables, file: &File) -> Result<()> {
    fetch([file])?;
    let mut outcome = Outcome::default();
    let syntax = if recognise::is_yaml(file.path()) { Syntax::PyYaml } else { Syntax::Json };
    let document = load::document(file, syntax, &mut outcome);
    if let Some(fault) = outcome.findings.into_iter().find(|fault| fault.severity == Severity::Error) {
        return Err(Failure::new(fault.message).help("`tensile.defaults` names this file").at(fault.primary.at));
    }
    let unreadable = || outcome.failures.pop().unwrap_or_else(|| Failure::new("cannot read `tensile.defaults`"));
    let document = Arc::new(document.ok_or_else(unreadable)?);
    let table = |map: Node<'_>| {
        if map.is_map() { Ok(Table::new(&document, map)) } else { Err(needs("names with values", map)) }
    };
    for section in members(document.root(), &["client_config", "logic_to_config"])? {
        let is_client = section.name == "client_config";
        let known: &[&str] = if is_client { &CLIENT_TABLES } else { &["solution_defaults", "problem_type_defaults"] };
        for Member { name, value, .. } in members(section.value, known)? {
            match name {
                "global_defaults" => tables.globals = table(value)?,
                "problem_type_defaults" if is_client => tables.tensile_problem_type = table(value)?,
                "problem_type_defaults" => tables.tensilelite_problem_type = table(value)?,
                "solution_defaults" => (tables.solution, tables.has_custom_solution_table) = (table(value)?, true),
                "ini_tail" => tables.ini_lines = list(value, ini_line)?,
                "data_init_names" => tables.init_names = list(value, text)?,
                "log_level_names" => tables.log_level_names = list(value, text)?,
                "bounds_check_names" => tables.bounds_check_names = list(value, text)?,
                "data_types" => tables.data_types = list(value, data_type)?,
                _ => tables.gemm_types = list(value, |types| list(types, text))?,
            }
        }
    }
    Ok(())
}

fn needs(what: &str, node: Node<'_>) -> Failure {
    Failure::new(format!("the Tensile defaults need {what} here, not {}", node.describe())).at(node.location())
}

fn members<'a>(map: Node<'a>, known: &[&str]) -> Result<Vec<Member<'a>>> {
    if !map.is_map() {
        return Err(needs("names with values", map));
    }
    let members = map.members().filter(|member| !REMARKS.contains(&member.name) && !member.name.ends_with("source"));
    let members: Vec<Member<'a>> = members.collect();
    match members.iter().find(|member| !known.contains(&member.name)) {
        Some(unknown) => Err(Failure::new(format!("the Tensile defaults have no key {} here", quote(unknown.name)))
            .help(suggest(unknown.name, known))
            .at(unknown.key.location())),
        None => Ok(members),
    }
}

fn list<'a, T>(node: Node<'a>, item: impl Fn(Node<'a>) -> Result<T>) -> Result<Vec<T>> {
    if node.is_list() { node.items().map(item).collect() } else { Err(needs("a list", node)) }
}

fn text(node: Node<'_>) -> Result<String> {
    node.as_str().map(str::to_owned).ok_or_else(|| needs("text", node))
}

fn field<'a>(node: Node<'a>, name: &str) -> Result<Node<'a>> {
    node.get(name).ok_or_else(|| needs(&format!("an entry with `{name}`"), node))
}

fn ini_line(node: Node<'_>) -> Result<IniLine> {
    let format = node.get("format").map_or(Ok(IniFormat::Plain), |format| {
        let known = FORMATS.iter().find(|(name, _)| format.as_str() == Some(name));
        let help = || suggest(format.as_str().unwrap_or_default(), &FORMATS.map(|(name, _)| name));
        known.map(|(_, format)| *format).ok_or_else(|| needs("a format", format).help(help()))
    })?;
    Ok(IniLine { key: text(field(node, "key")?)?, global: text(field(node, "from")?)?, format })
}

fn data_type(node: Node<'_>) -> Result<DataType> {
    let number = field(node, "number")?;
    Ok(DataType {
        number: number.as_int().ok_or_else(|| needs("an integer", number))?,
        letter: text(field(node, "char")?)?,
        name: text(field(node, "enum")?)?,
        spellings: list(field(node, "spellings")?, text)?,
    })
}
