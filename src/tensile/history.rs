//! Finds what each file of a change was in a base, following moves and renames.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::check::Reviewed;
use super::model::recognise;
use super::review::Reviewer;
use crate::failure::Result;
use crate::lint::{Job, baseline};
use crate::snapshot::{Base, File, Snapshot, fetch};

pub struct Lineage {
    /// One for each traced file. It is the same handle if the base has the file as it is.
    pub predecessors: Vec<Option<File>>,
    /// The YAML files that only the base has, and that no file has been traced to.
    gone: Vec<File>,
}

/// Pairs files by path, or else by name. It reads none of them.
pub fn trace(job: &Job<'_>, base: Base<'_>, files: &[File]) -> Result<Lineage> {
    let mut gone: HashMap<String, Vec<File>> = HashMap::default();
    for path in base.changed_paths().filter(|path| recognise::is_yaml(path)) {
        if let (None, Some(before)) = (job.files.file(path)?, base.files.file(path)?) {
            gone.entry(before.name().to_owned()).or_default().push(before);
        }
    }
    let mut predecessors = Vec::new();
    for file in files {
        let is_changed = base.is_changed(file.path());
        let same_path = if is_changed { base.files.file(file.path())? } else { Some(file.clone()) };
        predecessors.push(same_path.or_else(|| {
            let namesakes = gone.get_mut(file.name())?;
            let nearest = (0..namesakes.len()).rev().max_by_key(|number| shared_folders(file, &namesakes[*number]))?;
            Some(namesakes.remove(nearest))
        }));
    }
    let mut gone: Vec<File> = gone.into_values().flatten().collect();
    gone.sort_unstable_by(|a, b| a.path().cmp(b.path()));
    Ok(Lineage { predecessors, gone })
}

fn shared_folders(file: &File, other: &File) -> usize {
    file.path().split('/').filter(|folder| other.path().split('/').any(|other| other == *folder)).count()
}

impl Lineage {
    /// Gives each added file with findings the deleted one that shares most of them, if the two are alike.
    pub fn follow_renames(&mut self, reviewer: &Reviewer, files: &mut [Reviewed], base: usize) -> Result<()> {
        let is_orphan = |file: &Reviewed| {
            file.predecessors[base].is_none()
                && (!file.review.outcome.findings.is_empty() || file.review.target.is_some())
        };
        if self.gone.is_empty() || !files.iter().any(is_orphan) {
            return Ok(());
        }
        fetch(&self.gone)?;
        let review = |file| {
            let review = reviewer.review(file);
            (review.outcome.findings, review.target)
        };
        let reviews: Vec<_> = self.gone.par_iter().with_max_len(1).map(review).collect();
        let mut holders: HashMap<(&str, &str), HashSet<usize>> = HashMap::default();
        for (number, (findings, _)) in reviews.iter().enumerate() {
            for finding in findings {
                holders.entry((finding.rule.name, &finding.subject)).or_default().insert(number);
            }
        }
        let mut is_taken = vec![false; reviews.len()];
        for file in files.iter_mut().filter(|file| is_orphan(file)) {
            let target = file.review.target.as_ref();
            let mut shared: Vec<usize> = reviews
                .iter()
                .map(|(_, before)| usize::from(target.is_some_and(|target| before.as_ref() == Some(target))))
                .collect();
            for finding in &file.review.outcome.findings {
                for holder in holders.get(&(finding.rule.name, finding.subject.as_str())).into_iter().flatten() {
                    shared[*holder] += 2;
                }
            }
            let mut candidates: Vec<usize> =
                (0..reviews.len()).filter(|gone| shared[*gone] > 0 && !is_taken[*gone]).collect();
            candidates
                .sort_by_key(|gone| std::cmp::Reverse((shared[*gone], shared_folders(&file.file, &self.gone[*gone]))));
            if let Some(gone) = candidates.into_iter().take(4).find(|gone| are_alike(&file.file, &self.gone[*gone])) {
                is_taken[gone] = true;
                baseline::mark_existing(&mut file.review.outcome.findings, &reviews[gone].0);
                file.predecessors[base] = Some(self.gone[gone].clone());
            }
        }
        Ok(())
    }
}

/// Whether most words of the shorter file are in the longer one, however both are laid out.
fn are_alike(file: &File, other: &File) -> bool {
    let texts = [file, other].map(|file| file.read().unwrap_or_default());
    let [these, others] =
        texts.each_ref().map(|text| text.split(|byte| !byte.is_ascii_alphanumeric()).collect::<HashSet<_>>());
    these.intersection(&others).count() * 3 >= these.len().min(others.len()) * 2
}
