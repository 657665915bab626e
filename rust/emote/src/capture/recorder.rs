//! Writing a capture.

use std::fs;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use rayon::prelude::*;
use tempfile::TempDir;
use understudy_figure::Skin;

use super::{Capture, SKIN_FILE, VIEWS_FILE, View, ticks_in, views};
use crate::{Camera, Error, FileProblem, Output, disk, save_png};

/// In a Godot project, the frames would otherwise each be imported as a texture.
const IGNORE_FILE: &str = ".gdignore";

/// A capture under way. It is drafted beside its folder, which is left alone until it is finished.
pub struct Recorder {
    output: Output,
    draft: Capture,
    _scratch: TempDir,
}

impl Recorder {
    pub fn new(output: &Output, size: [u32; 2], cameras: &[Camera], skin: &Skin) -> Result<Self, Error> {
        Self::check_folder(output)?;
        let unwritable = |error| Error::unwritable(&output.path, error);
        let folder = output.path.canonicalize().or_else(|_| std::path::absolute(&output.path)).map_err(unwritable)?;
        let parent = folder.parent().unwrap_or(&folder);
        fs::create_dir_all(parent).map_err(unwritable)?;
        let scratch = TempDir::new_in(parent).map_err(unwritable)?;
        let views: Vec<View> =
            cameras.iter().enumerate().map(|(index, &camera)| View { name: format!("v{index}"), camera }).collect();
        let draft =
            Capture { folder: scratch.path().join("capture"), size, views, tick_count: 0, stamp: None, footage: None };
        let recorder = Self { output: output.clone(), draft, _scratch: scratch };
        recorder.write_views(None)?;
        disk::write(&recorder.draft.folder.join(IGNORE_FILE), b"")?;
        save_png(skin.image(), &recorder.draft.folder.join(SKIN_FILE))?;
        Ok(recorder)
    }

    /// The folder must be new, empty, or hold an earlier capture of the same source. A recorder that is slow to start
    /// can ask first.
    pub fn check_folder(output: &Output) -> Result<(), Error> {
        let folder = &output.path;
        let is_earlier_result =
            |old: Capture| content_of(&old).is_ok_and(|content| output.made(content.as_bytes(), old.stamp.as_deref()));
        let is_free = !folder.exists()
            || folder.read_dir().is_ok_and(|mut entries| output.force || entries.next().is_none())
            || Capture::open(folder).is_ok_and(is_earlier_result);
        if is_free { Ok(()) } else { Err(Error::file(folder, FileProblem::FolderInUse)) }
    }

    /// One frame for each camera.
    pub fn add_tick(&mut self, frames: &[RgbaImage]) -> Result<(), Error> {
        let draft = &self.draft;
        let views = frames.par_iter().take(draft.views.len()).enumerate();
        views.try_for_each(|(view, frame)| save_png(frame, &draft.frame_path(view, draft.tick_count)))?;
        self.draft.tick_count += 1;
        Ok(())
    }

    pub fn finish(self) -> Result<Capture, Error> {
        let (folder, draft) = (&self.output.path, &self.draft.folder);
        self.write_views(Some(self.output.stamp(content_of(&Capture::open(draft)?)?.as_bytes())))?;
        Self::check_folder(&self.output)?;
        if folder.exists() {
            self.replace_files_in(folder)?;
        } else {
            fs::rename(draft, folder).map_err(|error| Error::unwritable(folder, error))?;
        }
        Capture::open(folder)
    }

    fn write_views(&self, stamp: Option<String>) -> Result<(), Error> {
        let json = views::to_json(self.draft.size, &self.draft.views, stamp);
        let json = json.map_err(|problem| Error::file(&self.output.path, problem))?;
        disk::write(&self.draft.folder.join(VIEWS_FILE), &json)
    }

    /// Whatever else the folder holds stays. `views.json` goes first and comes last, so no mixture ever opens.
    fn replace_files_in(&self, folder: &Path) -> Result<(), Error> {
        let old_files = self.files_in(folder);
        old_files.iter().try_for_each(|file| self.output.check_is_no_input(&folder.join(file)))?;
        let replace = || {
            old_files.iter().try_for_each(|file| fs::remove_file(folder.join(file)))?;
            self.draft.views.iter().try_for_each(|view| fs::create_dir_all(folder.join(&view.name)))?;
            let mut new_files = self.files_in(&self.draft.folder).into_iter().rev();
            new_files.try_for_each(|file| fs::rename(self.draft.folder.join(&file), folder.join(&file)))
        };
        replace().map_err(|error| Error::unwritable(folder, error))
    }

    /// The files in `folder` that belong to a capture with these views, relative to it. `views.json` is first.
    fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        let frames = self.draft.views.iter().flat_map(|View { name, .. }| {
            ticks_in(&folder.join(name)).into_iter().map(move |tick| Path::new(name).join(format!("{tick}.png")))
        });
        let others = [VIEWS_FILE, SKIN_FILE, IGNORE_FILE].into_iter().filter(|name| folder.join(name).exists());
        others.map(PathBuf::from).chain(frames).collect()
    }
}

/// What a capture's stamp covers.
fn content_of(capture: &Capture) -> Result<String, Error> {
    capture.fingerprint(Some(&capture.skin()?))
}
