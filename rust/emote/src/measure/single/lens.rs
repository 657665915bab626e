//! Changing the lens under a figure that has been fitted, and which change suits the frames.

use glam::{Mat3, Quat, Vec3};
use understudy_figure::{Figure, Part, Placement, Shape};

/// The zooms whose costs [`cheapest_zoom`] takes.
pub(super) const TRIED: [f32; 4] = [0.72, 0.88, 1.16, 1.6];

/// For a lens that is `zoom` times as long. Each box keeps its place in the picture, and shows the same sides.
pub(super) fn refocused(figure: &Figure, zoom: f32) -> Figure {
    let back = figure[Part::Torso].position.z.midpoint(figure[Part::LeftLeg].position.z) * (zoom - 1.0);
    let boxes = Part::BOXES.map(|part| {
        let (placed, centre) = (figure[part], Shape::of(part, false).centre * figure.scale);
        let from = placed.position + placed.rotation * centre;
        let to = (from.truncate() * (from.z + back) / (from.z * zoom)).extend(from.z + back);
        let rotation = (Quat::from_rotation_arc(from.normalize(), to.normalize()) * placed.rotation).normalize();
        Placement { rotation, position: to - rotation * centre, ..placed }
    });
    Figure { boxes, ..*figure }
}

/// Perspective grows as one over the zoom, so in that the `costs` lie on a parabola. It is trusted only among them.
pub(super) fn cheapest_zoom(costs: &[f32]) -> f32 {
    let (mut stiffness, mut force) = (Mat3::ZERO, Vec3::ZERO);
    for (zoom, cost) in TRIED.into_iter().zip(costs) {
        let terms = Vec3::new(1.0, zoom.recip() - 1.0, (zoom.recip() - 1.0).powi(2));
        stiffness += Mat3::from_cols(terms * terms.x, terms * terms.y, terms * terms.z);
        force += terms * (cost - costs[0]);
    }
    let [_, slope, curve] = (stiffness.inverse() * force).to_array();
    (1.0 - slope / (2.0 * curve.max(1e-3))).clamp(TRIED[3].recip(), TRIED[0].recip()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cheapest_zoom_is_found_between_those_tried_and_never_beyond_them() {
        let found = |best: f32| cheapest_zoom(&TRIED.map(|zoom| 40.0 * (1.0 / zoom - 1.0 / best).powi(2) - 300.0));
        assert!((found(1.3) - 1.3).abs() < 0.01, "{}", found(1.3));
        assert!((found(0.3) - TRIED[0]).abs() < 0.01 && (found(9.0) - TRIED[3]).abs() < 0.01);
    }
}
