//! What one catalog has found, loaded and fitted.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use godot::classes::{AnimationMixer, Engine, Skeleton3D};
use godot::prelude::*;
use understudy_motion::BoneMap;

use super::answers::Answers;
use super::build::{Build, Fitted};
use super::pack_file::{Loading, PackFile};
use super::packs::{Packs, Places};
use super::{mixer, names};
use crate::engine::files::Stamp;
use crate::engine::{Link, bone_map};
use crate::settings;
use understudy_catalog::Character;

/// Whether a clip is made to loop.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Looping {
    AsImported,
    /// Unless the user chose its mode at import.
    Forced,
    Always,
}

/// The skeleton that a catalog's player drives.
pub(super) struct Binding {
    pub build: Rc<Build>,
    pub skeleton: Link<Skeleton3D>,
    checked_in_frame: u64,
}

#[derive(Default)]
pub(super) struct Shelf {
    packs: Option<Rc<Packs>>,
    /// Another catalog's findings serve for hits, which spares a crowd from searching the folders once each.
    is_borrowed: bool,
    pub binding: Option<Binding>,
    /// The user's, for the player's skeleton.
    pub roles: BoneMap,
    pub answers: Answers,
    /// Pack name and file.
    added: BTreeSet<(String, String)>,
    /// By pack.
    loaded: HashMap<String, Vec<Rc<PackFile>>>,
    loading: HashMap<String, Vec<Loading>>,
    /// By [`Looping`], then by the reference in the engine's own encoding, so that a hit converts nothing.
    fitted: [foldhash::HashMap<Box<[char]>, Rc<Fitted>>; 3],
    /// Keeps the last results alive across a refresh, so that those that are still current are not made again.
    retired: Vec<Rc<Fitted>>,
}

impl Shelf {
    /// Looks at the files again on the next use.
    pub(super) fn refresh(&mut self) {
        Packs::forget_latest();
        self.packs = None;
        self.unbind();
    }

    pub(super) fn unbind(&mut self) {
        self.binding = None;
        self.retire();
    }

    fn retire(&mut self) {
        self.answers.clear();
        let fitted: Vec<_> = self.fitted.iter_mut().flat_map(|fitted| fitted.drain().map(|entry| entry.1)).collect();
        if !fitted.is_empty() {
            self.retired = fitted;
        }
    }

    /// As [`Self::bind`], but at most once a frame, which keeps a hit quick.
    pub(super) fn bind_lazily(&mut self, player: &Link<AnimationMixer>) {
        let frame = || Engine::singleton().get_process_frames();
        if !self.binding.as_ref().is_some_and(|bound| bound.checked_in_frame == frame() && bound.skeleton.is_alive()) {
            self.bind(player);
        }
    }

    /// Follows the player to its skeleton.
    pub(super) fn bind(&mut self, player: &Link<AnimationMixer>) {
        let frame = Engine::singleton().get_process_frames();
        let player = player.get().map(|player| mixer::holder(&player));
        if let Some((binding, player)) = self.binding.as_mut().zip(player.as_ref())
            && binding.still_holds(player)
        {
            binding.checked_in_frame = frame;
            return;
        }
        let binding = player.as_ref().and_then(mixer::driven_skeleton).and_then(|(root, skeleton)| {
            let character = crate::engine::character::of_node(&root, &skeleton).ok()?;
            let roles = if self.roles.is_empty() { projects_roles(&character) } else { self.roles.clone() };
            let build = Build::of(Character { roles, ..character });
            Some(Binding { build, skeleton: Link::to(Some(&skeleton)), checked_in_frame: frame })
        });
        if binding.is_some() || self.binding.is_some() {
            self.retire();
        }
        self.binding = binding;
    }

    pub(super) fn cached(&self, reference: &GString, looping: Looping) -> Option<&Rc<Fitted>> {
        self.fitted[looping as usize].get(reference.chars())
    }

    /// Takes in a motion file, and gives its clips' names. It logs why there are none.
    pub(super) fn add_source(&mut self, pack: &str, path: &str) -> Vec<String> {
        let file = PackFile::open(path, Stamp::of_resource(path));
        if !file.clips.is_empty() {
            self.added.insert((pack.into(), path.into()));
            self.keep(pack, &file);
            self.refresh();
        }
        file.clips.keys().cloned().collect()
    }

    /// This catalog's own view of the files.
    pub(super) fn packs(&mut self, places: impl FnOnce() -> Places) -> Rc<Packs> {
        let own = self.packs.take().filter(|_| !self.is_borrowed);
        self.is_borrowed = false;
        self.packs.insert(own.unwrap_or_else(|| Packs::discover(places().with(&self.added)))).clone()
    }

