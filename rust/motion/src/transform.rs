use std::f32::consts::{PI, TAU};
use std::ops::Mul;

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

/// A transform as files and engines store it: scale, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Shear is lost. A collapsed matrix has no rotation to recover, and gets none.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        Self { translation, rotation: unit(rotation), scale }
    }

    pub fn to_matrix(self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

impl Mul for Transform {
    type Output = Self;

    /// Exact unless a rotated child hangs from an uneven scale, which would shear it.
    fn mul(self, child: Self) -> Self {
        Self {
            translation: self.translation + self.rotation * (self.scale * child.translation),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}

/// A rotation and a position in metres. The solver works on these alone; scale is folded into the positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rigid {
    pub rotation: Quat,
    pub position: Vec3,
}

impl Rigid {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, position: Vec3::ZERO };

    #[inline]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { rotation, position: rotation * -self.position }
    }

    /// Rotates `point`, then moves it.
    #[inline]
    pub fn apply(self, point: Vec3) -> Vec3 {
        // In scalars: the solver's hottest step is several times slower through vector registers and back.
        let (axis, w) = (self.rotation.xyz(), self.rotation.w);
        let across = 2.0 * axis.cross(point);
        point + w * across + axis.cross(across) + self.position
    }

    #[inline]
    pub fn is_finite(self) -> bool {
        // One test serves for all, since no sum is finite if a term is not.
        (Vec4::from(self.rotation) + self.position.extend(0.0)).is_finite_mask().all()
    }

    /// Past `amount` 1 this extrapolates.
    pub fn lerp(self, to: Self, amount: f32) -> Self {
        Self {
            rotation: (part_of(to.rotation * self.rotation.conjugate(), amount) * self.rotation).normalize(),
            position: self.position.lerp(to.position, amount),
        }
    }

    /// As seen in a mirror that swaps left and right.
    pub(crate) fn mirrored(self) -> Self {
        let [x, y, z, w] = self.rotation.to_array();
        Self { rotation: Quat::from_xyzw(x, -y, -z, w), position: self.position * Vec3::new(-1.0, 1.0, 1.0) }
    }
}

impl Mul for Rigid {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self { rotation: self.rotation * child.rotation, position: self.apply(child.position) }
    }
}

/// Normalises, and turns a zero or broken quaternion into no rotation.
pub(crate) fn unit(rotation: Quat) -> Quat {
    Vec4::from(rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// The rotation vector of the shorter way round.
pub fn rotation_vector(rotation: Quat) -> Vec3 {
    (if rotation.w < 0.0 { -rotation } else { rotation }).to_scaled_axis()
}

/// `amount` of the shorter way round. Past 1 this extrapolates.
pub fn part_of(rotation: Quat, amount: f32) -> Quat {
    Quat::from_scaled_axis(rotation_vector(rotation) * amount)
}

/// The least rotation from one direction to another, or none if either has no length.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return Quat::IDENTITY };
    // `Quat::from_rotation_arc` rounds angles under 0.03 degrees to nothing, which is half a millimetre at the foot.
    let cosine = from.dot(to);
    if cosine > 0.0 {
        unit(Quat::from_vec4(from.cross(to).extend(1.0 + cosine)))
    } else {
        Quat::from_rotation_arc(from, to)
    }
}

/// The rotation that takes the first of `from` to the first of `to`, and the second as near to the second as it can.
pub(crate) fn turning(from: [Vec3; 2], to: [Vec3; 2]) -> Quat {
    let basis = |[main, second]: [Vec3; 2]| {
        let main = main.normalize_or(Vec3::Y);
        let second = second.reject_from_normalized(main).normalize_or(main.any_orthonormal_vector());
        Quat::from_mat3(&Mat3::from_cols(main, second, main.cross(second)))
    };
    unit(basis(to) * basis(from).conjugate())
}

/// The signed angle about the unit `axis` from one vector to another, ignoring their parts along it.
pub(crate) fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    axis.dot(from.cross(to)).atan2(from.dot(to) - from.dot(axis) * to.dot(axis))
}

/// The signed angle by which `rotation` twists about the unit `axis`, in -π..=π.
pub fn twist_about(axis: Vec3, rotation: Quat) -> f32 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    2.0 * rotation.xyz().dot(axis).atan2(rotation.w)
}

/// Radians about Y from the first of the `rotations` to each, counting whole turns.
pub(crate) fn twists(rotations: impl Iterator<Item = Quat>) -> Vec<f32> {
    let (mut first, mut previous) = (None, 0.0);
    let unwrapped = rotations.map(|rotation| {
        let angle = twist_about(Vec3::Y, rotation * first.get_or_insert(rotation).conjugate());
        previous += shorter_way(angle - previous);
        previous
    });
    unwrapped.collect()
}

/// The same angle, in -π..π.
pub fn shorter_way(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

/// The part of a vector that lies along the floor.
pub(crate) fn project_onto_floor(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// 0 at `from`, 1 at `to`, and eased between. `to` may be the lower of the two.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let amount = ((value - from) / (to - from)).clamp(0.0, 1.0);
    amount * amount * (3.0 - 2.0 * amount)
}
