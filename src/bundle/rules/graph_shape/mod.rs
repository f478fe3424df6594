mod node_keys;

use super::Check;
use crate::bundle::expand::Template;
use crate::bundle::model::schema::{self, DATA_TYPES, Key, Presence, RUNTIME_FLAG, Type, VALUE_TYPES};
use crate::bundle::model::{Bundle, Cost, Graph, Tensor, Test, Value};
use crate::document::{Node, Scalar, same_key};
use crate::lint::{Finding, Level, Rule, Runs};
use crate::wording::{quote, suggest};

static RULE: Rule = Rule {
    name: "graph-shape",
    level: Level::Error,
    summary: "A graph lacks a key, or has one of the wrong type",
    finds: "In a single graph or an expanded case: a required key of the graph, a node or a tensor \
            that is missing, a key of the wrong type, an unknown data type, and `dims` and `strides` \
            of different lengths. For the common node types also a port or setting of the wrong type \
            and, as a warning since hipDNN changes them, one that is missing or has an unknown value. \
            Unknown keys and node types are accepted. A graph marked `expected_rejection` is not checked.",
    cost: "The loader drops the test and CI stays green. An unknown data type such as `fp16` \
           silently loads as `unset`.",
    remedy: "Add or correct the key. A JSON file that is no graph belongs outside the bundle tree.",
    fix: None,
    runs: Runs::Always,
};

pub static CHECK: Check = Check { bundle, test, ..Check::of(&RULE) };

pub static IS_A_GRAPH: Check = Check { bundle, ..Check::of(&RULE) };

/// Names that other tools use for hipDNN's data types.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("fp16", "half"),
    ("float16", "half"),
    ("fp32", "float"),
    ("float32", "float"),
    ("fp64", "double"),
    ("float64", "double"),
    ("bf16", "bfloat16"),
    ("bfp16", "bfloat16"),
    ("bool", "boolean"),
];

/// The faults that keep any test from getting as far as a graph.
fn bundle(bundle: &Bundle<'_>, findings: &mut Vec<Finding>) {
    let Some(root) = bundle.graph.as_ref().map(|graph| graph.root()).filter(|_| bundle.layout.hidden_by.is_none())
    else {
        return;
    };
    let cost = Cost::Dropped.for_whom(if bundle.layout.is_sweep() { "every case of this sweep" } else { "it" });
    if !bundle.holds_graph() {
        let message = format!("this file has neither `nodes` nor `tensors` but is read as a graph, so {cost}");
        let finding = RULE.finding(root.location(), "not a graph", message).label("not a graph");
        return findings.push(finding.help("restore the graph, or move the file out of the bundle tree"));
    }
    if !bundle.layout.is_sweep() || Template::new(root).is_none_or(|template| template.is_expandable) {
        return;
    }
    let Some(tensors) = root.get("tensors").filter(|tensors| tensors.is_list()) else {
        let message = format!("the template has no `tensors` list, so {cost}");
        let finding = RULE.finding(root.get("tensors").unwrap_or(root).location(), "template: tensors", message);
        return findings.push(finding.label("needs a list of tensors").help("declare each tensor in `tensors`"));
    };
    for at in tensors.items().map(|tensor| tensor.get("uid").unwrap_or(tensor)).filter(|uid| uid.as_int().is_none()) {
        let message = format!("a tensor of the template has no integer `uid`, so {cost}");
        let finding = RULE.finding(at.location(), "template: uid", message).label("needs an integer `uid`");
        findings.push(finding.help("write the UID as a plain integer; it cannot be a placeholder"));
    }
}

fn test(test: &Test<'_>, findings: &mut Vec<Finding>) {
    let Some(graph) = test.graph_meant_to_be_valid() else { return };
    let mut shape = Shape { test, graph, findings };
    shape.object(Owner::Graph, graph.root, schema::GRAPH);
    for (number, node) in graph.nodes().iter().enumerate() {
        shape.object(Owner::Node(number), node, schema::NODE);
    }
    for port in graph.ports.iter().filter(|port| port.reference.uid.is_none()) {
        shape.mistyped(Owner::Node(port.owner), port.reference.place, port.reference.at, Type::Uid);
    }
    for tensor in &graph.tensors {
        shape.object(Owner::Tensor(tensor), tensor.value, schema::TENSOR);
        shape.ranks(tensor);
        shape.constant(tensor);
    }
    node_keys::check(test, graph, findings);
}

#[derive(Clone, Copy)]
enum Owner<'a> {
    Graph,
    Node(usize),
    Tensor(&'a Tensor<'a>),
}

struct Shape<'s, 'a> {
    test: &'s Test<'a>,
    graph: &'s Graph<'a>,
    findings: &'s mut Vec<Finding>,
}

