//! Work on a thread of its own, which the main thread looks in on.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::thread::JoinHandle;

/// Dropping it cancels the work and waits for it, so no thread outlives the library.
pub(super) struct Background<T> {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<T>>,
}

#[derive(Debug, thiserror::Error)]
#[error("it met a bug in Understudy. Please report it, with the files")]
pub(super) struct Panicked;

#[derive(Default)]
struct Shared {
    progress_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl<T: Send + 'static> Background<T> {
    /// `work` reports how much is done, from 0 to 1, and is answered false once it should stop.
    pub(super) fn spawn(work: impl FnOnce(&(dyn Fn(f32) -> bool + Sync)) -> T + Send + 'static) -> Self {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let thread = std::thread::spawn(move || {
            work(&|done| {
                theirs.progress_bits.store(done.to_bits(), Relaxed);
                !theirs.is_cancelled.load(Relaxed)
            })
        });
        Self { shared, thread: Some(thread) }
    }
}

impl<T> Background<T> {
    pub(super) fn progress(&self) -> f32 {
        f32::from_bits(self.shared.progress_bits.load(Relaxed))
    }

    pub(super) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    /// The outcome, once, when the work has ended.
    pub(super) fn poll(&mut self) -> Option<Result<T, Panicked>> {
        let outcome = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(outcome.map_err(|_| Panicked))
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}
