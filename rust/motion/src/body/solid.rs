//! A sculpted capsule: the distance to the skin in each direction from a line through the flesh.
//!
//! The way out is never far from straight away from that line, so it does not flip from frame to frame, as the way to
//! the nearest triangle does. And a spot on one body's solid names the matching spot on any other's.
//!
//! A solid's own space has the line running up Y from the origin, with X to the body's left and Z to its front.

use glam::{Vec2, Vec3};

use super::region::Region;
use crate::transform::Rigid;

/// Rows of the table over each cap and along the line, and its columns round the line.
const CAP_ROWS: usize = 5;
const SIDE_ROWS: usize = 10;
const LAST_ROW: usize = 2 * CAP_ROWS + SIDE_ROWS;
const COLUMNS: usize = 24;
/// A cell's furthest point is further out than its middle, by about this much on a trunk.
const FIT: f32 = 0.98;
/// The share of the way out that goes straight away from the line. It evens out folds and muscles.
const RADIAL_SHARE: f32 = 0.25;

#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub region: Region,
    /// The bones that bend it, from the bottom up.
    pub links: Vec<Link>,
    /// Of its line.
    pub length: f32,
    /// By row and then by column: the radius, and the way out.
    nodes: Vec<(f32, Vec3)>,
    /// No radius is larger.
    pub widest: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub bone: usize,
    pub bone_to_solid: Rigid,
    /// The heights between which it takes over from the link below.
    pub takes_over: [f32; 2],
}

/// A place on any solid's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    row: f32,
    column: f32,
}

impl Solid {
    /// `radius` is given the point on the line and the unit direction from there.
    pub(super) fn sculpted(region: Region, links: Vec<Link>, length: f32, radius: impl Fn(Vec3, Vec3) -> f32) -> Self {
        let radii = spots().map(|spot| spot.ray(length)).map(|(from, direction)| radius(from, direction));
        Self::with_radii(region, links, length, radii.collect())
    }

    /// Round `points`, which are in its own space.
    pub(super) fn round(region: Region, links: Vec<Link>, length: f32, points: impl Iterator<Item = Vec3>) -> Self {
        let mut radii = vec![0.0f32; (LAST_ROW + 1) * COLUMNS];
        for point in points {
            let (Spot { row, column }, away) = Spot::under(point, length);
            let radius = &mut radii[index(row.round() as usize, column.round() as usize)];
            *radius = radius.max(away.length() * FIT);
        }
        fill_holes(&mut radii);
        Self::with_radii(region, links, length, radii)
    }

    fn with_radii(region: Region, links: Vec<Link>, length: f32, radii: Vec<f32>) -> Self {
        let rays: Vec<(Vec3, Vec3)> = spots().map(|spot| spot.ray(length)).collect();
        let node = |at: usize| {
            let [below, above, before, after] = neighbours(at).map(|at| rays[at].0 + rays[at].1 * radii[at]);
            let (across, radial) = ((after - before).cross(above - below), rays[at].1);
            let is_pole = radial.y.abs() == 1.0;
            let normal = if is_pole { radial } else { across.normalize_or(radial) };
            (radii[at], normal.lerp(radial, RADIAL_SHARE).normalize_or(radial))
        };
        let nodes = (0..radii.len()).map(node).collect();
        Self { region, links, length, nodes, widest: radii.into_iter().fold(0.0, f32::max) }
    }

    /// The radius at `spot`, and the way out there, which is nearly of unit length.
    pub(super) fn sample(&self, Spot { row, column }: Spot) -> (f32, Vec3) {
        let (low, left) = ((row as usize).min(LAST_ROW - 1), column as usize);
        let mix = |a: (f32, Vec3), b: (f32, Vec3), share: f32| (a.0 + (b.0 - a.0) * share, a.1.lerp(b.1, share));
        let along = |row| mix(self.nodes[index(row, left)], self.nodes[index(row, left + 1)], column - left as f32);
        mix(along(low), along(low + 1), row - low as f32)
    }

    /// Where `spot` is, with each radius multiplied by `bulk`.
    pub(super) fn point_at(&self, spot: Spot, bulk: f32) -> Vec3 {
        let (from, direction) = spot.ray(self.length);
        from + direction * self.sample(spot).0 * bulk
    }

