//! FBX of any version, binary or ASCII, through `ufbx`.

mod character;
mod constraints;
mod inheritance;
mod keys;
mod skin;
mod takes;
mod timing;
mod turns;

use glam::{Mat4, Quat, Vec3};
use understudy_motion::{Bone, Skeleton, Source, Transform, limits};

pub(crate) use self::character::model;
use self::inheritance::Inheritance;
use self::keys::Keys;
use self::takes::Sampler;
use crate::{Defect, Document, Error, Header, names};

/// Bytes that `ufbx` may allocate, once for parsing and once for the result.
const MEMORY_LIMIT: usize = 2 << 30;

pub(crate) fn parse(bytes: &[u8]) -> Result<Document, Error> {
    let scene = load(bytes, ufbx::LoadOpts::default())?;
    let defaults: Vec<Transform> = scene.nodes.iter().skip(1).map(|node| transform(&node.local_transform)).collect();
    let placement = transform(&scene.root_node.local_transform);
    // This checks that parents come first, which the conversion relies on.
    let as_saved = Skeleton::new(bones(&scene, &defaults), placement)?;
    let inheritance = Inheritance::of(&scene);
    let affected = inheritance.affected(|bone| std::iter::once(defaults[bone].scale));
    let mut rest = as_saved.rest_pose();
    inheritance.convert(&mut rest, &affected);
    let skeleton = Skeleton::new(bones(&scene, &rest), placement)?;

    let keys: Vec<Keys> = scene.anim_stacks.into_iter().map(Keys::of).collect();
    let timings = timing::of_takes(&scene, &keys);
    let mut sampler = Sampler::new(&scene, &inheritance, &defaults);
    let takes = scene.anim_stacks.iter().zip(&keys).zip(&timings);
    let takes = takes.map(|((stack, keys), timing)| sampler.take(stack, keys, timing)).collect::<Result<_, _>>()?;
    constraints::check_are_baked(&scene, &keys, &skeleton)?;

    let header = Header {
        format: format!("FBX {}, {}", scene.metadata.version, if scene.metadata.ascii { "ASCII" } else { "binary" }),
        unit: Some(scene.settings.unit_meters as f32),
        up_axis: ["+X", "-X", "+Y", "-Y", "+Z", "-Z"].get(scene.settings.axes.up as usize).unwrap_or(&"+Y"),
    };
    let bind_pose = bind_pose(&scene, &skeleton, &affected);
    let warnings = timings.into_iter().filter_map(|timing| timing.warning).collect();
    Ok(Document {
        header,
        source: Source { bind_pose, skin: skin::read(&scene), warnings, ..Source::new(skeleton, takes) },
    })
}

/// With Y up and in metres, within our limits. `conversions` says how the scene is to be made so.
fn load(bytes: &[u8], conversions: ufbx::LoadOpts) -> Result<ufbx::SceneRoot, Error> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        skip_mesh_parts: true,
        ignore_embedded: true,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        node_depth_limit: limits::DEPTH as u32,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..conversions
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| explain(&error, bytes))?;
    // Text that is cut between two values still parses.
    if scene.metadata.ascii && scene.metadata.version >= 6000 && is_unfinished(bytes) {
        return Err(Error::Truncated);
    }
    Ok(scene)
}

/// The first node is the scene's root, which holds the change of axes and units. The others follow their parents.
fn bones(scene: &ufbx::Scene, rests: &[Transform]) -> Vec<Bone> {
    let bone = |(node, &rest): (&ufbx::Node, &Transform)| Bone {
        name: names::apart_from_its_bone(
            &node.element.name,
            node.parent.as_ref().map(|parent| &*parent.element.name),
            node.mesh.is_some() && node.children.is_empty(),
        ),
        parent: node.parent.as_deref().and_then(bone_index),
        rest,
    };
    scene.nodes.into_iter().skip(1).zip(rests).map(bone).collect()
}

/// Whether an ASCII file stops inside a section, or before the one that ties its objects together.
fn is_unfinished(text: &[u8]) -> bool {
    let text = understudy_files::decode(text);
    let is_open = !text.trim_end().ends_with("\n}") && text.matches('{').count() > text.matches('}').count();
    is_open || !text.contains("Connections:")
}

fn explain(error: &ufbx::Error, bytes: &[u8]) -> Error {
    use ufbx::ErrorType::*;
    // A whole binary file ends with these bytes.
    let is_cut_short = if bytes.starts_with(b"Kaydara FBX") {
        !bytes.ends_with(&[0x75, 0x8f, 0x29, 0x0b])
    } else {
        bytes.starts_with(b"; FBX") && is_unfinished(bytes)
    };
    let defect = match error.type_ {
        TruncatedFile | EmptyFile => return Error::Truncated,
        MemoryLimit | AllocationLimit | OutOfMemory => Defect::TooMuchMemory { limit: MEMORY_LIMIT },
        NodeDepthLimit => Defect::TooDeep,
        _ if is_cut_short => return Error::Truncated,
        _ => Defect::Syntax(error.description.to_lowercase().into()),
    };
    Error::Invalid { format: "FBX", defect }
}

fn bone_index(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

/// A node that the skin does not mention keeps its default transform.
fn bind_pose(scene: &ufbx::Scene, skeleton: &Skeleton, is_converted: &[bool]) -> Option<Vec<Transform>> {
    let mut bound: Vec<Option<Mat4>> = vec![None; skeleton.bones().len()];
    for mesh in &scene.meshes {
        let Some(instance) = mesh.element.instances.first() else { continue };
        for cluster in mesh.skin_deformers.iter().flat_map(|skin| skin.clusters.iter()) {
            let Some(bone) = cluster.bone_node.as_ref().and_then(|node| bone_index(node)) else { continue };
            let world = matrix(&instance.geometry_to_world) * matrix(&cluster.geometry_to_bone).inverse();
            bound[bone].get_or_insert(if is_converted[bone] { inheritance::evened(world) } else { world });
        }
    }
    skeleton.pose_through(&bound)
}

fn transform(from: &ufbx::Transform) -> Transform {
    let vector = |from: ufbx::Vec3| Vec3::new(from.x as f32, from.y as f32, from.z as f32);
    let ufbx::Quat { x, y, z, w } = from.rotation;
    let rotation = Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32);
    Transform { translation: vector(from.translation), rotation, scale: vector(from.scale) }
}

fn matrix(m: &ufbx::Matrix) -> Mat4 {
    let columns =
        [m.m00, m.m10, m.m20, 0.0, m.m01, m.m11, m.m21, 0.0, m.m02, m.m12, m.m22, 0.0, m.m03, m.m13, m.m23, 1.0];
    Mat4::from_cols_array(&columns.map(|entry| entry as f32))
}
