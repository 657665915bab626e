//! Which packs there are, and which file has each clip.

use std::cell::OnceCell;
use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, BTreeSet};

use crate::names::{self, Nearest};

/// Where packs are looked for. Paths have forward slashes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Places {
    /// Pack name, and file or folder. The game named these, and so trusts them.
    pub named: BTreeMap<String, String>,
    pub folders: Vec<String>,
    /// Pack name and motion file, added one by one. They join a pack without a clash.
    pub added: BTreeSet<(String, String)>,
}

/// The files of a game.
pub trait Files {
    /// Every file under a folder, sorted. None if `path` is no folder.
    fn list(&self, path: &str) -> Option<Vec<String>>;
    /// None for a file that cannot hold clips, or that could run code and is not trusted.
    fn facts(&self, path: &str, is_trusted: bool) -> Option<FileFacts>;
    /// The names of a file's clips. None while they cannot be told, because the file is being loaded.
    fn clips(&self, file: &PackFile) -> Option<Vec<String>>;
    fn report(&self, file: &str, clash: Clash);
}

/// What is known of a file without loading it.
#[derive(Clone, Debug)]
pub struct FileFacts {
    /// Its name without the ending.
    pub stem: String,
    /// Changes whenever its clips may have.
    pub version: u64,
    /// Whether our importer made its clips.
    pub is_imported: bool,
    /// Whether it was made elsewhere, so that the names of its clips say whether they travel.
    pub is_ready_made: bool,
}

#[derive(Clone, Debug)]
pub struct PackFile {
    pub path: String,
    pub facts: FileFacts,
    /// The folder or file that gave the pack its name.
    origin: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Clash {
    #[error("the pack name \"{pack}\" clashes with {first}, so the two are joined. Rename one")]
    Packs { pack: String, first: String },
    #[error("its clip \"{reference}\" clashes with one in {first}, which is used. Rename one")]
    Clips { reference: String, first: String },
}

/// Why a reference gives no clip.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Miss {
    #[error("there is no clip \"{reference}\". {nearest}")]
    Unknown { reference: String, nearest: Nearest },
    #[error(
        "there is no clip \"{reference}\", nor any other. Put motion files in a clip folder, such as res://animations"
    )]
    NoClips { reference: String },
    #[error("there is no clip \"{reference}\", because {file} failed to import. The Clips dock says why")]
    FailedImport { reference: String, file: String },
    #[error(
        "\"{reference}\" is a root-motion variant, and this game is in place. Use the clip without that ending, or \
         turn on include_root_motion"
    )]
    RootMotionVariant { reference: String },
}

/// The clip that a reference names.
#[derive(Clone, Copy, Debug)]
pub struct Found<'a> {
    pub pack: &'a str,
    pub file: &'a PackFile,
    /// As the file spells it.
    pub clip: &'a str,
    /// Whether the reference ends in [`names::ONCE`].
    pub is_once: bool,
}

impl Found<'_> {
    pub fn is_root_motion_variant(&self) -> bool {
        self.file.facts.is_ready_made && names::is_root_motion_variant(self.clip)
    }
}

/// The packs as they were when they were looked for. A pack's files are asked for their clips when it is first used.
pub struct Packs {
    places: Places,
    by_name: BTreeMap<String, Pack>,
}

#[derive(Default)]
struct Pack {
    /// In order of precedence: named files, then by path, then those that were added.
    files: Vec<PackFile>,
    /// For each clip, the index of its file.
    clips: OnceCell<BTreeMap<String, usize>>,
}

impl Packs {
    pub fn discover(places: Places, files: &dyn Files) -> Self {
        let mut by_name: BTreeMap<String, Pack> = BTreeMap::new();
        let mut add = |name: &str, origin: &str, path: &str, facts: FileFacts| {
            let file = PackFile { path: path.into(), facts, origin: origin.into() };
            by_name.entry(name.into()).or_default().files.push(file);
        };
        for (name, origin) in &places.named {
            for path in files.list(origin).unwrap_or_else(|| vec![origin.clone()]) {
                files.facts(&path, true).into_iter().for_each(|facts| add(name, origin, &path, facts));
            }
        }
        let paths: BTreeSet<String> = places.folders.iter().filter_map(|folder| files.list(folder)).flatten().collect();
        for (path, facts) in paths.iter().filter_map(|path| Some((path.as_str(), files.facts(path, false)?))) {
            let folder = path.rsplit_once('/').map_or("", |parts| parts.0);
            let is_at_top = places.folders.iter().any(|top| top.trim_end_matches('/') == folder.trim_end_matches('/'));
            let (name, origin) = match facts.is_imported && !is_at_top {
                true => (folder.rsplit('/').next().unwrap_or(folder).to_owned(), folder),
                false => (facts.stem.clone(), path),
            };
            let is_named = |name: &str, origin: &str| places.named.get(name).is_some_and(|named| named == origin);
            if !is_named(&name, origin) && !is_named(&facts.stem, path) {
                add(&name, origin, path, facts);
            }
        }
        for (name, path) in &places.added {
            let pack = &mut by_name.entry(name.clone()).or_default().files;
            let origin = pack.first().map_or(path, |first| &first.origin).clone();
            let facts = files.facts(path, false).filter(|_| pack.iter().all(|file| file.path != *path));
            pack.extend(facts.map(|facts| PackFile { path: path.clone(), facts, origin }));
        }
        Self { places, by_name }
    }

