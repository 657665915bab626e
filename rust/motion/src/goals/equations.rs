//! The goals of one frame as linear equations, near the changes so far. Lengths are in leg lengths.

use glam::{Quat, Vec3, Vec4};

use super::carried::Carried;
use super::goal::Obstacle;
use super::problem::{Contact, Frame, Handle, Lever, Problem, Term};
use crate::Region;
use crate::body::Surface;
use crate::least_squares::Banded;

/// Flesh that was pushed out is held while it is within this of the obstacle. Letting go of all that has just cleared
/// it would drop the limb back in.
const HOLD: f32 = 0.004;
/// Beyond a shallow depth, the way out leans sideways by this tangent for each leg length.
const SHALLOW: f32 = 0.03;
const SIDEWAYS: f32 = 1.6;
/// Flesh that only grazes takes no detour, and none leans by more than this tangent.
const GRAZING: f32 = 0.01;
const WIDEST_DETOUR: f32 = 2.0;

/// What is known of a contact from the iterations before.
#[derive(Clone, Copy, Default)]
pub(super) struct Memory {
    /// Its centre can go `slack` from `place` before it has to be looked at again. Both are in metres.
    place: Vec3,
    slack: f32,
    /// A bit for each solid, or for the floor, that it was pushed out of.
    pushed: u8,
    /// The last two corners of its hull that were lowest. Lifting one alone would rock it onto the other.
    corners: [Option<Vec3>; 2],
}

/// Its buffers serve one frame after another.
pub(super) struct Equations<'a> {
    problem: &'a Problem<'a>,
    /// By mover and part, worked out when it is first needed.
    carried: Vec<[Option<Carried>; 4]>,
    /// By unknown of the frame, its value so far.
    values: Vec<f32>,
    row: Vec<(usize, f32)>,
    /// How many were made in all.
    pub count: usize,
    /// In the last iterations, what the floor has pushed is held however far it has cleared it. Nothing would be left
    /// to catch it if it dropped back in.
    pub is_finishing: bool,
}

/// A frame with its changes so far, and where its equations go.
struct Moment<'a> {
    frame: &'a Frame<'a>,
    changes: &'a [Vec4],
    system: &'a mut Banded,
    first_unknown: usize,
}

