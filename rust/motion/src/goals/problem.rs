//! The goals and the joints that can serve them, laid out by frame before anything moves. Lengths are in leg lengths.

use std::collections::BTreeSet;

use glam::Vec3;

use super::freedom::{FREEDOMS, Freedom, Part, PosedJoint};
use super::goal::{Demand, Goal, Obstacle, Point};
use crate::Rig;
use crate::pose::{self, Frames};

pub(super) struct Problem {
    /// Those that carry some goal's point.
    pub freedoms: Vec<&'static Freedom>,
    /// By goal.
    pub levers: Vec<Vec<Lever>>,
    pub frames: Vec<Frame>,
    pub leg_length: f32,
}

/// A freedom that moves a goal's point, or its origin, or both.
pub(super) struct Lever {
    /// An index into [`Problem::freedoms`].
    pub freedom: usize,
    /// What the point and the origin are on.
    pub parts: [Option<Part>; 2],
}

pub(super) struct Frame {
    /// By freedom.
    pub joints: Vec<PosedJoint>,
    pub terms: Vec<Term>,
}

/// A goal in one frame.
pub(super) struct Term {
    pub goal: usize,
    /// Where the point and the origin are.
    pub places: [Vec3; 2],
    pub ask: Ask,
}

pub(super) enum Ask {
    /// The point is to move by this much more than the origin does.
    Shift {
        shift: Vec3,
        weight: Vec3,
    },
    Avoid {
        obstacle: Obstacle,
        weight: f32,
    },
}

impl Problem {
    /// None if nothing can move.
    pub(super) fn new(goals: &[Goal], rig: &Rig, motion: &Frames) -> Option<Self> {
        let skeleton = rig.skeleton();
        let points = |goal: &Goal| [Some(goal.point), goal.origin()];
        let mut freedoms = Vec::new();
        let mut levers: Vec<Vec<Lever>> = goals.iter().map(|_| Vec::new()).collect();
        let mut needed: BTreeSet<usize> = goals.iter().flat_map(points).flatten().map(|point| point.bone).collect();
        for freedom in FREEDOMS {
            let (tops, index) = (freedom.joint.parts(rig), freedoms.len());
            let part_of = |point: Option<Point>| {
                skeleton.lineage(point?.bone).find_map(|bone| tops.iter().find(|top| top.0 == bone)).map(|top| top.1)
            };
            let mut is_used = false;
            for (goal, levers) in goals.iter().zip(&mut levers) {
                let parts = points(goal).map(part_of);
                if parts != [None; 2] {
                    levers.push(Lever { freedom: index, parts });
                    is_used = true;
                }
            }
            if is_used {
                freedoms.push(freedom);
                needed.extend(tops.iter().map(|top| top.0));
            }
        }
        if freedoms.is_empty() {
            return None;
        }
        let bones: BTreeSet<usize> = needed.into_iter().flat_map(|bone| skeleton.lineage(bone)).collect();
        let frames = lay_out(goals, &freedoms, &Vec::from_iter(bones), rig, motion);
        Some(Self { freedoms, levers, frames, leg_length: rig.leg_length })
    }
}

/// `bones` are all that the goals and the freedoms depend on, parents first.
fn lay_out(goals: &[Goal], freedoms: &[&Freedom], bones: &[usize], rig: &Rig, motion: &Frames) -> Vec<Frame> {
    let mut goals_by_frame = vec![Vec::new(); motion.frame_count()];
    for (index, goal) in goals.iter().enumerate() {
        goals_by_frame.iter_mut().take(goal.frames.end).skip(goal.frames.start).for_each(|list| list.push(index));
    }
    let posers: Vec<_> = freedoms.iter().map(|freedom| freedom.joint.poser(rig)).collect();
    let mut model = rig.rest_model.clone();
    let frame = |(frame, (local, active)): (usize, (_, Vec<usize>))| {
        pose::local_to_model_for(rig.skeleton(), bones, local, &mut model);
        let place = |point: Point| model[point.bone].apply(point.offset);
        let term = |index: usize| {
            let goal = &goals[index];
            let places = [place(goal.point), goal.origin().map_or(Vec3::ZERO, place)];
            let ask = match &goal.demand {
                Demand::At { places: list } | Demand::Apart { gaps: list, .. } => {
                    let wanted = list.get(frame - goal.frames.start)?;
                    Ask::Shift {
                        shift: (wanted.value - (places[0] - places[1])) / rig.leg_length,
                        weight: wanted.weight,
                    }
                }
                &Demand::Outside { obstacle, weight } => Ask::Avoid { obstacle, weight },
            };
            Some(Term { goal: index, places: places.map(|place| place / rig.leg_length), ask })
        };
        Frame {
            joints: posers.iter().map(|poser| poser(&model)).collect(),
            terms: active.into_iter().filter_map(term).collect(),
        }
    };
    motion.poses().zip(goals_by_frame).enumerate().map(frame).collect()
}
