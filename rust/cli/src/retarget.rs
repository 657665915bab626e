//! `understudy retarget`: many motion files into one pack.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use understudy_files::{is_within, own_name};
use understudy_formats::{Armature, Format, PackOrigin, SourceReader};
use understudy_motion::{Clip, Options, Retargeted, Rig, Role};
use understudy_video::is_video;

use crate::options::{ClipOptions, RigOptions, pair};
use crate::overwrite::{self, Force};
use crate::video::{MotionFile, Videos};
use crate::{progress, target};

/// The rate to which Godot resamples a GLB unless it is told otherwise.
const GODOT_FRAME_RATE: f32 = 30.0;

/// Retargets motion files, and writes them as one GLB pack
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Motion files or videos, or folders to search for them
    #[arg(required = true)]
    sources: Vec<PathBuf>,
    /// The GLB to write
    #[arg(long, short, value_name = "PACK.glb")]
    out: PathBuf,
    /// The character, as glTF, GLB, VRM or FBX [default: the built-in mannequin]
    #[arg(long, value_name = "RIG")]
    target: Option<PathBuf>,
    /// Give a role to one of the target's bones. May be repeated
    #[arg(long = "target-role", value_name = "ROLE=BONE", value_parser = pair::<Role>)]
    target_roles: Vec<(Role, String)>,
    /// The clip's name, for a single file; it goes before the names of several takes
    #[arg(long)]
    name: Option<String>,
    /// Download the models that a video needs without asking, if they are not there yet
    #[arg(long)]
    download_models: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    rig: RigOptions,
    #[command(flatten)]
    options: ClipOptions,
}

/// A file to retarget.
struct Input {
    path: PathBuf,
    /// Whether the user named it. Props and animals that merely lie in a folder are passed over.
    is_named: bool,
    /// The argument that it came from, as [`PackOrigin`] names it.
    source: String,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (armature, target) = target::read(arguments.target.as_deref(), &arguments.target_roles)?;
    let inputs = find_inputs(arguments)?;
    ensure!(
        arguments.name.is_none() || inputs.len() == 1,
        "--name needs a single file, and {} were given",
        inputs.len()
    );
    check_out(arguments)?;
    let earlier = if arguments.force.force { None } else { overwrite::earlier_pack(&arguments.out)? };

    let (name, options) = (arguments.name.as_deref().unwrap_or(""), arguments.options.to_options());
    let reader = arguments.rig.to_reader();
    let mut videos = Videos::new(arguments.download_models);
    let files: Vec<_> = inputs.iter().map(|input| videos.motion_file(&input.path, input.is_named)).collect();
    let (inputs, files) = without_kept_landmarks(inputs, files);
    let in_progress = inputs.par_iter().zip(files).progress_with(progress::bar(inputs.len()));
    let convert = |(input, file): (&Input, Result<MotionFile>)| match file? {
        MotionFile::At(path) => convert(input, &path, &reader, &target, name, &options),
        MotionFile::None(reason) => Ok(Outcome::PassedOver(reason)),
    };
    let results: Vec<_> = in_progress.map(convert).collect();

    let (mut clips, mut names, mut failures) = (Vec::new(), HashSet::new(), 0);
    let mut origin = PackOrigin::default();
    for (input, result) in inputs.iter().zip(results) {
        let file = input.path.display();
        match result {
            Ok(Outcome::Clips(retargeted)) => {
                let warnings: BTreeSet<String> =
                    retargeted.iter().flat_map(|clip| &clip.warnings).map(ToString::to_string).collect();
                warnings.iter().for_each(|warning| eprintln!("warning: {file}: {warning}"));
                for Retargeted { mut clip, .. } in retargeted {
                    if let Some(clashed) = make_distinct(&mut clip.name, &mut names) {
                        eprintln!(
                            "warning: {file}: the name \"{clashed}\" is taken, so this clip is \"{}\"",
                            clip.name
                        );
                    }
                    origin.clips_by_source.entry(input.source.clone()).or_default().push(clip.name.clone());
                    clips.push(clip);
                }
            }
            Ok(Outcome::PassedOver(reason)) => eprintln!("skipped: {file}: {reason}"),
            Err(error) => {
                eprintln!("error: {file}: {error}");
                failures += 1;
            }
        }
    }
    ensure!(!clips.is_empty(), "no file gave a clip, so {} was not written", arguments.out.display());
    origin.is_partial = failures > 0;
    if let Some(earlier) = earlier {
        for name in overwrite::check_replacement(&arguments.out, &earlier, &origin)? {
            eprintln!("warning: \"{name}\" leaves the pack, since its source no longer gives it");
        }
    }
    write(&arguments.out, &armature, &clips, &origin)?;
    ensure!(failures == 0, "{failures} of {} files failed, and are not in the pack", inputs.len());
    Ok(())
}

