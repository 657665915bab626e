//! `rig.json`: a measurement on disk.

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Mat4;
use serde::{Deserialize, Serialize};
use understudy_figure::{Channel, Part, Pose, Skin};

use crate::{Camera, Cycle, Error, FileProblem, Filmed, MeasuredTick, Measurement, disk, limits};

const FORMAT: &str = "understudy-rig";
/// Version 1 has only whole periods, and none of the keys that have a default.
const VERSION: u32 = 2;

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
    period: Option<f32>,
    #[serde(default)]
    lead_in: usize,
    #[serde(default)]
    footage: Option<Footage>,
    ticks: Vec<Tick>,
}

#[derive(Serialize, Deserialize)]
struct Footage {
    world_to_camera: Mat4,
    projection: Mat4,
    orbit: f32,
    /// A PNG, in Base64.
    skin: Option<String>,
    guessed: Vec<(Part, Channel)>,
}

impl From<Footage> for Filmed {
    fn from(Footage { world_to_camera, projection, orbit, skin, guessed }: Footage) -> Self {
        let skin = skin
            .and_then(|text| Skin::from_image(disk::decode_picture(&BASE64_STANDARD.decode(text).ok()?).ok()?).ok());
        Self { camera: Camera { world_to_camera, projection }, orbit, skin, guessed }
    }
}

impl From<Filmed> for Footage {
    fn from(Filmed { camera: Camera { world_to_camera, projection }, orbit, skin, guessed }: Filmed) -> Self {
        let skin = skin.map(|skin| BASE64_STANDARD.encode(disk::encode_png(skin.image())));
        Self { world_to_camera, projection, orbit, skin, guessed }
    }
}

#[derive(Serialize, Deserialize)]
struct Tick {
    tick: usize,
    #[serde(default)]
    delay: f32,
    residual: f32,
    #[serde(default)]
    doubted: Vec<Part>,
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
        let (count, cycle) = (file.ticks.len(), file.period.map(|length| Cycle { lead_in: file.lead_in, length }));
        let is_timed = file.ticks.iter().all(|tick| tick.delay.abs() < 3.0)
            && cycle.is_none_or(|it| {
                it.lead_in < count && (1.0..count as f32 + 0.1).contains(&it.length) && it.end() == count
            });
        if !(1..=limits::MEASURED_TICKS).contains(&count) || !is_in_range || !is_timed {
            return Err(Error::file(path, FileProblem::RigFileOutOfRange));
        }
        let tick = |tick: Tick| {
            let mut pose = Pose::default();
            for (part, channels) in tick.pose {
                channels.into_iter().for_each(|(channel, value)| pose[(part, channel)] = value);
            }
            MeasuredTick { tick: tick.tick, delay: tick.delay, pose, residual: tick.residual, doubted: tick.doubted }
        };
        Ok(Self {
            fingerprint: file.fingerprint,
            asked_ticks: file.asked_ticks.map(|[start, end]| start..end),
            seed: file.seed,
            is_slim: file.slim,
            units_per_px: file.units_per_px,
            cycle,
            filmed: file.footage.map(Filmed::from),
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
            let MeasuredTick { tick, delay, residual, .. } = *measured;
            Tick { tick, delay, residual, doubted: measured.doubted.clone(), pose }
        };
        let file = File {
            format: FORMAT.into(),
            version: VERSION,
            fingerprint: self.fingerprint.clone(),
            asked_ticks: self.asked_ticks.as_ref().map(|ticks| [ticks.start, ticks.end]),
            seed: self.seed,
            slim: self.is_slim,
            units_per_px: self.units_per_px,
            period: self.cycle.map(|cycle| cycle.length),
            lead_in: self.cycle.map_or(0, |cycle| cycle.lead_in),
            footage: self.filmed.clone().map(Footage::from),
            ticks: self.ticks.iter().map(tick).collect(),
        };
        disk::write(path, &serde_json::to_vec_pretty(&file).map_err(|error| Error::unwritable(path, error))?)
    }
}
