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

    #[error("its skeleton is no humanoid: {0}")]
    NoHumanoid(understudy_motion::Error),
    #[error("its skeleton has no bone for {0}. Choose another role, or give it one in the catalog's Bone Map")]
    RoleLacking(understudy_motion::Role),
    #[error("a node cannot be attached to a skeleton that is inside it. Pass the prop")]
    AttachedToItself,
    #[error("it has no clips. Set Clips to a pack, or to references such as \"mixamo/Walk\"")]
    NoClips,
    #[error(
        "none of its clips is an idle, so the character stands still. Add a loop that stands, or name one in Kinds"
    )]
    NoIdle,
    #[error("none of its clips is a walk or a run, so the character shuffles. Add a loop that travels")]
    NoGait,
    #[error("\"{reference}\" cannot serve as {kind}: it does not travel on both feet, or another clip does the same")]
    WrongKind { reference: String, kind: &'static str },
    #[error("\"{kind}\" is no kind of clip. Use idle, walk, run, strafe, backwards, jump, fall, land or unused")]
    UnknownKind { kind: String },
    #[error(transparent)]
    State(#[from] understudy_locomotion::StateError),
    #[error("it is not the child of a Skeleton3D. Put it under the character's")]
    NoParentSkeleton,
    #[error(
        "physics runs on its own thread, and can be asked only in its ticks. Set the skeleton's Callback Mode Process to Physics"
    )]
    PhysicsOnThread,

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

impl Problem {
    /// For a configuration warning, which stands alone.
    pub(crate) fn as_sentence(&self) -> String {
        let mut text = format!("{self}.");
        text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        text
    }
}
