use understudy_motion::{BoneMap, Error, Rig, Skeleton};

/// A skeleton, and what an animation needs to know to drive it.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    pub skeleton: Skeleton,
    /// From the node that track paths start at.
    pub path: String,
    /// The engine multiplies position keys by this.
    pub motion_scale: f32,
    /// Those that the user gave.
    pub roles: BoneMap,
}

impl Character {
    /// With nothing known but the skeleton.
    pub fn bare(skeleton: Skeleton) -> Self {
        Self { skeleton, path: String::new(), motion_scale: 1.0, roles: BoneMap::new() }
    }

    pub fn rig(&self) -> Result<Rig, Error> {
        Rig::with_bone_map(self.skeleton.clone(), &self.roles)
    }

    /// The same on every run, and different whenever a clip for this character would be.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for bone in self.skeleton.bones() {
            hash.update(bone.name.as_bytes());
            hash.update(&bone.parent.map_or(u32::MAX, |parent| parent as u32).to_le_bytes());
        }
        self.numbers().chain([self.motion_scale]).for_each(|number| hash.update(&number.to_le_bytes()));
        self.roles.iter().for_each(|(role, bone)| hash.update(format!("{role}={bone}").as_bytes()));
        hash.update(self.path.as_bytes());
        hash.digest()
    }

    /// Ten for the placement, then ten for each rest.
    pub fn numbers(&self) -> impl Iterator<Item = f32> {
        let transforms =
            std::iter::once(self.skeleton.placement()).chain(self.skeleton.bones().iter().map(|bone| bone.rest));
        transforms.flat_map(|at| {
            at.translation.to_array().into_iter().chain(at.rotation.to_array()).chain(at.scale.to_array())
        })
    }
}
