//! A loaded file of clips: one of our libraries, a mod's motion file, or anybody's scene or library.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, AnimationLibrary, AnimationPlayer};
use godot::prelude::*;
use understudy_catalog::{AdaptError, Adapted, Character, ClipStore, PackClip, Target, adapt, hip_scale, names};
use understudy_formats::Format;
use understudy_motion::{Bone, Clip, ClipInfo, Likeness, Performer, Role, Skeleton, Source, Transform, limits};

use super::source_file::SourceFile;
use crate::engine::character::{self, descendants, with_instance};
use crate::engine::library::PackExtras;
use crate::engine::skin::Outfit;
use crate::engine::{animation, blend_shapes, library, report_error, report_warning};
use crate::mixer::nodes;
use crate::problem::Problem;

/// The skeleton of a scene that Godot has retargeted with a `BoneMap`. Its position keys are in hip heights.
const GENERAL_SKELETON: &str = "%GeneralSkeleton";
/// The most clips of a file that are looked at to find its floor.
const FLOOR_SURVEY: usize = 9;

pub(super) type Work = Box<dyn FnOnce() -> Result<Adapted, AdaptError> + Send>;

#[derive(Default)]
pub(super) struct LoadedFile {
    pub path: String,
    /// These are the imported resources themselves, and are never changed.
    animations: BTreeMap<String, Gd<Animation>>,
    source: Option<Arc<SourceFile>>,
    /// Whom the clips were made for, if the file says.
    made_for: Option<Arc<Target>>,
    /// Otherwise, the bones that they name.
    named_bones: OnceCell<Arc<Target>>,
    /// What a pack of ours says of its clips.
    infos: BTreeMap<String, ClipInfo>,
    is_loop_mode_chosen: bool,
    own_loop_modes: Vec<String>,
    /// Held so that the game's own `load` shares it.
    _library: Option<Gd<AnimationLibrary>>,
}

impl LoadedFile {
    /// A file that gives no clips logs why.
    pub(super) fn of_source(path: &str, store: &ClipStore) -> Self {
        let source = SourceFile::read(path).inspect_err(|error| report_error(path, error)).ok().map(Arc::new);
        let (mannequin, skin) = character::mannequin();
        let made_for = store.target(mannequin);
        made_for.wear(|| skin);
        Self { path: path.into(), source, made_for: Some(made_for), ..Self::default() }
    }

    /// A file that did not load, or is something else, has no clips.
    pub(super) fn of_resource(path: &str, resource: Option<Gd<Resource>>, store: &ClipStore) -> Self {
        let mut file = Self { path: path.into(), ..Self::default() };
        let read = match resource.map(|it| it.try_cast::<AnimationLibrary>().map_err(Gd::try_cast::<PackedScene>)) {
            Some(Ok(library)) => file.read_library(library, store),
            Some(Err(Ok(scene))) => with_instance(&scene, |root| file.read_scene(root, store)).unwrap_or(Ok(())),
            _ => Ok(()),
        };
        if let Err(problem) = read {
            report_error(path, problem);
            file.animations.clear();
        }
        file
    }

    pub(super) fn has_chosen_loop_mode(&self, clip: &str) -> bool {
        self.is_loop_mode_chosen || self.own_loop_modes.iter().any(|name| name == clip)
    }

    fn read_library(&mut self, library: Gd<AnimationLibrary>, store: &ClipStore) -> Result<(), Problem> {
        let provenance = library::provenance(&library)?;
        self.add_clips(&library, "", provenance.is_some());
        if let Some(provenance) = provenance {
            self.made_for = provenance.character.map(|character| store.target(character));
            (self.is_loop_mode_chosen, self.own_loop_modes) =
                (provenance.is_loop_mode_chosen, provenance.own_loop_modes);
        }
        self._library = Some(library);
        Ok(())
    }

    fn read_scene(&mut self, root: &Gd<Node>, store: &ClipStore) -> Result<(), Problem> {
        let Some(player) = descendants::<AnimationPlayer>(root).into_iter().next().map(Gd::upcast) else {
            return Ok(());
        };
        nodes::libraries(&player).iter().for_each(|(name, library)| self.add_clips(library, &name.to_string(), false));
        if let Some((root, skeleton)) = nodes::driven_skeleton(&player) {
            let PackExtras { clips, girths } = library::extras_of_pack(&skeleton)?;
            let made_for = character::of_node(&root, &skeleton).ok().map(|it| store.target(Character { girths, ..it }));
            // The scene is about to be freed.
            made_for.iter().for_each(|it| it.wear(|| Outfit::of(&skeleton).read(&skeleton, &it.character.skeleton)));
            (self.made_for, self.infos) = (made_for, clips);
        }
        if self.is_only_a_model() {
            self.animations.clear();
        }
        Ok(())
    }

