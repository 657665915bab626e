use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use understudy_motion::{Bone, BoneMap, Error, Rig, Skeleton, Skin, Transform};

/// The root that [`Character::with_root`] adds. The engine's skeleton has no such bone, so a track for it moves
/// nothing, and yet can be named as the root motion track.
pub const VIRTUAL_ROOT: &str = "virtual_root";

/// A top bone within this share of the skeleton's height from the floor is a root. Hips stand at about a half.
const ROOT_HEIGHT: f32 = 0.1;

/// The share by which a trunk, a head or a leg is thicker or thinner on a body of another build.
const OTHER_GIRTH: f32 = 0.1;

#[derive(Clone, Debug, PartialEq)]
pub struct BlendShape {
    /// The path of its node, from the one that track paths start at.
    pub mesh: String,
    pub name: String,
}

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
    /// Stands for its skinned meshes. Zero if it has none, or if they are not known.
    pub outfit: u64,
    /// [`understudy_motion::BodyShape::girths`], where those were stored in place of the meshes.
    pub girths: Vec<f32>,
    /// Whether clips are fitted to its skin.
    pub body_contacts: bool,
    pub blend_shapes: Vec<BlendShape>,
}

impl Character {
    /// With nothing known but the skeleton.
    pub fn bare(skeleton: Skeleton) -> Self {
        Self {
            skeleton,
            path: String::new(),
            motion_scale: 1.0,
            roles: BoneMap::new(),
            outfit: 0,
            girths: Vec::new(),
            body_contacts: true,
            blend_shapes: Vec::new(),
        }
    }

    /// The same character, with a [`VIRTUAL_ROOT`] above its bones if it has no root on the floor to carry travel.
    pub fn with_root(self) -> Self {
        let skeleton = &self.skeleton;
        let heights: Vec<f32> =
            skeleton.world_matrices(&skeleton.rest_pose()).iter().map(|bone| bone.w_axis.y.abs()).collect();
        let tallest = heights.iter().copied().fold(0.0, f32::max);
        if self.top_bone().is_none_or(|top| heights[top] <= ROOT_HEIGHT * tallest) {
            return self;
        }
        let root = Bone { name: VIRTUAL_ROOT.into(), parent: None, rest: Transform::IDENTITY };
        let below = |bone: &Bone| Bone { parent: Some(bone.parent.map_or(0, |parent| parent + 1)), ..bone.clone() };
        let bones = std::iter::once(root).chain(skeleton.bones().iter().map(below)).collect();
        Self { skeleton: Skeleton::new(bones, skeleton.placement()).unwrap_or(self.skeleton), ..self }
    }

    /// Of the bones without a parent, the one that most others hang from.
    pub fn top_bone(&self) -> Option<usize> {
        let bones = self.skeleton.bones();
        let mut counts = vec![1; bones.len()];
        for (bone, parent) in (0..bones.len()).rev().filter_map(|bone| Some((bone, bones[bone].parent?))) {
            counts[parent] += counts[bone];
        }
        (0..bones.len()).rev().max_by_key(|&bone| counts[bone])
    }

    pub fn rig(&self) -> Result<Rig, Error> {
        let shapes = self.blend_shapes.iter().map(|shape| shape.name.clone());
        Ok(Rig::with_bone_map(self.skeleton.clone(), &self.roles)?.with_blend_shapes(shapes))
    }

    /// The same on every run, and different whenever a clip for this character would be.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = xxhash_rust::xxh3::Xxh3::new();
        for bone in self.skeleton.bones() {
            hash.update(bone.name.as_bytes());
            hash.update(&bone.parent.map_or(u32::MAX, |parent| parent as u32).to_le_bytes());
        }
        hash.update(&self.outfit.to_le_bytes());
        hash.update(&[self.body_contacts.into()]);
        self.numbers()
            .chain([self.motion_scale])
            .chain(self.girths.iter().copied())
            .for_each(|number| hash.update(&number.to_le_bytes()));
        self.roles.iter().for_each(|(role, bone)| hash.update(format!("{role}={bone}").as_bytes()));
        self.blend_shapes.iter().flat_map(|it| [&it.mesh, &it.name]).for_each(|text| hash.update(text.as_bytes()));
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

/// A character as a [`ClipStore`](crate::ClipStore) shares it, among all with the same skeleton, path and meshes.
#[derive(Debug)]
pub struct Target {
    pub character: Character,
    pub(crate) fingerprint: u64,
    rig: OnceLock<Result<Rig, Error>>,
    skin: OnceLock<Skin>,
    rig_with_skin: OnceLock<Rig>,
    /// What the user has been warned of, so that a pack of a hundred clips does not say it a hundred times.
    reported: Mutex<HashSet<String>>,
}

impl Target {
    pub fn new(character: Character) -> Self {
        Self {
            fingerprint: character.fingerprint(),
            character,
            rig: OnceLock::new(),
            skin: OnceLock::new(),
            rig_with_skin: OnceLock::new(),
            reported: Mutex::default(),
        }
    }

    /// Fails if the character is no humanoid.
    pub fn rig(&self) -> Result<&Rig, &Error> {
        self.rig.get_or_init(|| self.character.rig()).as_ref()
    }

    /// Gives the character its skin, unless it has been given. It is measured when a clip first needs that.
    pub fn wear(&self, skin: impl FnOnce() -> Skin) {
        self.skin.get_or_init(skin);
    }

    /// The rig with the body of the skin that it was given to [`Self::wear`], if any.
    pub fn rig_with_skin(&self) -> Result<&Rig, &Error> {
        let rig = self.rig()?;
        let skin = self.skin.get().filter(|_| self.character.body_contacts);
        Ok(skin.map_or(rig, |skin| self.rig_with_skin.get_or_init(|| rig.clone().with_skin(skin))))
    }

    /// Whether both are known to have flesh of clearly different sizes. Their skeletons are the same.
    pub(crate) fn has_another_build_than(&self, other: &Self) -> bool {
        let girths = |target: &Self| match target.rig_with_skin().map(Rig::shape) {
            Ok(shape) if shape.is_measured() => shape.girths(),
            _ => target.character.girths.clone(),
        };
        self.character.body_contacts
            && self.character.outfit != other.character.outfit
            && girths(self).iter().zip(girths(other)).any(|(own, other)| (own / other - 1.0).abs() > OTHER_GIRTH)
    }

    /// The bone that carries root motion.
    pub fn root(&self) -> Option<usize> {
        self.rig().map_or_else(|_| self.character.top_bone(), Rig::root)
    }

    /// True the first time that it is asked about `subject`.
    pub fn is_news(&self, subject: &str) -> bool {
        self.reported.lock().unwrap_or_else(PoisonError::into_inner).insert(subject.into())
    }
}
