//! Why layers cannot be baked.

use understudy_motion::limits;

/// The fastest that a layer may play, either way. Even then a second's clip has a frame to each lap.
pub(super) const MOST_SPEED: f32 = 100.0;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there are {0} layers, outside 1 to {max}. Correct that option", max = limits::LAYERS)]
    LayerCount(usize),
    #[error("the duration is {0} s, outside 0 to {max}. Correct that option", max = limits::DURATION)]
    Duration(f32),
    #[error("a layer's weight is {0}, outside 0 to 1. Correct that option")]
    Weight(f32),
    #[error("a layer's speed is {0}, outside -{MOST_SPEED} to {MOST_SPEED}. Correct that option")]
    Speed(f32),
    #[error("a layer's offset is {0} s, past {max} s. Correct that option", max = limits::DURATION)]
    Offset(f32),
    #[error(
        "the mask \"{0}\" is not upper, lower, full, head, arms, hands, fingers, one side's such as left_arm or \
         right_leg, or a list of bones. Correct that option"
    )]
    UnknownMask(String),
    #[error("that mask needs a humanoid skeleton; list the bones instead. Correct that option")]
    MaskNeedsHumanoid,
    #[error("the mask lists \"{0}\", which is no bone of the skeleton. Correct that option")]
    UnknownBone(String),
    #[error(transparent)]
    Motion(#[from] understudy_motion::Error),
}
