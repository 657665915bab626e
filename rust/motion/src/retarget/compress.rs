//! The third stage: from a pose for every frame to the fewest keys.

use super::accuracy::Accuracy;
use super::options::Options;
use super::reduce;
use super::solve::Solution;
use crate::{Clip, Error, Repair, Warning, invariants};

/// A clip on the target rig, and what was learnt while making it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Retargeted {
    /// Every bone has a rotation track, so that none keeps the pose of the clip before.
    pub clip: Clip,
    pub accuracy: Accuracy,
    pub repairs: Vec<Repair>,
    pub warnings: Vec<Warning>,
}

/// Of the `options`, only the key error counts here.
pub fn compress(solution: &Solution, options: &Options) -> Result<Retargeted, Error> {
    options.check(f32::INFINITY)?;
    let Solution { target, name, motion, frame_rate, info, accuracy, repairs, warnings } = solution;
    let tracks = reduce::to_tracks(target, motion, options.max_error);
    // A body that is flat or folded to nothing leaves some step without an answer.
    if let Some(track) = tracks.iter().find(|track| !track.is_finite()) {
        return Err(Error::Unsolvable(target.skeleton().bones()[track.bone].name.clone()));
    }
    let clip = Clip { info: info.clone(), ..Clip::new(name, motion.duration(), *frame_rate, tracks) };
    debug_assert_eq!(invariants::check_on_rig(&clip, target, options.max_error), Ok(()));
    Ok(Retargeted { clip, accuracy: *accuracy, repairs: repairs.clone(), warnings: warnings.clone() })
}
