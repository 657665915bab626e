//! From what a script or the dock gives to what the fitter takes.

use std::path::{Path, PathBuf};

use godot::prelude::*;
use understudy_emote::{FinishOptions, FitRequest, SkinChoice};

use super::error::Error;
use crate::editor::options::Options;
use crate::engine::files;

const KNOWN: &[&str] = &[
    "out",
    "force",
    "title",
    "author",
    "symmetric",
    "loop",
    "tolerance",
    "skin",
    "ticks",
    "seed",
    "rig",
    "refit",
    "fps",
];

pub(super) const TO_THE_END: i32 = -1;

pub(super) struct FitOptions {
    pub request: FitRequest,
    pub out: Option<PathBuf>,
    pub force: bool,
}

impl FitOptions {
    /// `attempt` makes each refit search differently.
    pub(super) fn parse(capture: &str, given: &VarDictionary, attempt: u64) -> Result<Self, Error> {
        let (options, mut request) = (Options::new(given, KNOWN)?, FitRequest::new(on_disk(capture)));
        request.skin = options.text("skin")?.as_deref().map(choose_skin);
        request.rig_file = options.text("rig")?.map_or(request.rig_file, |path| on_disk(&path));
        request.refit = options.get::<u32>("refit")?.map(|tick| (tick as usize, attempt));
        request.measuring.ticks = options
            .get::<Vector2i>("ticks")?
            .map(|it| it.x.max(0) as usize..if it.y == TO_THE_END { usize::MAX } else { it.y.max(0) as usize });
        request.frame_rate =
            options.get("fps")?.filter(|it: &f32| (1.0..=1000.0).contains(it)).unwrap_or(request.frame_rate);
        request.measuring.seed = options.get::<u32>("seed")?.unwrap_or(0).into();
        request.finishing = finishing(&request.capture, given)?;
        let out = options.text("out")?.as_deref().map(on_disk);
        Ok(Self { request, out, force: options.get("force")?.unwrap_or(false) })
    }
}

/// The options that need no measuring. Without a title, the emote is named after the `file`.
pub(super) fn finishing(file: &Path, given: &VarDictionary) -> Result<FinishOptions, Error> {
    let (options, mut finishing) = (Options::new(given, KNOWN)?, FinishOptions::default());
    let name = if file.is_dir() { file.file_name() } else { file.file_stem() }.unwrap_or_default().to_string_lossy();
    finishing.title =
        options.text("title")?.unwrap_or_else(|| name.trim_end_matches(".emote").trim_end_matches(".animation").into());
    finishing.author = options.text("author")?.unwrap_or_default();
    finishing.symmetric = options.get("symmetric")?.unwrap_or(false);
    finishing.is_loop = options.get("loop")?;
    finishing.tolerance = options.get("tolerance")?.filter(|it: &f32| it.is_finite()).unwrap_or(1.0);
    Ok(finishing)
}

pub(super) fn on_disk(path: &str) -> PathBuf {
    files::on_disk(&files::normalize(path))
}

/// Says so in the log if loading the skin will send a name to Mojang.
pub(super) fn choose_skin(text: &str) -> SkinChoice {
    fetch_notice(text).inspect(|notice| godot_print!("Understudy: {notice}"));
    SkinChoice::parse(text, on_disk)
}

pub(super) fn fetch_notice(skin: &str) -> Option<String> {
    let choice = SkinChoice::parse(skin, on_disk);
    let name = choice.player_to_fetch()?;
    Some(format!("No file is called {name}, so that player's skin is being fetched from Mojang."))
}
