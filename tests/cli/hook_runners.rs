//! Both hooks under the real pre-commit and prek, which build them from this repository's last commit.

#![cfg(unix)]

use std::path::PathBuf;

use crate::support::*;

struct Runner {
    repo: Repo,
    program: &'static str,
    revision: String,
}

impl Runner {
    /// Runs with the caller's toolchain and certificates, which building the hook needs.
    fn run(&self, program: &str, words: &str) -> Run {
        let mut command = self.repo.command(program, words);
        let home = PathBuf::from(std::env::var_os("HOME").unwrap());
        command.env("CARGO_HOME", home.join(".cargo")).env("RUSTUP_HOME", home.join(".rustup"));
        command.envs(
            std::env::vars_os()
                .filter(|(name, _)| name.to_str().is_some_and(|name| name != "HOME" && !name.starts_with("GIT_"))),
        );
        // Optimising would take minutes, and one shared folder spares a build of all dependencies.
        command.envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"), ("CARGO_PROFILE_RELEASE_LTO", "off")]);
        command.env("CARGO_TARGET_DIR", project_path("target/packages"));
        command.env("XDG_CACHE_HOME", self.repo.path("../cache"));
        Run::of(&mut command)
    }

    fn git(&self, words: &str) -> Run {
        self.run("git", words)
    }

    fn hooks(&self, words: &str) -> Run {
        self.run(self.program, &format!("run {words}"))
    }

    fn configure(&self, hook: &str, exclude: &str) {
        let (project, revision) = (project_path(""), &self.revision);
        let config = format!(
            "exclude: '{exclude}'\nrepos:\n- repo: file://{}\n  rev: {revision}\n  hooks:\n  - id: {hook}\n",
            project.display()
        );
        self.repo.write(".pre-commit-config.yaml", config).commit();
    }

    #[track_caller]
    fn refuses(&self, words: &str, rule: &str) {
        self.git(words).exits(1).says(&format!("error[{rule}]"));
        self.repo.git("reset -q --hard");
    }
}

fn exercise(program: &'static str) {
    let repo = Repo::with_cases(&[case("a", 4), case("old", 4)]);
    let revision = repo.git(&format!("-c safe.directory=* -C {} rev-parse HEAD", project_path("").display()));
    let runner = Runner { repo, program, revision };
    let repo = &runner.repo;
    runner.configure("sweeplint", "^$");
    runner.run(program, "install --install-hooks --hook-type pre-commit --hook-type pre-push").exits(0);

    repo.append(case("b", 5)).stage();
    runner.git("commit -m fine").exits(0);
    repo.append(case("copy", 5)).stage();
    runner.hooks("").exits(1).says("`copy`");
    runner.refuses("commit -m copy", "duplicate-case");
    for how in ["-a", "-a --amend"] {
        repo.append(case("copy", 5));
        runner.refuses(&format!("commit -m copy {how}"), "duplicate-case");
    }
    repo.remove(TEMPLATE);
    runner.refuses("commit -a -m delete", "sweep-shape");
    runner.hooks("").exits(0);
    runner.hooks("--all-files").exits(1).says("`old`");
    runner.hooks(&format!("--files {TEMPLATE}")).exits(1).says("`old`");

    repo.git("init -q --bare ../remote");
    repo.git("remote add origin ../remote");
    repo.git("push -q --no-verify origin main");
    repo.append(case("c", 6)).commit();
    runner.git("push origin main").exits(0);
    repo.append(case("copy", 6)).commit();
    assert!(!runner.hooks("--from-ref HEAD~ --to-ref HEAD").exits(1).says("`copy`").stdout.contains("`old`"));
    runner.git("push origin main").exits(1).says("`copy`");

    runner.configure("sweeplint", ROOT);
    repo.append(case("hidden", 5)).stage();
    runner.refuses("commit -m hidden", "duplicate-case");
    repo.write_json(SINGLE, &graph(7)).stage();
    runner.git("commit -m warning").exits(0).says("warning[loose-graph]");

    runner.configure("sweeplint-fix", ROOT);
    repo.write_json(&format!("{FOLDER}/dropped.json"), &graph(9)).stage();
    runner.git("commit -m dropped").exits(1).says("fixed[loose-graph]");
    runner.git("commit -a -m dropped").exits(0);
    assert!(repo.git(&format!("show HEAD:{SWEEP}")).contains("\"9_8\""));
}

#[test]
#[ignore = "needs pre-commit, and builds the crate"]
fn pre_commit() {
    exercise("pre-commit");
}

#[test]
#[ignore = "needs prek, and builds the crate"]
fn prek() {
    exercise("prek");
}
