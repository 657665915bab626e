//! Telling what clips are from how they move, and choosing among those that are alike.

use std::f32::consts::FRAC_PI_4;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;
use understudy_motion::{Rig, shorter_way, twist_about};

use super::bearing::Bearing;
use super::cycle::Cycles;
use super::flight::Flight;
use super::reel::Reel;
use super::{Kind, Offer};
use crate::feet::Legs;

/// A second. A loop that is slower stays where it is.
const SLOWEST_GAIT: f32 = 0.15;
/// A loop that rises by this share of its way is a climb, and one that turns by so many radians is a turn.
const CLIMB: f32 = 0.15;
const TURN: f32 = 0.35;
/// A second. People break into a run at about this speed.
const FASTEST_WALK: f32 = 2.9;
/// Radians. Many packs do not say which clips loop, but no bone of a loop ends further than this from its start.
const SEAM: f32 = 0.05;
/// A cosine. A trunk that leans further belongs to a roll, a swim or a fall to the floor.
const UPRIGHT: f32 = 0.3;
/// Hips that are this much lower than in the tallest idle or gait are crouching or sitting.
const CROUCH: f32 = 0.2;
/// Two gaits are alike within this ratio of speeds, and so many radians.
const SAME_SPEED: f32 = 1.35;
const SAME_HEADING: f32 = 0.35;
/// Any longer is a performance.
const LONGEST: f32 = 60.0;

pub(super) struct Candidate {
    pub offer: usize,
    pub kind: Kind,
    pub reel: Arc<Reel>,
    pub cycles: Option<Cycles>,
    /// Its longest time in the air.
    pub flight: Option<Range<f32>>,
    /// The hips' mean height.
    height: f32,
    /// Lower for an ordinary way of doing it: upright, even-sided, with the hands down.
    oddness: f32,
    is_users_choice: bool,
}

pub(super) fn is_same_speed(one: f32, other: f32) -> bool {
    one.max(other) < SAME_SPEED * one.min(other)
}

/// One idle, jump, fall and land at most, and one gait for each velocity. What the user has named comes first.
pub(super) fn choose(offers: &[Offer], rig: &Rig, legs: &Legs) -> Vec<Candidate> {
    let measure = |(index, offer)| Candidate::new(index, offer, rig, legs).filter(|it| it.kind != Kind::Unused);
    let mut candidates: Vec<Candidate> = offers.iter().enumerate().filter_map(measure).collect();
    let is_grounded = |it: &Candidate| it.kind == Kind::Idle || it.kind.is_gait();
    let tallest = candidates.iter().filter(|it| is_grounded(it)).map(|it| it.height).fold(0.0, f32::max);
    candidates.retain(|it| it.is_users_choice || !is_grounded(it) || it.height > tallest - CROUCH);
    candidates.sort_by(|one, other| {
        other.is_users_choice.cmp(&one.is_users_choice).then(one.oddness.total_cmp(&other.oddness))
    });
    let mut chosen: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if !chosen.iter().any(|other| candidate.does_the_job_of(other)) {
            chosen.push(candidate);
        }
    }
    chosen
}

impl Candidate {
    fn new(index: usize, &Offer { clip, kind }: &Offer, keyed_on: &Rig, legs: &Legs) -> Option<Self> {
        let is_wanted = kind.map_or(clip.duration <= LONGEST, |kind| kind != Kind::Unused);
        let (reel, rig) = (is_wanted.then(|| Reel::new(clip, keyed_on))?.ok()?, keyed_on.connected());
        let velocity = keyed_on.world_to_model().rotation * clip.info.stride_velocity;
        let travels = velocity.with_y(0.0).length() > SLOWEST_GAIT * legs.length;
        let is_loop = clip.info.is_loop || ends_as_it_begins(&reel);
        let may_be_gait = kind.map_or(is_loop, Kind::is_gait) && travels;
        let cycles = may_be_gait.then(|| Cycles::find(&reel, velocity.with_y(0.0), rig, legs)).flatten();
        let cycles = cycles.filter(|cycles| kind.is_some() || clip.info.is_loop || !cycles.has_pause());
        let (bearing, flight) = (Bearing::of(&reel, rig), Flight::of(&reel, rig, legs));
        let mut candidate = Self {
            offer: index,
            kind: Kind::Unused,
            flight: flight.seconds,
            height: bearing.height,
            oddness: bearing.oddness(cycles.is_some())
                + f32::from(is_loop != clip.info.is_loop)
                + f32::from(travels && cycles.is_none()),
            is_users_choice: kind.is_some(),
            reel: Arc::new(reel),
            cycles,
        };
        candidate.kind = match kind {
            Some(kind) if kind.is_gait() && candidate.cycles.is_none() => Kind::Unused,
            Some(kind) => kind,
            None if bearing.uprightness < UPRIGHT => Kind::Unused,
            None if candidate.turns_or_climbs(velocity) => Kind::Unused,
            None if candidate.cycles.is_some() => gait_kind(velocity / legs.length),
            None if is_loop && !travels && clip.info.footfalls.is_empty() && candidate.flight.is_none() => Kind::Idle,
            None => flight.kind.unwrap_or(Kind::Unused),
        };
        Some(candidate)
    }

    fn turns_or_climbs(&self, velocity: Vec3) -> bool {
        let turn = twist_about(Vec3::Y, self.reel.travel(0.0, self.reel.duration).rotation);
        turn.abs() > TURN || (self.cycles.is_some() && velocity.y.abs() > CLIMB * velocity.length())
    }

    fn does_the_job_of(&self, other: &Self) -> bool {
        let velocities = [self, other].map(|it| it.cycles.as_ref().filter(|_| it.kind.is_gait()).map(|it| it.velocity));
        let [Some(own), Some(others)] = velocities else { return self.kind == other.kind };
        is_same_speed(own.length(), others.length())
            && shorter_way(own.x.atan2(own.z) - others.x.atan2(others.z)).abs() < SAME_HEADING
    }
}

fn gait_kind(velocity: Vec3) -> Kind {
    match velocity.x.atan2(velocity.z).abs() / FRAC_PI_4 {
        2.5.. => Kind::Backwards,
        0.5.. => Kind::Strafe,
        _ if velocity.length() < FASTEST_WALK => Kind::Walk,
        _ => Kind::Run,
    }
}

fn ends_as_it_begins(reel: &Reel) -> bool {
    let mut bones = reel.first_pose().iter().zip(reel.bones_at(reel.duration));
    bones.all(|(first, last)| first.rotation.angle_between(last.rotation) < SEAM)
}
