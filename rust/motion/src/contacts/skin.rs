//! Body contacts: the target's skin stays out of the floor and out of itself, and touches where the source's does.
//!
//! The whole body is first settled on the floor. It then stands still, while the arms find their way round it. Two small
//! systems cost far less than one large one, and a hand never shoves the trunk aside.

use glam::Vec3;

use super::Contacts;
use super::arms::Arms;
use super::calm::Uncorrected;
use super::floor::Heights;
use super::grip;
use super::touches::{HandOnBody, Touches, soft_nearest};
use crate::body::PosedBody;
use crate::goals::{self, Demand, Gap, Goal, Leeway, Movers, Obstacle, Point, Wanted};
use crate::pose::{self, Frames, ModelPose};
use crate::statistics::eased;
use crate::{Options, Region, Rig, Role, Side};

/// Staying out of the body outweighs a touch, and its closeness outweighs its very spot.
const BODY_WEIGHT: f32 = 28.0;
const TOUCH_WEIGHT: f32 = 17.0;
const SPOT_WEIGHT: f32 = 3.5;
/// Seconds before and after a touch over which a hand stops following its forearm.
const STEADYING: f32 = 0.25;

impl Contacts {
    /// `motion` is the target's, as it was transferred.
    pub(crate) fn hold_with_skin(&self, touches: &Touches, target: &Rig, motion: &mut Frames, options: &Options) {
        let uncorrected = Side::BOTH.map(|side| Uncorrected::of(target, side, motion));
        let mut goals = self.settle_on_the_floor(touches, target, motion, options);
        for side in Side::BOTH {
            let pieces =
                [Region::Forearm(side), Region::Hand(side)].into_iter().flat_map(|it| target.shape().pieces(it));
            goals.extend(
                pieces.map(|it| Goal::outside(it, Obstacle::Body { side }, 0..motion.frame_count(), BODY_WEIGHT)),
            );
        }
        if options.hand_contacts {
            goals.extend(hands_on_body(touches, target, motion, options.body_clearance));
            goals.extend(grip::goals(&touches.grips, target, motion));
        }
        let hands_follow = Side::BOTH.map(|side| {
            let firmness = eased(&self.firmness(touches, side), STEADYING / motion.step(), self.is_cyclic);
            firmness.into_iter().map(|firmness| 1.0 - firmness).collect()
        });
        let leeway = Leeway { bulk: options.body_clearance, hands_follow, ..Leeway::new(Movers::Arms, self.is_cyclic) };
        let plant = &|motion: &Frames| match options.hand_contacts {
            true => self.planted_hand_goals(target, motion),
            false => Vec::new(),
        };
        Arms { target, goals, plant, uncorrected, has_floor: self.has_floor }.settle(motion, &leeway);
    }

    /// Gives the goals that the floor has for the skin, which the arms must go on meeting.
    fn settle_on_the_floor<'a>(
        &self,
        touches: &Touches,
        target: &'a Rig,
        motion: &mut Frames,
        options: &Options,
    ) -> Vec<Goal<'a>> {
        let mut goals = if options.foot_contacts { self.foot_goals(target, motion) } else { Vec::new() };
        if options.hand_contacts {
            goals.extend(self.planted_hand_goals(target, motion));
        }
        let for_joints = goals.len();
        if self.has_floor {
            let heights = Heights::new(target, motion);
            heights.lift_feet(&mut goals, motion);
            goals.extend(heights.staying_above(touches, motion.step(), self.is_cyclic));
            goals.extend(heights.resting(touches, |region| options.hand_contacts || !region.is_of_an_arm()));
        }
        goals::meet(&goals, target, motion, &Leeway::new(Movers::WholeBody, self.is_cyclic));
        goals.split_off(for_joints)
    }

    /// By frame, from 0 to 1: how far the hand is on something, and so has to keep its rotation.
    fn firmness(&self, touches: &Touches, side: Side) -> Vec<f32> {
        let on_floor = touches.on_floor.iter().find(|it| it.0 == Region::Hand(side));
        let in_frame = |frame: usize| {
            let on_body =
                touches.on_body[frame].iter().filter(|it| it.side == side).map(|it| it.gap.weight * it.intent);
            let is_holding = self.handholds[side as usize].planted[frame];
            let others =
                [touches.grips[frame].firmness, on_floor.map_or(0.0, |it| it.1[frame].weight), is_holding.into()];
            on_body.chain(others).fold(0.0, f32::max).cbrt()
        };
        (0..touches.grips.len()).map(in_frame).collect()
    }
}

fn hands_on_body<'a>(touches: &Touches, target: &'a Rig, motion: &Frames, bulk: f32) -> Vec<Goal<'a>> {
    let (mut goals, mut model) = (Vec::new(), ModelPose::default());
    for (frame, touches) in touches.on_body.iter().enumerate().filter(|it| !it.1.is_empty()) {
        pose::local_to_model(target.skeleton(), motion.pose(frame), &mut model);
        let body = target.shape().posed(&model, bulk);
        goals.extend(touches.iter().filter_map(|touch| hand_on_body(touch, target, &model, &body, frame)).flatten());
    }
    goals
}

/// The part of the hand that faces the matching spot goes there, and stays on the skin if it cannot.
fn hand_on_body<'a>(
    &HandOnBody { side, solid, spot, gap, intent, .. }: &HandOnBody,
    target: &'a Rig,
    model: &ModelPose,
    body: &PosedBody,
    frame: usize,
) -> Option<[Goal<'a>; 2]> {
    let ((place, way_out), distance) = (body.place_of(solid, spot), gap.distance * target.leg_length);
    let pieces = target.shape().pieces(Region::Hand(side));
    let heights: Vec<_> = pieces.map(|piece| (piece, piece.furthest_in(model, -way_out).dot(way_out))).collect();
    let centres = heights.iter().map(|(piece, height)| (*height, piece.centre_in(model)));
    let (lowest, middle) = soft_nearest(centres, target.leg_length)?;
    let shift = place + way_out * (distance + middle.dot(way_out) - lowest) - middle;

    let wrist = target.humanoid().bone(Role::Hand(side));
    let places =
        vec![Wanted { value: model[wrist].position + shift, weight: Vec3::splat(gap.weight * intent * SPOT_WEIGHT) }];
    let (nearest, _) = heights.iter().find(|it| it.1 == lowest)?;
    let gap = Gap { distance, weight: gap.weight * TOUCH_WEIGHT };
    Some([
        Goal { point: Point::joint(wrist), frames: frame..frame + 1, demand: Demand::At { places } },
        Goal::against(nearest, Obstacle::Part(Region::SOLIDS[solid]), frame, gap),
    ])
}
