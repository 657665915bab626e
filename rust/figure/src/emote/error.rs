//! Why an emote cannot be read.

use serde_json::Value;
use understudy_files::TextError;

use super::Emote;
use crate::Part;

/// No pose needs a larger number, and below it the maths stays finite.
pub(super) const LARGEST_VALUE: f64 = 1e6;

/// Each message gives the cause and the remedy; callers add the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EmoteError {
    #[error(transparent)]
    Syntax(#[from] TextError),
    #[error("it has neither an \"emote\" nor any \"animations\". Use an Emotecraft, Bedrock or GeckoLib file")]
    NoEmoteObject,
    #[error("it is at version {0}, and versions 1 to 3 are read. Export it in one of those")]
    NewerVersion(f64),
    #[error("its \"endTick\" is missing or not above 0. Set it to the last tick")]
    NoEndTick,
    #[error("its \"returnTick\" is {tick}. In a loop it must be from 0 to the \"endTick\", {end}")]
    ReturnTickOutside { tick: i32, end: i32 },
    #[error("its \"moves\" is missing or not an array. Add one")]
    NoMoves,
    #[error("in move {number}, {cause}")]
    InMove { number: usize, cause: Box<Self> },
    #[error("\"tick\" is missing or negative. Give each move its tick")]
    NoTick,
    #[error("\"{}\" is not an object. Give it channels, such as \"pitch\"", .0.name())]
    NoChannels(Part),
    #[error("\"{key}\" is {value}. It must be a number within ±{LARGEST_VALUE}, with a point for decimals")]
    NotANumber { key: &'static str, value: Box<Value> },
    #[error("\"{key}\" is {tick}, and the limit is {limit}. Shorten the emote", limit = Emote::MAX_TICKS)]
    TooLong { key: &'static str, tick: f64 },

    #[error("in \"{name}\", {cause}")]
    In { name: String, cause: Box<Self> },
    #[error("the key \"{0}\" is not a time in seconds with one value or three. Export it again")]
    NotAKey(String),
    #[error("the Molang expression `{0}` cannot be worked out without the game. Bake it into keys in Blockbench")]
    Molang(String),
    #[error("it moves none of the player's parts, such as \"right_arm\". Animate the player's own model")]
    NoPlayerParts,
    #[error("its bones hang more than {0} deep, or from one another. Check its \"parents\"")]
    ParentsTooDeep(usize),
    #[error("its bones and expressions are too many for its length. Shorten it, or bake it into keys")]
    TooMuchWork,

    #[error("it is cut short or damaged. Export it again")]
    Damaged,
    #[error("its binary format is at version {0}, which is too new. Export it as JSON")]
    NewerBinary(u8),
    #[error("it has a Molang expression, which only its JSON spells out. Export it as JSON")]
    BinaryMolang,
}

impl EmoteError {
    pub(super) fn within(self, name: &str) -> Self {
        Self::In { name: name.into(), cause: Box::new(self) }
    }
}
