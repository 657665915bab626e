//! Turning the videos among a command's sources into landmarks files.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;
use understudy_video::{DOWNLOAD_NOTICE, Error, Kept, Models, is_video, track};

use crate::progress;

pub(crate) enum MotionFile {
    At(PathBuf),
    /// Why a video that merely lies in a folder is passed over.
    None(anyhow::Error),
}

impl MotionFile {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::At(path) = self { Some(path) } else { None }
    }
}

pub(crate) struct Videos {
    /// None until the user has been asked.
    may_download: Option<bool>,
    models: Option<Models>,
    /// For landmarks that cannot be kept beside their videos.
    scratch: Vec<TempDir>,
}

impl Videos {
    pub(crate) fn new(may_download: bool) -> Self {
        Self { may_download: may_download.then_some(true), models: None, scratch: Vec::new() }
    }

    /// Any file but a video is its own.
    pub(crate) fn motion_file(&mut self, source: &Path, is_named: bool) -> Result<MotionFile> {
        if !is_video(source) {
            return Ok(MotionFile::At(source.into()));
        }
        let mut kept = Kept::beside(source).context("it cannot be read")?;
        if kept.is_current {
            return Ok(MotionFile::At(kept.path));
        }
        if kept.has_users_own && !is_named {
            return Ok(MotionFile::None(anyhow!("its landmarks are beside it already")));
        }
        let tracked =
            self.models().and_then(|models| with_bar("Finding the person", |progress| track(source, models, progress)));
        let landmarks = match tracked {
            Err(cause) if !is_named && (cause.is_of_set_up() || matches!(cause, Error::Nobody)) => {
                return Ok(MotionFile::None(cause.into()));
            }
            Err(cause @ Error::NoModels) => return Err(anyhow!("{cause}. To download them, add --download-models")),
            tracked => tracked?,
        };
        if let Err(cause) = kept.save(landmarks.clone()) {
            eprintln!("warning: {}: the landmarks cannot be kept there: {cause}", kept.path.display());
            let scratch = TempDir::new()?;
            kept.path = scratch.path().join("video.landmarks.json");
            self.scratch.push(scratch);
            kept.save(landmarks)?;
        }
        Ok(MotionFile::At(kept.path))
    }

    fn models(&mut self) -> Result<&Models, Error> {
        let models = match self.models.take().map_or_else(Models::load, Ok) {
            Err(Error::NoModels) if *self.may_download.get_or_insert_with(ask) => {
                with_bar("Downloading the models", Models::download).and_then(|()| Models::load())
            }
            loaded => loaded,
        };
        Ok(self.models.insert(models?))
    }
}

fn with_bar<T>(what: &'static str, work: impl FnOnce(&dyn Fn(f32) -> bool) -> T) -> T {
    progress::with_bar(what, |report| {
        work(&|done| {
            report(done);
            true
        })
    })
}

fn ask() -> bool {
    if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return false;
    }
    eprintln!("{DOWNLOAD_NOTICE}\nDownload them? [y/N]");
    std::io::stdin()
        .lines()
        .next()
        .and_then(Result::ok)
        .is_some_and(|answer| answer.trim().to_lowercase().starts_with('y'))
}
