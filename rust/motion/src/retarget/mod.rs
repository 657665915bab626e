//! The path of a take from one rig to another.

mod accuracy;
mod align;
mod looping;
mod options;
mod props;
mod smooth;
mod transfer;
mod travel;
mod twist;

use std::borrow::Cow;

pub use self::accuracy::Accuracy;
pub use self::options::{LoopMode, Options, RootMotion};
use self::props::Prop;
use self::transfer::Transfer;
use crate::contacts::{self, Contacts};
use crate::{Clip, ClipInfo, Error, Rig, limits, reduce};

/// A clip on the target rig, and what was learnt while making it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Retargeted {
    /// Every bone has a rotation track, so that none keeps the pose of the clip before.
    pub clip: Clip,
    pub accuracy: Accuracy,
    pub warnings: Vec<String>,
}

/// Carries `take`, which is keyed on `source`, onto `target`, as a clip called `name`.
pub fn retarget(source: &Rig, take: &Clip, target: &Rig, name: &str, options: &Options) -> Result<Retargeted, Error> {
    options.check(take.duration)?;
    let frame_rate = options.frame_rate.unwrap_or(take.frame_rate);
    let duration = (take.duration - options.trim_start - options.trim_end).max(1.0 / frame_rate.max(take.frame_rate));
    limits::frame_count(duration, frame_rate, target.skeleton().bones().len())?;
    let mut performance = source.to_connected(source.perform(take, options.trim_start, duration, frame_rate)?);
    let (real_target, target) = (target, target.connected());
    let mut source = Cow::Borrowed(source.connected());
    if options.mirror {
        source = Cow::Owned(source.mirrored());
        performance.poses_mut().flatten().for_each(|bone| *bone = bone.mirrored());
    }
    looping::mend_jump_back(&source, &mut performance);

    let is_loop = looping::is_loop(&source, &performance, [name, &take.name], options.loop_mode);
    if is_loop {
        looping::release_held_frame(&source, &mut performance);
        looping::close(&source, &mut performance);
    }
    smooth::smooth(&mut performance, options.smoothing, is_loop);

    let turns = looping::turn(&source, &performance) != 0.0;
    let contacts = Contacts::find(&source, &performance, is_loop && !turns);
    let mut motion = Transfer::new(&source, target).apply(&performance);
    let limb_directions = accuracy::limb_directions(&source, &performance);
    let (mut props, mut warnings) = (Vec::new(), Vec::new());
    for (from, to) in &options.props {
        match Prop::new((&source, from), (target, to), &performance, options.mirror)? {
            Some(prop) => props.push(prop),
            None => warnings.push(format!("it has no prop bone \"{from}\", so \"{to}\" stays at rest")),
        }
    }
    drop(performance);
    contacts::hold(&contacts, target, &mut motion, options);
    if is_loop {
        looping::close(target, &mut motion);
    }

    let accuracy = Accuracy::measure(&limb_directions, &contacts, target, &motion);
    twist::share_roll(target, &mut motion);

    let mut root_motion = options.root_motion;
    if root_motion == RootMotion::RootBone && target.root().is_none() {
        warnings.push("the target rig has no root bone on the floor, so travel stays on the hips".into());
        root_motion = RootMotion::Keep;
    }
    let travel = travel::Travel::find(target, &motion, &contacts, is_loop, root_motion);
    travel.apply(target, &mut motion);
    if is_loop {
        looping::repeat_first_frame(target, &mut motion, root_motion);
    }

    props.iter().for_each(|prop| prop.attach(target, &mut motion));
    let motion = real_target.to_real(motion);
    let tracks = reduce::to_tracks(real_target, &motion, options.max_error);
    // A body that is flat or folded to nothing leaves some step without an answer.
    if let Some(track) = tracks.iter().find(|track| !track.is_finite()) {
        return Err(Error::Unsolvable(real_target.skeleton().bones()[track.bone].name.clone()));
    }
    let info = ClipInfo {
        is_loop,
        root_motion,
        velocity: target.model_to_world() * travel.removed_velocity,
        stride_velocity: target.model_to_world() * travel.stride_velocity,
        footfalls: contacts.footfalls(),
        stances: contacts.stances(),
        markers: Vec::new(),
    };
    let clip = Clip { info, ..Clip::new(name, motion.duration, frame_rate, tracks) };
    Ok(Retargeted { clip, accuracy, warnings })
}
