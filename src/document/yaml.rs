//! YAML for small files: the configuration and DVC pointers.

use serde::de::DeserializeSeed;

use super::Problem;
use super::builder::{Builder, Built};

pub(super) fn parse(source: &str) -> Result<Built, (Problem, usize)> {
    let mut builder = Builder::new(source);
    let Err(error) = builder.deserialize(serde_yaml::Deserializer::from_str(source)) else {
        return Ok(builder.built);
    };
    let words = error.to_string();
    let problem = match words.split(" at line ").next().unwrap_or_default() {
        "recursion limit exceeded" => Problem::TooDeep,
        "repetition limit exceeded" => Problem::TooManyAliases,
        words => Problem::Syntax(words.to_owned()),
    };
    Err((builder.limit.unwrap_or(problem), error.location().map_or(0, |location| location.index())))
}
