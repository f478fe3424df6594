//! Checks one bundle by itself, and keeps only what comparing it with others needs.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::layout::Layout;
use super::model::metadata::CPP_SOURCE_PREFIX;
use super::model::{Bundle, Digest, Frame, Hasher, Identity, RESHAPING_KEYS, Test};
use super::rules::{Check, LOAD_CHECKS};
use crate::document::{Anchor, Document, Location, Text};
use crate::lint::{Finding, Outcome, Severity, Site};
use crate::snapshot::File;

pub struct Summary {
    pub layout: Layout,
    /// The single graph, or the template.
    pub graph: Option<Document>,
    pub tests: Vec<Record>,
    /// The frames of the cases that patch the template.
    pub other_frames: HashSet<Frame>,
    /// For a sweep, whether it may take more cases. For a single graph, whether it may become one.
    pub is_open: bool,
    /// Whether all files that make up its tests are there and parse, and each case has an id of its own.
    pub is_whole: bool,
    /// Those of its files that make up its tests but cannot be parsed.
    unreadable: Vec<File>,
    /// What the rules that look at one bundle found.
    pub outcome: Outcome,
}

pub struct Record {
    pub id: String,
    pub at: Location,
    /// `None` if a fault keeps the test from coming out.
    pub identity: Option<Identity>,
    pub cpp_source: Option<(String, Location)>,
    /// See [`Identity::draws`]; only if it was asked for.
    pub draws: Option<Digest>,
}

/// What to do with a bundle besides identifying its tests.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    pub checks: &'a [&'a Check],
    pub with_draws: bool,
}

impl<'a> Reading<'a> {
    pub fn with(checks: &'a [&'a Check]) -> Self {
        Self { checks, with_draws: false }
    }
}

impl Summary {
    pub fn of(layout: &Layout, Reading { checks, with_draws }: Reading<'_>) -> Self {
        let mut outcome = Outcome::default();
        let bundle = Bundle::load(layout, !checks.is_empty() || !layout.is_sweep(), &mut outcome);
        let is_foreign = layout.hidden_by.is_some() && !bundle.holds_graph();
        if is_foreign {
            // The loader never opens this file, so its syntax is nobody's concern.
            outcome.findings.clear();
        }
        let mut findings = Vec::new();
        for check in checks {
            (check.bundle)(&bundle, &mut findings);
        }

        let (mut tests, mut other_frames, mut hasher) = (Vec::new(), HashSet::new(), Hasher::default());
        let mut is_open = bundle.cases().is_some() && !bundle.is_generated();
        let mut shared = SharedFaults::new(&bundle);
        bundle.for_each_test(|test| {
            if layout.hidden_by.is_none() {
                let known = findings.len();
                for check in checks {
                    (check.test)(test, &mut findings);
                }
                shared.sift(&mut findings, known);
            }
            is_open |= test.may_join_a_sweep() && would_load(test);
            if test.case.is_some_and(|case| case.members().any(|member| RESHAPING_KEYS.contains(&member.name))) {
                other_frames.extend(test.graph.as_ref().map(Frame::of_graph));
            }
            if test.same_id.is_none() && !is_foreign {
                tests.push(Record::of(test, with_draws, &mut hasher));
            }
        });
        shared.settle(&mut findings, bundle.named_cases().count());
        outcome.findings.extend(findings);
        outcome.cases = if layout.runs() { tests.len() } else { 0 };
        let parts =
            [(&layout.graph, &bundle.graph), (&layout.sweep, &bundle.sweep), (&layout.metadata, &bundle.metadata)];
        let unreadable: Vec<File> =
            parts.into_iter().filter_map(|(file, document)| file.clone().filter(|_| document.is_none())).collect();
        let has_all_cases = bundle.cases().map_or(layout.sweep.is_none(), |cases| cases.len() == tests.len());
        let is_half = layout.is_sweep() && layout.graph.is_some() != layout.sweep.is_some();
        let is_whole = unreadable.is_empty() && has_all_cases && !is_half;
        let mut summary = Self {
            layout: layout.clone(),
            graph: bundle.graph,
            tests,
            other_frames,
            is_open,
            is_whole,
            unreadable,
            outcome,
        };
        // Whichever file a fix is for, the whole bundle must be as it was checked.
        if summary.outcome.findings.iter().any(|finding| finding.fix.is_some()) {
            let site = Arc::new(summary.site());
            for fix in summary.outcome.findings.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
                fix.site = Arc::clone(&site);
            }
        }
        summary
    }

    /// Like [`Layout::site`]. A single graph also relies on having no blobs, which git would not show.
    pub fn site(&self) -> Site {
        let mut site = self.layout.site();
        let graph = self.graph.iter().filter(|_| !self.layout.is_sweep() && self.layout.pointers.is_empty());
        let uids =
            graph.flat_map(|graph| graph.root().list("tensors")).filter_map(|tensor| tensor.get("uid")?.as_int());
        site.files.extend(uids.map(|uid| (self.layout.companion(&format!("tensor{uid}.bin")), None)));
        site
    }

    pub fn is_unreadable(&self) -> bool {
        !self.unreadable.is_empty() && self.layout.hidden_by.is_none()
    }

    /// The C++ tests that the text of its unparsable files names.
    pub fn sources_in_unreadable_files(&self) -> Vec<String> {
        let texts = self.unreadable.iter().map(|file| Text::for_display(file.read().unwrap_or_default()));
        let sources = |text: String| {
            let rests = text.split(CPP_SOURCE_PREFIX).skip(1);
            rests.filter_map(|rest| Some(rest.split('"').next()?.trim().to_owned())).collect::<Vec<_>>()
        };
        texts.flat_map(sources).collect()
    }
}

