//! The importer's state for as long as the editor is open, and what each of the editor's events does to it.

use std::cell::{Cell, RefCell};

use godot::classes::FileAccess;
use godot::prelude::*;
use understudy_formats::Format;
use understudy_motion::Error;

use super::batch::{Batch, Task};
use super::claim::{self, SceneReason, Verdict};
use super::dependencies::{Dependencies, Fingerprints};
use super::guard::SidecarGuard;
use super::history::{History, Record};
use super::job::Job;
use super::sidecar::{self, Sidecar};
use super::target::{TargetFiles, Targets};
use super::{draft, editor_state};
use crate::editor::file_kinds::{is_gltf_model, is_model, motion_format};
use crate::editor::options::Options;
use crate::engine::{files, report_error, report_warning};
use crate::{catalog, settings};

/// Lives on the main thread.
///
/// Loading a rig can start another import, which calls back into the session. So every method takes `&self`, and no
/// part stays borrowed across a call that loads or imports.
pub(in crate::editor) struct ImportSession {
    pub targets: Targets,
    history: RefCell<History>,
    fingerprints: Fingerprints,
    guard: RefCell<SidecarGuard>,
    batch: Batch,
    /// Batches under way. Importing the rig for a clip starts one inside another.
    batch_depth: Cell<usize>,
    /// New files that were left to Godot as the editor opened. The first batch does not read or report them again.
    left_at_opening: RefCell<Vec<String>>,
    has_scanned: Cell<bool>,
    is_catch_up_due: Cell<bool>,
}

/// The editor's events, in the order in which they come.
impl ImportSession {
    pub fn new() -> Self {
        Self {
            targets: Targets::default(),
            history: History::load().into(),
            fingerprints: Fingerprints::new(),
            guard: RefCell::default(),
            batch: Batch::default(),
            batch_depth: Cell::new(0),
            left_at_opening: RefCell::default(),
            has_scanned: Cell::new(false),
            is_catch_up_due: Cell::new(false),
        }
    }

    /// Runs before the first scan. A file that is claimed now is queued as ours, and so after the rig.
    pub fn editor_opened(&self) {
        draft::discard_abandoned();
        for path in motion_files_in(&["res://".into()]) {
            SidecarGuard::recover_from_crash(&path);
            // An autoload that needs a file has it imported before any batch is announced.
            let Some(mut sidecar) = self.read_or_protect(&path) else { continue };
            if sidecar.take_back_from_scene_importer() {
                godot_print!(
                    "Understudy: {path} was imported as a scene while the add-on was missing. It gives clips again, \
                     with the options of its last import as clips."
                );
                self.history.borrow_mut().forget(&path);
            }
            // Without a record, nothing says what made its clips.
            if sidecar.is_ours() && self.history.borrow().get(&path).is_none() {
                self.history.borrow_mut().set(&path, Record::Stale);
            }
        }
        let mut paths = motion_files_in(&settings::folders());
        // Whether these fit the rig can only be told after the scan, which resolves ids.
        paths.retain(|path| !is_gltf_model(path));
        self.left_at_opening.replace(self.claim_new(&paths));
    }

    pub fn batch_starting(&self, mut paths: Vec<String>) {
        if self.batch_depth.replace(self.batch_depth.get() + 1) > 0 {
            return;
        }
        self.fingerprints.forget();
        let left = self.left_at_opening.take();
        paths.retain(|path| motion_format(path).is_some() && !left.contains(path));
        self.claim_new(&paths);
        paths.retain(|path| {
            let Some(mut sidecar) = self.read_or_protect(path) else { return false };
            sidecar.update_backup();
            sidecar.is_ours()
        });
        self.batch.expect(paths);
    }

    /// Saves the clips of `path` at `result`, and tells whether there are any.
    /// `import_part` is called for each file of the rig that is not imported yet.
    pub(super) fn import(&self, path: &str, options: &VarDictionary, result: &str, import_part: &dyn Fn(&str)) -> bool {
        self.targets.unimported_parts(&target_of(options)).iter().for_each(|part| import_part(part));
        self.start_expected_jobs(path);

        let mut dependencies = Dependencies::of(path, options);
        let clips = match Job::new(path, options, &self.targets) {
            Ok(job) => collect_result(path, &self.batch.task_for(path, job), result, &mut dependencies),
            Err(error) => {
                report_error(path, error);
                Vec::new()
            }
        };
        let has_clips = !clips.is_empty();
        if !has_clips {
            // Godot never retries a failed import, even when the file is replaced.
            dependencies.add_file(path);
        }
        let fingerprint = self.fingerprints.of(&dependencies, &self.targets);
        self.history.borrow_mut().set(path, Record::Imported { dependencies, fingerprint, clips });
        has_clips
    }

