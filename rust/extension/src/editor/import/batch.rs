//! Working ahead of the editor, which asks for one file at a time.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use understudy_motion::{Clip, Performer};

use super::draft::{self, Draft};
use super::job::Job;
use super::target::Choice;
use super::{lock, sidecar};
use crate::editor::options::Options;
use crate::engine::files::{self, Stamp};

/// Keys that may wait between claiming a file and importing it: about 200 MB. Files past that are read twice.
const KEPT_KEYS: usize = 10_000_000;

static BATCH: Mutex<Batch> = Mutex::new(Batch::EMPTY);

struct Batch {
    /// Files that the editor will ask for, and that have no task yet.
    expected: Vec<String>,
    tasks: BTreeMap<String, Arc<Task>>,
    kept: BTreeMap<PathBuf, (Stamp, Performer)>,
    kept_keys: usize,
}

impl Batch {
    const EMPTY: Self = Self { expected: Vec::new(), tasks: BTreeMap::new(), kept: BTreeMap::new(), kept_keys: 0 };
}

pub(super) struct Task {
    pub job: Job,
    outcome: OnceLock<Result<Draft, String>>,
}

impl Task {
    /// Whoever asks first does the work, and the others wait for it.
    pub(super) fn outcome(&self) -> &Result<Draft, String> {
        self.outcome.get_or_init(|| {
            let kept = lock(&BATCH).kept.remove(&self.job.file);
            let performer = kept.filter(|(stamp, _)| *stamp == self.job.stamp).map(|(_, performer)| performer);
            // A panic on a pool's thread would abort the editor.
            let run = std::panic::AssertUnwindSafe(|| self.job.run(performer));
            std::panic::catch_unwind(run)
                .unwrap_or_else(|_| Err("it met a bug in Understudy. Please report it, with the file".into()))
        })
    }

    /// Keeps the work from starting, or waits for it to end.
    fn cancel(&self) {
        self.outcome.get_or_init(|| Err("its import was cancelled".into()));
    }
}

/// Holds on to a file that has just been read, so that importing it need not read it again.
pub(super) fn keep(file: &Path, performer: Performer) {
    let (stamp, keys) = (Stamp::of(file), performer.takes.iter().map(Clip::key_count).sum::<usize>());
    let mut batch = lock(&BATCH);
    if batch.kept_keys + keys <= KEPT_KEYS {
        batch.kept_keys += keys;
        batch.kept.insert(file.into(), (stamp, performer));
    }
}

pub(super) fn expect(paths: Vec<String>) {
    lock(&BATCH).expected = paths;
}

/// The task for `job`. The first call of a batch starts the others too: only then is the rig sure to be imported.
pub(super) fn task(path: &str, job: Job) -> Arc<Task> {
    let expected = std::mem::take(&mut lock(&BATCH).expected);
    for other in expected.into_iter().filter(|other| other != path) {
        start(other);
    }
    let started = lock(&BATCH).tasks.remove(path);
    if let Some(started) = started {
        if started.job.is_same(&job) {
            return started;
        }
        // Both would write the same draft.
        started.cancel();
    }
    Arc::new(Task { job, outcome: OnceLock::new() })
}

/// A file whose own rig is not imported yet waits for its turn.
fn start(path: String) {
    let options = files::sidecar(&path).map(|sidecar| sidecar::options(&sidecar));
    let options = options.filter(|options| Choice::of_file(&Options::among_others(options)).is_ready());
    let Some(Ok(job)) = options.map(|options| Job::new(&path, &options, &|_| {})) else { return };
    let task = Arc::new(Task { job, outcome: OnceLock::new() });
    let unless_dropped = Arc::downgrade(&task);
    lock(&BATCH).tasks.insert(path, task);
    rayon::spawn_fifo(move || {
        if let Some(task) = unless_dropped.upgrade() {
            task.outcome();
        }
    });
}

/// Drops what was not asked for, and waits for any of it that is running.
pub(super) fn finish() {
    let left = std::mem::replace(&mut *lock(&BATCH), Batch::EMPTY);
    left.tasks.values().for_each(|task| task.cancel());
    draft::discard_all();
}
