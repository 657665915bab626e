//! Which packs there are, and which file has each clip. Nothing here loads a clip while the index is current.

use std::cell::{OnceCell, RefCell};
use std::collections::btree_map::Entry::{Occupied, Vacant};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::{Rc, Weak};

use godot::classes::DirAccess;
use godot::prelude::*;
use understudy_formats::Format;

use super::source_file::is_source;
use super::{index, names};
use crate::engine::{files, report_warning};
use crate::settings;

/// Beside the formats that we import, the endings of files that may be a scene or a library.
const READY_MADE: [&str; 7] = ["tscn", "scn", "tres", "res", "blend", "dae", "vrm"];

thread_local! {
    static LATEST: RefCell<Weak<Packs>> = RefCell::default();
}

/// Where packs are looked for.
#[derive(Clone, PartialEq)]
pub(super) struct Places {
    /// Pack name and file, or folder.
    pub named: BTreeMap<String, String>,
    folders: Vec<String>,
    /// Pack name and file, as given to `add_source`.
    added: BTreeSet<(String, String)>,
}

impl Places {
    /// The project's, and a node's own. A node's name for a pack replaces the project's.
    pub(super) fn new(extra_folders: &PackedStringArray, extra_packs: &VarDictionary) -> Self {
        let named = [&settings::packs(), extra_packs].map(|packs| packs.iter_shared().collect::<Vec<_>>()).concat();
        let named = named.into_iter().map(|(name, file)| (name.to_string(), files::normalize(&file.to_string())));
        Self {
            named: named.collect(),
            folders: [settings::folders(), settings::paths(&extra_folders.to_variant())].concat(),
            added: BTreeSet::new(),
        }
    }

    pub(super) fn with(self, added: &BTreeSet<(String, String)>) -> Self {
        Self { added: added.clone(), ..self }
    }
}

pub(super) struct Packs {
    places: Places,
    by_name: BTreeMap<String, Pack>,
}

#[derive(Default)]
pub(super) struct Pack {
    /// In order of precedence: named files, then by path.
    pub files: Vec<File>,
    clips: OnceCell<BTreeMap<String, Listing>>,
}

pub(super) struct File {
    pub path: String,
    pub entry: index::Entry,
    /// The folder or file that gave the pack its name.
    origin: String,
}

#[derive(Clone, Copy)]
pub(super) struct Listing {
    /// An index into [`Pack::files`].
    pub file: usize,
    pub is_root_motion_variant: bool,
}

impl Packs {
    pub(super) fn discover(places: Places) -> Rc<Self> {
        let is_exported = files::is_exported();
        let mut by_name: BTreeMap<String, Pack> = BTreeMap::new();
        let mut add = |name: &str, file: File| by_name.entry(name.into()).or_default().files.push(file);
        for (name, origin) in &places.named {
            let paths = if DirAccess::dir_exists_absolute(origin) { files::list(origin) } else { vec![origin.clone()] };
            for path in paths.into_iter().filter(|path| stem(path).is_some()) {
                add(name, File { entry: index::entry(&path, is_exported), origin: origin.clone(), path });
            }
        }
        let mut paths: Vec<String> = places.folders.iter().flat_map(|folder| files::list(folder)).collect();
        paths.sort();
        paths.dedup();
        // A scene or a resource can hold scripts, and a folder outside the project may be a mod's.
        paths.retain(|path| path.starts_with("res://") || is_source(path));
        for path in paths {
            let Some(stem) = stem(&path).filter(|stem| places.named.get(stem) != Some(&path)) else { continue };
            let (entry, folder) = (index::entry(&path, is_exported), files::split(&path).0.to_owned());
            if !entry.is_imported || places.folders.contains(&folder) {
                add(&stem, File { entry, origin: path.clone(), path });
            } else if places.named.get(files::split(&folder).1) != Some(&folder) {
                add(files::split(&folder).1, File { entry, origin: folder.clone(), path });
            }
        }
        for (name, path) in &places.added {
            let files = &mut by_name.entry(name.clone()).or_default().files;
            if files.iter().all(|file| file.path != *path) {
                // Joining a pack is what the game asked for, and no clash.
                let origin = files.first().map_or(path, |first| &first.origin).clone();
                files.push(File { entry: index::entry(path, is_exported), origin, path: path.clone() });
            }
        }
        let packs = Rc::new(Self { places, by_name });
        LATEST.set(Rc::downgrade(&packs));
        packs
    }

