//! Making gaits for the headings that have none, by mirroring, reversing and turning those that were given.

use std::f32::consts::{FRAC_PI_4, PI};
use std::sync::Arc;

use glam::{Quat, Vec3};
use understudy_motion::pose::Rigid;
use understudy_motion::{Clip, LoopMode, Options, Rig, Role, RootMotion, retarget, shorter_way};

use super::cycle::Cycles;
use super::gait::Gait;
use super::reel::Reel;
use super::sorting::{Candidate, is_same_speed};
use crate::feet::Legs;

/// Radians within which a gait serves a heading.
const NEAR: f32 = 0.5;
/// Radians by which the hips may turn from under the chest. Stride warping does the rest.
const HIPS_TURN: f32 = 1.15;
/// A gait is at the pace of another, which goes forwards, if it is so many times as fast.
const SAME_PACE: std::ops::Range<f32> = 0.6..1.35;

/// The `given` gaits, and enough others for every eighth of the compass.
pub(super) fn complete(given: Vec<(&Clip, &Candidate)>, rig: &Rig, legs: &Legs) -> Vec<Gait> {
    let mut gaits: Vec<Gait> =
        given.iter().filter_map(|(_, it)| Some(Gait::new(it.reel.clone(), it.cycles.as_ref()?))).collect();
    let add = |gaits: &mut Vec<Gait>, reel: Reel, heading: f32, speed: f32| {
        let cycles = Cycles::find(&reel, Vec3::Z.rotate_y(heading) * speed, rig.connected(), legs);
        gaits.extend(cycles.map(|cycles| Gait::new(Arc::new(reel), &cycles)));
    };
    let off = |gait: &Gait, heading: f32| shorter_way(heading - gait.heading).abs();

    for (index, (clip, _)) in given.iter().enumerate().take(gaits.len()) {
        let (heading, speed) = (-gaits[index].heading, gaits[index].speed);
        let is_missing = !gaits.iter().any(|gait| off(gait, heading) < NEAR && is_same_speed(gait.speed, speed));
        if let Some(reel) = is_missing.then(|| mirrored(clip, rig)).flatten() {
            add(&mut gaits, reel, heading, speed);
        }
    }
    let forwards: Vec<usize> = (0..gaits.len()).filter(|&index| off(&gaits[index], 0.0) < NEAR).collect();
    if !gaits.iter().any(|gait| off(gait, PI) < 2.0 * NEAR) {
        for &index in &forwards {
            let Gait { ref reel, heading, speed, .. } = gaits[index];
            let reel = Reel::clone(reel).reversed();
            add(&mut gaits, reel, heading + PI, speed);
        }
    }

    let straight = gaits.len();
    for speed in forwards.iter().map(|&index| gaits[index].speed).collect::<Vec<_>>() {
        for heading in (-3..=3).map(|eighth| eighth as f32 * FRAC_PI_4) {
            let is_at_pace = |gait: &&Gait| SAME_PACE.contains(&(gait.speed / speed));
            // Sideways, a person would rather face the way than back into it.
            let cost = |gait: &Gait| off(gait, heading) + 0.1 * off(gait, 0.0);
            let nearest =
                gaits[..straight].iter().filter(is_at_pace).min_by(|one, other| cost(one).total_cmp(&cost(other)));
            let has_one = gaits.iter().filter(is_at_pace).any(|gait| off(gait, heading) < NEAR);
            let Some(nearest) = nearest.filter(|_| !has_one) else { continue };
            // A real strafe at another pace is better than a walk that is turned so far.
            let has_other = gaits[..straight].iter().any(|gait| off(gait, heading) < 2.0 * NEAR);
            if off(nearest, heading) < 2.0 * NEAR || !has_other {
                let turn = shorter_way(heading - nearest.heading).clamp(-HIPS_TURN, HIPS_TURN);
                let (reel, heading, speed) =
                    (turned(&nearest.reel, turn, rig.connected()), nearest.heading + turn, nearest.speed);
                add(&mut gaits, reel, heading, speed);
            }
        }
    }
    gaits
}

fn mirrored(clip: &Clip, rig: &Rig) -> Option<Reel> {
    let mut options = Options::default();
    (options.mirror, options.body_contacts, options.loop_mode) = (true, false, LoopMode::Linear);
    options.root_motion = RootMotion::InPlace;
    let mut mirrored = retarget(rig, clip, rig, &clip.name, &options).ok()?.clip;
    mirrored.info.markers.clone_from(&clip.info.markers);
    Reel::new(&mirrored, rig).ok()
}

/// With the hips and the legs turned to the left, and the spine turning back, so that the head faces as it did.
fn turned(reel: &Reel, turn: f32, rig: &Rig) -> Reel {
    let head = rig.humanoid().bone(Role::Head);
    let mut spine: Vec<usize> = rig.skeleton().lineage(head).take_while(|&bone| bone != rig.hips()).collect();
    let carries_legs =
        |bone: &usize| rig.skeleton().lineage(rig.leg_chain(understudy_motion::Side::Left).upper).any(|it| it == *bone);
    spine.retain(|bone| !carries_legs(bone));
    let mut reel = reel.clone();
    for pose in &mut reel.poses {
        rig.displace(pose, rig.hips(), Rigid { rotation: Quat::from_rotation_y(turn), ..Rigid::IDENTITY });
        for &bone in spine.iter().rev() {
            let rotation = Quat::from_rotation_y(-turn / spine.len() as f32) * rig.rotation_of(pose, bone);
            rig.orient(pose, bone, rotation);
        }
    }
    reel
}
