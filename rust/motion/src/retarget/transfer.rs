//! Copying each bone's turn away from rest, in model space, from the source to the target.

use glam::{Quat, Vec3};

use super::align;
use crate::pose::{self, Frames, LocalPose, ModelPose, PackedFrames};
use crate::transform::{Rigid, arc, project_onto_floor};
use crate::{Rig, Role, Side, cores};

/// What turns one of the target's bones: a blend of two source bones, which are the same one outside chains.
#[derive(Clone, Copy)]
struct Drive {
    from: usize,
    to: usize,
    blend: f32,
    /// The target bone's rotation in the model when the source is at rest.
    aligned_rest: Quat,
    /// Two of the source's joints. If their positions are keyed, the bone keeps to the line between them.
    line: Option<[usize; 2]>,
}

pub(super) struct Transfer<'a> {
    source: &'a Rig,
    target: &'a Rig,
    /// By target bone. One without a drive rides its parent.
    drives: Vec<Option<Drive>>,
}

impl<'a> Transfer<'a> {
    pub(super) fn new(source: &'a Rig, target: &'a Rig) -> Self {
        let mut transfer = Self { source, target, drives: vec![None; target.rest_local.len()] };
        for (role, alignment) in align::alignments(source, target) {
            let Some(driver) = align::driver(source, role) else { continue };
            let (bone, (from, line)) = (target.humanoid().bone(role), carrier(source, driver));
            let aligned_rest = alignment * target.rest_model[bone].rotation;
            transfer.drives[bone] = Some(Drive { from, to: from, blend: 0.0, aligned_rest, line });
        }
        // The last spine bone carries the shoulders, so it matches the source's; neck bones match at their middles.
        transfer.share_bend(spine, 1.0);
        transfer.share_bend(neck, 0.5);
        transfer
    }

    /// Spreads a source chain's bend over a target chain of any length. Chains come with the bones at either end.
    /// `along` is the point of each bone, from 0 to 1, at which the two are matched.
    fn share_bend(&mut self, chain: fn(&Rig) -> Vec<usize>, along: f32) {
        let (givers, takers) = (chain(self.source), chain(self.target));
        let (given, taken) = (givers.len() - 2, takers.len() - 2);
        for (index, &bone) in takers[1..=taken].iter().enumerate() {
            let fraction = (index as f32 + along) / taken as f32;
            let place = if given == 0 { fraction * (1.0 - along) * 2.0 } else { fraction * given as f32 + 1.0 - along };
            let below = (place as usize).min(given);
            let aligned_rest = self.target.rest_model[bone].rotation;
            let (from, to) = (givers[below], givers[below + 1]);
            self.drives[bone] = Some(Drive { from, to, blend: place - below as f32, aligned_rest, line: None });
        }
    }

    pub(super) fn apply(&self, given: &PackedFrames, climbs: bool) -> Frames {
        let mut motion = Frames::holding(&self.target.rest_local, given.frame_count(), given.duration());
        cores::in_place(motion.poses_mut().into_slice(), |first, poses| self.pose(given, first, poses, climbs));
        motion
    }

    /// `poses` are at rest, and are those of the frames from `first` on.
    fn pose(&self, source_motion: &PackedFrames, first: usize, poses: &mut [LocalPose], climbs: bool) {
        let (source, target) = (self.source, self.target);
        let (mut given, mut model) = (ModelPose::default(), target.rest_model.clone());
        let spine = spine(target);
        let spine = &spine[1..spine.len() - 1];
        let mut rotations = Vec::new();
        for (frame, local) in (first..).zip(poses) {
            pose::local_to_model(source.skeleton(), &source_motion.pose(frame), &mut given);
            let turn = |bone: usize| given[bone].rotation * source.rest_model[bone].rotation.conjugate();
            rotations.clear();
            rotations.extend(self.drives.iter().map(|drive| {
                let Drive { from, to, blend, aligned_rest, line } = (*drive)?;
                let turn = if blend == 0.0 { turn(from) } else { turn(from).slerp(turn(to), blend) };
                let aim = line.map_or(Quat::IDENTITY, |[start, end]| {
                    arc(turn * source.rest_offset(start, end), given[end].position - given[start].position)
                });
                Some(aim * turn * aligned_rest)
            }));
            if let Some(&waist) = spine.first() {
                self.orient(target.body.iter().copied(), &rotations, local, &mut model);
                target.pose_body(local, &mut model);
                let lean = self.missing_lean(&given, &model, waist);
                spine.iter().for_each(|&bone| rotations[bone] = rotations[bone].map(|rotation| lean * rotation));
            }
            self.orient(0..rotations.len(), &rotations, local, &mut model);
            target.pose_body(local, &mut model);
            let position = self.hip_centre(source.hip_centre(&given), climbs) - target.hip_centre(&model);
            target.displace(local, target.hips(), Rigid { position, ..Rigid::IDENTITY });
        }
    }

