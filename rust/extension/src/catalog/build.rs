//! Fitting clips to a character. Characters of the same build share the results.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::{Rc, Weak};

use godot::classes::Animation;
use godot::classes::animation::{LoopMode, TrackType};
use godot::prelude::*;
use understudy_motion::{Bone, Clip, Curve, Rig, Skeleton, Transform};

use super::pack_file::PackFile;
use super::retarget;
use crate::engine::animation::{self, bone_of, bone_path};
use crate::engine::files::Stamp;
use crate::engine::report_warning;
use understudy_catalog::Character;

thread_local! {
    static BUILDS: RefCell<HashMap<u64, Weak<Build>>> = RefCell::default();
}

/// The file, its stamp, the clip's name in it, and whether it is made to loop.
type Key = (String, [Stamp; 2], String, bool);

/// A copy of a clip that is ready to play on one build of character.
pub(crate) struct Fitted {
    pub animation: Gd<Animation>,
    pub build: Rc<Build>,
    /// The tracks after these only hold bones at rest.
    own_tracks: i32,
    clip: OnceCell<Clip>,
}

impl Fitted {
    /// The clip's own motion, on the build's skeleton.
    pub(crate) fn clip(&self) -> &Clip {
        self.clip.get_or_init(|| animation::to_clip(&self.animation, self.own_tracks, &self.build.character))
    }
}

/// A skeleton at a path, and the clips that have been fitted to it.
pub(crate) struct Build {
    pub character: Character,
    bones: HashMap<String, usize>,
    rig: OnceCell<Option<Rig>>,
    fitted: RefCell<HashMap<Key, Weak<Fitted>>>,
    /// Every animation made for this build that may still be alive.
    members: RefCell<Vec<InstanceId>>,
    /// The bones and track types that some member keys, and so all must.
    channels: RefCell<BTreeSet<(usize, i32)>>,
    /// The bones that clips have and the skeleton lacks, each of which has had its warning.
    lacking: RefCell<HashSet<String>>,
}

impl Build {
    pub(super) fn of(character: Character) -> Rc<Self> {
        let fingerprint = character.fingerprint();
        BUILDS.with_borrow_mut(|builds| {
            builds.get(&fingerprint).and_then(Weak::upgrade).unwrap_or_else(|| {
                let bones = character.skeleton.bones();
                let build = Rc::new(Self {
                    bones: bones.iter().map(|bone| bone.name.clone()).zip(0..).collect(),
                    channels: RefCell::new((0..bones.len()).map(|bone| (bone, TrackType::ROTATION_3D.ord())).collect()),
                    rig: OnceCell::new(),
                    fitted: RefCell::default(),
                    members: RefCell::default(),
                    lacking: RefCell::default(),
                    character,
                });
                builds.retain(|_, build| build.strong_count() > 0);
                builds.insert(fingerprint, Rc::downgrade(&build));
                build
            })
        })
    }

    /// For a catalog without a player: whoever the file's clips were made for, at the path that they have.
    pub(super) fn own(file: &PackFile) -> Rc<Self> {
        let tracks =
            || file.clips.values().flat_map(|clip| (0..clip.get_track_count()).map(move |track| (clip, track)));
        let path = tracks()
            .find(|&(clip, track)| bone_of(clip, track).is_some())
            .map(|(clip, track)| clip.track_get_path(track));
        let path = path.map_or_else(String::new, |path| path.get_concatenated_names().to_string());
        let character = file.character.clone().unwrap_or_else(|| {
            let names: BTreeSet<String> = tracks().filter_map(|(clip, track)| bone_of(clip, track)).collect();
            let bones = names.into_iter().map(|name| Bone { name, parent: None, rest: Transform::IDENTITY });
            let skeleton = Skeleton::new(bones.take(understudy_motion::limits::BONES).collect(), Transform::IDENTITY);
            Character::bare(skeleton.expect("loose bones at the origin are valid"))
        });
        Self::of(Character { path, ..character })
    }

    /// None if the character is no humanoid.
    pub(crate) fn rig(&self) -> Option<&Rig> {
        self.rig.get_or_init(|| crate::engine::character::humanoid_rig(&self.character, &self.character.path)).as_ref()
    }

