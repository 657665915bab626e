use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::object::ConnectFlags;
use godot::classes::{Animation, AnimationLibrary, AnimationMixer, BoneMap, DirAccess, Engine, ResourceLoader};
use godot::prelude::*;

use super::build::{Build, Fitted};
use super::packs::{Packs, Places};
use super::shelf::{self, Looping, Shelf};
use super::{answers, generation, mixer, source_file};
use crate::engine::{Link, basis_to_engine, bone_map, files, report_error};
use crate::settings;
use understudy_catalog::Character;

/// Finds clips by `"pack/Clip"`, and fits them to the skeleton that [member player] drives.
///
/// Packs come from the clip folders and from `understudy/clips/packs`. A ready-made scene or [AnimationLibrary] is a
/// pack named after its file. Files that Understudy imported form a pack named after their folder. A file is loaded
/// when one of its clips is first asked for.
#[derive(GodotClass)]
#[class(base = Node, tool, init)]
pub(crate) struct ClipCatalog {
    base: Base<Node>,
    /// The [AnimationPlayer] or [AnimationTree] that clips are for. Without one, clips keep the paths that they have.
    #[export]
    #[var(get = get_player, set = set_player)]
    player: PhantomVar<Option<Gd<AnimationMixer>>>,
    /// Makes every clip loop, except those whose loop mode was chosen at import.
    #[export]
    #[var(set = set_force_loop)]
    #[init(val = true)]
    force_loop: bool,
    /// Offers a ready-made pack's `RM` and `RootMotion` variants, although the project is in place.
    #[export]
    #[var(set = set_include_root_motion)]
    include_root_motion: bool,
    /// Clip folders to search besides the project's.
    #[export]
    #[var(set = set_extra_folders)]
    extra_folders: PackedStringArray,
    /// Packs besides the project's: a name for each file or folder.
    #[export]
    #[var(set = set_extra_packs)]
    extra_packs: VarDictionary,
    /// Roles for the player's skeleton, if any are found wrongly. They count for retargeting and for masks.
    #[export]
    #[var(set = set_bone_map)]
    bone_map: Option<Gd<BoneMap>>,
    player_link: Link<AnimationMixer>,
    shelf: Shelf,
    #[init(val = generation())]
    generation: u64,
    /// What was taken off the player so that it is not saved with the scene.
    set_aside: Vec<(StringName, Gd<AnimationLibrary>)>,
}

#[godot_api]
impl ClipCatalog {
    /// Emitted when [method preload_pack] has finished.
    #[signal]
    fn pack_loaded(pack: GString);

    /// The names of the packs that have clips, sorted.
    #[func]
    fn list_packs(&mut self) -> PackedStringArray {
        self.packs()
            .iter()
            .filter(|(name, pack)| !pack.clips(name).is_empty())
            .map(|(name, _)| GString::from(name))
            .collect()
    }

    /// References to the clips of [param pack], or of all packs, sorted.
    #[func]
    fn list_clips(&mut self, #[opt(default = "")] pack: GString) -> PackedStringArray {
        self.packs().references(&pack.to_string(), self.offers_root_motion()).iter().map(GString::from).collect()
    }

    /// Whether [method get_clip] would find the clip. It logs no error and loads no clip.
    #[func]
    fn has_clip(&mut self, reference: GString) -> bool {
        let reference = reference.to_string();
        let found = self.packs_with(&reference).find(&reference).map(|(_, _, listing)| listing);
        found.is_some_and(|listing| !listing.is_root_motion_variant || self.offers_root_motion())
    }

    /// The clip, ready to play on [member player]. The name is tried as it is, then with `_Loop` added or removed.
    /// A miss logs an error and gives null. Turn [param force_loop] off for the loop mode that the clip came with.
    ///
    /// The result is shared with other characters of the same build. Duplicate it before changing it.
    #[func(gd_self)]
    fn get_clip(
        mut this: Gd<Self>,
        reference: GString,
        #[opt(default = true)] force_loop: bool,
    ) -> Option<Gd<Animation>> {
        answers::recall(this.instance_id_unchecked(), &reference, force_loop)
            .or_else(|| this.bind_mut().answer(reference, force_loop))
    }