    pub fn places(&self) -> &Places {
        &self.places
    }

    /// Sorted. A pack may turn out to have no clips.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    pub fn files_of(&self, pack: &str) -> Option<&[PackFile]> {
        self.by_name.get(pack).map(|pack| pack.files.as_slice())
    }

    pub fn has_clips(&self, pack: &str, files: &dyn Files) -> bool {
        self.by_name.get(pack).and_then(|found| found.clips(pack, files)).is_some_and(|clips| !clips.is_empty())
    }

    /// Tries the name's other spellings too.
    pub fn find(&self, reference: &str, files: &dyn Files) -> Option<Found<'_>> {
        let (name, wanted) = names::split(reference)?;
        let (name, pack) = self.by_name.get_key_value(name)?;
        let clips = pack.clips(name, files)?;
        let find = |wanted: &str, is_once| {
            let exact = clips.get_key_value(wanted).map(|(clip, _)| clip);
            let clip = exact.or_else(|| names::meant_by(wanted, clips.keys()))?;
            Some(Found { pack: name, file: &pack.files[clips[clip]], clip, is_once })
        };
        find(wanted, false).or_else(|| find(wanted.strip_suffix(names::ONCE)?, true))
    }

    /// As [`Self::find`], with the cause of a miss.
    pub fn resolve(&self, reference: &str, with_root_motion: bool, files: &dyn Files) -> Result<Found<'_>, Miss> {
        let reference = reference.to_owned();
        match self.find(&reference, files) {
            Some(found) if with_root_motion || !found.is_root_motion_variant() => Ok(found),
            Some(_) => Err(Miss::RootMotionVariant { reference }),
            None => {
                let nearest = Nearest::to(&reference, self.references("", with_root_motion, files));
                Err(match self.failed_import(&reference, files) {
                    Some(file) => Miss::FailedImport { reference, file: file.path.clone() },
                    None if nearest.0.is_empty() => Miss::NoClips { reference },
                    None => Miss::Unknown { reference, nearest },
                })
            }
        }
    }

    /// Sorted references to the clips of `pack`, or of all packs if that is empty.
    pub fn references(&self, pack: &str, with_root_motion: bool, files: &dyn Files) -> Vec<String> {
        let mut references = Vec::new();
        for (name, pack) in self.by_name.iter().filter(|(name, _)| pack.is_empty() || *name == pack) {
            for (clip, &file) in pack.clips(name, files).into_iter().flatten() {
                let found = Found { pack: name, file: &pack.files[file], clip, is_once: false };
                if with_root_motion || !found.is_root_motion_variant() {
                    references.push(format!("{name}/{clip}"));
                }
            }
        }
        references
    }

    /// A file that our importer could not read, and whose clip would have been `reference`.
    fn failed_import(&self, reference: &str, files: &dyn Files) -> Option<&PackFile> {
        let (pack, clip) = names::split(reference)?;
        let letters = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let mut meant = self.files_of(pack)?.iter().filter(|file| letters(&file.facts.stem) == letters(clip));
        meant.find(|file| file.facts.is_imported && files.clips(file).is_some_and(|clips| clips.is_empty()))
    }
}

impl Pack {
    /// Reports clashes the first time. `name` is the pack's.
    fn clips(&self, name: &str, files: &dyn Files) -> Option<&BTreeMap<String, usize>> {
        if let Some(clips) = self.clips.get() {
            return Some(clips);
        }
        // Loading a file or logging may run a game's script, which may ask again. So neither happens inside the cell.
        let contents: Vec<Vec<String>> = self.files.iter().map(|file| files.clips(file)).collect::<Option<_>>()?;
        let (clips, clashes) = self.join(name, contents);
        if self.clips.set(clips).is_ok() {
            clashes.into_iter().for_each(|(file, clash)| files.report(file, clash));
        }
        self.clips.get()
    }

    fn join(&self, name: &str, contents: Vec<Vec<String>>) -> (BTreeMap<String, usize>, Vec<(&str, Clash)>) {
        let (mut clips, mut clashes) = (BTreeMap::<String, usize>::new(), Vec::new());
        let mut origins: Vec<&str> = Vec::new();
        for (index, (file, names)) in self.files.iter().zip(contents).enumerate() {
            if !names.is_empty() && !origins.contains(&file.origin.as_str()) {
                let clash = origins.first().map(|&first| Clash::Packs { pack: name.into(), first: first.into() });
                clashes.extend(clash.map(|clash| (file.origin.as_str(), clash)));
                origins.push(&file.origin);
            }
            for clip in names {
                match clips.entry(clip) {
                    Vacant(slot) => _ = slot.insert(index),
                    Occupied(taken) => {
                        let (reference, first) = (format!("{name}/{}", taken.key()), &self.files[*taken.get()].path);
                        clashes.push((file.path.as_str(), Clash::Clips { reference, first: first.clone() }));
                    }
                }
            }
        }
        (clips, clashes)
    }
}
