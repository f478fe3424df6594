//! One check of the Tensile family: choose the files, review them, and tell new findings from old.

use rayon::prelude::*;

use super::model::recognise;
use super::review::{Review, Reviewer};
use super::rules::{row_retargeted, sibling_devices};
use super::{Tables, history};
use crate::failure::Result;
use crate::lint::{Job, Outcome, baseline};
use crate::progress::Progress;
use crate::snapshot::{File, fetch};

/// A selected file with what each base had in its place.
pub struct Reviewed {
    pub file: File,
    pub review: Review,
    pub predecessors: Vec<Option<File>>,
}

pub fn run(job: &Job<'_>) -> Result<Outcome> {
    let mut files = Vec::new();
    for path in job.leads()? {
        if recognise::is_yaml(&path) && job.selection.contains(&path) && !job.config.excludes(&path) {
            files.extend(job.files.file(&path)?);
        }
    }
    if files.is_empty() {
        return Ok(Outcome::default());
    }
    fetch(&files)?;
    let tables = Tables::configured(job.config, |path| job.files.file(path))?;
    let reviewer = Reviewer::new(job.config, tables, !job.bases.is_empty());
    let mut lineages = job.bases.iter().map(|base| history::trace(job, *base, &files)).collect::<Result<Vec<_>>>()?;
    fetch(lineages.iter().flat_map(|lineage| lineage.predecessors.iter().flatten()))?;

    let progress = Progress::new("checking Tensile files", files.len());
    // One file to a task, since their sizes differ ten-thousandfold.
    let reviews = files.into_par_iter().with_max_len(1).enumerate().map(|(number, file)| {
        let predecessors: Vec<_> = lineages.iter().map(|lineage| lineage.predecessors[number].clone()).collect();
        let review = review_against(&reviewer, &file, &predecessors);
        progress.advance(1);
        Reviewed { file, review, predecessors }
    });
    let mut files: Vec<Reviewed> = reviews.collect();
    for (number, lineage) in lineages.iter_mut().enumerate() {
        lineage.follow_renames(&reviewer, &mut files, number)?;
    }

    let mut outcome = Outcome::default();
    if job.config.is_on(sibling_devices::CHECK.rule) {
        sibling_devices::compare(job, &reviewer, &files, &mut outcome)?;
    }
    for file in files {
        outcome.absorb(file.review.outcome);
    }
    Ok(outcome)
}

fn review_against(reviewer: &Reviewer, file: &File, predecessors: &[Option<File>]) -> Review {
    let earlier = || {
        let is_new = |before: &&File| before.handle() != file.handle();
        predecessors.iter().flatten().filter(is_new).map(|before| reviewer.review(before)).collect::<Vec<_>>()
    };
    // A logic file's rows are compared with the base in any case, so both sides are read at once.
    let (mut review, earlier) = if recognise::has_logic_name(file.name()) && !predecessors.is_empty() {
        rayon::join(|| reviewer.review(file), earlier)
    } else {
        let review = reviewer.review(file);
        let is_needed = review.choices.is_some() || !review.outcome.findings.is_empty();
        (review, if is_needed { earlier() } else { Vec::new() })
    };
    let is_unchanged = predecessors.iter().flatten().any(|before| before.handle() == file.handle());
    for finding in &mut review.outcome.findings {
        finding.existing = is_unchanged;
    }
    for before in &earlier {
        baseline::mark_existing(&mut review.outcome.findings, &before.outcome.findings);
    }
    if let Some(choices) = review.choices.take().filter(|_| !is_unchanged) {
        let before: Vec<_> = earlier.iter().filter_map(|before| before.choices.as_ref()).collect();
        review.outcome.findings.extend(row_retargeted::compare(file, &choices, &before, &reviewer.tables));
    }
    review
}
