//! The pose in which a glTF file's skins were bound.
//!
//! An inverse bind matrix takes a mesh's vertices to a joint, so it gives the joints in the mesh's space. Where that
//! space lay in the scene is not recorded: exporters use the mesh's node, the skeleton's parent or the scene itself,
//! and fold the quantisation of vertices into it. Each is tried against the nodes' default transforms.

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, Vec3};
use understudy_motion::{Skeleton, Transform};

use super::accessors::Accessors;
use super::container::item;
use super::nodes::Nodes;
use super::root::Root;
use crate::Error;

/// The largest difference, in any entry, between two matrices of unit scale that are the same but for rounding.
const SAME: f32 = 1e-3;
/// The share by which bones may be longer or shorter in the bind pose than by default, and still be of one scale.
const SAME_SIZE: f32 = 0.05;
/// Sizes of the body between joints that cannot have been bound in one place.
const APART: f32 = 0.1;
/// Heights of the body above a mesh's origin at which its lowest joint is, if that origin is on the floor.
const SOLE_HEIGHTS: std::ops::Range<f32> = -0.05..0.2;

/// None for a file without a skinned mesh. A node that no skin mentions keeps its default transform.
pub(super) fn read(root: &Root, nodes: &Nodes, accessors: &mut Accessors) -> Result<Option<Vec<Transform>>, Error> {
    let skeleton = &nodes.skeleton;
    let defaults = skeleton.world_matrices(&skeleton.rest_pose());
    let meshes = root.nodes.iter().zip(&nodes.bone_of_node).filter(|(node, _)| node.mesh.is_some());
    let mesh_by_skin: BTreeMap<usize, usize> =
        meshes.rev().filter_map(|(node, &mesh)| Some((node.skin?.value(), mesh))).collect();
    let skins = mesh_by_skin.into_iter().map(|(skin, mesh)| Ok((item(&root.skins, "skin", skin)?, mesh)));
    let mut skins = skins.collect::<Result<Vec<_>, Error>>()?;
    skins.sort_by_key(|(skin, _)| std::cmp::Reverse(skin.joints.len()));

    let mut bound: Vec<Option<Mat4>> = vec![None; defaults.len()];
    for (skin, mesh) in &skins {
        let bones = skin.joints.iter().map(|joint| nodes.bone(joint.value())).collect::<Result<Vec<_>, _>>()?;
        let is_new = bones.iter().any(|&bone| bound[bone].is_none());
        let Some(inverses) = skin.inverse_bind_matrices.filter(|_| is_new) else { continue };
        let inverses = accessors.read(inverses, 16)?;
        let in_mesh = inverses.chunks_exact(16).map(|inverse| Mat4::from_cols_slice(inverse).inverse());
        let joints = without_placeholders(bones.into_iter().zip(in_mesh).collect(), &defaults);
        let skin = Skin { skeleton, defaults: &defaults, joints };
        let shared = skin.joints.iter().find_map(|(&bone, in_mesh)| Some(bound[bone]? * in_mesh.inverse()));
        let Some(mesh_to_world) = shared.or_else(|| skin.mesh_to_world(defaults[*mesh])) else { continue };
        for (&bone, in_mesh) in &skin.joints {
            bound[bone].get_or_insert(mesh_to_world * in_mesh);
        }
    }
    Ok(skins.first().map(|_| skeleton.pose_through(&bound).unwrap_or_else(|| skeleton.rest_pose())))
}

/// Exporters give the identity to joints that no vertex follows. Quantising the mesh turns that into some other matrix,
/// which joints in different places then share.
fn without_placeholders(mut joints: BTreeMap<usize, Mat4>, defaults: &[Mat4]) -> BTreeMap<usize, Mat4> {
    let place = |bone: &usize| defaults[*bone].w_axis.truncate();
    let size = bounds(joints.keys().map(place)).1.max_element();
    let bits = |matrix: &Mat4| matrix.to_cols_array().map(f32::to_bits);
    let mut sharers: BTreeMap<_, Vec<Vec3>> = BTreeMap::new();
    joints.iter().for_each(|(bone, matrix)| sharers.entry(bits(matrix)).or_default().push(place(bone)));
    // Two may be a root and hips that have walked away from it.
    sharers.retain(|_, places| places.len() > 2 && bounds(places.iter().copied()).1.max_element() > APART * size);
    joints.retain(|_, matrix| matrix.is_finite() && *matrix != Mat4::IDENTITY && !sharers.contains_key(&bits(matrix)));
    joints
}

struct Skin<'a> {
    skeleton: &'a Skeleton,
    /// By bone, in the world.
    defaults: &'a [Mat4],
    /// In the mesh's space, by bone.
    joints: BTreeMap<usize, Mat4>,
}