    /// None if the file has no such clip.
    pub(super) fn fit(self: &Rc<Self>, file: &PackFile, name: &str, force_loop: bool) -> Option<Rc<Fitted>> {
        let source = file.clips.get(name)?;
        let force_loop = force_loop && source.get_loop_mode() != LoopMode::LINEAR;
        let key = (file.path.clone(), file.stamp, name.to_owned(), force_loop);
        if let Some(fitted) = self.fitted.borrow().get(&key).and_then(Weak::upgrade) {
            return Some(fitted);
        }
        let mut animation = retarget::if_needed(file, name, self).unwrap_or_else(|| self.remapped(file, source));
        animation.set_name(name);
        animation.set_loop_mode(if force_loop { LoopMode::LINEAR } else { source.get_loop_mode() });
        let fitted = self.adopt(animation);
        self.fitted.borrow_mut().insert(key, Rc::downgrade(&fitted));
        Some(fitted)
    }

    /// The same keys, under this build's path and `motion_scale`.
    fn remapped(&self, file: &PackFile, source: &Gd<Animation>) -> Gd<Animation> {
        let tracks = 0..source.get_track_count();
        let lacking: BTreeSet<String> = tracks
            .clone()
            .filter_map(|track| bone_of(source, track))
            .filter(|bone| !self.bones.contains_key(bone) && self.lacking.borrow_mut().insert(bone.clone()))
            .collect();
        if !lacking.is_empty() {
            let some: Vec<&str> = lacking.iter().take(8).map(String::as_str).collect();
            let more = if lacking.len() > some.len() { ", and more" } else { "" };
            report_warning(
                &file.path,
                format!(
                    "the skeleton at {} lacks {}{more}, so those tracks are dropped",
                    self.character.path,
                    some.join(", ")
                ),
            );
        }
        let keyed_for = Character { motion_scale: self.motion_scale_of(file, source), ..self.character.clone() };
        let mut animation = animation::from_clip(&animation::to_clip(source, tracks.end, &keyed_for), &self.character);
        animation::copy_events(source, &mut animation);
        animation
    }

    /// What a clip's position keys are to be multiplied by. Godot's own retargeting stores them in hip heights, for
    /// each skeleton to scale for itself.
    fn motion_scale_of(&self, file: &PackFile, source: &Gd<Animation>) -> f32 {
        let stored = file.character.as_ref().map(|character| character.motion_scale);
        let is_general = |track| source.track_get_path(track).to_string().starts_with("%GeneralSkeleton:");
        let is_in_hip_heights =
            stored.map_or_else(|| (0..source.get_track_count()).any(is_general), |scale| scale != 1.0);
        let own = self.character.motion_scale;
        if is_in_hip_heights && own != 1.0 && !file.is_ours { own } else { stored.unwrap_or(1.0) }
    }

    /// Takes in an animation that is keyed for this build, and makes sure that no bone outlasts a change of clip.
    ///
    /// Keying all three parts of every bone would triple the cost of playing. So each member keys every rotation,
    /// and only those positions and scales that some member moves.
    pub(crate) fn adopt(self: &Rc<Self>, mut animation: Gd<Animation>) -> Rc<Fitted> {
        let own_tracks = animation.get_track_count();
        let channel =
            |track| Some((*self.bones.get(&bone_of(&animation, track)?)?, animation.track_get_type(track).ord()));
        let own: BTreeSet<(usize, i32)> = (0..own_tracks).filter_map(channel).collect();
        let (missing, new) = (&*self.channels.borrow() - &own, &own - &*self.channels.borrow());
        self.channels.borrow_mut().extend(&new);
        self.hold_at_rest(&mut animation, &missing);

        // Weeding only when the list is full keeps the cost of each addition constant.
        let mut members = self.members.take();
        if !new.is_empty() || members.len() == members.capacity() {
            members.retain(|&member| {
                Gd::try_from_instance_id(member).is_ok_and(|mut member| {
                    self.hold_at_rest(&mut member, &new);
                    true
                })
            });
            members.reserve(members.len());
            self.fitted.borrow_mut().retain(|_, fitted| fitted.strong_count() > 0);
        }
        members.push(animation.instance_id());
        self.members.replace(members);
        Rc::new(Fitted { animation, build: self.clone(), own_tracks, clip: OnceCell::new() })
    }

    fn hold_at_rest(&self, animation: &mut Gd<Animation>, channels: &BTreeSet<(usize, i32)>) {
        for &(bone, kind) in channels {
            let Bone { name, rest, .. } = &self.character.skeleton.bones()[bone];
            let (kind, path) = (TrackType::from_ord(kind), bone_path(&self.character, name));
            let vector =
                if kind == TrackType::SCALE_3D { rest.scale } else { rest.translation / self.character.motion_scale };
            match kind {
                TrackType::ROTATION_3D => {
                    animation::add_track(animation, kind, &path, &Curve::constant(rest.rotation), |at| at.to_array())
                }
                _ => animation::add_track(animation, kind, &path, &Curve::constant(vector), |at| at.to_array()),
            }
        }
    }
}
