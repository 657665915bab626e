//! The files that were parsed last, so that another option or another rig needs no parsing.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use understudy_formats::{Document, Error, Format, Header, SourceReader};
use understudy_motion::{Clip, Performer};

use crate::engine::files::Stamp;

/// About 120 MB.
const MOST_KEYS: usize = 6_000_000;

struct Kept {
    file: PathBuf,
    stamp: Stamp,
    keys: usize,
    document: Arc<Document>,
}

/// The newest first.
static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());

/// As [`SourceReader::read`].
pub(super) fn read(reader: &SourceReader, file: &Path) -> Result<(Header, Performer), Error> {
    // The others are quick to parse, and a glTF may have parts in other files.
    if !matches!(Format::of(file), Some((Format::Fbx | Format::Bvh, _))) {
        return reader.read(file);
    }
    let (stamp, kept) = (Stamp::of(file), || KEPT.lock().unwrap_or_else(PoisonError::into_inner));
    let known = kept().iter().find(|it| it.file == file && it.stamp == stamp).map(|it| it.document.clone());
    let document = known.map_or_else(|| understudy_formats::read(file).map(Arc::new), Ok)?;

    let keys =
        document.source.takes.iter().map(Clip::key_count).sum::<usize>() + document.source.skin.triangles().len();
    {
        let (mut kept, mut total) = (kept(), 0);
        kept.retain(|other| other.file != file);
        kept.push_front(Kept { file: file.into(), stamp, keys, document: document.clone() });
        kept.retain(|it| {
            total += it.keys;
            total <= MOST_KEYS
        });
    }
    reader.interpret(Arc::unwrap_or_clone(document), file)
}
