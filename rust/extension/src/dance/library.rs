use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::FileAccess;
use godot::prelude::*;
use understudy_formats::{Dance, MoveSource};

use crate::catalog::names;
use crate::engine::{files, report_error, report_warning};

/// Reads a folder of dances, and reloads them as they are edited.
///
/// A dance goes by its `name`, or by its file's name without `.json`.
#[derive(GodotClass)]
#[class(base = Resource, tool, init)]
pub(super) struct DanceLibrary {
    base: Base<Resource>,
    /// Where the dances are, searched with its subfolders.
    #[export(dir)]
    #[var(set = set_folder)]
    #[init(val = "res://dances".into())]
    folder: GString,
    /// By path. None until the folder is first read.
    files: Option<BTreeMap<String, DanceFile>>,
}

#[derive(Default)]
struct DanceFile {
    /// Comparing contents catches an edit that a file's time, which Godot has in whole seconds, would not.
    bytes: Option<PackedByteArray>,
    /// The last version that was good.
    dance: Option<Rc<Dance>>,
    error: Option<String>,
}

#[godot_api]
impl DanceLibrary {
    /// Emitted by [method poll] for a dance that is new, edited or gone.
    #[signal]
    fn dance_changed(dance: GString);

    /// Emitted once for each edit that leaves a file broken. Its last good version stays in use.
    #[signal]
    fn load_failed(file: GString, line: i64, cause: GString);

    /// The names of the dances, sorted.
    #[func]
    fn list_dances(&mut self) -> PackedStringArray {
        let names: std::collections::BTreeSet<&String> = self.dances().map(|(_, dance)| &dance.name).collect();
        names.into_iter().map(GString::from).collect()
    }

    /// Whether there is a dance of that name.
    #[func]
    fn has_dance(&mut self, dance: GString) -> bool {
        self.find(&dance.to_string()).is_some()
    }

    /// A dance's `name`, `bpm`, `file` and `moves`, each move as the references of its clips. Empty if there is none.
    #[func]
    fn get_dance(&mut self, dance: GString) -> VarDictionary {
        let Some((file, dance)) = self.find(&dance.to_string()) else { return VarDictionary::new() };
        let clips = dance.moves.iter().map(|step| match &step.source {
            MoveSource::Clip(clip) => PackedStringArray::from([GString::from(clip)]).to_variant(),
            MoveSource::Layers(layers) => {
                layers.iter().map(|layer| GString::from(layer.clip())).collect::<PackedStringArray>().to_variant()
            }
        });
        vdict! { "name" => dance.name.as_str(), "bpm" => dance.bpm, "file" => file.as_str(), "moves" => &clips.collect::<VarArray>() }
    }

    /// The file, line and cause for each file that is broken now.
    #[func]
    fn get_errors(&mut self) -> PackedStringArray {
        self.read().values().filter_map(|file| file.error.as_ref()).map(GString::from).collect()
    }

    /// Reloads the files that have changed, and returns the names of the dances that did.
    #[func]
    fn poll(&mut self) -> PackedStringArray {
        let mut old = self.files.take().unwrap_or_default();
        let (mut new, mut changed, mut failures) = (BTreeMap::new(), Vec::new(), Vec::new());
        let paths = files::list(&files::normalize(&self.folder.to_string()));
        for path in paths.into_iter().filter(|path| path.to_lowercase().ends_with(".json")) {
            let mut file = old.remove(&path).unwrap_or_default();
            let before = file.dance.clone();
            failures.extend(file.reload(&path).err().map(|(line, cause)| (path.clone(), line, cause)));
            if file.dance != before {
                changed.extend([before, file.dance.clone()].into_iter().flatten().map(|dance| dance.name.clone()));
            }
            new.insert(path, file);
        }
        changed.extend(old.into_values().filter_map(|file| Some(file.dance?.name.clone())));
        changed.sort();
        changed.dedup();
        self.files = Some(new);

        for name in &changed {
            if let [first, second, ..] = self.dances().filter(|(_, dance)| dance.name == *name).collect::<Vec<_>>()[..]
            {
                report_warning(
                    second.0,
                    format!("its name \"{name}\" clashes with {}, which is used. Rename one", first.0),
                );
            }
        }
        for (path, line, cause) in failures {
            report_error(&path, format!("line {line}: {}", cause.trim_end_matches('.')));
            self.signals().load_failed().emit(&GString::from(&path), line as i64, &GString::from(&cause));
        }
        changed.iter().for_each(|name| self.signals().dance_changed().emit(&GString::from(name)));
        changed.iter().map(GString::from).collect()
    }

