//! `diff`: what a change does to the tests, whatever it does to the text.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet};
use serde::Serialize;

use crate::bundle::contrast::contrast;
use crate::bundle::lineage::Lineage;
use crate::bundle::model::{Depth, Difference};
use crate::bundle::scope::{Scope, TestRef};
use crate::bundle::summary::{Reading, Summary};
use crate::bundle::survey::Survey;
use crate::failure::Result;
use crate::lint::Job;

#[derive(Default, Serialize)]
pub struct BundleDiff {
    /// A sweep's folder, or a single graph's file.
    pub path: String,
    /// Its files cannot all be parsed, so what they hold is unknown.
    pub unreadable: bool,
    pub added: Vec<Added>,
    pub removed: Vec<Name>,
    pub moved: Vec<Moved>,
    pub changed: Vec<Changed>,
    /// Edits to the template. They are not repeated under `changed`.
    pub template: Vec<TemplateEdit>,
}

#[derive(Serialize)]
pub struct Name {
    pub id: String,
    /// As GoogleTest registers it.
    pub name: String,
}

#[derive(Serialize)]
pub struct Added {
    #[serde(flatten)]
    pub test: Name,
    pub duplicate_of: Option<String>,
}

#[derive(Serialize)]
pub struct Moved {
    #[serde(flatten)]
    pub test: Name,
    pub from: Name,
    pub from_path: String,
}

#[derive(Serialize)]
pub struct Changed {
    #[serde(flatten)]
    pub test: Name,
    pub differences: Vec<Edit>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Edit {
    pub what: String,
    pub before: String,
    pub after: String,
}

#[derive(Serialize)]
pub struct TemplateEdit {
    #[serde(flatten)]
    pub edit: Edit,
    pub cases: usize,
}

/// One entry for each bundle in which a test changes, in the order of their paths.
pub fn run(job: &Job<'_>) -> Result<Vec<BundleDiff>> {
    let Some(survey) = Survey::take(job, Reading::default(), true)? else { return Ok(Vec::new()) };
    let failures = survey.bundles.iter().chain(survey.lineages.iter().flat_map(|lineage| &lineage.before));
    if let Some(failure) = failures.flat_map(|bundle| &bundle.outcome.failures).next() {
        return Err(failure.clone());
    }
    let mut diffs = Diffs::default();
    if let Some(lineage) = survey.lineages.first() {
        diffs.fill(&survey.scope(), lineage);
    }
    Ok(diffs.0.into_values().collect())
}

#[derive(Default)]
struct Diffs(BTreeMap<String, BundleDiff>);

impl Diffs {
    fn of(&mut self, bundle: &Summary) -> &mut BundleDiff {
        self.0
            .entry(path_of(bundle))
            .or_insert_with_key(|path| BundleDiff { path: path.clone(), ..BundleDiff::default() })
    }

    fn fill(&mut self, scope: &Scope<'_>, lineage: &Lineage) {
        let mut originals = HashMap::new();
        for group in scope.groups(scope.tests(), |test| test.record().identity.as_ref()) {
            originals.extend(group[1..].iter().map(|copy| ((copy.number, copy.place), group[0])));
        }
        let (mut kept, mut changed) = (HashSet::default(), Vec::new());
        for test in scope.tests().filter(|test| scope.is_selected(*test)) {
            let Some(old) = lineage.ancestor(test).filter(|old| old.layout().runs()) else {
                let duplicate_of = originals.get(&(test.number, test.place)).map(|original| original.full_name());
                self.of(test.bundle).added.push(Added { test: name(test), duplicate_of });
                continue;
            };
            kept.insert((old.number, old.place));
            if old.layout().key != test.layout().key || old.id() != test.id() {
                self.of(test.bundle).moved.push(Moved {
                    test: name(test),
                    from: name(old),
                    from_path: path_of(old.bundle),
                });
            }
            if old.record().identity != test.record().identity {
                changed.push([test, old]);
            }
        }
        for ([new, old], differences) in changed.iter().zip(contrast(&changed, Depth::Everything)) {
            self.add_changed(*new, *old, differences);
        }
        let mut in_doubt = HashSet::default();
        for (number, bundle) in
            scope.bundles[..scope.selected].iter().enumerate().filter(|(_, bundle)| bundle.is_unreadable())
        {
            self.of(bundle).unreadable = true;
            in_doubt.extend(lineage.predecessor(number).map(std::ptr::from_ref));
        }
        for old in TestRef::all_in(&lineage.before).filter(|old| old.layout().runs()) {
            if !kept.contains(&(old.number, old.place)) && !in_doubt.contains(&std::ptr::from_ref(old.bundle)) {
                self.of(old.bundle).removed.push(name(old));
            }
        }
    }

    fn add_changed(&mut self, new: TestRef<'_>, old: TestRef<'_>, differences: Vec<Difference>) {
        let diff = self.of(new.bundle);
        let mut own = Vec::new();
        if let [false, true] | [true, false] = [old, new].map(|test| test.record().identity.is_some()) {
            let [before, after] =
                [old, new].map(|test| if test.record().identity.is_some() { "yes" } else { "no" }.to_owned());
            own.push(Edit { what: "loads".to_owned(), before, after });
        }
        let is_template_edited = new.template_differs(old);
        for Difference { what, sides: [after, before] } in differences {
            let is_shared = is_template_edited && new.has_in_template(&after.at) && old.has_in_template(&before.at);
            let edit = Edit { what, before: before.value, after: after.value };
            match diff.template.iter_mut().find(|known| is_shared && known.edit == edit) {
                Some(known) => known.cases += 1,
                None if is_shared => diff.template.push(TemplateEdit { edit, cases: 1 }),
                None => own.push(edit),
            }
        }
        diff.changed.push(Changed { test: name(new), differences: own });
    }
}

fn path_of(bundle: &Summary) -> String {
    bundle.layout.key.trim_end_matches('/').to_owned()
}

fn name(test: TestRef<'_>) -> Name {
    Name { id: test.id().to_owned(), name: test.full_name() }
}
