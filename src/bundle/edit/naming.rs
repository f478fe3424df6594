//! Case ids and folder names, exactly as upstream's scripts choose them.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::bundle::layout::sanitize;
use crate::bundle::model::{Graph, lead_shape};
use crate::document::{Node, canonical_json};
use crate::wording::hex;

const MOST_SETTINGS_IN_AN_ID: usize = 3;

/// The node types, without repeats.
pub fn operation_name(graph: &Graph<'_>) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for kind in graph.nodes().iter().filter_map(|node| node.text("type")) {
        let part = kind.strip_suffix("Attributes").unwrap_or(kind);
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    let name = graph.root.text("name").map(|name| name.strip_suffix("Test").unwrap_or(name));
    let name = [parts.concat(), name.unwrap_or_default().to_owned()].into_iter().find(|name| !name.is_empty());
    // It becomes a folder, so it must not hold a path.
    sanitize(name.as_deref().unwrap_or("Unknown"))
}

/// The layout of the tensor that comes first by name.
pub fn topology_name(graph: &Graph<'_>) -> String {
    let first = graph.numbers_by_name().into_iter().next();
    let list = |key| Some(first?.0.value.get(key)?.items().filter_map(Node::as_int).collect::<Vec<_>>());
    let layout = list("dims").zip(list("strides")).and_then(|(dims, strides)| layout_name(&dims, &strides));
    layout.map_or_else(|| "Default".to_owned(), |layout| layout[..1].to_uppercase() + &layout[1..])
}

fn layout_name(dims: &[i64], strides: &[i64]) -> Option<&'static str> {
    let (falling, other) = match dims.len() {
        rank if rank != strides.len() => return None,
        3 => ("ncl", "nlc"),
        4 => ("nchw", "nhwc"),
        5 => ("ncdhw", "ndhwc"),
        _ => return None,
    };
    Some(if strides.is_sorted_by(|a, b| a >= b) { falling } else { other })
}

/// What of a case can appear in its id.
struct Traits {
    has_tensors: bool,
    dims: Vec<i64>,
    strides: Vec<i64>,
    data_type: Option<String>,
    settings: BTreeMap<String, Json>,
}

/// Which traits differ between the cases of a sweep. Only those appear in ids.
#[derive(Default)]
struct Varying {
    dims: bool,
    data_type: bool,
    layout: bool,
    settings: BTreeSet<String>,
}

impl Varying {
    fn count(&self) -> usize {
        usize::from(self.dims) + usize::from(self.data_type) + usize::from(self.layout) + self.settings.len()
    }
}

/// Names each new case of one sweep, in time that does not grow with the sweep.
#[derive(Default)]
pub struct Namer {
    traits: Vec<Traits>,
    varying: Varying,
    first_with_tensors: Option<usize>,
    first_settings: HashMap<String, Json>,
    /// For each readable stem, its cases; valid while `varying` stays as it is.
    stems: HashMap<String, Stem>,
    stemmed: usize,
}

#[derive(Default)]
struct Stem {
    unhashed: Vec<usize>,
    hashes: HashMap<String, usize>,
}

impl Namer {
    pub fn observe(&mut self, case: Node<'_>) {
        let (traits, known, varying) = (Traits::of(case.get("values")), self.varying.count(), &mut self.varying);
        if traits.has_tensors {
            let first = self.traits.get(*self.first_with_tensors.get_or_insert(self.traits.len())).unwrap_or(&traits);
            varying.dims |= first.dims != traits.dims;
            varying.data_type |= first.data_type != traits.data_type;
            varying.layout |= first.dims != traits.dims || first.strides != traits.strides;
        }
        for (key, value) in traits.settings.iter().filter(|(_, value)| !value.is_object()) {
            match self.first_settings.get(key) {
                Some(first) if first == value || varying.settings.contains(key) => {}
                Some(_) => drop(varying.settings.insert(key.clone())),
                None => drop(self.first_settings.insert(key.clone(), value.clone())),
            }
        }
        if varying.count() > known {
            (self.stems, self.stemmed) = (HashMap::default(), 0);
        }
        self.traits.push(traits);
    }

