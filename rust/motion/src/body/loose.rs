//! Telling the body from what it wears and holds.
//!
//! A cape, a braid or a sword either has bones of its own, or is a large, separate patch of mesh that wraps round no
//! bone of the body. Wrapping is measured by the generalised winding number, which does not mind holes (Jacobson, Kavan and
//! Sorkine-Hornung, Robust Inside-Outside Segmentation, 2013).

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::TAU;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use glam::{IVec3, Vec3};

use super::flesh::Corner;
use super::region::{Region, span};
use crate::humanoid::Words;
use crate::{Rig, Role};

/// Bones in a row, without a role or a fork, that make something that dangles.
const DANGLING_CHAIN: usize = 3;
/// Leg lengths within which two vertices are one. Exporters split them along every seam.
const WELD: f32 = 1e-4;
/// The share of all directions from a bone that a patch must cover. A cape covers less than half.
const WRAPS: f32 = 0.55;
/// Shares of the way along a bone at which that is tried.
const TRIED_AT: [f32; 3] = [0.5, 0.15, 0.85];

/// A patch that is at most this share of the length of the flesh that it sits on is an ear, a bun or a pouch.
const SMALL: f32 = 0.5;

/// By bone, the bone of the body that carries its flesh, and that one's role. None for one that is no part of the body.
pub(super) fn carriers(rig: &Rig) -> Vec<Option<(usize, Role)>> {
    let (skeleton, bones) = (rig.skeleton(), rig.skeleton().bones());
    let mut chain_lengths = vec![1; bones.len()];
    let mut child_counts = vec![0; bones.len()];
    for bone in (0..bones.len()).rev() {
        if child_counts[bone] > 1 {
            chain_lengths[bone] = 1;
        }
        if let Some(parent) = bones[bone].parent {
            child_counts[parent] += 1;
            chain_lengths[parent] = chain_lengths[bone] + 1;
        }
    }
    let jointed: BTreeSet<usize> = rig.humanoid().roles().flat_map(|(_, bone)| skeleton.lineage(bone)).collect();
    let mut carriers: Vec<Option<(usize, Role)>> = Vec::with_capacity(bones.len());
    for (bone, own) in bones.iter().enumerate() {
        let above = own.parent.and_then(|parent| carriers[parent]);
        let dangles = || {
            let (words, is_of_hand) = (Words::of(&own.name), matches!(above, Some((_, Role::Hand(_)))));
            words.is_loose() || (chain_lengths[bone] >= DANGLING_CHAIN && !words.is_twist() && !is_of_hand)
        };
        carriers.push(match (rig.humanoid().role_of(bone), above) {
            (Some(role), _) => Some((bone, role)),
            // A spine or a neck may have more bones than there are roles.
            (None, Some((_, Role::Hips | Role::Spine | Role::Chest | Role::UpperChest | Role::Neck)))
                if jointed.contains(&bone) =>
            {
                above.map(|(_, role)| (bone, role))
            }
            (None, _) if jointed.contains(&bone) || !dangles() => above,
            (None, _) => None,
        });
    }
    carriers
}

/// Those of the `triangles` whose patch wraps round a bone that it follows, or is small and sits on one that does.
pub(super) fn of_the_body(rig: &Rig, corners: &[Corner], triangles: &[[usize; 3]]) -> Vec<[usize; 3]> {
    let wraps = |patch: &Vec<[usize; 3]>| {
        let roles: BTreeSet<Role> = patch.iter().map(|triangle| corners[triangle[0]].role).collect();
        let mut tried =
            roles.into_iter().map(|role| span(rig, role)).flat_map(|[a, b]| TRIED_AT.map(|at| a.lerp(b, at)));
        tried.any(|point| {
            let angles = patch.iter().map(|triangle| solid_angle(triangle.map(|at| corners[at].position - point)));
            angles.sum::<f32>().abs() > WRAPS * 2.0 * TAU
        })
    };
    let (body, others): (Vec<_>, Vec<_>) =
        patches(corners, triangles, WELD * rig.leg_length).into_values().partition(wraps);
    let mut boxes: HashMap<Region, Bounds> = HashMap::new();
    for corner in body.iter().flatten().flatten().map(|&corner| corners[corner]) {
        boxes.entry(Region::of(corner.role)).or_insert(Bounds::EMPTY).add(corner.position);
    }
    let is_a_detail = |patch: &Vec<[usize; 3]>| {
        let mut own = Bounds::EMPTY;
        patch.iter().flatten().for_each(|&corner| own.add(corners[corner].position));
        let flesh = boxes.get(&Region::of(corners[patch[0][0]].role));
        flesh.is_some_and(|flesh| own.length() < SMALL * flesh.length() && own.overlaps(flesh))
    };
    body.into_iter().chain(others.into_iter().filter(is_a_detail)).flatten().collect()
}

struct Bounds {
    low: Vec3,
    high: Vec3,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec3::MAX, high: Vec3::MIN };

    fn add(&mut self, point: Vec3) {
        (self.low, self.high) = (self.low.min(point), self.high.max(point));
    }

    fn length(&self) -> f32 {
        (self.high - self.low).max_element()
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }
}

/// The triangles that hang together, by one corner of each group.
fn patches(corners: &[Corner], triangles: &[[usize; 3]], weld: f32) -> BTreeMap<usize, Vec<[usize; 3]>> {
    let mut first_at: HashMap<IVec3, usize> = HashMap::with_capacity(corners.len());
    let mut links: Vec<usize> = (corners.iter().enumerate())
        .map(|(index, corner)| *first_at.entry((corner.position / weld).round().as_ivec3()).or_insert(index))
        .collect();
    // A back face would cancel the winding of its front.
    let mut seen = HashSet::with_capacity(triangles.len());
    let is_new = |triangle: &&[usize; 3]| {
        let mut welded = triangle.map(|corner| links[corner]);
        welded.sort_unstable();
        seen.insert(welded)
    };
    let triangles: Vec<[usize; 3]> = triangles.iter().filter(is_new).copied().collect();
    let leader = |links: &mut [usize], mut corner: usize| {
        while links[corner] != corner {
            links[corner] = links[links[corner]];
            corner = links[corner];
        }
        corner
    };
    for triangle in &triangles {
        let [first, second, third] = triangle.map(|corner| leader(&mut links, corner));
        (links[second], links[third]) = (first, first);
    }
    let mut patches: BTreeMap<usize, Vec<[usize; 3]>> = BTreeMap::new();
    triangles.iter().for_each(|&triangle| patches.entry(leader(&mut links, triangle[0])).or_default().push(triangle));
    patches
}

/// Signed, as seen from the origin (Van Oosterom and Strackee, 1983).
fn solid_angle([a, b, c]: [Vec3; 3]) -> f32 {
    let [la, lb, lc] = [a, b, c].map(Vec3::length);
    2.0 * a.dot(b.cross(c)).atan2(la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb)
}
