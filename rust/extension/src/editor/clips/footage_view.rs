//! The video that a clip was made from, beside its preview.

use std::path::{Path, PathBuf};

use godot::classes::image::Format;
use godot::classes::texture_rect::{ExpandMode, StretchMode};
use godot::classes::{Image, ImageTexture, TextureRect};
use godot::prelude::*;
use understudy_formats::Filming;
use understudy_video::{Frames, Picture};

use crate::editor::background::Background;
use crate::editor::ui::{large, named};
use crate::engine::files::Stamp;

/// Pixels along the longer side, and the most frames that are held. A long video shows only some of its own.
const SIZE: usize = 320;
const MOST_FRAMES: f64 = 600.0;

pub(super) struct FootageView {
    pub root: Gd<TextureRect>,
    /// The landmarks file that it is for.
    file: Option<(PathBuf, Stamp)>,
    loading: Option<Background<Option<Film>>>,
    film: Option<Film>,
    shown: Option<usize>,
}

/// From the start of the take.
struct Film {
    pictures: Vec<Picture>,
    rate: f64,
}

impl Film {
    /// None unless our tracker made the `landmarks`, and their video and ffmpeg are at hand.
    fn read(landmarks: &Path, goes_on: &dyn Fn(f32) -> bool) -> Option<Self> {
        let filming = Filming::in_file(landmarks)?;
        let (frames, shot) = (
            Frames::open(&landmarks.with_file_name(Path::new(&filming.name).file_name()?), SIZE).ok()?,
            filming.shot(),
        );
        let (every, rate) = ((shot.len() as f64 / MOST_FRAMES).ceil().max(1.0), frames.rate);
        let pictures =
            frames.map_while(|picture| picture.ok().filter(|_| goes_on(0.0))).skip(shot.start).take(shot.len());
        Some(Self { pictures: pictures.step_by(every as usize).collect(), rate: rate / every })
    }
}

impl FootageView {
    pub(super) fn new() -> Self {
        let mut root = large(named("Video", "", TextureRect::new_alloc()));
        root.set_expand_mode(ExpandMode::IGNORE_SIZE);
        root.set_stretch_mode(StretchMode::KEEP_ASPECT_CENTERED);
        root.set_stretch_ratio(0.5);
        root.hide();
        Self { root, file: None, loading: None, film: None, shown: None }
    }

    /// `seconds` are in the take of that `file`, which may be of any kind.
    pub(super) fn show(&mut self, file: Option<(&Path, &Stamp)>, seconds: f32) {
        if self.file.as_ref().map(|(path, stamp)| (path.as_path(), stamp)) != file {
            self.file = file.map(|(path, stamp)| (path.into(), *stamp));
            let is_landmarks = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "json");
            let landmarks = file.map(|(path, _)| path.to_owned()).filter(is_landmarks);
            (self.film, self.shown) = (None, None);
            self.loading = landmarks.map(|path| Background::spawn(move |goes_on| Film::read(&path, goes_on)));
        }
        if let Some(film) = self.loading.as_mut().and_then(Background::poll) {
            (self.film, self.loading) = (film.ok().flatten().filter(|film| !film.pictures.is_empty()), None);
        }
        self.root.set_visible(self.film.is_some());
        let Some(Film { pictures, rate }) = &self.film else { return };
        let frame = ((f64::from(seconds) * rate).round() as usize).min(pictures.len() - 1);
        if self.shown.replace(frame) != Some(frame) {
            let Picture { width, height, pixels } = &pictures[frame];
            let image =
                Image::create_from_data(*width as i32, *height as i32, false, Format::RGB8, &pixels.as_slice().into());
            self.root.set_texture(image.and_then(|image| ImageTexture::create_from_image(&image)).as_ref());
        }
    }
}