impl<'a> Equations<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            carried: vec![[None; 4]; problem.movers.len()],
            values: Vec::new(),
            row: Vec::new(),
            count: 0,
            is_finishing: false,
        }
    }

    /// `changes` are by mover, and `memories` by term.
    pub(super) fn add(
        &mut self,
        system: &mut Banded,
        first_unknown: usize,
        frame: &Frame,
        changes: &[Vec4],
        memories: &mut [Memory],
    ) {
        self.carried.iter_mut().flatten().for_each(|part| *part = None);
        self.values.clear();
        for (mover, change) in self.problem.movers.iter().zip(changes) {
            self.values.extend(&change.as_ref()[..mover.freedom.unknowns]);
        }
        let moment = &mut Moment { frame, changes, system, first_unknown };
        for (term, memory) in frame.terms.iter().zip(memories) {
            match term {
                &Term::Shift { point, origin, shift, weight } => self.add_shift(moment, point, origin, shift, weight),
                Term::Contact(contact) => self.add_contact(moment, contact, memory),
            }
        }
    }

    fn add_shift(&mut self, moment: &mut Moment, point: Handle, origin: Option<Handle>, shift: Vec3, weight: Vec3) {
        let missing = shift - self.follow(moment, point).0 + origin.map_or(Vec3::ZERO, |it| self.follow(moment, it).0);
        let yielding = self.yielding((missing * weight).length() / weight.max_element());
        for axis in (0..3).filter(|&axis| weight[axis] > 0.0) {
            self.add_slopes(moment, point, Vec3::ZERO, Vec3::AXES[axis]);
            origin.inspect(|&origin| self.add_slopes(moment, origin, Vec3::ZERO, -Vec3::AXES[axis]));
            self.ask(moment, missing[axis], weight[axis] * yielding);
        }
    }

    fn add_contact(&mut self, moment: &mut Moment, contact: &Contact, memory: &mut Memory) {
        let &Contact { centre, flesh, obstacle, gap: wanted, is_one_sided, .. } = contact;
        let (metres, (shift, turn)) = (self.problem.rig.leg_length, self.follow(moment, centre));
        let place = (centre.place + shift) * metres;
        if place.distance_squared(memory.place) < memory.slack.powi(2) {
            return;
        }
        let is_on_floor = is_one_sided && matches!(obstacle, Obstacle::Floor { .. });
        let stays_held = is_on_floor && self.is_finishing && memory.pushed != 0;
        let (rotation, within) =
            (turn * contact.rotation, if is_one_sided && !stays_held { flesh.reach + HOLD * metres } else { f32::MAX });
        let (pushed, mut slack) = (std::mem::take(&mut memory.pushed), f32::MAX);
        for (index, surface) in surfaces(moment.frame, obstacle, place, within).enumerate() {
            let height = surface.map_or_else(|at_least| at_least, |surface| surface.height);
            slack = slack.min(height - within);
            let Some(Surface { height, way_out }) = surface.ok().filter(|_| height < within) else { continue };
            let nearest = flesh.furthest(rotation.conjugate() * -way_out);
            if memory.corners[0] != Some(nearest) {
                memory.corners = [Some(nearest), memory.corners[0]];
            }
            for corner in memory.corners.into_iter().take(1 + usize::from(is_on_floor)).flatten() {
                let corner = rotation * corner;
                let missing = (wanted.distance - height - corner.dot(way_out)) / metres;
                let is_held = pushed & 1 << index != 0 && (missing > -HOLD || stays_held);
                if !is_one_sided || missing > 0.0 || is_held {
                    memory.pushed |= 1 << index;
                    let push = way_out + self.leaning(moment, obstacle, index, place, missing);
                    self.add_slopes(moment, centre, corner / metres, push.normalize_or(way_out));
                    match is_one_sided {
                        true => self.ask(moment, missing.max(0.0), wanted.weight),
                        false => self.ask(moment, missing, wanted.weight * self.yielding(missing.abs())),
                    }
                }
            }
        }
        (memory.place, memory.slack) = (place, slack.max(0.0));
    }

    /// What to add to the way out of a `solid` for flesh at `place` that is so `deep` in it. From the depths of a large
    /// trunk or head, the nearest way may lead an arm round the far side, and its own side is the natural one.
    fn leaning(&self, moment: &Moment, obstacle: Obstacle, solid: usize, place: Vec3, deep: f32) -> Vec3 {
        let (Obstacle::Body { side }, Some(body)) = (obstacle, &moment.frame.body) else { return Vec3::ZERO };
        let deep = deep * self.problem.weight_scale;
        let detour = (self.problem.leeway.detour * (deep - GRAZING)).clamp(0.0, WIDEST_DETOUR);
        match Region::SOLIDS[solid] {
            Region::Trunk | Region::Head => body.left() * side.sign() * (SIDEWAYS * (deep - SHALLOW).max(0.0) + detour),
            _ => (body.chest() - place).normalize_or_zero() * detour,
        }
    }

    /// Huber's weight: a goal that is far out of reach pulls no harder than one that is a little out of it.
    fn yielding(&self, miss: f32) -> f32 {
        let give = self.problem.effort.give;
        if miss > give { (give / miss).sqrt() } else { 1.0 }
    }

    fn carried(&mut self, moment: &Moment, Lever { mover, part }: Lever) -> &Carried {
        self.carried[mover][part].get_or_insert_with(|| moment.frame.joints[mover].carries(part, moment.changes[mover]))
    }

    /// How far the changes so far have shifted a point, and turned its bone.
    fn follow(&mut self, moment: &Moment, handle: Handle) -> (Vec3, Quat) {
        let (mut shift, mut turn) = (Vec3::ZERO, Quat::IDENTITY);
        for &lever in handle.levers.iter().filter(|lever| moment.changes[lever.mover] != Vec4::ZERO) {
            let carried = self.carried(moment, lever);
            shift += carried.shift_of(handle.place);
            turn = carried.turn * turn;
        }
        (shift, turn)
    }

    /// Adds to the row how each unknown moves the point at `offset` from the handle along `direction`.
    fn add_slopes(&mut self, moment: &Moment, handle: Handle, offset: Vec3, direction: Vec3) {
        for &lever in handle.levers {
            let carried = self.carried(moment, lever);
            let slopes = carried.slopes(carried.arm_to(handle.place) + offset, direction);
            let mover = &self.problem.movers[lever.mover];
            let own = (mover.first_unknown..).zip(slopes).take(mover.freedom.unknowns);
            self.row.extend(own.filter(|entry| entry.1 != 0.0));
        }
    }

    /// Asks for the row's point to go `further` than it has so far, and starts a new row.
    fn ask(&mut self, moment: &mut Moment, further: f32, weight: f32) {
        let so_far: f32 = self.row.iter().map(|&(unknown, slope)| slope * self.values[unknown]).sum();
        self.row.iter_mut().for_each(|entry| entry.0 += moment.first_unknown);
        moment.system.add(&self.row, so_far + further, weight * self.problem.weight_scale);
        self.row.clear();
        self.count += 1;
    }
}

/// Those of the `obstacle` near `place`, in metres. See [`crate::body::PosedBody::surface_near`].
fn surfaces<'a>(
    frame: &'a Frame,
    obstacle: Obstacle,
    place: Vec3,
    within: f32,
) -> impl Iterator<Item = Result<Surface, f32>> + 'a {
    let solids = match obstacle {
        Obstacle::Floor { .. } => 0..1,
        Obstacle::Body { .. } => 0..Region::SOLIDS.len(),
        Obstacle::Part(region) => {
            Region::SOLIDS.iter().position(|&solid| solid == region).map_or(0..0, |at| at..at + 1)
        }
    };
    solids.map(move |solid| match (obstacle, &frame.body) {
        (Obstacle::Floor { height }, _) => Ok(Surface { height: place.y - height, way_out: Vec3::Y }),
        (_, body) => body.as_ref().map_or(Err(f32::MAX), |body| body.surface_near(solid, place, within)),
    })
}
