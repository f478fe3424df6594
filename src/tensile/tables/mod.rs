//! Upstream's defaults and names, built in or from the file that `tensile.defaults` names.

mod built_in;
mod custom;

use std::sync::Arc;

use foldhash::HashMap;

use crate::document::{Document, Node};
use crate::failure::{Failure, Result};
use crate::lint::Config;
use crate::snapshot::File;

pub struct Tables {
    /// Tensile's global parameters, as far as the client reads them.
    pub globals: Table,
    pub tensile_problem_type: Table,
    pub tensilelite_problem_type: Table,
    /// The parameters of a tensilelite solution.
    pub solution: Table,
    pub has_custom_solution_table: bool,
    pub ini_lines: Vec<IniLine>,
    pub init_names: Vec<String>,
    pub log_level_names: Vec<String>,
    pub bounds_check_names: Vec<String>,
    pub data_types: Vec<DataType>,
    /// The letters of each input, destination and compute type that a GEMM may have.
    pub gemm_types: Vec<Vec<String>>,
}

/// Names with their default values.
pub struct Table {
    document: Arc<Document>,
    values: HashMap<String, u32>,
}

/// A line of the client's file that a global parameter decides.
pub struct IniLine {
    pub key: String,
    pub global: String,
    pub format: IniFormat,
}

#[derive(Clone, Copy)]
pub enum IniFormat {
    Plain,
    Init,
    BoundsCheck,
    LogLevel,
    OneIfTrue,
    OneIfAboveOne,
}

pub struct DataType {
    pub number: i64,
    pub letter: String,
    /// The client's name for it.
    pub name: String,
    pub spellings: Vec<String>,
}

impl Tables {
    /// `find` gives the file at a path of the snapshot that is being checked.
    pub fn configured(config: &Config, find: impl FnOnce(&str) -> Result<Option<File>>) -> Result<Self> {
        let mut tables = built_in::tables().ok_or_else(|| Failure::new("the built-in Tensile tables are damaged"))?;
        if let Some((path, named_at)) = &config.tensile_defaults {
            let file = find(path)?.ok_or_else(|| {
                Failure::new(format!("there is no file {path} for `tensile.defaults`"))
                    .help("write the path of a .json or .yaml file from the repository root; a commit needs it staged")
                    .at(named_at.clone())
            })?;
            custom::replace(&mut tables, &file)?;
        }
        Ok(tables)
    }
}

impl Table {
    fn new(document: &Arc<Document>, map: Node<'_>) -> Self {
        let values = map.members().map(|member| (member.name.to_owned(), member.value.number()));
        Self { document: Arc::clone(document), values: values.collect() }
    }

    pub fn get(&self, name: &str) -> Option<Node<'_>> {
        self.values.get(name).map(|number| self.document.node(*number))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }
}
