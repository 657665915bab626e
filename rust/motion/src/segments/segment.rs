//! A named range of a take, as the user gives it.

use std::collections::HashSet;
use std::str::FromStr;

use serde::Deserialize;

use crate::names::words;
use crate::{Error, LoopMode, Options, RootMotion, limits};

/// Whether a take is cut at its pauses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Split {
    #[default]
    None,
    Auto,
}

/// An option that it leaves out is the file's.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Segment {
    pub name: String,
    /// Seconds in the take, whatever its trims.
    pub start: f32,
    pub end: f32,
    pub loop_mode: Option<LoopMode>,
    pub root_motion: Option<RootMotion>,
    pub mirror: Option<bool>,
}

impl Segment {
    pub(super) fn applied_to(&self, file: &Options) -> Options {
        Options {
            loop_mode: self.loop_mode.unwrap_or(file.loop_mode),
            root_motion: self.root_motion.unwrap_or(file.root_motion),
            mirror: self.mirror.unwrap_or(file.mirror),
            trim_start: 0.0,
            trim_end: 0.0,
            segments: Vec::new(),
            split: Split::None,
            ..file.clone()
        }
    }

    /// `names` are those of the segments before it.
    pub(super) fn check(&self, take_duration: f32, names: &mut HashSet<String>) -> Result<(), Error> {
        let Self { name, start, end, .. } = self;
        let fault = if words(name).is_empty() {
            "has no letter or digit in its name".into()
        } else if !names.insert(words(name).join("_")) {
            "has the name of another".into()
        } else if names.len() > limits::SEGMENTS {
            format!("is past the limit of {}", limits::SEGMENTS)
        } else if !(0.0..*end).contains(start) {
            format!("runs from {start} s to {end} s, and must start at 0 or later, before its end")
        } else if *start >= take_duration {
            format!("starts at {start} s, and the take lasts {take_duration:.2} s")
        } else {
            return Ok(());
        };
        Err(Error::BadOption(format!("the segment \"{name}\" {fault}")))
    }
}

impl FromStr for Segment {
    type Err = Error;

    /// `NAME=START:END`, and then any of `,loop=MODE`, `,root_motion=MODE` and `,mirror`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = |part: &str| {
            let form =
                "NAME=START:END in seconds, such as Wave=1.5:4, and then any of ,loop=MODE ,root_motion=MODE ,mirror";
            Error::BadOption(format!("a segment cannot have \"{part}\". It is {form}"))
        };
        let (name, rest) = text.split_once('=').ok_or_else(|| malformed(text))?;
        let mut parts = rest.split(',').map(str::trim);
        let (start, end) = parts.next().and_then(|range| range.split_once(':')).ok_or_else(|| malformed(rest))?;
        let [start, end] = [start, end].map(|time| time.trim().parse().map_err(|_| malformed(time)));
        let mut segment = Self { name: name.trim().into(), start: start?, end: end?, ..Self::default() };
        for part in parts {
            match part.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
                Some(("loop" | "loop_mode", mode)) => segment.loop_mode = Some(mode.parse()?),
                Some(("root_motion" | "root-motion", mode)) => segment.root_motion = Some(mode.parse()?),
                None if part == "mirror" => segment.mirror = Some(true),
                _ => return Err(malformed(part)),
            }
        }
        Ok(segment)
    }
}
