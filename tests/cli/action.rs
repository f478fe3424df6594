//! The shell steps of `action.yml`, in clones shaped as actions/checkout shapes them.

#![cfg(unix)]

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::*;

const ZEROS: &str = "0000000000000000000000000000000000000000";

/// A remote whose `main` has an old duplicate and has moved on since `topic`, which adds a new one, left it.
fn remote() -> Repo {
    let repo = Repo::with_cases(&[case("a", 4), case("old", 4)]);
    repo.git("config uploadpack.allowAnySHA1InWant true");
    repo.git("config uploadpack.allowFilter true");
    repo.git("checkout -q -b topic");
    repo.append(case("new", 4)).commit().commit().commit().git("checkout -q main");
    repo.write(SINGLE, "broken on main").commit().commit().git("checkout -q --detach");
    repo.git("merge -q --no-ff topic");
    repo.git("update-ref refs/pull/1/merge HEAD");
    repo
}

struct Job {
    checkout: Repo,
    /// The values of the expressions in `action.yml`, and the runner's own variables.
    context: BTreeMap<String, String>,
}

impl Job {
    fn new(remote: &Repo, event: &str, reference: &str, fetch_options: &str) -> Self {
        let checkout = Repo::new();
        checkout.git(&format!("remote add origin file://{}", remote.path("").display()));
        checkout.git(&format!("fetch -q {fetch_options} origin {reference}"));
        checkout.git("checkout -q --detach FETCH_HEAD");
        std::fs::create_dir_all(checkout.path("../temp/sweeplint/bin")).unwrap();
        std::os::unix::fs::symlink(BINARY, checkout.path("../temp/sweeplint/bin/sweeplint")).unwrap();
        let sha = checkout.git("rev-parse HEAD");
        let job = Self { checkout, context: BTreeMap::new() };
        job.with("GITHUB_EVENT_NAME", event)
            .with("GITHUB_REF", reference)
            .with("GITHUB_SHA", &sha)
            .with("github.event.repository.default_branch", "main")
    }

