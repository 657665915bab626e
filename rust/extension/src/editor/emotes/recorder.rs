use std::ops::Range;

use glam::Vec3;
use godot::prelude::*;
use understudy_emote::{Camera, Output, Recorder, limits};
use understudy_figure::Skin;

use super::error::Error;
use super::recorded_scene::RecordedScene;
use super::script_options::{choose_skin, on_disk};
use crate::editor::options::Options;

/// Pixels along a side of a frame.
const SIZE: u32 = 320;

/// Records a scene's animation as a capture for [EmoteFitter]: ten fixed cameras, a transparent background, and one
/// frame for each 50 ms tick. It must be in the tree, and needs a window. It is not in exported games.
#[derive(GodotClass)]
#[class(base = Node, tool, init)]
pub(super) struct EmoteRecorder {
    base: Base<Node>,
    recording: Option<Recording>,
}

struct Recording {
    scene: RecordedScene,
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
            Ok(recording) => self.recording = Some(recording),
            Err(error) => self.finish(Some(error)),
        }
    }

    /// Stops recording, and leaves no files.
    #[func]
    pub(super) fn cancel(&mut self) {
        if let Some(mut recording) = self.recording.take() {
            recording.scene.root.queue_free();
            self.finish(Some(understudy_emote::Error::Cancelled.into()));
        }
    }

    /// Whether a recording is under way.
    #[func]
    pub(super) fn is_running(&self) -> bool {
        self.recording.is_some()
    }
}

impl EmoteRecorder {
    fn begin(
        &mut self,
        scene: Option<Gd<PackedScene>>,
        folder: &str,
        options: &VarDictionary,
    ) -> Result<Recording, Error> {
        if !self.base().is_inside_tree() || crate::editor::is_headless() {
            return Err(Error::NoWindow);
        }
        let options = Options::new(options, &["animation", "skin"])?;
        let skin = options.text("skin")?.map(|text| choose_skin(&text).load()).transpose()?;
        let scene = scene.ok_or(Error::NoScene)?;
        let mut scene = RecordedScene::new(&scene, options.text("animation")?.as_deref(), &mut self.base_mut())?;
        let ticks = scene.ticks();
        let recorder = place_cameras(&mut scene, ticks.clone()).and_then(|cameras| {
            let skin = skin.or_else(|| scene.skin()).unwrap_or_else(Skin::builtin);
            Ok(Recorder::new(&Output::new(on_disk(folder)), [SIZE; 2], &cameras, &skin)?)
        });
        let recorder = recorder.inspect_err(|_| scene.root.queue_free())?;
        scene.pose(ticks.start);
        Ok(Recording { scene, recorder, tick: ticks.start, ticks })
    }

    /// Deferred, so that a caller of `record` can await it even when that fails at once.
    fn finish(&mut self, error: Option<Error>) {
        let error = error.map(|error| error.to_string()).unwrap_or_default();
        self.base_mut().call_deferred("emit_signal", vslice!["finished", error]);
    }
}

/// Puts the cameras round all that the scene does.
fn place_cameras(scene: &mut RecordedScene, ticks: Range<usize>) -> Result<[Camera; 10], Error> {
    if ticks.len() > limits::MEASURED_TICKS {
        return Err(Error::TooLong(ticks.len()));
    }
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    for tick in ticks {
        scene.pose(tick);
        (low, high) = scene.extremes().into_iter().fold((low, high), |(low, high), at| (low.min(at), high.max(at)));
    }
    let radius = Some(low.distance(high) / 2.0).filter(|radius| radius.is_normal());
    let cameras = Camera::ring(low.midpoint(high), radius.ok_or(Error::NothingVisible)?);
    scene.set_cameras(&cameras, SIZE);
    Ok(cameras)
}

#[godot_api]
impl INode for EmoteRecorder {
    fn process(&mut self, _delta: f64) {
        let Some(mut recording) = self.recording.take() else { return };
        let frames = recording.scene.render_frames().ok_or(Error::NoPicture);
        let added = frames.and_then(|frames| Ok(recording.recorder.add_tick(&frames)?));
        recording.tick += 1;
        if added.is_ok() && recording.tick < recording.ticks.end {
            recording.scene.pose(recording.tick);
            let done = (recording.tick - recording.ticks.start) as f32 / recording.ticks.len() as f32;
            self.recording = Some(recording);
            return self.signals().progress().emit(done);
        }
        recording.scene.root.queue_free();
        let outcome = added.and_then(|()| Ok(recording.recorder.finish()?));
        self.finish(outcome.err());
    }
}
