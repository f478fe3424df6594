//! The semantic diff, short enough to read: for a terminal, a pull request or a program.

use indexmap::IndexMap;
use serde::Serialize;

use super::escape;
use super::json::inert_json;
use crate::bundle::commands::diff::{BundleDiff, Edit};
use crate::wording::{count, quote, series, some_of};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DiffFormat {
    /// A screenful at most
    Human,
    /// Every test, for programs
    Json,
    /// For a pull request
    Markdown,
}

/// Lines of detail on a screen, and on a page.
const SCREEN: usize = 36;
const PAGE: usize = 300;
/// Kinds of edit shown for one bundle.
const EDITS: usize = 6;

#[derive(Serialize)]
struct Totals {
    added: usize,
    duplicates: usize,
    removed: usize,
    moved: usize,
    changed: usize,
}

pub fn render(bundles: &[BundleDiff], format: DiffFormat) -> String {
    let total = |of: fn(&BundleDiff) -> usize| bundles.iter().map(of).sum();
    let totals = Totals {
        added: total(|bundle| bundle.added.len()),
        duplicates: total(duplicates),
        removed: total(|bundle| bundle.removed.len()),
        moved: total(|bundle| bundle.moved.len()),
        changed: total(|bundle| bundle.changed.len()),
    };
    let (mut lines, headline) = (Vec::new(), headline(&totals, bundles));
    match format {
        DiffFormat::Json => {
            return inert_json(&serde_json::json!({"version": 1, "bundles": bundles, "summary": totals}));
        }
        DiffFormat::Human => {
            let rest = within(bundles, SCREEN, |path, details| {
                lines.push(escape::text(path).into_owned());
                lines.extend(details.iter().map(|detail| format!("  {}", escape::text(detail))));
            });
            lines.extend(rest.into_iter().chain([headline]));
        }
        DiffFormat::Markdown => {
            lines.extend(["### Test changes".to_owned(), String::new(), headline]);
            let rest = within(bundles, PAGE, |path, details| {
                lines.extend([String::new(), format!("**{}**", escape::markdown_code(path)), String::new()]);
                lines.extend(details.iter().map(|detail| format!("- {}", escape::markdown(detail))));
            });
            lines.extend(rest.into_iter().flat_map(|rest| [String::new(), rest]));
        }
    }
    escape::workflow_commands(&(lines.join("\n") + "\n"))
}

/// Shows as many bundles as fit in `room` lines, losses first if not all do. Returns a line on the rest.
fn within(bundles: &[BundleDiff], room: usize, mut show: impl FnMut(&str, &[String])) -> Option<String> {
    let mut blocks: Vec<_> = bundles.iter().map(|bundle| (bundle, details(bundle))).collect();
    if blocks.iter().map(|(_, details)| details.len() + 1).sum::<usize>() > room {
        blocks.sort_by_key(|(bundle, _)| {
            std::cmp::Reverse((bundle.unreadable, bundle.removed.len(), bundle.changed.len(), bundle.added.len()))
        });
    }
    let mut used = 0;
    for (shown, (bundle, details)) in blocks.iter().enumerate() {
        used += details.len() + 1;
        if used > room && shown > 0 {
            return Some(format!("... and {}; `--format json` lists all.", count(blocks.len() - shown, "more bundle")));
        }
        show(&bundle.path, details);
    }
    None
}

fn duplicates(bundle: &BundleDiff) -> usize {
    bundle.added.iter().filter(|added| added.duplicate_of.is_some()).count()
}

fn added(number: usize, duplicates: usize) -> String {
    match duplicates {
        0 => format!("{number} added"),
        _ => format!("{number} added ({})", count(duplicates, "duplicate")),
    }
}

fn headline(totals: &Totals, bundles: &[BundleDiff]) -> String {
    let others = [(totals.removed, "removed"), (totals.moved, "moved"), (totals.changed, "changed")];
    let others = others.into_iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}"));
    let counts =
        series((totals.added > 0).then(|| added(totals.added, totals.duplicates)).into_iter().chain(others), "and");
    let unreadable = bundles.iter().filter(|bundle| bundle.unreadable).count();
    let unread = (unreadable > 0).then(|| format!("{} could not be read.", count(unreadable, "bundle")));
    let known = (!counts.is_empty()).then(|| format!("Tests: {counts}, in {}.", count(bundles.len(), "bundle")));
    let sentences: Vec<String> = known.into_iter().chain(unread).collect();
    if sentences.is_empty() { "No test changed.".to_owned() } else { sentences.join(" ") }
}

fn details(bundle: &BundleDiff) -> Vec<String> {
    let mut lines = Vec::new();
    if bundle.unreadable {
        lines.push("cannot be read; `sweeplint check` says why".to_owned());
    }
    if !bundle.added.is_empty() {
        let ids = some_of(bundle.added.iter().map(|added| quote(&added.test.id)));
        lines.push(format!("{}: {ids}", added(bundle.added.len(), duplicates(bundle))));
    }
    if !bundle.removed.is_empty() {
        lines.push(format!(
            "{} removed: {}",
            bundle.removed.len(),
            some_of(bundle.removed.iter().map(|test| quote(&test.id)))
        ));
    }
    let mut origins: IndexMap<&str, Vec<String>> = IndexMap::new();
    for moved in &bundle.moved {
        let was =
            if moved.from.id == moved.test.id { String::new() } else { format!(" (was {})", quote(&moved.from.id)) };
        origins.entry(&moved.from_path).or_default().push(quote(&moved.test.id) + &was);
    }
    let moves = origins.into_iter().map(|(origin, ids)| {
        let how = if origin == bundle.path { "renamed".to_owned() } else { format!("moved from {}", quote(origin)) };
        format!("{} {how}: {}", ids.len(), some_of(ids))
    });
    lines.extend(capped(moves.collect(), "place"));

    let mut edits: IndexMap<&str, Vec<(&str, &Edit)>> = IndexMap::new();
    for changed in &bundle.changed {
        for edit in &changed.differences {
            edits.entry(&edit.what).or_default().push((&changed.test.id, edit));
        }
    }
    let shared = bundle
        .template
        .iter()
        .map(|shared| format!("template: {}, in {}", change(&shared.edit), count(shared.cases, "case")));
    let own = edits.values().map(|cases| match cases[..] {
        [(id, edit)] => format!("{} changed: {}", quote(id), change(edit)),
        _ if cases.iter().all(|(_, edit)| *edit == cases[0].1) => {
            format!(
                "{} changed: {} ({})",
                cases.len(),
                change(cases[0].1),
                some_of(cases.iter().map(|(id, _)| quote(id)))
            )
        }
        _ => format!(
            "{} changed in {}, as in {}: {} -> {}",
            cases.len(),
            cases[0].1.what,
            quote(cases[0].0),
            cases[0].1.before,
            cases[0].1.after
        ),
    });
    lines.extend(capped(shared.chain(own).collect(), "difference"));
    lines
}

fn change(edit: &Edit) -> String {
    format!("{}: {} -> {}", edit.what, edit.before, edit.after)
}

fn capped(mut lines: Vec<String>, noun: &str) -> Vec<String> {
    if lines.len() > EDITS {
        let hidden = lines.split_off(EDITS - 1).len();
        lines.push(format!("... and {}", count(hidden, &format!("more {noun}"))));
    }
    lines
}
