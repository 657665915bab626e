//! What a clip is good for.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Idle,
    Walk,
    Run,
    Strafe,
    Backwards,
    /// From the ground into the air. It may go on to land, and then serves for all three.
    Jump,
    Fall,
    Land,
    Unused,
}

impl Kind {
    pub const ALL: [Self; 9] = {
        use Kind::*;
        [Idle, Walk, Run, Strafe, Backwards, Jump, Fall, Land, Unused]
    };

    pub fn name(self) -> &'static str {
        ["idle", "walk", "run", "strafe", "backwards", "jump", "fall", "land", "unused"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()))
    }

    /// Gaits are all played by their measured velocities, so their four kinds differ in name alone.
    pub fn is_gait(self) -> bool {
        matches!(self, Self::Walk | Self::Run | Self::Strafe | Self::Backwards)
    }
}