impl<'a> Shape<'_, 'a> {
    fn title(&self, owner: Owner<'_>) -> String {
        match owner {
            Owner::Graph => "the graph".to_owned(),
            Owner::Node(number) => self.graph.node_title(number),
            Owner::Tensor(tensor) => tensor.title(),
        }
    }

    fn object(&mut self, owner: Owner<'_>, object: &Value<'a>, keys: &[Key]) {
        // The list that holds it has been reported.
        if !object.node.is_map() {
            return;
        }
        let is_known = self.test.repeats_the_template && self.test.shares(object.node);
        let may_differ = |value: &Value<'_>| !is_known || value.hole.is_some() || !value.is_flat();
        for field in object.fields().iter().filter(|field| may_differ(&field.value)) {
            let Some(key) = keys.iter().find(|key| same_key(key.name, field.name)) else { continue };
            if let Some(at) = misfit(&field.value, key.holds) {
                self.mistyped(owner, key.name, at, key.holds);
            }
        }
        if is_known {
            return;
        }
        for key in keys.iter().filter(|key| key.presence == Presence::Required && object.get(key.name).is_none()) {
            self.missing(owner, object, key.name, Cost::Dropped);
        }
    }

    fn missing(&mut self, owner: Owner<'_>, object: &Value<'_>, name: &str, cost: Cost<'_>) {
        let is_removal = |(uid, at): &&(i64, Node<'_>)| {
            matches!(owner, Owner::Tensor(tensor) if tensor.uid == Some(*uid)) && at.as_str() == Some(name)
        };
        let (at, label, help) = match self.test.expansion.removals.iter().find(is_removal) {
            Some((_, at)) => (*at, "removed here".to_owned(), format!("do not remove `{name}`")),
            None => (object.node, format!("needs `{name}`"), format!("add `{name}`")),
        };
        let title = self.title(owner);
        let finding =
            self.test.fault(&RULE, at, &format!("{name} of {title}"), &format!("{title} has no `{name}`"), cost);
        self.findings.push(finding.label(label).help(help));
    }

    fn mistyped(&mut self, owner: Owner<'_>, name: &str, at: Node<'_>, holds: Type) {
        let (title, expected) = (self.title(owner), expected(holds));
        let (what, found) = (format!("{name} of {title}"), at.describe());
        let finding = if let Some(text) = at.as_str().filter(|text| holds == Type::Element && !text.contains("${")) {
            let problem = format!("{} of {title} is {}, which is no data type", quote(name), quote(text));
            let other_name = OTHER_NAMES.iter().find(|(other, _)| text.eq_ignore_ascii_case(other));
            let finding = self.test.fault(&RULE, at, &what, &problem, Cost::Other("it silently loads as `unset`"));
            finding.label("unknown data type").help(suggest(other_name.map_or(text, |names| names.1), &DATA_TYPES))
        } else {
            let problem = format!("{} of {title} needs {expected}, not {found}", quote(name));
            let help = remedy(at, expected);
            self.test.fault(&RULE, at, &what, &problem, Cost::Dropped).label(format!("expected {expected}")).help(help)
        };
        self.findings.push(finding);
    }

    fn ranks(&mut self, tensor: &Tensor<'a>) {
        let list = |name| tensor.value.get(name).map(|value| value.node).filter(|node| node.is_list());
        let (Some(dims), Some(strides)) = (list("dims"), list("strides")) else { return };
        if dims.len() == strides.len() {
            return;
        }
        let (at, title) = (self.test.blame([strides, dims]), tensor.title());
        let other = if self.test.shares(strides) && !self.test.shares(dims) { strides } else { dims };
        let problem = format!("{title} has {} `dims` but {} `strides`", dims.len(), strides.len());
        let cost = Cost::Other("no engine can build the graph");
        let finding = self.test.fault(&RULE, at, &format!("rank of {title}"), &problem, cost);
        self.findings.push(
            finding
                .label(format!("length {}", at.len()))
                .related(other.location(), format!("length {}", other.len()))
                .help("give one stride for each dimension"),
        );
    }

    /// `value` and `value_type` come as a pair.
    fn constant(&mut self, tensor: &Tensor<'a>) {
        let (missing, cost) = match (tensor.value.get("value"), tensor.value.get("value_type")) {
            (None, Some(_)) => ("value", Cost::Dropped),
            (Some(_), None) => ("value_type", Cost::Other("the loader silently ignores its `value`")),
            _ => return,
        };
        // Then both must go, which is another rule's advice.
        if !tensor.value.is_true(RUNTIME_FLAG) {
            self.missing(Owner::Tensor(tensor), tensor.value, missing, cost);
        }
    }
}

fn remedy(at: Node<'_>, expected: &str) -> String {
    if at.as_str().is_some_and(|text| text.contains("${")) {
        "a placeholder is a whole string `${case.PATH}`, and works only in a template".to_owned()
    } else {
        format!("write {expected} here")
    }
}

/// The smallest token that keeps `value` from being of this type.
#[inline]
fn misfit<'a>(value: &Value<'a>, holds: Type) -> Option<Node<'a>> {
    let node = value.node;
    let is_whole = |node: Node<'_>| matches!(node.as_scalar(), Some(Scalar::Int(_) | Scalar::Unsigned(_)));
    let fits = match holds {
        Type::Wholes if node.is_list() => return value.items().find(|item| !is_whole(*item)),
        Type::List if node.is_list() => return value.items().find(|item| !item.is_map()),
        Type::Wholes | Type::List => false,
        Type::Text => node.as_str().is_some(),
        Type::Bool => node.as_bool().is_some(),
        Type::Uid => node.as_int().is_some(),
        Type::Whole => is_whole(node),
        Type::Element => node.as_str().is_some_and(|name| DATA_TYPES.iter().any(|known| same_key(known, name))),
        Type::ConstantKind => node.as_str().is_some_and(|name| VALUE_TYPES.contains(&name)),
        Type::Constant => node.is_number() || node.as_bool().is_some(),
        Type::Object => node.is_map(),
    };
    (!fits).then_some(node)
}

fn expected(holds: Type) -> &'static str {
    match holds {
        Type::Text => "a string",
        Type::Bool => "`true` or `false`",
        Type::Uid => "an integer UID",
        Type::Whole => "an integer",
        Type::Wholes => "a list of integers",
        Type::Element => "the name of a data type",
        Type::ConstantKind => "a value type such as `Float32Value`",
        Type::Constant => "a number or a boolean",
        Type::List => "a list of objects",
        Type::Object => "an object",
    }
}
