//! The first stage: all that can be learnt from the source alone.

use super::options::Options;
use super::source_root::SourceRoot;
use super::witness::Witness;
use super::{climb, ends, loop_detection, looping, smooth};
use crate::contacts::Contacts;
use crate::pose::{Frames, PackedFrames};
use crate::{Clip, Error, Expression, Repair, Rig};

/// Seconds. More than this takes the swing out of a run, and leaves only the first frame as the source has it.
const HEAVY_SMOOTHING: f32 = 0.1;

/// A take that has been sampled, mended and searched for contacts. Keep it to solve for several targets, or drop it to
/// save memory: it holds a pose for every frame.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// The clip's. Changing it has no effect on what was found.
    pub name: String,
    /// The source as the solver sees it: with limbs that hang together, and mirrored if the motion is.
    pub(super) rig: Rig,
    pub(super) motion: PackedFrames,
    /// With a key on each frame.
    pub(super) expressions: Vec<Expression>,
    pub(super) frame_rate: f32,
    pub(super) is_mirrored: bool,
    pub(super) is_loop: bool,
    pub(super) contacts: Contacts,
    /// None if the file keeps no travel or turning on a root of its own.
    pub(super) root: Option<SourceRoot>,
    pub(super) witness: Witness,
    pub(super) repairs: Vec<Repair>,
}

impl Analysis {
    pub fn is_loop(&self) -> bool {
        self.is_loop
    }

    /// In the order in which they were made.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }
}

/// `take` is keyed on `source`. Of the `options`, the trims, frame rate, mirror, loop mode and smoothing count here.
/// With the automatic loop mode, `name` has a say in whether it loops.
pub fn analyse(source: &Rig, take: &Clip, name: &str, options: &Options) -> Result<Analysis, Error> {
    options.check(take.duration)?;
    let frame_rate = options.frame_rate.unwrap_or(take.frame_rate);
    let duration = (take.duration - options.trim_start - options.trim_end).max(1.0 / frame_rate.max(take.frame_rate));
    let seconds = options.trim_start..options.trim_start + duration;
    let mut motion = source.sample_local_poses(take, seconds, frame_rate)?;
    motion.poses_mut().for_each(|pose| source.to_connected(pose));
    let rig = if options.mirror { source.connected().mirrored() } else { source.connected().clone() };
    if options.mirror {
        motion.poses_mut().flat_map(|pose| pose.iter_mut()).for_each(|bone| *bone = bone.mirrored());
    }

    let mut repairs = Vec::from_iter(ends::mend_jump_back(&rig, &mut motion));
    let has_jumped_back = !repairs.is_empty();
    let is_loop = loop_detection::is_loop(&rig, &motion, [name, &take.name], options.loop_mode);
    if is_loop {
        let mended = ends::release_held_frame(&rig, &mut motion);
        repairs.extend(mended.or_else(|| ends::add_closing_frame(&rig, &mut motion)));
        repairs.extend(looping::close(&rig, &mut motion));
    }
    smooth::smooth(&mut motion, options.smoothing, is_loop);

    // A loop that turns ends with its feet going another way, so its contacts do not carry over the seam.
    let is_cyclic = is_loop && looping::turn(&rig, &motion) == 0.0;
    let contacts = Contacts::find(&rig, &motion, is_cyclic, climb::climbs(&rig, &motion, is_loop), &mut repairs);

    let times = (0..motion.frame_count()).map(|frame| options.trim_start + motion.time(frame));
    let expressions = take.expressions.iter().map(|it| sampled(it, &motion, options.trim_start, is_loop)).collect();
    let mut witness = Witness::new(source, take, times.clone(), options.mirror);
    witness.unaltered =
        if options.smoothing > HEAVY_SMOOTHING { 1 } else { looping::unaltered_frames(&rig, &motion, &repairs) };
    // The file's root knows nothing of a mended end, and a loop is best served by a steady path in any case.
    let root = if is_loop || has_jumped_back { None } else { SourceRoot::find(source, take, times, options.mirror) };
    let (name, is_mirrored, motion) = (name.into(), options.mirror, PackedFrames::of(&motion));
    Ok(Analysis { name, rig, motion, expressions, frame_rate, is_mirrored, is_loop, contacts, root, witness, repairs })
}

fn sampled(expression: &Expression, motion: &Frames, start: f32, is_loop: bool) -> Expression {
    let at = |time: f32| expression.weights.sample(start + time).unwrap_or(0.0);
    let gap = if is_loop { at(0.0) - at(motion.duration()) } else { 0.0 };
    let times = (0..motion.frame_count()).map(|frame| motion.time(frame));
    expression.with_weights(times.map(|time| (time, at(time) + gap * looping::blend_share(motion, time))).collect())
}
