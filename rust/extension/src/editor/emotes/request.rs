//! One fit, as plain data that any thread can work on.

use std::path::PathBuf;

use godot::prelude::*;
use understudy_emote::{
    Capture, Error, FinishOptions, Finished, MeasureOptions, Measurement, Skin, finish, measure, refit,
};

use crate::editor::options::Options;
use crate::engine::files;

pub(super) struct Request {
    capture: PathBuf,
    skin: Option<String>,
    rig: PathBuf,
    out: Option<PathBuf>,
    refit: Option<usize>,
    measuring: MeasureOptions,
    finishing: FinishOptions,
}

pub(super) struct Fitting {
    pub capture: Capture,
    pub skin: Skin,
    pub measurement: Measurement,
    pub finished: Finished,
    pub warnings: Vec<String>,
}

pub(super) fn on_disk(path: &str) -> PathBuf {
    files::on_disk(&files::normalize(path))
}

/// A skin's choice as [`Skin::choose`] takes it. Only a path has a dot.
pub(super) fn skin_choice(text: String) -> String {
    if text.contains('.') { on_disk(&text).to_string_lossy().into() } else { text }
}

impl Request {
    pub(super) fn parse(capture: &str, given: &VarDictionary) -> Result<Self, String> {
        let known =
            ["out", "title", "author", "symmetric", "loop", "tolerance", "skin", "ticks", "seed", "rig", "refit"];
        let (options, capture) = (Options::new(given, &known)?, on_disk(capture));
        let (mut measuring, mut finishing) = (MeasureOptions::default(), FinishOptions::default());
        measuring.ticks = options.get::<Vector2i>("ticks")?.map(|it| it.x.max(0) as usize..it.y.max(0) as usize);
        measuring.seed = options.get::<u32>("seed")?.unwrap_or(0).into();
        let folder_name = capture.file_name().unwrap_or_default().to_string_lossy();
        finishing.title = options.text("title")?.unwrap_or_else(|| folder_name.into());
        finishing.author = options.text("author")?.unwrap_or_default();
        finishing.symmetric = options.get("symmetric")?.unwrap_or(false);
        finishing.is_loop = options.get("loop")?;
        finishing.tolerance = options.get("tolerance")?.filter(|it: &f32| it.is_finite()).unwrap_or(1.0);
        Ok(Self {
            skin: options.text("skin")?.map(skin_choice),
            rig: options.text("rig")?.map_or_else(|| capture.join("rig.json"), |path| on_disk(&path)),
            out: options.text("out")?.as_deref().map(on_disk),
            refit: options.get::<u32>("refit")?.map(|tick| tick as usize),
            capture,
            measuring,
            finishing,
        })
    }

    /// `attempt` makes each refit search differently.
    pub(super) fn run(&self, attempt: u64, progress: &(dyn Fn(f32) -> bool + Sync)) -> Result<Fitting, Error> {
        let capture = Capture::open(&self.capture)?;
        let skin = self.skin.as_deref().map_or_else(|| capture.skin(), Skin::choose)?;
        // Without a range, a script wants all ticks, and not whichever were measured last.
        let stored = Measurement::read_current(&self.rig, &capture, &skin, &self.measuring)?
            .filter(|stored| stored.asked_ticks == self.measuring.ticks);
        let mut measurement = stored.clone().map_or_else(|| measure(&capture, &skin, &self.measuring, progress), Ok)?;
        if let Some(tick) = self.refit {
            refit(&capture, &skin, &mut measurement, tick, attempt)?;
        }
        if !progress(1.0) {
            return Err(Error::Cancelled);
        }
        let unkept = (stored.as_ref() != Some(&measurement)).then(|| measurement.write(&self.rig).err()).flatten();
        let finished = finish(&measurement, &self.finishing);
        self.out.as_deref().map_or(Ok(()), |out| finished.write(out))?;
        let warnings = measurement.complaint().into_iter().chain(unkept.map(|error| error.to_string())).collect();
        Ok(Fitting { capture, skin, measurement, finished, warnings })
    }

    pub(super) fn finishing(&self) -> &FinishOptions {
        &self.finishing
    }
}
