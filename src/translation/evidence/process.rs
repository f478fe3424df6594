//! Runs another program within limits, and leaves none of its processes behind.

use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::snapshot::MAX_FILE_BYTES;

const SHORTEST_PAUSE: Duration = Duration::from_micros(100);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    TooMuchOutput,
}

/// Holds back the signals that end this process, until its children are gone.
///
/// Each child leads a process group of its own, which Ctrl-C does not reach.
pub struct Supervisor {
    /// The signal that has arrived, or 0.
    signal: Arc<AtomicUsize>,
    is_dismissed: Arc<AtomicBool>,
}

impl Supervisor {
    #[cfg_attr(not(unix), expect(clippy::unnecessary_wraps, reason = "only Unix has signals to register"))]
    pub fn new() -> io::Result<Self> {
        let supervisor = Self { signal: Arc::default(), is_dismissed: Arc::default() };
        #[cfg(unix)]
        for signal in signal_hook::consts::TERM_SIGNALS.iter().copied().chain([signal_hook::consts::SIGHUP]) {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&supervisor.is_dismissed))?;
            signal_hook::flag::register_usize(signal, Arc::clone(&supervisor.signal), signal.unsigned_abs() as usize)?;
        }
        Ok(supervisor)
    }

    /// The output goes to files: they cost no memory, and a stray child that keeps them open blocks nobody.
    pub fn run(&self, command: &mut Command, outputs: [&File; 2], timeout: Duration) -> io::Result<Ending> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.stdin(Stdio::null()).stdout(outputs[0].try_clone()?).stderr(outputs[1].try_clone()?);
        let (mut family, started) = (Family(command.spawn()?), Instant::now());
        while self.signal.load(Ordering::Relaxed) == 0 {
            let status = family.0.try_wait()?;
            if outputs[0].metadata()?.len() + outputs[1].metadata()?.len() > MAX_FILE_BYTES {
                return Ok(Ending::TooMuchOutput);
            }
            match status {
                Some(status) => return Ok(Ending::Exited(status)),
                None if started.elapsed() > timeout => return Ok(Ending::TimedOut),
                None => std::thread::sleep((started.elapsed() / 16).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)),
            }
        }
        Err(io::ErrorKind::Interrupted.into())
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.is_dismissed.store(true, Ordering::SeqCst);
        #[cfg(unix)]
        if let Ok(signal @ 1..) = i32::try_from(self.signal.load(Ordering::SeqCst)) {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }
}

/// A child and all that it started. Dropping it ends them.
struct Family(Child);

impl Drop for Family {
    fn drop(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
