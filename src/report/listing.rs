//! The output of `list`.

use super::escape;
use super::json::inert_json;
use crate::bundle::commands::list::Listed;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ListFormat {
    /// One line for each test, with tabs between the columns
    Human,
    /// For programs
    Json,
}

pub fn render(tests: &[Listed], format: ListFormat) -> String {
    #[derive(serde::Serialize)]
    struct Listing<'a> {
        version: u32,
        tests: &'a [Listed],
    }
    match format {
        ListFormat::Human => escape::workflow_commands(&tests.iter().map(line).collect::<String>()),
        ListFormat::Json => inert_json(&Listing { version: 1, tests }),
    }
}

fn line(test: &Listed) -> String {
    let shape = test.shape.as_ref().map(|dims| dims.iter().map(i64::to_string).collect::<Vec<_>>().join("x"));
    let columns = [&test.name, &test.path, test.data_type.as_deref().unwrap_or("-"), shape.as_deref().unwrap_or("-")];
    columns.map(escape::text).join("\t") + "\n"
}