    /// A view that has `reference`, if any has.
    pub(super) fn packs_with(&mut self, reference: &str, places: impl Fn() -> Places) -> Rc<Packs> {
        if self.packs.is_none() {
            self.packs = Packs::borrow(&places().with(&self.added));
            self.is_borrowed = self.packs.is_some();
        }
        self.packs.clone().filter(|packs| packs.find(reference).is_some()).unwrap_or_else(|| self.packs(places))
    }

    /// Loads the file if need be. `build` overrides whom the clip is fitted to, and is not cached here.
    pub(super) fn fit(
        &mut self,
        packs: &Packs,
        reference: &str,
        looping: Looping,
        build: Option<&Rc<Build>>,
    ) -> Option<Rc<Fitted>> {
        let (file, clip, _) = packs.find(reference)?;
        let file = PackFile::open(&file.path, file.entry.stamp);
        self.keep(reference.rsplit_once('/')?.0, &file);
        let force_loop = looping == Looping::Always || (looping == Looping::Forced && !file.is_loop_mode_chosen);
        let bound = build.or(self.binding.as_ref().map(|binding| &binding.build));
        let fitted = bound.cloned().unwrap_or_else(|| Build::own(&file)).fit(&file, &clip, force_loop)?;
        if build.is_none() {
            self.fitted[looping as usize].insert(reference.chars().collect(), fitted.clone());
        }
        Some(fitted)
    }

    fn keep(&mut self, pack: &str, file: &Rc<PackFile>) {
        let files = self.loaded.entry(pack.into()).or_default();
        files.retain(|other| other.path != file.path);
        files.push(file.clone());
    }

    /// Whether there is such a pack.
    pub(super) fn preload(&mut self, packs: &Packs, name: &str) -> bool {
        let Some(pack) = packs.get(name) else { return false };
        let start = || pack.files.iter().map(|file| Loading::start(&file.path, file.entry.stamp)).collect();
        self.loading.entry(name.into()).or_insert_with(start);
        true
    }

    pub(super) fn is_loading(&self) -> bool {
        !self.loading.is_empty()
    }

    /// Takes in what has arrived, and gives the packs that are now whole.
    pub(super) fn collect_preloads(&mut self) -> Vec<String> {
        let arrived: Vec<_> = self.loading.extract_if(|_, files| files.iter().all(Loading::is_done)).collect();
        let mut names = Vec::new();
        for (name, files) in arrived {
            self.loaded.insert(name.clone(), files.into_iter().map(Loading::finish).collect());
            names.push(name);
        }
        names.sort();
        names
    }

    pub(super) fn release(&mut self, pack: &str) {
        self.loaded.remove(pack);
        self.loading.remove(pack);
        self.answers.clear();
        self.retired.clear();
        let prefix: Vec<char> = pack.chars().chain(['/']).collect();
        self.fitted.iter_mut().for_each(|fitted| fitted.retain(|reference, _| !reference.starts_with(&prefix)));
    }
}

/// The target's bone map, if the character has all its bones.
fn projects_roles(character: &Character) -> BoneMap {
    let suits = |roles: &BoneMap| roles.values().all(|bone| character.skeleton.find_loosely(bone).is_some());
    bone_map::load(&settings::target_bone_map()).ok().filter(suits).unwrap_or_default()
}

impl Binding {
    fn still_holds(&self, player: &Gd<AnimationMixer>) -> bool {
        let (Some(root), Some(skeleton)) = (player.get_node_or_null(&player.get_root_node()), self.skeleton.get())
        else {
            return false;
        };
        let character = &self.build.character;
        root.get_node_or_null(&character.path).is_some_and(|found| found.instance_id() == skeleton.instance_id())
            && skeleton.get_motion_scale() == character.motion_scale
            && skeleton.get_bone_count() as usize == character.skeleton.bones().len()
    }
}

/// Why `reference` gives no clip; None if it gives one.
pub(super) fn why_missing(packs: &Packs, reference: &str, with_root_motion: bool) -> Option<String> {
    match packs.find(reference) {
        Some((_, _, listing)) if with_root_motion || !listing.is_root_motion_variant => None,
        Some(_) => Some(format!(
            "\"{reference}\" is a root-motion variant, and this game is in place. Use the clip without that ending, or \
             turn on include_root_motion"
        )),
        None => {
            let offer = names::offer_nearest(reference, packs.references("", with_root_motion));
            let advice = match (packs.failed_import(reference), offer) {
                (Some(file), _) => format!(", because {file} failed to import. The Clips dock says why"),
                (None, None) => ", nor any other. Put motion files in a clip folder, such as res://animations".into(),
                (None, Some(offer)) => format!(". {offer}"),
            };
            Some(format!("there is no clip \"{reference}\"{advice}"))
        }
    }
}
