//! A loaded file of clips: one of our libraries, or anybody's scene or library.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::{Rc, Weak};

use godot::classes::resource_loader::{CacheMode, ThreadLoadStatus};
use godot::classes::{Animation, AnimationLibrary, AnimationPlayer, ResourceLoader};
use godot::prelude::*;
use understudy_motion::Rig;

use super::mixer;
use super::source_file::{SourceFile, is_source};
use crate::engine::character::{descendants, with_instance};
use crate::engine::files::Stamp;
use crate::engine::{animation, library, report_error};
use understudy_catalog::Character;

type Opened = ([Stamp; 2], Weak<PackFile>);

thread_local! {
    /// Each file as it last was when opened. It stays loaded only while some catalog holds it.
    static OPENED: RefCell<HashMap<String, Opened>> = RefCell::default();
}

#[derive(Default)]
pub(super) struct PackFile {
    pub path: String,
    pub stamp: [Stamp; 2],
    /// These are the imported resources themselves, and are never changed.
    pub clips: BTreeMap<String, Gd<Animation>>,
    /// Whom the clips were made for, if the file says.
    pub character: Option<Character>,
    pub is_ours: bool,
    pub is_loop_mode_chosen: bool,
    pub source: Option<SourceFile>,
    rig: OnceCell<Option<Rig>>,
    /// Held so that the game's own `load` shares it.
    library: Option<Gd<AnimationLibrary>>,
}

impl PackFile {
    /// A file that does not load, or is something else, has no clips.
    pub(super) fn open(path: &str, stamp: [Stamp; 2]) -> Rc<Self> {
        Self::shared(path, stamp).unwrap_or_else(|| {
            let mut loader = ResourceLoader::singleton();
            let resource = loader.exists(path).then(|| loader.load_ex(path).cache_mode(cache_mode(path, stamp)).done());
            Self::adopt(path, stamp, resource.flatten())
        })
    }

    fn shared(path: &str, stamp: [Stamp; 2]) -> Option<Rc<Self>> {
        OPENED.with_borrow(|opened| opened.get(path).filter(|(then, _)| *then == stamp)?.1.upgrade())
    }

    fn adopt(path: &str, stamp: [Stamp; 2], resource: Option<Gd<Resource>>) -> Rc<Self> {
        let mut file = Self { path: path.into(), stamp, ..Self::default() };
        match resource.map(|resource| resource.try_cast::<AnimationLibrary>().map_err(Gd::try_cast::<PackedScene>)) {
            Some(Ok(library)) => file.read_library(library),
            Some(Err(Ok(scene))) => _ = with_instance(&scene, |root| file.read_scene(root)),
            _ if is_source(path) => file.read_source().unwrap_or_else(|error| report_error(path, error)),
            _ => {}
        }
        let file = Rc::new(file);
        OPENED.with_borrow_mut(|opened| opened.insert(path.into(), (stamp, Rc::downgrade(&file))));
        file
    }

    fn read_source(&mut self) -> Result<(), understudy_formats::Error> {
        let (source, clips, character) = SourceFile::read(&self.path)?;
        let named = clips.iter().map(|made| (made.clip.name.clone(), animation::from_retargeted(made, &character)));
        self.clips = named.collect();
        (self.source, self.character, self.is_ours) = (Some(source), Some(character), true);
        Ok(())
    }

    fn read_library(&mut self, library: Gd<AnimationLibrary>) {
        self.add_clips(&library, "");
        if let Some(provenance) = library::provenance(&library) {
            (self.character, self.is_loop_mode_chosen, self.is_ours) =
                (provenance.character, provenance.is_loop_mode_chosen, true);
        }
        self.library = Some(library);
    }

    fn read_scene(&mut self, root: &Gd<Node>) {
        let Some(player) = descendants::<AnimationPlayer>(root).into_iter().next() else { return };
        for name in player.get_animation_library_list().iter_shared() {
            player.get_animation_library(&name).inspect(|library| self.add_clips(library, &name.to_string()));
        }
        if let Some((root, skeleton)) = mixer::driven_skeleton(&player.upcast()) {
            self.character = crate::engine::character::of_node(&root, &skeleton).ok();
            self.is_ours = library::is_pack_skeleton(&skeleton);
        }
    }

    /// A clip whose name another library of the scene has taken gets its library's name in front.
    fn add_clips(&mut self, library: &Gd<AnimationLibrary>, library_name: &str) {
        for name in library.get_animation_list().iter_shared().filter(|name| *name != "RESET") {
            let key = if self.clips.contains_key(&name.to_string()) {
                format!("{library_name}_{name}")
            } else {
                name.to_string()
            };
            self.clips.extend(library.get_animation(&name).map(|animation| (key, animation)));
        }
    }

    /// None if the clips were not made for a known humanoid.
    pub(super) fn rig(&self) -> Option<&Rig> {
        self.rig.get_or_init(|| crate::engine::character::humanoid_rig(self.character.as_ref()?, &self.path)).as_ref()
    }
}

/// Godot's cache would give back a file as it was before it changed.
fn cache_mode(path: &str, stamp: [Stamp; 2]) -> CacheMode {
    let has_changed = OPENED.with_borrow(|opened| opened.get(path).is_some_and(|(then, _)| *then != stamp));
    if has_changed { CacheMode::REPLACE } else { CacheMode::REUSE }
}

/// A file that Godot is loading on another thread.
pub(super) struct Loading {
    path: String,
    stamp: [Stamp; 2],
    is_requested: bool,
}

impl Loading {
    pub(super) fn start(path: &str, stamp: [Stamp; 2]) -> Self {
        let mut loader = ResourceLoader::singleton();
        let is_requested = PackFile::shared(path, stamp).is_none()
            && loader.exists(path)
            && loader.load_threaded_request_ex(path).cache_mode(cache_mode(path, stamp)).done()
                == godot::global::Error::OK;
        Self { path: path.into(), stamp, is_requested }
    }

    pub(super) fn is_done(&self) -> bool {
        !self.is_requested
            || ResourceLoader::singleton().load_threaded_get_status(&self.path) != ThreadLoadStatus::IN_PROGRESS
    }

    pub(super) fn finish(mut self) -> Rc<PackFile> {
        match (self.collect(), PackFile::shared(&self.path, self.stamp)) {
            (Some(resource), None) => PackFile::adopt(&self.path, self.stamp, Some(resource)),
            _ => PackFile::open(&self.path, self.stamp),
        }
    }

    fn collect(&mut self) -> Option<Gd<Resource>> {
        std::mem::take(&mut self.is_requested).then(|| ResourceLoader::singleton().load_threaded_get(&self.path))?
    }
}

impl Drop for Loading {
    /// Godot keeps a request until it is collected.
    fn drop(&mut self) {
        self.collect();
    }
}
