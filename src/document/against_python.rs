//! Our writing of JSON and reading of YAML, compared with Python's, which upstream's tools use.

use std::io::{Seek, Write};
use std::process::Command;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::{Document, canonical_json, pretty_json};

const PRELUDE: &str = "
import json, sys, yaml
def load(text):
    try:
        value = yaml.load(text, getattr(yaml, 'CSafeLoader', yaml.SafeLoader))
        return json.loads(json.dumps(value), parse_constant=lambda _: None)
    except yaml.YAMLError:
        return 'refused'
";

/// What the Python expression makes of each of `inputs`, which it knows as `value`.
fn in_python(expression: &str, inputs: &[Value]) -> Vec<Value> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(json!(inputs).to_string().as_bytes()).unwrap();
    file.rewind().unwrap();
    let script = format!("{PRELUDE}\nprint(json.dumps([{expression} for value in json.load(sys.stdin.buffer)]))");
    let output = Command::new("python3").args(["-c", &script]).stdin(file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn values() -> impl Strategy<Value = Value> {
    let text = || prop::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter);
    let scalar = prop_oneof![
        any::<Option<bool>>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any::<f32>().prop_map(|single| f64::from(single).into()),
        (-999..999, -20..20).prop_map(|(digits, exponent)| (f64::from(digits) * 10_f64.powi(exponent)).into()),
        text().prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 24, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

#[test]
#[ignore = "needs Python with PyYAML"]
fn json_is_written_as_python_writes_it() {
    let (mut runner, values) = (TestRunner::deterministic(), values());
    let inputs: Vec<Value> = (0..3000).map(|_| values.new_tree(&mut runner).unwrap().current()).collect();
    let both = "[json.dumps(value, sort_keys=True, separators=(',', ':')), json.dumps(value, indent=2) + '\\n']";
    for (input, theirs) in inputs.iter().zip(in_python(both, &inputs)) {
        assert_eq!(json!([canonical_json(input), pretty_json(input)]), theirs);
    }
}

#[test]
#[ignore = "needs SWEEPLINT_CORPUS, and Python with PyYAML"]
fn the_corpus_is_read_as_pyyaml_reads_it() {
    let corpus = std::path::PathBuf::from(std::env::var_os("SWEEPLINT_CORPUS").unwrap()).join("tensile");
    let files =
        ignore::WalkBuilder::new(corpus).standard_filters(false).build().map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> =
        files.filter(|path| path.is_file() && path.extension().is_some_and(|suffix| suffix == "yaml")).collect();
    let texts: Vec<Value> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap().into()).collect();
    assert!(texts.len() > 10);
    for ((path, text), theirs) in paths.iter().zip(&texts).zip(in_python("load(value)", &texts)) {
        let ours = Document::of_yaml(text.as_str().unwrap());
        assert!(ours.map_or("refused".into(), |ours| ours.root().to_json()) == theirs, "{}", path.display());
    }
}
