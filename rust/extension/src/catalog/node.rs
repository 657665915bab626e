use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{Animation, AnimationMixer, AnimationNode, BoneMap, DirAccess, FileAccess, ResourceLoader};
use godot::prelude::*;
use understudy_catalog::names;

use super::source_file::is_source;
use super::state::{Catalog, Settings};
use super::{project, registry};
use crate::engine::{Link, bone_map, describe, files, report_error};
use crate::mixer::nodes;
use crate::problem::Problem;
use crate::{csharp, settings};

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
    /// Fits clips that were made for another body to the skin of the player's: out of the floor and out of itself.
    #[export]
    #[var(set = set_body_contacts)]
    #[init(val = true)]
    body_contacts: bool,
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
    /// Whether another thread has set a property, as it may while it makes a scene.
    is_configured_elsewhere: bool,
}

#[godot_api]
impl ClipCatalog {
    /// Emitted when [method preload_pack] has finished, also if the pack has been released meanwhile.
    #[signal]
    fn pack_loaded(pack: GString);

    /// The names of the packs that have clips, sorted.
    #[func(gd_self)]
    fn list_packs(this: Gd<Self>) -> PackedStringArray {
        Self::with(&this, |catalog| Ok(catalog.pack_names().iter().map(GString::from).collect()))
    }

    /// References to the clips of [param pack], or of all packs, sorted.
    #[func(gd_self)]
    fn list_clips(this: Gd<Self>, #[opt(default = "")] pack: GString) -> PackedStringArray {
        Self::with(&this, |catalog| Ok(catalog.references(&pack.to_string()).iter().map(GString::from).collect()))
    }

    /// Whether [method get_clip] would find the clip. It logs no error and loads no clip.
    #[func(gd_self)]
    fn has_clip(this: Gd<Self>, reference: GString) -> bool {
        Self::with(&this, |catalog| Ok(catalog.has_clip(&reference.to_string())))
    }

    /// The clip, ready to play on [member player]. The name is tried as it is, then with an ending such as `_Loop`
    /// added or removed. A miss logs an error and gives null. Turn [param force_loop] off for the loop mode that the
    /// clip came with, or end the reference with ` (once)` for a clip that never loops.
    ///
    /// The result is shared with other characters of the same build. Duplicate it before changing it.
    #[func(gd_self)]
    fn get_clip(this: Gd<Self>, reference: GString, #[opt(default = true)] force_loop: bool) -> Option<Gd<Animation>> {
        Self::with(&this, |catalog| {
            let looping = catalog.looping(force_loop);
            match catalog.recall(&reference, looping) {
                None => Ok(Some(catalog.playable(&reference, looping, catalog.target().as_ref())?.animation())),
                known => Ok(known),
            }
        })
    }

    /// Gives the clip to [member player] without playing it, and returns the name that it has there: the reference
    /// itself, unless the player has a library of that name already. A miss gives an empty name.
    #[func(gd_self)]
    fn add_clip(this: Gd<Self>, reference: GString, #[opt(default = true)] force_loop: bool) -> StringName {
        Self::with(&this, |catalog| catalog.add_clip(&reference, catalog.looping(force_loop)))
    }

    /// Plays the clip, fading into it over [param blend] seconds; a negative time is the player's default.
    /// From one gait to another, it starts where the same foot is down.
    /// An [AnimationTree] travels to the state that has the clip, or fires its one-shot. Returns whether it could.
    #[func(gd_self)]
    fn play(
        this: Gd<Self>,
        reference: GString,
        #[opt(default = -1.0)] blend: f64,
        #[opt(default = true)] force_loop: bool,
    ) -> bool {
        Self::with(&this, |catalog| catalog.play(&reference, blend, catalog.looping(force_loop)).map(|()| true))
    }

    /// Plays the clip to its end, even if it was imported as a loop. Its name on the player ends in ` (once)`.
    #[func(gd_self)]
    fn play_once(this: Gd<Self>, reference: GString, #[opt(default = -1.0)] blend: f64) -> bool {
        let reference = reference.to_string().trim_end_matches(names::ONCE).to_owned() + names::ONCE;
        Self::play(this, GString::from(&reference), blend, false)
    }

