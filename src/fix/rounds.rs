//! Checks, fixes and checks again, until nothing more can be fixed.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use rayon::prelude::*;

use super::Session;
use crate::failure::{Failure, Result};
use crate::lint::{Finding, Fix, Fixed, Outcome, Plan, Refusal};
use crate::registry;
use crate::snapshot::Draft;

const MAX_ROUNDS: usize = 100;

/// A rule's place in the registry, which is also its turn, and the name of a batch.
type BatchKey = (usize, String);

impl Session {
    /// Fixes what `check` finds in the draft that it is given. The outcome holds what remains.
    pub fn run(mut self, mut check: impl FnMut(&Draft) -> Result<Outcome>) -> Result<Outcome> {
        let turns: HashMap<&str, usize> = registry::rules().iter().map(|rule| rule.name).zip(0..).collect();
        let key =
            |finding: &Finding, fix: &Fix| (turns.get(finding.rule.name).copied().unwrap_or(0), fix.batch.clone());
        let (mut fixed, mut first) = (Vec::new(), None);
        for _ in 0..MAX_ROUNDS {
            let mut outcome = check(&self.draft)?;
            let (mut batches, mut sites) = (BTreeMap::<BatchKey, Vec<&Finding>>::new(), HashMap::new());
            for (finding, fix) in outcome.findings.iter().filter_map(|finding| Some((finding, self.due(finding)?))) {
                if sites.entry(Arc::as_ptr(&fix.site)).or_insert_with(|| self.confirm(&fix.site)).is_ok() {
                    batches.entry(key(finding, fix)).or_default().push(finding);
                }
            }
            let known = fixed.len();
            let refusals = self.apply(&batches, &mut fixed);
            if fixed.len() > known {
                first.get_or_insert(outcome);
                continue;
            }
            for finding in &mut outcome.findings {
                let refusal = self.due(finding).and_then(|fix| {
                    let of_site = sites.get(&Arc::as_ptr(&fix.site)).and_then(|site| site.as_ref().err());
                    of_site.or_else(|| refusals.get(&key(finding, fix)))
                });
                if let Some(refusal) = refusal {
                    finding.message = format!("{} (not fixed: {refusal})", finding.message);
                    outcome.left_alone += 1;
                }
            }
            // A preview leaves the files, and so their findings, as they were.
            let mut outcome = first.filter(|_| self.mode.is_preview).unwrap_or(outcome);
            let (rewrites, notes) = self.finish()?;
            outcome.notes.extend(notes);
            return Ok(Outcome { fixed, rewrites, ..outcome });
        }
        Err(Failure::new(format!("the fixes did not settle in {MAX_ROUNDS} rounds, so nothing was written"))
            .help("this is a fault in sweeplint; leave out the rule with --ignore, and please report it"))
    }

    fn due<'f>(&self, finding: &'f Finding) -> Option<&'f Fix> {
        finding.fix.as_ref().filter(|fix| !finding.existing && fix.safety <= self.mode.up_to)
    }

    /// Applies the batches that share no file. The others are planned again in the next round.
    fn apply(
        &mut self,
        batches: &BTreeMap<BatchKey, Vec<&Finding>>,
        fixed: &mut Vec<Fixed>,
    ) -> HashMap<BatchKey, Refusal> {
        let batches =
            batches.iter().filter_map(|(key, findings)| Some((key, findings, findings.first()?.fix.as_ref()?)));
        let batches: Vec<_> = batches.collect();
        let plans: Vec<_> = batches.par_iter().map(|(_, findings, fix)| (fix.planner)(findings)).collect();
        let (mut changed, mut refusals) = (HashSet::new(), HashMap::new());
        for ((key, findings, fix), plan) in batches.into_iter().zip(plans) {
            let accepted = plan.and_then(|Plan { changes, done }| {
                let sites = findings.iter().filter_map(|finding| finding.fix.as_ref()).flat_map(|fix| &fix.site.files);
                let mut paths = sites.map(|(path, _)| path).chain(changes.iter().map(|change| &change.path));
                if paths.any(|path| changed.contains(path)) {
                    return Ok(Vec::new());
                }
                self.accept(&fix.site, &changes)?;
                changed.extend(changes.into_iter().map(|change| change.path));
                Ok(done)
            });
            match accepted {
                Ok(done) => fixed.extend(findings.iter().zip(done).map(|(finding, description)| Fixed {
                    rule: finding.rule.name,
                    path: finding.primary.at.path().to_owned(),
                    description,
                })),
                Err(refusal) => drop(refusals.insert(key.clone(), refusal)),
            }
        }
        refusals
    }
}
