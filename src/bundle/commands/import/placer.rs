//! Decides where each graph goes: nowhere if it is there already, else into the first sweep that will have it.

use foldhash::{HashMap, HashSet};

use super::{Request, Source};
use crate::bundle::edit::{Extension, topology_name};
use crate::bundle::layout::{Layout, SWEEP_FILE, sanitize};
use crate::bundle::model::{Frame, Identity};
use crate::bundle::scope::TestRef;
use crate::bundle::summary::{Reading, Summary};
use crate::snapshot::path;

/// A test in the tree: its file, and its id.
pub type Address = (String, String);

pub struct Placement {
    /// A test that the graph equals.
    pub duplicate_of: Option<Address>,
    pub action: Action,
}

pub enum Action {
    Skipped,
    /// With the paths of the placeholders that the template gained for it.
    Appended(Address, Vec<String>),
    Created(Address),
    /// Its C++ test is placed already, here, as another test.
    Conflicts(Address),
    /// It cannot be written as a case at all.
    Unfit,
}

pub struct Placer<'a> {
    request: &'a Request<'a>,
    tests: HashMap<Identity, Address>,
    cpp_tests: HashMap<String, Vec<(Option<Identity>, Address)>>,
    extensions: Vec<Extension>,
    by_tier_and_frame: HashMap<(String, Frame), Vec<usize>>,
    /// For each path below the tiers, the sanitized ids in use. Tiers must not reuse an id.
    ids: HashMap<String, HashSet<String>>,
    /// By the same paths, the bundles whose ids are not among those yet.
    unread: HashMap<&'a str, Vec<&'a Layout>>,
    suites: HashSet<String>,
    /// For each operation's folder, the first variant that may be free.
    next_variant: HashMap<String, usize>,
}

impl<'a> Placer<'a> {
    pub fn new(request: &'a Request<'a>, layouts: &'a [Layout], bundles: &[Summary]) -> Self {
        let mut placer = Self {
            request,
            tests: HashMap::default(),
            cpp_tests: HashMap::default(),
            extensions: Vec::new(),
            by_tier_and_frame: HashMap::default(),
            ids: HashMap::default(),
            unread: HashMap::default(),
            suites: layouts.iter().map(|layout| layout.suite().to_lowercase()).collect(),
            next_variant: HashMap::default(),
        };
        for test in TestRef::all_in(bundles).filter(|test| test.layout().runs()) {
            placer.ids.entry(test.layout().below_tier().to_owned()).or_default().insert(sanitize(test.id()));
            placer.remember(
                test.record().identity,
                test.cpp_source(),
                &(test.record().at.path().to_owned(), test.id().to_owned()),
            );
        }
        let read: HashSet<&str> = bundles.iter().map(|bundle| &*bundle.layout.key).collect();
        for layout in layouts.iter().filter(|layout| layout.runs() && !read.contains(&*layout.key)) {
            placer.unread.entry(layout.below_tier()).or_default().push(layout);
        }
        for extension in bundles.iter().filter_map(Extension::of) {
            placer.add(extension);
        }
        placer
    }

    fn remember(&mut self, identity: Option<Identity>, cpp_source: Option<&str>, address: &Address) {
        let identity = identity.map(Identity::without_golden);
        if let Some(identity) = identity {
            self.tests.entry(identity).or_insert_with(|| address.clone());
        }
        if let Some(source) = cpp_source {
            self.cpp_tests.entry(source.to_owned()).or_default().push((identity, address.clone()));
        }
    }

    fn add(&mut self, extension: Extension) -> usize {
        let tier = extension.layout.tier.clone().unwrap_or_default();
        self.by_tier_and_frame.entry((tier, Frame::of(extension.template()))).or_default().push(self.extensions.len());
        self.extensions.push(extension);
        self.extensions.len() - 1
    }

