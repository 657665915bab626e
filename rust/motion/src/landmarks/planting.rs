//! A fitted body's way over the floor: hips that stand or fly, and feet that hold.

use std::ops::{Range, RangeInclusive};

use glam::Vec3;

use super::fit::Stances;
use super::{Body, Point, Points, ground};
use crate::pose::{self, LocalPose, Rigid, TwoBoneChain};
use crate::statistics::{Gaussian, runs};
use crate::{Clip, Role, Side};

/// Metres. A body is off the floor above the first height, and has jumped if it gets to the second.
const IN_AIR: [f32; 2] = [0.03, 0.09];
const GRAVITY: f32 = 9.81;
/// The shares of it that a flight may seem to have. What falls more slowly is a foot that was lost, or a step up.
const FALLING: Range<f32> = 0.25..2.5;
/// Seconds: the deviation of the blur on the hips' corrections.
const BLUR: f32 = 0.04;
/// The share of its length to which a leg is stretched to hold its foot.
const STRAIGHTEST: f32 = 0.995;

/// Keys the hips of a `take` that has only rotations, and bends its legs.
pub(super) fn plant(body: &Body, frames: &[Points], stances: &Stances, take: &mut Clip) {
    let (skeleton, roles) = (&body.skeleton, body.roles());
    let (hips, times) = (roles[&Role::Hips], take.tracks[0].rotation.times().to_vec());
    let origin = Point::Hip.middle(&frames[0]).with_y(0.0);
    let mut path: Vec<Vec3> = frames.iter().map(|points| Point::Hip.middle(points) - origin).collect();
    let standing: Vec<f32> = times.iter().map(|&time| ground::standing_height(body, take, time)).collect();
    let flights = flights(&path, &standing, stances, take.frame_rate);
    let mut lifts: Vec<Vec3> = path.iter().zip(&standing).map(|(at, height)| Vec3::Y * (height - at.y)).collect();
    flights.iter().for_each(|flight| bridge(&mut lifts, flight.clone()));
    path.iter_mut().zip(blurred(&lifts, take.frame_rate)).for_each(|(at, lift)| *at += lift);
    flights.into_iter().for_each(|flight| fly(&mut path[with_ends(&flight, frames.len())]));

    let rigid = |(&time, &place): (&f32, &Vec3)| {
        let mut pose: LocalPose = take
            .pose(skeleton, time)
            .iter()
            .map(|it| Rigid { rotation: it.rotation, position: it.translation })
            .collect();
        pose[hips].position = place;
        pose
    };
    let mut poses: Vec<LocalPose> = times.iter().zip(&path).map(rigid).collect();
    let legs = Side::BOTH.map(|side| {
        let [upper, lower, end] = [Role::UpperLeg, Role::LowerLeg, Role::Foot].map(|role| roles[&role(side)]);
        let chain = TwoBoneChain { upper, lower, end, hinge: Vec3::X };
        (chain, held_ankles(body, chain, stances.of(side), &poses))
    });
    let sink = |(frame, pose): (usize, &LocalPose)| {
        let of_leg = |(chain, ankles): &(TwoBoneChain, Vec<Vec3>)| {
            let length = STRAIGHTEST * (pose[chain.lower].position.length() + pose[chain.end].position.length());
            let way = pose::model_transform(skeleton, pose, chain.upper).position - ankles[frame];
            way.y - (length.powi(2) - way.with_y(0.0).length_squared()).max(length.powi(2) / 4.0).sqrt()
        };
        Vec3::NEG_Y * legs.iter().map(of_leg).fold(0.0, f32::max)
    };
    let sinks = blurred(&poses.iter().enumerate().map(sink).collect::<Vec<_>>(), take.frame_rate);
    for (frame, pose) in poses.iter_mut().enumerate() {
        pose[hips].position += sinks[frame];
        legs.iter().for_each(|(chain, ankles)| pose::two_bone_ik(skeleton, chain, ankles[frame], pose));
    }

    let keys = || times.iter().copied().zip(&poses);
    take.tracks
        .iter_mut()
        .for_each(|track| track.rotation = keys().map(|(time, pose)| (time, pose[track.bone].rotation)).collect());
    take.tracks[hips].translation = keys().map(|(time, pose)| (time, pose[hips].position)).collect();
}

/// With the frame on the floor before it and the one after it, unless the video begins or ends in the air.
fn with_ends(flight: &Range<usize>, count: usize) -> RangeInclusive<usize> {
    flight.start.saturating_sub(1)..=flight.end.min(count - 1)
}

