//! A sweep that is being given more cases, in memory.

use foldhash::HashSet;
use serde_json::{Map, Value as Json, json};

use super::cases::{Cases, in_order};
use super::fit::{Fit, fit};
use super::renumber::{Tokens, Uids, by_name};
use super::widen::{GRAPH_TYPES, SHAPE_FIELDS, insert_missing, widenings};
use super::{Incoming, confirm};
use crate::bundle::expand::Template;
use crate::bundle::layout::{Layout, SWEEP_FILE, TEMPLATE_FILE, sanitize};
use crate::bundle::model::Identity;
use crate::bundle::summary::Summary;
use crate::document::{Document, Editor, Syntax, pretty_json};
use crate::lint::{FileChange, Refusal, load};
use crate::snapshot::File;

pub struct Extension {
    pub layout: Layout,
    template: Document,
    /// The sweep's tests, old and new.
    tests: Vec<(String, Option<Identity>)>,
    has_golden_data: bool,
    is_widened: bool,
    /// Parsed only once a graph is to be added.
    cases: Option<Cases>,
}

impl Extension {
    /// `None` for a sweep that must not be written to.
    pub fn of(sweep: &Summary) -> Option<Self> {
        let layout = &sweep.layout;
        let template = layout.graph.as_ref().filter(|_| layout.is_sweep() && sweep.is_open && sweep.is_whole)?;
        Some(Self {
            layout: layout.clone(),
            template: load::for_fix(template, Syntax::Json).ok()?,
            tests: sweep.identities().map(|(id, identity)| (id.to_owned(), identity)).collect(),
            has_golden_data: !layout.pointers.is_empty()
                || sweep.tests.iter().any(|test| test.identity.is_some_and(|identity| identity.golden.is_some())),
            is_widened: false,
            cases: None,
        })
    }

    /// An empty sweep at `layout`, whose template is `incoming` numbered by name.
    pub fn create(layout: Layout, incoming: &Incoming) -> Option<Self> {
        let mut template = incoming.with_graph(|graph| {
            let uids = if incoming.is_bound_to_its_uids { Uids::default() } else { by_name(graph) };
            Some(Tokens::of_graph(graph).json(graph.root.node, &uids))
        })?;
        let open_up = |holder: &mut Json, names: [&str; 3]| {
            for name in names {
                if let Some(value) = holder.get_mut(name) {
                    *value = format!("${{case.{name}}}").into();
                }
            }
        };
        open_up(&mut template, GRAPH_TYPES);
        let tensors = template.get_mut("tensors")?.as_array_mut()?;
        tensors.sort_by_key(|tensor| tensor["uid"].as_i64());
        for tensor in tensors {
            open_up(tensor, SHAPE_FIELDS);
        }
        let template = Document::of_json(&pretty_json(&template))?;
        Some(Self {
            layout,
            template,
            tests: Vec::new(),
            has_golden_data: false,
            is_widened: false,
            cases: Some(Cases::default()),
        })
    }

    pub fn template(&self) -> &Document {
        &self.template
    }

    fn cases(&mut self) -> Option<&mut Cases> {
        if self.cases.is_none() {
            self.cases = Some(Cases::of(load::for_fix(self.layout.sweep.as_ref()?, Syntax::Json).ok()?));
        }
        self.cases.as_mut()
    }

    /// Adds `incoming` as a case if it fits the template as that stands, and returns its id.
    ///
    /// `taken` holds the sanitized ids that the case must not get, and gains the new one.
    pub fn append(&mut self, incoming: &Incoming, taken: &mut HashSet<String>) -> Option<String> {
        let fit = fit_to(incoming, &self.template)?;
        let id = self.cases()?.add(case_of(&fit, incoming), taken);
        taken.insert(sanitize(&id));
        self.tests.push((id.clone(), Some(incoming.identity)));
        Some(id)
    }

