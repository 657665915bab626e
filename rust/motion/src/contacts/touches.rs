//! Where the source's skin touches the floor, its own body, or its other hand. Lengths are in leg lengths.

use glam::{Vec3, Vec4};

use super::Contacts;
use super::grip::{self, Grip};
use crate::body::{PosedBody, Spot};
use crate::goals::Gap;
use crate::pose::{self, LocalPose, ModelPose, PackedFrames};
use crate::transform::smoothstep;
use crate::{Piece, Region, Rig, Role, Side, cores};

/// Skin this near is touching, and its goal fades in from that far, so that it does not snap.
const TOUCHING: f32 = 0.02;
const APPROACHING: f32 = 0.07;
/// How much thinner an average body may be than the one that the source was made on.
const DOUBT: f32 = 0.02;
/// A shin is always near the floor at the ankle. It rests on it when the knee is between these heights or lower.
const KNEELING: [f32; 2] = [0.25, 0.15];
/// Radians by which an arm must bend or leave the side for its touch to be meant. A hanging hand only brushes the thigh.
const DELIBERATE: [f32; 2] = [0.5, 0.9];

/// A hand that moves the first of these distances over the skin in so many seconds passes by, and at the second it lingers.
const PASSING: [f32; 2] = [0.08, 0.03];
const LINGERING: f32 = 0.15;
/// The point between two hands that hold something is at least this far from the body.
const ROOM: f32 = 0.04;

/// What may rest on the floor, besides the feet.
const RESTING: [Region; 8] = [
    Region::Trunk,
    Region::Head,
    Region::Forearm(Side::Left),
    Region::Forearm(Side::Right),
    Region::Hand(Side::Left),
    Region::Hand(Side::Right),
    Region::Shin(Side::Left),
    Region::Shin(Side::Right),
];

/// In each [`Gap`], the weight runs from 0 to 1.
pub(crate) struct Touches {
    /// By region that comes near the floor, and then by frame.
    pub(super) on_floor: Vec<(Region, Vec<Gap>)>,
    /// By frame.
    pub(super) on_body: Vec<Vec<HandOnBody>>,
    pub(super) grips: Vec<Grip>,
}

#[derive(Clone, Copy)]
pub(super) struct HandOnBody {
    pub side: Side,
    /// An index into [`Region::SOLIDS`].
    pub solid: usize,
    pub spot: Spot,
    pub gap: Gap,
    /// From 0 to 1: how far the very spot matters.
    pub intent: f32,
    /// Where the hand is, in the solid's own space.
    place: Vec3,
}

struct SideJoints {
    side: Side,
    shoulder: usize,
    elbow: usize,
    wrist: usize,
    hip: usize,
    knee: usize,
}

impl SideJoints {
    fn of(rig: &Rig, side: Side) -> Self {
        let (arm, leg) = (rig.arm(side), rig.leg(side));
        Self { side, shoulder: arm.upper, elbow: arm.lower, wrist: arm.end, hip: leg.upper, knee: leg.lower }
    }

    fn intent(&self, model: &ModelPose) -> f32 {
        let [shoulder, elbow, wrist, hip] =
            [self.shoulder, self.elbow, self.wrist, self.hip].map(|it| model[it].position);
        let (bend, lift) =
            ((elbow - shoulder).angle_between(wrist - elbow), (wrist - shoulder).angle_between(hip - shoulder));
        smoothstep(DELIBERATE[0], DELIBERATE[1], bend.max(lift))
    }
}

impl Touches {
    /// `rig` and `motion` are the source's.
    pub(crate) fn find(rig: &Rig, motion: &PackedFrames, contacts: &Contacts) -> Self {
        let joints = Side::BOTH.map(|side| SideJoints::of(rig, side));
        let moments = cores::by_stretch(motion.frame_count(), |frames| {
            let mut model = ModelPose::default();
            frames.map(|frame| Moment::of(rig, &motion.pose(frame), &joints, &mut model)).collect()
        });
        let on_floor = RESTING.into_iter().enumerate().filter_map(|(at, region)| {
            let gaps = moments.iter().map(|moment| moment.on_floor[at]);
            (contacts.has_floor && gaps.clone().any(|gap| gap.weight > 0.0)).then(|| (region, gaps.collect()))
        });
        let on_floor = on_floor.collect();
        let (mut on_body, hands): (Vec<_>, Vec<_>) = moments.into_iter().map(|it| (it.on_body, it.hands)).unzip();
        let_passing_hands_go(&mut on_body, motion.step(), contacts.is_cyclic);
        Self { on_floor, on_body, grips: grip::find(&hands, motion.step(), contacts.is_cyclic) }
    }
}

/// What one frame shows by itself.
struct Moment {
    on_floor: [Gap; RESTING.len()],
    on_body: Vec<HandOnBody>,
    hands: grip::Hands,
}

impl Moment {
    /// `model` is only a buffer.
    fn of(rig: &Rig, local: &LocalPose, joints: &[SideJoints; 2], model: &mut ModelPose) -> Self {
        pose::local_to_model(rig.skeleton(), local, model);
        let (body, mut on_body) = (rig.shape().posed(model, 1.0), Vec::new());
        let balls = Side::BOTH.map(|side| ball_round(rig.shape().pieces(Region::Hand(side)), model));
        for (joints, ball) in joints.iter().zip(balls) {
            on_body.extend(hand_on_body(rig, model, &body, joints, ball));
        }
        let chest = rig.humanoid().nearest(Role::UpperChest);
        let facing = model[chest].rotation * rig.rest_model[chest].rotation.conjugate() * Vec3::Z;
        let has_room =
            |middle: Vec3| has_room(rig, &body, middle) && (middle - model[chest].position).dot(facing) > 0.0;
        let both_rest = Side::BOTH.iter().all(|&side| on_body.iter().any(|it| it.side == side && it.gap.weight == 1.0));
        let wrists = joints.each_ref().map(|joints| model[joints.wrist]);
        let could_hold = !both_rest && has_room(wrists[0].position.midpoint(wrists[1].position));
        let on_floor = RESTING.map(|region| gap_to_floor(rig, model, region, joints));
        Self { on_floor, on_body, hands: grip::Hands::new(rig, model, wrists, balls, could_hold) }
    }
}

