use std::fmt;

/// Why a bone was given its role, from the least sure to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Evidence {
    /// The shape allows another reading that is nearly as good.
    Guess,
    Shape,
    NameAndShape,
    Family,
    /// By the file itself, as VRM does.
    Declared,
    /// By the user.
    Chosen,
}

impl Evidence {
    /// From 0 to 1. It ranks roles for checking, and is not a probability.
    pub fn confidence(self) -> f32 {
        match self {
            Self::Guess => 0.4,
            Self::Shape => 0.7,
            Self::NameAndShape => 0.9,
            Self::Family | Self::Declared | Self::Chosen => 1.0,
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Guess => "a guess",
            Self::Shape => "shape",
            Self::NameAndShape => "name and shape",
            Self::Family => "the family's names",
            Self::Declared => "the file",
            Self::Chosen => "your choice",
        })
    }
}
