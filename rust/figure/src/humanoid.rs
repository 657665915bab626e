//! The block figure as a humanoid skeleton, so that emotes and clips can become one another.

use glam::{Mat3, Quat, Vec3};
use understudy_motion::{Bone, Clip, Skeleton, Source, Track, Transform};

use crate::{Emote, Figure, Part, Placement, Pose, Shape, TICK, WAIST};

const METRES_PER_PX: f32 = 1.0 / Pose::BLOCK;
const LIMBS: [Part; 4] = [Part::RightArm, Part::LeftArm, Part::RightLeg, Part::LeftLeg];
/// The hips, the spine, the chest, the neck and the head come first, and then three bones for each of [`LIMBS`].
const CHEST: usize = 2;
const HEAD: usize = 4;
const FIRST_LIMB: usize = 5;

/// A bone, as a point on one of the boxes.
struct Joint {
    name: String,
    parent: Option<usize>,
    part: Part,
    /// On the unbent box, from its pivot.
    point: Vec3,
    /// Whether it turns with the half that a bend moves.
    is_folded: bool,
}

fn joints() -> Vec<Joint> {
    let joint = |name: &str, parent, part, y: f32, is_folded| Joint {
        name: name.into(),
        parent,
        part,
        point: Shape::of(part, false).centre.with_y(y),
        is_folded,
    };
    let mut joints = vec![
        joint("Hips", None, Part::Torso, 12.0, false),
        joint("Spine", Some(0), Part::Torso, 10.0, false),
        joint("Chest", Some(1), Part::Torso, 6.0, true),
        joint("Neck", Some(CHEST), Part::Torso, 0.0, true),
        joint("Head", Some(3), Part::Head, -1.0, false),
    ];
    for part in LIMBS {
        let side = if part.pivot().x > 0.0 { "Left" } else { "Right" };
        let (names, top) = if part.is_arm() {
            (["UpperArm", "LowerArm", "Hand"], CHEST)
        } else {
            (["UpperLeg", "LowerLeg", "Foot"], 0)
        };
        let (first, middle) = (joints.len(), Shape::of(part, false).centre.y);
        joints.push(joint(&format!("{side}{}", names[0]), Some(top), part, 0.0, false));
        joints.push(joint(&format!("{side}{}", names[1]), Some(first), part, middle, true));
        joints.push(joint(&format!("{side}{}", names[2]), Some(first + 1), part, middle + 5.0, true));
    }
    joints
}

/// Each joint's local transform, in metres. At rest none of them is turned.
fn local_pose(joints: &[Joint], pose: &Pose) -> Vec<Transform> {
    let (figure, at_rest) = (Figure::new(pose), Figure::new(&Pose::default()));
    let mut world: Vec<(Quat, Vec3)> = Vec::new();
    for joint in joints {
        let placed = figure[joint.part];
        let fold =
            if joint.is_folded { Shape::of(joint.part, false).fold(placed.bend, placed.axis) } else { Quat::IDENTITY };
        let mut rotation = placed.rotation * fold * at_rest[joint.part].rotation.conjugate();
        let mut position = figure.point(joint.part, false, joint.point);
        if joint.name.ends_with("UpperLeg") {
            // Animators slide a leg into the torso to stand in for a knee. The hip joint stays where it is.
            position = figure.socket(joint.part).position;
        } else if joint.name.ends_with("Foot") {
            rotation = with_ankle(rotation, position.y);
        }
        world.push((rotation, position));
    }
    let local = |(joint, &(rotation, position)): (&Joint, &(Quat, Vec3))| {
        let (above, origin) = joint.parent.map_or((Quat::IDENTITY, Vec3::ZERO), |parent| world[parent]);
        let translation = above.conjugate() * (position - origin) * METRES_PER_PX;
        Transform { translation, rotation: (above.conjugate() * rotation).normalize(), scale: Vec3::ONE }
    };
    joints.iter().zip(&world).map(local).collect()
}

/// A block leg has no ankle. A human foot lies flat when it is near the floor and the shin is near enough upright.
fn with_ankle(shin: Quat, height: f32) -> Quat {
    let up = shin * Vec3::Y;
    let flatness = ((5.0 - height) / 2.5).clamp(0.0, 1.0) * ((up.y - 0.3) / 0.4).clamp(0.0, 1.0);
    if flatness > 0.0 { shin.slerp(Quat::from_rotation_arc(up.normalize(), Vec3::Y) * shin, flatness) } else { shin }
}

/// In metres, with bones named after their humanoid roles.
pub fn skeleton() -> Skeleton {
    let joints = joints();
    let rests = local_pose(&joints, &Pose::default());
    let bones =
        joints.iter().zip(rests).map(|(joint, rest)| Bone { name: joint.name.clone(), parent: joint.parent, rest });
    Skeleton::new(bones.collect(), Transform::IDENTITY).expect("the figure's skeleton is valid")
}

