//! A capture: a folder of frames from fixed cameras, or footage.

mod recorder;
mod views;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::RgbaImage;
use understudy_figure::Skin;
use xxhash_rust::xxh3::Xxh3;

pub use self::recorder::Recorder;
pub use self::views::View;
use crate::footage::Footage;
use crate::{Error, FileProblem, Output, disk, limits};

const VIEWS_FILE: &str = "views.json";
const SKIN_FILE: &str = "skin.png";

/// A capture whose frames are all there. They are read as they are asked for.
#[derive(Clone, Debug)]
pub struct Capture {
    /// Or the file, for a GIF or a video.
    folder: PathBuf,
    size: [u32; 2],
    views: Vec<View>,
    tick_count: usize,
    /// See [`Output`].
    stamp: Option<String>,
    footage: Option<Arc<Footage>>,
}

impl Capture {
    /// Whether the cameras of what is at `path` are known. Anything else is footage.
    pub fn has_views(path: &Path) -> bool {
        path.join(VIEWS_FILE).exists()
    }

    /// Finds the figure in every frame, which takes seconds. `frame_rate` is that of a folder of pictures, and `goes_on`
    /// cancels by returning false.
    pub fn open_any(path: &Path, frame_rate: f32, goes_on: &(dyn Fn() -> bool + Sync)) -> Result<Self, Error> {
        if Self::has_views(path) {
            return Self::open(path);
        } else if !path.exists() {
            return Err(Error::file(path, FileProblem::NoCapture));
        }
        let footage = Footage::read(path, frame_rate, goes_on)?;
        let views = vec![View { name: "camera".into(), camera: footage.camera(footage.whole_size.y as f32) }];
        let (size, tick_count) = (footage.size.into(), footage.tick_count());
        Ok(Self { folder: path.into(), size, views, tick_count, stamp: None, footage: Some(footage.into()) })
    }

    /// One that [has views](Self::has_views).
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let (size, views, stamp) = views::read(&folder.join(VIEWS_FILE))?;
        let mut capture = Self { folder: folder.into(), size, views, tick_count: 0, stamp, footage: None };
        let ticks: Vec<Vec<usize>> = capture.views.iter().map(|view| ticks_in(&folder.join(&view.name))).collect();
        capture.tick_count = ticks.iter().flatten().max().map_or(1, |last| last.saturating_add(1));
        if capture.tick_count > limits::TICKS {
            return Err(Error::file(folder, FileProblem::TickCount(capture.tick_count)));
        }
        for (view, ticks) in ticks.iter().enumerate() {
            if let Some(tick) = (0..capture.tick_count).find(|&tick| ticks.get(tick) != Some(&tick)) {
                return Err(Error::file(&capture.frame_path(view, tick), FileProblem::NoFrame));
            }
        }
        Ok(capture)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn footage(&self) -> Option<&Footage> {
        self.footage.as_deref()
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

    pub(crate) fn view(&self, view: usize) -> Result<&View, Error> {
        let count = self.views.len();
        self.views.get(view).ok_or_else(|| Error::file(&self.folder, FileProblem::NoSuchView { view, count }))
    }

    /// The skin that was saved with the frames.
    pub fn skin(&self) -> Result<Skin, Error> {
        let path = self.folder.join(SKIN_FILE);
        if path.exists() { disk::read_skin(&path) } else { Err(Error::file(&path, FileProblem::NoSkin)) }
    }

    /// As [`Self::skin`], but footage may have none.
    pub(crate) fn skin_if_known(&self) -> Result<Option<Skin>, Error> {
        let is_known = self.footage.is_none() || self.folder.join(SKIN_FILE).exists();
        is_known.then(|| self.skin()).transpose()
    }

    pub fn frame(&self, view: usize, tick: usize) -> Result<RgbaImage, Error> {
        self.view(view)?;
        if let Some(footage) = &self.footage {
            return Ok(footage.frame(tick));
        }
        let path = self.frame_path(view, tick);
        let frame = disk::read_picture(&path)?;
        let found: [u32; 2] = frame.dimensions().into();
        if found != self.size {
            return Err(Error::file(&path, FileProblem::WrongFrameSize { found, wanted: self.size }));
        }
        if frame.pixels().all(|pixel| pixel[3] >= 128) {
            return Err(Error::file(&path, FileProblem::OpaqueFrame));
        }
        Ok(frame)
    }

    /// For a file that is made from this capture. It may lie in the capture's folder, but not replace a part of it.
    pub fn output(&self, path: PathBuf) -> Output {
        let parts = self.views.iter().map(|view| view.name.as_str()).chain([VIEWS_FILE, SKIN_FILE]);
        let file = self.folder.is_file().then(|| self.folder.clone());
        Output {
            inputs: parts.map(|name| self.folder.join(name)).chain(file).collect(),
            ..Output::made_from(&self.folder, path)
        }
    }

    /// Changes whenever the cameras, a frame or the skin do.
    pub fn fingerprint(&self, skin: Option<&Skin>) -> Result<String, Error> {
        let mut hash = Xxh3::new();
        skin.inspect(|skin| hash.update(skin.image()));
        hash.update(format!("{:?}", (&self.views, self.size, skin.is_some_and(Skin::is_slim))).as_bytes());
        if let Some(footage) = &self.footage {
            (0..self.tick_count).for_each(|tick| hash.update(&footage.frame(tick)));
            return Ok(format!("{:016x}", hash.digest()));
        }
        for path in
            (0..self.views.len()).flat_map(|view| (0..self.tick_count).map(move |tick| self.frame_path(view, tick)))
        {
            hash.update(&disk::read(&path)?);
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
