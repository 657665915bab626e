//! Sharing the work on a long take among the cores.
//!
//! The threads end with the call. A pool would make the editor's main thread wait behind a whole batch of files, and
//! would outlive the work in a game.

use std::num::NonZero;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::{iter, panic, thread};

/// Frames that are worth a thread. Most clips have fewer, and are done on the caller's.
const SHARE: usize = 1024;

pub(crate) fn threads_for(frames: usize) -> usize {
    match frames / SHARE {
        0 | 1 => 1,
        _ if cfg!(target_family = "wasm") => 1,
        shares => shares.min(thread::available_parallelism().map_or(1, NonZero::get)),
    }
}

/// The results of the `jobs`, in their order, for a take of so many `frames`.
pub(crate) fn map<T, R: Send>(
    frames: usize,
    jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let threads = threads_for(frames);
    if threads == 1 {
        return jobs.map(work).collect();
    }
    let jobs = Mutex::new(jobs.enumerate());
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work_off = || iter::from_fn(next).map(|(place, job)| (place, work(job))).collect::<Vec<_>>();
    let mut done = thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work_off)).collect();
        let mut done = work_off();
        done.extend(helpers.into_iter().flat_map(|it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause))));
        done
    });
    done.sort_by_key(|(place, _)| *place);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Does `work` on each stretch of a take's `frames`, which is given with the number of its first.
pub(crate) fn in_place<T: Send, R: Send>(frames: &mut [T], work: impl Fn(usize, &mut [T]) -> R + Sync) -> Vec<R> {
    map(frames.len(), frames.chunks_mut(SHARE).enumerate(), |(nth, stretch)| work(nth * SHARE, stretch))
}

/// Does `work` on each stretch of a take's `frames`, and joins what they give.
pub(crate) fn by_stretch<R: Send>(frames: usize, work: impl Fn(Range<usize>) -> Vec<R> + Sync) -> Vec<R> {
    let stretches = (0..frames).step_by(SHARE).map(|start| start..frames.min(start + SHARE));
    let mut joined = Vec::with_capacity(frames);
    joined.extend(map(frames, stretches, work).into_iter().flatten());
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_come_back_whole_and_in_order() {
        for frames in [0, 1, SHARE, 2 * SHARE, 9 * SHARE + 7] {
            assert_eq!(by_stretch(frames, Vec::from_iter), Vec::from_iter(0..frames));
        }
    }
}