    /// Makes `incoming` fit, if placeholders for some literals are enough. Returns their paths.
    pub fn widen_for(&mut self, incoming: &Incoming) -> Option<Vec<String>> {
        if self.has_golden_data {
            return None;
        }
        let before = Document::of_json(self.template.source())?;
        let template = Template::new(before.root())?;
        let widenings = incoming.with_graph(|graph| widenings(graph, &template))?;
        let mut editor = Editor::new(&self.template);
        for widening in &widenings {
            editor.replace(widening.literal, Json::from(format!("${{case.{}}}", widening.path)).to_string());
        }
        let widened = load::for_fix(&File::in_memory(TEMPLATE_FILE, editor.finish()), Syntax::Json).ok()?;
        fit_to(incoming, &widened)?;
        self.cases()?.widen(&widenings)?;
        (self.template, self.is_widened) = (widened, true);
        Some(widenings.into_iter().map(|widening| widening.path).collect())
    }

    /// The changes to the sweep's files, once every old and new case is seen to come out right.
    pub fn finish(self) -> Result<Vec<FileChange>, Refusal> {
        let Some(cases) = self.cases.filter(|cases| !cases.added.is_empty()) else { return Ok(Vec::new()) };
        let template = self.template.with_source(self.template.source());
        let mut changes = Vec::new();
        if let Some((sweep, list)) = cases.document.as_ref().and_then(|sweep| Some((sweep, sweep.root().get("cases")?)))
        {
            let mut editor = Editor::new(sweep);
            if self.is_widened {
                list.items().zip(&cases.widened).for_each(|(case, merged)| insert_missing(&mut editor, case, merged));
                changes.extend(self.layout.graph.iter().map(|file| FileChange::rewrite(file, &*template)));
            }
            editor.append_items(list, &cases.added);
            changes.push(FileChange::rewrite(sweep.file(), editor.finish()));
        } else {
            let sweep = Json::from_iter([("version", Json::from(1)), ("cases", cases.added.into())]);
            changes.push(FileChange::create(self.layout.key.clone() + TEMPLATE_FILE, template));
            changes.push(FileChange::create(self.layout.key.clone() + SWEEP_FILE, pretty_json(&sweep)));
        }
        confirm(&self.layout, &changes, self.tests.iter().map(|(id, identity)| (id.as_str(), *identity)))?;
        Ok(changes)
    }
}

fn fit_to(incoming: &Incoming, template: &Document) -> Option<Fit> {
    let template = Template::new(template.root())?;
    let keeps_its_uids = |fit: &Fit| fit.uids.iter().all(|(old, new)| old == new);
    incoming
        .with_graph(|graph| fit(graph, &template))
        .filter(|fit| !incoming.is_bound_to_its_uids || keeps_its_uids(fit))
}

/// A case, with no id yet, whose keys are in upstream's order.
fn case_of(fit: &Fit, incoming: &Incoming) -> Json {
    let mut uids: Vec<i64> = fit.uids.values().copied().collect();
    uids.sort_unstable();
    let entry = |uid: &i64| -> Json {
        let mut entry: Map<String, Json> = fit.entries.get(uid).cloned().unwrap_or_default();
        entry.insert("uid".to_owned(), (*uid).into());
        in_order(entry, &["uid", "dims", "strides", "data_type", "value", "value_type"])
    };
    let mut values = fit.values.clone();
    values.entry("tensors").or_insert_with(|| uids.iter().map(entry).collect());
    let mut case = json!({"id": null, "values": in_order(values, &[GRAPH_TYPES.as_slice(), &["tensors"]].concat())});

    let patch = |uid: &i64| {
        let patches = fit.patches.iter().filter(|patch| patch.uid == *uid);
        let set: Map<String, Json> =
            patches.clone().filter_map(|patch| Some((patch.name.clone(), patch.value.clone()?))).collect();
        let remove: Vec<&str> = patches.filter(|patch| patch.value.is_none()).map(|patch| &*patch.name).collect();
        let edits =
            [(!set.is_empty()).then(|| ("set", set.into())), (!remove.is_empty()).then(|| ("remove", remove.into()))];
        let patch: Map<String, Json> = [Some(("uid", json!(uid)))]
            .into_iter()
            .chain(edits)
            .flatten()
            .map(|(key, value)| (key.to_owned(), value))
            .collect();
        (patch.len() > 1).then_some(Json::from(patch))
    };
    if !fit.patches.is_empty() {
        case["tensor_patches"] = uids.iter().filter_map(patch).collect();
    }
    case["metadata"] = incoming.metadata(&fit.uids);
    case
}