fn would_load(test: &Test<'_>) -> bool {
    let mut faults = Vec::new();
    for check in LOAD_CHECKS {
        (check.test)(test, &mut faults);
    }
    faults.iter().all(|fault| fault.severity != Severity::Error)
}

impl Record {
    fn of(test: &Test<'_>, with_draws: bool, hasher: &mut Hasher) -> Self {
        Self {
            id: test.id.to_owned(),
            at: test.at.clone(),
            identity: Identity::of(test, hasher),
            cpp_source: test.cpp_source().map(|(name, at)| (name.to_owned(), at.location())),
            draws: with_draws.then(|| Identity::draws(test, hasher)).flatten(),
        }
    }
}

/// Keeps a fault of the template from being reported once for each case.
struct SharedFaults {
    template: Option<usize>,
    reported: HashSet<(&'static str, String, Anchor)>,
    /// Each possible cause, with the number of cases that point to it.
    causes: HashMap<(&'static str, String), (Arc<Finding>, usize)>,
}

impl SharedFaults {
    fn new(bundle: &Bundle<'_>) -> Self {
        let template = bundle.layout.graph.as_ref().filter(|_| bundle.layout.is_sweep());
        Self { template: template.map(File::handle), reported: HashSet::new(), causes: HashMap::new() }
    }

    /// Looks at the findings of one case, which start at `known`.
    fn sift(&mut self, findings: &mut Vec<Finding>, known: usize) {
        for mut finding in findings.split_off(known) {
            let at = &finding.primary.at;
            if Some(at.file.handle()) == self.template
                && !self.reported.insert((finding.rule.name, finding.subject.clone(), at.anchor))
            {
                continue;
            }
            if let Some(cause) = &mut finding.cause {
                let first =
                    self.causes.entry((cause.rule.name, cause.subject.clone())).or_insert((Arc::clone(cause), 0));
                first.1 += 1;
                *cause = Arc::clone(&first.0);
            }
            findings.push(finding);
        }
    }

    /// A cause stands only if every case points to it; otherwise the cases are at fault.
    fn settle(&self, findings: &mut [Finding], cases: usize) {
        for finding in findings {
            finding.cause.take_if(|cause| {
                cases < 2
                    || self.causes.get(&(cause.rule.name, cause.subject.clone())).is_none_or(|found| found.1 < cases)
            });
        }
    }
}
