//! Bridging the frames in which a point is hidden, and taking out the tracker's jitter.

use glam::{Quat, Vec3};

use super::{LANDMARK_COUNT, Landmark, NOSE, Point, Points};
use crate::statistics::{Gaussian, median};
use crate::transform::{arc, part_of, turning};
use crate::{Error, LandmarkFault, Side};

/// MediaPipe's own threshold for drawing a point.
const VISIBLE: f32 = 0.5;
/// The blur's deviation in seconds. It leaves nine tenths of a movement at 2 Hz.
const BLUR: f32 = 0.035;
/// Metres. A point further away is a broken number.
const FURTHEST: f32 = 1e4;
/// A point that shows in fewer than one of this many frames is not really in the picture.
const SELDOM: usize = 10;
/// The share of its bone's length by which a point cannot leave and come back in one frame.
const SPIKE: f32 = 0.3;
/// Widths or heights of the image. The tracker puts a point a little beyond its edge.
const IN_PICTURE: std::ops::Range<f32> = -0.1..1.1;

pub(super) fn clean(frames: &[[Landmark; LANDMARK_COUNT]], frame_rate: f32) -> Result<Vec<Points>, Error> {
    let first = frames.iter().position(is_found).ok_or(Error::BadLandmarks(LandmarkFault::NobodySeen))?;
    let frames = &frames[first..=frames.iter().rposition(is_found).unwrap_or(first)];
    let found: Vec<usize> = (0..frames.len()).filter(|&frame| is_found(&frames[frame])).collect();
    let mut points: Vec<Points> = frames.iter().map(|frame| frame.map(|point| point.position)).collect();
    check_is_world(found.iter().map(|&frame| &points[frame]))?;

    // The trunk is believed whenever there is a person, seen or not. The rest is bridged as the trunk sees it.
    let trunk = |points: &Points| {
        let across = Point::Shoulder.across(points) + Point::Hip.across(points);
        turning([Vec3::Y, Vec3::X], [Point::Shoulder.middle(points) - Point::Hip.middle(points), across])
    };
    let trunks = bridge(&found, frames.len(), |frame| trunk(&points[frame]), Quat::slerp);
    let centred = |points: &Points| points.map(|point| point - Point::Hip.middle(points));
    let given: Vec<Points> = points.iter().map(centred).collect();
    for (point, parent, hanging) in chains() {
        let offset = |frame: usize, parents: &[Points]| {
            trunks[frame].conjugate()
                * (given[frame][point] - parent.map_or(Vec3::ZERO, |parent| parents[frame][parent]))
        };
        let is_seen = |frame: &usize| parent.is_none() || frames[*frame][point].visibility >= VISIBLE;
        let seen: Vec<usize> = found.iter().copied().filter(is_seen).collect();
        // A point that is hardly ever seen has only the tracker's guess, which is poor for legs below the picture.
        let offsets = match hanging {
            _ if seen.len() * SELDOM >= found.len() => {
                bridge(&seen, frames.len(), |frame| offset(frame, &points), swing)
            }
            Some(way) if is_cropped(frames, &found) => {
                let length = median(found.iter().map(|&frame| offset(frame, &given).length()));
                let facing = |trunk: &Quat| arc(*trunk * Vec3::Y, Vec3::Y) * *trunk;
                trunks.iter().map(|trunk| trunk.conjugate() * facing(trunk) * way * length).collect()
            }
            _ => bridge(&found, frames.len(), |frame| offset(frame, &given), swing),
        };
        for ((points, trunk), offset) in points.iter_mut().zip(&trunks).zip(without_spikes(&offsets)) {
            points[point] = parent.map_or(Vec3::ZERO, |parent| points[parent]) + trunk * offset;
        }
    }
    Ok(blur(&points, BLUR * frame_rate))
}

pub(super) fn is_found(frame: &[Landmark; LANDMARK_COUNT]) -> bool {
    frame.iter().all(|point| point.position.abs().cmplt(Vec3::splat(FURTHEST)).all())
        && trunk_points().all(|point| frame[point] != Landmark::UNSEEN)
        && Side::BOTH.iter().any(|&side| frame[Point::Shoulder.on(side)].visibility >= VISIBLE)
}

/// The points as they are, hidden ones too, without the jitter.
pub(super) fn smoothed(frames: &[[Landmark; LANDMARK_COUNT]], frame_rate: f32) -> Vec<Points> {
    blur(&frames.iter().map(|frame| frame.map(|point| point.position)).collect::<Vec<_>>(), 1.5 * BLUR * frame_rate)
}

