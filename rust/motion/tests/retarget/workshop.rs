//! Rebuilding skeletons as other riggers would have made them, without changing how they move.

use glam::{Mat4, Quat, Vec3};
use understudy_motion::{Bone, Clip, Curve, Skeleton, Source, Track, Transform};

use crate::stage::*;

/// A skeleton whose bones are placed in the world, so that any can be moved, turned or given another parent alone.
#[derive(Clone)]
pub(crate) struct Armature {
    pub bones: Vec<Bone>,
    /// By frame and bone. The first is the rest pose, and any others are a take at 30 fps.
    pub frames: Vec<Vec<Mat4>>,
}

impl Armature {
    pub(crate) fn of(source: &Source) -> Self {
        let skeleton = &source.skeleton;
        let take = source.takes.iter().take(1).flat_map(|take| {
            (0..=(take.duration * 30.0).round() as usize).map(|frame| take.pose(skeleton, frame as f32 / 30.0))
        });
        let frames = std::iter::once(skeleton.rest_pose()).chain(take).map(|pose| skeleton.world_matrices(&pose));
        Self { bones: skeleton.bones().to_vec(), frames: frames.collect() }
    }

    pub(crate) fn mannequin() -> Self {
        Self::of(&Source::new(MANNEQUIN.skeleton().clone(), Vec::new()))
    }

    pub(crate) fn find(&self, name: &str) -> usize {
        self.bones.iter().position(|bone| bone.name == name).unwrap()
    }

    pub(crate) fn hang(&mut self, bone: &str, parent: &str) {
        let (bone, parent) = (self.find(bone), self.find(parent));
        self.bones[bone].parent = Some(parent);
    }

    /// Adds a child of `parent`, a share `along` the way to `towards`.
    pub(crate) fn add(&mut self, name: &str, parent: &str, towards: &str, along: f32) {
        let (parent, towards) = (self.find(parent), self.find(towards));
        self.bones.push(Bone { name: name.into(), parent: Some(parent), rest: Transform::IDENTITY });
        for frame in &mut self.frames {
            frame.push(Mat4 { w_axis: frame[parent].w_axis.lerp(frame[towards].w_axis, along), ..frame[parent] });
        }
    }

    /// Adds a joint between `child` and its parent.
    pub(crate) fn split(&mut self, name: &str, child: &str, along: f32) {
        let parent = self.bones[self.bones[self.find(child)].parent.unwrap()].name.clone();
        self.add(name, &parent, child, along);
        self.hang(child, name);
    }

    fn with_all_below(&self, top: usize) -> Vec<bool> {
        let is_below =
            |bone| std::iter::successors(Some(bone), |&it: &usize| self.bones[it].parent).any(|it| it == top);
        (0..self.bones.len()).map(is_below).collect()
    }

    /// With all that hangs from it.
    pub(crate) fn remove(&mut self, bone: &str) {
        let is_gone = self.with_all_below(self.find(bone));
        let kept: Vec<usize> = (0..is_gone.len()).filter(|&bone| !is_gone[bone]).collect();
        let moved =
            |bone: &Bone| Bone { parent: bone.parent.and_then(|it| kept.binary_search(&it).ok()), ..bone.clone() };
        self.bones = kept.iter().map(|&bone| moved(&self.bones[bone])).collect();
        self.frames.iter_mut().for_each(|pose| *pose = kept.iter().map(|&bone| pose[bone]).collect());
    }

    /// Turns `bone` and all below it about its joint, in the world.
    pub(crate) fn turn_at_rest(&mut self, bone: &str, turn: Quat) {
        let (top, is_below) = (self.find(bone), self.with_all_below(self.find(bone)));
        let pivot = Mat4::from_translation(self.frames[0][top].w_axis.truncate());
        let turned = self.frames[0].iter_mut().zip(is_below).filter(|(_, is_below)| *is_below);
        turned.for_each(|(bone, _)| *bone = pivot * Mat4::from_quat(turn) * pivot.inverse() * *bone);
    }

    pub(crate) fn anonymise(&mut self) {
        self.bones.iter_mut().enumerate().for_each(|(at, bone)| bone.name = format!("Bone{at:03}"));
    }

    pub(crate) fn turn_axes(&mut self, turns: impl Iterator<Item = Quat> + Clone) {
        for frame in &mut self.frames {
            frame.iter_mut().zip(turns.clone()).for_each(|(bone, turn)| *bone *= Mat4::from_quat(turn));
        }
    }

    pub(crate) fn transform(&mut self, scale: f32, turn: Quat) {
        let change = Mat4::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::ZERO);
        self.frames.iter_mut().flatten().for_each(|bone| *bone = change * *bone);
    }

    pub(crate) fn source(&self) -> Source {
        let local = |frame: &[Mat4], bone: usize| {
            let parent = self.bones[bone].parent.map_or(Mat4::IDENTITY, |parent| frame[parent]);
            Transform::from_matrix(parent.inverse() * frame[bone])
        };
        let bones =
            self.bones.iter().enumerate().map(|(at, it)| Bone { rest: local(&self.frames[0], at), ..it.clone() });
        let (skeleton, places) = Skeleton::sorted(bones.collect(), Transform::IDENTITY).unwrap();
        let track = |(at, &bone): (usize, &usize)| {
            let keys = self.frames[1..].iter().zip(0u16..).map(|(it, frame)| (f32::from(frame) / 30.0, local(it, at)));
            let translation = keys.clone().map(|(time, key)| (time, key.translation)).collect();
            let rotation = keys.map(|(time, key)| (time, key.rotation)).collect();
            Track { bone, translation, rotation, scale: Curve::constant(local(&self.frames[1], at).scale) }
        };
        let take = (self.frames.len() > 2).then(|| Clip {
            info: Default::default(),
            expressions: Vec::new(),
            name: "Take".into(),
            duration: (self.frames.len() - 2) as f32 / 30.0,
            frame_rate: 30.0,
            tracks: places.iter().enumerate().map(track).collect(),
        });
        Source::new(skeleton, take.into_iter().collect())
    }
}

/// The mannequin with Unreal 5's longer spine and neck, its palm bones and its twist bones.
pub(crate) fn unreal_five() -> Armature {
    let mut rig = Armature::mannequin();
    rig.split("spine_01b", "spine_02", 0.5);
    rig.split("spine_02b", "spine_03", 0.5);
    rig.split("neck_02", "Head", 0.5);
    for side in ["l", "r"] {
        for (bone, next) in [("upperarm", "lowerarm"), ("lowerarm", "hand"), ("thigh", "calf"), ("calf", "foot")] {
            for (number, along) in [(1, 1.0 / 3.0), (2, 2.0 / 3.0)] {
                let name = format!("{bone}_twist_0{number}_{side}");
                rig.add(&name, &format!("{bone}_{side}"), &format!("{next}_{side}"), along);
            }
        }
        for finger in ["index", "middle", "ring", "pinky"] {
            rig.split(&format!("{finger}_metacarpal_{side}"), &format!("{finger}_01_{side}"), 0.35);
        }
    }
    rig
}

/// The furthest that the mannequin's joints are from one clip to the other.
pub(crate) fn apart(one: &Played, other: &Played, joints: &[&str]) -> f32 {
    let paths = joints.iter().flat_map(|joint| one.path(joint).into_iter().zip(other.path(joint)));
    most(paths.map(|(one, other)| one.distance(other)))
}