    /// The id for the case observed last. `taken` holds sanitized ids.
    pub fn name_last(&mut self, hash_of: impl Fn(usize) -> String, taken: &HashSet<String>) -> String {
        let mut stem = String::new();
        for (number, traits) in self.traits.iter().enumerate().skip(self.stemmed) {
            stem = traits.stem(&self.varying);
            self.stems.entry(stem.clone()).or_default().unhashed.push(number);
        }
        self.stemmed = self.traits.len();
        let hash = LazyCell::new(|| hash_of(self.traits.len().saturating_sub(1)));
        let mut id = stem.clone();
        if let Some(sharers) =
            self.stems.get_mut(&stem).filter(|sharers| sharers.unhashed.len() + sharers.hashes.len() > 1)
        {
            for number in sharers.unhashed.drain(..) {
                *sharers.hashes.entry(hash_of(number)).or_default() += 1;
            }
            id = match sharers.hashes.get(&*hash) {
                Some(copies @ 2..) => format!("{stem}_{}_{copies}", *hash),
                _ => format!("{stem}_{}", *hash),
            };
        }
        let is_free = |id: &String| !taken.contains(&sanitize(id));
        if is_free(&id) {
            return id;
        }
        let retried = format!("{id}_{}", *hash);
        let numbered = (2_u64..).map(|number| format!("{retried}_{number}"));
        [retried.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}

/// Upstream encodes the canonical text a second time, as a JSON string.
pub fn short_hash(case: &Json) -> String {
    let or_empty = |value: Option<&Json>| value.cloned().unwrap_or_else(|| json!({}));
    let metadata = &case["metadata"];
    let identity = json!({"inputs": or_empty(metadata.get("inputs")), "seed": metadata["seed"], "values": or_empty(case.get("values"))});
    hex(&Sha256::digest(canonical_json(&canonical_json(&identity).into()))[..3])
}

impl Traits {
    fn of(values: Option<Node<'_>>) -> Self {
        let numbers = |entry: Node<'_>, key| entry.list(key).filter_map(Node::as_int).collect::<Vec<_>>();
        let text = |holder: Option<Node<'_>>, key| holder?.get(key)?.as_str().map(str::to_owned);
        let lead = values.and_then(|values| lead_shape(values.list("tensors"), |entry| numbers(*entry, "dims")));
        let (entry, dims) = lead.unzip();
        let settings = values.and_then(|values| values.get("attributes")).into_iter().flat_map(Node::members);
        Self {
            has_tensors: entry.is_some(),
            dims: dims.unwrap_or_default(),
            strides: entry.map(|entry| numbers(entry, "strides")).unwrap_or_default(),
            data_type: text(values, "io_data_type").or_else(|| text(entry, "data_type")),
            settings: settings.map(|setting| (setting.name.to_owned(), setting.value.to_json())).collect(),
        }
    }

    fn stem(&self, varying: &Varying) -> String {
        let mut tokens: Vec<String> = self.dims.iter().filter(|_| varying.dims).map(i64::to_string).collect();
        tokens.extend(self.data_type.as_deref().filter(|_| varying.data_type).map(type_token));
        tokens.extend(layout_name(&self.dims, &self.strides).filter(|_| varying.layout).map(str::to_owned));
        let settings = varying.settings.iter().take(MOST_SETTINGS_IN_AN_ID);
        tokens.extend(settings.filter_map(|key| setting_token(key, self.settings.get(key)?)));
        if tokens.is_empty() {
            return "case".to_owned();
        }
        tokens.join("_").to_lowercase().replace(|character: char| !character.is_alphanumeric(), "_")
    }
}

fn type_token(name: &str) -> String {
    match name.to_lowercase().as_str() {
        "float" | "float32" => "fp32",
        "half" | "float16" => "fp16",
        "bfloat16" => "bfp16",
        other => other,
    }
    .to_owned()
}

fn setting_token(key: &str, value: &Json) -> Option<String> {
    let prefix = match key.rsplit("__").next()? {
        "pre_padding" => "prepad",
        "post_padding" => "postpad",
        "padding" => "pad",
        "dilation" => "dil",
        "epsilon" => "eps",
        "relu_lower_clip" => "rlo",
        "relu_upper_clip" => "rhi",
        "relu_lower_clip_slope" => "rslope",
        "compute_data_type" => "cdt",
        other => other,
    };
    let suffix = match value {
        Json::Null | Json::Bool(false) => return Some(format!("no{prefix}")),
        Json::Bool(true) => String::new(),
        Json::Number(_) => number_token(value)?,
        Json::String(text) => type_token(text),
        Json::Array(items) if !items.is_empty() => {
            items.iter().map(number_token).collect::<Option<Vec<_>>>()?.join("x")
        }
        Json::Array(_) | Json::Object(_) => return None,
    };
    Some(format!("{prefix}{suffix}"))
}

fn number_token(value: &Json) -> Option<String> {
    let number = match value {
        Json::Bool(flag) => return Some(if *flag { "t" } else { "f" }.to_owned()),
        Json::Number(number) if !number.is_f64() => return Some(number.to_string()),
        other => other.as_f64()?,
    };
    if number.fract() == 0.0 {
        // Adding zero turns -0 into 0.
        return Some(format!("{:.0}", number + 0.0));
    }
    Some(four_digits(number)?.replace('-', "neg").replace('.', "p"))
}

/// C's `%.4g`.
fn four_digits(number: f64) -> Option<String> {
    let trim = |digits: &str| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }.to_owned()
    };
    let scientific = format!("{number:.3e}");
    let (mantissa, exponent) = scientific.split_once('e')?;
    let exponent: i32 = exponent.parse().ok()?;
    Some(match usize::try_from(3 - exponent) {
        Ok(decimals @ ..=7) => trim(&format!("{number:.decimals$}")),
        _ => format!("{}e{exponent:+03}", trim(mantissa)),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{setting_token, short_hash};

    #[test]
    fn the_short_hash_is_upstreams() {
        assert_eq!(short_hash(&json!({"metadata": {"seed": 7}})), "8998f0");
    }

    #[test]
    fn settings_are_spelt_as_upstream_does() {
        for (key, value, token) in [
            ("n1__epsilon", json!(1e-5), "eps1eneg05"),
            ("relu_lower_clip", json!(0.009_999_999_776), "rlo0p01"),
            ("relu_upper_clip", json!(-0.000_123_456), "rhineg0p0001235"),
            ("alpha", json!(12_345.6), "alpha1p235e+04"),
            ("alpha", json!(6.0), "alpha6"),
            ("parameters__pre_padding", json!([1, 2.5, true]), "prepad1x2p5xt"),
            ("compute_data_type", json!("half"), "cdtfp16"),
            ("mask", json!(null), "nomask"),
        ] {
            assert_eq!(setting_token(key, &value).unwrap(), token);
        }
    }
}
