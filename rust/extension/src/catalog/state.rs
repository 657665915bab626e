//! What one catalog has been told, and has found and loaded.

use std::borrow::Borrow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::object::ConnectFlags;
use godot::classes::{AnimationMixer, Engine};
use godot::prelude::*;
use understudy_catalog::{ClipId, Packs, StoredClip};
use understudy_motion::BoneMap;

use super::animations::Playable;
use super::binding::Binding;
use super::loaded_file::LoadedFile;
use super::preload::Preload;
use super::project::Project;
use super::root_motion::RootMotion;
use crate::engine::{Link, describe, report_error};
use crate::problem::Problem;

/// The node's properties.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub player: Link<AnimationMixer>,
    pub force_loop: bool,
    pub include_root_motion: bool,
    pub body_contacts: bool,
    pub extra_folders: PackedStringArray,
    pub extra_packs: VarDictionary,
    pub roles: BoneMap,
}

/// Its methods are in `lookup`, `preload`, `supply` and `composites`.
pub(crate) struct Catalog {
    pub project: Rc<Project>,
    pub(super) node: InstanceId,
    pub(super) settings: RefCell<Settings>,
    /// Pack name and file, as given to `add_source`.
    pub(super) added: RefCell<BTreeSet<(String, String)>>,
    /// With whether this catalog searched for them itself. Another's findings serve only for hits.
    pub(super) packs: RefCell<Option<(Rc<Packs>, bool)>>,
    pub(super) binding: RefCell<Option<Binding>>,
    /// The frame in which the binding was last checked.
    pub(super) bound_in: Cell<u64>,
    /// Changes whenever a reference may have come to mean another clip.
    pub(super) epoch: Cell<u64>,
    /// By how they loop.
    pub(super) answers: RefCell<[foldhash::HashMap<Reference, Playable>; 4]>,
    /// With the packs that they are from. The one that was used last comes first.
    pub(super) composites: RefCell<Vec<(Playable, Vec<String>)>>,
    /// By pack, and then by path.
    pub(super) loaded: RefCell<HashMap<String, HashMap<String, Rc<LoadedFile>>>>,
    /// By pack.
    pub(super) loading: RefCell<BTreeMap<String, Preload>>,
    /// By pack: the clips that were made ahead.
    pub(super) retargeted: RefCell<HashMap<String, HashMap<ClipId, Arc<StoredClip>>>>,
    pub(super) root_motion: RootMotion,
}

impl Catalog {
    pub(super) fn new(project: Rc<Project>, node: InstanceId, settings: Settings) -> Self {
        Self {
            epoch: Cell::new(project.next_serial()),
            project,
            node,
            settings: RefCell::new(settings),
            added: RefCell::default(),
            packs: RefCell::default(),
            binding: RefCell::default(),
            bound_in: Cell::default(),
            answers: RefCell::default(),
            composites: RefCell::default(),
            loaded: RefCell::default(),
            loading: RefCell::default(),
            retargeted: RefCell::default(),
            root_motion: RootMotion::default(),
        }
    }

    pub(super) fn node(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.node).ok()
    }

    pub(super) fn player(&self) -> Option<Gd<AnimationMixer>> {
        RefCell::borrow(&self.settings).player.get()
    }

    pub(super) fn report(&self, problem: &Problem) {
        report_error(&self.node().map_or("ClipCatalog".into(), |node| describe(&node)), problem);
    }

    /// By the main loop's signal, which also comes while the game is paused or the catalog is outside the tree.
    pub(crate) fn call_next_frame(&self) {
        let Some((node, mut tree)) = self.node().zip(Engine::singleton().get_main_loop()) else { return };
        let callback = node.callable("_on_next_frame");
        if tree.has_signal("process_frame") && !tree.is_connected("process_frame", &callback) {
            tree.connect_flags("process_frame", &callback, ConnectFlags::ONE_SHOT);
        }
    }
}

/// Shares the caller's text, so that a hit converts nothing.
#[derive(PartialEq, Eq)]
pub(super) struct Reference(pub GString);

impl Borrow<[char]> for Reference {
    fn borrow(&self) -> &[char] {
        self.0.chars()
    }
}

impl Hash for Reference {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.chars().hash(hasher);
    }
}
