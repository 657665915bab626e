//! What an import depends on, apart from what Godot watches: the file and its options.

use godot::prelude::*;
use serde::{Deserialize, Serialize};
use understudy_formats::Format;
use xxhash_rust::xxh3::xxh3_64;

use super::recipe;
use super::target::{self, Choice};
use crate::editor::options::Options;
use crate::engine::files::{self, Stamp};
use crate::settings;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Needs {
    follows_project_root_motion: bool,
    target: Choice,
    files: Vec<String>,
    /// A folder whose models may give a rest pose.
    neighbourhood: Option<String>,
}

impl Needs {
    /// Holds also for options that are wrong, since a change elsewhere may mend them.
    pub(super) fn of(options: &VarDictionary) -> Self {
        let options = Options::among_others(options);
        let files = ["bone_map", "reference_file"].into_iter().filter_map(|name| options.text(name).ok().flatten());
        Self {
            follows_project_root_motion: recipe::own_root_motion(&options).is_none(),
            target: Choice::of_file(&options),
            files: files.collect(),
            neighbourhood: None,
        }
    }

    pub(super) fn add_file(&mut self, path: &str) {
        self.files.push(path.into());
    }

    /// A glTF file may keep its keys in other files.
    pub(super) fn add_buffers_of(&mut self, path: &str) {
        #[derive(Deserialize)]
        struct Gltf {
            buffers: Vec<Buffer>,
        }
        #[derive(Deserialize)]
        struct Buffer {
            uri: String,
        }
        let text =
            path.to_lowercase().ends_with(".gltf").then(|| std::fs::File::open(files::on_disk(path)).ok()).flatten();
        let gltf = text.and_then(|file| serde_json::from_reader::<_, Gltf>(std::io::BufReader::new(file)).ok());
        for Buffer { uri } in gltf.into_iter().flat_map(|it| it.buffers).filter(|it| !it.uri.starts_with("data:")) {
            self.add_file(&files::join(
                files::split(path).0,
                &GString::from(&uri.replace('+', "%2B")).uri_decode().to_string(),
            ));
        }
    }

    pub(super) fn add_neighbours_of(&mut self, path: &str) {
        self.neighbourhood = Some(files::split(path).0.into());
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let rig = target::load(&self.target.clone().or_the_projects(), &|_| {}).map(|target| target.fingerprint);
        let root_motion = self.follows_project_root_motion.then(settings::root_motion);
        let mut watched: Vec<_> = self.files.iter().map(|path| files::on_disk(&files::normalize(path))).collect();
        if let Some(folder) = &self.neighbourhood {
            let beside = files::on_disk(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            watched.extend(beside.filter(|file| matches!(Format::of(file), Some((Format::Fbx | Format::Gltf, _)))));
        }
        watched.sort();
        let stamps: Vec<Stamp> = watched.iter().map(|file| Stamp::of(file)).collect();
        xxh3_64(format!("{:?}", (env!("CARGO_PKG_VERSION"), rig, root_motion, stamps)).as_bytes())
    }
}
