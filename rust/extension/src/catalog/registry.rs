//! The one piece of state that the runtime classes have outside their objects.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;
use understudy_catalog::insert_weeding;

use super::project::Project;
use super::state::Catalog;
use crate::problem::Problem;

thread_local! {
    /// Only the main thread's is ever filled.
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

#[derive(Default)]
struct Registry {
    project: Option<Rc<Project>>,
    /// By node. A lookup here is quicker than borrowing the node, which costs two system calls.
    catalogs: foldhash::HashMap<InstanceId, Rc<Catalog>>,
}

pub(crate) fn check_thread() -> Result<(), Problem> {
    if godot::init::is_main_thread() { Ok(()) } else { Err(Problem::OtherThread) }
}

pub(crate) fn project() -> Result<Rc<Project>, Problem> {
    check_thread()?;
    Ok(REGISTRY.with_borrow_mut(|registry| registry.project.get_or_insert_default().clone()))
}

/// None on any other thread, and for a node that has not been used yet.
pub(super) fn catalog(node: InstanceId) -> Option<Rc<Catalog>> {
    REGISTRY.with_borrow(|registry| registry.catalogs.get(&node).cloned())
}

pub(crate) fn catalogs() -> Vec<Rc<Catalog>> {
    REGISTRY.with_borrow(|registry| registry.catalogs.values().cloned().collect())
}

pub(super) fn add(catalog: &Rc<Catalog>) {
    // A node that another thread freed could not say so. Its resources may have scripts, and go outside the borrow.
    let dead = RefCell::new(Vec::new());
    REGISTRY.with_borrow_mut(|registry| {
        insert_weeding(&mut registry.catalogs, catalog.node, catalog.clone(), |node, other| {
            dead.borrow_mut().extend((!node.lookup_validity()).then(|| other.clone()));
            node.lookup_validity()
        });
    });
}

pub(super) fn remove(node: InstanceId) {
    drop(REGISTRY.with_borrow_mut(|registry| registry.catalogs.remove(&node)));
}

/// Lets go of the engine's objects, and waits for its loads, while it is still there.
pub(crate) fn shut_down() {
    drop(REGISTRY.take());
}
