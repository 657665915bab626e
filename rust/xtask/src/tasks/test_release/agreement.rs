//! Whether a platform makes the same clips as x86-64 Linux.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Animation, Gltf};

use super::ReleasedCommand;
use crate::release::Platform;
use crate::{files, paths};

const TOLERANCE_MILLIMETRES: f64 = 0.01;
/// Whether a key is dropped can hang on the last bit of a sine, in which C libraries differ. That would move a joint by
/// as much as `--max-error` allows.
const KEEP_EVERY_KEY: &str = "--max-error=0";
/// That of the fastest common source.
const SAMPLES_PER_SECOND: f32 = 120.0;

/// x86-64 Linux leaves its packs for the others, also for those on other machines.
pub(super) fn check(released: &ReleasedCommand) -> Result<()> {
    let mut sources = vec![("fixtures", paths::repo().join("fixtures/clips"))];
    sources.extend(paths::shared().map(|shared| ("corpus", shared.join("corpus"))));
    for (name, folder) in sources {
        let pack = retarget(released, name, folder)?;
        let reference = paths::target_dir().join("reference-packs").join(name).with_extension("glb");
        if released.platform == Platform::LinuxX86_64 {
            files::write(&reference, &pack)?;
            eprintln!("The {name}: {} clips, which are the reference", Gltf::from_slice(&pack)?.animations().len());
            continue;
        }
        let reference = fs::read(&reference)
            .with_context(|| format!("no {}: this task writes it on x86-64 Linux", reference.display()))?;
        let distances = millimetres_by_clip(&Gltf::from_slice(&reference)?, &Gltf::from_slice(&pack)?)?;
        let worst = distances.iter().map(|clip| clip.1).fold(0.0, f64::max);
        let bytes = if pack == reference { "the same" } else { "not the same" };
        eprintln!("The {name}: {} clips, no joint more than {worst:.6} mm off, {bytes} bytes", distances.len());
        let apart: Vec<_> = distances.iter().filter(|clip| clip.1 > TOLERANCE_MILLIMETRES).collect();
        ensure!(apart.is_empty(), "these are more than {TOLERANCE_MILLIMETRES} mm off: {apart:.3?}");
    }
    Ok(())
}

/// Some files of the corpus give no clip. The same ones must on each platform, or the lists of clips differ.
fn retarget(released: &ReleasedCommand, name: &str, folder: PathBuf) -> Result<Vec<u8>> {
    let out = format!("{name}.glb");
    let output = released.command()?.arg("retarget").arg(folder).args(["--out", &out, KEEP_EVERY_KEY]).output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    fs::read(released.path(out)).with_context(|| format!("it wrote no pack, and ended with {}:\n{said}", output.status))
}

/// The farthest that any joint gets from its place in `reference`.
fn millimetres_by_clip(reference: &Gltf, pack: &Gltf) -> Result<Vec<(String, f64)>> {
    let names = |pack: &Gltf| pack.animations().map(|it| it.name().unwrap_or_default().to_owned()).collect::<Vec<_>>();
    ensure!(names(pack) == names(reference), "the clips are {:?}, and not {:?}", names(pack), names(reference));
    ensure!(pack.nodes().len() == reference.nodes().len(), "the skeletons differ");
    let mut distances = Vec::new();
    for (expected, found) in reference.animations().zip(pack.animations()) {
        let (expected, found) = (Clip::read(reference, &expected)?, Clip::read(pack, &found)?);
        let last = (expected.duration().max(found.duration()) * SAMPLES_PER_SECOND).ceil() as usize;
        let times = (0..=last).map(|sample| sample as f32 / SAMPLES_PER_SECOND);
        let pairs = times.flat_map(|time| expected.joints_at(time).into_iter().zip(found.joints_at(time)));
        let metres =
            pairs.map(|(one, other)| one.distance(other)).map(|it| if it.is_nan() { f64::INFINITY } else { it });
        distances.push(metres.fold(0.0, f64::max) * 1000.0);
    }
    Ok(names(pack).into_iter().zip(distances).collect())
}

struct Keys<T> {
    times: Vec<f32>,
    values: Vec<T>,
}

impl<T: Copy> Keys<T> {
    fn at(&self, time: f32, mix: fn(T, T, f64) -> T) -> T {
        let next = self.times.partition_point(|&key| key <= time);
        let (before, after) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let share = if span > 0.0 { (time - self.times[before]) / span } else { 0.0 };
        mix(self.values[before], self.values[after], share.into())
    }
}

struct Joint {
    parent: Option<usize>,
    position: Keys<DVec3>,
    rotation: Keys<DQuat>,
    scale: Keys<DVec3>,
}

/// Read without the project's own reader, and in double precision.
struct Clip(Vec<Joint>);

impl Clip {
    fn read(pack: &Gltf, animation: &Animation) -> Result<Self> {
        let vector = |xyz| Vec3::from_array(xyz).as_dvec3();
        let quaternion = |xyzw| Quat::from_array(xyzw).as_dquat().normalize();
        let at_rest = |node: gltf::Node| {
            let (position, rotation, scale) = node.transform().decomposed();
            let parent = pack.nodes().position(|other| other.children().any(|child| child.index() == node.index()));
            Joint {
                parent,
                position: Keys { times: vec![0.0], values: vec![vector(position)] },
                rotation: Keys { times: vec![0.0], values: vec![quaternion(rotation)] },
                scale: Keys { times: vec![0.0], values: vec![vector(scale)] },
            }
        };
        let mut joints: Vec<Joint> = pack.nodes().map(at_rest).collect();
        for channel in animation.channels() {
            let (reader, joint) =
                (channel.reader(|_| pack.blob.as_deref()), &mut joints[channel.target().node().index()]);
            let times = reader.read_inputs().context("a track has no times")?.collect();
            match reader.read_outputs() {
                Some(ReadOutputs::Translations(it)) => {
                    joint.position = Keys { times, values: it.map(vector).collect() }
                }
                Some(ReadOutputs::Scales(it)) => joint.scale = Keys { times, values: it.map(vector).collect() },
                Some(ReadOutputs::Rotations(it)) => {
                    joint.rotation = Keys { times, values: it.into_f32().map(quaternion).collect() }
                }
                _ => bail!("a track moves no joint"),
            }
        }
        Ok(Self(joints))
    }

    fn duration(&self) -> f32 {
        let times = self.0.iter().flat_map(|joint| [&joint.position.times, &joint.rotation.times, &joint.scale.times]);
        times.filter_map(|times| times.last().copied()).fold(0.0, f32::max)
    }

    fn joints_at(&self, time: f32) -> Vec<DVec3> {
        let local = |joint: &Joint| {
            let (scale, position) = (joint.scale.at(time, DVec3::lerp), joint.position.at(time, DVec3::lerp));
            DAffine3::from_scale_rotation_translation(scale, joint.rotation.at(time, DQuat::slerp), position)
        };
        let locals: Vec<DAffine3> = self.0.iter().map(local).collect();
        let lineage = |joint| std::iter::successors(Some(joint), |&joint: &usize| self.0[joint].parent);
        (0..locals.len())
            .map(|joint| lineage(joint).fold(DVec3::ZERO, |at, up| locals[up].transform_point3(at)))
            .collect()
    }
}
