//! Global parameters: the defaults, then the configs, then the command line.

use super::Lines;
use crate::document::{Document, Node, Syntax, Text};
use crate::failure::Failure;
use crate::snapshot::File;
use crate::tensile::Tables;
use crate::tensile::convert::{Conversion, Stop, needs, refusal};
use crate::tensile::tables::IniFormat;
use crate::wording::{nearest, quote};

/// The newest Tensile whose client the built-in tables describe.
const VERSION: [u32; 3] = [4, 44, 0];

/// `KEY=VALUE`, where the value is a Python literal or else text.
#[derive(Clone)]
pub struct Override {
    pub name: String,
    pub value: String,
}

impl std::str::FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write KEY=VALUE")?;
        Ok(Self { name: name.to_owned(), value: value.to_owned() })
    }
}

impl Override {
    /// A document with a line for each, so that a refusal can show it.
    pub(super) fn parse_all(overrides: &[Self]) -> Conversion<Document> {
        let line = |given: &Self| format!("{}: {}\n", crate::document::yaml_text(&given.name), literal(&given.value));
        let content: String = overrides.iter().map(line).collect();
        let file = File::in_memory("--global-parameters", content.as_str());
        let parsed = Document::parse(&file, Text { content, had_mark: false }, Syntax::PyYaml);
        parsed.map_err(|(error, _)| Failure::new("cannot read --global-parameters").at(error.at).into())
    }
}

/// The YAML for a Python literal.
fn literal(value: &str) -> String {
    let word = value.trim();
    let digits = word.replace('_', "");
    let radix = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)]
        .into_iter()
        .find_map(|(prefix, radix)| i64::from_str_radix(digits.to_ascii_lowercase().strip_prefix(prefix)?, radix).ok());
    let is_numeric = word.trim_start_matches(['-', '+', '.']).starts_with(|first: char| first.is_ascii_digit());
    let quoted = ['"', '\''].into_iter().find_map(|mark| word.strip_prefix(mark)?.strip_suffix(mark));
    match (word, radix, digits.parse::<f64>()) {
        ("True" | "False", ..) => word.to_owned(),
        ("None", ..) => "null".to_owned(),
        (_, Some(number), _) if is_numeric => number.to_string(),
        (_, _, Ok(_)) if is_numeric => format!("!!float {digits}"),
        _ => serde_json::Value::from(quoted.unwrap_or(value)).to_string(),
    }
}

pub(super) struct Globals<'a> {
    given: Option<Node<'a>>,
    overrides: Node<'a>,
    tables: &'a Tables,
}

impl<'a> Globals<'a> {
    pub fn new(
        given: Option<Node<'a>>,
        overrides: &'a Document,
        tables: &'a Tables,
        warnings: &mut Vec<String>,
    ) -> Conversion<Self> {
        for name in
            overrides.root().members().map(|member| member.name).filter(|name| tables.globals.get(name).is_none())
        {
            let guess = nearest(name, tables.globals.names()).filter(|known| strsim::levenshtein(name, known) <= 2);
            let guess = guess.map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
            warnings.push(format!("{} has no effect on the client's file{guess}", quote(name)));
        }
        if let Some(required) = given.and_then(|given| given.get("MinimumRequiredVersion")) {
            check_version(required)?;
        }
        Ok(Self { given, overrides: overrides.root(), tables })
    }

    pub fn get(&self, name: &str) -> Option<Node<'a>> {
        self.overrides.get(name).or_else(|| self.given?.get(name)).or_else(|| self.tables.globals.get(name))
    }

    fn require(&self, name: &str) -> Conversion<Node<'a>> {
        let missing = || {
            Failure::new(format!("{} has no value", quote(name)))
                .help("add it to `global_defaults` in `tensile.defaults`")
        };
        self.get(name).ok_or_else(|| missing().into())
    }

    pub fn head(&self) -> Conversion<Lines> {
        let mut lines = Lines::default();
        let is_yaml = self.get("LibraryFormat").and_then(Node::as_str) == Some("yaml");
        lines.add("library-file", if is_yaml { "library/TensileLibrary.yaml" } else { "library/TensileLibrary.dat" });
        lines.add("results-file", "");
        lines.add_value("performance-metric", self.require("PerformanceMetric")?)?;
        Ok(lines)
    }

    pub fn tail(&self, uses_beta: bool) -> Conversion<Lines> {
        let (mut lines, tables) = (Lines::default(), self.tables);
        for line in &tables.ini_lines {
            let (key, name, value) = (line.key.as_str(), line.global.as_str(), self.require(&line.global)?);
            match line.format {
                IniFormat::Plain => lines.add_value(key, value)?,
                IniFormat::Init if name == "DataInitTypeBeta" && !uses_beta => {
                    lines.add(key, tables.init_names.first().map_or("Zero", String::as_str));
                }
                IniFormat::Init
                    if matches!(name, "DataInitTypeA" | "DataInitTypeB") && value.as_whole() == Some(-1) =>
                {
                    lines.add(key, mode("DataInitTypeAB", self.require("DataInitTypeAB")?, &tables.init_names)?);
                }
                IniFormat::Init => lines.add(key, mode(name, value, &tables.init_names)?),
                IniFormat::BoundsCheck => lines.add(key, mode(name, value, &tables.bounds_check_names)?),
                IniFormat::LogLevel => lines.add(key, mode(name, value, &tables.log_level_names)?),
                IniFormat::OneIfTrue if value.is_truthy() => lines.add(key, 1),
                IniFormat::OneIfAboveOne if value.as_whole().ok_or_else(|| needs("an integer", value))? > 1 => {
                    lines.add(key, 1);
                }
                IniFormat::OneIfTrue | IniFormat::OneIfAboveOne => {}
            }
        }
        Ok(lines)
    }
}

fn mode<'n>(global: &str, value: Node<'_>, names: &'n [String]) -> Conversion<&'n str> {
    let name = value.as_whole().and_then(|number| names.get(usize::try_from(number).ok()?));
    name.map(String::as_str).ok_or_else(|| {
        refusal(
            value.location(),
            format!("`{global}` is {}, which is not a mode of Tensile's client", value.describe()),
        )
        .label("unknown mode")
        .help(format!(
            "use a number from 0 to {}, or name more modes in `tensile.defaults`",
            names.len().saturating_sub(1)
        ))
        .into()
    })
}

fn check_version(required: Node<'_>) -> Result<(), Stop> {
    let parts: Option<Vec<u32>> =
        required.as_str().and_then(|text| text.split('.').map(|part| part.parse().ok()).collect());
    let version: [u32; 3] =
        parts.and_then(|parts| parts.try_into().ok()).ok_or_else(|| needs("a version such as `4.33.0`", required))?;
    if version[0] == VERSION[0] && version <= VERSION {
        return Ok(());
    }
    let [major, minor, patch] = VERSION;
    let message = format!(
        "this config needs Tensile {}, but the file is written for {major}.{minor}.{patch}",
        required.describe()
    );
    Err(refusal(required.location(), message)
        .label("not supported")
        .help(format!("require a version from {major}.0.0 to {major}.{minor}.{patch}"))
        .into())
}