    pub fn place(&mut self, source: &Source) -> Placement {
        let incoming = &source.incoming;
        // A capture is there only if its own C++ test is, whatever other tests it equals.
        let placed =
            incoming.cpp_source.as_ref().and_then(|name| self.cpp_tests.get(name)).filter(|_| source.is_capture);
        let is_same = |identity: &Identity| {
            (identity.graph, identity.fills) == (incoming.identity.graph, incoming.identity.fills)
        };
        let duplicate_of = if source.is_capture {
            placed
                .into_iter()
                .flatten()
                .find(|(identity, _)| identity.as_ref().is_some_and(is_same))
                .map(|(_, address)| address.clone())
        } else {
            self.tests.get(&incoming.identity).cloned()
        };
        let action = match (&duplicate_of, placed.and_then(|placed| placed.first())) {
            (Some(_), _) if !self.request.force => Action::Skipped,
            (None, Some((_, address))) if !self.request.force => Action::Conflicts(address.clone()),
            _ => self.write(source).unwrap_or(Action::Unfit),
        };
        if let Action::Appended(address, _) | Action::Created(address) = &action {
            self.remember(Some(incoming.identity), incoming.cpp_source.as_deref(), address);
        }
        Placement { duplicate_of, action }
    }

    fn write(&mut self, source: &Source) -> Option<Action> {
        let frames = [Frame::of(&source.incoming.graph), Frame::Any];
        let mut hosts: Vec<usize> = frames
            .iter()
            .filter_map(|frame| self.by_tier_and_frame.get(&(source.tier.clone(), *frame)))
            .flatten()
            .copied()
            .collect();
        hosts.sort_by_key(|host| &self.extensions[*host].layout.key);
        if let Some(address) = hosts.iter().find_map(|host| self.append(*host, source)) {
            return Some(Action::Appended(address, Vec::new()));
        }
        if let Some((host, paths)) =
            hosts.iter().find_map(|host| Some((*host, self.extensions[*host].widen_for(&source.incoming)?)))
        {
            return Some(Action::Appended(self.append(host, source)?, paths));
        }
        let layout = self.free_folder(source)?;
        let host = self.add(Extension::create(layout, &source.incoming)?);
        Some(Action::Created(self.append(host, source)?))
    }

    fn append(&mut self, host: usize, source: &Source) -> Option<Address> {
        let extension = &mut self.extensions[host];
        let taken = self.ids.entry(extension.layout.below_tier().to_owned()).or_default();
        for twin in self.unread.remove(extension.layout.below_tier()).unwrap_or_default() {
            taken.extend(Summary::of(twin, Reading::default()).tests.iter().map(|test| sanitize(&test.id)));
        }
        let id = extension.append(&source.incoming, taken)?;
        Some((extension.layout.key.clone() + SWEEP_FILE, id))
    }

    /// Upstream's name for the topology or, if anything is there, the first free `VariantN`.
    fn free_folder(&mut self, source: &Source) -> Option<Layout> {
        let (operation, root) = (path::join(&source.tier, &source.operation), self.request.root);
        let next = self.next_variant.entry(operation.clone()).or_insert(2);
        let mut name = source.incoming.with_graph(|graph| Some(topology_name(graph)))?;
        loop {
            let folder = path::join(&operation, &name);
            let location = self.request.location.join(&folder);
            let is_vacant = location.symlink_metadata().is_err()
                || !location.is_symlink() && location.read_dir().is_ok_and(|mut files| files.next().is_none());
            if is_vacant && self.suites.insert(sanitize(&folder).to_lowercase()) {
                let key = path::join(&path::join(root, &folder), "");
                return Some(Layout {
                    key,
                    root: root.to_owned(),
                    tier: Some(source.tier.clone()),
                    ..Layout::default()
                });
            }
            name = format!("Variant{next}");
            *next += 1;
        }
    }

    pub fn into_extensions(self) -> Vec<Extension> {
        self.extensions
    }
}
