//! The JSON Schema of `.sweeplint.yaml`, for editors.

use serde_json::{Value, json};

use super::{Level, Rule};

pub fn config_schema(rules: &[&Rule]) -> Value {
    let object = |properties: Value| json!({"type": ["object", "null"], "additionalProperties": false, "properties": properties});
    let text = |description: &str| json!({"type": "string", "description": description});
    let list = |items: Value| json!({"type": ["array", "null"], "items": items});
    // YAML 1.1 readers take a bare `off` for false.
    let levels: Vec<Value> = Level::ALL.iter().map(|level| level.name().into()).chain([false.into()]).collect();
    let level_of = |rule: &&Rule| (rule.name, json!({"$ref": "#/definitions/level", "description": rule.summary}));
    let mut allowance = object(json!({
        "rule": {"enum": rules.iter().map(|rule| rule.name).collect::<Vec<_>>()},
        "path": text("A pattern that one of the finding's files must match"),
        "subject": text("The finding's subject, as the JSON report gives it"),
        "reason": text("Why the finding is allowed, for readers"),
    }));
    allowance["required"] = json!(["rule"]);
    let mut schema = object(json!({
        "rules": object(rules.iter().map(level_of).collect()),
        "exclude": list(text("A pattern of files not to check")),
        "bundles": object(json!({
            "roots": list(text("A folder to treat as a bundle root")),
            "census": text("The list of C++ tests that every run reconciles the bundles with"),
        })),
        "tensile": object(json!({"defaults": text("A JSON file of tables to use in place of the built-in ones")})),
        "allow": list(allowance),
    }));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("sweeplint configuration");
    schema["definitions"] = json!({"level": {"enum": levels}});
    schema
}
