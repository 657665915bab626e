//! What was mended in a source on the way to a clip.

use std::fmt;

/// Each is made by one function, which returns it if it acted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Repair {
    /// The rest pose stood on another floor than the takes do.
    RestMovedToFloor { metres: f32 },
    /// The rest pose lay down, while the takes stand.
    RestStoodUp,
    /// The takes' body is this many times as large as the rest pose's.
    RestScaled { factor: f32 },
    /// Motion capture often opens with one frame of T-pose.
    OpeningTPoseCut { take: String },
    /// A travelling cycle ran on past its closing pose, and then jumped back to the start.
    OverrunCut { frames: usize },
    /// A travelling cycle had its last key back at the start.
    JumpBackRemoved,
    /// A loop closed a frame early, and held that pose.
    HeldFrameReleased,
    /// A loop's keys stopped a frame short of its length.
    ClosingFrameAdded,
    /// A loop ended off its first pose, by this mean over the main joints.
    LoopClosed { metres: f32 },
    /// A toe or a heel dipped into the floor, by up to this much.
    FeetLifted { metres: f32 },
}

impl fmt::Display for Repair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::RestMovedToFloor { metres } => {
                write!(out, "the rest pose was moved {metres:.2} m onto the takes' floor")
            }
            Self::RestStoodUp => write!(out, "the rest pose was stood up, as the takes are"),
            Self::RestScaled { factor } => write!(out, "the rest pose was scaled by {factor:.3}, to the takes' size"),
            Self::OpeningTPoseCut { take } => write!(out, "the T-pose that opens \"{take}\" was cut"),
            Self::OverrunCut { frames } => write!(out, "the cycle's overrun of {frames} frames was cut"),
            Self::JumpBackRemoved => write!(out, "the last frame's jump back to the start was removed"),
            Self::HeldFrameReleased => write!(out, "the held last frame was spread over the loop"),
            Self::ClosingFrameAdded => write!(out, "the loop's missing last frame was added"),
            Self::LoopClosed { metres } => write!(out, "a gap of {:.1} cm in the loop was closed", metres * 100.0),
            Self::FeetLifted { metres } => {
                write!(out, "feet were lifted up to {:.1} cm out of the floor", metres * 100.0)
            }
        }
    }
}
