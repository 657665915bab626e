//! What a pose is taken to be like, where the frames leave it open. Costs are in square model pixels.

use glam::{Mat3, Quat, Vec3, Vec3Swizzles};
use understudy_figure::{Figure, Part, Placement};

#[derive(Clone, Copy)]
pub(super) struct Priors {
    /// For the head, an arm and a leg to leave its socket: this much at `socket_play` model pixels, and ever less for
    /// each more.
    sockets: [f32; 3],
    pub socket_play: f32,
    /// In the same way, for the [`lopsidedness`] of a pair of limbs. This shows how far they have moved in depth.
    pub lopsided: f32,
    /// For each of the [`PAIRS`] not to be turned as each other's mirror image. This places a limb that is hidden.
    unlike: [f32; 2],
    /// For a squared radian. Of poses that look alike, this picks the straightest.
    pub torso_bend: f32,
    /// For any box to bend at all. As with a socket, it grows ever less past [`BEND_PLAY`].
    pub bend: f32,
    /// For the head, an arm and a leg to turn half round about its length. A third of real emotes twist an arm far.
    twists: [f32; 3],
    /// For a limb to bend the wrong way, and to point where no joint would let it.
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
/// So many times more it costs to break a habit that every figure has.
const HABIT: f32 = 4.0;
pub(super) const PAIRS: [[Part; 2]; 2] = [[Part::RightArm, Part::LeftArm], [Part::RightLeg, Part::LeftLeg]];
/// From one side of the figure to the other, in model space.
pub(super) const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

impl Priors {
    /// They see nearly everything.
    pub(super) const SEVERAL_CAMERAS: Self = Self {
        sockets: [0.5; 3],
        socket_play: 1.5,
        lopsided: 0.0,
        unlike: [0.0; 2],
        torso_bend: 0.5,
        bend: 0.0,
        twists: [0.4; 3],
        backwards: 0.2,
        strain: 0.0,
        for_a_lone_box: 5.0,
        guide: 0.08,
        jump: 0.0,
    };

    pub(super) const ONE_CAMERA: Self = Self {
        sockets: [2.5, 0.8, 0.7],
        socket_play: 0.4,
        lopsided: 0.5,
        unlike: [0.8; 2],
        torso_bend: 0.5,
        bend: 0.7,
        twists: [6.0, 1.8, 6.0],
        backwards: 2.0,
        strain: 2.0,
        for_a_lone_box: 1.5,
        guide: 0.3,
        jump: 0.5,
    };

    /// What most `figures` of a move do is expected of the rest: many viewers bend nothing, and many moves are symmetric.
    pub(super) fn with_habits_of(self, figures: &[Figure]) -> Self {
        let habit = |has_it: &dyn Fn(&Figure) -> bool| {
            1.0 + HABIT * (figures.iter().filter(|it| has_it(it)).count() as f32 / figures.len() as f32).powi(2)
        };
        Self {
            bend: self.bend * habit(&|figure| figure.boxes.iter().all(|placed| placed.bend.abs() < BEND_PLAY)),
            unlike: [0, 1].map(|at| self.unlike[at] * habit(&|figure| unlikeness(figure, PAIRS[at]) < 0.5)),
            ..self
        }
    }

    pub(super) fn of_figure(&self, figure: &Figure) -> f32 {
        let boxes: f32 =
            Part::BOXES.into_iter().map(|part| self.of_box(part, &figure[part], &figure.socket(part))).sum();
        // One leg goes back as the other goes forwards. With both behind it, a figure would fall.
        let behind: f32 =
            [Part::LeftLeg, Part::RightLeg].map(|leg| along(&figure[leg], &figure.socket(leg)).z).iter().sum();
        let of_pair = |(pair, unlike): ([Part; 2], f32)| {
            self.lopsided * self.of_gap(lopsidedness(figure, pair)) + unlike * unlikeness(figure, pair)
        };
        boxes
            + self.strain * 2.0 * behind.clamp(0.0, 1.0)
            + PAIRS.into_iter().zip(self.unlike).map(of_pair).sum::<f32>()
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
        self.of_socket(part) * self.of_gap(placed.position - socket.position)
            + self.twists[kind(part)] * needless_twist(placed, socket)
            + self.backwards * backwards
            + self.strain * strain
            + bent
    }

    pub(super) fn of_socket(&self, part: Part) -> f32 {
        self.sockets[kind(part)]
    }

    fn of_gap(&self, gap: Vec3) -> f32 {
        (gap.length_squared() / self.socket_play.powi(2)).ln_1p()
    }
}

/// The head, an arm or a leg.
fn kind(part: Part) -> usize {
    part as usize / 2
}

/// In model space: the way from a box's socket to its pivot.
pub(super) fn gap(figure: &Figure, part: Part) -> Vec3 {
    let socket = figure.socket(part);
    socket.rotation.conjugate() * (figure[part].position - socket.position)
}

/// From 0 for limbs that are turned as each other's mirror image, to 1.
fn unlikeness(figure: &Figure, [one, other]: [Part; 2]) -> f32 {
    /// Radians at which they are half unlike.
    const PLAY: f32 = 0.3;
    let apart = figure[one].rotation.angle_between(mirrored(figure, other)).powi(2);
    apart / (apart + PLAY * PLAY)
}

/// The rotation that a limb's twin has as its mirror image.
pub(super) fn mirrored(figure: &Figure, limb: Part) -> Quat {
    let socket = figure.socket(limb).rotation;
    let [x, y, z, w] = (socket.conjugate() * figure[limb].rotation).to_array();
    (socket * Quat::from_xyzw(x, -y, -z, w)).normalize()
}

/// Limbs that leave their sockets mostly do so as each other's mirror image. This is what one lacks of that.
pub(super) fn lopsidedness(figure: &Figure, [one, other]: [Part; 2]) -> Vec3 {
    gap(figure, one) - MIRROR * gap(figure, other)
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
