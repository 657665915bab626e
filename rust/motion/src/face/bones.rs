//! The eyes and the jaw, which turn against the target's head as they do against the source's.

use glam::Quat;

use crate::pose::{Frames, LocalPose, PackedFrames};
use crate::{Rig, Role, Side, names};

/// How the plain name of such a bone ends. An eye's side is told from where it is, which also holds in a mirror.
const EYE: [&str; 8] = ["eye", "eyel", "eyer", "eyeleft", "eyeright", "eyeball", "eyeballl", "eyeballr"];
const JAW: [&str; 2] = ["jaw", "jawroot"];
/// Radians. A bone that turns less than this is not missed.
const STILL: f32 = 0.03;

/// Gives the names of the source's bones that move and have no like.
pub(crate) fn carry_bones(source: &Rig, given: &PackedFrames, target: &Rig, motion: &mut Frames) -> Vec<String> {
    let mut unplaced = Vec::new();
    for (giver, taker) in face_bones(source).into_iter().zip(face_bones(target)) {
        let Some(giver) = giver else { continue };
        let turn =
            |pose: &LocalPose| since_rest(source, pose, head(source)).conjugate() * since_rest(source, pose, giver);
        let Some(taker) = taker else {
            let first = given.pose(0)[giver].rotation;
            let moves = given.poses().any(|pose| pose[giver].rotation.angle_between(first) > STILL);
            unplaced.extend(moves.then(|| source.skeleton().bones()[giver].name.clone()));
            continue;
        };
        for (pose, given) in motion.poses_mut().zip(given.poses()) {
            let rotation = since_rest(target, pose, head(target)) * turn(&given) * target.rest_model[taker].rotation;
            target.orient(pose, taker, rotation);
        }
    }
    unplaced
}

fn head(rig: &Rig) -> usize {
    rig.humanoid().bone(Role::Head)
}

/// In the model's axes.
fn since_rest(rig: &Rig, pose: &LocalPose, bone: usize) -> Quat {
    rig.rotation_of(pose, bone) * rig.rest_model[bone].rotation.conjugate()
}

/// The left eye, the right one and the jaw.
fn face_bones(rig: &Rig) -> [Option<usize>; 3] {
    let (bones, head) = (rig.skeleton().bones(), head(rig));
    let on_head = (head + 1..bones.len()).filter(|&bone| rig.skeleton().lineage(bone).any(|above| above == head));
    let named: Vec<(usize, String)> = on_head.map(|bone| (bone, names::plain(&bones[bone].name))).collect();
    let ending_in = |endings: &'static [&str]| {
        let is_it = move |name: &str| endings.iter().any(|ending| name.ends_with(ending)) && !name.contains("upper");
        named.iter().filter(move |(_, name)| is_it(name)).map(|(bone, _)| *bone)
    };
    let is_on = |side: Side, bone| rig.rest_offset(head, bone).x * side.sign() > 1e-3 * rig.leg_length;
    let [left, right] = Side::BOTH.map(|side| ending_in(&EYE).find(|&bone| is_on(side, bone)));
    [left, right, ending_in(&JAW).next()]
}
