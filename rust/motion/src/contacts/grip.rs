//! Two hands that meet, or that hold one thing. Lengths are in leg lengths.
//!
//! No file says that there is a rifle or a crate. It shows in hands that keep their places against each other, with
//! room between them for it.

use glam::Vec3;

use super::hold::{hands_meet, over_intervals};
use super::touches::{ball_round, gap};
use crate::goals::{Demand, Gap, Goal, Point, Wanted};
use crate::pose::{self, Frames, ModelPose, Rigid};
use crate::statistics::{eased, runs};
use crate::{Region, Rig, Side};

/// It yields to the body, on a character whose hands cannot meet in front of it.
const GRIP_WEIGHT: f32 = 18.0;
/// Wrists further apart than this hold nothing together, and the skin of those further than that is not looked at.
const WIDEST_GRIP: f32 = 0.9;
const WITHIN_TOUCH: f32 = 0.5;
/// A hand that moves less than this against the other in so many seconds is steady.
const SLIP: f32 = 0.035;
const SLIP_TIME: f32 = 0.25;
/// Seconds of that which make a grip, and over which its goal fades in.
const SHORTEST_GRIP: f32 = 0.4;
const FADE: f32 = 0.25;

/// The source's hands in one frame.
pub(super) struct Hands {
    grip: Grip,
    /// Each wrist as the other hand sees it.
    seen_from_each_other: [Vec3; 2],
    could_hold: bool,
}

/// What is asked of two hands in one frame.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    /// From the right wrist to the left.
    between_wrists: Vec3,
    /// From 0 to 1.
    pub firmness: f32,
    skin: Option<BetweenSkins>,
}

#[derive(Clone, Copy)]
struct BetweenSkins {
    /// From the middle of the right hand to that of the left.
    direction: Vec3,
    gap: Gap,
    /// How far the hands interlock, as a share of their size.
    overlap: f32,
}

impl Hands {
    /// `balls` are [`ball_round`] each hand. It `could_hold` something if there is room for that in front of the body.
    pub(super) fn new(
        rig: &Rig,
        model: &ModelPose,
        wrists: [Rigid; 2],
        balls: [(Vec3, f32); 2],
        could_hold: bool,
    ) -> Self {
        let between_wrists = (wrists[0].position - wrists[1].position) / rig.leg_length;
        let skin = (between_wrists.length() < WITHIN_TOUCH).then(|| {
            let direction = (balls[0].0 - balls[1].0).normalize_or(Vec3::X);
            let metres = separation(rig, model, direction);
            BetweenSkins { direction, gap: gap(rig, metres), overlap: (-metres).max(0.0) / size(balls) }
        });
        Self {
            grip: Grip { between_wrists, firmness: hands_meet(between_wrists.length()), skin },
            seen_from_each_other: wrists.map(|hand| hand.rotation.conjugate() * between_wrists),
            could_hold: could_hold && between_wrists.length() < WIDEST_GRIP,
        }
    }
}

/// By frame.
pub(super) fn find(hands: &[Hands], step: f32, is_cyclic: bool) -> Vec<Grip> {
    let (last, span) = (hands.len() - 1, (SLIP_TIME / step).ceil() as usize);
    let mut is_steady = vec![false; hands.len()];
    for start in 0..=last.saturating_sub(span) {
        let frames = start..=last.min(start + span);
        let holds_in = |hand: usize| {
            let first = hands[start].seen_from_each_other[hand];
            hands[frames.clone()]
                .iter()
                .all(|now| now.could_hold && now.seen_from_each_other[hand].distance(first) < SLIP)
        };
        if holds_in(0) || holds_in(1) {
            is_steady[frames].fill(true);
        }
    }
    let mut held = vec![0.0; hands.len()];
    let lasts = |run: &std::ops::Range<usize>| run.len() as f32 * step >= SHORTEST_GRIP || run.len() == hands.len();
    runs(&is_steady).filter(lasts).for_each(|run| held[run].fill(1.0));
    let grip = |(Hands { grip, .. }, held): (&Hands, f32)| {
        let touching = grip.skin.map_or(0.0, |skin| skin.gap.weight);
        Grip { firmness: grip.firmness.max(touching).max(held.powi(3)), ..*grip }
    };
    hands.iter().zip(eased(&held, FADE / step, is_cyclic)).map(grip).collect()
}

/// The wrists keep the source's distance, scaled as a prop is. Hands of another size then part or close in, until their
/// skins meet as the source's do.
pub(super) fn goals(grips: &[Grip], target: &Rig, motion: &Frames) -> Vec<Goal<'static>> {
    let [left, right] = Side::BOTH.map(|side| target.arm(side).end);
    let mut model: ModelPose = ModelPose::default();
    let wanted = |(grip, local): (&Grip, _)| {
        let mut value = grip.between_wrists * target.leg_length;
        if let Some(BetweenSkins { direction, gap, overlap }) = grip.skin.filter(|_| grip.firmness > 0.0) {
            pose::local_to_model(target.skeleton(), local, &mut model);
            let parting = (value - (model[left].position - model[right].position)).dot(direction);
            let balls = Side::BOTH.map(|side| ball_round(target.shape().pieces(Region::Hand(side)), &model));
            let excess = separation(target, &model, direction) + parting + overlap * size(balls);
            value -= direction * (excess.min(0.0) + (excess - gap.distance * target.leg_length).max(0.0) * gap.weight);
        }
        Wanted { value, weight: Vec3::splat(grip.firmness * GRIP_WEIGHT) }
    };
    let gaps = grips.iter().zip(motion.poses()).map(wanted).collect();
    over_intervals(left, gaps, |gaps| Demand::Apart { from: Point::joint(right), gaps })
}

/// Metres along `direction` from the skin of the right hand to that of the left.
fn separation(rig: &Rig, model: &ModelPose, direction: Vec3) -> f32 {
    let extent = |side: Side, direction: Vec3| {
        let corners = rig.shape().pieces(Region::Hand(side)).map(|piece| piece.furthest_in(model, direction));
        corners.map(|corner| corner.dot(direction)).fold(f32::MIN, f32::max)
    };
    -extent(Side::Left, -direction) - extent(Side::Right, direction)
}

/// Of two hands, in metres.
fn size(balls: [(Vec3, f32); 2]) -> f32 {
    (balls[0].1 + balls[1].1).max(f32::MIN_POSITIVE)
}
