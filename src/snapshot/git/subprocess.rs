//! What gitoxide cannot do: read reftable refs, fetch for a partial clone, and trust as git does.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use gix::ObjectId;

use crate::failure::{Context, Failure, Result};

/// The object that `revision` names, if it names one.
pub fn rev_parse(git_dir: &Path, revision: &str) -> Result<Option<ObjectId>> {
    let arguments = ["rev-parse", "--verify", "--quiet", "--end-of-options", revision];
    let output = run(git_dir, &arguments, "")
        .context(|| "cannot run `git`, which is needed to read a reftable repository".to_owned())?;
    match output.status.code() {
        Some(0 | 1) => Ok(ObjectId::from_hex(output.stdout.trim_ascii()).ok()),
        _ => Err(refusal(&format!("cannot resolve `{revision}`"), &output)),
    }
}

/// The commits of the branches that track `remote`, however refs are stored.
pub fn remote_branches(git_dir: &Path, remote: &str) -> Vec<ObjectId> {
    let output = run(git_dir, &["rev-parse", &format!("--remotes={remote}")], "").map(|output| output.stdout);
    output.unwrap_or_default().split(|byte| *byte == b'\n').filter_map(|line| ObjectId::from_hex(line).ok()).collect()
}

/// The top of the repository that git would work in, or git's words on why it would not.
///
/// Unlike gitoxide, git also reads `safe.directory` from its command line and the environment.
pub fn trusted_top(folder: &Path) -> std::result::Result<PathBuf, Option<String>> {
    let output =
        Command::new("git").args(["rev-parse", "--show-toplevel"]).current_dir(folder).output().or(Err(None))?;
    let first_line = |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().next().map(str::to_owned);
    match first_line(&output.stdout) {
        Some(top) if output.status.success() => Ok(top.into()),
        _ => Err(first_line(&output.stderr).map(|line| line.trim_start_matches("fatal: ").to_owned())),
    }
}

/// Fetches objects from a promisor remote, with the options that git uses for it.
pub fn fetch(git_dir: &Path, remote: &str, ids: &[ObjectId]) -> Result<()> {
    let arguments = [
        "-c",
        "fetch.negotiationAlgorithm=noop",
        "fetch",
        "--quiet",
        "--no-tags",
        "--no-write-fetch-head",
        "--no-auto-gc",
        "--recurse-submodules=no",
        "--filter=blob:none",
        "--stdin",
        "--end-of-options",
        remote,
    ];
    let wanted: String = ids.iter().map(|id| id.to_string() + "\n").collect();
    let output = run(git_dir, &arguments, &wanted)
        .context(|| "cannot run `git`, which is needed to fetch for a partial clone".to_owned())?;
    if output.status.success() {
        return Ok(());
    }
    Err(refusal(&format!("cannot fetch what this partial clone lacks from `{remote}`"), &output)
        .help("make the remote reachable and run the command again"))
}

fn run(git_dir: &Path, arguments: &[&str], input: &str) -> std::io::Result<Output> {
    let mut child = Command::new("git")
        .arg("--git-dir")
        .arg(git_dir)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // If git stops reading, its exit status and message say why.
        let _ = stdin.write_all(input.as_bytes());
    }
    child.wait_with_output()
}

fn refusal(doing: &str, output: &Output) -> Failure {
    let stderr = String::from_utf8_lossy(&output.stderr);
    Failure::new(format!("{doing}: {}", stderr.lines().next().unwrap_or("git failed")))
}
