//! Looking at a character's own triangles, with none of the solver's shapes.

use std::path::Path;

use glam::Vec3;
use understudy_fixtures::{Motion, mannequin_glb, mannequin_glb_in_motion, stout_mannequin_glb};
use understudy_formats::Format;
use understudy_motion::{Options, Performer, Retargeted, Rig, Skin, Source, retarget};

use crate::stage::*;

pub(crate) const TRUNK: &[&str] = &["pelvis", "spine"];
pub(crate) const HEAD: &[&str] = &["Head"];
pub(crate) const LEFT_HAND: &[&str] = &["hand_l", "_01_l", "_02_l", "_03_l"];
pub(crate) const LEFT_FOREARM_AND_HAND: &[&str] = &["lowerarm_l", "hand_l", "_01_l", "_02_l", "_03_l"];

pub(crate) fn glb(bytes: &[u8]) -> Source {
    Format::Gltf.parse(bytes, Path::new("")).unwrap().source
}

/// On the mannequin's skeleton.
pub(crate) struct Character {
    pub rig: Rig,
    pub skin: Skin,
}

impl Character {
    pub(crate) fn wearing(skin: Skin) -> Self {
        Self { rig: Rig::new(glb(&mannequin_glb()).skeleton).unwrap().with_skin(&skin), skin }
    }

    pub(crate) fn slim() -> Self {
        Self::wearing(glb(&mannequin_glb()).skin)
    }

    pub(crate) fn stout() -> Self {
        Self::wearing(glb(&stout_mannequin_glb()).skin)
    }

    /// As the slim mannequin performs it.
    pub(crate) fn play(&self, motion: Motion, options: &Options) -> Retargeted {
        self.play_from(&Performer::new(glb(&mannequin_glb_in_motion(motion, 30))).unwrap(), options)
    }

    pub(crate) fn play_from(&self, performer: &Performer, options: &Options) -> Retargeted {
        retarget(&performer.rig, &performer.takes[0], &self.rig, "Clip", options).unwrap()
    }

    /// The triangles of the bones that have one of `parts` in their names.
    pub(crate) fn triangles(&self, made: &Retargeted, time: f32, parts: &[&str]) -> Vec<[Vec3; 3]> {
        let skeleton = self.rig.skeleton();
        let world = skeleton.world_matrices(&made.clip.pose(skeleton, time));
        let is_wanted: Vec<bool> =
            skeleton.bones().iter().map(|it| parts.iter().any(|part| it.name.contains(part))).collect();
        let triangles = self.skin.triangles().iter().map(|it| it.map(|at| self.skin.vertices()[at as usize].unwrap()));
        let wanted = triangles.filter(|corners| is_wanted[corners[0].bone]);
        wanted.map(|corners| corners.map(|corner| world[corner.bone].transform_point3(corner.position))).collect()
    }

    pub(crate) fn lowest(&self, made: &Retargeted, time: f32, parts: &[&str]) -> f32 {
        -most(self.triangles(made, time, parts).as_flattened().iter().map(|corner| -corner.y))
    }

    /// Between the skin of `parts` and that of `solid`. Inside, it is negative.
    pub(crate) fn gap(&self, made: &Retargeted, time: f32, parts: &[&str], solid: &[&str]) -> f32 {
        let solid = self.triangles(made, time, solid);
        let points = self.triangles(made, time, parts).into_iter().step_by(12).map(|triangle| triangle[0]);
        // A ray from inside leaves once more than it enters.
        let is_inside = |point: Vec3| solid.iter().map(|&triangle| crossing(triangle, point)).sum::<f32>() > 0.5;
        // The mannequin's shells overlap, and what is hidden in another is no skin.
        let is_outermost =
            |&[a, b, c]: &[Vec3; 3]| !is_inside((a + b + c) / 3.0 + (b - a).cross(c - a).normalize() * 1e-3);
        let skin: Vec<[Vec3; 3]> = solid.iter().copied().filter(is_outermost).collect();
        -most(points.map(|point| {
            let nearness = most(skin.iter().map(|&triangle| -distance_to(triangle, point)));
            if is_inside(point) { -nearness } else { nearness }
        }))
    }
}

fn distance_to(corners: [Vec3; 3], point: Vec3) -> f32 {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
    let edges = [0, 1, 2].map(|at| (corners[at], corners[(at + 1) % 3] - corners[at]));
    if edges.iter().all(|(from, edge)| edge.cross(point - from).dot(normal) >= 0.0) {
        return (point - corners[0]).dot(normal).abs();
    }
    let nearest =
        edges.map(|(from, edge)| from + edge * ((point - from).dot(edge) / edge.length_squared()).clamp(0.0, 1.0));
    -most(nearest.map(|it| -it.distance(point)))
}

/// 1 if a ray from `point` goes out through the triangle, -1 if it goes in, and 0 if it misses.
fn crossing(corners: [Vec3; 3], point: Vec3) -> f32 {
    let (ray, [a, b, c]) = (Vec3::new(0.31, 0.17, 0.93), corners.map(|corner| corner - point));
    let side = a.dot(b.cross(c)).signum();
    if [a.cross(b), b.cross(c), c.cross(a)].iter().all(|edge| edge.dot(ray) * side > 0.0) { side } else { 0.0 }
}
