//! What the user should know of a result.

use std::sync::Arc;

use understudy_figure::{Channel, Emote, Part};

use crate::Error;

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    #[error(
        "the fit is poor at ticks {}. Check that the skin is the one in the frames, and that nothing else is in them",
        as_runs(.0)
    )]
    PoorTicks(Vec<usize>),
    #[error(
        "the fit is poor at ticks {}, where the frames leave the {} in doubt. Add cameras, or give a skin with markings",
        as_runs(ticks),
        parts.iter().map(|part| part.name()).collect::<Vec<_>>().join(", ")
    )]
    InDoubt { ticks: Vec<usize>, parts: Vec<Part> },
    #[error("one camera cannot see these channels, so they are guessed: {}", by_part(.0))]
    Guessed(Vec<(Part, Channel)>),
    #[error(
        "the mod cannot send it to other players: it takes {bytes} bytes, and a packet has {}. {}",
        Emote::MAX_PACKET,
        tolerance.map_or("Fit fewer ticks".into(), |it| format!("A tolerance of {it} fits"))
    )]
    TooLargeToSend { bytes: usize, tolerance: Option<f32> },
    #[error("no icon was saved: {0}")]
    NoIcon(Arc<Error>),
    #[error("the measurement was not kept: {0}, or set the rig option to another file")]
    MeasurementNotKept(Arc<Error>),
}

/// Such as "body z; leftArm pitch, z".
fn by_part(channels: &[(Part, Channel)]) -> String {
    let of_part = |own: &[(Part, Channel)]| {
        format!("{} {}", own[0].0.name(), own.iter().map(|(_, channel)| channel.name()).collect::<Vec<_>>().join(", "))
    };
    channels.chunk_by(|one, next| one.0 == next.0).map(of_part).collect::<Vec<_>>().join("; ")
}

/// Such as "0 to 3, 7".
fn as_runs(ticks: &[usize]) -> String {
    let runs = ticks.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first} to {last}"),
        single => single[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}
