//! What `get_clip` has answered, where it can be had again without borrowing the catalog.
//!
//! The bindings make two system calls for each borrow, which would be half the cost of a lookup.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::{Rc, Weak};

use godot::classes::{Animation, Engine, Skeleton3D};
use godot::prelude::*;

use super::generation;
use crate::engine::Link;

thread_local! {
    static BY_CATALOG: RefCell<foldhash::HashMap<InstanceId, Weak<RefCell<Given>>>> = RefCell::default();
}

/// One catalog's answers. It must clear them whenever one might change.
#[derive(Default)]
pub(super) struct Answers(Rc<RefCell<Given>>);

#[derive(Default)]
struct Given {
    /// They hold for one frame. The next frame's first lookup goes to the catalog, which looks at its player again.
    checked_at: Moment,
    skeleton: Link<Skeleton3D>,
    /// By the call's `force_loop`.
    clips: [foldhash::HashMap<Reference, Gd<Animation>>; 2],
}

/// The frame, and the generation of the project's files.
type Moment = (u64, u64);

fn now() -> Moment {
    (Engine::singleton().get_process_frames(), generation())
}

pub(super) fn recall(catalog: InstanceId, reference: &GString, force_loop: bool) -> Option<Gd<Animation>> {
    let given = BY_CATALOG.with_borrow(|all| all.get(&catalog)?.upgrade())?;
    let given = RefCell::borrow(&given);
    let holds = given.checked_at == now() && given.skeleton.is_alive();
    given.clips[usize::from(force_loop)].get(reference.chars()).filter(|_| holds).cloned()
}

impl Answers {
    /// Notes that the catalog has just found its player to drive `skeleton`.
    pub(super) fn confirm(&self, catalog: InstanceId, skeleton: &Link<Skeleton3D>) {
        let mut given = self.0.borrow_mut();
        (given.checked_at, given.skeleton) = (now(), skeleton.clone());
        BY_CATALOG.with_borrow_mut(|all| {
            // Weeding only when the map is full keeps the cost of each addition constant.
            if all.len() == all.capacity() {
                all.retain(|_, given| given.strong_count() > 0);
                all.reserve(all.len());
            }
            all.insert(catalog, Rc::downgrade(&self.0));
        });
    }

    pub(super) fn note(&self, reference: GString, force_loop: bool, clip: &Gd<Animation>) {
        self.0.borrow_mut().clips[usize::from(force_loop)].insert(Reference(reference), clip.clone());
    }

    pub(super) fn clear(&self) {
        self.0.take();
    }
}

/// Shares the caller's text, which is in the processor's cache when the caller asks again.
#[derive(PartialEq, Eq)]
struct Reference(GString);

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
