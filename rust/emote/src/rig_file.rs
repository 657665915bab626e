//! `rig.json`: a measurement on disk.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Capture, Channel, Error, MeasureOptions, MeasuredTick, Measurement, Part, Pose, Skin, limits};

const FORMAT: &str = "understudy-rig";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    fingerprint: String,
    asked_ticks: Option<[usize; 2]>,
    seed: u64,
    slim: bool,
    units_per_px: f32,
    period: Option<usize>,
    ticks: Vec<Tick>,
}

#[derive(Serialize, Deserialize)]
struct Tick {
    tick: usize,
    residual: f32,
    pose: BTreeMap<Part, BTreeMap<Channel, f32>>,
}

impl Measurement {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes =
            understudy_files::read_limited(path, limits::FILE_SIZE).map_err(|error| Error::file(path, error))?;
        match serde_json::from_slice::<Heading>(&bytes).ok().filter(|heading| heading.format == FORMAT) {
            None => {
                return Err(Error::file(
                    path,
                    "it is not a rig file that Understudy wrote. Remove it, or choose another name",
                ));
            }
            Some(Heading { version, .. }) if version > VERSION => {
                return Err(Error::file(
                    path,
                    format!("it is at version {version}, and this release reads up to {VERSION}. Update Understudy"),
                ));
            }
            Some(_) => {}
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::file(path, format!("it is damaged ({cause}). Remove it, and measure again"))
        };
        let file: File = serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
        let poses = file.ticks.iter().flat_map(|tick| tick.pose.values());
        let is_in_range = poses.flat_map(BTreeMap::values).chain([&file.units_per_px]).all(|value| value.abs() < 1e9);
        if !(1..=limits::MEASURED_TICKS).contains(&file.ticks.len()) || !is_in_range {
            return Err(damaged(&"it has no ticks, too many, or a number out of range"));
        }
        let tick = |tick: Tick| {
            let mut pose = Pose::default();
            for (part, channels) in tick.pose {
                channels.into_iter().for_each(|(channel, value)| pose[(part, channel)] = value);
            }
            MeasuredTick { tick: tick.tick, pose, residual: tick.residual }
        };
        Ok(Self {
            fingerprint: file.fingerprint,
            asked_ticks: file.asked_ticks.map(|[start, end]| start..end),
            seed: file.seed,
            is_slim: file.slim,
            units_per_px: file.units_per_px,
            period: file.period,
            ticks: file.ticks.into_iter().map(tick).collect(),
        })
    }

    /// The measurement at `path`, if it is of these very frames and skin, with these options. Options that ask for no
    /// particular ticks are met by a measurement of any. A file that is something else is an error.
    pub fn read_current(
        path: &Path,
        capture: &Capture,
        skin: &Skin,
        options: &MeasureOptions,
    ) -> Result<Option<Self>, Error> {
        if !path.exists() {
            return Ok(None);
        }
        let stored = Self::read(path)?;
        let has_the_ticks = options.ticks.is_none() || options.ticks == stored.asked_ticks;
        Ok((has_the_ticks && stored.seed == options.seed && stored.fingerprint == capture.fingerprint(skin)?)
            .then_some(stored))
    }

    /// Replaces a rig file at `path`, but no other kind of file.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        if path.exists() {
            Self::read(path)?;
        }
        let tick = |measured: &MeasuredTick| {
            let mut pose: BTreeMap<Part, BTreeMap<Channel, f32>> = BTreeMap::new();
            for (part, channel) in Pose::portable_channels() {
                pose.entry(part).or_default().insert(channel, measured.pose[(part, channel)]);
            }
            Tick { tick: measured.tick, residual: measured.residual, pose }
        };
        let file = File {
            format: FORMAT.into(),
            version: VERSION,
            fingerprint: self.fingerprint.clone(),
            asked_ticks: self.asked_ticks.as_ref().map(|ticks| [ticks.start, ticks.end]),
            seed: self.seed,
            slim: self.is_slim,
            units_per_px: self.units_per_px,
            period: self.period,
            ticks: self.ticks.iter().map(tick).collect(),
        };
        crate::error::write(path, &serde_json::to_vec_pretty(&file).map_err(|error| Error::unwritable(path, error))?)
    }
}
