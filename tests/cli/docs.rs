//! The manual is true: its examples run, and its generated parts are current.

use std::fs;

use crate::support::*;

fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(project_path("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let pages = docs.chain(["README.md".to_owned()]).filter(|path| path.rsplit('.').next() == Some("md"));
    pages
        .map(|path| (fs::read_to_string(project_path(&path)).unwrap(), path))
        .map(|(text, path)| (path, text))
        .collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Set `UPDATE_DOCS=1` to write them.
#[track_caller]
fn is_current(path: &str, generated: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(project_path(path), generated).unwrap();
    }
    assert!(
        fs::read_to_string(project_path(path)).unwrap() == generated,
        "{path} is stale; run UPDATE_DOCS=1 cargo test docs"
    );
}

#[test]
fn generated_files_are_current() {
    let repo = Repo::without_git();
    is_current("docs/rules.md", &repo.run("explain --markdown").exits(0).stdout);
    is_current("docs/sweeplint.schema.json", &repo.run("explain --schema").exits(0).stdout);
    repo.copy_in(&project_path("fixtures/picture"));
    let output = repo.run("check --color always").exits(1).stdout;
    is_current("docs/picture.svg", &anstyle_svg::Term::new().render_svg(&format!("$ sweeplint check\n{output}")));
}

/// A page's `console` blocks are one session, started in a checkout. A line after `$ ` is typed and
/// must succeed, unless it ends in `# fails`. Each other line must be part of what that command prints.
#[cfg(unix)]
#[test]
fn each_terminal_session_runs_as_printed() {
    let mut fixtures = Repo::without_git().copy_in(&project_path("fixtures")).files();
    fixtures.retain(|path, _| !path.starts_with("rules/"));
    let mut commands = 0;
    for (path, page) in pages() {
        let (repo, session) = (Repo::without_git(), blocks(&page, "console").concat());
        let steps: Vec<(&str, &str)> = session.split("$ ").skip(1).map(|step| step.split_once('\n').unwrap()).collect();
        let script: String =
            steps.iter().flat_map(|(command, _)| ["{ ", command, "\n} 2>&1; echo \"@@$?@@\"\n"]).collect();
        let folders =
            [std::path::Path::new(BINARY).parent().unwrap().display().to_string(), std::env::var("PATH").unwrap()];
        for (file, content) in &fixtures {
            repo.write(&format!("fixtures/{file}"), content);
        }
        let run = Run::of(
            repo.command("bash", "-c").arg(script).env("PATH", folders.join(":")).env("TMPDIR", repo.path("..")),
        );
        let results: Vec<&str> = run.stdout.split("@@").collect();
        assert_eq!(results.len(), steps.len() * 2 + 1, "{path}: {}", run.stderr);
        for ((command, expected), result) in steps.iter().zip(results.chunks(2)) {
            assert_eq!(result[1] != "0", command.ends_with("# fails"), "{path}: {command}\n{}", result[0]);
            for part in expected.lines().flat_map(|line| line.split("...")) {
                assert!(result[0].contains(part.trim()), "{path}: {command}: no {part:?} in\n{}", result[0]);
            }
            commands += 1;
        }
    }
    assert!(commands > 15);
}

fn example_configuration() -> Repo {
    let (repo, page) = (Repo::new(), fs::read_to_string(project_path("docs/configuration.md")).unwrap());
    repo.write(".sweeplint.yaml", blocks(&page, "yaml")[0]);
    repo
}

#[test]
fn the_example_configuration_works() {
    let repo = example_configuration();
    repo.sweep_at(
        "tests/graphs/quick/RMSNorm/Default",
        &template(),
        &[migrated(1), with(migrated(1), &[("/id", "b".into()), ("/metadata/reference_source", source(2).into())])],
    );
    repo.write("third_party/integration-test-bundles/broken.json", "{")
        .census(&[1, 2])
        .rename("census.json", "tests/census.json");
    repo.report("check").finds(&["provenance"; 2]);
}

#[test]
#[ignore = "needs check-jsonschema"]
fn the_schema_accepts_the_example_and_refuses_a_typo() {
    let repo = example_configuration();
    let words = format!("--schemafile {} .sweeplint.yaml", project_path("docs/sweeplint.schema.json").display());
    Run::of(&mut repo.command("check-jsonschema", &words)).exits(0);
    Run::of(&mut repo.write(".sweeplint.yaml", "rules: {uid-ordre: error}").command("check-jsonschema", &words))
        .exits(1);
}

#[test]
fn every_link_leads_somewhere() {
    let pages = pages();
    for (path, page) in &pages {
        let prose: String = page.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2)).collect();
        for link in
            prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|link| !link.starts_with("http"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { project_path(path) } else { project_path(path).with_file_name(file) };
            let text = fs::read_to_string(target).unwrap_or_else(|_| panic!("{path}: {link}"));
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' ']).to_lowercase().replace(['`', ',', ':', '.'], "").replace(' ', "-")
            };
            assert!(
                heading.is_empty() || text.lines().any(|line| line.starts_with('#') && slug(line) == heading),
                "{path}: {link}"
            );
        }
    }
}