/// A hand that swings by a hip is not on it, however near. One that slaps a knee is, and its arm shows that.
fn let_passing_hands_go(on_body: &mut [Vec<HandOnBody>], step: f32, is_cyclic: bool) {
    let (last, span) = (on_body.len() - 1, (LINGERING / step).ceil() as usize);
    for frame in 0..=last {
        let [earlier, later] = match is_cyclic {
            true => [(frame + last - span % last) % last, (frame + span) % last],
            false => [frame.saturating_sub(span), last.min(frame + span)],
        };
        for index in 0..on_body[frame].len() {
            let HandOnBody { side, solid, place, intent, .. } = on_body[frame][index];
            let moved = |other: usize| {
                let same = on_body[other].iter().find(|it| it.side == side && it.solid == solid);
                same.map_or(f32::MAX, |it| it.place.distance(place))
            };
            let lingers = smoothstep(PASSING[0], PASSING[1], moved(earlier).max(moved(later)));
            on_body[frame][index].gap.weight *= lingers.max(intent.powi(3));
        }
    }
}

/// For skin of the source that is so many `metres` from something.
pub(super) fn gap(rig: &Rig, metres: f32) -> Gap {
    let distance = (metres / rig.leg_length - if rig.shape().is_measured { 0.0 } else { DOUBT }).max(0.0);
    Gap { distance, weight: smoothstep(APPROACHING, TOUCHING, distance).powi(3) }
}

/// In metres, the furthest that skin has any [`gap`] to speak of.
fn notice(rig: &Rig) -> f32 {
    (APPROACHING + DOUBT) * rig.leg_length
}

fn gap_to_floor(rig: &Rig, model: &ModelPose, region: Region, joints: &[SideJoints; 2]) -> Gap {
    let shape = rig.shape();
    let heights = shape.pieces(region).map(|piece| piece.lowest_in(model, shape.floor + notice(rig)));
    let gap = gap(rig, heights.fold(f32::MAX, f32::min) - shape.floor);
    let Region::Shin(side) = region else { return gap };
    let knee = model[joints[side as usize].knee].position.y / rig.leg_length;
    Gap { weight: gap.weight * smoothstep(KNEELING[0], KNEELING[1], knee), ..gap }
}

/// Whether something could be held at `place`.
fn has_room(rig: &Rig, body: &PosedBody, place: Vec3) -> bool {
    let room = ROOM * rig.leg_length;
    (0..Region::SOLIDS.len()).all(|solid| !body.surface_near(solid, place, room).is_ok_and(|it| it.height < room))
}

/// `middle` and `reach` are those of the [`ball_round`] the hand.
fn hand_on_body<'a>(
    rig: &'a Rig,
    model: &'a ModelPose,
    body: &'a PosedBody,
    joints: &'a SideJoints,
    (middle, reach): (Vec3, f32),
) -> impl Iterator<Item = HandOnBody> + 'a {
    let (side, pieces) = (joints.side, rig.shape().pieces(Region::Hand(joints.side)));
    (0..Region::SOLIDS.len()).filter_map(move |solid| {
        let within = notice(rig);
        body.surface_near(solid, middle, reach + within).ok().filter(|surface| surface.height < reach + within)?;
        let gaps = pieces.clone().filter_map(|piece| {
            let centre = piece.centre_in(model);
            let surface = body.surface_near(solid, centre, piece.hull.reach + within).ok()?;
            Some((surface.gap_to(&piece.hull, model[piece.centre.bone].rotation).0, centre))
        });
        let (nearest, place) = soft_nearest(gaps, rig.leg_length)?;
        let (gap, intent) = (gap(rig, nearest), joints.intent(model));
        // A thigh that is only a guess says nothing of a hand that hangs beside it.
        let gap = if rig.shape().is_measured { gap } else { Gap { weight: gap.weight * intent, ..gap } };
        let (spot, place) = body.spot_under(solid, place);
        (gap.weight > 0.0).then_some(HandOnBody { side, solid, spot, gap, intent, place: place / rig.leg_length })
    })
}

/// The least of the distances, and the mean of the places that are nearly as near. That does not jump from one finger
/// to the next. Both are in metres.
pub(super) fn soft_nearest(places: impl Iterator<Item = (f32, Vec3)>, leg_length: f32) -> Option<(f32, Vec3)> {
    let places: Vec<(f32, Vec3)> = places.collect();
    let least = places.iter().map(|place| place.0).reduce(f32::min)?;
    let shares = places
        .iter()
        .map(|&(distance, at)| at.extend(1.0) * smoothstep(2.0 * TOUCHING, 0.0, (distance - least) / leg_length));
    let sum: Vec4 = shares.sum();
    Some((least, sum.truncate() / sum.w))
}

/// Its centre and radius, in metres.
pub(super) fn ball_round<'a>(pieces: impl Iterator<Item = &'a Piece> + Clone, model: &ModelPose) -> (Vec3, f32) {
    let sum: Vec4 = pieces.clone().map(|piece| piece.centre_in(model).extend(1.0)).sum();
    let centre = sum.truncate() / sum.w.max(1.0);
    (centre, pieces.map(|piece| piece.centre_in(model).distance(centre) + piece.hull.reach).fold(0.0, f32::max))
}
