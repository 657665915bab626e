//! What was found in a motion file, for people and for scripts.

use std::fmt;

use serde::{Deserialize, Serialize};
use understudy_motion::Performer;

use crate::Header;

/// Prints as a table. Its JSON form is that of `understudy inspect --json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    version: u32,
    format: String,
    metres_per_unit: f32,
    up_axis: String,
    family: String,
    skinned: bool,
    rest_pose: RestPose,
    takes: Vec<Take>,
    dropped_takes: Vec<DroppedTake>,
    bone_map: Vec<Mapping>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RestPose {
    from: String,
    arm_droop_degrees: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Take {
    name: String,
    seconds: f32,
    frame_rate: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct DroppedTake {
    name: String,
    reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Mapping {
    role: String,
    bone: String,
}

impl Report {
    pub fn new(header: &Header, performer: &Performer) -> Self {
        let rig = &performer.rig;
        let takes = performer.takes.iter();
        let dropped = performer.dropped.iter();
        let roles = rig.humanoid().roles();
        Self {
            version: 1,
            format: header.format.clone(),
            metres_per_unit: header.unit,
            up_axis: header.up_axis.into(),
            family: rig.humanoid().family().into(),
            skinned: performer.is_skinned,
            rest_pose: RestPose {
                from: performer.rest_origin.to_string(),
                arm_droop_degrees: rig.arm_droop().round() + 0.0,
            },
            takes: takes
                .map(|take| Take { name: take.name.clone(), seconds: take.duration, frame_rate: take.frame_rate })
                .collect(),
            dropped_takes: dropped
                .map(|take| DroppedTake { name: take.name.clone(), reason: take.reason.into() })
                .collect(),
            bone_map: roles
                .map(|(role, bone)| Mapping { role: role.to_string(), bone: rig.skeleton().bones()[bone].name.clone() })
                .collect(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let droop = self.rest_pose.arm_droop_degrees;
        writeln!(out, "Format     {}, {}", self.format, if self.skinned { "with a skin" } else { "without a skin" })?;
        writeln!(out, "Units      {} m, {} up", self.metres_per_unit, self.up_axis)?;
        writeln!(out, "Family     {}", self.family)?;
        let shape = if droop < 10.0 { "T-pose" } else { "A-pose" };
        writeln!(out, "Rest pose  {shape}, arms {droop}° down, from {}", self.rest_pose.from)?;
        writeln!(out, "Takes{}", if self.takes.is_empty() { "      none with motion" } else { "" })?;
        for take in &self.takes {
            writeln!(out, "  \"{}\": {:.2} s at {} fps", take.name, take.seconds, take.frame_rate)?;
        }
        for take in &self.dropped_takes {
            writeln!(out, "  \"{}\": dropped, as {}", take.name, take.reason)?;
        }
        writeln!(out, "Bone map")?;
        self.bone_map.iter().try_for_each(|mapping| writeln!(out, "  {:24} {}", mapping.role, mapping.bone))
    }
}
