//! A `Skeleton3D` as a skeleton of ours.

use godot::classes::{Skeleton3D, SkeletonProfileHumanoid};
use godot::prelude::*;
use understudy_catalog::Character;
use understudy_formats::Armature;
use understudy_motion::{Bone, Skeleton, Skin, Transform};

use super::skin::Outfit;
use super::{blend_shapes, bone_map, transform_from_engine};

/// `root` is the node that track paths start at. Its own transform is where the game has put it, and does not count.
pub(crate) fn of_node(root: &Gd<Node>, node: &Gd<Skeleton3D>) -> Result<Character, understudy_motion::Error> {
    let mut placement = Transform3D::IDENTITY;
    for above in std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent()) {
        if above == *root || above.is_ancestor_of(root) {
            break;
        }
        placement = above.try_cast::<Node3D>().map_or(Transform3D::IDENTITY, |node| node.get_transform()) * placement;
    }
    let (skeleton, _) = Skeleton::sorted(bones_of(node), transform_from_engine(placement))?;
    let (path, motion_scale, outfit) = (path(root, node), node.get_motion_scale(), Outfit::of(node).hash());
    let blend_shapes = blend_shapes::of_node(root, node);
    Ok(Character { path, motion_scale, outfit, blend_shapes, ..Character::bare(skeleton) }.with_root())
}

fn bones_of(node: &Skeleton3D) -> Vec<Bone> {
    let bone = |bone| Bone {
        name: node.get_bone_name(bone).into(),
        parent: usize::try_from(node.get_bone_parent(bone)).ok(),
        rest: transform_from_engine(node.get_bone_rest(bone)),
    };
    (0..node.get_bone_count()).map(bone).collect()
}

pub(crate) fn mannequin() -> (Character, Skin) {
    let Armature { skeleton, skin, .. } = Armature::mannequin();
    (Character { path: "Armature/Skeleton3D".into(), ..Character::bare(skeleton) }, skin)
}

/// The body of Godot's `SkeletonProfileHumanoid`, whose bone axes a scene gets when it is imported with a `BoneMap`.
pub(crate) fn humanoid_profile() -> Character {
    let profile = SkeletonProfileHumanoid::new_gd();
    let bones = (0..profile.get_bone_size()).map(|bone| Bone {
        name: profile.get_bone_name(bone).to_string(),
        parent: usize::try_from(profile.find_bone(&profile.get_bone_parent(bone))).ok(),
        rest: transform_from_engine(profile.get_reference_pose(bone)),
    });
    let (skeleton, _) = Skeleton::sorted(bones.collect(), Transform::IDENTITY).expect("the profile is a skeleton");
    let roles = skeleton.bones().iter().filter_map(|bone| Some((bone.name.parse().ok()?, bone.name.clone()))).collect();
    // Its clips give positions in heights of the hips.
    let motion_scale = profile.get_reference_pose(profile.find_bone("Hips")).origin.y;
    Character { motion_scale, roles, ..Character::bare(skeleton) }
}

pub(crate) fn path(root: &Gd<Node>, node: &Gd<Skeleton3D>) -> String {
    let unique_name = format!("%{}", node.get_name());
    let is_unique = root.get_node_or_null(&unique_name).is_some_and(|found| found == node.clone().upcast());
    if is_unique { unique_name } else { root.get_path_to(node).to_string() }
}

/// The character of a scene that is not in the tree.
pub(crate) fn in_scene(root: &Gd<Node>) -> Option<Result<(Character, Skin), understudy_motion::Error>> {
    let node = main_skeleton(root)?;
    Some(of_node(root, &node).map(|character| {
        let skin = Outfit::of(&node).read(&node, &character.skeleton);
        (character, skin)
    }))
}

/// The form in which a pack remembers whom it was made for.
pub(crate) fn to_dictionary(character: &Character) -> VarDictionary {
    let bones = character.skeleton.bones();
    let names: PackedStringArray = bones.iter().map(|bone| GString::from(&bone.name)).collect();
    let parents: PackedInt32Array = bones.iter().map(|bone| bone.parent.map_or(-1, |parent| parent as i32)).collect();
    let transforms: PackedFloat32Array = character.numbers().collect();
    vdict! {
        "names" => &names,
        "parents" => &parents,
        "transforms" => &transforms,
        "motion_scale" => character.motion_scale,
        "roles" => &bone_map::to_dictionary(&character.roles),
        "outfit" => character.outfit.cast_signed(),
        "girths" => &PackedFloat32Array::from(character.girths.as_slice()),
    }
}

pub(crate) fn from_dictionary(stored: &VarDictionary) -> Option<Character> {
    let names: PackedStringArray = stored.get("names")?.try_to().ok()?;
    let parents: PackedInt32Array = stored.get("parents")?.try_to().ok()?;
    let numbers: PackedFloat32Array = stored.get("transforms")?.try_to().ok()?;
    let mut transforms = numbers.as_slice().chunks_exact(10).map(|numbers| Transform {
        translation: glam::Vec3::from_slice(numbers),
        rotation: glam::Quat::from_slice(&numbers[3..]),
        scale: glam::Vec3::from_slice(&numbers[7..]),
    });
    let placement = transforms.next()?;
    let bones = names.as_slice().iter().zip(parents.as_slice()).zip(transforms);
    let bones =
        bones.map(|((name, &parent), rest)| Bone { name: name.to_string(), parent: parent.try_into().ok(), rest });
    Some(Character {
        motion_scale: stored.get("motion_scale")?.try_to().ok()?,
        roles: bone_map::from_dictionary(&stored.get("roles")?.try_to().ok()?).ok()?,
        outfit: stored.get_or_nil("outfit").try_to().map_or(0, i64::cast_unsigned),
        girths: stored.get_or_nil("girths").try_to::<PackedFloat32Array>().unwrap_or_default().to_vec(),
        ..Character::bare(Skeleton::new(bones.collect(), placement).ok()?)
    })
}

/// `root` and the nodes below it that are of class `T`, in tree order.
pub(crate) fn descendants<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let below = root.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    std::iter::once(root.clone()).chain(below.iter_shared()).filter_map(|node| node.try_cast().ok()).collect()
}

/// The skeleton with the most bones, since a prop in the hand may have one too.
pub(crate) fn main_skeleton(root: &Gd<Node>) -> Option<Gd<Skeleton3D>> {
    descendants::<Skeleton3D>(root).into_iter().rev().max_by_key(|skeleton| skeleton.get_bone_count())
}

/// Looks at a scene's nodes, and frees them again.
pub(crate) fn with_instance<T>(scene: &Gd<PackedScene>, look: impl FnOnce(&Gd<Node>) -> T) -> Option<T> {
    let root = scene.instantiate()?;
    let seen = look(&root);
    root.free();
    Some(seen)
}
