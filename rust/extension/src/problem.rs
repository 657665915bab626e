//! What can go wrong in a game.

use understudy_catalog::names::Nearest;
use understudy_catalog::{AdaptError, Miss};
use understudy_motion::limits;

/// Each message gives the cause and the remedy; callers add the file or the node.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("it was called from another thread. Use it from the main thread, as with call_deferred()")]
    OtherThread,
    #[error(
        "its player is not set, or drives no Skeleton3D. Set player to the AnimationPlayer or AnimationTree of a \
         character, with a Root Node that is above the skeleton"
    )]
    NoSkeleton,
    #[error("its player can play nothing. Use an AnimationPlayer or an AnimationTree")]
    UnknownMixer,
    #[error("its AnimationTree has no state that plays \"{clip}\". Add one")]
    NoState { clip: String },
    #[error("its player's Root Motion Track names no bone. Set it to \"{track}\"")]
    RootMotionTrack { track: String },
    #[error("there is no pack \"{pack}\". See list_packs()")]
    NoPack { pack: String },
    #[error(transparent)]
    NoClip(#[from] Miss),
    #[error("the file that had \"{reference}\" is gone or has changed. Call refresh()")]
    FileChanged { reference: String },
    #[error("\"{reference}\" was asked for by a script of the very file that has it. Ask once that file has loaded")]
    StillLoading { reference: String },
    #[error("{file}: {cause}")]
    Unsuitable { file: String, cause: Box<AdaptError> },
    #[error("it is at version {version}, and this release reads up to {known}. Update Understudy")]
    NewerFormat { version: u32, known: u32 },
    #[error("it is not a motion file outside res://. For a resource, use extra_packs")]
    NoMotionFile,
    #[error("{path} does not load as a BoneMap. Choose one that does")]
    NoBoneMap { path: String },
    #[error(transparent)]
    Motion(#[from] understudy_motion::Error),
    #[error(transparent)]
    Layers(#[from] understudy_catalog::layers::Error),

    #[error("its catalog is not set, or has been freed. Set it to a ClipCatalog")]
    NoCatalog,
    #[error("there are no layers. Give at least one")]
    NoLayers,
    #[error("there are {count} layers, and the limit is {}. Use fewer", limits::LAYERS)]
    TooManyLayers { count: usize },
    /// The cause is the JSON parser's.
    #[error("layer {number}: {cause}")]
    BadLayer { number: usize, cause: String },

    #[error("it has nobody to dance. Set catalog to a ClipCatalog whose player is a character's AnimationPlayer")]
    NoDancer,
    #[error("move {number}: {cause}")]
    InMove { number: usize, cause: Box<Self> },
    #[error("there is no dance \"{dance}\". {nearest}")]
    UnknownDance { dance: String, nearest: Nearest },
    #[error("there is no dance \"{dance}\", nor any other in {folder}. Check its library's folder")]
    NoDances { dance: String, folder: String },
    #[error("there is no dance \"{dance}\". It may be in a file that did not load: {file}: {cause}")]
    DanceInBrokenFile { dance: String, file: String, cause: understudy_formats::TextError },
    /// The cause is the JSON parser's.
    #[error("the dance cannot be added: {cause}")]
    BadDance { cause: String },
    #[error("the dance has no name. Give it one")]
    UnnamedDance,
    #[error("its name \"{dance}\" clashes with {first}, which is used. Rename one")]
    DanceClash { dance: String, first: String },
}
