//! The graphs to import, with their metadata and tiers.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Map, Value as Json};

use crate::bundle::edit::{Incoming, operation_name};
use crate::bundle::layout::{Layout, TIERS};
use crate::bundle::migration::capture_layouts;
use crate::bundle::model::metadata::{CPP_SOURCE_PREFIX, FLAGS, uid_keys};
use crate::bundle::model::skeleton_hash;
use crate::document::{Document, Editor, Syntax, canonical_json, pretty_json};
use crate::failure::{Failure, Result};
use crate::lint::{Outcome, load};
use crate::progress::Progress;
use crate::snapshot::{File, require_existing};

/// What the command line names.
pub struct Sources<'a> {
    pub graphs: &'a [PathBuf],
    pub capture_dir: Option<&'a Path>,
    /// `None` for the default, or for the tier that a capture's suite names.
    pub tier: Option<&'a str>,
    /// It overrides each graph's own.
    pub metadata: &'a Map<String, Json>,
}

pub struct Source {
    pub path: String,
    pub incoming: Incoming,
    pub tier: String,
    pub is_capture: bool,
    pub skeleton: String,
    pub operation: String,
    pub first_node_type: String,
}

/// The value of `--meta KEY=TEXT`, in the type that the loader reads the key as.
pub fn metadata_value(key: &str, text: &str) -> std::result::Result<Json, String> {
    let parsed = serde_json::from_str::<Json>(text).ok();
    let (value, expected) = match key {
        "seed" | "minimum_vram_mb" | "format_version" | "placement_uid" => {
            (parsed.filter(|value| value.is_i64() || value.is_u64()), "an integer")
        }
        "inputs" => (parsed.filter(Json::is_object), "a JSON object"),
        _ if FLAGS.contains(&key) => (text.to_lowercase().parse::<bool>().ok().map(Json::from), "`true` or `false`"),
        _ if !uid_keys(key).is_empty() => (parsed.filter(Json::is_array), "a JSON list"),
        _ => (Some(text.into()), "text"),
    };
    value.ok_or_else(|| format!("`{key}` needs {expected}"))
}

impl Sources<'_> {
    /// All sources, or else the faults of those that cannot be imported.
    pub fn load(&self) -> Result<std::result::Result<Vec<Source>, Outcome>> {
        let mut layouts = Vec::new();
        for named in self.graphs {
            require_existing(named, named)?;
            if named.is_dir() {
                return Err(Failure::new(format!("{} is a folder", named.display()))
                    .help("use --capture-dir for a folder of captures"));
            }
            let metadata = File::if_there(&named.with_extension("meta.json"));
            let graph = File::on_disk(named);
            layouts.push((
                None,
                Layout { key: graph.path().to_owned(), graph: Some(graph), metadata, ..Layout::default() },
            ));
        }
        if let Some(folder) = self.capture_dir {
            layouts.extend(capture_layouts(folder)?.into_iter().map(|(test, layout)| (Some(test), layout)));
        }
        let progress = Progress::new("Reading graphs", layouts.len());
        let load = |(test, layout): &(Option<String>, Layout)| {
            let mut outcome = Outcome::default();
            let source = self.load_one(test.as_deref(), layout, &mut outcome);
            progress.advance(1);
            (source, outcome)
        };
        let (mut sources, mut faults) = (Vec::new(), Outcome::default());
        for (source, outcome) in layouts.par_iter().map(load).collect::<Vec<_>>() {
            match source {
                Some(source) => sources.push(source),
                None => faults.absorb(outcome),
            }
        }
        let refused = layouts.len() - sources.len();
        faults.notes.push(format!("{refused} of {} graphs cannot be imported, so none was.", layouts.len()));
        Ok(if refused == 0 { Ok(sources) } else { Err(faults) })
    }

    fn load_one(&self, cpp_test: Option<&str>, layout: &Layout, outcome: &mut Outcome) -> Option<Source> {
        let mut overrides = Map::from_iter(
            cpp_test.map(|test| ("reference_source".to_owned(), format!("{CPP_SOURCE_PREFIX} {test}").into())),
        );
        overrides.extend(self.metadata.clone());
        let own = match &layout.metadata {
            Some(file) => Some(load::document(&as_utf8(file), Syntax::Json, outcome)?),
            None => None,
        };
        let (graph, metadata) = (layout.graph.as_ref().map(as_utf8), Some(overridden(own.as_ref(), overrides)));
        let incoming = Incoming::load(&Layout { graph, metadata, ..layout.clone() }, outcome)?;
        let suite_tier = cpp_test.and_then(|test| {
            TIERS.into_iter().find(|tier| test.split('/').next().is_some_and(|first| first.eq_ignore_ascii_case(tier)))
        });
        let (operation, first_node_type) = incoming.with_graph(|graph| {
            let first_type = graph.nodes().first().and_then(|node| node.text("type"));
            Some((operation_name(graph), first_type.unwrap_or_default().to_owned()))
        })?;
        Some(Source {
            path: layout.key.clone(),
            tier: self.tier.or(suite_tier).unwrap_or(TIERS[0]).to_owned(),
            is_capture: cpp_test.is_some(),
            skeleton: skeleton_hash(incoming.graph.root()),
            operation,
            first_node_type,
            incoming,
        })
    }
}

/// Windows shells save redirected output as UTF-16. What cannot be decoded is left for the rules to name.
fn as_utf8(file: &File) -> File {
    let Ok(bytes) = file.read() else { return file.clone() };
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => File::in_memory(file.path(), text.into_owned()),
        _ => File::in_memory(file.path(), bytes),
    }
}

/// The graph's own metadata with `overrides` set. Its lines stay, so that a fault in it is placed right.
fn overridden(own: Option<&Document>, overrides: Map<String, Json>) -> File {
    let mut wanted = Map::from_iter([("format_version".to_owned(), Json::from(1))]);
    let Some(own) = own else {
        wanted.extend(overrides);
        return File::in_memory("--meta", pretty_json(&wanted.into()));
    };
    wanted.retain(|key, _| own.root().get(key).is_none());
    wanted.extend(overrides);
    let (mut editor, mut added) = (Editor::new(own), Vec::new());
    for (key, value) in wanted.into_iter().filter(|_| own.root().is_map()) {
        match own.root().get(&key) {
            Some(old) => editor.replace(old, canonical_json(&value)),
            None => added.push((key, value)),
        }
    }
    editor.append_members(own.root(), &added);
    File::in_memory(own.file().path(), editor.finish())
}
