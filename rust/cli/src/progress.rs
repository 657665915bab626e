//! Progress bars, and stopping cleanly.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::{consts, flag};

/// Hidden when the output is not a terminal.
pub(crate) fn bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style)
}

/// `work` reports how much is done, from 0 to 1. Where no bar can be drawn, each fifth gets a line.
pub(crate) fn with_bar<T>(what: &'static str, work: impl FnOnce(&(dyn Fn(f32) + Sync)) -> T) -> T {
    let (bar, fifths) = (bar(100).with_message(what), AtomicU64::new(0));
    let result = work(&|done| {
        let percent = (done * 100.0) as u64;
        bar.set_position(percent);
        if bar.is_hidden() && fifths.fetch_max(percent / 20, Relaxed) < percent / 20 {
            eprintln!("{what}: {percent}%");
        }
    });
    bar.finish_and_clear();
    result
}

/// From now on Ctrl-C and its kin set the flag instead of ending the process, so that work can remove what it has made.
pub(crate) fn catch_interrupts() -> std::io::Result<Arc<AtomicBool>> {
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for &signal in consts::TERM_SIGNALS {
        flag::register(signal, is_interrupted.clone())?;
    }
    #[cfg(unix)]
    flag::register(consts::SIGHUP, is_interrupted.clone())?;
    Ok(is_interrupted)
}
