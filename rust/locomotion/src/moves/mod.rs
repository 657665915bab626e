//! The clips that a character gets about with, sorted and made ready to blend.

mod air;
mod bearing;
mod compass;
mod cycle;
mod flight;
mod gait;
mod kind;
mod pace;
mod reel;
mod sorting;

use std::sync::Arc;

use understudy_motion::{Clip, Marker, Rig};

pub(crate) use self::air::{Air, Stage};
use self::gait::Gait;
pub use self::kind::Kind;
pub(crate) use self::pace::{Pace, Phase};
pub(crate) use self::reel::{Reel, between};
use crate::feet::{Foot, Legs};

/// A clip for a [`MoveSet`] to consider. It is keyed on that set's rig, and measured.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub clip: &'a Clip,
    /// What the user says that it is.
    pub kind: Option<Kind>,
}

/// It never changes, so all characters of one build share it.
pub struct MoveSet {
    /// Not the connected one.
    rig: Rig,
    pub(crate) legs: Legs,
    pub(crate) idle: Arc<Reel>,
    idle_feet: [Foot; 2],
    gaits: Vec<Gait>,
    pub(crate) air: Air,
    kinds: Vec<Kind>,
}

impl MoveSet {
    /// Without an idle, the character stands in the mean pose of its slowest gait. Without a gait, it shuffles.
    pub fn new(rig: &Rig, offers: &[Offer]) -> Self {
        let legs = Legs::new(rig.connected());
        let candidates = sorting::choose(offers, rig, &legs);
        let kinds = (0..offers.len())
            .map(|offer| candidates.iter().find(|it| it.offer == offer).map_or(Kind::Unused, |it| it.kind));
        let of_kind = |kind: Kind| candidates.iter().find(|it| it.kind == kind);
        let given = candidates.iter().filter(|it| it.kind.is_gait()).map(|it| (offers[it.offer].clip, it));
        let gaits = compass::complete(given.collect(), rig, &legs);

        let slowest = gaits.iter().min_by(|one, other| one.speed.total_cmp(&other.speed));
        let stand_in = || Arc::new(Reel::standing(slowest.map(|gait| &*gait.reel), rig.connected(), &legs));
        let idle = of_kind(Kind::Idle).map_or_else(stand_in, |it| it.reel.clone());
        Self {
            idle_feet: legs.feet(rig.connected(), idle.first_pose()),
            air: Air::new([Kind::Jump, Kind::Fall, Kind::Land].map(of_kind), rig.connected()),
            kinds: kinds.collect(),
            rig: rig.clone(),
            legs,
            idle,
            gaits,
        }
    }

    /// What each offer was taken for.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// Those that a gait passes on the way `from` one phase `to` the next.
    pub(crate) fn gait_markers(&self, pace: &Pace, from: Phase, to: Phase) -> impl Iterator<Item = &Marker> {
        let gait = pace.leading_gait().map(|gait| &self.gaits[gait]);
        gait.into_iter().flat_map(move |gait| gait.reel.markers_between(gait.time_at(from), gait.time_at(to)))
    }
}
