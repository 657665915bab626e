//! Bringing a pose's legs to where its feet should be.

use glam::{Quat, Vec3};
use understudy_motion::pose::{self, LocalPose, Rigid, TwoBoneChain};
use understudy_motion::{Rig, Role, Side, shorter_way, smoothstep};

use super::foot::{Foot, Sole};
use crate::closing;

/// The share of its length to which a leg is stretched, unless its pose has it straighter. Beyond it, knees snap.
const STRAIGHTEST: f32 = 0.985;
/// Radians that a heel rises to let a trailing leg reach, and the steepest pitch to which it does.
const HEEL_RISE: f32 = 0.6;
const TIPTOE: f32 = 1.1;
/// How far ahead of the ankle the hip is, once the heel is free to rise.
const TRAILING: f32 = 0.2;
const DEEPEST_SINK: f32 = 0.45;
/// Hips sink at once, and come up again with this lag.
const RECOVERY: f32 = 0.08;
/// The share of a foot's turn that its knee makes too.
const KNEE_FOLLOWS: f32 = 0.6;
/// The toes' length, over the sole's up to the ball.
pub(super) const TOES: f32 = 0.5;

/// A foot on its ground.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stand {
    pub foot: Foot,
    /// Moves it from the flat floor onto the real one.
    pub ground: Rigid,
    /// See [`super::FootPlan::bearing`].
    pub bearing: f32,
}

/// Left and right.
#[derive(Clone, Debug)]
pub(crate) struct Legs {
    legs: [Leg; 2],
    pub length: f32,
}

#[derive(Clone, Debug)]
struct Leg {
    chain: TwoBoneChain,
    toes: Option<usize>,
    sole: Sole,
    length: f32,
}

impl Legs {
    pub(crate) fn new(rig: &Rig) -> Self {
        let leg = |side| {
            let chain = rig.leg_chain(side);
            let [hip, knee, ankle] = [chain.upper, chain.lower, chain.end].map(|bone| rig.rest_model()[bone].position);
            let (toes, length) = (rig.humanoid().get(Role::Toes(side)), hip.distance(knee) + knee.distance(ankle));
            Leg { chain, toes, sole: Sole::new(rig, side), length }
        };
        Self { legs: Side::BOTH.map(leg), length: rig.leg_length() }
    }

    pub(crate) fn feet(&self, rig: &Rig, pose: &LocalPose) -> [Foot; 2] {
        self.legs.each_ref().map(|leg| leg.sole.foot(rig.model_of(pose, leg.chain.end)))
    }

    /// From the heel to the ball.
    pub(crate) fn sole_length(&self) -> f32 {
        self.legs[0].sole.ball.z
    }

    /// The hips first `rise`. Then heels lift and the hips sink, as far as the legs need. `sunk` is kept between frames.
    pub(crate) fn reach(
        &self,
        rig: &Rig,
        stands: [Stand; 2],
        rise: f32,
        sunk: &mut f32,
        seconds: f32,
        pose: &mut LocalPose,
    ) {
        let reaches = [0, 1].map(|side| Reach::new(&self.legs[side], rig, pose, stands[side], rise));
        let needed = reaches.iter().map(Reach::sink).fold(0.0, f32::max).min(DEEPEST_SINK * self.length);
        *sunk = needed.max(*sunk * (1.0 - closing(seconds, RECOVERY)));
        rig.displace(pose, rig.hips(), Rigid { position: Vec3::Y * (rise - *sunk), ..Rigid::IDENTITY });
        reaches.iter().for_each(|reach| reach.make(rig, *sunk, pose));
    }
}

/// One leg on its way to a [`Stand`].
struct Reach<'a> {
    leg: &'a Leg,
    stand: Stand,
    /// As the pose had it.
    posed: Foot,
    hip: Vec3,
    ankle: Rigid,
    longest: f32,
}

impl<'a> Reach<'a> {
    fn new(leg: &'a Leg, rig: &Rig, pose: &LocalPose, mut stand: Stand, rise: f32) -> Self {
        let (hip, ankle) = (rig.model_of(pose, leg.chain.upper).position, rig.model_of(pose, leg.chain.end));
        let (posed, longest) = (leg.sole.foot(ankle), hip.distance(ankle.position).max(STRAIGHTEST * leg.length));
        let (hip, mut ankle) = (hip + Vec3::Y * rise, stand.ground * leg.sole.ankle(stand.foot));
        let (way, lever) = (hip - ankle.position, leg.sole.ball.z);
        let trailing = smoothstep(0.0, TRAILING * leg.length, way.dot(stand.foot.forward()));
        let heel_rise = ((way.length() - longest) / lever).min(HEEL_RISE).min(TIPTOE - stand.foot.pitch) * trailing;
        if heel_rise > 0.0 {
            stand.foot.pitch += heel_rise;
            ankle = stand.ground * leg.sole.ankle(stand.foot);
        }
        Self { leg, stand, posed, hip, ankle, longest }
    }

    /// How far the hip must come down.
    fn sink(&self) -> f32 {
        let way = self.hip - self.ankle.position;
        let highest = (self.longest.powi(2) - way.with_y(0.0).length_squared()).max(0.0).sqrt();
        (way.y - highest.max(self.longest / 2.0)) * self.stand.bearing
    }

    fn make(&self, rig: &Rig, sunk: f32, pose: &mut LocalPose) {
        let (chain, hip) = (&self.leg.chain, self.hip - Vec3::Y * sunk);
        let (thigh, way) =
            (rig.model_of(pose, chain.upper), (self.ankle.position - hip).clamp_length_max(self.longest));
        let knee_turn = Quat::from_rotation_y(KNEE_FOLLOWS * shorter_way(self.stand.foot.yaw - self.posed.yaw));
        rig.orient(pose, chain.upper, knee_turn * thigh.rotation);
        pose::two_bone_ik(rig.skeleton(), chain, hip + way, pose);
        rig.orient(pose, chain.end, self.ankle.rotation);
        if let Some(toes) = self.leg.toes.filter(|_| self.stand.foot.pitch > self.posed.pitch) {
            self.keep_toes_up(rig, toes, pose);
        }
    }

    /// A heel that is higher than in the pose would push the toes into the ground.
    fn keep_toes_up(&self, rig: &Rig, toes: usize, pose: &mut LocalPose) {
        let (Stand { foot, ground, .. }, rest) = (self.stand, rig.rest_model());
        let (rotation, up) = (rig.rotation_of(pose, toes), ground.rotation * Vec3::Y);
        let rest_forward = self.leg.sole.foot(rest[self.leg.chain.end]).forward();
        let droop = (-up.dot(rotation * rest[toes].rotation.conjugate() * rest_forward)).clamp(-1.0, 1.0).asin();
        let room = (foot.base.y / (TOES * self.leg.sole.ball.z)).clamp(0.0, 1.0).asin();
        let bend = (droop - room).clamp(0.0, foot.pitch - self.posed.pitch);
        rig.orient(pose, toes, Quat::from_axis_angle(ground.rotation * Vec3::X.rotate_y(foot.yaw), -bend) * rotation);
    }
}