fn find_inputs(arguments: &Arguments) -> Result<Vec<Input>> {
    let (mut inputs, mut source_names) = (Vec::new(), HashSet::new());
    for source in &arguments.sources {
        let mut name = own_name(source);
        make_distinct(&mut name, &mut source_names);
        if !source.is_dir() {
            inputs.push(Input { path: source.clone(), is_named: true, source: name });
            continue;
        }
        let is_visible =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        for entry in walkdir::WalkDir::new(source).sort_by_file_name().into_iter().filter_entry(is_visible) {
            let path = entry?.into_path();
            let is_ours = std::iter::once(&arguments.out).chain(&arguments.target).any(|own| is_within(&path, own));
            if path.is_file() && (Format::of_content(&path).is_some() || is_video(&path)) && !is_ours {
                inputs.push(Input { path, is_named: false, source: format!("{name}/") });
            }
        }
    }
    // A file may be named and lie in a named folder too.
    let mut seen = HashSet::new();
    inputs.retain(|input| input.path.canonicalize().map_or(true, |path| seen.insert(path)));
    ensure!(!inputs.is_empty(), "no motion files were found. Check the folder");
    Ok(inputs)
}

/// A video's landmarks may lie in the same folder, and would give its clip a second time.
fn without_kept_landmarks(inputs: Vec<Input>, files: Vec<Result<MotionFile>>) -> (Vec<Input>, Vec<Result<MotionFile>>) {
    let of_videos = inputs.iter().zip(&files).filter(|(input, _)| is_video(&input.path));
    let kept: HashSet<PathBuf> =
        of_videos.filter_map(|(_, file)| file.as_ref().ok()?.path()?.canonicalize().ok()).collect();
    inputs
        .into_iter()
        .zip(files)
        .filter(|(input, _)| !input.path.canonicalize().is_ok_and(|it| kept.contains(&it)))
        .unzip()
}

/// What not even `--force` allows.
fn check_out(arguments: &Arguments) -> Result<()> {
    let out = &arguments.out;
    if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("glb")) {
        bail!("{}: a pack is a GLB. Give --out a name that ends in .glb", out.display());
    }
    if arguments
        .sources
        .iter()
        .chain(&arguments.target)
        .chain(&arguments.rig.reference)
        .any(|input| input.is_file() && is_within(out, input))
    {
        bail!("{}: it is one of the inputs. Give --out another name", out.display());
    }
    Ok(())
}

enum Outcome {
    Clips(Vec<Retargeted>),
    PassedOver(anyhow::Error),
}

/// `file` is the input itself, or a video's landmarks.
fn convert(
    input: &Input,
    file: &Path,
    reader: &SourceReader,
    target: &Rig,
    name: &str,
    options: &Options,
) -> Result<Outcome> {
    let stem = Format::of_content(&input.path)
        .map(|(_, stem)| stem)
        .unwrap_or_else(|| own_name(&input.path.with_extension("")));
    match reader.read(file).map(|(_, performer)| performer) {
        Err(understudy_formats::Error::Motion(error)) if !input.is_named && error.is_no_humanoid() => {
            Ok(Outcome::PassedOver(error.into()))
        }
        Ok(performer) if performer.is_only_a_model() => {
            Ok(Outcome::PassedOver(understudy_motion::Error::OnlyAModel.into()))
        }
        performer => Ok(Outcome::Clips(performer?.clips(target, &stem, name, options)?)),
    }
}

/// Numbers `name` if it is taken, and then gives what it was.
fn make_distinct(name: &mut String, taken: &mut HashSet<String>) -> Option<String> {
    if taken.insert(name.clone()) {
        return None;
    }
    let numbered = (2..).map(|number| format!("{name}_{number}")).find(|numbered| taken.insert(numbered.clone()))?;
    Some(std::mem::replace(name, numbered))
}

fn write(out: &Path, armature: &Armature, clips: &[Clip], origin: &PackOrigin) -> Result<()> {
    let pack = understudy_formats::write_pack_with_origin(armature, &clips.iter().collect::<Vec<_>>(), origin)?;
    understudy_files::write_whole(out, &pack).with_context(|| format!("{} cannot be written", out.display()))?;
    println!("Wrote {} clip{} to {}", clips.len(), if clips.len() == 1 { "" } else { "s" }, out.display());

    let frame_rate = clips.iter().map(|clip| clip.frame_rate).fold(0.0, f32::max).ceil();
    if frame_rate > GODOT_FRAME_RATE {
        println!(
            "The pack is at {frame_rate} fps. Godot keeps that where the Understudy add-on is installed; elsewhere, set \
             Animation > FPS to {frame_rate} in the Import dock."
        );
    }
    Ok(())
}
