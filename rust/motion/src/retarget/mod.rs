//! The path of a take from one rig to another, in three stages:
//!
//! ```text
//! take -> analyse -> Analysis -> solve (target) -> Solution -> compress -> Retargeted
//! ```

mod accuracy;
mod align;
mod analyse;
mod compress;
mod ends;
mod loop_detection;
mod looping;
mod options;
mod props;
mod reduce;
mod smooth;
mod solve;
mod transfer;
mod travel;
mod twist;

pub use self::accuracy::Accuracy;
pub use self::analyse::{Analysis, analyse};
pub use self::compress::{Retargeted, compress};
pub use self::options::{ClipOption, LoopMode, NumberField, OptionField, Options, RootMotion, Unit};
pub use self::solve::{Solution, solve};
use crate::{Clip, Error, Rig};

/// Carries `take`, which is keyed on `source`, onto `target`, as a clip called `name`: all three stages at once.
pub fn retarget(source: &Rig, take: &Clip, target: &Rig, name: &str, options: &Options) -> Result<Retargeted, Error> {
    let solution = solve(&analyse(source, take, name, options)?, target, options)?;
    compress(&solution, options)
}
