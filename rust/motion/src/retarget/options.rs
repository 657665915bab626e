use std::collections::BTreeMap;
use std::str::FromStr;

use crate::{Error, limits};

/// What becomes of a clip's travel along the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RootMotion {
    /// Travel is removed. Sway, height and turning stay.
    #[default]
    InPlace,
    /// Travel and turning move to the target's root bone.
    RootBone,
    /// Travel stays on the hips.
    Keep,
}

impl RootMotion {
    /// As settings and flags spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::InPlace => "in_place",
            Self::RootBone => "root_bone",
            Self::Keep => "keep",
        }
    }
}

impl FromStr for RootMotion {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mode = [Self::InPlace, Self::RootBone, Self::Keep].into_iter().find(|mode| mode.name() == name);
        mode.ok_or_else(|| Error::BadOption(format!("root motion is \"{name}\", not in_place, root_bone or keep")))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoopMode {
    /// Decided from the clip's name and from how well its ends match.
    #[default]
    Auto,
    Linear,
    None,
}

impl FromStr for LoopMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "auto" => Ok(Self::Auto),
            "linear" => Ok(Self::Linear),
            "none" => Ok(Self::None),
            _ => Err(Error::BadOption(format!("the loop mode is \"{name}\", not auto, linear or none"))),
        }
    }
}

/// How a take is retargeted. Start from the default and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    pub root_motion: RootMotion,
    pub loop_mode: LoopMode,
    /// Seconds cut from the start of the take.
    pub trim_start: f32,
    /// Seconds cut from its end.
    pub trim_end: f32,
    /// None keeps the source's.
    pub frame_rate: Option<f32>,
    pub mirror: bool,
    /// Seconds over which jitter is smoothed away; 0 for none.
    pub smoothing: f32,
    /// Hold the feet wherever the source's are down.
    pub foot_contacts: bool,
    /// Bring the hands together, or to the floor, wherever the source's are.
    pub hand_contacts: bool,
    /// Metres by which dropping keys may move any point of the body.
    pub max_error: f32,
    /// Source bones outside the body, such as a weapon's, and the target bone that each is to drive.
    pub props: BTreeMap<String, String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            root_motion: RootMotion::default(),
            loop_mode: LoopMode::default(),
            trim_start: 0.0,
            trim_end: 0.0,
            frame_rate: None,
            mirror: false,
            smoothing: 0.0,
            foot_contacts: true,
            hand_contacts: true,
            max_error: 0.001,
            props: BTreeMap::new(),
        }
    }
}

impl Options {
    pub(super) fn check(&self, take_duration: f32) -> Result<(), Error> {
        let ranges = [
            ("the trim at the start", self.trim_start, 0.0..=limits::DURATION),
            ("the trim at the end", self.trim_end, 0.0..=limits::DURATION),
            ("the frame rate", self.frame_rate.unwrap_or(30.0), 1.0..=limits::FRAME_RATE),
            ("the smoothing", self.smoothing, 0.0..=1.0),
            ("the key error, in metres,", self.max_error, 0.0..=1.0),
        ];
        if let Some((what, value, range)) = ranges.iter().find(|(_, value, range)| !range.contains(value)) {
            return Err(Error::BadOption(format!("{what} is {value}, outside {} to {}", range.start(), range.end())));
        }
        let trimmed = self.trim_start + self.trim_end;
        if trimmed > 0.0 && trimmed >= take_duration {
            return Err(Error::BadOption(format!(
                "trimming {trimmed} s leaves nothing of a {take_duration:.2} s take"
            )));
        }
        Ok(())
    }
}
