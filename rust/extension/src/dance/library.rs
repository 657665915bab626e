use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use godot::classes::Json;
use godot::prelude::*;
use understudy_catalog::Miss;
use understudy_catalog::names::Nearest;
use understudy_formats::Dance;

use super::file::{DanceFile, stem};
use super::routine::clips_of;
use crate::catalog::registry;
use crate::engine::{files, report_error, report_warning};
use crate::problem::Problem;
use crate::settings;

/// By path.
type Files = BTreeMap<String, DanceFile>;

/// Goes before the name of a dance that has no file, in place of its path. It sorts first, so such a dance wins.
const ADDED: &str = "(added) ";

/// Reads a folder of dances, and reloads them as they are edited.
///
/// A dance goes by its `name`, or by its file's name without `.json`.
#[derive(GodotClass)]
#[class(base = Resource, tool, init)]
pub(super) struct DanceLibrary {
    base: Base<Resource>,
    /// Where the dances are, searched with its subfolders. It starts as `understudy/dances/folder`. Changing it also forgets those of [method add_dance].
    #[export(dir)]
    #[var(set = set_folder)]
    #[init(val = GString::from(&settings::dance_folder()))]
    folder: GString,
    /// None until the folder is first read.
    files: Option<Arc<Files>>,
}

#[godot_api]
impl DanceLibrary {
    /// Emitted by [method poll] for a dance that is new, edited or gone.
    #[signal]
    fn dance_changed(dance: GString);

    /// Emitted once for each edit that leaves a file broken, or naming a clip that no catalog has. Its last good
    /// version stays in use.
    #[signal]
    fn load_failed(file: GString, line: i64, cause: GString);

    /// The names of the dances, sorted.
    #[func(gd_self)]
    fn list_dances(this: Gd<Self>) -> PackedStringArray {
        let files = Self::files(&this);
        dances(&files).map(|(_, dance)| &dance.name).collect::<BTreeSet<_>>().into_iter().map(GString::from).collect()
    }

    /// Whether there is a dance of that name.
    #[func(gd_self)]
    fn has_dance(this: Gd<Self>, dance: GString) -> bool {
        find(&Self::files(&this), &dance.to_string()).is_some()
    }

    /// A dance's `name`, `bpm`, `file` and `moves`, each move as the references of its clips. Empty if there is none.
    #[func(gd_self)]
    fn get_dance(this: Gd<Self>, dance: GString) -> VarDictionary {
        let Some((file, dance)) = find(&Self::files(&this), &dance.to_string()) else { return VarDictionary::new() };
        let clips = |step| clips_of(step).into_iter().map(GString::from).collect::<PackedStringArray>().to_variant();
        let moves: VarArray = dance.moves.iter().map(clips).collect();
        vdict! { "name" => dance.name.as_str(), "bpm" => dance.bpm, "file" => file.as_str(), "moves" => &moves }
    }

    /// Adds a dance that has no file, from a dictionary with the keys of one. It needs a `name`, and replaces any dance
    /// of that name. A mistake logs an error and gives false.
    #[func(gd_self)]
    fn add_dance(mut this: Gd<Self>, dance: VarDictionary) -> bool {
        let parsed = registry::check_thread().and_then(|()| {
            let dance = Dance::parse(Json::stringify(&dance.to_variant()).to_string().as_bytes());
            let dance = dance.map_err(|error| Problem::BadDance { cause: error.cause })?;
            if dance.name.is_empty() { Err(Problem::UnnamedDance) } else { Ok(dance) }
        });
        let Ok(dance) = parsed.inspect_err(|problem| report_error("DanceLibrary", problem)) else { return false };
        let mut files = Self::files(&this);
        Arc::make_mut(&mut files).insert(format!("{ADDED}{}", dance.name), DanceFile::holding(dance));
        this.bind_mut().files = Some(files);
        true
    }

    /// The file, line and cause for each file that is broken now.
    #[func(gd_self)]
    fn get_errors(this: Gd<Self>) -> PackedStringArray {
        let mut files = Self::files(&this);
        with_clip_check(|check| Arc::make_mut(&mut files).values_mut().for_each(|file| file.look_for_clips(check)));
        files
            .iter()
            .filter_map(|(path, file)| Some(GString::from(&format!("{path}: {}", file.error.as_ref()?))))
            .collect()
    }

