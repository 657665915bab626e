//! How far an export's pose is from its original's.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{Mat3, Vec3};
use understudy_formats::{Armature, SourceReader, write_pack};
use understudy_motion::{Clip, LoopMode, Options, Rig, Role, RootMotion, Side};

use crate::engine::{self, Played, SAMPLES};

/// Metres.
const TOLERANCE: f32 = 0.002;

pub(crate) struct Export {
    pub original: PathBuf,
    pub file: PathBuf,
}

impl Export {
    /// Beside the original.
    pub(crate) fn of(original: &Path, label: &str, ending: &str) -> Self {
        let stem = original.file_stem().unwrap().to_string_lossy();
        Self { original: original.into(), file: original.with_file_name(format!("{stem} {label}.{ending}")) }
    }
}

/// By sample, where each joint is: facing as the rest pose does, at a given length of leg.
type Poses = Vec<BTreeMap<Role, Vec3>>;

struct Character {
    armature: Armature,
    rig: Rig,
}

impl Character {
    fn new(armature: Armature) -> Result<Self> {
        Ok(Self { rig: Rig::new(armature.skeleton.clone())?, armature })
    }

    fn clip_from(&self, source: &Path) -> Result<Clip> {
        let mut options = Options::default();
        (options.root_motion, options.loop_mode, options.max_error) = (RootMotion::Keep, LoopMode::None, 0.0);
        let mut clips = SourceReader::default().read(source)?.1.clips(&self.rig, "Clip", "", &options)?;
        Ok(clips.swap_remove(0).clip)
    }

    fn at_rest(&self, role: Role) -> Vec3 {
        let skeleton = self.rig.skeleton();
        skeleton.world_matrices(&skeleton.rest_pose())[self.rig.humanoid().get(role).unwrap()].w_axis.truncate()
    }

    fn thigh(&self) -> f32 {
        self.at_rest(Role::UpperLeg(Side::Left)).distance(self.at_rest(Role::LowerLeg(Side::Left)))
    }

    /// An exporter may turn and scale the whole character. `joint` gives a bone's place at a sample.
    fn poses(&self, thigh: f32, joint: impl Fn(usize, usize) -> Option<Vec3>) -> Poses {
        let hips = self.at_rest(Role::Hips);
        let left = (self.at_rest(Role::UpperLeg(Side::Left)) - self.at_rest(Role::UpperLeg(Side::Right))).normalize();
        let up = (self.at_rest(Role::Head) - hips).reject_from(left).normalize();
        let to_body = Mat3::from_cols(left, up, left.cross(up)).transpose() * (thigh / self.thigh());
        let pose = |sample| {
            let roles = self.rig.humanoid().roles();
            roles.filter_map(|(role, bone)| Some((role, to_body * (joint(sample, bone)? - hips)))).collect()
        };
        (0..SAMPLES).map(pose).collect()
    }

    fn in_godot(&self, thigh: f32, Played { missed_tracks, poses }: &Played) -> Result<Poses> {
        ensure!(missed_tracks.is_empty(), "{} tracks miss, such as {}", missed_tracks.len(), missed_tracks[0]);
        let bones = self.rig.skeleton().bones();
        Ok(self.poses(thigh, |sample, bone| poses[sample].get(&bones[bone].name.replace(':', "_")).copied()))
    }

    fn playing(&self, clip: &Clip) -> Poses {
        let skeleton = self.rig.skeleton();
        let at = |sample| skeleton.world_matrices(&clip.pose(skeleton, clip.duration * sample as f32 / SAMPLES as f32));
        let matrices: Vec<_> = (0..SAMPLES).map(at).collect();
        self.poses(self.thigh(), |sample, bone| Some(matrices[sample][bone].w_axis.truncate()))
    }
}

fn furthest(found: &Poses, known: &Poses) -> Result<f32> {
    ensure!(found[0].keys().eq(known[0].keys()), "it has {} of {} joints", found[0].len(), known[0].len());
    let pairs = found.iter().zip(known).flat_map(|(found, known)| found.values().zip(known.values()));
    Ok(pairs.map(|(found, known)| found.distance(*known)).max_by(f32::total_cmp).unwrap())
}

