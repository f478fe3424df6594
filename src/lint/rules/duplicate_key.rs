use foldhash::HashSet;

use super::repeats::RepeatedKey;
use crate::document::{Anchor, Editor, Syntax, YamlEditor};
use crate::lint::{FileChange, Finding, Fix, Level, Plan, Refusal, Rule, Runs, Safety, load};
use crate::wording::quote;

pub static RULE: Rule = Rule {
    name: "duplicate-key",
    level: Level::Warning,
    summary: "A key is repeated with an equal value",
    finds: "One object or mapping that has the same key twice, with equal values.",
    cost: "None today, but an edit to the first copy will have no effect.",
    remedy: "Remove one copy.",
    fix: Some("Removes the later copy. Safe."),
    runs: Runs::Always,
};

pub fn at(repeat: &RepeatedKey<'_>) -> Finding {
    let name = quote(repeat.later.name);
    let message = format!("{name} is set twice to the same value, so an edit to the first would have no effect");
    let finding = RULE
        .finding(repeat.later.key.location(), &repeat.route, message)
        .label("set again here")
        .related(repeat.earlier.key.location(), "first set here")
        .help("remove one of the two");
    let document = repeat.later.key.document();
    match document.syntax() {
        Syntax::Json => finding.fix(Fix::in_file(document.file(), Safety::Safe, remove_from_json)),
        Syntax::PyYaml => finding.fix(Fix::in_file(document.file(), Safety::Safe, remove_from_yaml)),
        Syntax::Yaml => finding,
    }
}

fn remove_from_yaml(findings: &[&Finding]) -> Result<Plan, Refusal> {
    let document = load::for_fix(&findings[0].primary.at.file, Syntax::PyYaml)?;
    let due: HashSet<Anchor> = findings.iter().map(|finding| finding.primary.at.anchor).collect();
    let mut repeats: Vec<_> =
        document.repeats().filter(|(_, later)| due.contains(&later.key.location().anchor)).collect();
    repeats.sort_unstable_by_key(|(_, later)| later.key.number());
    let (mut editor, mut done) = (YamlEditor::new(&document), Vec::new());
    for (_, later) in repeats {
        editor.remove(later.value);
        done.push(format!("removed the second {}", quote(later.name)));
    }
    let (content, _) = editor.finish()?;
    Ok(Plan { changes: vec![FileChange::rewrite(document.file(), content)], done })
}

fn remove_from_json(findings: &[&Finding]) -> Result<Plan, Refusal> {
    let document = load::for_fix(&findings[0].primary.at.file, Syntax::Json)?;
    let (mut editor, mut done) = (Editor::new(&document), Vec::new());
    for finding in findings {
        let member = document.member_at(&finding.primary.at).ok_or("the file has changed")?;
        editor.remove_later_member(member);
        done.push(format!("removed the second {}", quote(member.name)));
    }
    let change = FileChange::rewrite(document.file(), editor.finish());
    let result = change.after.as_ref().map(|file| load::for_fix(file, Syntax::Json)).transpose()?;
    if !result.is_some_and(|result| result.root().equals(document.root())) {
        return Err("that would change the file's meaning".to_owned());
    }
    Ok(Plan { changes: vec![change], done })
}
