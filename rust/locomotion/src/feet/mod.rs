//! Where the feet go, and the legs that take them there.
//!
//! A [`Strider`] moves them through a gait, and a [`Holder`] keeps them to any other pose. Either says where each
//! [`Foot`] is, and [`Legs`] reach for that.

mod foot;
mod footing;
mod holder;
mod legs;
mod placement;
mod strider;

pub(crate) use foot::{Foot, least_lift};
pub use footing::Hit;
pub(crate) use holder::Holder;
pub(crate) use legs::{Legs, Stand};
pub use placement::Placement;
pub(crate) use strider::Strider;
use understudy_motion::smoothstep;

/// Where an [`Animator`](crate::Animator) has put the feet on the flat floor, and what they are doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plans(pub(crate) [(Foot, FootPlan); 2]);

impl Plans {
    /// Whether neither foot has any business with the ground, as in a jump.
    pub fn are_free(&self) -> bool {
        self.0.iter().all(|(_, plan)| plan.is_free())
    }
}

/// What a foot is doing, and so which ground it needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FootPlan(Plan);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Plan {
    Planted,
    /// `progress` is the share of the step's time that has passed, and `along` that of its way.
    Stepping {
        landing: Foot,
        progress: f32,
        along: f32,
    },
    /// It goes as its clip does.
    Free,
}

impl FootPlan {
    pub(crate) fn is_free(self) -> bool {
        self.0 == Plan::Free
    }

    pub(crate) fn is_planted(self) -> bool {
        self.0 == Plan::Planted
    }

    /// From 0 to 1: how far the hips must sink, if they would keep the `foot` from its place.
    pub(crate) fn bearing(self, foot: Foot, leg_length: f32) -> f32 {
        match self.0 {
            Plan::Planted => 1.0,
            Plan::Stepping { progress, .. } => smoothstep(0.15, 0.0, progress) + smoothstep(0.45, 0.95, progress),
            Plan::Free => smoothstep(0.15, 0.03, foot.base.y / leg_length),
        }
    }
}