/// What an original gives.
struct Known {
    on_mannequin: Poses,
    on_itself: Poses,
    thigh: f32,
}

impl Known {
    fn of(original: &Path, mannequin: &Character) -> Result<Self> {
        let own = Character::new(Armature::read(original)?)?;
        let on_mannequin = mannequin.playing(&mannequin.clip_from(original)?);
        Ok(Self { on_mannequin, on_itself: own.playing(&own.clip_from(original)?), thigh: own.thigh() })
    }
}

/// As a source, each export must move the mannequin as its original does. As a target, it must take the original's
/// motion from a pack, played by Godot, as the original itself does.
pub(crate) fn check(exports: &[Export]) -> Result<()> {
    let mannequin = Character::new(Armature::mannequin())?;
    let mut known = HashMap::new();
    let (mut misses, mut targets, mut packs) = (Vec::new(), Vec::new(), Vec::new());
    for export in exports {
        if !known.contains_key(&export.original) {
            known.insert(&export.original, Known::of(&export.original, &mannequin)?);
        }
        let as_source = mannequin.clip_from(&export.file).map(|clip| mannequin.playing(&clip));
        misses.push((export, "source", as_source.and_then(|it| furthest(&it, &known[&export.original].on_mannequin))));
        if engine::is_a_character(&export.file)? {
            let pack = || {
                let target = Character::new(Armature::read(&export.file)?)?;
                anyhow::Ok((write_pack(&target.armature, &[&target.clip_from(&export.original)?])?, target))
            };
            match pack() {
                Ok((pack, target)) => {
                    packs.push((export.file.as_path(), pack));
                    targets.push((export, target));
                }
                Err(error) => misses.push((export, "target", Err(error))),
            }
        }
    }
    for ((export, target), played) in targets.into_iter().zip(engine::play(&packs)?) {
        let known = &known[&export.original];
        let miss = target.in_godot(known.thigh, &played).and_then(|poses| furthest(&poses, &known.on_itself));
        misses.push((export, "target", miss));
    }

    let line = |(export, use_as, miss): &(&Export, &str, Result<f32>)| {
        let outcome = miss.as_ref().map_or_else(|error| format!("{error:#}"), |miss| format!("{:.2} mm", miss * 1e3));
        format!("{}, as {use_as}: {outcome}", export.file.file_name().unwrap().display())
    };
    let failed: Vec<_> =
        misses.iter().filter(|it| !it.2.as_ref().is_ok_and(|&miss| miss < TOLERANCE)).map(line).collect();
    ensure!(failed.is_empty(), "{} of {} checks failed:\n{}", failed.len(), misses.len(), failed.join("\n"));
    let worst = misses.iter().max_by_key(|it| it.2.as_ref().ok().map(|miss| miss.to_bits())).context("no exports")?;
    println!("{} checks of {} files; the worst is {}", misses.len(), exports.len(), line(worst));
    Ok(())
}

/// Godot must put each joint of each character where we do, when it plays a pack that was made from `source`.
pub(crate) fn check_in_godot(characters: &[PathBuf], source: &Path) -> Result<()> {
    let (mut made, mut packs) = (Vec::new(), Vec::new());
    for file in characters {
        let character = Character::new(Armature::read(file)?).with_context(|| file.display().to_string())?;
        let clip = character.clip_from(source)?;
        packs.push((file.as_path(), write_pack(&character.armature, &[&clip])?));
        made.push((character, clip));
    }
    let mut failed = Vec::new();
    for (((file, pack), (character, clip)), played) in packs.iter().zip(made).zip(engine::play(&packs)?) {
        let miss =
            character.in_godot(character.thigh(), &played).and_then(|it| furthest(&it, &character.playing(&clip)));
        let errors = xtask::exporters::validation_errors(pack)?;
        if !(errors.is_empty() && miss.as_ref().is_ok_and(|&miss| miss < TOLERANCE)) {
            failed.push(format!("{}: {miss:?} {errors:?}", file.display()));
        }
    }
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    Ok(())
}
