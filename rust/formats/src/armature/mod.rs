//! A character's skeleton, as Godot will import it.

mod model;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

use glam::{Quat, Vec3};
use understudy_motion::{Bone, BoneMap, Clip, Curve, Interpolate, Rig, Skeleton, Skin, Track, Transform};

pub(crate) use self::model::{Importer, Model};
use crate::{Error, Format, fbx, gltf};

/// Skeletons of one file that are searched for a humanoid, besides the largest.
const MOST_SKELETONS: usize = 16;
/// Radians, or shares of a length, by which two transforms differ through rounding alone.
const ROUNDING: f32 = 1e-4;
/// A share of a length: three times the least that Godot takes for a difference.
const HAIR: f32 = 3e-5;

/// The joints of a character's skin, and the nodes above them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Armature {
    /// Its body rests as the skin was bound, even if the file was saved in another pose.
    pub skeleton: Skeleton,
    pub skin: Skin,
    /// [`understudy_motion::BodyShape::girths`], once the skin has been measured. A pack stores them.
    pub girths: Vec<f32>,
    /// From the top of the scene down to the skeleton's parent. Godot makes track paths of their names.
    pub holders: Vec<(String, Transform)>,
    /// The name of each mesh that has some, and theirs.
    pub blend_shapes: Vec<(String, Vec<String>)>,
    /// Those that a VRM declares.
    pub roles: BoneMap,
    /// By bone, its rest in Godot, and its pose when the scene opens. Empty for a skeleton that has no file.
    imported: Vec<[Transform; 2]>,
}

impl Armature {
    /// For a skeleton that has no file. It hangs from one node, `Armature`.
    pub fn new(skeleton: Skeleton) -> Self {
        Self {
            holders: vec![("Armature".into(), skeleton.placement())],
            skeleton,
            skin: Skin::default(),
            girths: Vec::new(),
            blend_shapes: Vec::new(),
            roles: BoneMap::new(),
            imported: Vec::new(),
        }
    }