    pub fn batch_ended(&self, paths: &[String]) {
        paths.iter().filter(|path| path.contains('"')).for_each(|path| sidecar::escape_quotes_in_result_path(path));
        if self.batch_depth.replace(self.batch_depth.get().saturating_sub(1)) == 1 {
            self.batch.finish();
            self.guard.borrow_mut().release_all();
        }
    }

    pub fn scan_ended(&self) {
        self.has_scanned.set(true);
        if self.batch_depth.get() == 0 {
            self.guard.borrow_mut().release_all();
        }
    }

    pub fn editor_closing(&self) {
        self.has_scanned.set(false);
        self.batch.finish();
        self.guard.borrow_mut().release_all();
    }
}

/// Keeping imports up to date.
impl ImportSession {
    /// For when files or settings have changed.
    pub fn catch_up_soon(&self) {
        self.is_catch_up_due.set(true);
    }

    pub fn catch_up_if_due(&self) {
        if self.is_catch_up_due.get() && self.is_settled() && !editor_state::is_showing_progress() {
            self.is_catch_up_due.set(false);
            self.catch_up();
        }
    }

    /// Imports what is stale, and tells the catalogs.
    pub fn catch_up(&self) {
        let mut stale = Vec::from_iter(self.release_rig());
        self.record_newcomers();
        self.report_misnamed();
        stale.extend(self.stale_files());
        editor_state::reimport(&stale);
        let clips_by_file = self.history.borrow().clips_by_file();
        catalog::editor::files_changed(&clips_by_file);
    }

    /// Whether the editor has seen every file, and is importing none.
    pub fn is_settled(&self) -> bool {
        self.has_scanned.get() && self.batch_depth.get() == 0 && !editor_state::is_scanning()
    }

    /// Our files whose last import gave no clips.
    pub fn failures(&self) -> Vec<String> {
        let clips_by_file = self.history.borrow().clips_by_file();
        clips_by_file.into_iter().filter(|(_, clips)| clips.is_empty()).map(|(path, _)| path).collect()
    }

    /// The file is imported again soon after.
    pub fn set_option(&self, path: &str, name: &str, value: &Variant) {
        if let Some(mut sidecar) = self.read(path).filter(Sidecar::is_ours) {
            sidecar.set_option(name, value);
            self.history.borrow_mut().set(path, Record::Stale);
            self.catch_up_soon();
        }
    }

    /// Gives a record to each file in the clip folders that arrived with a sidecar.
    fn record_newcomers(&self) {
        let mut paths = motion_files_in(&settings::folders());
        paths.retain(|path| self.history.borrow().get(path).is_none());
        for path in paths {
            let Some(is_ours) = self.read(&path).map(|sidecar| sidecar.is_ours()) else { continue };
            if !is_ours && motion_format(&path) == Some(Format::Fbx) && path != settings::target_rig() {
                godot_print!(
                    "Understudy: {path} gives no retargeted clips, because it already has another importer. To change \
                     that, set Import As to Understudy Clips in the Import dock."
                );
            }
            self.history.borrow_mut().set(&path, if is_ours { Record::Stale } else { Record::LeftToGodot });
        }
    }

    /// Godot offers an importer no file such as `wave.emote (1).json`, since it goes by the whole ending.
    fn report_misnamed(&self) {
        let is_misnamed =
            |path: &String| Format::of(path.as_ref()).is_none() && Format::of_any_copy(path.as_ref()).is_some();
        for path in settings::folders().iter().flat_map(|folder| files::list(folder)).filter(is_misnamed) {
            if self.history.borrow().get(&path).is_none() {
                report_warning(
                    &path,
                    "it is not imported, because its ending has more in it. Move that part to before the first dot",
                );
                self.history.borrow_mut().set(&path, Record::LeftToGodot);
            }
        }
    }

