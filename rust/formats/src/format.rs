//! The kinds of motion file, and their endings.

use std::path::Path;

use understudy_figure::{Emote, EmoteError};

/// A kind of motion file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    Fbx,
    /// Also VRM and VRMA.
    Gltf,
    Bvh,
    /// A video's pose landmarks.
    Landmarks,
    /// Emotecraft's JSON or binary, or Bedrock's JSON.
    Emote,
}

impl Format {
    /// File endings in lower case, without the first dot.
    pub const ENDINGS: &[(&str, Self)] = &[
        ("fbx", Self::Fbx),
        ("glb", Self::Gltf),
        ("gltf", Self::Gltf),
        ("vrm", Self::Gltf),
        ("vrma", Self::Gltf),
        ("bvh", Self::Bvh),
        ("landmarks.json", Self::Landmarks),
        ("emote.json", Self::Emote),
        ("emotecraft", Self::Emote),
    ];

    /// The format that a file's ending stands for, in any case, and the name before that ending.
    pub fn of(path: &Path) -> Option<(Self, String)> {
        let name = path.file_name()?.to_string_lossy();
        Self::ENDINGS.iter().find_map(|&(ending, format)| {
            let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len() + 1)?)?;
            rest.strip_prefix('.')?.eq_ignore_ascii_case(ending).then(|| (format, stem.to_owned()))
        })
    }

    /// As [`Self::of`], and also for a copy that was numbered inside its double ending, as browsers and file managers
    /// do it: `wave.emote (1).json` is the emote `wave (1)`. Godot gives no importer such a file.
    pub fn of_any_copy(path: &Path) -> Option<(Self, String)> {
        Self::of(path).or_else(|| {
            let (stem, rest) = path.file_stem()?.to_str()?.rsplit_once('.')?;
            let (kind, mark) = rest.split_at(rest.find(|letter: char| !letter.is_alphabetic())?);
            let original = format!("{stem}{mark}.{kind}.{}", path.extension()?.to_str()?);
            Self::of(Path::new(&original))
        })
    }

    /// As [`Self::of_any_copy`], and also for an emote that is a plain `.json`, as the mod's and Blockbench's are.
    pub fn of_content(path: &Path) -> Option<(Self, String)> {
        Self::of_any_copy(path).or_else(|| {
            let outcome = Emote::parse_all(&understudy_files::read_limited(plain_json(path)?, Emote::MAX_SIZE).ok()?);
            let is_for_others = |error: &EmoteError| match error {
                EmoteError::In { cause, .. } => **cause == EmoteError::NoPlayerParts,
                other => matches!(other, EmoteError::Syntax(_) | EmoteError::NoEmoteObject),
            };
            let stem = path.file_stem()?.to_string_lossy();
            (!outcome.is_err_and(|it| is_for_others(&it)))
                .then(|| (Self::Emote, stem.trim_end_matches(".animation").into()))
        })
    }

    /// Whether such a file can hold a character, and so give a rest pose to the files beside it.
    pub fn can_hold_a_model(self) -> bool {
        matches!(self, Self::Fbx | Self::Gltf)
    }

    /// The largest file that is read, in bytes.
    pub(crate) fn max_size(self) -> u64 {
        match self {
            Self::Fbx | Self::Gltf | Self::Bvh => 1 << 30,
            // An hour of video, written with all of Python's digits, is just under this.
            Self::Landmarks => 320 << 20,
            Self::Emote => Emote::MAX_SIZE,
        }
    }
}

pub(crate) fn plain_json(path: &Path) -> Option<&Path> {
    path.extension()?.eq_ignore_ascii_case("json").then_some(path)
}