    /// Adds a motion file from outside the project, such as a mod's under `user://`, to [param pack], which may be new.
    /// Returns references to its clips. A file that gives none logs why.
    #[func(gd_self)]
    fn add_source(this: Gd<Self>, pack: GString, file: GString) -> PackedStringArray {
        Self::with(&this, |catalog| {
            let path = files::normalize(&file.to_string());
            let clips =
                catalog.add_source(&pack.to_string(), &path).inspect_err(|problem| report_error(&path, problem));
            Ok(clips.iter().flatten().map(|clip| GString::from(&format!("{pack}/{clip}"))).collect())
        })
    }

    /// Loads a pack's files in the background, and then emits [signal pack_loaded]. Returns whether there is such a pack.
    #[func(gd_self)]
    fn preload_pack(this: Gd<Self>, pack: GString) -> bool {
        Self::with(&this, |catalog| catalog.preload(&pack.to_string()).map(|()| true))
    }

    /// Lets go of a pack's files and clips, and takes them off [member player], except those that an [AnimationTree]
    /// names. They load again when asked for.
    #[func(gd_self)]
    fn release_pack(this: Gd<Self>, pack: GString) {
        Self::with(&this, |catalog| {
            catalog.release(&pack.to_string());
            Ok(())
        });
    }

    /// Looks again for new, changed and removed files, and at the player's skeleton, and renews the player's clips.
    /// The editor does so by itself.
    #[func(gd_self)]
    fn refresh(mut this: Gd<Self>) {
        Self::with(&this.clone(), |catalog| {
            this.update_configuration_warnings();
            catalog.settings.replace(this.bind().settings());
            catalog.project.index.doubt_packed_files();
            catalog.look_again(|problem| catalog.report(problem));
            Ok(())
        });
    }

    /// How far the character has moved and turned since the last call, in its own axes: multiply its transform by
    /// it, in `_process` or in `_physics_process`. A player without a `root_motion_track` is given the right one.
    #[func(gd_self)]
    fn get_root_motion(this: Gd<Self>) -> Transform3D {
        Self::with(&this, |catalog| match catalog.bind().zip(catalog.player()) {
            Some((binding, player)) => catalog.root_motion.read(&this.clone().upcast(), &player, &binding),
            None => Ok(Transform3D::IDENTITY),
        })
    }

    /// The index that the bone with [param role], such as `"RightHand"`, has in the player's skeleton. It is -1 if the
    /// character has none.
    #[func(gd_self)]
    fn get_bone(this: Gd<Self>, role: GString) -> i32 {
        Self::with(&this, |catalog| catalog.bone(role.to_string().parse()?)).unwrap_or(-1)
    }

    /// Makes [param node] follow the bone with [param role], and returns whether it could. The node keeps its transform,
    /// which then counts from a frame that is the same on every rig. A hand's is in the middle of its fist, with +Y out
    /// of the thumb's side and +Z towards the knuckles.
    #[func(gd_self)]
    fn attach(this: Gd<Self>, node: Gd<Node3D>, role: GString) -> bool {
        Self::with(&this, |catalog| catalog.attach(node, role.to_string().parse()?).map(|()| true))
    }

    /// Makes an [AnimationTree]'s node, such as a Blend2 or a OneShot, pass only the bones of [param mask]: a name such as
    /// `"upper"` or `"left_fingers"`, or roles and bones with commas between. Returns whether it could.
    #[func(gd_self)]
    fn set_filter(this: Gd<Self>, node: Gd<AnimationNode>, mask: GString) -> bool {
        Self::with(&this, |catalog| catalog.set_filter(node, &mask.to_string().parse()?).map(|()| true))
    }

    #[func]
    fn get_player(&self) -> Option<Gd<AnimationMixer>> {
        self.player_link.get()
    }

    #[func]
    fn set_player(&mut self, player: Option<Gd<AnimationMixer>>) {
        self.player_link = Link::to(player.as_ref());
        self.configure();
    }

    #[func]
    fn set_force_loop(&mut self, force: bool) {
        self.force_loop = force;
        self.configure();
    }

    #[func]
    fn set_include_root_motion(&mut self, include: bool) {
        self.include_root_motion = include;
        self.configure();
    }

    #[func]
    fn set_body_contacts(&mut self, is_on: bool) {
        self.body_contacts = is_on;
        self.configure();
    }

    #[func]
    fn set_bone_map(&mut self, map: Option<Gd<BoneMap>>) {
        self.bone_map = map;
        self.configure();
    }

    #[func]
    fn set_extra_folders(&mut self, folders: PackedStringArray) {
        self.extra_folders = folders;
        self.configure();
    }

