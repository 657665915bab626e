//! The engine's form of the stored clips.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use understudy_catalog::{ClipId, StoredClip, VIRTUAL_ROOT, insert_weeding};
use understudy_motion::{Clip, Curve, Role, Track};

use crate::engine::animation;

/// A clip that is ready to play on its target.
#[derive(Clone)]
pub(crate) struct Playable {
    animation: Rc<Gd<Animation>>,
    pub stored: Arc<StoredClip>,
}

impl Playable {
    /// Characters share it, and it is never changed.
    pub(crate) fn animation(&self) -> Gd<Animation> {
        Gd::clone(&self.animation)
    }
}

type Key = (ClipId, LoopMode);

/// Each stored clip's `Animation` in each loop mode, for as long as a [`Playable`] has it. One that only the game holds is
/// not handed out again: another thread, such as C#'s finaliser, may be freeing it at that moment.
#[derive(Default)]
pub(super) struct Animations(RefCell<HashMap<Key, Weak<Gd<Animation>>>>);

impl Animations {
    /// `original` has the clip's tracks that move no bone, and its metadata. If it is ours, its face is in the clip.
    pub(super) fn get(
        &self,
        stored: Arc<StoredClip>,
        mode: LoopMode,
        original: Option<(&Gd<Animation>, bool)>,
    ) -> Playable {
        let known = self.0.borrow().get(&(stored.id, mode)).and_then(Weak::upgrade);
        let animation = known.unwrap_or_else(|| {
            let mut animation = animation::from_clip(&keying_every_bone(&stored), &stored.target.character);
            animation.set_loop_mode(mode);
            original.inspect(|(original, is_ours)| animation::copy_extras(original, &mut animation, !is_ours));
            let (animation, mut all) = (Rc::new(animation), self.0.borrow_mut());
            insert_weeding(&mut all, (stored.id, mode), Rc::downgrade(&animation), |_, held| held.strong_count() > 0);
            animation
        });
        Playable { animation, stored }
    }
}

/// So that no bone keeps the pose of the clip before. A rotation is enough: for a bone that has any track, a mixer
/// puts at rest whatever only its other clips key. The hips get a position too, as those others may be released.
fn keying_every_bone(stored: &StoredClip) -> Clip {
    let (mut clip, bones) = (stored.clip.clone(), stored.target.character.skeleton.bones());
    let mut tracks: Vec<Track> = (0..bones.len()).map(|bone| Track { bone, ..Track::default() }).collect();
    for track in clip.tracks {
        let bone = track.bone;
        tracks[bone] = track;
    }
    let hips = stored.target.rig().ok().map(|rig| rig.humanoid().bone(Role::Hips));
    for (track, bone) in tracks.iter_mut().zip(bones).filter(|(_, bone)| bone.name != VIRTUAL_ROOT) {
        if track.rotation.is_empty() {
            track.rotation = Curve::constant(bone.rest.rotation);
        }
        if track.translation.is_empty() && Some(track.bone) == hips {
            track.translation = Curve::constant(bone.rest.translation);
        }
    }
    clip.tracks = tracks;
    clip
}
