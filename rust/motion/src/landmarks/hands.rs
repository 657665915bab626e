//! Wrists and fingers, where the hands were large enough in the picture to be tracked on their own.

use glam::{Quat, Vec3};

use super::clean::bridge;
use super::{Body, Hand, Point, Points};
use crate::statistics::Gaussian;
use crate::transform::{arc, turning};
use crate::{Clip, Error, Finger, Role, Side, Track};

/// A hand's points: the wrist, and then four along each finger.
const INDEX: usize = 5;
const LITTLE: usize = 17;
/// A hand that is seen in fewer than one of so many frames has no fingers.
const SELDOM: usize = 4;
/// Seconds: the deviation of the blur on the fingers, and that over which the wrist takes a hand up and lets it go.
const BLUR: f32 = 0.05;
const HANDING_OVER: f32 = 0.1;

/// Turns each wrist as its hand was seen.
pub(super) fn turn_wrists(hands: &[[Option<Hand>; 2]], frame_rate: f32, frames: &mut [Points]) {
    let blur = Gaussian::new(HANDING_OVER * frame_rate, frames.len());
    for (side, (point, knuckle)) in
        Side::BOTH.into_iter().flat_map(|side| [(side, (Point::Index, INDEX)), (side, (Point::Little, LITTLE))])
    {
        let (wrist, point) = (Point::Wrist.on(side), point.on(side));
        let seen = |(hands, points): (&[Option<Hand>; 2], &Points)| {
            hands[side as usize].map_or(points[point] - points[wrist], |it| it[knuckle] - it[0])
        };
        let offsets: Vec<Vec3> = hands.iter().zip(&*frames).map(seen).collect();
        for (frame, points) in frames.iter_mut().enumerate() {
            points[point] = points[wrist] + blur.at(frame, offsets.len(), |other| offsets[other]);
        }
    }
}

/// Adds bones to the `body`, and their tracks to its `take`.
pub(super) fn add_fingers(hands: &[[Option<Hand>; 2]], body: &mut Body, take: &mut Clip) -> Result<(), Error> {
    for side in Side::BOTH {
        let seen: Vec<usize> = (0..hands.len()).filter(|&frame| hands[frame][side as usize].is_some()).collect();
        if seen.len() * SELDOM < hands.len() {
            continue;
        }
        let (out, blur) = (Vec3::X * side.sign(), Gaussian::new(BLUR * take.frame_rate, hands.len()));
        let in_palm = |frame: usize| {
            let hand = hands[frame][side as usize].unwrap_or_default();
            let to_rest =
                turning([hand[INDEX].midpoint(hand[LITTLE]) - hand[0], hand[INDEX] - hand[LITTLE]], [out, Vec3::Z]);
            hand.map(|point| to_rest * (point - hand[0]))
        };
        let shapes = bridge(&seen, hands.len(), in_palm, |from, to, share| {
            std::array::from_fn(|at| from[at].lerp(to[at], share))
        });
        let at = |frame: usize, point: usize| blur.at(frame, shapes.len(), |other| shapes[other][point]);
        let mean = |of: &dyn Fn(&Hand) -> Vec3| shapes.iter().map(of).sum::<Vec3>() / shapes.len() as f32;

        for (finger, base) in Finger::ALL.into_iter().zip((1..).step_by(4)) {
            let pointing = if finger == Finger::Thumb { (out + Vec3::Z).normalize() } else { out };
            let (mut offset, mut turns) = (mean(&|hand| hand[base]), vec![Quat::IDENTITY; shapes.len()]);
            for (segment, joint) in (0..3).zip(base..) {
                let bone = body.add(Role::Finger(side, finger, segment), offset)?;
                let keys = turns.iter_mut().enumerate().map(|(frame, turn)| {
                    let local = arc(pointing, turn.conjugate() * (at(frame, joint + 1) - at(frame, joint)));
                    *turn *= local;
                    (frame as f32 / take.frame_rate, local)
                });
                let track = Track { bone, rotation: keys.collect(), ..Track::default() };
                take.tracks.push(track);
                offset = pointing * mean(&|hand| Vec3::X * hand[joint].distance(hand[joint + 1])).x;
            }
        }
    }
    Ok(())
}
