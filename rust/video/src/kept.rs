//! Where a video's landmarks are kept, and whether they are still that video's.

use std::fs::File;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use understudy_files::{own_name, write_whole};
use understudy_formats::{Filming, LandmarksFile};
use walkdir::{DirEntry, WalkDir};

const ENDINGS: [&str; 4] = ["mp4", "mov", "m4v", "webm"];

pub fn is_video(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// At any depth, but not in what is hidden, or in a folder that Godot is told to ignore.
pub fn videos_in(folder: &Path) -> Vec<PathBuf> {
    let is_visible = |entry: &DirEntry| {
        (entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
            && !(entry.file_type().is_dir() && entry.path().join(".gdignore").exists())
    };
    let entries =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible).flatten();
    entries.filter(|entry| entry.file_type().is_file() && is_video(entry.path())).map(DirEntry::into_path).collect()
}

/// The landmarks file beside a video.
#[derive(Clone, Debug)]
pub struct Kept {
    /// `dance.landmarks.json`; or `dance.mp4.landmarks.json` if the first is another video's, or the user's own.
    pub path: PathBuf,
    /// Whether it is there, and made from the video as that is now.
    pub is_current: bool,
    /// Whether the user has made landmarks for this video in some other way.
    pub has_users_own: bool,
    name: String,
    sha256: String,
}

impl Kept {
    /// It reads the whole video, for its checksum.
    pub fn beside(video: &Path) -> std::io::Result<Self> {
        let (name, mut hasher) = (own_name(video), Sha256::new());
        std::io::copy(&mut File::open(video)?, &mut hasher)?;
        let (sha256, usual) = (format!("{:x}", hasher.finalize()), video.with_extension("landmarks.json"));
        let made_from = Filming::in_file(&usual);
        let has_users_own = usual.exists() && made_from.is_none();
        let is_anothers = made_from
            .as_ref()
            .is_some_and(|it| it.name != name && it.sha256 != sha256 && video.with_file_name(&it.name).exists());
        let own = (has_users_own || is_anothers).then(|| video.with_added_extension("landmarks.json"));
        let is_current = own.as_deref().map_or(made_from, Filming::in_file).is_some_and(|it| it.sha256 == sha256);
        let path = own.unwrap_or(usual);
        Ok(Self { path, is_current, has_users_own, name, sha256 })
    }

    pub fn save(&self, mut landmarks: LandmarksFile) -> std::io::Result<()> {
        if self.path.exists() && Filming::in_file(&self.path).is_none() {
            return Err(std::io::ErrorKind::AlreadyExists.into());
        }
        (landmarks.video.name, landmarks.video.sha256) = (self.name.clone(), self.sha256.clone());
        write_whole(&self.path, &landmarks.to_json())
    }
}
