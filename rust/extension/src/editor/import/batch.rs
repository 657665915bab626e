//! Working ahead of the editor, which asks for one file at a time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use understudy_motion::{Clip, Performer};

use super::draft::{self, Draft};
use super::error::ImportError;
use super::job::Job;
use crate::engine::files::Stamp;

/// Keys that may wait between claiming a file and importing it: about 200 MB. Files past that are read twice.
const MAX_PARSED_KEYS: usize = 10_000_000;

/// The files that the editor imports in one go.
#[derive(Default)]
pub(super) struct Batch {
    pub parsed: ParsedFiles,
    /// Files that the editor will ask for, and that have no task yet.
    expected: RefCell<Vec<String>>,
    started: RefCell<BTreeMap<String, Arc<Task>>>,
}

impl Batch {
    pub(super) fn expect(&self, paths: Vec<String>) {
        self.expected.replace(paths);
    }

    pub(super) fn take_expected(&self) -> Vec<String> {
        self.expected.take()
    }

    /// Queues the job on the thread pool.
    pub(super) fn start(&self, path: String, job: Job) {
        let task = self.new_task(job);
        let unless_dropped = Arc::downgrade(&task);
        self.started.borrow_mut().insert(path, task);
        rayon::spawn_fifo(move || {
            if let Some(task) = unless_dropped.upgrade() {
                task.outcome();
            }
        });
    }

    /// The task that was started for `path`, or a new one if the job has changed since.
    pub(super) fn task_for(&self, path: &str, job: Job) -> Arc<Task> {
        if let Some(started) = self.started.borrow_mut().remove(path) {
            if started.job.is_same(&job) {
                return started;
            }
            // Both would write the same draft.
            started.cancel();
        }
        self.new_task(job)
    }

    /// Drops what was not asked for, and waits for any of it that is running.
    pub(super) fn finish(&self) {
        self.expected.take();
        self.started.take().values().for_each(|task| task.cancel());
        *lock(&self.parsed.0) = Parsed::default();
        draft::discard_all();
    }

    fn new_task(&self, job: Job) -> Arc<Task> {
        Arc::new(Task { parsed: self.parsed.take(&job).into(), job, outcome: OnceLock::new() })
    }
}

/// A job, which runs once, on the first thread that wants its outcome.
pub(super) struct Task {
    job: Job,
    parsed: Mutex<Option<Performer>>,
    outcome: OnceLock<Result<Draft, ImportError>>,
}

impl Task {
    pub(super) fn outcome(&self) -> &Result<Draft, ImportError> {
        self.outcome.get_or_init(|| {
            let parsed = lock(&self.parsed).take();
            // A panic on a pool's thread would abort the editor.
            catch_unwind(AssertUnwindSafe(|| self.job.run(parsed))).unwrap_or(Err(ImportError::Panicked))
        })
    }

    /// Keeps the work from starting, or waits for it to end.
    fn cancel(&self) {
        self.outcome.get_or_init(|| Err(ImportError::Cancelled));
    }
}

/// Files that were read in order to claim them, and need not be read again to import them.
#[derive(Default)]
pub(super) struct ParsedFiles(Mutex<Parsed>);

#[derive(Default)]
struct Parsed {
    by_file: BTreeMap<PathBuf, (Stamp, Performer)>,
    key_count: usize,
}

impl ParsedFiles {
    pub(super) fn keep(&self, file: &Path, performer: Performer) {
        let (stamp, keys) = (Stamp::of(file), performer.takes.iter().map(Clip::key_count).sum::<usize>());
        let mut parsed = lock(&self.0);
        if parsed.key_count + keys <= MAX_PARSED_KEYS {
            parsed.key_count += keys;
            parsed.by_file.insert(file.into(), (stamp, performer));
        }
    }

    fn take(&self, job: &Job) -> Option<Performer> {
        let (stamp, performer) = lock(&self.0).by_file.remove(&job.file)?;
        (stamp == job.stamp).then_some(performer)
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
