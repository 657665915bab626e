//! `rig.json`: a measurement on disk.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use understudy_figure::{Channel, Part, Pose};

use crate::{Error, FileProblem, MeasuredTick, Measurement, disk, limits};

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
        let bytes = disk::read(path)?;
        let heading = serde_json::from_slice::<Heading>(&bytes).ok().filter(|heading| heading.format == FORMAT);
        let found = heading.ok_or_else(|| Error::file(path, FileProblem::NotARigFile))?.version;
        if found > VERSION {
            return Err(Error::file(path, FileProblem::OtherVersion { found, known: VERSION }));
        }
        let file: File =
            serde_json::from_slice(&bytes).map_err(|error| Error::file(path, FileProblem::DamagedRigFile(error)))?;
        let poses = file.ticks.iter().flat_map(|tick| tick.pose.values());
        let is_in_range = poses.flat_map(BTreeMap::values).chain([&file.units_per_px]).all(|value| value.abs() < 1e9);
        if !(1..=limits::MEASURED_TICKS).contains(&file.ticks.len()) || !is_in_range {
            return Err(Error::file(path, FileProblem::RigFileOutOfRange));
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
        disk::write(path, &serde_json::to_vec_pretty(&file).map_err(|error| Error::unwritable(path, error))?)
    }
}