    /// Gives these `bones` of the target their `rotations` in the model. Positions are left alone.
    fn orient(
        &self,
        bones: impl Iterator<Item = usize>,
        rotations: &[Option<Quat>],
        local: &mut LocalPose,
        model: &mut ModelPose,
    ) {
        for bone in bones {
            let parent = self.target.parent(bone).map_or(Quat::IDENTITY, |parent| model[parent].rotation);
            model[bone].rotation = rotations[bone].unwrap_or_else(|| parent * local[bone].rotation);
            if let Some(rotation) = rotations[bone] {
                local[bone].rotation = (parent.conjugate() * rotation).normalize();
            }
        }
    }

    /// The same bends on spines with joints at other heights lean the body by different amounts. This is the turn
    /// about the `waist` that puts the target's chest over its hips as the source's is.
    fn missing_lean(&self, given: &ModelPose, model: &ModelPose, waist: usize) -> Quat {
        let (source, target) = (self.source, self.target);
        let trunk = |rig: &Rig, model: &ModelPose| {
            let [left, right] =
                Side::BOTH.map(|side| rig.rest_model[rig.humanoid().bone(Role::UpperArm(side))].position);
            rig.carry(model, rig.humanoid().nearest(Role::UpperChest), left.midpoint(right)) - rig.hip_centre(model)
        };
        let posture = arc(trunk(source, &source.rest_model), trunk(target, &target.rest_model));
        let hips = given[source.hips()].rotation * source.rest_model[source.hips()].rotation.conjugate();
        let have = trunk(target, model);
        let want = (hips * posture * hips.conjugate() * trunk(source, given)).normalize_or_zero() * have.length();
        let pivot = model[waist].position - target.hip_centre(model);
        arc(have - pivot, want - pivot)
    }

    /// Movement scales with the legs. What is left of the difference in standing height is in the ankles, and fades
    /// as the hips go down, so that a body on the floor lies on it. One that goes down a stair still stands.
    fn hip_centre(&self, given: Vec3, climbs: bool) -> Vec3 {
        let scale = self.target.leg_length / self.source.leg_length;
        let [given_rest, rest] = [self.source, self.target].map(|rig| rig.hip_centre(&rig.rest_model));
        let surplus = rest - given_rest * scale;
        let standing = if climbs { 1.0 } else { (given.y / given_rest.y.max(1e-6)).clamp(0.0, 1.0) };
        given * scale + project_onto_floor(surplus).with_y(surplus.y * standing)
    }
}

/// The bone whose turn is that of `role`, and the joints that show where it points.
fn carrier(rig: &Rig, role: Role) -> (usize, Option<[usize; 2]>) {
    let bone = |role| rig.humanoid().bone(role);
    // Where a twist bone continues an upper arm or a thigh, only that bone has all of its roll.
    let last_before = |next: Role| rig.parent(bone(next)).expect("a limb hangs together");
    let line_to = |next: Role| Some([bone(role), bone(next)]);
    match role {
        Role::Hips => (
            rig.humanoid().pelvis(rig.skeleton()),
            Some([Side::Right, Side::Left].map(|side| bone(Role::UpperLeg(side)))),
        ),
        Role::UpperArm(side) => (last_before(Role::LowerArm(side)), line_to(Role::LowerArm(side))),
        Role::UpperLeg(side) => (last_before(Role::LowerLeg(side)), line_to(Role::LowerLeg(side))),
        Role::LowerArm(side) => (bone(role), line_to(Role::Hand(side))),
        Role::LowerLeg(side) => (bone(role), line_to(Role::Foot(side))),
        _ => (bone(role), None),
    }
}

fn spine(rig: &Rig) -> Vec<usize> {
    let (hips, chest) = (rig.hips(), rig.humanoid().nearest(Role::UpperChest));
    let mut chain = vec![hips];
    if let Some(first) = rig.humanoid().get(Role::Spine).or((chest != hips).then_some(chest)) {
        chain.push(first);
        chain.extend(rig.skeleton().between(first, chest));
        chain.extend((first != chest).then_some(chest));
    }
    chain.push(chest);
    chain
}

fn neck(rig: &Rig) -> Vec<usize> {
    let (chest, head) = (rig.humanoid().nearest(Role::UpperChest), rig.humanoid().bone(Role::Head));
    [vec![chest], rig.skeleton().between(chest, head), vec![head]].concat()
}
