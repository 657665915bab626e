//! FBX of any version, binary or ASCII, through `ufbx`.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3};
use understudy_motion::{Bone, Clip, Curve, Interpolate, Skeleton, Source, Track, Transform, limits};

use crate::{Defect, Document, Error, Header};

/// Bytes that `ufbx` may allocate, once for parsing and once for the result.
const MEMORY_LIMIT: usize = 2 << 30;
/// `TransformFlags::EXPLICIT_INCLUDES | INCLUDE_ROTATION`, which the bindings only take as a number.
const ROTATION_ONLY: u32 = 0x4 | 0x20;

pub(crate) fn parse(bytes: &[u8]) -> Result<Document, Error> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: MEMORY_LIMIT, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: true,
        ignore_embedded: true,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        node_depth_limit: limits::DEPTH as u32,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| explain(&error, bytes))?;
    // Text that is cut between two values still parses.
    if scene.metadata.ascii && scene.metadata.version >= 6000 && is_unfinished(bytes) {
        return Err(Error::Truncated);
    }

    // The first node is the scene's root, which holds the change of axes and units. The others follow their parents.
    let bones = scene.nodes.iter().skip(1).map(|node| Bone {
        name: node.element.name.to_string(),
        parent: node.parent.as_ref().and_then(|parent| bone_index(parent)),
        rest: transform(&node.local_transform),
    });
    let skeleton = Skeleton::new(bones.collect(), transform(&scene.root_node.local_transform))?;
    let declared_rate = scene.settings.frames_per_second as f32;
    let frame_rate = if (1.0..=limits::FRAME_RATE).contains(&declared_rate) { declared_rate } else { 30.0 };
    let mut budget = limits::BONE_FRAMES;
    let takes = scene.anim_stacks.iter().map(|stack| take(&scene, stack, frame_rate, &mut budget));
    let takes = takes.collect::<Result<_, _>>()?;
    let header = Header {
        format: format!("FBX {}, {}", scene.metadata.version, if scene.metadata.ascii { "ASCII" } else { "binary" }),
        unit: Some(scene.settings.unit_meters as f32),
        up_axis: ["+X", "-X", "+Y", "-Y", "+Z", "-Z"].get(scene.settings.axes.up as usize).unwrap_or(&"+Y"),
    };
    Ok(Document { header, source: Source { bind_pose: bind_pose(&scene, &skeleton), ..Source::new(skeleton, takes) } })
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
fn bind_pose(scene: &ufbx::Scene, skeleton: &Skeleton) -> Option<Vec<Transform>> {
    let mut bound: Vec<Option<Mat4>> = vec![None; skeleton.bones().len()];
    for mesh in &scene.meshes {
        let Some(instance) = mesh.element.instances.first() else { continue };
        for cluster in mesh.skin_deformers.iter().flat_map(|skin| skin.clusters.iter()) {
            let Some(bone) = cluster.bone_node.as_ref().and_then(|node| bone_index(node)) else { continue };
            bound[bone]
                .get_or_insert(matrix(&instance.geometry_to_world) * matrix(&cluster.geometry_to_bone).inverse());
        }
    }
    skeleton.pose_through(&bound)
}

/// How a node moves in a take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Movement {
    None,
    Turns,
    Any,
}

