//! A humanoid's clip as an emote.

use understudy_figure::{Lead, humanoid};
use understudy_motion::{Clip, LoopMode, Options, Rig, retarget};

use crate::finish::finish_poses;
use crate::{FinishOptions, Finished};

/// Any humanoid's `take` as an emote. It is made in place, and loops as [`FinishOptions::is_loop`] says or else as its
/// `name` and its ends suggest.
pub fn emote_from_clip(
    rig: &Rig,
    take: &Clip,
    name: &str,
    options: &FinishOptions,
) -> Result<Finished, understudy_motion::Error> {
    let mut retargeting = Options::default();
    retargeting.loop_mode =
        options.is_loop.map_or(LoopMode::Auto, |is_loop| if is_loop { LoopMode::Linear } else { LoopMode::None });
    // Block arms are too short and too far apart to meet, and its blocks pass through each other by design.
    (retargeting.hand_contacts, retargeting.body_contacts) = (false, false);
    let clip = retarget(rig, take, &Rig::new(humanoid::skeleton())?, name, &retargeting)?.clip;
    Ok(finish_poses(&humanoid::to_poses(&clip), clip.info.is_loop.then_some(Lead(0)), false, options))
}
