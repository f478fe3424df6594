//! A progress bar on standard error, drawn only on a terminal and only once a run is long.

use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);

/// The bar is erased when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    started: Instant,
    shown: Once,
}

impl Progress {
    pub fn new(doing: &'static str, steps: usize) -> Self {
        let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden());
        Self {
            bar: bar.with_message(doing).with_finish(ProgressFinish::AndClear),
            started: Instant::now(),
            shown: Once::new(),
        }
    }

    pub fn advance(&self, steps: usize) {
        if self.started.elapsed() > PATIENCE {
            self.shown.call_once(|| {
                if let Ok(style) = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}") {
                    self.bar.set_style(style);
                }
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            });
        }
        self.bar.inc(steps as u64);
    }
}
