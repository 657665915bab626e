//! Cameras, perspective or orthographic.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

/// A camera as a capture gives it. It looks down its own -Z, and `projection` leads to OpenGL's clip space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub world_to_camera: Mat4,
    pub projection: Mat4,
}

impl Camera {
    /// Ten cameras for square frames, which take in a ball of `radius` about `centre`: eight round it at mixed
    /// heights, one high above it and one low.
    pub fn ring(centre: Vec3, radius: f32) -> [Self; 10] {
        const FIELD_OF_VIEW: f32 = 0.6;
        let turns = [0.0, 45.0, 90.0, 135.0, 180.0, 225.0, 270.0, 315.0, 20.0, 200.0f32];
        let heights = [4.0, 24.0, -6.0, 14.0, 2.0, 28.0, 8.0, -14.0, 72.0, -42.0f32];
        let distance = radius / (FIELD_OF_VIEW / 2.0).sin();
        std::array::from_fn(|view| {
            let ((across, along), (up, level)) =
                (turns[view].to_radians().sin_cos(), heights[view].to_radians().sin_cos());
            Self {
                world_to_camera: Mat4::look_at_rh(
                    centre + Vec3::new(across * level, up, along * level) * distance,
                    centre,
                    Vec3::Y,
                ),
                projection: Mat4::perspective_rh_gl(FIELD_OF_VIEW, 1.0, distance / 10.0, distance * 10.0),
            }
        })
    }
}

/// A camera with its image: from the world straight to pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub size: UVec2,
    /// Gives x·w, y·w, the depth along the view in world units, and w.
    pub matrix: Mat4,
    /// Undoes the first three of those.
    inverse: Mat4,
    /// Where the camera is, or with a W of 0, the way to it.
    eye: Vec4,
}

impl Lens {
    /// `frame` is the size of the camera's whole picture in pixels, and `world_unit` what one unit here is there.
    pub(crate) fn new(camera: &Camera, frame: Vec2, world_unit: f32) -> Self {
        let scale = Mat4::from_scale(Vec3::splat(world_unit));
        let (clip, away) =
            (camera.projection * camera.world_to_camera * scale, -(camera.world_to_camera * scale).row(2));
        // A projection means the same at any scale. This one makes w a depth, or else 1.
        let is_perspective = camera.projection.row(3).z != 0.0;
        let clip = clip / if is_perspective { clip.row(3).xyz().length() } else { clip.row(3).w };
        let (x, y) = ((clip.row(3) + clip.row(0)) * frame.x / 2.0, (clip.row(3) - clip.row(1)) * frame.y / 2.0);
        let depth = away / away.xyz().length();
        let inverse = Mat4::from_cols(x, y, depth, Vec4::W).transpose().inverse();
        let eye = if is_perspective { inverse.w_axis } else { (-depth.xyz()).extend(0.0) };
        Self {
            size: frame.ceil().as_uvec2(),
            matrix: Mat4::from_cols(x, y, depth, clip.row(3)).transpose(),
            inverse,
            eye,
        }
    }

    /// The same view, with an image of only `size` pixels from `corner`.
    pub(crate) fn cropped(self, corner: UVec2, size: UVec2) -> Self {
        let shift = corner.as_vec2().extend(0.0);
        // The matrix gives pixels times w, and the inverse takes them so, with the depth or 1 standing for w.
        let mut back = Mat4::IDENTITY;
        *back.col_mut(if self.eye.w == 0.0 { 3 } else { 2 }) += shift.extend(0.0);
        Self { size, matrix: Mat4::from_translation(-shift) * self.matrix, inverse: self.inverse * back, eye: self.eye }
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.matrix.is_finite() && self.inverse.is_finite()
    }

    /// The w of a point at `depth`.
    fn w(&self, depth: f32) -> f32 {
        if self.eye.w == 0.0 { 1.0 } else { depth }
    }

    pub(crate) fn project(&self, point: Vec3A) -> Vec4 {
        self.matrix * point.extend(1.0)
    }

    pub(crate) fn unproject(&self, pixel: Vec2, depth: f32) -> Vec3A {
        self.inverse.transform_point3a((pixel * self.w(depth)).extend(depth).into())
    }

    /// How the x and the y of a point's pixel change as the point moves.
    pub(crate) fn slopes(&self, pixel: Vec2, depth: f32) -> [Vec3A; 2] {
        let row = |index| Vec3A::from_vec4(self.matrix.row(index));
        [0, 1].map(|axis| (row(axis) - row(3) * pixel[axis]) / self.w(depth))
    }

    /// A unit vector.
    pub(crate) fn towards_eye(&self, from: Vec3A) -> Vec3A {
        (Vec3A::from_vec4(self.eye) - from * self.eye.w).normalize_or_zero()
    }

    pub(crate) fn pixels_per_unit(&self, at: Vec3A) -> f32 {
        let projected = self.project(at);
        let [across, down] = self.slopes(projected.xy() / projected.w, projected.z);
        across.cross(down).length().sqrt()
    }
}
