//! `footage SAMPLES FOLDER FIRST_SEED COUNT`: films moves with skinview3d from one camera, fits the H.264 videos with no
//! skin given, and scores them. The videos stay in the folder. `cargo xtask bench emote-footage` runs it.

#[path = "../tests/emote/score.rs"]
mod score;

use std::f32::consts::{PI, TAU};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Quat, Vec3};
use serde_json::{Value, json};
use understudy_emote::{FitRequest, Reuse, encode_png, read_emote, read_skin};
use understudy_figure::{Channel, Emote, Figure, Lead, Part, Pose, Skin};
use xtask::provision;

use self::score::{Score, files};

const FRAME_RATE: f32 = 30.0;
const GOAL: f32 = 0.75;
/// Ticks of a one-shot that are filmed, and of the longest loop.
const LONGEST: usize = 50;

/// One video: all of it follows from its seed.
struct Shoot {
    seed: u64,
    name: String,
    skin: Skin,
    emote: Emote,
    ticks: std::ops::Range<usize>,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [samples, folder, first, count] = &arguments[..] else { return Ok(()) };
    let (first, count): (u64, u64) = (first.parse()?, count.parse()?);
    let mut recovered = 0;
    for seed in first..first + count {
        let shoot = Shoot::new(seed, samples.as_ref())?;
        let video = Path::new(folder).join(format!("{seed}.mp4"));
        if !video.exists() {
            shoot.film(&video)?;
        }
        let (mut request, start) = (FitRequest::new(video), Instant::now());
        request.reuse = Reuse::Never;
        let fit = request.run(&|_| true)?;
        let truth: Vec<_> =
            shoot.ticks.clone().map(|tick| shoot.figure(tick as f32).landmarks(shoot.skin.is_slim())).collect();
        let score = Score::facing_any_way(fit.finished.emote(), &truth, shoot.skin.is_slim());
        recovered += u64::from(score.mean <= GOAL);
        let (seconds, called) =
            (start.elapsed().as_secs_f32(), if fit.measurement.warning().is_some() { "poor" } else { "good" });
        println!(
            "| {seed} {} | {seconds:.0} s | {:.2} px | {:.1} px | {called}: {} |",
            shoot.name, score.mean, score.worst_part, fit.measurement
        );
    }
    println!("\n{recovered} of {count} are within {GOAL} px");
    Ok(())
}

/// From 0 to 1.
fn random(seed: u64, what: &str) -> f32 {
    (xxhash_rust::xxh3::xxh3_64_with_seed(what.as_bytes(), seed) >> 40) as f32 / (1 << 24) as f32
}

impl Shoot {
    /// An even seed gives a swing of the limbs, as a viewer's own animations are, and an odd one a real emote.
    fn new(seed: u64, samples: &Path) -> Result<Self> {
        let pick = |what, all: Vec<PathBuf>| all.get((random(seed, what) * all.len() as f32) as usize).cloned();
        let skin =
            pick("skin", files(&samples.join("skins"), "png")).map_or(Ok(Skin::builtin()), |it| read_skin(&it))?;
        let (name, emote) = match pick("emote", files(samples, "json")).filter(|_| seed % 2 == 1) {
            Some(path) => (path.file_stem().unwrap_or_default().display().to_string(), read_emote(&path)?),
            None => ("swing".into(), swing(seed)),
        };
        let main = emote.main_ticks();
        let length = emote
            .period()
            .filter(|&period| period <= LONGEST)
            .map_or(main.len().min(LONGEST), |it| (2 * it).clamp(20, 70));
        Ok(Self { seed, name, skin, emote, ticks: main.start..main.start + length })
    }

    /// skinview3d bends nothing.
    fn figure(&self, tick: f32) -> Figure {
        let mut pose = self.emote.sample(tick.into());
        Part::ALL.into_iter().for_each(|part| pose[(part, Channel::Bend)] = 0.0);
        Figure::new(&pose)
    }

