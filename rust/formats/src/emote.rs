//! `*.emote.json`: an Emotecraft emote, on the block figure's skeleton.

use understudy_figure::{Emote, Pose};

use crate::{Document, Error, Header};

pub(crate) fn parse(bytes: &[u8]) -> Result<Document, Error> {
    let header = Header { format: "Emotecraft".into(), unit: Some(1.0 / Pose::BLOCK), up_axis: "-Y" };
    Ok(Document { header, source: Emote::parse(bytes)?.to_source() })
}