impl Skin<'_> {
    fn mesh_to_world(&self, mesh_node: Mat4) -> Option<Mat4> {
        let (&top, _) = self.joints.first_key_value()?;
        let by_top = self.implied_by(top);
        let size = self.extent(by_top).1.max_element();
        let is_at_default = |(&bone, in_mesh): (&usize, &Mat4)| {
            (by_top * in_mesh).w_axis.distance(self.defaults[bone].w_axis) <= SAME * size
        };
        let up = self.up();
        if self.joints.iter().all(is_at_default) && self.is_upright(by_top, up) {
            return Some(by_top);
        }

        // A skin may leave out the hips, and a bone that leans is nobody's idea of a space.
        let is_level =
            |space: &Mat4| Mat3::from_mat4(*space).row(up).normalize().abs().max_element() > 1.0 - SAME * SAME;
        let mut above = self.skeleton.lineage(top).skip(1).map(|bone| self.defaults[bone]);
        let holder = above.find(is_level).unwrap_or_default();
        let scale = self.scale().unwrap_or_else(|| scale_of(by_top));
        let fits = [(mesh_node, false), (Mat4::IDENTITY, false), (holder, true)].map(|(space, is_seldom_used)| {
            let (space, is_changed) = self.fit(space, scale, top, holder, up);
            // A pose seldom turns the root, while a fighter's stance turns the whole body.
            let doubts = [!is_turned_alike(space, by_top), is_changed, is_seldom_used];
            (space, (doubts, self.distance_from_defaults(space).to_bits()))
        });
        let best = fits.into_iter().filter(|fit| self.is_upright(fit.0, up)).min_by_key(|fit| fit.1);
        let along_axes = || Mat4::from_mat3_translation(nearest_axes(by_top), holder.w_axis.truncate());
        Some(best.map_or_else(|| self.fit(along_axes(), scale, top, holder, up).0, |fit| fit.0)).filter(Mat4::is_finite)
    }

    /// The mesh's space, if that joint's default is where it was bound.
    fn implied_by(&self, bone: usize) -> Mat4 {
        self.defaults[bone] * self.joints[&bone].inverse()
    }

    /// World units in one of the mesh's. No pose changes the length of most bones.
    fn scale(&self) -> Option<f32> {
        let ratio = |(&bone, in_mesh): (&usize, &Mat4)| {
            let parent = self.skeleton.bones()[bone].parent?;
            let length = self.defaults[bone].w_axis.distance(self.defaults[parent].w_axis);
            Some(length / in_mesh.w_axis.distance(self.joints.get(&parent)?.w_axis)).filter(|ratio| ratio.is_normal())
        };
        let mut ratios: Vec<f32> = self.joints.iter().filter_map(ratio).collect();
        ratios.sort_by(f32::total_cmp);
        ratios.get(ratios.len() / 2).copied()
    }

    /// `space` at the right scale with the body on its floor, and whether it had to be changed for that.
    fn fit(&self, space: Mat4, scale: f32, top: usize, holder: Mat4, up: usize) -> (Mat4, bool) {
        let stands = |space: Mat4| {
            let (low, size) = self.extent(space);
            SOLE_HEIGHTS.contains(&((low[up] - space.w_axis[up]) / size[up]))
        };
        let resize = scale / scale_of(space);
        if (resize - 1.0).abs() < SAME_SIZE && stands(space) {
            return (space, false);
        }
        let (resized, by_top) = (space * Mat4::from_scale(Vec3::splat(resize)), self.implied_by(top));
        let (top_in_world, (low, size)) = ((resized * self.joints[&top]).w_axis.truncate(), self.extent(resized));
        // A root on the floor stays where it is in any pose, and hips do not.
        if is_turned_alike(resized, by_top) && (top_in_world[up] - low[up]) / size[up] < SOLE_HEIGHTS.end {
            return (by_top, true);
        }
        let lowest_default = self.joints.keys().map(|&bone| self.defaults[bone].w_axis[up]).fold(f32::MAX, f32::min);
        let mut shift = holder.w_axis.truncate() - top_in_world;
        shift[up] = if stands(resized) { 0.0 } else { lowest_default - low[up] };
        (Mat4::from_translation(shift) * resized, true)
    }

    /// The scene's vertical axis. The format says Y, but Blender can write Z, and a body then stands on Z = 0 with a
    /// part of it below Y = 0.
    fn up(&self) -> usize {
        let (low, size) = bounds(self.joints.keys().map(|&bone| self.defaults[bone].w_axis.truncate()));
        let is_on_floor = |axis: usize| SOLE_HEIGHTS.contains(&(low[axis] / size.z));
        if size.z > size.y && is_on_floor(2) && !(is_on_floor(1) && low.y > 0.0) { 2 } else { 1 }
    }

    fn extent(&self, space: Mat4) -> (Vec3, Vec3) {
        bounds(self.joints.values().map(|in_mesh| (space * in_mesh).w_axis.truncate()))
    }

    /// A body is thinnest from front to back, so it lies down if that is the vertical.
    fn is_upright(&self, space: Mat4, up: usize) -> bool {
        self.extent(space).1.min_position() != up
    }

    /// In radians and in sizes of the body. Distance alone says little of a body that was saved after a few steps.
    fn distance_from_defaults(&self, space: Mat4) -> f32 {
        let size = self.extent(space).1.max_element();
        let distance = |(&bone, in_mesh): (&usize, &Mat4)| {
            let [bound, default] = [space * in_mesh, self.defaults[bone]].map(Transform::from_matrix);
            bound.rotation.angle_between(default.rotation) + bound.translation.distance(default.translation) / size
        };
        self.joints.iter().map(distance).sum()
    }
}

/// The low corner and the size of the box round the points.
fn bounds(points: impl Iterator<Item = Vec3> + Clone) -> (Vec3, Vec3) {
    let low = points.clone().fold(Vec3::MAX, Vec3::min);
    (low, points.fold(Vec3::MIN, Vec3::max) - low)
}

fn is_turned_alike(one: Mat4, other: Mat4) -> bool {
    let [one, other] = [one, other].map(|matrix| Mat3::from_mat4(matrix) / scale_of(matrix));
    one.abs_diff_eq(other, SAME)
}

fn scale_of(matrix: Mat4) -> f32 {
    matrix.determinant().abs().cbrt()
}

/// The nearest turn that takes axes to axes.
fn nearest_axes(matrix: Mat4) -> Mat3 {
    let nearest = |direction: Vec3| {
        let axis = direction.abs().max_position();
        Vec3::AXES[axis] * direction[axis].signum()
    };
    let x = nearest(matrix.x_axis.truncate());
    let y = nearest(matrix.y_axis.truncate().reject_from_normalized(x));
    Mat3::from_cols(x, y, x.cross(y))
}