/// `standing` is the hips' height if the body were on the floor.
fn flights(path: &[Vec3], standing: &[f32], stances: &Stances, frame_rate: f32) -> Vec<Range<usize>> {
    let is_planted = |frame: usize| Side::BOTH.iter().any(|&side| stances.has(side, frame));
    let mut floor: Vec<Vec3> = path.iter().zip(standing).map(|(at, height)| Vec3::Y * (at.y - height)).collect();
    let raw = floor.clone();
    // The fit's floor is a few centimetres out, and planted feet say by how much. At a jump's top, feet are still too.
    let is_off: Vec<bool> = (0..path.len()).map(|frame| !is_planted(frame) || raw[frame].y > IN_AIR[1]).collect();
    runs(&is_off).for_each(|run| bridge(&mut floor, run));
    let lift = |frame: usize| raw[frame].y - floor[frame].y;
    let in_air: Vec<bool> = (0..path.len()).map(|frame| lift(frame) > IN_AIR[0]).collect();
    let is_jump = |run: &Range<usize>| {
        let flight = &path[with_ends(run, path.len())];
        let falling = 8.0 * bulge(flight) / ((flight.len() - 1) as f32 / frame_rate).powi(2) / GRAVITY;
        run.clone().any(|frame| lift(frame) > IN_AIR[1]) && FALLING.contains(&falling)
    };
    runs(&in_air).filter(is_jump).collect()
}

/// For each point of a `flight`, its place on the line between the ends, and a parabola that is 1 in the middle.
fn chord(flight: &[Vec3]) -> impl Iterator<Item = (Vec3, f32)> + use<> {
    let (start, end, last) = (flight[0], flight[flight.len() - 1], flight.len() - 1);
    (0..=last)
        .map(move |frame| frame as f32 / last as f32)
        .map(move |share| (start.lerp(end, share), 4.0 * share * (1.0 - share)))
}

/// The height over that line of the parabola that fits best.
fn bulge(flight: &[Vec3]) -> f32 {
    let fit: f32 = chord(flight).zip(flight).map(|((on_line, arc), at)| arc * (at.y - on_line.y)).sum();
    fit / chord(flight).map(|(_, arc)| arc * arc).sum::<f32>()
}

/// Nothing steers a body in the air.
fn fly(flight: &mut [Vec3]) {
    let top = Vec3::Y * bulge(flight);
    chord(flight).zip(flight).for_each(|((on_line, arc), at)| *at = on_line + top * arc);
}

/// By frame, where the ankle is if the foot keeps to one print in each of its `stances`.
fn held_ankles(
    body: &Body,
    chain: TwoBoneChain,
    stances: impl Iterator<Item = Range<usize>>,
    poses: &[LocalPose],
) -> Vec<Vec3> {
    let ankles: Vec<Rigid> = poses.iter().map(|pose| pose::model_transform(&body.skeleton, pose, chain.end)).collect();
    let sole = |frame: usize| body.sole.map(|point| ankles[frame].apply(point));
    let lift = |frame: usize| sole(frame)[0].y.min(sole(frame)[1].y);
    let (mut shifts, mut is_free) = (vec![Vec3::ZERO; poses.len()], vec![true; poses.len()]);
    for stance in stances.filter(|stance| stance.clone().any(|frame| lift(frame) < IN_AIR[1])) {
        let print = stance.clone().map(|frame| sole(frame)[1]).sum::<Vec3>() / stance.len() as f32;
        stance
            .for_each(|frame| (shifts[frame], is_free[frame]) = ((print - sole(frame)[1]).with_y(-lift(frame)), false));
    }
    runs(&is_free).for_each(|run| bridge(&mut shifts, run));
    let held = |(frame, shift): (usize, Vec3)| ankles[frame].position + shift.with_y(shift.y.max(-lift(frame)));
    shifts.into_iter().enumerate().map(held).collect()
}

/// Fills a `gap` along the line between its neighbours, or with the only one.
fn bridge(values: &mut [Vec3], gap: Range<usize>) {
    let (before, after) = (gap.start.checked_sub(1).map(|frame| values[frame]), values.get(gap.end).copied());
    let Some((before, after)) = before.or(after).zip(after.or(before)) else { return };
    let steps = (gap.len() + 1) as f32;
    (1u32..).zip(gap).for_each(|(step, frame)| values[frame] = before.lerp(after, step as f32 / steps));
}

fn blurred(values: &[Vec3], frame_rate: f32) -> Vec<Vec3> {
    let blur = Gaussian::new(BLUR * frame_rate, values.len());
    (0..values.len()).map(|frame| blur.at(frame, values.len(), |other| values[other])).collect()
}
