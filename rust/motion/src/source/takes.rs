//! Telling real takes from the placeholders that exporters leave.

use glam::Vec3;

use crate::transform::Rigid;
use crate::{Clip, Curve, Rig, Role, Side, Skeleton, Track, Transform};

/// Radians by which some bone must turn for a take that is called a rest pose to be motion after all.
const LEAST_TURN: f32 = 0.1;

/// A take that gives no clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DroppedTake {
    pub name: String,
    pub reason: &'static str,
}

pub(super) fn is_named_as_rest(name: &str) -> bool {
    let words = super::names::words(name).join("_").to_lowercase();
    let endings = ["t_pose", "tpose", "a_pose", "apose", "bind_pose", "bindpose", "rest_pose", "restpose"];
    endings.iter().any(|ending| words == *ending || words.ends_with(&format!("_{ending}")))
}

pub(super) fn may_move(take: &Clip) -> bool {
    let turns = |track: &Track| {
        let keys = track.rotation.values();
        keys.iter().any(|key| key.angle_between(keys[0]) > LEAST_TURN)
    };
    !take.tracks.is_empty() && (!is_named_as_rest(&take.name) || take.tracks.iter().any(turns))
}

/// A few hundred poses, from all over the takes.
pub(super) fn survey<'a>(takes: &'a [Clip], skeleton: &'a Skeleton) -> impl Iterator<Item = Vec<Transform>> + 'a {
    let each = (240 / takes.len().max(1)).max(8);
    takes.iter().filter(|take| may_move(take)).take(64).flat_map(move |take| {
        (0..each).map(move |at| take.pose(skeleton, take.duration * (at as f32 + 0.5) / each as f32))
    })
}

/// Cuts the T-pose with which motion capture opens, if the next frame jumps away from it.
pub(super) fn cut_opening_t_pose(take: &mut Clip, rig: &Rig) {
    let step = 1.0 / take.frame_rate;
    let at = |frame: f32| rig.model_pose(&rig.to_rigid(&take.pose(rig.skeleton(), frame * step)));
    let jumps = |from: &[Rigid], to: &[Rigid]| !alike(rig, from, to, 0.5);
    if take.duration > 2.5 * step && is_t_pose(rig, &at(0.0)) && jumps(&at(0.0), &at(1.0)) && !jumps(&at(1.0), &at(2.0))
    {
        take.duration -= step;
        for track in &mut take.tracks {
            track.translation = track.translation.starting_at(step);
            track.rotation = track.rotation.starting_at(step);
            track.scale = track.scale.starting_at(step);
        }
    }
}

/// What a take leaves unkeyed stays at the node's default, which is not always where the rig rests.
pub(super) fn key_defaults(take: &mut Clip, defaults: &Skeleton, rest: &Skeleton) {
    if take.tracks.is_empty() || defaults == rest {
        return;
    }
    let mut tracks: Vec<Track> = (0..defaults.bones().len()).map(|bone| Track { bone, ..Track::default() }).collect();
    for track in take.tracks.drain(..) {
        if let Some(slot) = tracks.get_mut(track.bone) {
            *slot = track;
        }
    }
    for (track, bone) in tracks.iter_mut().zip(defaults.bones()) {
        if track.translation.is_empty() {
            track.translation = Curve::constant(bone.rest.translation);
        }
        if track.rotation.is_empty() {
            track.rotation = Curve::constant(bone.rest.rotation);
        }
        if track.scale.is_empty() {
            track.scale = Curve::constant(bone.rest.scale);
        }
    }
    take.tracks = tracks;
}

/// `model` is the skeleton as the file shows it, for a file that has a skin to show.
pub(super) fn why_drop(take: &Clip, rig: &Rig, model: Option<&Skeleton>) -> Option<&'static str> {
    if take.tracks.is_empty() {
        return Some("it has no keys");
    }
    let frames = (take.duration * take.frame_rate).round() as usize + 1;
    if take.name.ends_with("TempMotion") && frames < 5 {
        return Some("it is the placeholder that iClone and Character Creator write");
    }
    let in_model_space = |pose: Vec<_>| rig.model_pose(&rig.to_rigid(&pose));
    let at = |frame: usize| in_model_space(take.pose(rig.skeleton(), frame as f32 / take.frame_rate));
    let first = at(0);
    if (1..frames).any(|frame| !alike(rig, &first, &at(frame), 0.002)) {
        return None;
    }
    let is_as_modelled = model.is_some_and(|skeleton| alike(rig, &first, &in_model_space(skeleton.rest_pose()), 0.02));
    // On a rig that rests in a T-pose already, another one is a pose of the hands or the head.
    let is_other_rest = rig.arm_droop() > 20.0 && is_t_pose(rig, &first);
    let is_named_rest = is_named_as_rest(&take.name) && is_at_ease(rig, &first);
    let is_rest = is_named_rest || alike(rig, &first, &rig.rest_model, 0.02) || is_other_rest;
    (is_rest || is_as_modelled).then_some("it only holds the rest pose")
}

/// Whether no humanoid bone differs by more than `tolerance`, in radians or leg lengths.
fn alike(rig: &Rig, one: &[Rigid], other: &[Rigid], tolerance: f32) -> bool {
    rig.humanoid().roles().all(|(_, bone)| {
        let turn = (one[bone].rotation * other[bone].rotation.conjugate()).xyz().length() * 2.0;
        turn < tolerance && one[bone].position.distance(other[bone].position) < tolerance * rig.leg_length
    })
}

pub(super) fn is_t_pose(rig: &Rig, model: &[Rigid]) -> bool {
    let points = |from: Role, to: Role, way: Vec3| {
        let [from, to] = [from, to].map(|role| model[rig.humanoid().bone(role)].position);
        (to - from).angle_between(way).to_degrees() < 12.0
    };
    Side::BOTH.into_iter().all(|side| {
        points(Role::UpperArm(side), Role::Hand(side), Vec3::X * side.sign())
            && points(Role::UpperLeg(side), Role::Foot(side), Vec3::NEG_Y)
    })
}

/// Upright and the same on both sides, with straightish limbs: a T-pose or an A-pose, and not a frame of motion.
pub(super) fn is_at_ease(rig: &Rig, model: &[Rigid]) -> bool {
    let at = |role: Role| model[rig.humanoid().bone(role)].position - rig.hip_centre(model);
    let span = |from: usize, to: usize| model[to].position - model[from].position;
    let joints = [Role::LowerArm, Role::Hand, Role::LowerLeg, Role::Foot];
    let lopsided =
        |role: &fn(Side) -> Role| at(role(Side::Left)).distance(at(role(Side::Right)) * Vec3::new(-1.0, 1.0, 1.0));
    let (arm, leg) = (rig.arm(Side::Left), rig.leg(Side::Left));
    let [elbow, knee] =
        [arm, leg].map(|limb| span(limb.upper, limb.lower).angle_between(span(limb.lower, limb.end)).to_degrees());
    (is_t_pose(rig, model) || joints.iter().all(|role| lopsided(role) < 0.08 * rig.leg_length))
        && knee < 30.0
        && elbow < 55.0
        && span(leg.upper, leg.end).angle_between(Vec3::NEG_Y).to_degrees() < 45.0
        && at(Role::Head).angle_between(Vec3::Y).to_degrees() < 25.0
}