    /// Gives the clip to [member player] without playing it, and returns the name that it has there: the reference
    /// itself, unless the player has a library of that name already. A miss gives an empty name.
    #[func]
    pub(crate) fn add_clip(&mut self, reference: GString, #[opt(default = true)] force_loop: bool) -> StringName {
        let Some(player) = self.bound_player().or_else(|| self.fail(NO_SKELETON)) else { return StringName::default() };
        let Some(animation) = self.answer(reference.clone(), force_loop) else { return StringName::default() };
        let reference = reference.to_string();
        let (pack, clip) = reference.rsplit_once('/').unwrap_or_default();
        // The player's signals may call back into the catalog.
        let _reentrant = self.base_mut();
        mixer::install(&player, pack, clip, &animation)
    }

    /// Plays the clip, fading into it over [param blend] seconds; a negative time is the player's default.
    /// An [AnimationTree] travels to the state that has the clip. Returns whether it could.
    #[func]
    fn play(
        &mut self,
        reference: GString,
        #[opt(default = -1.0)] blend: f64,
        #[opt(default = true)] force_loop: bool,
    ) -> bool {
        let name = self.add_clip(reference, force_loop);
        let Some(player) = self.get_player().filter(|_| !name.is_empty()) else { return false };
        let reentrant = self.base_mut();
        let played = mixer::play(&player, &name, blend);
        drop(reentrant);
        played.map_or_else(|cause| self.fail(&cause), Some).is_some()
    }

    /// Adds a motion file from outside the project, such as a mod's under `user://`, to [param pack], which may be new.
    /// Returns references to its clips. A file that gives none logs why.
    #[func]
    fn add_source(&mut self, pack: GString, file: GString) -> PackedStringArray {
        let path = files::normalize(&file.to_string());
        if !source_file::is_source(&path) {
            report_error(&path, "it is not a motion file outside res://. For a resource, use extra_packs");
            return PackedStringArray::new();
        }
        let clips = self.shelf.add_source(&pack.to_string(), &path);
        clips.iter().map(|clip| GString::from(&format!("{pack}/{clip}"))).collect()
    }

    /// Loads a pack's files in the background, and then emits [signal pack_loaded]. Returns whether there is such a pack.
    #[func]
    fn preload_pack(&mut self, pack: GString) -> bool {
        let packs = self.packs();
        if !self.shelf.preload(&packs, &pack.to_string()) {
            return self.fail::<()>(&format!("there is no pack \"{pack}\". See list_packs()")).is_some();
        }
        self.poll_next_frame();
        true
    }

    /// Lets go of a pack's files and clips, and takes them off [member player]. They load again when asked for.
    #[func]
    fn release_pack(&mut self, pack: GString) {
        self.shelf.release(&pack.to_string());
        if let Some(player) = self.get_player() {
            let _reentrant = self.base_mut();
            mixer::uninstall(&player, Some(&pack.to_string()));
        }
    }

    /// Looks again for new, changed and removed files, and at the player's skeleton. The editor does so by itself.
    #[func]
    fn refresh(&mut self) {
        self.shelf.roles = self.bone_map.as_ref().map(bone_map::from_resource).unwrap_or_default();
        self.shelf.refresh();
        self.base_mut().update_configuration_warnings();
        if self.base().is_node_ready() {
            self.supply_trees();
        }
    }

