use crate::{Role, limits};

/// Why a skeleton or a take cannot be used. Each message gives the cause and the remedy; callers add the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("it has {0} bones, and the limit is {max}. Export one character on its own", max = limits::BONES)]
    TooManyBones(usize),
    #[error("bone \"{0}\" is nested more than {max} deep. Flatten the hierarchy", max = limits::DEPTH)]
    TooDeep(String),
    #[error("bone \"{0}\" is its own ancestor, or comes before its parent. Export the file again")]
    BadParent(String),
    #[error("bone \"{0}\" has a transform that is not a finite number. Remove that key and export the file again")]
    NotFinite(String),
    #[error(
        "it is not a humanoid: no bone was found for {}. Use a rig with two arms, two legs and a head, or give it a \
         bone map",
        list(.0)
    )]
    MissingRoles(Vec<Role>),
    #[error("it is not a humanoid: {0}. If it is one, give it a bone map")]
    Misshapen(Deformity),
    #[error(
        "it was exported without motion. Export it again with the animation included (iClone and Character Creator: \
         Include Motion, with the whole range; Mixamo: choose an animation before downloading; Blender: Bake Animation)"
    )]
    NoMotion,
    #[error("it is a model, with no motion. If it was meant to have some, export it again with the animation included")]
    OnlyAModel,
    #[error(
        "a take of {duration} s at {frame_rate} fps on {bones} bones is past the limit of {} s or {} bone-frames in one \
         file. Split it into shorter takes and more files",
        limits::DURATION,
        limits::BONE_FRAMES
    )]
    TooLong { duration: f32, frame_rate: f32, bones: usize },
    #[error(
        "it gives no pose for the bone \"{0}\". Look for a zero or huge length or scale, in the source and in the target"
    )]
    Unsolvable(String),
    #[error("its clip \"{clip}\" would be wrong: {flaw}")]
    Flawed { clip: String, flaw: Flaw },
    #[error("its landmarks show no body: {0}. Write MediaPipe's world landmarks, from a video of one person")]
    BadLandmarks(LandmarkFault),
    #[error("{0}. Correct that option")]
    BadOption(String),
    #[error("{0}. Correct that option")]
    Mismatch(Mismatch),
}

/// How a skeleton is unlike a human body.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Deformity {
    #[error("it has no pair of arms above a pair of legs")]
    NoLimbPairs,
    #[error("it stands on all fours")]
    OnAllFours,
    #[error("its trunk lies across its legs, as an animal's does")]
    TrunkAcrossLegs,
    #[error("its legs are {metres} m long")]
    LegLength { metres: f32 },
    #[error("its left and right sides are in one place")]
    NoWidth,
    #[error("its {0} has no length")]
    NoLength(Role),
    #[error("its {0} is out of all proportion to its legs")]
    OutOfProportion(Role),
    #[error("its {role}, \"{bone}\", does not hang from \"{parent}\"")]
    Detached { role: Role, bone: String, parent: String },
}

/// How a finished clip differs from its source's own joints.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    #[error("the trunk is {degrees:.0}° off the source's. Name the character's model file as the reference file")]
    Leaning { degrees: f32 },
    #[error("the {role} is {degrees:.0}° off the source's. Check the roles of both rigs, and the source's rest pose")]
    Limb { role: Role, degrees: f32 },
    #[error("the shoulders are {degrees:.0}° off the source's. Give the source's spine bones their roles")]
    Spine { degrees: f32 },
    #[error(
        "the hips are at a height of {metres:.2} m, unlike the source's. Name the character's model file as the \
         reference file"
    )]
    HipHeight { metres: f32 },
    #[error(
        "it jumps in frame {frame}, where the source does not. Check the roles of both rigs, or trim that frame off"
    )]
    Jump { frame: usize },
}

/// Why a video's landmarks give no body.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LandmarkFault {
    #[error("no frame has a visible shoulder")]
    NobodySeen,
    #[error("they are positions in the image, and not in metres")]
    InImageSpace,
    #[error("some of its limbs have no length")]
    CollapsedLimbs,
}

/// How a bone map, a reference file or a prop that the user chose does not suit the skeleton.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    #[error("\"{0}\" is not a role. Roles are named as in Godot's SkeletonProfileHumanoid, such as LeftUpperArm")]
    UnknownRole(String),
    #[error("the bone map gives {role} to \"{bone}\", and no bone has that name")]
    UnknownBone { role: Role, bone: String },
    #[error("the bone map gives both {first} and {second} to \"{bone}\"")]
    TwoRoles { first: Role, second: Role, bone: String },
    #[error("the reference file \"{file}\" holds no T-pose or A-pose")]
    ReferenceNotAtRest { file: String },
    #[error("the reference file \"{file}\" is of another rig: the bone \"{bone}\" is not in it")]
    ReferenceLacksBone { file: String, bone: String },
    #[error("the reference file \"{file}\" is of another rig: the bone \"{bone}\" has other axes in it")]
    ReferenceHasOtherAxes { file: String, bone: String },
    #[error("the prop bone \"{0}\" is not in the target rig")]
    UnknownProp(String),
    #[error("the prop bone \"{0}\" carries part of the target's body")]
    PropCarriesBody(String),
}

impl Error {
    /// Whether the file is sound, and holds something else: a prop or an animal.
    pub fn is_no_humanoid(&self) -> bool {
        matches!(self, Self::MissingRoles(_) | Self::Misshapen(_) | Self::TooManyBones(_))
    }
}

fn list(roles: &[Role]) -> String {
    roles.iter().map(Role::to_string).collect::<Vec<_>>().join(", ")
}
