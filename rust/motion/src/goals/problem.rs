//! The goals and the joints that can serve them, laid out by frame before anything moves. Lengths are in leg lengths.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};

use super::Leeway;
use super::freedom::{Freedom, Joint, Mechanism, Movers, PosedJoint};
use super::goal::{Demand, Gap, Goal, Obstacle, Point};
use crate::body::PosedBody;
use crate::pose::{self, Frames};
use crate::{Hull, Rig};

/// How hard the solver tries.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub most_iterations: usize,
    /// Radians or leg lengths. It stops after a step this small, which leaves an error of about its square.
    pub settled: f32,
    /// The miss beyond which a goal yields.
    pub give: f32,
}

/// Limbs are close to linear over a small change, so a few iterations are enough.
const IN_THE_OPEN: Effort = Effort { most_iterations: 4, settled: 0.01, give: f32::INFINITY };
/// It takes more to find out which obstacles are in the way. Here `give` is in lengths of the arm.
const AMONG_OBSTACLES: Effort = Effort { most_iterations: 8, settled: 0.02, give: 0.25 };
/// The length of an adult's arm.
const USUAL_ARM: f32 = 0.65;

pub(super) struct Problem<'a> {
    pub rig: &'a Rig,
    pub leeway: &'a Leeway,
    goals: &'a [Goal<'a>],
    /// Those that carry some goal's point.
    pub movers: Vec<Mover>,
    /// In one frame.
    pub unknowns: usize,
    pub effort: Effort,
    /// What every goal's weight is multiplied by.
    pub weight_scale: f32,
    /// By bone. It is empty for those that no goal names.
    levers: Vec<Vec<Lever>>,
    /// All that the goals and the movers depend on, parents first.
    bones: Vec<usize>,
    has_body: bool,
}

pub(super) struct Mover {
    pub freedom: Freedom,
    mechanism: Mechanism,
    /// Among those of a frame.
    pub first_unknown: usize,
}

/// A part of one of [`Problem::movers`].
#[derive(Clone, Copy)]
pub(super) struct Lever {
    pub mover: usize,
    pub part: usize,
}

pub(super) struct Frame<'a> {
    /// By mover.
    pub joints: Vec<PosedJoint<'a>>,
    pub terms: Vec<Term<'a>>,
    /// None unless it is an obstacle.
    pub body: Option<PosedBody<'a>>,
}

/// A point in one frame, and all that moves it.
#[derive(Clone, Copy)]
pub(super) struct Handle<'a> {
    pub place: Vec3,
    pub levers: &'a [Lever],
}

/// A goal in one frame.
pub(super) enum Term<'a> {
    /// The point is to move by `shift` more than the origin does.
    Shift {
        point: Handle<'a>,
        origin: Option<Handle<'a>>,
        shift: Vec3,
        weight: Vec3,
    },
    Contact(Contact<'a>),
}

pub(super) struct Contact<'a> {
    pub centre: Handle<'a>,
    pub rotation: Quat,
    pub flesh: &'a Hull,
    pub obstacle: Obstacle,
    pub gap: Gap,
    /// Whether a larger gap will do.
    pub is_one_sided: bool,
}

