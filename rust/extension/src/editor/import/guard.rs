//! Keeps Godot from overwriting a sidecar that has a fault in it.
//!
//! Godot imports such a file with default options, and writes those over the user's. The one sidecar that it never
//! rewrites is one for the `keep` importer. So that takes the faulty one's place for as long as Godot is importing.
//! `addons/understudy/fallback/plugin.gd` does the same where this library is missing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fs, io};

use super::sidecar::{self, Sidecar};
use crate::engine::files::Stamp;
use crate::engine::report_error;

const PLACEHOLDER: &str = "[remap]\nimporter=\"keep\"\n";

#[derive(Default)]
pub(super) struct SidecarGuard {
    /// By motion file, the version of its sidecar in which a fault was reported.
    faulty: BTreeMap<String, Stamp>,
    /// The motion files that have a placeholder now.
    protected: BTreeSet<String>,
}

impl SidecarGuard {
    /// None for a file without a sidecar, or with a faulty one. A fault is reported once for each edit.
    pub(super) fn read(&mut self, path: &str) -> Option<Sidecar> {
        let stamp = Stamp::of(&sidecar::file_of(path));
        if self.protected.contains(path) || self.faulty.get(path) == Some(&stamp) {
            return None;
        }
        self.faulty.remove(path);
        Sidecar::read(path).unwrap_or_else(|fault| {
            report_error(&format!("{path}.import"), format_args!("{fault}. Until then, it is left as it is"));
            self.faulty.insert(path.into(), stamp);
            None
        })
    }

    /// Sets the sidecar aside if [`Self::read`] found a fault in it, and tells whether it did find one.
    pub(super) fn protect_if_faulty(&mut self, path: &str) -> bool {
        let is_faulty = self.faulty.contains_key(path);
        if is_faulty && self.protected.insert(path.into()) {
            let sidecar = sidecar::file_of(path);
            report_failure(path, fs::rename(&sidecar, aside(path)).and_then(|()| fs::write(sidecar, PLACEHOLDER)));
        }
        is_faulty
    }

    pub(super) fn release_all(&mut self) {
        std::mem::take(&mut self.protected).iter().for_each(|path| put_back(path));
    }

    /// Puts back a sidecar that was aside when an editor was killed.
    pub(super) fn recover_from_crash(path: &str) {
        if aside(path).exists() {
            put_back(path);
        }
    }
}

fn aside(path: &str) -> PathBuf {
    sidecar::file_of(path).with_added_extension("aside")
}

/// If somebody has written a new sidecar meanwhile, both stay.
fn put_back(path: &str) {
    let sidecar = sidecar::file_of(path);
    if !fs::read(&sidecar).is_ok_and(|found| found != PLACEHOLDER.as_bytes()) {
        report_failure(path, fs::rename(aside(path), sidecar));
    }
}

fn report_failure(path: &str, outcome: io::Result<()>) {
    if let Err(error) = outcome {
        report_error(path, format_args!("its .import file cannot be moved: {error}. Check the folder's permissions"));
    }
}