    /// How far the root bone moved and turned in the player's last step, in the character's own axes: multiply the
    /// character's transform by it. The player's `root_motion_track` must name that bone.
    #[func]
    fn get_root_motion(&mut self) -> Transform3D {
        let motion = self.bound_player().zip(self.shelf.binding.as_ref()).and_then(|(player, binding)| {
            let Character { skeleton, path, .. } = &binding.build.character;
            mixer::root_motion(&player, &binding.skeleton.get()?, basis_to_engine(skeleton.placement())).or_else(|| {
                let root = &skeleton.bones().first()?.name;
                self.fail(&format!("its player's Root Motion Track names no bone. Set it to \"{path}:{root}\""))
            })
        });
        motion.unwrap_or(Transform3D::IDENTITY)
    }

    #[func]
    pub(crate) fn get_player(&self) -> Option<Gd<AnimationMixer>> {
        self.player_link.get()
    }

    #[func]
    fn set_player(&mut self, player: Option<Gd<AnimationMixer>>) {
        self.player_link = Link::to(player.as_ref());
        self.shelf.unbind();
        self.base_mut().update_configuration_warnings();
        if self.base().is_node_ready() {
            self.supply_trees();
        }
    }

    #[func]
    fn set_force_loop(&mut self, force: bool) {
        self.force_loop = force;
        self.shelf.answers.clear();
    }

    #[func]
    fn set_include_root_motion(&mut self, include: bool) {
        self.include_root_motion = include;
        self.shelf.unbind();
    }

    #[func]
    fn set_bone_map(&mut self, map: Option<Gd<BoneMap>>) {
        self.bone_map = map;
        self.refresh();
    }

    #[func]
    fn set_extra_folders(&mut self, folders: PackedStringArray) {
        self.extra_folders = folders;
        self.refresh();
    }

    #[func]
    fn set_extra_packs(&mut self, packs: VarDictionary) {
        self.extra_packs = packs;
        self.refresh();
    }

    #[func]
    fn _poll_preloads(&mut self) {
        let loaded = self.shelf.collect_preloads();
        self.poll_next_frame();
        loaded.iter().for_each(|pack| self.signals().pack_loaded().emit(&GString::from(pack)));
    }
}

const NO_SKELETON: &str = "its player is not set, or drives no Skeleton3D. Set player to the AnimationPlayer or \
                           AnimationTree of a character, with a Root Node that is above the skeleton";

impl ClipCatalog {
    /// `build` is whom to fit the clip to, if the catalog has no player to say.
    pub(crate) fn fitted(
        &mut self,
        reference: &GString,
        looping: Looping,
        build: Option<&Rc<Build>>,
    ) -> Result<Rc<Fitted>, String> {
        self.keep_up_with_editor();
        self.shelf.bind_lazily(&self.player_link);
        let build = build.filter(|_| self.shelf.binding.is_none());
        if let Some(fitted) = self.shelf.cached(reference, looping).filter(|_| build.is_none()) {
            return Ok(fitted.clone());
        }
        self.shelf.bind(&self.player_link);
        let reference = reference.to_string();
        let packs = self.packs_with(&reference);
        if let Some(cause) = shelf::why_missing(&packs, &reference, self.offers_root_motion()) {
            return Err(cause);
        }
        let fitted = self.shelf.fit(&packs, &reference, looping, build);
        fitted.ok_or_else(|| format!("the file that had \"{reference}\" is gone or has changed. Call refresh()"))
    }

    /// Sets the player, whose skeleton has these `roles`.
    pub(crate) fn drive(&mut self, player: &Gd<AnimationMixer>, roles: understudy_motion::BoneMap) {
        self.shelf.roles = roles;
        self.set_player(Some(player.clone()));
    }

    /// Each clip that is on offer, as its reference and the file that has it.
    pub(crate) fn clips_and_files(&mut self) -> Vec<(String, String)> {
        let packs = self.packs();
        let with_file = |reference: String| packs.find(&reference).map(|(file, ..)| (reference, file.path.clone()));
        packs.references("", self.offers_root_motion()).into_iter().filter_map(with_file).collect()
    }

    /// The player, if it drives a skeleton.
    pub(crate) fn bound_player(&mut self) -> Option<Gd<AnimationMixer>> {
        self.shelf.bind(&self.player_link);
        self.shelf.binding.as_ref().and(self.get_player())
    }

