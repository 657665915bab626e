use std::ops::Range;

use glam::Vec3;
use godot::classes::DisplayServer;
use godot::prelude::*;
use understudy_emote::{Camera, Recorder, Skin, limits};

use super::request::{on_disk, skin_choice};
use super::studio::Studio;
use crate::editor::options::Options;

/// Pixels along a side of a frame.
const SIZE: u32 = 320;

/// Records a scene's animation as a capture for [EmoteFitter]: ten fixed cameras, a transparent background, and one
/// frame for each 50 ms tick. It must be in the tree, and needs a window. It is not in exported games.
#[derive(GodotClass)]
#[class(base = Node, tool, init)]
pub(super) struct EmoteRecorder {
    base: Base<Node>,
    take: Option<Take>,
}

struct Take {
    studio: Studio,
    recorder: Recorder,
    ticks: Range<usize>,
    /// The tick that the scene is posed at.
    tick: usize,
}

#[godot_api]
impl EmoteRecorder {
    /// Emitted after each tick, with how much is done, from 0 to 1.
    #[signal]
    fn progress(fraction: f32);

    /// Emitted once for each [method record], with what went wrong, or an empty text.
    #[signal]
    fn finished(error: GString);

    /// Starts to record into `folder`, which must be new or empty. The capture appears whole, or not at all.
    ///
    /// The options: `animation`, a name in one of the scene's players; without it, the first there is, or else a
    /// [BlockFigure]'s emote. `skin`, a PNG, `builtin` or a Minecraft username, to store with the frames; without it,
    /// what the scene's [BlockFigure] wears.
    #[func]
    pub(super) fn record(&mut self, scene: Option<Gd<PackedScene>>, folder: GString, options: VarDictionary) {
        self.cancel();
        match self.begin(scene, &folder.to_string(), &options) {
            Ok(take) => self.take = Some(take),
            Err(cause) => self.finish(&cause),
        }
    }

    /// Stops recording, and leaves no files.
    #[func]
    pub(super) fn cancel(&mut self) {
        if let Some(mut take) = self.take.take() {
            take.studio.root.queue_free();
            self.finish("it was cancelled");
        }
    }

    /// Whether a recording is under way.
    #[func]
    pub(super) fn is_running(&self) -> bool {
        self.take.is_some()
    }
}

impl EmoteRecorder {
    fn begin(&mut self, scene: Option<Gd<PackedScene>>, folder: &str, options: &VarDictionary) -> Result<Take, String> {
        if !self.base().is_inside_tree() || DisplayServer::singleton().get_name() == "headless" {
            return Err("recording needs a window. Add the recorder to the tree, and run without --headless".into());
        }
        let options = Options::new(options, &["animation", "skin"])?;
        let skin = options.text("skin")?.map(|text| Skin::choose(&skin_choice(text))).transpose();
        let (skin, scene) = (skin.map_err(|error| error.to_string())?, scene.ok_or("there is no scene to record")?);
        let mut studio = Studio::new(&scene, options.text("animation")?.as_deref(), &mut self.base_mut())?;
        let ticks = studio.ticks();
        let recorder = frame(&mut studio, ticks.clone()).and_then(|cameras| {
            let skin = skin.or_else(|| studio.skin()).unwrap_or_else(Skin::builtin);
            Recorder::new(&on_disk(folder), [SIZE; 2], &cameras, &skin).map_err(|error| error.to_string())
        });
        let recorder = recorder.inspect_err(|_| studio.root.queue_free())?;
        studio.pose(ticks.start);
        Ok(Take { studio, recorder, tick: ticks.start, ticks })
    }

    /// Deferred, so that a caller of `record` can await it even when that fails at once.
    fn finish(&mut self, error: &str) {
        self.base_mut().call_deferred("emit_signal", vslice!["finished", error]);
    }
}

/// Puts the cameras round all that the scene does.
fn frame(studio: &mut Studio, ticks: Range<usize>) -> Result<[Camera; 10], String> {
    if ticks.len() > limits::MEASURED_TICKS {
        return Err(format!(
            "the animation needs {} ticks, and the limit is {}. Shorten it",
            ticks.len(),
            limits::MEASURED_TICKS
        ));
    }
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    for tick in ticks {
        studio.pose(tick);
        (low, high) = studio.extremes().into_iter().fold((low, high), |(low, high), at| (low.min(at), high.max(at)));
    }
    let radius = Some(low.distance(high) / 2.0).filter(|radius| radius.is_normal());
    let cameras = Camera::ring(low.midpoint(high), radius.ok_or("the scene shows nothing. Give it a visible mesh")?);
    studio.set_cameras(&cameras, SIZE);
    Ok(cameras)
}

#[godot_api]
impl INode for EmoteRecorder {
    fn process(&mut self, _delta: f64) {
        let Some(mut take) = self.take.take() else { return };
        let frames = take.studio.shoot().ok_or_else(|| "the engine gave no picture".to_owned());
        let added = frames.and_then(|frames| take.recorder.add_tick(&frames).map_err(|error| error.to_string()));
        take.tick += 1;
        if added.is_ok() && take.tick < take.ticks.end {
            take.studio.pose(take.tick);
            let done = (take.tick - take.ticks.start) as f32 / take.ticks.len() as f32;
            self.take = Some(take);
            return self.signals().progress().emit(done);
        }
        take.studio.root.queue_free();
        let outcome = added.and_then(|()| take.recorder.finish().map_err(|error| error.to_string()));
        self.finish(&outcome.err().unwrap_or_default());
    }
}
