//! Emotes, on the block figure's skeleton.

use understudy_figure::{Emote, Pose, TICK, humanoid};
use understudy_motion::limits;

use crate::{Document, Error, Header};

pub(crate) fn parse(bytes: &[u8]) -> Result<Document, Error> {
    let header = Header { format: "Emotecraft".into(), unit: Some(1.0 / Pose::BLOCK), up_axis: "-Y" };
    let emotes = Emote::parse_all(bytes)?;
    // Each tick becomes two poses of every bone, however few keys there are.
    let seconds = emotes.iter().map(|emote| emote.main_ticks().end as f32 * TICK).sum::<f32>() - TICK;
    limits::frame_count(seconds, 2.0 / TICK, 1)?;
    Ok(Document { header, source: humanoid::to_source(&emotes) })
}