    /// The lines of its table, round it and along it.
    pub(super) fn wires() -> impl Iterator<Item = [Spot; 2]> {
        let next = |from: Spot| {
            let (round, up) = (Spot { column: from.column + 1.0, ..from }, Spot { row: from.row + 1.0, ..from });
            let is_drawn = [from.row % 2.0 == 0.0, from.column % 3.0 == 0.0 && from.row < LAST_ROW as f32];
            [round, up].into_iter().zip(is_drawn).filter(|wire| wire.1).map(move |wire| [from, wire.0])
        };
        spots().flat_map(next)
    }

    pub(super) fn mean_radius(&self) -> f32 {
        self.nodes.iter().map(|node| node.0).sum::<f32>() / self.nodes.len() as f32
    }

    pub(super) fn mirrored(&self) -> Self {
        let links = self.links.iter().map(|link| Link { bone_to_solid: link.bone_to_solid.mirrored(), ..*link });
        let radii = (0..self.nodes.len()).map(|at| self.nodes[index(at / COLUMNS, COLUMNS - at % COLUMNS)].0);
        Self::with_radii(self.region.mirrored(), links.collect(), self.length, radii.collect())
    }
}

/// Angles are measured along an octahedron and not a sphere, which needs no trigonometry either way.
impl Spot {
    /// The spot that is on the ray from the line through `point`, and the vector along that to the point.
    pub(super) fn under(point: Vec3, length: f32) -> (Self, Vec3) {
        let away = point.with_y(point.y - point.y.clamp(0.0, length));
        let tilt = away.y / (away.y.abs() + away.with_y(0.0).length()).max(f32::MIN_POSITIVE);
        let row = CAP_ROWS as f32 * (1.0 + tilt) + SIDE_ROWS as f32 * (point.y / length).clamp(0.0, 1.0);
        let leftness = away.x / (away.x.abs() + away.z.abs()).max(f32::MIN_POSITIVE);
        let quarters = if away.z < 0.0 { 2.0 - leftness } else { 4.0 + leftness };
        (Self { row, column: quarters * (COLUMNS / 4) as f32 }, away)
    }

    /// The point on the line, and the unit direction from there.
    fn ray(self, length: f32) -> (Vec3, Vec3) {
        let along = (self.row - CAP_ROWS as f32).clamp(0.0, SIDE_ROWS as f32);
        let tilt = (self.row - along) / CAP_ROWS as f32 - 1.0;
        let wave = |quarters: f32| (quarters.rem_euclid(4.0) - 2.0).abs() - 1.0;
        let quarters = self.column / (COLUMNS / 4) as f32;
        let level = Vec2::new(wave(quarters - 1.0), wave(quarters)).normalize() * (1.0 - tilt.abs());
        (Vec3::Y * length * along / SIDE_ROWS as f32, Vec3::new(level.x, tilt, level.y).normalize())
    }
}

/// Those of the table's nodes.
fn spots() -> impl Iterator<Item = Spot> {
    (0..=LAST_ROW).flat_map(|row| (0..COLUMNS).map(move |column| Spot { row: row as f32, column: column as f32 }))
}

fn index(row: usize, column: usize) -> usize {
    row.min(LAST_ROW) * COLUMNS + column % COLUMNS
}

/// Below, above, before and after.
fn neighbours(at: usize) -> [usize; 4] {
    let (row, column) = (at / COLUMNS, at % COLUMNS + COLUMNS);
    [index(row.saturating_sub(1), column), index(row + 1, column), index(row, column - 1), index(row, column + 1)]
}

/// Where a limb joins on there is no skin. Such a hole closes from its rim inwards.
fn fill_holes(radii: &mut [f32]) {
    for _ in 0..LAST_ROW + COLUMNS {
        let filled: Vec<(usize, f32)> = (0..radii.len())
            .filter(|&at| radii[at] == 0.0)
            .filter_map(|at| {
                let around = neighbours(at).map(|at| radii[at]);
                let known = around.iter().filter(|&&radius| radius > 0.0).count();
                (known > 0).then(|| (at, around.iter().sum::<f32>() / known as f32))
            })
            .collect();
        if filled.is_empty() {
            break;
        }
        filled.into_iter().for_each(|(at, radius)| radii[at] = radius);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spot_is_found_again_from_any_point_on_its_ray() {
        for spot in spots().filter(|spot| spot.row > 0.0 && spot.row < LAST_ROW as f32) {
            let (from, direction) = spot.ray(0.5);
            let (found, away) = Spot::under(from + direction * 0.3, 0.5);
            assert!((found.row - spot.row).abs() < 1e-4 && (away.length() - 0.3).abs() < 1e-5, "{spot:?}");
            assert_eq!(found.column.round() % COLUMNS as f32, spot.column);
        }
    }
}