    fn with(mut self, name: &str, value: &str) -> Self {
        self.context.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Runs the steps until one fails, and returns the last.
    fn run(&mut self) -> Run {
        let action: Value =
            serde_yaml::from_str(&std::fs::read_to_string(project_path("action.yml")).unwrap()).unwrap();
        for (name, input) in action["inputs"].as_object().unwrap() {
            self.context
                .entry(format!("inputs.{name}"))
                .or_insert_with(|| input["default"].as_str().unwrap().to_owned());
        }
        let mut last = None;
        for step in action["runs"]["steps"].as_array().unwrap().iter().filter(|step| step["run"].is_string()) {
            let (script, checkout) = (step["run"].as_str().unwrap(), &self.checkout);
            assert!(!script.contains("${{"), "an expression in a script could inject code");
            let mut command = checkout.write("../output", "").command("bash", "-e -o pipefail -c");
            command.arg(script).envs(self.context.iter().filter(|(name, _)| !name.contains('.')));
            command.env("GITHUB_ACTION_PATH", project_path("")).env("RUNNER_TEMP", checkout.path("../temp"));
            command
                .env("GITHUB_OUTPUT", checkout.path("../output"))
                .env("GITHUB_STEP_SUMMARY", checkout.path("../summary"));
            for (name, expression) in step["env"].as_object().into_iter().flatten() {
                let expression = expression.as_str().unwrap().trim_matches(['$', '{', '}', ' ']);
                command.env(name, self.context.get(expression).map_or("", String::as_str));
            }
            let run = Run::of(&mut command);
            for (name, value) in checkout.read("../output").lines().filter_map(|line| line.split_once('=')) {
                self.context.insert(format!("steps.{}.outputs.{name}", step["id"].as_str().unwrap()), value.to_owned());
            }
            if last.insert(run).code != Some(0) {
                break;
            }
        }
        last.unwrap()
    }

    #[track_caller]
    fn annotates_only_the_new_copy(mut self) -> Self {
        let run = self.run().exits(1).says("case `new`");
        assert_eq!(run.stdout.lines().filter(|line| line.starts_with("::")).count(), 1, "{}", run.stdout);
        assert!(self.checkout.read("../summary").contains("1 added (1 duplicate)"));
        self
    }
}

fn pull_request(remote: &Repo, reference: &str, fetch_options: &str) -> Job {
    // The event names the base as it was when the pull request was last updated.
    Job::new(remote, "pull_request", reference, fetch_options)
        .with("github.event.pull_request.base.sha", &remote.git("rev-parse main~2"))
        .with("github.event.pull_request.head.sha", &remote.git("rev-parse topic"))
}

#[test]
fn a_pull_request_in_any_checkout() {
    let remote = remote();
    for reference in ["refs/pull/1/merge", "refs/heads/topic"] {
        for options in ["--depth=1", "--depth=1 --filter=blob:none", ""] {
            let job = pull_request(&remote, reference, options).annotates_only_the_new_copy();
            assert!(!options.is_empty() || job.checkout.git("rev-parse --is-shallow-repository") == "false");
        }
    }
}

#[test]
fn a_push_a_new_branch_and_a_forced_push() {
    let remote = remote();
    for before in [&*remote.git("rev-parse topic~3"), ZEROS, &ZEROS.replace('0', "f")] {
        Job::new(&remote, "push", "refs/heads/topic", "--depth=1")
            .with("github.event.before", before)
            .annotates_only_the_new_copy();
    }
    let before = remote.git("rev-parse topic~");
    Job::new(&remote, "push", "refs/heads/topic", "--depth=1").with("github.event.before", &before).run().exits(0);
}

#[test]
fn a_push_is_not_blamed_for_what_it_takes_from_the_default_branch() {
    for (update, options) in
        [("merge -q", "--depth=1"), ("merge -q", ""), ("rebase -q", "--depth=1"), ("rebase -q", "")]
    {
        let remote = remote();
        let before = remote.git("rev-parse topic");
        remote.git("checkout -q topic");
        remote.git(&format!("{update} main"));
        Job::new(&remote, "push", "refs/heads/topic", options)
            .with("github.event.before", &before)
            .annotates_only_the_new_copy();
    }
}

#[test]
fn an_amended_push_is_compared_with_its_own_branch() {
    let remote = remote();
    let before = remote.git("rev-parse topic");
    remote.git("checkout -q topic");
    remote.git("commit -q --amend --allow-empty -m amended");
    for options in ["--depth=1", ""] {
        Job::new(&remote, "push", "refs/heads/topic", options).with("github.event.before", &before).run().exits(0);
    }
}

#[test]
fn a_merge_queue_or_a_named_base() {
    let remote = remote();
    let job = |event| Job::new(&remote, event, "refs/pull/1/merge", "--depth=1");
    job("merge_group")
        .with("github.event.merge_group.base_sha", &remote.git("rev-parse main"))
        .annotates_only_the_new_copy();
    job("schedule").with("inputs.since", "origin/main").annotates_only_the_new_copy();
    job("schedule").with("inputs.since", "HEAD~1").annotates_only_the_new_copy();
}

#[test]
fn without_a_base_the_whole_tree_is_checked() {
    let remote = remote();
    let job = |event| Job::new(&remote, event, "refs/heads/main", "--depth=1");
    for mut job in [
        job("schedule"),
        job("push").with("github.event.before", ZEROS),
        pull_request(&remote, "main", "").with("inputs.all", "true"),
    ] {
        job.run().exits(1).says("case `old`").says("json-syntax");
    }
}

#[test]
fn a_base_that_cannot_be_had_fails_the_step() {
    let remote = remote();
    pull_request(&remote, "main", "")
        .with("GITHUB_EVENT_NAME", "pull_request_target")
        .run()
        .exits(2)
        .says("base branch");
    let mut job = pull_request(&remote, "refs/pull/1/merge", "--depth=1");
    drop(remote);
    job.run().exits(2).says("fetch-depth: 0");
}

#[test]
fn inputs_are_passed_on_as_words_and_never_run() {
    let remote = remote();
    let job = || pull_request(&remote, "refs/pull/1/merge", "--depth=1");
    job().with("inputs.args", "--ignore\n  duplicate-case").run().exits(0);
    let job = job().with("inputs.sarif-file", "out file.sarif").annotates_only_the_new_copy();
    let results = &job.checkout.read_json("out file.sarif")["runs"][0]["results"];
    assert_eq!(results.as_array().unwrap().len(), 3, "the older findings must stay open: {results}");
    for input in ["inputs.args", "inputs.since"] {
        let mut job = pull_request(&remote, "refs/pull/1/merge", "").with(input, "$(touch ran) `touch ran`; touch ran");
        job.run().exits(2);
        assert!(!job.checkout.path("ran").exists());
    }
}
