//! Loading a pack in the background, and then retargeting its clips there for the player's character.

use std::rc::Rc;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use understudy_catalog::{AdaptError, Adapted, Target};

use super::loaded_file::LoadedFile;
use super::project::Loading;
use super::state::Catalog;
use crate::problem::Problem;

pub(super) struct Preload {
    files: Vec<Loading>,
    /// Clips of the files that have arrived. Each frame starts one at most, since reading its keys needs the main thread.
    waiting: Vec<Pending>,
    running: Option<Running>,
    /// False once the pack is released. The game may still be waiting for its signal.
    pub is_wanted: bool,
}

struct Pending {
    file: Rc<LoadedFile>,
    version: u64,
    clip: String,
}

struct Running {
    pending: Pending,
    target: Arc<Target>,
    thread: Option<JoinHandle<Result<Adapted, AdaptError>>>,
}

impl Drop for Running {
    /// The library may be about to be unloaded.
    fn drop(&mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}

impl Catalog {
    pub(super) fn preload(&self, pack: &str) -> Result<(), Problem> {
        let packs = self.packs();
        let files = packs.files_of(pack).ok_or_else(|| Problem::NoPack { pack: pack.into() })?;
        let under_way = self.loading.borrow_mut().remove(pack).map(|it| it.files).filter(|files| !files.is_empty());
        let files = under_way.unwrap_or_else(|| files.iter().map(|file| self.project.start_loading(file)).collect());
        let preload = Preload { files, waiting: Vec::new(), running: None, is_wanted: true };
        let _older = self.loading.borrow_mut().insert(pack.into(), preload);
        self.call_next_frame();
        Ok(())
    }

    /// Takes in what has arrived, and gives the packs that are now whole.
    pub(super) fn collect_preloads(&self) -> Vec<String> {
        let is_due = |_: &String, preload: &mut Preload| {
            let thread = preload.running.as_ref().and_then(|running| running.thread.as_ref());
            preload.files.iter().all(Loading::is_done) && thread.is_none_or(JoinHandle::is_finished)
        };
        let due: Vec<_> = self.loading.borrow_mut().extract_if(.., is_due).collect();
        let mut whole = Vec::new();
        for (pack, mut preload) in due {
            if preload.is_wanted && self.go_on(&pack, &mut preload) {
                self.loading.borrow_mut().entry(pack).or_insert(preload);
            } else {
                whole.push(pack);
            }
        }
        if !self.loading.borrow().is_empty() {
            self.call_next_frame();
        }
        whole
    }

    /// Whether there is more to wait for.
    fn go_on(&self, pack: &str, preload: &mut Preload) -> bool {
        for loading in std::mem::take(&mut preload.files) {
            let (version, Some(file)) = (loading.version, loading.finish(&self.project)) else { continue };
            preload.waiting.extend(file.names().into_iter().map(|clip| Pending { file: file.clone(), version, clip }));
            self.keep(pack, file);
        }
        // A fault is left for the first lookup to report.
        if let Some(mut running) = preload.running.take()
            && let Some(Ok(Ok(adapted))) = running.thread.take().map(JoinHandle::join)
        {
            let Pending { file, version, clip } = &running.pending;
            let stored =
                self.project.store.clip(&running.target, (&file.path, version, clip), || file.accept(Ok(adapted)));
            self.retargeted.borrow_mut().entry(pack.into()).or_default().extend(stored.map(|it| (it.id, it)));
        }
        let Some(target) = self.target().filter(|_| !preload.waiting.is_empty()) else { return false };
        while let Some(pending) = preload.waiting.pop() {
            let Pending { file, version, clip } = &pending;
            if file.is_made_for(&target.character) {
                continue;
            } else if let Ok(stored) = self.project.store.clip(&target, (&file.path, version, clip), || Err(())) {
                self.retargeted.borrow_mut().entry(pack.into()).or_default().insert(stored.id, stored);
                continue;
            }
            self.prepare_to_make(file, &target);
            let Some(work) = file.work_for(clip, &target) else { continue };
            // The web has no threads. There a clip is retargeted when it is first asked for.
            let Ok(thread) = thread::Builder::new().spawn(work) else { return false };
            preload.running = Some(Running { pending, target, thread: Some(thread) });
            return true;
        }
        false
    }
}
