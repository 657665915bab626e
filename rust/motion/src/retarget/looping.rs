//! Recognising loops, and closing them without a hitch.

use glam::{Quat, Vec3};

use super::{LoopMode, RootMotion};
use crate::motion::Motion;
use crate::source::words;
use crate::transform::{Rigid, level, part_of, smoothstep, twist_about};
use crate::{Rig, Role};

/// Pose distances, in leg lengths. Ends this close are the same pose.
const SAME: f32 = 0.004;
/// A gap up to this can be spread over a clip unseen.
const SMALL: f32 = 0.08;
/// Ends nearer than this along the floor have only drifted apart.
const LEAST_TRAVEL: f32 = 0.05;
/// Seconds over which a larger gap is blended away.
const BLEND: f32 = 0.3;

const LOOP_WORDS: &[&str] = &["loop", "cycle"];
const CYCLIC_WORDS: &[&str] = &["idle", "walk", "run", "jog", "sprint", "strafe", "dance", "dancing", "swim", "crawl"];
/// Moves that often end in the pose they began in, and are still not meant to repeat.
const ONE_SHOT_WORDS: &[&str] = &[
    "start", "stop", "end", "enter", "exit", "to", "jump", "land", "attack", "punch", "kick", "slash", "hit", "death",
    "die", "dying", "dodge", "roll", "reload", "throw",
];

/// `name` is the clip's. The take's own name is often an exporter's, so it counts only where it says "loop".
pub(super) fn is_loop(rig: &Rig, motion: &Motion, [name, take_name]: [&str; 2], mode: LoopMode) -> bool {
    if mode != LoopMode::Auto {
        return mode == LoopMode::Linear;
    }
    let last = motion.last_frame();
    let gap = distance(rig, motion.pose(0), motion.pose(last));
    let pace = distance(rig, motion.pose(0), motion.pose(1));
    if mentions(name, LOOP_WORDS) || mentions(take_name, LOOP_WORDS) {
        // A walk round a corner loops, although it ends facing another way.
        let mut turned_back = motion.pose(last).to_vec();
        rig.displace(
            &mut turned_back,
            rig.hips(),
            Rigid { rotation: Quat::from_rotation_y(-turn(rig, motion)), position: Vec3::ZERO },
        );
        distance(rig, motion.pose(0), &turned_back) < (2.0 * SMALL).max(2.0 * pace)
    } else if (mentions(name, ONE_SHOT_WORDS) && !mentions(name, &["midair"])) || goes_and_stops(rig, motion) {
        false
    } else if mentions(name, CYCLIC_WORDS) {
        gap < (SMALL / 4.0).max(1.5 * pace)
    } else {
        gap < SAME
    }
}

/// A step or a dash ends in the pose it began in, somewhere else. A cycle would still be under way at its ends.
fn goes_and_stops(rig: &Rig, motion: &Motion) -> bool {
    let last = motion.last_frame();
    let hips = |frame: usize| level(rig.model_of(motion.pose(frame), rig.hips()).position);
    let travel = hips(0).distance(hips(last));
    let at_ends = hips(0).distance(hips(1)).max(hips(last - 1).distance(hips(last)));
    travel > LEAST_TRAVEL * rig.leg_length && at_ends < 0.2 * travel / last as f32
}

/// Whether `name` has one of `stems` as a word, in any case style, plain or with an ending such as "ing".
fn mentions(name: &str, stems: &[&str]) -> bool {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_digit() { ' ' } else { letter.to_ascii_lowercase() });
    }
    let joined = spaced.replace("mid air", "midair");
    let endings = ["", "s", "ed", "ing", "ning", "ging", "ming", "able"];
    let is_form_of = |word: &str, stem: &str| word.strip_prefix(stem).is_some_and(|ending| endings.contains(&ending));
    // A change of case need not start a word: Godot reads "walk_lOoP" as a loop.
    let spellings = [joined, name.to_ascii_lowercase().replace(|letter: char| letter.is_ascii_digit(), " ")];
    spellings.iter().flat_map(|spelling| words(spelling)).any(|word| stems.iter().any(|stem| is_form_of(word, stem)))
}

/// The mean distance between the main joints of two poses, in leg lengths, wherever on the floor each stands.
fn distance(rig: &Rig, one: &[Rigid], other: &[Rigid]) -> f32 {
    let [one, other] = [one, other].map(|pose| rig.model_pose(pose));
    let apart = level(rig.hip_centre(&one) - rig.hip_centre(&other));
    let joints: Vec<usize> =
        Role::all().filter(|role| role.is_required()).map(|role| rig.humanoid().bone(role)).collect();
    let total: f32 = joints.iter().map(|&bone| one[bone].position.distance(other[bone].position + apart)).sum();
    total / joints.len() as f32 / rig.leg_length
}

/// Radians by which the hips end turned from how they began; 0 if that is too little to be meant.
pub(super) fn turn(rig: &Rig, motion: &Motion) -> f32 {
    let [first, last] = [0, motion.last_frame()].map(|frame| rig.model_of(motion.pose(frame), rig.hips()).rotation);
    let angle = twist_about(Vec3::Y, last * first.conjugate());
    if angle.abs() > 15f32.to_radians() { angle } else { 0.0 }
}