    fn description(&self) -> Value {
        let between = |what, low: f32, high: f32| low + (high - low) * random(self.seed, what);
        let points = || self.ticks.clone().flat_map(|tick| self.figure(tick as f32).landmarks(false));
        let (low, high) = points().fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let (target, fov) = (low.midpoint(high), between("fov", 30.0, 60.0));
        let radius = points().map(|point| point.distance(target)).fold(0.0, f32::max) * between("room", 1.15, 1.5);
        let orbit = if random(self.seed, "orbit") < 0.2 { 0.02 } else { 0.0 };
        let frame = |frame: usize| {
            let ticks = frame as f32 * 20.0 / FRAME_RATE;
            let eye =
                Vec3::Z.rotate_x(-between("tilt", -0.05, 0.5)).rotate_y(between("heading", -1.1, 1.1) + orbit * ticks);
            let figure = self.figure(self.ticks.start as f32 + ticks);
            // The viewer has the torso by its middle, and its boxes the other way up.
            let boxes = Part::BOXES.map(|part| {
                let own = if part == Part::Torso { 6.0 * Vec3::Y } else { Vec3::ZERO };
                json!([figure.point(part, false, own), figure[part].rotation * Quat::from_rotation_x(PI)])
            });
            json!({"eye": target + eye * radius / (fov.to_radians() / 2.0).sin(), "boxes": boxes})
        };
        let top = ["red", "green", "blue"].map(|what| between(what, 40.0, 250.0).round());
        let bottom = top.map(|value| (value * if random(self.seed, "graded") < 0.5 { 0.65 } else { 1.0 }).round());
        let size = [[480, 480], [640, 480], [360, 480], [854, 480]][between("size", 0.0, 4.0) as usize];
        json!({
            "skin": format!("data:image/png;base64,{}", BASE64_STANDARD.encode(encode_png(self.skin.image()))),
            "slim": self.skin.is_slim(), "size": size, "fov": fov, "target": target,
            "colours": [top, bottom], "shadow": random(self.seed, "shadow") < 0.6,
            "frames": (0..(self.ticks.len() as f32 * FRAME_RATE / 20.0) as usize).map(frame).collect::<Vec<_>>(),
        })
    }

    fn film(&self, video: &Path) -> Result<()> {
        let modules = provision::node_modules(&xtask::paths::repo().join("rust/webcapture/tests/page/package.json"))?;
        let viewer = std::fs::read_to_string(modules.join("skinview3d/bundles/skinview3d.bundle.js"))?;
        let (scratch, ours) = (tempfile::tempdir()?, include_str!("footage.js"));
        let page = scratch.path().join("page.html");
        std::fs::write(
            &page,
            format!("<meta charset=utf-8><script>{viewer}\nconst shoots = [{}];\n{ours}</script>", self.description()),
        )?;
        // The page is ours, and needs no network.
        let flags =
            "--headless --no-sandbox --use-angle=swiftshader --enable-unsafe-swiftshader --virtual-time-budget=60000";
        let mut browser = Command::new(provision::chromium()?.unwrap_or("chromium".into()));
        browser.args(flags.split(' ')).args(["--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom"]);
        let shown = browser.arg(format!("--user-data-dir={}", scratch.path().display())).arg(page).output()?.stdout;

        let mut encoder = Command::new(provision::program("ffmpeg", "ffmpeg")?);
        encoder.args(format!("-v error -r {FRAME_RATE} -f image2pipe -i - -c:v libx264 -pix_fmt yuv420p").split(' '));
        let mut encoder = encoder.arg(video).stdin(Stdio::piped()).spawn()?;
        let mut input = encoder.stdin.take().context("it is piped")?;
        for png in String::from_utf8(shown)?.lines().filter_map(|line| line.strip_prefix("data:image/png;base64,")) {
            input.write_all(&BASE64_STANDARD.decode(png)?)?;
        }
        drop(input);
        ensure!(encoder.wait()?.success(), "ffmpeg failed");
        Ok(())
    }
}

/// A walk, a run or a wave, of 0.6 to 2 seconds.
fn swing(seed: u64) -> Emote {
    let between = |what, low: f32, high: f32| low + (high - low) * random(seed, what);
    let (period, waves) = (between("period", 12.0, 41.0) as usize, random(seed, "waves") < 0.3);
    let pose = |tick: usize| {
        let (mut pose, (sine, cosine)) = (Pose::default(), (TAU * tick as f32 / period as f32).sin_cos());
        let stride = between("stride", 0.1, 1.3);
        for (arm, leg, side) in [(Part::RightArm, Part::RightLeg, 1.0), (Part::LeftArm, Part::LeftLeg, -1.0)] {
            (pose[(leg, Channel::Pitch)], pose[(arm, Channel::Pitch)]) = (side * stride * sine, -side * stride * sine);
            pose[(arm, Channel::Roll)] = side * (between("spread", 0.05, 0.35) + 0.04 * cosine);
        }
        if waves {
            (pose[(Part::LeftArm, Channel::Pitch)], pose[(Part::LeftArm, Channel::Roll)]) = (-2.8, 0.4 + 0.4 * sine);
        }
        (pose[(Part::Head, Channel::Yaw)], pose[(Part::Head, Channel::Pitch)]) =
            (between("look", 0.0, 0.4) * cosine, 0.1 * sine);
        pose[(Part::Body, Channel::Y)] = between("bob", -0.06, 0.06).max(0.0) * sine * sine;
        pose
    };
    Emote::through(&(0..period).map(pose).collect::<Vec<_>>(), Some(Lead(0)))
}
