//! An animation as the current player, Player Animation Library, holds it; and how that becomes an emote.

use std::collections::BTreeMap;

use glam::{EulerRot, Quat, Vec3};

use super::error::{EmoteError, LARGEST_VALUE};
use super::track::{self, TimedKey};
use super::{Emote, Lead};
use crate::{Channel, Part, Pose, WAIST};

/// A bone's channels: shifts in pixels with Y up, and angles in degrees.
pub(super) const CHANNELS: [Channel; 7] =
    [Channel::X, Channel::Y, Channel::Z, Channel::Pitch, Channel::Yaw, Channel::Roll, Channel::Bend];
const DEEPEST: usize = 16;
/// Steps of arithmetic in baking all of a file's animations: a few seconds' worth.
pub(super) const MOST_WORK: usize = 100_000_000;

#[derive(Default)]
pub(super) struct Timeline {
    pub ticks: f32,
    /// The time that a loop goes back to.
    pub return_to: Option<f32>,
    /// The time of its first pose: 1 if it came from an Emotecraft file, and otherwise 0.
    pub start: usize,
    /// Whether the torso's bend takes the head and the arms along.
    pub carries: bool,
    /// These three are by [`bone_key`].
    pub bones: BTreeMap<String, [Vec<TimedKey>; 7]>,
    /// Of the bones that are no part of the player, with Y up from the floor and X to its right.
    pub pivots: BTreeMap<String, Vec3>,
    pub parents: BTreeMap<String, String>,
}

/// `rightArm` and `right_arm` are one bone.
pub(super) fn bone_key(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

/// A value of ours is the player's times the first of these, plus the second.
pub(super) fn conversion(part: Part, channel: Channel) -> (f32, f32) {
    let scale = match (part, channel) {
        (Part::Body, Channel::X) => -1.0 / 16.0,
        (Part::Body, Channel::Y | Channel::Z) => 1.0 / 16.0,
        (Part::Body, Channel::Pitch | Channel::Yaw) => -1f32.to_radians(),
        _ if channel.is_angle() => 1f32.to_radians(),
        (_, Channel::Y) => -1.0,
        _ => 1.0,
    };
    (scale, Pose::default()[(part, channel)])
}

impl Timeline {
    /// Samples every tick. A length that is no whole number of them is stretched to one. It takes from the `budget`.
    pub(super) fn bake(&self, budget: &mut usize) -> Result<Emote, EmoteError> {
        if !(0.0..=Emote::MAX_TICKS as f32).contains(&self.ticks) {
            return Err(EmoteError::TooLong { key: "length in ticks", tick: self.ticks.into() });
        }
        let lineages = Part::BOXES.map(|part| self.lineage(part)).into_iter().collect::<Result<Vec<_>, _>>()?;
        let is_keyed = |bone: &str| self.bones.get(bone).is_some_and(|keys| keys.iter().any(|it| !it.is_empty()));
        let own = Part::ALL.map(|part| bone_key(part.name()));
        let sampled = || own.iter().map(String::as_str).chain(lineages.iter().flatten().copied());
        if !sampled().any(is_keyed) {
            return Err(EmoteError::NoPlayerParts);
        }

        let last = (self.ticks.round() as usize).max(1);
        let heaviest = |keys: &Vec<TimedKey>| 1 + keys.iter().map(|key| key.value.size()).max().unwrap_or(0);
        let work: usize = sampled().filter_map(|bone| self.bones.get(bone)).flatten().map(heaviest).sum();
        *budget = budget.checked_sub(last * (work + 300)).ok_or(EmoteError::TooMuchWork)?;
        let step = self.ticks / last as f32;
        let loop_start = self.return_to.map(|ticks| ((ticks / step).round() as usize).min(last - 1));
        let end = if loop_start.is_some() { last + self.start } else { last + 1 };
        let mut poses: Vec<Pose> = (self.start..end).map(|tick| self.pose(tick as f32 * step, &lineages)).collect();
        for index in 1..poses.len() {
            let before = poses[index - 1];
            let composed = Part::BOXES.into_iter().filter(|&part| !lineages[part as usize].is_empty());
            composed.for_each(|part| poses[index].unwind(part, &before));
        }
        Ok(Emote::through(&poses, loop_start.map(Lead)))
    }

    /// The bones that it hangs from, the nearest first.
    fn lineage(&self, part: Part) -> Result<Vec<&str>, EmoteError> {
        let above = std::iter::successors(self.parents.get(&bone_key(part.name())), |bone| self.parents.get(*bone));
        // The whole body carries everything in any case.
        let above: Vec<&str> = above.map(String::as_str).take_while(|&bone| bone != "body").take(DEEPEST + 1).collect();
        if above.len() > DEEPEST { Err(EmoteError::ParentsTooDeep(DEEPEST)) } else { Ok(above) }
    }

    fn values(&self, bone: &str, ticks: f32) -> [f32; 7] {
        let finite = |value: f32| if f64::from(value).abs() <= LARGEST_VALUE { value } else { 0.0 };
        self.bones.get(bone).map_or([0.0; 7], |keys| keys.each_ref().map(|keys| finite(track::sample(keys, ticks))))
    }

    fn pose(&self, ticks: f32, lineages: &[Vec<&str>]) -> Pose {
        let mut pose = Pose::default();
        for part in Part::ALL {
            let values = CHANNELS.into_iter().zip(self.values(&bone_key(part.name()), ticks));
            for (channel, value) in
                values.filter(|it| it.0 != Channel::Bend || !matches!(part, Part::Body | Part::Head))
            {
                let (scale, rest) = conversion(part, channel);
                pose[(part, channel)] = value * scale + rest;
            }
        }
        let bend = if self.carries { std::mem::take(&mut pose[(Part::Torso, Channel::Bend)]) } else { 0.0 };
        pose[(Part::Body, Channel::Bend)] = bend;

        for (part, lineage) in Part::BOXES.into_iter().zip(lineages).filter(|(_, lineage)| !lineage.is_empty()) {
            // The bend comes before the parents, and the figure will apply it after them.
            let carry = Quat::from_rotation_x(if part.is_carried() { bend } else { 0.0 });
            let above = lineage.iter().map(|bone| self.change(bone, ticks));
            let changes =
                [(carry, WAIST, Vec3::ZERO)].into_iter().chain(above).chain([(carry.conjugate(), WAIST, Vec3::ZERO)]);
            let (rotation, position) = changes
                .fold((pose.rotation(part), pose.position(part)), |own, (turn, pivot, shift)| {
                    (turn * own.0, pivot + shift + turn * (own.1 - pivot))
                });
            pose.set_rotation(part, rotation);
            pose.set_position(part, position);
        }
        pose
    }

    /// In model space, how a bone turns what hangs from it, about which point, and how it shifts that.
    fn change(&self, bone: &str, ticks: f32) -> (Quat, Vec3, Vec3) {
        let [x, y, z, pitch, yaw, roll, _] = self.values(bone, ticks);
        let of_part = Part::BOXES.into_iter().find(|part| bone_key(part.name()) == bone).map(Part::pivot);
        let own = self.pivots.get(bone).copied().unwrap_or_default() * Vec3::new(-1.0, -1.0, 1.0) + 24.0 * Vec3::Y;
        let turn = Quat::from_euler(EulerRot::ZYX, roll.to_radians(), yaw.to_radians(), pitch.to_radians());
        (turn, of_part.unwrap_or(own), Vec3::new(x, -y, z))
    }
}
