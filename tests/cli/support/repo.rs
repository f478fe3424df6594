//! A scratch folder, usually a git repository, that is cut off from the user's own git set-up.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::Run;

pub const BINARY: &str = env!("CARGO_BIN_EXE_sweeplint");

pub fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Repo {
    scratch: TempDir,
}

impl Repo {
    pub fn new() -> Self {
        Self::init("")
    }

    pub fn init(options: &str) -> Self {
        let repo = Self::without_git();
        repo.git(&format!("init -q -b main {options}"));
        repo
    }

    pub fn without_git() -> Self {
        let repo = Self { scratch: TempDir::new().unwrap() };
        fs::create_dir(repo.path("")).unwrap();
        repo
    }

    pub fn clone_with(&self, options: &str) -> Self {
        self.git("config uploadpack.allowFilter true");
        let clone = Self::without_git();
        clone.git(&format!("clone -q {options} file://{} .", self.path("").display()));
        clone
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.scratch.path().join("top").join(path)
    }

    /// `program` with `words` split at spaces, to be run at the top.
    pub fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split_whitespace()).current_dir(self.path("")).env_clear();
        command.envs(
            ["PATH", "SYSTEMROOT", "LLVM_PROFILE_FILE"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command.env("HOME", self.scratch.path()).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_EDITOR", "true");
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "tests").env(format!("GIT_{role}_EMAIL"), "tests@example.invalid");
        }
        command
    }

    pub fn try_git(&self, words: &str) -> Run {
        Run::of(&mut self.command("git", words))
    }

    #[track_caller]
    pub fn git(&self, words: &str) -> String {
        self.try_git(words).exits(0).stdout.trim().to_owned()
    }

    pub fn stage(&self) -> &Self {
        self.git("add -A");
        self
    }

    pub fn commit(&self) -> &Self {
        self.stage().git("commit -q --no-verify --allow-empty -m change");
        self
    }

    pub fn run(&self, words: &str) -> Run {
        self.run_in("", words)
    }

    pub fn run_in(&self, folder: &str, words: &str) -> Run {
        Run::of(self.command(BINARY, words).current_dir(self.path(folder)))
    }

    /// Runs a command for its JSON report.
    pub fn report(&self, words: &str) -> Run {
        self.run(&format!("{words} --format json"))
    }

    /// Stages everything and reports on that.
    pub fn staged(&self) -> Run {
        self.stage().report("check --staged")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn write_json(&self, path: &str, value: &Value) -> &Self {
        self.write(path, serde_json::to_string_pretty(value).unwrap() + "\n")
    }

    #[cfg(unix)]
    pub fn write_script(&self, path: &str, body: &str) -> &Self {
        // Written by another process, since a file that any thread here holds open cannot be run.
        self.write(&format!("{path}.text"), format!("#!/bin/sh\n{body}\n"));
        Run::of(&mut self.command("install", &format!("-m 755 {path}.text {path}"))).exits(0);
        self.remove(&format!("{path}.text"))
    }

    #[cfg(unix)]
    pub fn install_hook(&self, name: &str) -> &Self {
        self.write_script(&format!(".git/hooks/{name}"), &format!("exec '{BINARY}' hook"))
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn set_mode(&self, path: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn read_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut value = self.read_json(path);
        edit(&mut value);
        self.write_json(path, &value)
    }

    pub fn remove(&self, path: &str) -> &Self {
        let path = self.path(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
        self
    }

    pub fn copy_in(&self, folder: &Path) -> &Self {
        for (path, content) in files_below(folder) {
            self.write(&path, content);
        }
        self
    }

    /// Every file outside `.git`, with its content.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_below(&self.path(""))
    }

    /// The text that a finding or one of its labels marks.
    pub fn token(&self, region: &Value) -> String {
        let number = |end: &str, key: &str| usize::try_from(region[end][key].as_u64().unwrap()).unwrap() - 1;
        let text = self.read(region["path"].as_str().unwrap());
        let line = text.trim_start_matches('\u{feff}').lines().nth(number("start", "line")).unwrap();
        line.chars().take(number("end", "column")).skip(number("start", "column")).collect()
    }
}

fn files_below(top: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".git") {
            if entry.file_type().unwrap().is_dir() {
                folders.push(entry.path());
            } else {
                let path = entry.path().strip_prefix(top).unwrap().to_string_lossy().replace('\\', "/");
                files.insert(path, fs::read(entry.path()).unwrap_or_default());
            }
        }
    }
    files
}