    #[func]
    fn set_extra_packs(&mut self, packs: VarDictionary) {
        self.extra_packs = packs;
        self.configure();
    }

    #[func(gd_self)]
    fn _on_next_frame(this: Gd<Self>) {
        let Some(catalog) = registry::catalog(this.instance_id()) else { return };
        catalog.supply_trees(|_| {});
        catalog.take_away_released();
        for pack in catalog.collect_preloads() {
            if this.is_instance_valid() {
                this.signals().pack_loaded().emit(&GString::from(&pack));
            }
        }
    }

    #[func(gd_self)]
    fn _on_mixer_applied(this: Gd<Self>) {
        if let Some(catalog) = registry::catalog(this.instance_id_unchecked()) {
            catalog.root_motion.note_step();
        }
    }
}

impl ClipCatalog {
    pub(crate) fn state(this: &Gd<Self>) -> Result<Rc<Catalog>, Problem> {
        let node = this.instance_id_unchecked();
        registry::catalog(node).map(Ok).unwrap_or_else(|| {
            let catalog = Rc::new(Catalog::new(registry::project()?, node, this.bind().settings()));
            registry::add(&catalog);
            Ok(catalog)
        })
    }

    /// Logs a problem, and then gives the default.
    pub(super) fn with<T: Default>(this: &Gd<Self>, work: impl FnOnce(&Catalog) -> Result<T, Problem>) -> T {
        Self::state(this).and_then(|catalog| work(&catalog)).unwrap_or_else(|problem| {
            report_error(&describe(&this.clone().upcast()), problem);
            T::default()
        })
    }

    fn settings(&self) -> Settings {
        Settings {
            player: self.player_link.clone(),
            force_loop: self.force_loop,
            include_root_motion: self.include_root_motion,
            body_contacts: self.body_contacts,
            extra_folders: self.extra_folders.clone(),
            extra_packs: self.extra_packs.clone(),
            roles: self.bone_map.as_ref().map(bone_map::from_resource).unwrap_or_default(),
        }
    }

    fn configure(&mut self) {
        if let Err(problem) = registry::check_thread() {
            self.is_configured_elsewhere = true;
            if self.base().is_inside_tree() {
                report_error("ClipCatalog", problem);
            }
            return;
        }
        let (settings, node) = (self.settings(), self.base().instance_id());
        let mut reentrant = self.base_mut();
        reentrant.update_configuration_warnings();
        if let Some(catalog) = registry::catalog(node) {
            catalog.configure(settings);
        }
    }
}

#[godot_api]
impl INode for ClipCatalog {
    fn on_notification(&mut self, what: NodeNotification) {
        let work: fn(&Catalog) = match what {
            NodeNotification::PREDELETE => return registry::remove(self.base().instance_id()),
            NodeNotification::ENTER_TREE => |catalog| {
                catalog.prepare_player();
                catalog.supply_autoplay();
            },
            NodeNotification::READY => |catalog| catalog.supply_trees(|problem| catalog.report(problem)),
            _ if csharp::is_time_to_attach(what) => return csharp::attach_script(self.base_mut()),
            _ => return,
        };
        if std::mem::take(&mut self.is_configured_elsewhere) {
            self.configure();
        }
        let this = self.to_gd();
        let _reentrant = self.base_mut();
        if let Ok(catalog) = Self::state(&this) {
            work(&catalog);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = Vec::new();
        match self.get_player() {
            None => warnings.push(
                "Set Player to an AnimationPlayer or AnimationTree. Until then, clips can be listed but not played."
                    .into(),
            ),
            Some(player) if nodes::driven_skeleton(&nodes::holder(&player)).is_none() => {
                warnings
                    .push("The player drives no Skeleton3D. Set its Root Node to a node above the skeleton.".into());
            }
            Some(_) => {}
        }
        let places = project::places(&self.extra_folders, &self.extra_packs);
        for (name, path) in &places.named {
            let is_file =
                if is_source(path) { FileAccess::file_exists(path) } else { ResourceLoader::singleton().exists(path) };
            if !is_file && !DirAccess::dir_exists_absolute(path) {
                warnings.push(format!("The pack \"{name}\" is at {path}, which does not exist. Correct the path."));
            }
        }
        if registry::project().is_ok_and(|project| project.discover(places).names().next().is_none()) {
            warnings
                .push(format!("There are no packs. Put motion files in a folder that {} names.", settings::FOLDERS));
        }
        warnings.iter().map(GString::from).collect()
    }
}
