//! From a path to a performer, with what the user and the files beside it can add.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use understudy_files::own_name;
use understudy_motion::{BoneMap, Hints, Performer, Reference};

use crate::{Document, Error, Format, Header, read};

/// Files in one folder that are searched for a model.
const MOST_NEIGHBOURS: usize = 2000;

/// A file's size and time of change, and the model that it then held.
type CachedModel = ((u64, Option<SystemTime>), Arc<OnceLock<Option<Arc<Reference>>>>);

/// Without this, each of a folder's clips would read all the others.
static MODELS: Mutex<BTreeMap<PathBuf, CachedModel>> = Mutex::new(BTreeMap::new());

/// What the user says of a motion file's rig. The default says nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SourceReader {
    /// These replace the roles that would be found.
    pub roles: BoneMap,
    /// A file of the same rig, from which to take the rest pose.
    pub reference: Option<PathBuf>,
}

impl SourceReader {
    /// Reads a motion file and finds its humanoid. If it holds no rest pose, a model file beside it may give one.
    pub fn read(&self, path: &Path) -> Result<(Header, Performer), Error> {
        self.interpret(read(path)?, path)
    }

    /// The rest of [`Self::read`], for the file at `path` when it has been parsed.
    pub fn interpret(&self, document: Document, path: &Path) -> Result<(Header, Performer), Error> {
        let reference = self.reference.as_deref().map(|file| self.read_reference(file)).transpose()?;
        let neighbours = || models_beside(path);
        let hints = Hints { roles: Some(&self.roles), reference: reference.as_ref(), neighbours: Some(&neighbours) };
        Ok((document.header, Performer::with_hints(document.source, hints)?))
    }

    fn read_reference(&self, file: &Path) -> Result<Reference, Error> {
        let reference = || Ok(Reference::new(&own_name(file), read(file)?.source, &self.roles)?);
        reference().map_err(|cause| Error::Reference { file: file.into(), cause: Box::new(cause) })
    }
}

/// In order of name, but those that share a longer beginning with the clip's come first.
fn models_beside(clip: &Path) -> Vec<Arc<Reference>> {
    let folder = clip.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut files: Vec<PathBuf> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.file_name() != clip.file_name() && Format::of(file).is_some());
    let clip_name = own_name(clip);
    files.sort_by_cached_key(|file| {
        let shared = own_name(file).chars().zip(clip_name.chars()).take_while(|(one, other)| one == other).count();
        (std::cmp::Reverse(shared), file.clone())
    });
    files.iter().take(MOST_NEIGHBOURS).filter_map(|file| model_in(file)).collect()
}

fn model_in(file: &Path) -> Option<Arc<Reference>> {
    let metadata = file.metadata().ok().filter(std::fs::Metadata::is_file)?;
    let stamp = (metadata.len(), metadata.modified().ok());
    let model = {
        let mut models = MODELS.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = models.entry(file.into()).or_insert_with(|| (stamp, Arc::default()));
        if cached.0 != stamp {
            *cached = (stamp, Arc::default());
        }
        cached.1.clone()
    };
    model.get_or_init(|| read_model(file).map(Arc::new)).clone()
}

/// A file with a skin, or with a skeleton that only stands. Another clip's idea of rest is no better than our own.
fn read_model(file: &Path) -> Option<Reference> {
    Format::of(file).filter(|(format, _)| format.can_hold_a_model())?;
    let source = read(file).ok()?.source;
    let is_still = source.takes.iter().flat_map(|take| &take.tracks).all(|track| track.rotation.times().len() <= 2);
    if source.bind_pose.is_none() && !is_still {
        return None;
    }
    Reference::new(&own_name(file), source, &BoneMap::new()).ok()
}