    fn answer(&mut self, reference: GString, force_loop: bool) -> Option<Gd<Animation>> {
        let looping = if force_loop && self.force_loop { Looping::Forced } else { Looping::AsImported };
        let fitted = self.fitted(&reference, looping, None).map_or_else(|cause| self.fail(&cause), Some)?;
        if let Some(binding) = &self.shelf.binding {
            self.shelf.answers.confirm(self.base().instance_id(), &binding.skeleton);
            self.shelf.answers.note(reference, force_loop, &fitted.animation);
        }
        Some(fitted.animation.clone())
    }

    fn keep_up_with_editor(&mut self) {
        if std::mem::replace(&mut self.generation, generation()) != self.generation {
            self.shelf.refresh();
        }
    }

    fn packs(&mut self) -> Rc<Packs> {
        self.keep_up_with_editor();
        self.shelf.packs(|| Places::new(&self.extra_folders, &self.extra_packs))
    }

    fn packs_with(&mut self, reference: &str) -> Rc<Packs> {
        self.keep_up_with_editor();
        self.shelf.packs_with(reference, || Places::new(&self.extra_folders, &self.extra_packs))
    }

    fn offers_root_motion(&self) -> bool {
        self.include_root_motion || settings::root_motion() != settings::DEFAULT_ROOT_MOTION
    }

    fn fail<T>(&self, cause: &str) -> Option<T> {
        report_error(&crate::engine::describe(&self.base()), cause);
        None
    }

    /// By the main loop's signal, which also comes while the game is paused or the catalog is outside the tree.
    fn poll_next_frame(&self) {
        let poll = self.base().callable("_poll_preloads");
        let tree = Engine::singleton().get_main_loop().filter(|tree| !tree.is_connected("process_frame", &poll));
        if let Some(mut tree) = tree.filter(|_| self.shelf.is_loading()) {
            tree.connect_flags("process_frame", &poll, ConnectFlags::ONE_SHOT);
        }
    }

    /// Gives the player's trees the clips that their nodes name.
    fn supply_trees(&mut self) {
        for tree in self.get_player().iter().flat_map(mixer::trees) {
            for name in mixer::named_in_tree(&tree) {
                if name.contains("/") && mixer::is_ours_to_give(&tree, &name) {
                    self.add_clip(GString::from(&name), true);
                }
            }
        }
    }
}

#[godot_api]
impl INode for ClipCatalog {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::READY => self.supply_trees(),
            NodeNotification::EDITOR_PRE_SAVE => {
                self.set_aside = self.get_player().map(|player| mixer::uninstall(&player, None)).unwrap_or_default();
            }
            NodeNotification::EDITOR_POST_SAVE => {
                for (name, library) in std::mem::take(&mut self.set_aside) {
                    self.get_player().map(|player| mixer::holder(&player).add_animation_library(&name, &library));
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = Vec::new();
        match self.get_player() {
            None => warnings.push(
                "Set Player to an AnimationPlayer or AnimationTree. Until then, clips can be listed but not played."
                    .into(),
            ),
            Some(player) if mixer::driven_skeleton(&mixer::holder(&player)).is_none() => {
                warnings
                    .push("The player drives no Skeleton3D. Set its Root Node to a node above the skeleton.".into());
            }
            Some(_) => {}
        }
        let places = Places::new(&self.extra_folders, &self.extra_packs);
        for (name, path) in &places.named {
            if !ResourceLoader::singleton().exists(path) && !DirAccess::dir_exists_absolute(path) {
                warnings.push(format!("The pack \"{name}\" is at {path}, which does not exist. Correct the path."));
            }
        }
        if Packs::discover(places).iter().next().is_none() {
            warnings
                .push(format!("There are no packs. Put motion files in a folder that {} names.", settings::FOLDERS));
        }
        warnings.iter().map(GString::from).collect()
    }
}