/// Some travelling cycles put their last key back at the start. If the cycle had closed just before, the take ends
/// there. If not, that frame carries on instead.
pub(super) fn mend_jump_back(rig: &Rig, performance: &mut Motion) {
    let (hips, last) = (rig.hips(), performance.last_frame());
    if last < 4 {
        return;
    }
    let at = |frame: usize| level(performance.pose(frame)[hips].position);
    let pace = at(last - 1) - at(last - 2);
    let has_left = at(last - 1).distance(at(0)) > (0.5 * rig.leg_length).max(3.0 * pace.length());
    if !has_left || at(last).distance(at(0)) >= 0.1 * rig.leg_length {
        return;
    }
    let ahead = at(last - 1) + pace;
    let closes = |&frame: &usize| distance(rig, performance.pose(0), performance.pose(frame)) < SAME;
    match (last - 3..=last).rev().find(closes) {
        Some(closing) if closing < last => performance.end_at(closing),
        _ => {
            let position = &mut performance.pose_mut(last)[hips].position;
            *position = ahead.with_y(position.y);
        }
    }
}

/// Some exporters declare a take one frame longer than its keys, so that the last pose is held.
pub(super) fn release_held_frame(rig: &Rig, motion: &mut Motion) {
    let last = motion.last_frame();
    if last < 4 {
        return;
    }
    let between = |one, other| distance(rig, motion.pose(one), motion.pose(other));
    let pace = between(last - 2, last - 1);
    // A clip that comes to rest, and starts from rest, holds its pose on purpose.
    let is_under_way = pace.min(between(0, 1).max(between(last - 1, 0))) >= 0.1 * SAME;
    if between(last - 1, last) >= 0.1 * pace || !is_under_way {
        return;
    }
    if between(last - 1, 0) < 0.25 * pace {
        // The cycle closed a frame early. Slow it down to fill the length.
        for frame in (1..=last).rev() {
            let amount = 1.0 - frame as f32 / last as f32;
            let earlier = motion.pose(frame - 1).to_vec();
            motion
                .pose_mut(frame)
                .iter_mut()
                .zip(earlier)
                .for_each(|(bone, earlier)| *bone = earlier.lerp(*bone, amount));
        }
    } else {
        // The closing pose is missing. Carry on for a frame, and arrive at the first pose if that is a step away.
        let is_a_step_away = between(last - 1, 0) < 1.5 * pace.max(between(0, 1));
        let before = motion.pose(last - 2).to_vec();
        motion.pose_mut(last).iter_mut().zip(before).for_each(|(bone, before)| *bone = before.lerp(*bone, 2.0));
        if is_a_step_away {
            let closing = closing_pose(rig, motion);
            motion.pose_mut(last).copy_from_slice(&closing);
        }
    }
}

/// The first pose, after the clip's travel and turning.
fn closing_pose(rig: &Rig, motion: &Motion) -> Vec<Rigid> {
    let (last, hips) = (motion.last_frame(), rig.hips());
    let [from, to] = [0, last].map(|frame| rig.model_of(motion.pose(frame), hips).position);
    let travel =
        Some(level(to - from)).filter(|travel| travel.length() > LEAST_TRAVEL * rig.leg_length).unwrap_or_default();
    let rotation = Quat::from_rotation_y(turn(rig, motion));
    let mut closing = motion.pose(0).to_vec();
    rig.displace(&mut closing, hips, Rigid { rotation, position: from + travel - rotation * from });
    closing
}

/// Makes the last pose the first one again, apart from real travel and turning.
pub(super) fn close(rig: &Rig, motion: &mut Motion) {
    let (last, closing) = (motion.last_frame(), closing_pose(rig, motion));
    let is_small = distance(rig, &closing, motion.pose(last)) < 2.0 * SMALL;
    let gaps: Vec<(Quat, Vec3)> = (closing.iter().zip(motion.pose(last)))
        .map(|(wanted, got)| (wanted.rotation * got.rotation.conjugate(), wanted.position - got.position))
        .collect();
    let blend_start = (motion.duration - BLEND).max(0.0);
    for frame in 1..=last {
        let amount = if is_small {
            frame as f32 / last as f32
        } else {
            smoothstep(blend_start, motion.duration, motion.time(frame))
        };
        for (bone, &(turn, shift)) in motion.pose_mut(frame).iter_mut().zip(&gaps) {
            if turn.xyz().length_squared() > 1e-12 {
                bone.rotation = (part_of(turn, amount) * bone.rotation).normalize();
            }
            bone.position += shift * amount;
        }
    }
}

/// Removes what rounding left of the gap, on every bone but the one that carries the travel.
pub(super) fn repeat_first_frame(rig: &Rig, motion: &mut Motion, root_motion: RootMotion) {
    let carrier = match root_motion {
        RootMotion::InPlace => None,
        RootMotion::RootBone => rig.root(),
        RootMotion::Keep => Some(rig.hips()),
    };
    let (first, last) = (motion.pose(0).to_vec(), motion.last_frame());
    for (bone, (closing, first)) in motion.pose_mut(last).iter_mut().zip(first).enumerate() {
        if Some(bone) != carrier || closing.position.distance(first.position) < 1e-4 * rig.leg_length {
            closing.position = first.position;
        }
        if Some(bone) != carrier || closing.rotation.angle_between(first.rotation) < 0.01 {
            closing.rotation = first.rotation;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_any_case_style_but_not_inside_others() {
        for name in ["walk_2loop_379004", "DanceLoop", "RUN_CYCLE", "Looping"] {
            assert!(mentions(name, LOOP_WORDS), "{name}");
        }
        for name in ["Sloop", "Motorcycle", "Loophole"] {
            assert!(!mentions(name, LOOP_WORDS), "{name}");
        }
    }
}
