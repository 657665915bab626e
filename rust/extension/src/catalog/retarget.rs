//! Carrying a pack's clip onto a skeleton that it was not made for.

use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;
use understudy_motion::{Error, Likeness, Options, Retargeted, Rig, RootMotion, retarget};

use super::build::Build;
use super::pack_file::PackFile;
use crate::engine::{animation, report_warning};
use understudy_catalog::Character;

/// None if the clip can play as it is, or if either skeleton is no humanoid.
pub(super) fn if_needed(file: &PackFile, name: &str, build: &Build) -> Option<Gd<Animation>> {
    let (clip, made_for) = (file.clips.get(name)?, file.character.as_ref()?);
    // A ready-made pack is meant for every body on its layout. Ours were fitted to one, down to the feet.
    let good_enough = if file.is_ours { Likeness::Same } else { Likeness::Compatible };
    let fit = made_for.skeleton.likeness(&build.character.skeleton);
    if fit >= good_enough {
        return None;
    }
    let Some(rig) = build.rig() else {
        // Clips of something else, on something else, are nothing to remark on.
        let cause = build.character.rig().err().filter(|_| file.rig().is_some() && fit == Likeness::Different)?;
        report_warning(
            &file.path,
            format!("\"{name}\" cannot be retargeted to the skeleton at {}: {cause}", build.character.path),
        );
        return None;
    };
    let retargeted = match &file.source {
        Some(source) => retarget(&source.rig, source.takes.get(name)?, rig, name, &source.options),
        None => from_animation(clip, made_for, file.rig()?, rig),
    };
    let retargeted = retargeted
        .inspect_err(|error| report_warning(&file.path, format!("\"{name}\" cannot be retargeted: {error}")))
        .ok()?;
    let mut animation = animation::from_retargeted(&retargeted, &build.character);
    animation::copy_events(clip, &mut animation);
    Some(animation)
}

/// The clip's travel and loop stay as they are.
fn from_animation(clip: &Gd<Animation>, made_for: &Character, from: &Rig, to: &Rig) -> Result<Retargeted, Error> {
    let take = animation::to_clip(clip, clip.get_track_count(), made_for);
    let root = take.tracks.iter().find(|track| Some(track.bone) == from.root());
    let root_moves = root.is_some_and(|root| root.translation.times().len() > 1 || root.rotation.times().len() > 1);
    let mut options = Options::default();
    options.root_motion = if root_moves && to.root().is_some() { RootMotion::RootBone } else { RootMotion::Keep };
    options.loop_mode = match clip.get_loop_mode() {
        LoopMode::LINEAR => understudy_motion::LoopMode::Linear,
        _ => understudy_motion::LoopMode::None,
    };
    let mut retargeted = retarget(from, &take, to, &take.name, &options)?;
    if let Some(Ok(velocity)) = clip.has_meta("velocity").then(|| clip.get_meta("velocity").try_to::<Vector3>()) {
        retargeted.clip.info.velocity = from.scale_velocity_to(to, velocity.to_array().into());
    }
    Ok(retargeted)
}