    /// Exporters give a model a take or two that hold its rest pose.
    fn is_only_a_model(&self) -> bool {
        let is_still =
            |clip: &Gd<Animation>| (0..clip.get_track_count()).all(|track| clip.track_get_key_count(track) <= 2);
        let may_be =
            self.infos.is_empty() && Format::of(self.path.as_ref()).is_some() && self.animations.values().all(is_still);
        let Some(Target { character, .. }) = self.made_for.as_deref().filter(|_| may_be) else { return false };
        let take = |(name, clip): (&String, _)| Clip { name: name.clone(), ..animation::to_clip(clip, character) };
        let mut source = Source::new(character.skeleton.clone(), self.animations.iter().map(take).collect());
        source.bind_pose = Some(character.skeleton.rest_pose());
        Performer::new(source).is_ok_and(|performer| performer.is_only_a_model())
    }

    /// A clip whose name another library of the scene has taken gets its library's name in front. `RESET` is the
    /// editor's rest pose, unless it came from a motion file of that name.
    fn add_clips(&mut self, library: &Gd<AnimationLibrary>, library_name: &str, is_ours: bool) {
        for name in library.get_animation_list().iter_shared().filter(|name| is_ours || *name != "RESET") {
            let is_taken = self.animations.contains_key(&name.to_string());
            let key = if is_taken { format!("{library_name}_{name}") } else { name.to_string() };
            self.animations.extend(library.get_animation(&name).map(|animation| (key, animation)));
        }
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.animations.keys().chain(self.source.iter().flat_map(|source| source.names())).cloned().collect()
    }

    /// Whether it is a mod's motion file that was read without a fault.
    pub(super) fn is_read_source(&self) -> bool {
        self.source.is_some()
    }

    /// None for a mod's motion file.
    pub(super) fn animation(&self, name: &str) -> Option<&Gd<Animation>> {
        self.animations.get(name)
    }

    /// Whether the importer or `understudy retarget` made that clip.
    pub(super) fn is_ours(&self, name: &str) -> bool {
        self.animation(name).is_some_and(animation::has_info) || names::meant_by(name, self.infos.keys()).is_some()
    }

    /// For a catalog without a player: whoever the clips were made for, at the path that they have.
    pub(super) fn own_character(&self) -> Character {
        let named = &self.named_bones().character;
        match &self.made_for {
            Some(target) if self.source.is_some() => target.character.clone(),
            Some(target) => {
                let blend_shapes = blend_shapes::keyed_by(self.animations.values());
                Character { path: named.path.clone(), blend_shapes, ..target.character.clone() }
            }
            None => named.clone(),
        }
    }

    /// Whether its clips suit `character` as they are, so that there is no need to look at its skin.
    pub(super) fn is_made_for(&self, character: &Character) -> bool {
        self.source.is_none()
            && self.made_for.as_ref().map(|target| &target.character).is_some_and(|own| {
                own.outfit == character.outfit && own.skeleton.likeness(&character.skeleton) == Likeness::Same
            })
    }