fn trunk_points() -> impl Iterator<Item = usize> {
    [Point::Shoulder, Point::Hip].into_iter().flat_map(|point| Side::BOTH.map(|side| point.on(side)))
}

/// World landmarks have the hips at the origin. Those of the image lie between 0 and 1.
fn check_is_world<'a>(frames: impl Iterator<Item = &'a Points> + Clone) -> Result<(), Error> {
    let in_picture = |point: &Vec3| IN_PICTURE.contains(&point.x) && IN_PICTURE.contains(&-point.y);
    let is_of_image = |points: &&Points| points[..=Point::Hip.on(Side::Right)].iter().all(in_picture);
    if 2 * frames.clone().filter(is_of_image).count() > frames.count() {
        return Err(Error::BadLandmarks(LandmarkFault::InImageSpace));
    }
    Ok(())
}

/// Whether neither ankle is in the picture. One alone may be hidden behind the other.
fn is_cropped(frames: &[[Landmark; LANDMARK_COUNT]], found: &[usize]) -> bool {
    let shows =
        |frame: &&usize| Side::BOTH.iter().any(|&side| frames[**frame][Point::Ankle.on(side)].visibility >= VISIBLE);
    found.iter().filter(shows).count() * SELDOM < found.len()
}

/// The points that are used, parents first: each with its parent, and for a leg's, the way it lies when standing.
fn chains() -> impl Iterator<Item = (usize, Option<usize>, Option<Vec3>)> {
    use Point::*;
    let standing = |y, z| Some(Vec3::new(0.0, y, z).normalize());
    let rows = [
        (Hip, None, None),
        (Shoulder, None, None),
        (Ear, Some(Shoulder), None),
        (Mouth, Some(Ear), None),
        (Elbow, Some(Shoulder), None),
        (Wrist, Some(Elbow), None),
        (Little, Some(Wrist), None),
        (Index, Some(Wrist), None),
        (Knee, Some(Hip), standing(-1.0, 0.0)),
        (Ankle, Some(Knee), standing(-1.0, 0.0)),
        (Heel, Some(Ankle), standing(-1.0, -0.7)),
        (Toe, Some(Heel), standing(0.0, 1.0)),
    ];
    let sided = rows.into_iter().flat_map(|(point, parent, way)| {
        Side::BOTH.map(|side| (point.on(side), parent.map(|parent| parent.on(side)), way))
    });
    sided.chain([(NOSE, Some(Ear.on(Side::Left)), None)])
}

/// A value for each of `count` frames, from those of the `known` ones, of which there is at least one.
pub(super) fn bridge<T: Copy>(
    known: &[usize],
    count: usize,
    value: impl Fn(usize) -> T,
    mix: fn(T, T, f32) -> T,
) -> Vec<T> {
    let at = |frame: usize| {
        let next = known.partition_point(|&known| known < frame);
        let (before, after) = (known[next.saturating_sub(1)], known[next.min(known.len() - 1)]);
        if after == frame || before == after {
            return value(after);
        }
        mix(value(before), value(after), (frame - before) as f32 / (after - before) as f32)
    };
    (0..count).map(at).collect()
}

/// Round an arc, so that a hidden bone keeps its length.
fn swing(from: Vec3, to: Vec3, amount: f32) -> Vec3 {
    let length = from.length() + (to.length() - from.length()) * amount;
    part_of(arc(from, to), amount) * from.normalize_or_zero() * length
}

/// A tracker that loses a point for one frame puts it far from where it is just before and after.
fn without_spikes(offsets: &[Vec3]) -> Vec<Vec3> {
    let mut mended = offsets.to_vec();
    for (frame, window) in (1..).zip(offsets.windows(3)) {
        let between = window[0].midpoint(window[2]);
        if window[1].distance(between) > SPIKE * between.length() + window[0].distance(window[2]) {
            mended[frame] = between;
        }
    }
    mended
}

/// `deviation` is in frames.
fn blur(frames: &[Points], deviation: f32) -> Vec<Points> {
    let gaussian = Gaussian::new(deviation, frames.len());
    let blurred = |frame: usize, point: usize| gaussian.at(frame, frames.len(), |other| frames[other][point]);
    (0..frames.len()).map(|frame| std::array::from_fn(|point| blurred(frame, point))).collect()
}