    #[func]
    fn set_folder(&mut self, folder: GString) {
        (self.folder, self.files) = (folder, None);
    }
}

impl DanceLibrary {
    fn read(&mut self) -> &BTreeMap<String, DanceFile> {
        if self.files.is_none() {
            self.poll();
        }
        self.files.get_or_insert_default()
    }

    fn dances(&mut self) -> impl Iterator<Item = (&String, &Rc<Dance>)> {
        self.read().iter().filter_map(|(path, file)| Some((path, file.dance.as_ref()?)))
    }

    /// The file and its dance.
    pub(super) fn find(&mut self, name: &str) -> Option<(String, Rc<Dance>)> {
        let owned = |(path, dance): (&String, &Rc<Dance>)| (path.clone(), dance.clone());
        let by_name = self.dances().find(|(_, dance)| dance.name == name).map(owned);
        by_name.or_else(|| self.dances().find(|(path, _)| stem(path) == name).map(owned))
    }

    /// For a name that [`Self::find`] does not know.
    pub(super) fn why_missing(&mut self, name: &str) -> String {
        let errors = self.read().iter().filter_map(|(path, file)| Some((stem(path), file.error.clone()?)));
        let broken = errors.max_by_key(|(stem, _)| *stem == name).map(|(_, error)| error);
        let names = self.dances().map(|(_, dance)| dance.name.clone()).collect();
        let advice = match (broken, names::offer_nearest(name, names)) {
            (None, None) => format!(", nor any other in {}. Check its library's folder", self.folder),
            (None, Some(offer)) => format!(". {offer}"),
            (Some(error), _) => format!(". It may be in a file that did not load: {}", error.trim_end_matches('.')),
        };
        format!("there is no dance \"{name}\"{advice}")
    }

    /// As of the last poll.
    pub(super) fn at(&self, path: &str) -> Option<Rc<Dance>> {
        self.files.as_ref()?.get(path)?.dance.clone()
    }
}

impl DanceFile {
    /// Fails with the line and the cause, but only the first time that it sees those contents.
    fn reload(&mut self, path: &str) -> Result<(), (usize, String)> {
        let is_too_large = FileAccess::get_size(path) > Dance::MAX_SIZE as i64;
        let bytes = if is_too_large { PackedByteArray::new() } else { FileAccess::get_file_as_bytes(path) };
        if self.bytes.replace(bytes.clone()).as_ref() == Some(&bytes) {
            return Ok(());
        }
        let parsed = match is_too_large {
            true => Err((1, format!("it is larger than {} bytes, which is the limit for a dance", Dance::MAX_SIZE))),
            false => Dance::parse(bytes.as_slice()).map_err(|error| (error.line, error.cause)),
        };
        self.error = parsed.as_ref().err().map(|(line, cause)| format!("{path}: line {line}: {cause}"));
        let mut dance = parsed?;
        if dance.name.is_empty() {
            dance.name = stem(path).into();
        }
        if self.dance.as_deref() != Some(&dance) {
            self.dance = Some(Rc::new(dance));
        }
        Ok(())
    }
}

fn stem(path: &str) -> &str {
    files::split(path).1.rsplit_once('.').map_or(path, |parts| parts.0)
}
