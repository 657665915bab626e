//! A skinned mesh, as much of it as measuring needs.

use glam::{Mat4, Vec3};

/// All of a character's skinned meshes together, in no particular format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// None for one that follows no bone.
    vertices: Vec<Option<SkinVertex>>,
    triangles: Vec<[u32; 3]>,
}

/// A vertex on the bone that moves it most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkinVertex {
    pub bone: usize,
    /// In that bone's own space and units, as its inverse bind matrix gives it. No rest pose has a say in this.
    pub position: Vec3,
}

impl SkinVertex {
    /// For a `position` in a mesh. Each of the `influences` is an index into `binds` and a weight, and each of those is a
    /// bone and its inverse bind matrix.
    pub fn bound(
        position: Vec3,
        influences: impl Iterator<Item = (usize, f32)>,
        binds: &[(usize, Mat4)],
    ) -> Option<Self> {
        let (strongest, _) = influences.filter(|it| it.1 > 0.0).max_by(|one, other| one.1.total_cmp(&other.1))?;
        let &(bone, mesh_to_bone) = binds.get(strongest)?;
        Some(Self { bone, position: mesh_to_bone.transform_point3(position) })
    }
}

impl Skin {
    /// `corners` count this mesh's `vertices`, three to a triangle, all the same way round. A triangle with a corner
    /// that is missing is passed over, and so is a mesh that would take the skin past [`crate::limits::SKIN_SIZE`].
    pub fn add_mesh(&mut self, vertices: impl ExactSizeIterator<Item = Option<SkinVertex>>, corners: &[u32]) {
        let (first, count) = (self.vertices.len(), vertices.len());
        if (first + count).max(self.triangles.len() + corners.len() / 3) > crate::limits::SKIN_SIZE {
            return;
        }
        self.vertices.extend(vertices.map(|vertex| vertex.filter(|vertex| vertex.position.is_finite())));
        let whole = corners.as_chunks().0.iter().filter(|triangle| triangle.iter().all(|&at| (at as usize) < count));
        self.triangles.extend(whole.map(|triangle: &[u32; 3]| triangle.map(|corner| corner + first as u32)));
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// The same skin on a skeleton that has each bone at another index, or not at all.
    pub fn renumbered(&self, new_index: impl Fn(usize) -> Option<usize>) -> Self {
        let moved = |vertex: SkinVertex| Some(SkinVertex { bone: new_index(vertex.bone)?, ..vertex });
        let vertices = self.vertices.iter().map(|vertex| vertex.and_then(moved)).collect();
        Self { vertices, triangles: self.triangles.clone() }
    }

    pub fn vertices(&self) -> &[Option<SkinVertex>] {
        &self.vertices
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }
}