    /// Reloads the files that have changed, and returns the names of the dances that did.
    #[func(gd_self)]
    fn poll(mut this: Gd<Self>) -> PackedStringArray {
        if let Err(problem) = registry::check_thread() {
            report_error("DanceLibrary", problem);
            return PackedStringArray::new();
        }
        let folder = files::normalize(&this.bind().folder.to_string());
        let old = this.bind_mut().files.get_or_insert_default().clone();
        let added = old.iter().filter(|(path, _)| path.starts_with(ADDED)).map(|(path, it)| (path.clone(), it.clone()));
        let (mut new, mut failures): (Files, _) = (added.collect(), Vec::new());
        with_clip_check(|check| {
            for path in files::list(&folder).into_iter().filter(|path| path.to_lowercase().ends_with(".json")) {
                let mut file = old.get(&path).cloned().unwrap_or_default();
                failures.extend(file.reload(&path, check).map(|error| (path.clone(), error)));
                new.insert(path, file);
            }
        });
        let new = Arc::new(new);
        this.bind_mut().files = Some(new.clone());

        let changed: BTreeSet<&String> = only_in(&old, &new).chain(only_in(&new, &old)).collect();
        for &name in &changed {
            let mut paths = dances(&new).filter(|(_, dance)| dance.name == *name).map(|(path, _)| path);
            if let Some((first, second)) = paths.next().zip(paths.next()) {
                report_warning(second, Problem::DanceClash { dance: name.clone(), first: first.clone() });
            }
        }
        for (path, error) in failures {
            report_error(&path, error.to_string().trim_end_matches('.'));
            this.signals().load_failed().emit(&GString::from(&path), error.line as i64, &GString::from(&error.cause));
        }
        changed.iter().for_each(|&name| this.signals().dance_changed().emit(&GString::from(name)));
        changed.into_iter().map(GString::from).collect()
    }

    #[func]
    fn set_folder(&mut self, folder: GString) {
        (self.folder, self.files) = (folder, None);
    }
}

impl DanceLibrary {
    /// Empty on another thread, which is logged.
    fn files(this: &Gd<Self>) -> Arc<Files> {
        if registry::check_thread().is_err() || this.bind().files.is_none() {
            Self::poll(this.clone());
        }
        registry::check_thread().ok().and_then(|()| this.bind().files.clone()).unwrap_or_default()
    }

    /// The file and its dance.
    pub(super) fn resolve(this: &Gd<Self>, name: &str) -> Result<(String, Arc<Dance>), Problem> {
        let (files, dance) = (Self::files(this), name.to_owned());
        find(&files, name).ok_or_else(|| {
            let errors = files.iter().filter(|(_, file)| file.dance.is_none());
            let errors = errors.filter_map(|(path, file)| Some((path.clone(), file.error.clone()?)));
            let nearest = Nearest::to(name, dances(&files).map(|(_, dance)| dance.name.clone()).collect());
            match errors.max_by_key(|(path, _)| stem(path) == name) {
                Some((file, cause)) => Problem::DanceInBrokenFile { dance, file, cause },
                None if nearest.0.is_empty() => Problem::NoDances { dance, folder: this.bind().folder.to_string() },
                None => Problem::UnknownDance { dance, nearest },
            }
        })
    }

    /// As of the last poll.
    pub(super) fn at(&self, path: &str) -> Option<Arc<Dance>> {
        self.files.as_ref()?.get(path)?.dance.clone()
    }
}

fn dances(files: &Files) -> impl Iterator<Item = (&String, &Arc<Dance>)> {
    files.iter().filter_map(|(path, file)| Some((path, file.dance.as_ref()?)))
}

fn find(files: &Files, name: &str) -> Option<(String, Arc<Dance>)> {
    let by_name = dances(files).find(|(_, dance)| dance.name == name);
    let (path, dance) = by_name.or_else(|| dances(files).find(|(path, _)| stem(path) == name))?;
    Some((path.clone(), dance.clone()))
}

/// The names of the dances that `others` lacks, or has in another version.
fn only_in<'a>(files: &'a Files, others: &'a Files) -> impl Iterator<Item = &'a String> {
    let differs =
        |(path, dance): &(&String, &Arc<Dance>)| others.get(*path).and_then(|it| it.dance.as_ref()) != Some(dance);
    dances(files).filter(differs).map(|(_, dance)| &dance.name)
}

/// A library serves any character, so a clip will do if the project or any catalog has it.
fn with_clip_check(work: impl FnOnce(&dyn Fn(&str) -> Result<(), Miss>)) {
    let Ok(project) = registry::project() else { return };
    let (catalogs, packs) = (LazyCell::new(registry::catalogs), LazyCell::new(|| project.own_packs()));
    work(&|reference| match catalogs.iter().any(|catalog| catalog.has_clip(reference)) {
        true => Ok(()),
        false => packs.resolve(reference, true, &*project).map(drop),
    });
}
