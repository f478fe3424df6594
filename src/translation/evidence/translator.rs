//! Runs `rj_dbt_translate` on each test program, and saves what it prints.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;

use super::artifacts::{Artifact, DIFF_FOLDER, Found};
use super::process::{Ending, Supervisor};
use super::report::{Offline, SKIPPED_KERNEL, TROUBLE};
use super::scan::scan;
use crate::failure::{Context, Failure, Result};
use crate::progress::Progress;
use crate::snapshot::{File, MAX_FILE_BYTES};
use crate::wording::clip;

const OPTIONS: [[&str; 2]; 6] = [
    ["--input-target", "gfx1250"],
    ["--output-target", "gfx1250"],
    ["--input-revision", "b0"],
    ["--output-revision", "a0"],
    ["--code-object-index", "0"],
    ["--output-mode", "diff"],
];

/// What is kept of standard error, of output without end, and of a diff that is not saved.
const KEPT_BYTES: u64 = 256 << 10;

/// If this many runs had to be stopped before any ended by itself, the rest would only wait as long.
const STOPPED_RUNS_TO_GIVE_UP: usize = 3;

pub struct Translator<'a> {
    pub program: &'a Path,
    pub timeout: Duration,
    pub saves_diffs: bool,
}

struct Batch<'a> {
    translator: &'a Translator<'a>,
    root: &'a Path,
    supervisor: Supervisor,
    stopped: AtomicUsize,
    has_ended_once: AtomicBool,
}

impl Translator<'_> {
    /// One result for each of `names`, whose artifacts below `root` are `found`.
    pub(super) fn run_all(&self, root: &Path, names: &[&str], found: &[Found]) -> Result<Vec<Offline>> {
        let folder = root.join(DIFF_FOLDER);
        if self.saves_diffs && folder.is_symlink() {
            return Err(Failure::new(format!("{} is a link, so the diffs cannot be saved there", folder.display()))
                .help("remove the link; nothing is written outside the artifact directory"));
        }
        let supervisor = Supervisor::new().context(|| "cannot watch for signals".to_owned())?;
        let batch = Batch { translator: self, root, supervisor, stopped: 0.into(), has_ended_once: false.into() };
        let progress = Progress::new("Translating", names.len());
        let translate = |(name, found): (&&str, &Found)| {
            let binary = found.only(Artifact::Binary);
            binary
                .map_or(Ok(Offline::NoBinary), |binary| batch.translate(name, binary))
                .inspect(|_| progress.advance(1))
        };
        names.par_iter().zip(found).with_max_len(1).map(translate).collect()
    }
}

impl Batch<'_> {
    fn translate(&self, name: &str, binary: &Path) -> Result<Offline> {
        let is_stuck = self.stopped.load(Ordering::Relaxed) >= STOPPED_RUNS_TO_GIVE_UP;
        if is_stuck && !self.has_ended_once.load(Ordering::Relaxed) {
            return Ok(Offline::Abandoned);
        }
        let Translator { program, timeout, saves_diffs } = self.translator;
        let scratch = || tempfile::tempfile().context(|| "cannot make a temporary file".to_owned());
        let (mut stdout, mut stderr) = (scratch()?, scratch()?);
        let mut command = Command::new(program);
        command.arg(binary).args(OPTIONS.as_flattened());
        let ending = self.supervisor.run(&mut command, [&stdout, &stderr], *timeout).map_err(|error| {
            Failure::new(format!("cannot run the translator {}: {error}", program.display()))
                .help("name the built `rj_dbt_translate`; a name without `/` is looked up in PATH")
        })?;
        match ending {
            Ending::Exited(_) => self.has_ended_once.store(true, Ordering::Relaxed),
            _ => drop(self.stopped.fetch_add(1, Ordering::Relaxed)),
        }

        let path = self.root.join(Artifact::Diff.path_end(name));
        let mut keep = || {
            self.note_trouble(&ending, &mut stdout, &mut stderr)?;
            let mut file = File::on_disk(&path);
            if *saves_diffs {
                save(&mut stdout, &self.root.join(DIFF_FOLDER), &path)?;
            } else {
                file = File::in_memory(file.path(), head(&mut stdout)?);
            }
            stdout.rewind()?;
            Offline::read(&stdout, &file)
        };
        keep().context(|| format!("cannot write {}", path.display()))
    }

    /// Adds to `stdout` what only the exit status or standard error shows. A sound run's output stays as it is.
    fn note_trouble(&self, ending: &Ending, stdout: &mut fs::File, stderr: &mut fs::File) -> io::Result<()> {
        let errors = head(stderr)?;
        let text = String::from_utf8_lossy(&errors);
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut said = lines.clone().find(|line| line.contains("error")).or(lines.next()).map(clip);
        let what = match ending {
            Ending::TimedOut => format!("passed the time limit of {} s", self.translator.timeout.as_secs_f64()),
            Ending::TooMuchOutput => {
                stdout.set_len(stdout.metadata()?.len().min(KEPT_BYTES))?;
                format!("passed the output limit of {} MiB", MAX_FILE_BYTES >> 20)
            }
            Ending::Exited(status) => match status.code() {
                Some(0) => {
                    said = None;
                    stderr.rewind()?;
                    scan(stderr, &File::in_memory("", ""), &[SKIPPED_KERNEL], |line| {
                        said.get_or_insert_with(|| clip(line.text));
                    })?;
                    if said.is_none() {
                        return Ok(());
                    }
                    "skipped a kernel".to_owned()
                }
                Some(code) => format!("exited with status {code}"),
                None => format!("crashed with {}", status.to_string().replace(": ", " ")),
            },
        };
        stdout.seek(SeekFrom::End(0))?;
        writeln!(stdout, "\n{TROUBLE}{what}{}", said.map(|said| format!(": {said}")).unwrap_or_default())?;
        stdout.write_all(&errors)
    }
}

fn head(stream: &mut fs::File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.rewind()?;
    stream.take(KEPT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The rename replaces a link at `path` without following it, and never leaves half a diff.
fn save(content: &mut fs::File, folder: &Path, path: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut copy = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    content.rewind()?;
    io::copy(content, copy.as_file_mut())?;
    copy.persist(path)?;
    Ok(())
}
