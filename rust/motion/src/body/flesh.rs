//! From a skin to points that cover the body at rest, by bone.

use std::collections::BTreeMap;

use glam::Vec3;

use super::loose;
use super::skin::Skin;
use crate::{Rig, Role};

/// About this many points are added to cover the skin evenly, however few vertices it has: 1.5 cm apart on an adult.
const ADDED_POINTS: f32 = 12_000.0;
/// Along one edge of a triangle.
const MOST_STEPS: f32 = 48.0;
/// Lengths of the leg and the trunk from its bone, beyond which a vertex is not where it was bound. A chibi's head
/// reaches two.
const ASTRAY: f32 = 4.0;

/// A vertex of the body at rest, in model space.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: Vec3,
    pub bone: usize,
    pub role: Role,
}

/// By role and bone of the connected rig, in model space.
pub(super) type Flesh = BTreeMap<(Role, usize), Vec<Vec3>>;

pub(super) fn of(skin: &Skin, real: &Rig) -> Flesh {
    let (rig, to_model) = (real.connected(), real.world_to_model());
    let (world, carriers) = (real.skeleton().world_matrices(&real.skeleton().rest_pose()), loose::carriers(rig));
    let furthest = ASTRAY * (rig.leg_length + rig.rest_offset(rig.hips(), rig.humanoid().bone(Role::Head)).length());
    let mut corners = Vec::new();
    let place = |vertex: &Option<super::SkinVertex>| {
        let vertex = (*vertex)?;
        let position = to_model.apply(world.get(vertex.bone)?.transform_point3(vertex.position));
        let (bone, role) = carriers[real.connected_bone(vertex.bone)]?;
        (position.distance(rig.rest_model[bone].position) < furthest).then(|| {
            corners.push(Corner { position, bone, role });
            corners.len() - 1
        })
    };
    let places: Vec<Option<usize>> = skin.vertices().iter().map(place).collect();
    let on_the_body = skin.triangles().iter().filter_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| places[corner as usize]);
        Some([a?, b?, c?])
    });
    cover(&corners, &loose::of_the_body(rig, &corners, &on_the_body.collect::<Vec<_>>()))
}

/// The corners, and a grid of points on each large triangle. A point goes with the nearest corner.
fn cover(corners: &[Corner], triangles: &[[usize; 3]]) -> Flesh {
    let longest_edge = |triangle: &[usize; 3]| {
        let [a, b, c] = triangle.map(|corner| corners[corner].position);
        a.distance(b).max(b.distance(c)).max(c.distance(a))
    };
    let spacing = (triangles.iter().map(|it| longest_edge(it).powi(2) / 2.0).sum::<f32>() / ADDED_POINTS).sqrt();
    let mut points: Vec<Vec<Vec3>> = vec![Vec::new(); corners.iter().map(|it| it.bone + 1).max().unwrap_or(0)];
    let mut is_added = vec![false; corners.len()];
    for triangle in triangles {
        for &corner in triangle.iter().filter(|&&corner| !std::mem::replace(&mut is_added[corner], true)) {
            points[corners[corner].bone].push(corners[corner].position);
        }
        let steps = (longest_edge(triangle) / spacing).round().min(MOST_STEPS) as usize;
        let grid = (0..steps).flat_map(|i| (0..steps).map(move |j| (i, j)));
        for (i, j) in grid.filter(|(i, j)| (1..=steps).contains(&(i + j))) {
            let shares = Vec3::new(i as f32, j as f32, (steps - i - j) as f32) / steps as f32;
            let [a, b, c] = triangle.map(|corner| corners[corner].position);
            points[corners[triangle[shares.max_position()]].bone].push(a * shares.x + b * shares.y + c * shares.z);
        }
    }
    let mut flesh = Flesh::new();
    for corner in corners {
        if !points[corner.bone].is_empty() {
            flesh.insert((corner.role, corner.bone), std::mem::take(&mut points[corner.bone]));
        }
    }
    flesh
}