/// Samples every node that the stack animates, at each frame. `budget` is the bone-frames that the file has left.
fn take(scene: &ufbx::Scene, stack: &ufbx::AnimStack, frame_rate: f32, budget: &mut usize) -> Result<Clip, Error> {
    let mut movements: BTreeMap<u32, Movement> = BTreeMap::new();
    let mut moving_curves = Vec::new();
    for property in stack.layers.iter().flat_map(|layer| layer.anim_props.iter()) {
        let curves = property.anim_value.curves.iter().flatten().filter(|curve| !curve.keyframes.is_empty());
        for curve in curves.filter(|_| property.element.type_ == ufbx::ElementType::Node) {
            let moves = curve.min_value != curve.max_value;
            let movement = match &*property.prop_name {
                _ if !moves => Movement::None,
                "Lcl Rotation" => Movement::Turns,
                _ => Movement::Any,
            };
            let most = movements.entry(property.element.typed_id).or_insert(movement);
            *most = movement.max(*most);
            moving_curves.extend(moves.then_some(&**curve));
        }
    }
    let (start, end) = time_range(stack, &moving_curves, f64::from(frame_rate));
    let duration = (end - start) as f32;
    let frames = limits::frame_count(duration, frame_rate, scene.nodes.len())?;
    let too_long = understudy_motion::Error::TooLong { duration, frame_rate, bones: scene.nodes.len() };
    *budget = budget.checked_sub(frames * scene.nodes.len()).ok_or(too_long)?;

    let times: Vec<f64> = (0..frames).map(|frame| f64::from(duration) * frame as f64 / (frames - 1) as f64).collect();
    let tracks = movements.into_iter().filter_map(|(id, movement)| {
        let node = &scene.nodes[id as usize];
        let samples = sample(&stack.anim, node, movement, times.iter().map(|time| start + time));
        Some(Track {
            bone: bone_index(node)?,
            translation: curve(&times, &samples, |local| local.translation),
            rotation: curve(&times, &samples, |local| local.rotation),
            scale: curve(&times, &samples, |local| local.scale),
        })
    });
    Ok(Clip::new(stack.element.name.to_string(), duration, frame_rate, tracks.collect()))
}

/// The range that the take declares, unless its keys show that to be a leftover of the scene's timeline.
fn time_range(stack: &ufbx::AnimStack, curves: &[&ufbx::AnimCurve], frame_rate: f64) -> (f64, f64) {
    let (start, end) = (stack.time_begin, stack.time_end.max(stack.time_begin));
    if curves.is_empty() {
        // A still pose looks the same however long it is, so a wild range is no reason to refuse it.
        return (start, end.min(start + 60.0));
    }
    let first_key = curves.iter().map(|curve| curve.min_time).fold(f64::MAX, f64::min);
    let last_key = curves.iter().map(|curve| curve.max_time).fold(f64::MIN, f64::max);
    let returns = |curve: &&ufbx::AnimCurve| {
        let ends = curve.keyframes.first().zip(curve.keyframes.last());
        ends.is_some_and(|(first, last)| (first.value - last.value).abs() < 0.01)
    };
    if end <= start || first_key >= end || last_key <= start {
        (first_key, last_key)
    } else if last_key < end - 1.5 / frame_rate && curves.iter().all(returns) {
        (start, last_key)
    } else {
        (start, end)
    }
}

/// Most bones only turn, and evaluating a rotation alone takes a third of the time.
fn sample(
    anim: &ufbx::Anim,
    node: &ufbx::Node,
    movement: Movement,
    mut times: impl Iterator<Item = f64>,
) -> Vec<Transform> {
    let whole = |time: f64| transform(&ufbx::evaluate_transform(anim, node, time));
    let Some(first) = times.next().map(whole) else { return Vec::new() };
    let is_zero = |name: &&str| {
        node.element
            .props
            .find_prop(name)
            .is_none_or(|it| [it.value_vec4.x, it.value_vec4.y, it.value_vec4.z] == [0.0; 3])
    };
    // A turn about a pivot moves a node, and so may a scale above it that it does not inherit.
    let stays = ["RotationPivot", "ScalingPivot", "ScalingOffset"].iter().all(is_zero)
        && node
            .parent
            .as_ref()
            .is_none_or(|parent| parent.scale_helper.is_none() && parent.inherit_scale_node.is_none());
    let later = times.take_while(|_| movement != Movement::None).map(|time| match movement {
        Movement::Turns if stays => Transform {
            rotation: transform(&ufbx::evaluate_transform_flags(anim, node, time, ROTATION_ONLY)).rotation,
            ..first
        },
        _ => whole(time),
    });
    std::iter::once(first).chain(later).collect()
}

fn curve<T: Interpolate + PartialEq>(times: &[f64], samples: &[Transform], part: impl Fn(&Transform) -> T) -> Curve<T> {
    let first = part(&samples[0]);
    if samples.iter().all(|local| part(local) == first) {
        return Curve::constant(first);
    }
    times.iter().zip(samples).map(|(time, local)| (*time as f32, part(local))).collect()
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
