//! What a pose is taken to be like, where the frames leave it open. Costs are in square model pixels.

use glam::{Mat3, Quat, Vec3, Vec3Swizzles};
use understudy_figure::{Figure, Part, Placement};

#[derive(Clone, Copy)]
pub(super) struct Priors {
    /// For a box to leave its socket: this much at `socket_play` model pixels, and ever less for each more.
    pub socket: f32,
    pub socket_play: f32,
    /// For a squared radian. Of poses that look alike, this picks the straightest.
    pub torso_bend: f32,
    /// For any box to bend at all. As with a socket, it grows ever less past [`BEND_PLAY`].
    pub bend: f32,
    /// For a limb to turn half round about its length, to bend the wrong way, and to point where no joint would let it.
    twist: f32,
    backwards: f32,
    strain: f32,
    /// A box on its own easily matches another's pixels, so in a search all this counts so many times.
    pub for_a_lone_box: f32,
    /// For a squared model pixel away from the smoothed curve.
    pub guide: f32,
    /// For the end of a box to be a model pixel from that curve, and ever less for each more.
    pub jump: f32,
}

/// Radians.
pub(super) const BEND_PLAY: f32 = 0.2;

impl Priors {
    /// They see nearly everything.
    pub(super) const SEVERAL_CAMERAS: Self = Self {
        socket: 0.5,
        socket_play: 1.5,
        torso_bend: 0.5,
        bend: 0.0,
        twist: 0.4,
        backwards: 0.2,
        strain: 0.0,
        for_a_lone_box: 5.0,
        guide: 0.08,
        jump: 0.0,
    };

    pub(super) const ONE_CAMERA: Self = Self {
        socket: 1.0,
        socket_play: 0.4,
        torso_bend: 0.5,
        bend: 0.7,
        twist: 6.0,
        backwards: 2.0,
        strain: 2.0,
        for_a_lone_box: 1.5,
        guide: 0.3,
        jump: 0.5,
    };

    pub(super) fn of_figure(&self, figure: &Figure) -> f32 {
        let boxes: f32 =
            Part::BOXES.into_iter().map(|part| self.of_box(part, &figure[part], &figure.socket(part))).sum();
        // One leg goes back as the other goes forwards. With both behind it, a figure would fall.
        let behind: f32 =
            [Part::LeftLeg, Part::RightLeg].map(|leg| along(&figure[leg], &figure.socket(leg)).z).iter().sum();
        boxes + self.strain * 2.0 * behind.clamp(0.0, 1.0)
    }

    /// How unlikely a box's place is. A square limb in a plain sleeve looks the same every quarter turn, and this tells
    /// which of those an animator would have used.
    pub(super) fn of_box(&self, part: Part, placed: &Placement, socket: &Placement) -> f32 {
        let bent = self.bend * (placed.bend / BEND_PLAY).powi(2).ln_1p();
        if part == Part::Torso {
            return self.torso_bend * placed.bend.powi(2) + bent;
        }
        let backwards = if part.is_arm() { placed.bend } else { -placed.bend }.clamp(0.0, 1.0);
        let along = along(placed, socket);
        let (inwards, raised) = ((-along.x * part.pivot().x.signum()).max(0.0), (-along.y).max(0.0));
        let strain = match part {
            Part::Head => 2.0 * (1.0 - along.y),
            _ if part.is_arm() => inwards + along.z.max(0.0) * (along.x.abs() + 5.0 * raised) + 0.3 * along.x.abs(),
            _ => inwards + 0.5 * along.x.abs() + raised,
        };
        self.socket * (placed.position.distance_squared(socket.position) / self.socket_play.powi(2)).ln_1p()
            + self.twist * needless_twist(placed, socket)
            + self.backwards * backwards
            + self.strain * strain
            + bent
    }
}

/// The way that a box points, in model space: Y is down and Z is backwards.
pub(super) fn along(placed: &Placement, socket: &Placement) -> Vec3 {
    socket.rotation.conjugate() * placed.rotation * Vec3::Y
}

/// From 0 to 1. Animators swing a limb forwards, which keeps its X axis, or less often sideways, which keeps its Z. The
/// shortest turn would do for a limb that hangs, but overhead that may be any way round.
fn needless_twist(placed: &Placement, socket: &Placement) -> f32 {
    let turn = Mat3::from_quat(socket.rotation.conjugate() * placed.rotation);
    let along = turn.y_axis;
    let kept = |x: f32, z: f32| x.max(z - sideways_cost(along));
    (kept(along.yz().length(), along.xy().length()) - kept(turn.x_axis.x, turn.z_axis.z)).min(2.0) / 2.0
}

/// The turn in model space that points a box `along` that way with no needless twist.
pub(super) fn untwisted(along: Vec3) -> Quat {
    let forwards = Vec3::X.reject_from_normalized(along);
    let sideways = along.cross(Vec3::Z.reject_from_normalized(along));
    let across =
        if forwards.length() > sideways.length() - sideways_cost(along) { forwards } else { sideways }.normalize();
    Quat::from_mat3(&Mat3::from_cols(across, along, across.cross(along)))
}

fn sideways_cost(along: Vec3) -> f32 {
    0.04 + 2.0 * along.z.powi(2)
}

/// How far a box has turned about its own length: 0.5 for a quarter turn, and 1 for a half.
pub(super) fn twist(from: &Placement, to: &Placement) -> f32 {
    let turn = from.rotation.conjugate() * to.rotation;
    turn.y.powi(2) / (turn.y.powi(2) + turn.w.powi(2) + 0.05)
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, PI};

    use super::*;
    use crate::measure::evolve::directions;

    fn twist_of(rotation: Quat) -> f32 {
        let socket = Placement { rotation: Quat::IDENTITY, position: Vec3::ZERO, bend: 0.0, axis: 0.0 };
        needless_twist(&Placement { rotation, ..socket }, &socket)
    }

    #[test]
    fn a_waving_arm_has_no_twist_at_either_end_of_its_wave() {
        for roll in [0.0, 0.4, 0.8] {
            let waving = Quat::from_rotation_z(roll) * Quat::from_rotation_x(0.3 - PI);
            assert!(twist_of(waving) < 0.05, "{roll}");
            assert!(twist_of(waving * Quat::from_rotation_y(FRAC_PI_2)) > 0.25, "{roll}");
        }
    }

    #[test]
    fn a_limb_can_point_any_way_without_a_twist() {
        for along in directions(200) {
            assert!((untwisted(along) * Vec3::Y).abs_diff_eq(along, 1e-4) && twist_of(untwisted(along)).abs() < 1e-3);
        }
    }
}