    /// What another catalog found in the same places. It may be out of date.
    pub(super) fn borrow(places: &Places) -> Option<Rc<Self>> {
        LATEST.with_borrow(Weak::upgrade).filter(|packs| packs.places == *places)
    }

    /// For when files are known to have changed.
    pub(super) fn forget_latest() {
        LATEST.take();
    }

    pub(super) fn get(&self, name: &str) -> Option<&Pack> {
        self.by_name.get(name)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&String, &Pack)> {
        self.by_name.iter()
    }

    /// The file and the clip's name in it, trying the name's other spellings too.
    pub(super) fn find(&self, reference: &str) -> Option<(&File, String, Listing)> {
        let (name, clip) = reference.rsplit_once('/')?;
        let pack = self.get(name)?;
        names::spellings(clip).find_map(|clip| {
            let listing = *pack.clips(name).get(&clip)?;
            Some((&pack.files[listing.file], clip, listing))
        })
    }

    /// A file that our importer could not read, and whose clip would have been `reference`.
    pub(super) fn failed_import(&self, reference: &str) -> Option<&str> {
        let (name, clip) = reference.rsplit_once('/')?;
        let letters = |name: &str| name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let is_meant = |file: &&File| stem(&file.path).is_some_and(|stem| letters(&stem) == letters(clip));
        let has_failed = |file: &&File| file.entry.is_imported && file.entry.contents(&file.path).clips.is_empty();
        self.get(name)?.files.iter().filter(is_meant).find(has_failed).map(|file| file.path.as_str())
    }

    /// Sorted references to the clips of `pack`, or of all packs if that is empty.
    pub(super) fn references(&self, pack: &str, with_root_motion: bool) -> Vec<String> {
        let packs = self.iter().filter(|(name, _)| pack.is_empty() || *name == pack);
        let clips = packs.flat_map(|(name, pack)| pack.clips(name).iter().map(move |clip| (name, clip)));
        let listed = clips.filter(|(_, (_, listing))| with_root_motion || !listing.is_root_motion_variant);
        listed.map(|(pack, (clip, _))| format!("{pack}/{clip}")).collect()
    }
}

impl Pack {
    /// Reports clashes the first time. `name` is the pack's.
    pub(super) fn clips(&self, name: &str) -> &BTreeMap<String, Listing> {
        self.clips.get_or_init(|| {
            let mut clips: BTreeMap<String, Listing> = BTreeMap::new();
            let mut origins: Vec<&String> = Vec::new();
            for (position, file) in self.files.iter().enumerate() {
                let contents = file.entry.contents(&file.path);
                if !contents.clips.is_empty() && !origins.contains(&&file.origin) {
                    if let Some(first) = origins.first() {
                        report_warning(
                            &file.origin,
                            format!("the pack name \"{name}\" clashes with {first}, so the two are joined. Rename one"),
                        );
                    }
                    origins.push(&file.origin);
                }
                for clip in &contents.clips {
                    let is_root_motion_variant = !contents.is_ours && names::is_root_motion_variant(clip);
                    match clips.entry(clip.clone()) {
                        Vacant(slot) => _ = slot.insert(Listing { file: position, is_root_motion_variant }),
                        Occupied(first) => {
                            let first = &self.files[first.get().file].path;
                            report_warning(
                                &file.path,
                                format!(
                                    "its clip \"{name}/{clip}\" clashes with one in {first}, which is used. Rename one"
                                ),
                            );
                        }
                    }
                }
            }
            index::save();
            clips
        })
    }
}

/// A file's name without its ending, if it is a kind of file that may hold clips.
fn stem(path: &str) -> Option<String> {
    let ready_made = || {
        let (stem, ending) = files::split(path).1.rsplit_once('.')?;
        READY_MADE.contains(&ending.to_lowercase().as_str()).then(|| stem.to_owned())
    };
    Format::of(Path::new(path)).map(|(_, stem)| stem).or_else(ready_made)
}
