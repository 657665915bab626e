//! The body of a rig that has no skin: a slim adult in that rig's proportions. Sizes are in leg lengths.

use glam::{Vec2, Vec3};

use super::BodyShape;
use super::measure::{FOREARM_PIECES, has_pieces, line, links};
use super::piece::{self, Piece};
use super::region::{Region, span};
use super::solid::Solid;
use crate::transform::arc;
use crate::{Rig, Role, Side};

/// Half the width of the trunk as a share of half that between the shoulder joints, and the bounds of the result.
const TRUNK_WIDTH: f32 = 0.85;
const TRUNK_WIDTHS: [f32; 2] = [0.14, 0.22];

impl BodyShape {
    /// `rig` is a connected one.
    pub(crate) fn average(rig: &Rig) -> Self {
        let solids = Region::SOLIDS.map(|region| solid(rig, region)).into();
        let directions = piece::directions(1);
        let pieces = rig
            .humanoid()
            .roles()
            .filter(|it| has_pieces(rig, it.0))
            .flat_map(|(role, bone)| pieces(rig, role, bone, &directions))
            .collect();
        Self { solids, pieces, floor: 0.0, is_measured: false }.in_order()
    }
}

/// Half the width and half the depth, where a role's bone starts and where it ends. A palm's depth is its width.
fn girth(rig: &Rig, role: Role) -> [Vec2; 2] {
    let trunk = || {
        let [left, right] = Side::BOTH.map(|side| rig.arm(side).upper);
        let width = TRUNK_WIDTH * rig.rest_offset(right, left).length() / 2.0 / rig.leg_length;
        Vec2::new(width.clamp(TRUNK_WIDTHS[0], TRUNK_WIDTHS[1]), 0.12)
    };
    let round = |from: f32, to: f32| [Vec2::splat(from), Vec2::splat(to)];
    let girth = match role {
        Role::Hips | Role::Spine | Role::Chest | Role::UpperChest => [trunk(); 2],
        Role::Neck | Role::Shoulder(_) => round(0.05, 0.05),
        Role::Head => [Vec2::new(0.09, 0.11); 2],
        Role::UpperArm(_) => round(0.055, 0.04),
        Role::LowerArm(_) => round(0.042, 0.028),
        Role::Hand(_) => [Vec2::new(0.02, 0.03), Vec2::new(0.015, 0.045)],
        Role::Finger(..) => round(0.01, 0.009),
        Role::UpperLeg(_) => round(0.09, 0.06),
        Role::LowerLeg(_) => round(0.058, 0.038),
        Role::Foot(_) | Role::Toes(_) => round(0.0, 0.0),
    };
    girth.map(|size| size * rig.leg_length)
}

fn solid(rig: &Rig, region: Region) -> Solid {
    let (to_solid, length) = line(rig, region, None);
    let [top, bottom] = match region {
        Region::Thigh(side) => girth(rig, Role::UpperLeg(side)),
        Region::Shin(side) => girth(rig, Role::LowerLeg(side)),
        Region::Head => girth(rig, Role::Head),
        _ => girth(rig, Role::Hips),
    };
    Solid::sculpted(region, links(rig, region, to_solid), length, |from, direction| {
        let size = bottom.lerp(top, from.y / length);
        (direction / Vec3::new(size.x, size.y, size.y)).length_recip()
    })
}

/// Each is the hull of an ellipsoid at either end.
fn pieces(rig: &Rig, role: Role, bone: usize, directions: &[Vec3]) -> Vec<Piece> {
    let (region, [from, to]) = (Region::of(role), girth(rig, role));
    let [start, end] = match role {
        // Only the joints tell where the soles are.
        Role::Foot(_) | Role::Toes(_) => return Vec::new(),
        Role::Head => [0.3, 0.5].map(|share| span(rig, role)[0].lerp(span(rig, role)[1], share)),
        _ => span(rig, role),
    };
    let upright = |direction: Vec3| if direction.y < 0.0 { -direction } else { direction };
    let rotation = match role.side() {
        Some(side) if region.is_of_an_arm() => arc(Vec3::X * side.sign(), end - start) * arc(Vec3::Y, Vec3::X),
        _ => arc(Vec3::Y, upright(end - start)),
    };
    let count = if matches!(role, Role::LowerArm(_)) { FOREARM_PIECES } else { 1 };
    let piece = |index: usize| {
        let corner = |direction: &Vec3| {
            let along = (index + usize::from((rotation * *direction).dot(end - start) > 0.0)) as f32 / count as f32;
            let size = from.lerp(to, along);
            start.lerp(end, along) + rotation * (direction * Vec3::new(size.x, size.min_element(), size.y))
        };
        Piece::with_corners(rig, region, bone, &directions.iter().map(corner).collect::<Vec<_>>())
    };
    (0..count).map(piece).collect()
}
