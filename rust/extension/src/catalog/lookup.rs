//! From a reference to a clip.

use std::rc::Rc;
use std::sync::Arc;

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, Engine};
use godot::prelude::*;
use understudy_catalog::{Files, Packs, Places, Target, names};
use understudy_motion::Rig;

use super::animations::Playable;
use super::loaded_file::LoadedFile;
use super::project;
use super::source_file::is_source;
use super::state::{Catalog, Reference};
use crate::engine::report_warning;
use crate::mixer::library::Looping;
use crate::problem::Problem;
use crate::settings;

impl Catalog {
    pub(super) fn places(&self) -> Places {
        let settings = self.settings.borrow().clone();
        Places { added: self.added.borrow().clone(), ..project::places(&settings.extra_folders, &settings.extra_packs) }
    }

    /// This catalog's own view of the files.
    pub(super) fn packs(&self) -> Rc<Packs> {
        let own = self.packs.borrow().clone().filter(|(_, is_own)| *is_own);
        own.map(|(packs, _)| packs).unwrap_or_else(|| {
            let packs = self.project.discover(self.places());
            self.packs.replace(Some((packs.clone(), true)));
            packs
        })
    }

    /// A view that has `reference`, if any has.
    fn packs_with(&self, reference: &str) -> Rc<Packs> {
        if self.packs.borrow().is_none() {
            self.packs.replace(self.project.latest(&self.places()).map(|packs| (packs, false)));
        }
        let known = self.packs.borrow().clone().map(|(packs, _)| packs);
        known.filter(|packs| packs.find(reference, &*self.project).is_some()).unwrap_or_else(|| self.packs())
    }

    fn offers_root_motion(&self) -> bool {
        self.settings.borrow().include_root_motion || settings::root_motion() != settings::DEFAULT_ROOT_MOTION
    }

    /// How a call's `force_loop` makes a clip loop.
    pub(super) fn looping(&self, force_loop: bool) -> Looping {
        if force_loop && self.settings.borrow().force_loop { Looping::ByDefault } else { Looping::AsImported }
    }

    pub(super) fn pack_names(&self) -> Vec<String> {
        let packs = self.packs();
        let names = packs.names().filter(|name| packs.has_clips(name, &*self.project)).map(String::from).collect();
        self.project.index.save();
        names
    }

    pub(crate) fn references(&self, pack: &str) -> Vec<String> {
        let references = self.packs().references(pack, self.offers_root_motion(), &*self.project);
        self.project.index.save();
        references
    }

    pub(crate) fn has_clip(&self, reference: &str) -> bool {
        let packs = self.packs_with(reference);
        let found = packs.find(reference, &*self.project);
        found.is_some_and(|found| !found.is_root_motion_variant() || self.offers_root_motion())
    }

    /// An answer that was given before, if the player's skeleton has been checked in this frame.
    pub(super) fn recall(&self, reference: &GString, looping: Looping) -> Option<Gd<Animation>> {
        let holds = self.bound_in.get() == Engine::singleton().get_process_frames()
            && self.binding.borrow().as_ref().is_none_or(|binding| binding.skeleton.is_alive());
        let answers = self.answers.borrow();
        answers[looping as usize].get(reference.chars()).filter(|_| holds).map(Playable::animation)
    }

    /// Loads the file if need be. The clip is for `target`, or without one for whoever its pack was made for.
    pub(crate) fn playable(
        &self,
        reference: &GString,
        looping: Looping,
        target: Option<&Arc<Target>>,
    ) -> Result<Playable, Problem> {
        let is_for_player =
            || self.binding.borrow().as_ref().map(|it| Arc::as_ptr(&it.target)) == target.map(Arc::as_ptr);
        let known = self.answers.borrow()[looping as usize].get(reference.chars()).cloned();
        if let Some(known) = known.filter(|_| is_for_player()) {
            return Ok(known);
        }
        let playable = self.make_playable(reference.to_string(), looping, target)?;
        if is_for_player() {
            let answer = playable.clone();
            let _replaced = self.answers.borrow_mut()[looping as usize].insert(Reference(reference.clone()), answer);
        }
        Ok(playable)
    }