impl Emote {
    /// See [`to_source`].
    pub fn to_source(&self) -> Source {
        to_source(std::slice::from_ref(self))
    }

    /// From the `first` tick to the `last`.
    fn take(&self, name: &str, first: usize, last: usize) -> Clip {
        // Twice a tick, since an eased key does more between ticks than a straight line does.
        let halves = 2 * (last - first).max(1);
        let poses: Vec<Pose> = (0..=halves).map(|half| self.sample(first as f64 + half as f64 / 2.0)).collect();
        to_take(name, &poses, halves as f32 * TICK / 2.0)
    }
}

/// Each emote as a take on [`skeleton`]: one period of a loop, or a one-shot without its fades. A lead-in is another.
pub fn to_source(emotes: &[Emote]) -> Source {
    let takes = emotes.iter().flat_map(|emote| {
        let ticks = emote.main_ticks();
        let main = emote.take(&emote.title, ticks.start, ticks.end - usize::from(emote.period().is_none()));
        [main].into_iter().chain(emote.lead_in().map(|ticks| emote.take(Clip::LEAD_IN, ticks.start, ticks.end - 1)))
    });
    Source::new(skeleton(), takes.collect())
}

/// `poses`, which are evenly spread over `duration` seconds with both ends included, as a take.
fn to_take(name: &str, poses: &[Pose], duration: f32) -> Clip {
    let joints = joints();
    let step = duration / poses.len().saturating_sub(1).max(1) as f32;
    let mut tracks: Vec<Track> = (0..joints.len()).map(|bone| Track { bone, ..Track::default() }).collect();
    for (frame, pose) in poses.iter().enumerate() {
        for (track, local) in tracks.iter_mut().zip(local_pose(&joints, pose)) {
            track.translation.push(frame as f32 * step, local.translation);
            track.rotation.push(frame as f32 * step, local.rotation);
        }
    }
    Clip::new(name, duration, (1.0 / step).round(), tracks)
}

/// The pose at each tick of a clip that is keyed on [`skeleton`]. A loop's closing pose is left out.
pub fn to_poses(clip: &Clip) -> Vec<Pose> {
    let skeleton = skeleton();
    let last = ((clip.duration / TICK).round() as usize).max(1);
    let pose = |tick: usize| {
        let world = skeleton.world_matrices(&clip.pose(&skeleton, clip.duration * tick as f32 / last as f32));
        let world =
            world.iter().map(|matrix| (Quat::from_mat4(matrix).normalize(), matrix.w_axis.truncate() / METRES_PER_PX));
        figure_through(&world.collect::<Vec<_>>()).pose()
    };
    (0..last + usize::from(!clip.info.is_loop)).map(pose).collect()
}

/// The figure nearest to bones with these turns from rest and positions. Every box stays in its socket.
fn figure_through(bones: &[(Quat, Vec3)]) -> Figure {
    let mut figure = Figure::new(&Pose::default());
    let upright = figure[Part::Torso].rotation;

    // The torso only folds forwards and backwards. It takes half of any twist or sideways bend between hips and chest.
    let (hips, chest) = (bones[0].0 * upright, bones[CHEST].0 * upright);
    let spine = hips.conjugate() * chest * Vec3::Y;
    let bend = spine.z.atan2(spine.y);
    let rotation = hips.slerp(chest * Quat::from_rotation_x(-bend), 0.5).normalize();
    figure[Part::Torso] = Placement { rotation, position: bones[0].1 - rotation * (2.0 * WAIST), bend, axis: 0.0 };
    figure[Part::Head] = Placement { rotation: bones[HEAD].0 * upright, ..figure.socket(Part::Head) };

    for (part, limb) in LIMBS.into_iter().zip(bones[FIRST_LIMB..].chunks_exact(3)) {
        let (upper, lower) = (limb[0].0 * upright, limb[1].0 * upright * Vec3::Y);
        let (along, rigged_hinge) = (upper * Vec3::Y, upper * Vec3::X);
        // A box folds about its own X, so a clearly bent limb is rolled to put that on the plane of the bend.
        let shown = along.cross(lower);
        let hinge = (rigged_hinge * 0.1 + shown * shown.dot(rigged_hinge).signum()).normalize_or(rigged_hinge);
        let rotation = Quat::from_mat3(&Mat3::from_cols(hinge, along, hinge.cross(along))).normalize();
        figure[part] = Placement {
            rotation,
            bend: shown.dot(hinge).atan2(along.dot(lower)).clamp(-2.4, 2.4),
            ..figure.socket(part)
        };
    }
    figure
}