    /// Reads an FBX, glTF, GLB or VRM file. Of several skeletons, it takes the largest that is a humanoid.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let format = Format::of(path).map_or(Format::Gltf, |(format, _)| format);
        let bytes = understudy_files::read_limited(path, format.max_size())?;
        match format {
            Format::Fbx => Self::in_model(&fbx::model(&bytes)?),
            Format::Gltf => Self::in_model(&gltf::model(&bytes, path.parent().unwrap_or(path))?),
            _ => Err(Error::NoSkeleton),
        }
    }

    /// The built-in character: 65 bones on the Quaternius layout.
    pub fn mannequin() -> Self {
        let model = gltf::model(include_bytes!("../../../../addons/understudy/mannequin.glb"), Path::new(""));
        model.and_then(|model| Self::in_model(&model)).expect("the mannequin is valid")
    }

    pub fn blend_shape_names(&self) -> impl Iterator<Item = String> {
        self.blend_shapes.iter().flat_map(|(_, shapes)| shapes).cloned()
    }

    fn in_model(model: &Model) -> Result<Self, Error> {
        let mut skeletons = model.skeletons();
        skeletons.sort_by_key(|bones| std::cmp::Reverse(bones.len()));
        let mut armatures = skeletons.iter().map(|bones| Self::of_bones(model, bones, &model.names(&skeletons, bones)));
        let largest = armatures.next().ok_or(Error::NoSkeleton)??;
        let is_humanoid = |armature: &Self| Rig::with_bone_map(armature.skeleton.clone(), &armature.roles).is_ok();
        if skeletons.len() == 1 || is_humanoid(&largest) {
            return Ok(largest);
        }
        Ok(armatures.take(MOST_SKELETONS).flatten().find(is_humanoid).unwrap_or(largest))
    }

    fn of_bones(model: &Model, kept: &[usize], names: &[String]) -> Result<Self, Error> {
        let all = model.nodes.bones();
        let above = model.nodes.lineage(kept[0]).skip(1).filter(|&node| Some(node) != model.scene_root);
        let mut holders: Vec<_> = above.map(|node| (names[node].clone(), all[node].rest)).collect();
        holders.reverse();
        let bones = kept.iter().map(|&node| Bone {
            name: names[node].clone(),
            parent: all[node].parent.and_then(|parent| kept.binary_search(&parent).ok()),
            rest: all[node].rest,
        });
        let placement = holders.iter().map(|(_, rest)| rest.to_matrix()).product();
        let roles = model.roles.iter().filter(|(_, node)| kept.binary_search(node).is_ok());
        let shaped = model.blend_shapes.iter().filter(|(_, shapes)| !shapes.is_empty());
        let mut armature = Self {
            skeleton: Skeleton::new(bones.collect(), Transform::from_matrix(placement))?,
            roles: roles.map(|(&role, &node)| (role, names[node].clone())).collect(),
            skin: model.skin.renumbered(|node| kept.binary_search(&node).ok()),
            girths: Vec::new(),
            blend_shapes: shaped.map(|(node, shapes)| (names[*node].clone(), shapes.clone())).collect(),
            holders,
            imported: kept.iter().map(|&node| [all[node].rest, model.opening_pose[node]]).collect(),
        };
        let bind_pose = model.bind_pose.as_ref().map(|pose| kept.iter().map(|&node| pose[node]).collect::<Vec<_>>());
        if let Some(bound) = bind_pose.and_then(|pose| armature.as_bound(&pose)) {
            armature.skeleton = bound;
        }
        Ok(armature)
    }

    /// None if it rests so already, or is no humanoid then. Props and hair stay as they were saved.
    fn as_bound(&self, bind_pose: &[Transform]) -> Option<Skeleton> {
        let (saved, placement) = (self.skeleton.bones(), self.skeleton.placement());
        let with_bound = |is_bound: &dyn Fn(usize) -> bool| {
            let rest = |bone: usize| if is_bound(bone) { bind_pose[bone] } else { saved[bone].rest };
            Skeleton::new(
                (0..saved.len()).map(|bone| Bone { rest: rest(bone), ..saved[bone].clone() }).collect(),
                placement,
            )
            .ok()
        };
        let reach = saved.iter().map(|bone| bone.rest.translation.length()).fold(0.0, f32::max);
        let is_posed = |bone: usize| !is_near(saved[bone].rest, bind_pose[bone], reach);
        (0..saved.len()).find(|&bone| is_posed(bone))?;
        let rig = Rig::with_bone_map(with_bound(&|_| true)?, &self.roles).ok()?;
        let body: BTreeSet<usize> = rig.humanoid().roles().flat_map(|(_, bone)| self.skeleton.lineage(bone)).collect();
        with_bound(&|bone| body.contains(&bone) && is_posed(bone))
    }

    /// A bone's rest in a pack: the one that Godot gives the character's.
    ///
    /// Godot drops a track that only holds the rest. A bone that opens in another pose needs that track, so it rests a
    /// hair aside.
    pub(crate) fn rest_in_pack(&self, bone: usize) -> Transform {
        let Some(&[rest, opening]) = self.imported.get(bone) else { return self.skeleton.bones()[bone].rest };
        let length = rest.translation.length();
        if is_near(rest, opening, length) {
            return rest;
        }
        Transform {
            translation: rest.translation + Vec3::splat(HAIR * length.max(1.0)),
            rotation: rest.rotation * Quat::from_rotation_x(4.0 * HAIR),
            scale: rest.scale * (1.0 + HAIR),
        }
    }

    /// The clip's tracks, with keys for all that it leaves at rest and that Godot would leave elsewhere.
    pub(crate) fn tracks_of<'a>(&self, clip: &'a Clip) -> Cow<'a, [Track]> {
        let mut tracks = Cow::from(&clip.tracks);
        for (index, (bone, imported)) in self.skeleton.bones().iter().zip(&self.imported).enumerate() {
            if imported.iter().all(|other| is_near(bone.rest, *other, bone.rest.translation.length())) {
                continue;
            }
            let tracks = tracks.to_mut();
            let at = tracks.iter().position(|track| track.bone == index).unwrap_or_else(|| {
                tracks.push(Track { bone: index, ..Track::default() });
                tracks.len() - 1
            });
            hold_if_empty(&mut tracks[at].translation, bone.rest.translation);
            hold_if_empty(&mut tracks[at].rotation, bone.rest.rotation);
            hold_if_empty(&mut tracks[at].scale, bone.rest.scale);
        }
        tracks
    }
}

fn hold_if_empty<T: Interpolate>(curve: &mut Curve<T>, value: T) {
    if curve.is_empty() {
        *curve = Curve::constant(value);
    }
}

/// `length` is what a distance is measured against.
fn is_near(one: Transform, other: Transform, length: f32) -> bool {
    (one.rotation * other.rotation.conjugate()).xyz().length() < ROUNDING
        && one.translation.distance(other.translation) <= ROUNDING * length
        && one.scale.distance(other.scale) <= ROUNDING * one.scale.length()
}
