//! Playing a layer's clip over and over, so that both it and the composite join up.

use glam::Vec3;
use understudy_motion::pose::{self, BlendWeights, LocalPose, Rigid};
use understudy_motion::{Clip, RootMotion, Transform, part_of, smoothstep};

use super::mask::Body;
use super::schedule::Schedule;

/// Seconds over which ends that do not meet are blended, or a quarter of a shorter clip.
const SEAM: f32 = 0.25;

pub(super) struct Playback {
    laps: Laps,
    schedule: Schedule,
    /// As of the last [`Self::seek`].
    pub pose: LocalPose<Transform>,
    /// Near the composite's end, the pose that leads into its start.
    lead_in: LocalPose<Transform>,
}

impl Playback {
    pub(super) fn new(clip: Clip, body: &Body, schedule: Schedule) -> Self {
        let rest = LocalPose::at_rest(body.skeleton);
        Self { laps: Laps::new(clip, body, schedule.length), schedule, pose: rest.clone(), lead_in: rest }
    }

    /// `time` is the composite's.
    pub(super) fn seek(&mut self, time: f32) {
        let duration = self.schedule.duration;
        let (now, before_start) = (self.schedule.laps_at(time), self.schedule.laps_at(time - duration));
        self.laps.sample(now, &mut self.pose);
        let share = closing(time, duration);
        if share > 0.0 {
            self.laps.sample(before_start, &mut self.lead_in);
            if let Some((hips, shift)) = self.laps.hips_travel {
                self.lead_in[hips].translation += shift * (now - before_start) as f32;
            }
            let bones = self.laps.clip.tracks.iter().map(|track| track.bone).filter(|&bone| !self.laps.is_root(bone));
            pose::blend(&mut self.pose, &self.lead_in, bones.map(|bone| (bone, BlendWeights::uniform(share))));
        }
    }
}

/// How much of a gap at `end` has been closed by `time`.
fn closing(time: f32, end: f32) -> f32 {
    smoothstep(end - SEAM.min(end / 4.0), end, time)
}

/// A clip without end. Its travel goes on from where each lap stopped, and all else is brought back to the start.
struct Laps {
    clip: Clip,
    length: f32,
    rest: LocalPose<Transform>,
    /// The pose in which a lap ends, and the one in which the next begins.
    ends: [LocalPose<Transform>; 2],
    /// Bones above the hips, and what one lap does to each in its parent's space.
    root_travel: Vec<(usize, Rigid)>,
    /// The hips, if they keep the travel, and their shift along the floor in one lap.
    hips_travel: Option<(usize, Vec3)>,
}

impl Laps {
    fn new(clip: Clip, body: &Body, length: f32) -> Self {
        let rest = LocalPose::at_rest(body.skeleton);
        let [last, mut first] = [length, 0.0].map(|time| {
            let mut pose = rest.clone();
            pose::sample(&clip, time, &mut pose);
            pose
        });
        let root = body.above_hips().filter(|_| clip.info.root_motion != RootMotion::InPlace);
        let roots = root.into_iter().flat_map(|root| body.skeleton.lineage(root));
        let lap = |bone: usize| match rigid(first[bone]) == rigid(last[bone]) {
            true => Rigid::IDENTITY,
            false => rigid(last[bone]) * rigid(first[bone]).inverse(),
        };
        let root_travel = roots.map(|bone| (bone, lap(bone))).collect();

        let hips_go = clip.info.root_motion == RootMotion::Keep && clip.info.stride_velocity != Vec3::ZERO;
        let hips_travel = body.hips().filter(|_| hips_go).map(|hips| {
            let parent = body.above_hips().map(|above| pose::model_transform(body.skeleton, &first, above));
            let to_world = body.skeleton.placement() * parent.unwrap_or(Transform::IDENTITY);
            let up = to_world.rotation.conjugate() * Vec3::Y;
            (hips, (last[hips].translation - first[hips].translation).reject_from(up))
        });
        if let Some((hips, shift)) = hips_travel {
            first[hips].translation += shift;
        }
        Self { clip, length, rest, ends: [last, first], root_travel, hips_travel }
    }

    fn is_root(&self, bone: usize) -> bool {
        self.root_travel.iter().any(|&(root, _)| root == bone)
    }

    fn sample(&self, laps: f64, pose: &mut LocalPose<Transform>) {
        let (whole, time) = (laps.floor(), laps.rem_euclid(1.0) as f32 * self.length);
        pose.copy_from_slice(&self.rest);
        pose::sample(&self.clip, time, pose);
        let closed = closing(time, self.length);
        if closed > 0.0 {
            let [last, next] = &self.ends;
            for bone in (0..pose.len()).filter(|&bone| last[bone] != next[bone] && !self.is_root(bone)) {
                close_gap(&mut pose[bone], last[bone], next[bone], closed);
            }
        }
        for &(bone, lap) in &self.root_travel {
            let Rigid { rotation, position } = repeated(lap, whole as i64) * rigid(pose[bone]);
            (pose[bone].rotation, pose[bone].translation) = (rotation, position);
        }
        if let Some((hips, shift)) = self.hips_travel {
            pose[hips].translation += shift * whole as f32;
        }
    }
}

/// Moves `bone` by `amount` of the change that takes `from` to `to`.
fn close_gap(bone: &mut Transform, from: Transform, to: Transform, amount: f32) {
    bone.translation += (to.translation - from.translation) * amount;
    bone.scale += (to.scale - from.scale) * amount;
    if from.rotation != to.rotation {
        bone.rotation = (part_of(to.rotation * from.rotation.conjugate(), amount) * bone.rotation).normalize();
    }
}

fn rigid(bone: Transform) -> Rigid {
    Rigid { rotation: bone.rotation.normalize(), position: bone.translation }
}

/// `step` taken `count` times over, each from where the last one led, so that a curved walk goes on round its circle.
fn repeated(step: Rigid, count: i64) -> Rigid {
    match count {
        0 => Rigid::IDENTITY,
        ..0 => repeated(step, count.saturating_neg()).inverse(),
        _ => {
            let half = repeated(step, count / 2);
            let whole = if count % 2 == 0 { half * half } else { half * half * step };
            Rigid { rotation: whole.rotation.normalize(), ..whole }
        }
    }
}
