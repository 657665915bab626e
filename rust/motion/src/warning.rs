//! What was guessed or left undone, for the user to check.

use std::fmt;

use crate::{Error, limits};

/// Each message gives the cause and, where there is one, the remedy; callers add the file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The range that a take declares was taken for a leftover, and all of its keys were read.
    TakeRangeIgnored {
        take: String,
        declared_milliseconds: u32,
        keyed_milliseconds: u32,
    },
    /// The range that a take declares was believed, though most of its keys lie outside it.
    KeysOutsideTake {
        take: String,
        declared_milliseconds: u32,
        keyed_milliseconds: u32,
    },
    LandmarksTurnedOver,
    /// Seconds of a video that has cuts.
    LongestShot {
        from: f32,
        to: f32,
    },
    /// The seconds of a video's clip in which the person is seen.
    OutOfPicture {
        from: f32,
        to: f32,
    },
    SeveralPeople,
    LegsOutOfPicture,
    CameraMoves,
    /// The clip's name.
    NoCycle(String),
    /// A required role rests on the skeleton's shape alone.
    RolesFromShape,
    /// The shape allows another reading that is nearly as good.
    RolesGuessed,
    RestInferred,
    /// Root motion was asked for on a target that cannot carry it.
    NoRootBone,
    NoPropBone {
        source: String,
        target: String,
    },
    /// The source's blend shapes for which the target has no like.
    ShapesUnplaced(Vec<String>),
    /// The hips are at about this height, and never near the floor.
    OffTheFloor {
        metres: f32,
    },
    /// With those contacts, the clip of this name failed its check.
    HandsNotHeld(String),
    FeetNotHeld(String),
    /// One take of several gave no clip.
    TakeRefused {
        clip: String,
        cause: Box<Error>,
    },
    /// Another humanoid than the first gave no rig.
    FigureRefused(Box<Error>),
    TooManyFigures,
    /// The target rests in a pose, such as a fighter's.
    StanceUndone,
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TakeRangeIgnored { take, declared_milliseconds, keyed_milliseconds } => write!(
                out,
                "the take \"{take}\" declares {:.2} s, but its keys move for {:.2} s, so all of them were read. If that \
                 is too much, trim the clip",
                f64::from(*declared_milliseconds) / 1e3,
                f64::from(*keyed_milliseconds) / 1e3
            ),
            Self::KeysOutsideTake { take, declared_milliseconds, keyed_milliseconds } => write!(
                out,
                "the take \"{take}\" declares {:.2} s, so the rest of its {:.2} s of keys was left out. To \
                 have it all, export it again with the whole range",
                f64::from(*declared_milliseconds) / 1e3,
                f64::from(*keyed_milliseconds) / 1e3
            ),
            Self::LandmarksTurnedOver => out.write_str(
                "its landmarks are upside down throughout, so they were read with Y up. Write MediaPipe's numbers \
                 unchanged, with Y down",
            ),
            Self::LongestShot { from, to } => write!(
                out,
                "the video has cuts, or loses the person for another, so the clip is its longest shot, from {from:.1} s to \
                 {to:.1} s. For the others, save each as a video of its own"
            ),
            Self::OutOfPicture { from, to } => write!(
                out,
                "the person is in the picture only from {from:.1} s to {to:.1} s, and holds a pose for the rest. Trim that off"
            ),
            Self::SeveralPeople => out.write_str(
                "several people are in the video, so the clip follows the one who is largest at first. For another, crop it",
            ),
            Self::LegsOutOfPicture => out.write_str(
                "the feet are mostly out of the picture, so the legs only stand. For travel and jumps, film the whole body",
            ),
            Self::CameraMoves => out.write_str(
                "the camera moves, so travel is guessed from the steps, and jumps stay on the floor. Film from a stand",
            ),
            Self::NoCycle(clip) => {
                write!(out, "nothing in \"{clip}\" repeats, so all of it is the loop. Record two cycles or more")
            }
            Self::RolesFromShape => out.write_str(
                "its bones were given their roles from its shape, as their names say little. Check the bone map",
            ),
            Self::RolesGuessed => {
                out.write_str("its bones were given their roles from its shape, which leaves doubt. Check the bone map")
            }
            Self::RestInferred => out.write_str(
                "it holds no rest pose, so one was worked out from the motion. For a truer posture, put the character's \
                 model file beside it, or name that as the reference file",
            ),
            Self::NoRootBone => out.write_str("the target rig has no root bone on the floor, so travel stays on the hips"),
            Self::OffTheFloor { metres } => write!(
                out,
                "its hips stay at a height of about {metres:.1} m, and never come near the floor. Unless it swims, \
                 hangs or flies, export it again with the hips' position"
            ),
            Self::HandsNotHeld(clip) => write!(out, "the hands of \"{clip}\" are not held, since that bent it out of shape"),
            Self::FeetNotHeld(clip) => write!(out, "the feet of \"{clip}\" are not held, since that bent it out of shape"),
            Self::TakeRefused { clip, cause } => write!(out, "\"{clip}\" is left out, because {cause}"),
            Self::FigureRefused(cause) => write!(out, "one of its figures is left out, because {cause}"),
            Self::TooManyFigures => {
                write!(out, "only {} of its figures are read. Export the others in another file", limits::FIGURES)
            }
            Self::StanceUndone => out.write_str(
                "it rests in a stance, so a neutral pose was worked out. For a truer posture, export it in a T-pose",
            ),
            Self::ShapesUnplaced(shapes) => {
                write!(out, "the character has no blend shape like {}. Give it those names", shapes.join(", "))
            }
            Self::NoPropBone { source, target } => {
                write!(out, "it has no prop bone \"{source}\", so \"{target}\" stays at rest")
            }
        }
    }
}
