//! The third stage: from a pose for every frame to the fewest keys, which are then checked.

use super::check::Comparison;
use super::options::Options;
use super::reduce;
use super::solve::Solution;
use crate::joints::{self, Joints};
use crate::{Clip, Error, Flaw, Repair, Side, Warning, invariants};

/// Leg lengths. A user who allows keys to be further off than this has asked for a rough clip, and it is not checked.
const ROUGH: f32 = 0.05;

/// A clip on the target rig, and what was learnt while making it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Retargeted {
    /// Every bone has a rotation track, so that none keeps the pose of the clip before.
    pub clip: Clip,
    pub accuracy: Accuracy,
    pub repairs: Vec<Repair>,
    pub warnings: Vec<Warning>,
    /// The source's blend shapes, eyes and jaw that show something, and for which the target has no like.
    pub unplaced: Vec<String>,
    /// False for a swim or a climb.
    pub has_floor: bool,
    /// Whether a segment has a loop mode of its own, which nothing should then overrule.
    pub has_own_loop_mode: bool,
}

/// How faithful a clip's final keys are to its source.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The mean angle between the target's limb bones and the lines between the source's joints, in degrees. Holding
    /// contacts adds to it.
    pub limb_error: f32,
    /// The furthest that a planted foot drifts from the source's in one stance, in metres, with the travel put back.
    pub foot_slide: f32,
}

/// Of the `options`, only the key error counts here.
pub fn compress(solution: &Solution, options: &Options) -> Result<Retargeted, Error> {
    match with_flaw(solution, options)? {
        (made, Some(flaw)) => Err(Error::Flawed { clip: made.clip.name, flaw }),
        (made, None) => Ok(made),
    }
}

/// The clip, whatever its check finds.
pub(super) fn with_flaw(solution: &Solution, options: &Options) -> Result<(Retargeted, Option<Flaw>), Error> {
    options.check(f32::INFINITY)?;
    let Solution { analysis, target, motion, info, warnings, .. } = solution;
    let mut tracks = reduce::to_tracks(target, motion, options.max_error);
    tracks.truncate(target.own_bone_count());
    // A body that is flat or folded to nothing leaves some step without an answer.
    if let Some(track) = tracks.iter().find(|track| !track.is_finite()) {
        return Err(Error::Unsolvable(target.skeleton().bones()[track.bone].name.clone()));
    }
    let expressions = solution.expressions.iter().map(reduce::expression).collect();
    let clip = Clip {
        info: info.clone(),
        expressions,
        ..Clip::new(&analysis.name, motion.duration(), analysis.frame_rate, tracks)
    };
    debug_assert_eq!(invariants::check_on_rig(&clip, target, options.max_error), Ok(()));

    let (comparison, foot_slide) = measure(solution, &clip);
    let flaw = comparison.check(&analysis.rig, target).err().filter(|_| options.max_error < ROUGH * target.leg_length);
    let warnings = warnings.iter().cloned().chain(comparison.warning(target)).collect();
    let accuracy = Accuracy { limb_error: comparison.mean_limb_error(), foot_slide };
    let (repairs, has_floor) = (analysis.repairs.clone(), analysis.contacts.has_floor);
    let unplaced = solution.unplaced.clone();
    Ok((Retargeted { clip, accuracy, repairs, warnings, unplaced, has_floor, has_own_loop_mode: false }, flaw))
}

/// Plays `clip`, and gives its joints beside the source's, and its foot slide.
fn measure<'a>(solution: &Solution<'a>, clip: &Clip) -> (Comparison<'a>, f32) {
    let Solution { analysis, target, motion, travel, .. } = solution;
    let rest = target.skeleton().world_matrices(&target.skeleton().rest_pose());
    let to_model = target.world_to_model();
    let soles_in_feet = Side::BOTH.map(|side| {
        let foot = target.leg(side).end;
        (foot, target.sole(side).map(|point| rest[foot].inverse().transform_point3(to_model.inverse().apply(point))))
    });
    let times = (0..motion.frame_count()).map(|frame| motion.time(frame));
    let seen = joints::play_body(target, clip, times, |frame, world| {
        let as_kept = travel.undoing(frame) * to_model;
        let soles = soles_in_feet.map(|(foot, sole)| sole.map(|it| as_kept.apply(world[foot].transform_point3(it))));
        (Joints::of(target, world).moved(to_model), soles)
    });
    let (frames, soles): (Vec<_>, Vec<_>) = seen.into_iter().unzip();
    (Comparison::new(&analysis.witness, frames), analysis.contacts.slide(&soles, target.leg_length))
}
