//! Writing a capture.

use std::path::{Path, PathBuf};

use image::RgbaImage;
use rayon::prelude::*;
use tempfile::TempDir;

use super::{Capture, View, views};
use crate::{Camera, Error, Skin};

/// A capture under way. It is drafted beside its folder, and appears whole when it is finished or not at all.
pub struct Recorder {
    draft: TempDir,
    folder: PathBuf,
    capture: Capture,
}

impl Recorder {
    /// `folder` must be new or empty.
    pub fn new(folder: &Path, size: [u32; 2], cameras: &[Camera], skin: &Skin) -> Result<Self, Error> {
        Self::check_folder(folder)?;
        let unwritable = |error| Error::unwritable(folder, error);
        let folder = std::path::absolute(folder).map_err(unwritable)?;
        let parent = folder.parent().unwrap_or(&folder);
        std::fs::create_dir_all(parent).map_err(unwritable)?;
        let draft = TempDir::new_in(parent).map_err(unwritable)?;
        let views: Vec<View> =
            cameras.iter().enumerate().map(|(index, &camera)| View { name: format!("v{index}"), camera }).collect();
        let capture = Capture { folder: draft.path().join("capture"), size, views, tick_count: 0 };
        crate::error::write(
            &capture.folder.join("views.json"),
            &views::to_json(size, &capture.views).map_err(|cause| Error::file(&folder, cause))?,
        )?;
        // In a Godot project, the frames would otherwise each be imported as a texture.
        crate::error::write(&capture.folder.join(".gdignore"), b"")?;
        save_png(skin.image(), &capture.folder.join("skin.png"))?;
        Ok(Self { draft, folder, capture })
    }

    /// Lets a recorder that is slow to start fail first.
    pub fn check_folder(folder: &Path) -> Result<(), Error> {
        let is_free = !folder.exists() || folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        if is_free {
            Ok(())
        } else {
            Err(Error::file(folder, "it is not an empty folder. Choose a new one for the capture"))
        }
    }

    /// One frame for each camera.
    pub fn add_tick(&mut self, frames: &[RgbaImage]) -> Result<(), Error> {
        let capture = &self.capture;
        frames
            .par_iter()
            .take(capture.views.len())
            .enumerate()
            .try_for_each(|(view, frame)| save_png(frame, &capture.frame_path(view, capture.tick_count)))?;
        self.capture.tick_count += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<Capture, Error> {
        Self::check_folder(&self.folder)?;
        // Windows does not rename onto a folder, even an empty one.
        std::fs::remove_dir(&self.folder).ok();
        std::fs::rename(&self.capture.folder, &self.folder).map_err(|error| Error::unwritable(&self.folder, error))?;
        drop(self.draft);
        Capture::open(&self.folder)
    }
}

pub fn encode_png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).expect("our pictures have a size, and memory takes any write");
    bytes.into_inner()
}

pub fn save_png(image: &RgbaImage, path: &Path) -> Result<(), Error> {
    crate::error::write(path, &encode_png(image))
}
