//! What was found in a motion file, for people and for scripts.

use std::fmt;

use serde::Serialize;
use understudy_motion::{Performer, Retargeted, Rig};

use crate::Header;

/// Prints as a table. Its JSON form is that of `understudy inspect --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    version: u32,
    pub format: String,
    /// None for a format that has no unit.
    pub metres_per_unit: Option<f32>,
    pub up_axis: String,
    pub family: String,
    pub skinned: bool,
    pub rest_pose: RestPose,
    pub takes: Vec<Take>,
    pub dropped_takes: Vec<DroppedTake>,
    pub bone_map: Vec<Mapping>,
    /// Empty until [`Self::add_clips`].
    pub clips: Vec<Measured>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RestPose {
    pub from: String,
    pub arm_droop_degrees: f32,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Take {
    pub name: String,
    pub seconds: f32,
    pub frame_rate: f32,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct DroppedTake {
    pub name: String,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mapping {
    pub role: String,
    pub bone: String,
    /// See [`understudy_motion::Evidence`].
    pub confidence: f32,
    pub found_by: String,
}

/// See [`understudy_motion::Accuracy`] and [`understudy_motion::Depths`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Measured {
    pub name: String,
    pub limb_error_degrees: f32,
    pub foot_slide_metres: f32,
    pub floor_depth_metres: Option<f32>,
    pub body_depth_metres: f32,
    /// See [`Retargeted::unplaced`].
    pub face_left_out: Vec<String>,
}

impl Measured {
    pub fn depths(&self) -> String {
        let in_floor = self.floor_depth_metres.map(|metres| format!("{:.1} cm in the floor, ", 100.0 * metres));
        format!("{}{:.1} cm in the body", in_floor.unwrap_or_default(), 100.0 * self.body_depth_metres)
    }
}

impl Report {
    pub fn new(header: &Header, performer: &Performer) -> Self {
        let rig = &performer.rig;
        let takes = std::iter::once(performer).chain(&performer.others).flat_map(|figure| &figure.takes);
        let dropped = performer.dropped.iter();
        let mapping = |(role, bone): (understudy_motion::Role, usize)| {
            let evidence = rig.humanoid().evidence(role)?;
            let bone = rig.skeleton().bones()[bone].name.clone();
            Some(Mapping {
                role: role.to_string(),
                bone,
                confidence: evidence.confidence(),
                found_by: evidence.to_string(),
            })
        };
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
                .map(|take| DroppedTake { name: take.name.clone(), reason: take.reason.to_string() })
                .collect(),
            bone_map: rig.humanoid().roles().filter_map(mapping).collect(),
            clips: Vec::new(),
            warnings: performer.warnings().iter().map(ToString::to_string).collect(),
        }
    }

    /// Notes how the takes came out on `target`.
    pub fn add_clips(&mut self, clips: &[Retargeted], target: &Rig) {
        for made @ Retargeted { clip, accuracy, warnings, .. } in clips {
            let depths = target.depths(made);
            self.clips.push(Measured {
                name: clip.name.clone(),
                limb_error_degrees: accuracy.limb_error,
                foot_slide_metres: accuracy.foot_slide,
                floor_depth_metres: depths.in_floor,
                body_depth_metres: depths.in_body,
                face_left_out: made.unplaced.clone(),
            });
            for warning in warnings.iter().map(ToString::to_string) {
                if !self.warnings.contains(&warning) {
                    self.warnings.push(warning);
                }
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let droop = self.rest_pose.arm_droop_degrees;
        writeln!(out, "Format     {}, {}", self.format, if self.skinned { "with a skin" } else { "without a skin" })?;
        let unit = self.metres_per_unit.map_or("not stated".into(), |unit| format!("{unit} m"));
        writeln!(out, "Units      {unit}, {} up", self.up_axis)?;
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
        if !self.clips.is_empty() {
            writeln!(out, "Clips")?;
        }
        for measured @ Measured { name, limb_error_degrees, foot_slide_metres, .. } in &self.clips {
            let (slide, depths) = (foot_slide_metres * 100.0, measured.depths());
            writeln!(out, "  \"{name}\": limb error {limb_error_degrees:.1}°, foot slide {slide:.1} cm, {depths}")?;
            if !measured.face_left_out.is_empty() {
                writeln!(out, "    no place for {}", measured.face_left_out.join(", "))?;
            }
        }
        writeln!(out, "Bone map")?;
        for Mapping { role, bone, confidence, found_by } in &self.bone_map {
            writeln!(out, "  {role:24} {bone:30} {confidence:.1}, by {found_by}")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "Warning    {warning}"))
    }
}
