//! A capture: a folder of frames from fixed cameras.

mod recorder;
mod views;

use std::path::{Path, PathBuf};

use image::RgbaImage;
use xxhash_rust::xxh3::Xxh3;

pub use self::recorder::{Recorder, encode_png, save_png};
use crate::skin::read_png;
use crate::{Camera, Error, Skin, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The folder that has its frames.
    pub name: String,
    pub camera: Camera,
}

/// A capture whose frames are all there. They are read as they are asked for.
#[derive(Clone, Debug)]
pub struct Capture {
    folder: PathBuf,
    size: [u32; 2],
    views: Vec<View>,
    tick_count: usize,
}

impl Capture {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (size, views) = views::read(&folder.join("views.json"))?;
        let mut capture = Self { folder: folder.into(), size, views, tick_count: 0 };
        let ticks: Vec<Vec<usize>> = capture.views.iter().map(|view| ticks_in(&folder.join(&view.name))).collect();
        capture.tick_count = ticks.iter().flatten().max().map_or(1, |last| last.saturating_add(1));
        if capture.tick_count > limits::TICKS {
            return Err(Error::file(
                folder,
                format!("it has more than {} ticks. Capture a shorter stretch", limits::TICKS),
            ));
        }
        for (view, ticks) in ticks.iter().enumerate() {
            if let Some(tick) = (0..capture.tick_count).find(|&tick| ticks.get(tick) != Some(&tick)) {
                let cause =
                    "this frame is missing. Each view needs one for every tick, numbered from 0 without padding";
                return Err(Error::file(&capture.frame_path(view, tick), cause));
            }
        }
        Ok(capture)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Width and height of every frame.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn views(&self) -> &[View] {
        &self.views
    }

    pub fn tick_count(&self) -> usize {
        self.tick_count
    }

    /// The skin that was saved with the frames.
    pub fn skin(&self) -> Result<Skin, Error> {
        let path = self.folder.join("skin.png");
        if path.exists() {
            Skin::read(&path)
        } else {
            Err(Error::file(&path, "it is missing. Put the figure's skin there, or choose one"))
        }
    }

    pub fn frame(&self, view: usize, tick: usize) -> Result<RgbaImage, Error> {
        if view >= self.views.len() {
            return Err(Error::file(
                &self.folder,
                format!("it has no view {view}. Choose one below {}", self.views.len()),
            ));
        }
        let path = self.frame_path(view, tick);
        let frame = read_png(&path)?;
        let ((width, height), [wanted_width, wanted_height]) = (frame.dimensions(), self.size);
        if [width, height] != self.size {
            let cause = format!(
                "it is {width}×{height}, and views.json says {wanted_width}×{wanted_height}. Render it again at that size"
            );
            return Err(Error::file(&path, cause));
        }
        if frame.pixels().all(|pixel| pixel[3] >= 128) {
            return Err(Error::file(&path, "its background is opaque. Render it with a transparent one"));
        }
        Ok(frame)
    }

    /// Changes whenever the cameras, a frame or the skin do.
    pub fn fingerprint(&self, skin: &Skin) -> Result<String, Error> {
        let mut hash = Xxh3::new();
        hash.update(skin.image());
        hash.update(format!("{:?}", (&self.views, self.size, skin.is_slim())).as_bytes());
        for path in
            (0..self.views.len()).flat_map(|view| (0..self.tick_count).map(move |tick| self.frame_path(view, tick)))
        {
            hash.update(
                &understudy_files::read_limited(&path, limits::FILE_SIZE).map_err(|error| Error::file(&path, error))?,
            );
        }
        Ok(format!("{:016x}", hash.digest()))
    }

    pub(crate) fn frame_path(&self, view: usize, tick: usize) -> PathBuf {
        self.folder.join(&self.views[view].name).join(format!("{tick}.png"))
    }
}

/// Sorted.
fn ticks_in(folder: &Path) -> Vec<usize> {
    let names = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let mut ticks: Vec<usize> = names
        .filter_map(|name| name.strip_suffix(".png")?.parse().ok().filter(|tick| name == format!("{tick}.png")))
        .collect();
    ticks.sort_unstable();
    ticks
}