    fn make_playable(
        &self,
        reference: String,
        looping: Looping,
        target: Option<&Arc<Target>>,
    ) -> Result<Playable, Problem> {
        let (project, packs) = (&*self.project, self.packs_with(&reference));
        let found = packs.resolve(&reference, self.offers_root_motion(), project);
        project.index.save();
        let found = found?;
        let (path, version) = (&found.file.path, found.file.facts.version);
        let file = project.open(path, version).ok_or_else(|| Problem::StillLoading { reference: reference.clone() })?;
        self.keep(found.pack, file.clone());

        let target = target.cloned().unwrap_or_else(|| project.store.target(file.own_character()));
        let stored = project.store.clip(&target, (path, version, found.clip), || {
            self.prepare_to_make(&file, &target);
            let work = file.work_for(found.clip, &target).ok_or(Problem::FileChanged { reference })?;
            let clip = file.accept(work());
            clip.map_err(|cause| Problem::Unsuitable { file: path.clone(), cause: cause.into() })
        })?;
        let original = file.animation(found.clip);
        let mode = match looping {
            _ if found.is_once => LoopMode::NONE,
            Looping::Never => LoopMode::NONE,
            Looping::Always => LoopMode::LINEAR,
            Looping::ByDefault if !file.has_chosen_loop_mode(found.clip) => LoopMode::LINEAR,
            _ if stored.clip.info.is_loop => LoopMode::LINEAR,
            _ => original.map_or(LoopMode::NONE, |original| original.get_loop_mode()),
        };
        Ok(project.animations.get(stored, mode, original.map(|it| (it, file.is_ours(found.clip)))))
    }

    /// Before a clip of `file` is made for `target`: warns of guesses about its rig, and reads its skin if that counts.
    pub(super) fn prepare_to_make(&self, file: &LoadedFile, target: &Arc<Target>) {
        let guesses = target.rig().map(Rig::warnings).unwrap_or_default();
        let news = guesses.iter().filter(|guess| target.is_news(&guess.to_string()));
        news.for_each(|guess| report_warning(&target.character.path, guess));
        if !file.is_made_for(&target.character) {
            self.binding.borrow().iter().for_each(|binding| binding.show_skin_to(target));
        }
    }

    pub(super) fn keep(&self, pack: &str, file: Rc<LoadedFile>) {
        let _older = self.loaded.borrow_mut().entry(pack.into()).or_default().insert(file.path.clone(), file);
    }

    /// Takes in a motion file, and gives its clips' names. One that has none has logged why.
    pub(super) fn add_source(&self, pack: &str, path: &str) -> Result<Vec<String>, Problem> {
        let facts = self.project.facts(path, false).filter(|_| is_source(path)).ok_or(Problem::NoMotionFile)?;
        let Some(file) = self.project.open(path, facts.version) else { return Ok(Vec::new()) };
        let mut clips = file.names();
        if clips.is_empty() && file.is_read_source() {
            return Err(understudy_motion::Error::OnlyAModel.into());
        }
        if !clips.is_empty() {
            self.added.borrow_mut().insert((pack.into(), path.into()));
            self.keep(pack, file);
            self.look_again(|_| {});
        }
        clips.sort();
        Ok(clips)
    }

    /// Lets go of a pack's files and clips.
    pub(super) fn forget(&self, pack: &str) {
        self.loading.borrow_mut().entry(pack.into()).and_modify(|preload| preload.is_wanted = false);
        let _files = (self.loaded.borrow_mut().remove(pack), self.retargeted.borrow_mut().remove(pack));
        let _composites: Vec<_> =
            self.composites.borrow_mut().extract_if(.., |(_, packs)| packs.iter().any(|used| used == pack)).collect();
        let is_of_pack = |reference: &Reference, _: &mut Playable| {
            names::split(&reference.0.to_string()).is_some_and(|(own, _)| own == pack)
        };
        let _answers: Vec<_> =
            self.answers.borrow_mut().iter_mut().flat_map(|all| all.extract_if(is_of_pack)).collect();
    }
}