    /// Reads what the engine holds of a clip, and gives the rest of making it, which any thread can do. None if the file
    /// has no such clip.
    pub(super) fn work_for(&self, name: &str, target: &Arc<Target>) -> Option<Work> {
        let target = target.clone();
        if let Some(source) = self.source.clone() {
            let take = source.names().position(|own| own == name)?;
            return Some(Box::new(move || Ok(Adapted { clip: source.clip_for(take, &target)?, warnings: Vec::new() })));
        }
        let animation = self.animations.get(name)?;
        let made_for = self.made_for.clone().or_else(|| self.as_profile_for(&target).map(Arc::new));
        let has_rests = made_for.is_some();
        let keyed_on = made_for.unwrap_or_else(|| self.named_bones().clone());

        let mut clip = animation::to_clip(animation, &keyed_on.character);
        let packed = names::meant_by(name, self.infos.keys()).map(|packed| self.infos[packed].clone());
        let info = animation::info_of(animation).or(packed);
        let is_measured = info.is_some();
        if is_measured {
            clip.expressions = blend_shapes::expressions_of(animation, clip.frame_rate);
        }
        clip.name = name.into();
        clip.info = info.unwrap_or_default();
        clip.info.is_loop |= animation.get_loop_mode() == LoopMode::LINEAR;
        clip.info.markers.extend(animation::markers_of(animation));
        if !has_rests {
            self.scale_positions(&mut clip, &target);
        }
        let stated = animation::stated_velocities(animation);
        Some(Box::new(move || {
            let mut adapted = adapt(PackClip { clip: &clip, keyed_on: &keyed_on, has_rests, is_measured }, &target)?;
            let (rigs, info) = (keyed_on.rig().ok().zip(target.rig().ok()), &mut adapted.clip.info);
            for (measured, stated) in [&mut info.velocity, &mut info.stride_velocity].into_iter().zip(stated) {
                let scaled = stated.map(|stated| rigs.map_or(stated, |(from, to)| from.scale_velocity_to(to, stated)));
                *measured = scaled.filter(|_| !is_measured).unwrap_or(*measured);
            }
            Ok(adapted)
        }))
    }

    /// Logs the warnings of what some [`Work`] gave.
    pub(super) fn accept(&self, outcome: Result<Adapted, AdaptError>) -> Result<Clip, AdaptError> {
        let Adapted { clip, warnings } = outcome?;
        warnings.iter().for_each(|warning| report_warning(&self.path, warning));
        Ok(clip)
    }

    fn named_bones(&self) -> &Arc<Target> {
        self.named_bones.get_or_init(|| {
            let (mut path, mut names) = (None, BTreeSet::new());
            for clip in self.animations.values() {
                for (track, bone) in
                    (0..clip.get_track_count()).filter_map(|at| Some((at, animation::bone_of(clip, at)?)))
                {
                    path.get_or_insert_with(|| clip.track_get_path(track).get_concatenated_names().to_string());
                    names.insert(bone);
                }
            }
            let bones = names.into_iter().map(|name| Bone { name, parent: None, rest: Transform::IDENTITY });
            let skeleton = Skeleton::new(bones.take(limits::BONES).collect(), Transform::IDENTITY);
            let character = Character::bare(skeleton.expect("loose bones at the origin are valid"));
            Arc::new(Target::new(Character { path: path.unwrap_or_default(), ..character }))
        })
    }

    /// The body of Godot's humanoid profile, if the clips were made for that and the target has other names.
    fn as_profile_for(&self, target: &Target) -> Option<Target> {
        let named = &self.named_bones().character;
        let names = || named.skeleton.bones().iter().map(|bone| bone.name.as_str());
        let roles: Vec<Role> = names().filter_map(|name| name.parse().ok()).collect();
        // Other rigs have a `Hips` and a `Head` too.
        let is_telling = |role: &Role| matches!(role, Role::UpperArm(_) | Role::UpperLeg(_));
        let is_profile =
            2 * roles.len() > names().count() && (named.path == GENERAL_SKELETON || roles.iter().any(is_telling));
        let is_lacking =
            |role: &Role| role.is_required() && target.character.skeleton.find(&role.to_string()).is_none();
        (is_profile && roles.iter().any(is_lacking)).then(|| Target::new(character::humanoid_profile()))
    }

    /// Clips that were made for nobody known are keyed in the target's units, and stood on its floor.
    fn scale_positions(&self, clip: &mut Clip, target: &Target) {
        let mut keyed_on = self.named_bones().character.clone();
        if keyed_on.path == GENERAL_SKELETON {
            keyed_on.motion_scale = target.character.motion_scale;
        }
        let surveyed = self.animations.values().step_by(self.animations.len().div_ceil(FLOOR_SURVEY));
        let surveyed: Vec<Clip> = surveyed.map(|animation| animation::to_clip(animation, &keyed_on)).collect();
        let hips = target.rig().ok().map(|rig| &rig.skeleton().bones()[rig.humanoid().bone(Role::Hips)].name);
        for track in &mut clip.tracks {
            let is_hips = Some(&keyed_on.skeleton.bones()[track.bone].name) == hips && !track.translation.is_empty();
            let scale =
                keyed_on.motion_scale * if is_hips { hip_scale(&surveyed, &keyed_on.skeleton, target) } else { 1.0 };
            track.translation = track.translation.keys().map(|(time, place)| (time, place * scale)).collect();
        }
    }
}