impl<'a> Problem<'a> {
    /// None if nothing can move.
    pub(super) fn new(goals: &'a [Goal], rig: &'a Rig, leeway: &'a Leeway) -> Option<Self> {
        let skeleton = rig.skeleton();
        let points = goals.iter().flat_map(|goal| [Some(goal.point), goal.origin()]).flatten();
        let named: BTreeSet<usize> = points.map(|point| point.bone).collect();
        let (mut levers, mut needed) = (vec![Vec::new(); skeleton.bones().len()], named.clone());
        let (mut movers, mut unknowns) = (Vec::new(), 0);
        for freedom in leeway.movers.freedoms() {
            let Some(mechanism) = freedom.joint.on(rig) else { continue };
            let (parts, mut is_used) = (mechanism.parts(), false);
            for &bone in &named {
                let part = skeleton.lineage(bone).find_map(|bone| parts.iter().position(|&top| top == bone));
                levers[bone].extend(part.map(|part| Lever { mover: movers.len(), part }));
                is_used |= part.is_some();
            }
            if is_used {
                needed.extend(parts);
                let first_unknown = unknowns;
                unknowns += freedom.unknowns;
                movers.push(Mover { freedom, mechanism, first_unknown });
            }
        }
        let has_body =
            goals.iter().any(|goal| matches!(goal.obstacle(), Some(Obstacle::Body { .. } | Obstacle::Part(_))));
        needed.extend(rig.body.iter().filter(|_| has_body));
        let bones = needed.into_iter().flat_map(|bone| skeleton.lineage(bone)).collect::<BTreeSet<_>>();
        let bones = bones.into_iter().collect();

        let arm = rig.arm_length() / rig.leg_length;
        let has_obstacles = goals.iter().any(|goal| goal.obstacle().is_some());
        let effort =
            if has_obstacles { Effort { give: AMONG_OBSTACLES.give * arm, ..AMONG_OBSTACLES } } else { IN_THE_OPEN };
        // The legs are no measure for the upper body of a chibi.
        let (weight_scale, damping_scale) =
            if leeway.movers == Movers::Arms { (USUAL_ARM / arm, 1.0) } else { (1.0, (arm / USUAL_ARM).powi(2)) };
        movers.iter_mut().for_each(|mover| mover.freedom.damping *= damping_scale);
        let is_moved = !movers.is_empty();
        is_moved.then_some(Self { rig, leeway, goals, movers, unknowns, effort, weight_scale, levers, bones, has_body })
    }

    /// By frame, the goals that hold in it.
    pub(super) fn goals_by_frame(&self, frame_count: usize) -> Vec<Vec<u32>> {
        let mut lists = vec![Vec::new(); frame_count];
        for (index, goal) in (0..).zip(self.goals) {
            lists.iter_mut().take(goal.frames.end).skip(goal.frames.start).for_each(|list| list.push(index));
        }
        lists
    }

    pub(super) fn lay_out(&self, motion: &Frames, frames: &[usize], goals_by_frame: &[Vec<u32>]) -> Vec<Frame<'_>> {
        let (rig, mut model) = (self.rig, self.rig.rest_model.clone());
        let frame = |&frame: &usize| {
            pose::local_to_model_for(rig.skeleton(), &self.bones, motion.pose(frame), &mut model);
            let handle = |point: Point| Handle {
                place: model[point.bone].apply(point.offset) / rig.leg_length,
                levers: &self.levers[point.bone],
            };
            let term = |&index: &u32| {
                let goal = &self.goals[index as usize];
                let (point, origin) = (handle(goal.point), goal.origin().map(handle));
                let contact = |flesh, obstacle, gap, is_one_sided| {
                    let rotation = model[goal.point.bone].rotation;
                    Term::Contact(Contact { centre: point, rotation, flesh, obstacle, gap, is_one_sided })
                };
                Some(match &goal.demand {
                    Demand::At { places: list } | Demand::Apart { gaps: list, .. } => {
                        let wanted = list.get(frame - goal.frames.start)?;
                        let given = point.place - origin.map_or(Vec3::ZERO, |origin| origin.place);
                        Term::Shift {
                            point,
                            origin,
                            shift: wanted.value / rig.leg_length - given,
                            weight: wanted.weight,
                        }
                    }
                    &Demand::Outside { flesh, obstacle, weight } => {
                        contact(flesh, obstacle, Gap { distance: 0.0, weight }, true)
                    }
                    Demand::Against { flesh, obstacle, gaps } => {
                        contact(*flesh, *obstacle, *gaps.get(frame - goal.frames.start)?, false)
                    }
                })
            };
            let follows = |joint: Joint| match joint {
                Joint::Arm(side) => self.leeway.hands_follow[side as usize].get(frame).copied().unwrap_or(0.0),
                _ => 0.0,
            };
            let joints =
                self.movers.iter().map(|it| it.mechanism.posed(&model, rig.leg_length, follows(it.freedom.joint)));
            let mut terms = Vec::with_capacity(goals_by_frame[frame].len());
            terms.extend(goals_by_frame[frame].iter().filter_map(term));
            Frame {
                joints: joints.collect(),
                terms,
                body: self.has_body.then(|| rig.shape().posed(&model, self.leeway.bulk)),
            }
        };
        frames.iter().map(frame).collect()
    }
}