    /// Our files, anywhere in the project, whose import is out of date.
    fn stale_files(&self) -> Vec<String> {
        self.fingerprints.forget();
        let records = self.history.borrow().records().clone();
        let mut stale = Vec::new();
        for (path, record) in records {
            if !FileAccess::file_exists(&path) {
                self.history.borrow_mut().forget(&path);
            } else if !self.is_current(&record) {
                match self.read(&path) {
                    Some(sidecar) if sidecar.is_ours() => stale.push(path),
                    Some(_) => self.history.borrow_mut().set(&path, Record::LeftToGodot),
                    None => {}
                }
            }
        }
        stale
    }

    fn is_current(&self, record: &Record) -> bool {
        match record {
            Record::LeftToGodot => true,
            Record::Stale => false,
            Record::Imported { dependencies, fingerprint, .. } => {
                self.fingerprints.of(dependencies, &self.targets) == *fingerprint
            }
        }
    }

    /// Gives the project's rig back to the scene importer, if it was claimed before it became the rig.
    fn release_rig(&self) -> Option<String> {
        let rig = Some(settings::target_rig()).filter(|rig| is_model(rig))?;
        self.read(&rig)?.give_to_scene_importer().then(|| {
            report_warning(&rig, format_args!("it is a scene again, because {}", SceneReason::IsTheRig));
            self.history.borrow_mut().set(&rig, Record::LeftToGodot);
            rig
        })
    }
}

/// The steps before an import.
impl ImportSession {
    /// Claims the new motion files among `paths`, and returns the other new files.
    fn claim_new(&self, paths: &[String]) -> Vec<String> {
        let mut left = Vec::new();
        for (path, verdict) in claim::judge_new(paths, &self.targets, &self.batch.parsed) {
            match verdict {
                Verdict::Clips => {
                    sidecar::claim(&path);
                    continue;
                }
                Verdict::ReadyMade => godot_print!("Understudy: {path} stays a scene, and is a ready-made pack."),
                Verdict::Model => godot_print!("Understudy: {path} stays a scene, because {}.", Error::OnlyAModel),
                Verdict::Scene(reason) => report_warning(&path, format_args!("it stays a scene, because {reason}")),
            }
            self.history.borrow_mut().set(&path, Record::LeftToGodot);
            left.push(path);
        }
        left
    }

    /// None for a file without a sidecar, or with a faulty one.
    fn read(&self, path: &str) -> Option<Sidecar> {
        self.guard.borrow_mut().read(path)
    }

    /// As [`Self::read`], for a file that Godot is about to import.
    fn read_or_protect(&self, path: &str) -> Option<Sidecar> {
        let sidecar = self.read(path);
        if self.guard.borrow_mut().protect_if_faulty(path) {
            self.history.borrow_mut().set(path, Record::Stale);
        }
        sidecar
    }

    /// Starts the rest of the batch. This waits for our first import, since only then is the rig sure to be imported.
    fn start_expected_jobs(&self, current: &str) {
        for path in self.batch.take_expected().into_iter().filter(|path| path != current) {
            let Some(options) = sidecar::options_of(&path) else { continue };
            // A file whose own rig is not imported yet, or whose options are wrong, waits for its turn.
            if self.targets.unimported_parts(&target_of(&options)).is_empty()
                && let Ok(job) = Job::new(&path, &options, &self.targets)
            {
                self.batch.start(path, job);
            }
        }
    }
}

/// Waits for the task, reports on it, and moves its library to `result`. Returns the names of the clips.
fn collect_result(path: &str, task: &Task, result: &str, dependencies: &mut Dependencies) -> Vec<String> {
    let Ok(draft) = task.outcome().as_ref().inspect_err(|error| report_error(path, error)) else { return Vec::new() };
    draft.warnings.iter().for_each(|warning| report_warning(path, warning));
    if draft.looked_at_neighbours {
        dependencies.add_models_beside(path);
    }
    let moved = draft.move_to(result).inspect_err(|error| report_error(path, error));
    moved.map_or(Vec::new(), |()| draft.clip_names.clone())
}

fn target_of(options: &VarDictionary) -> TargetFiles {
    TargetFiles::named_in(&Options::among_others(options)).resolve()
}

fn motion_files_in(folders: &[String]) -> Vec<String> {
    folders.iter().flat_map(|folder| files::list(folder)).filter(|path| motion_format(path).is_some()).collect()
}
