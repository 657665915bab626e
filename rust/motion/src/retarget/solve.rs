//! The second stage: the analysed motion, on one target.

use super::analyse::Analysis;
use super::options::{Options, RootMotion};
use super::props::Prop;
use super::transfer::Transfer;
use super::travel::Travel;
use super::{looping, twist};
use crate::contacts::Touches;
use crate::pose::Frames;
use crate::{ClipInfo, Error, Expression, Rig, Warning, face, limits};

/// A pose of the target for every frame, and what was learnt while solving them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution<'a> {
    pub analysis: &'a Analysis,
    pub target: &'a Rig,
    pub motion: Frames,
    pub expressions: Vec<Expression>,
    /// See [`super::Retargeted::unplaced`].
    pub unplaced: Vec<String>,
    pub info: ClipInfo,
    pub warnings: Vec<Warning>,
    pub(super) travel: Travel,
}

/// Of the `options`, the root motion, the contacts and the props count here.
pub fn solve<'a>(analysis: &'a Analysis, target: &'a Rig, options: &Options) -> Result<Solution<'a>, Error> {
    let &Analysis { ref contacts, frame_rate, is_loop, .. } = analysis;
    limits::frame_count(analysis.motion.duration(), frame_rate, target.skeleton().bones().len())?;
    let rig = target.connected();
    let mut warnings = Vec::new();

    let mut motion = Transfer::new(&analysis.rig, rig).apply(&analysis.motion, contacts.climbs);
    if options.body_contacts {
        contacts.hold_with_skin(&Touches::find(&analysis.rig, &analysis.motion, contacts), rig, &mut motion, options);
    } else {
        contacts.hold(rig, &mut motion, options);
    }
    let shapes = target.blend_shapes.iter().map(String::as_str);
    let (expressions, mut unplaced) = face::place_expressions(&analysis.expressions, shapes, analysis.is_mirrored);
    // Nothing is amiss where a character has no face at all.
    if !unplaced.is_empty() && !target.blend_shapes.is_empty() {
        warnings.push(Warning::ShapesUnplaced(unplaced.clone()));
    }
    unplaced.extend(face::carry_bones(&analysis.rig, &analysis.motion, rig, &mut motion));
    if is_loop {
        looping::close(rig, &mut motion);
    }
    twist::share_roll(rig, &mut motion);

    let mut root_motion = options.root_motion;
    if root_motion == RootMotion::RootBone && rig.root().is_none() {
        warnings.push(Warning::NoRootBone);
        root_motion = RootMotion::Keep;
    }
    let travel = Travel::find(rig, &motion, analysis, root_motion);
    travel.apply(rig, &mut motion);
    if is_loop {
        looping::repeat_first_frame(rig, &mut motion, root_motion);
    }

    for (from, to) in &options.props {
        match Prop::new(analysis, from, rig, to)? {
            Some(prop) => prop.attach(rig, &mut motion),
            None => warnings.push(Warning::NoPropBone { source: from.clone(), target: to.clone() }),
        }
    }

    let info = ClipInfo {
        is_loop,
        root_motion,
        velocity: rig.model_to_world() * travel.removed_velocity,
        stride_velocity: rig.model_to_world() * travel.stride_velocity,
        footfalls: contacts.footfalls(),
        stances: contacts.stances(),
        ..ClipInfo::default()
    };
    motion.poses_mut().for_each(|pose| target.to_real(pose));
    Ok(Solution { analysis, target, motion, expressions, unplaced, info, warnings, travel })
}
