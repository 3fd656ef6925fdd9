//! A progress bar that stays hidden for the first second.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    /// Dropping the sender ends the thread.
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn start(is_shown: bool) -> Self {
        let bar = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        let ticker = is_shown.then(|| {
            let (sender, stop) = mpsc::channel();
            let bar = bar.clone();
            bar.set_style(style("{spinner} searching for Terraform"));
            let thread = std::thread::spawn(move || {
                if stop.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while stop.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                        bar.tick();
                    }
                }
            });
            (sender, thread)
        });
        Self { bar, ticker }
    }

    pub fn expect(&self, modules: usize) {
        if self.ticker.is_some() {
            self.bar.set_length(modules as u64);
            self.bar.set_style(style("{wide_bar} {pos}/{len} modules"));
        }
    }

    /// Counts one module as done.
    pub fn count<T>(&self, result: T) -> T {
        self.bar.inc(1);
        result
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.ticker.take() {
            drop(sender);
            let _ = thread.join();
            self.bar.finish_and_clear();
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}
