//! What body contacts cost, for `cargo xtask bench body-contacts`: `RUNS PACK CHARACTER...` gives a row for each character.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use understudy_formats::{Armature, SourceReader};
use understudy_motion::{Analysis, Options, Rig, retarget, solve};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [runs, pack, characters @ ..] = &arguments[..] else { return Ok(()) };
    let (runs, (_, performer)) = (runs.parse()?, SourceReader::default().read(Path::new(pack))?);
    let (on, mut off) = (Options::default(), Options::default());
    off.body_contacts = false;
    let analyses: Vec<Analysis> =
        performer.parts("", "", &on)?.iter().map(|part| part.analyse()).collect::<Result<_, _>>()?;
    for character in characters.iter().map(Path::new) {
        let armature = Armature::read(character)?;
        let bare = Rig::with_bone_map(armature.skeleton, &armature.roles)?;
        let rig = bare.clone().with_skin(&armature.skin);
        let whole = |options| {
            let mut takes = performer.takes.iter();
            takes.try_for_each(|take| retarget(&performer.rig, take, &rig, &take.name, options).map(drop))
        };
        let stage = |options| analyses.iter().try_for_each(|analysis| solve(analysis, &rig, options).map(drop));
        let measure = || {
            std::hint::black_box(bare.clone().with_skin(&armature.skin));
            Ok(())
        };
        let [measuring, whole_off, whole_on, stage_off, stage_on] =
            median_milliseconds(runs, [&measure, &|| whole(&off), &|| whole(&on), &|| stage(&off), &|| stage(&on)])?;
        let name = character.file_stem().unwrap_or_default().display();
        let beside = |off: f64, on: f64| format!("{off:.0} ms | {on:.0} ms | {:.1}", on / off);
        println!("| {name} | {measuring:.0} ms | {} | {} |", beside(whole_off, whole_on), beside(stage_off, stage_on));
    }
    Ok(())
}

type Job<'a> = &'a dyn Fn() -> Result<(), understudy_motion::Error>;

/// The jobs take turns, so that a busy spell slows them all.
fn median_milliseconds<const N: usize>(runs: usize, jobs: [Job; N]) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..runs.max(1) {
        for (job, times) in jobs.iter().zip(&mut times) {
            let start = Instant::now();
            job()?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }))
}
