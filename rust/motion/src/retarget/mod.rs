//! The path of a take from one rig to another, in three stages:
//!
//! ```text
//! take -> analyse -> Analysis -> solve (target) -> Solution -> compress -> Retargeted
//! ```

mod align;
mod analyse;
mod check;
mod compress;
mod ends;
mod file;
mod loop_detection;
mod looping;
mod options;
mod props;
mod reduce;
mod smooth;
mod solve;
mod source_root;
mod transfer;
mod travel;
mod trend;
mod turning;
mod twist;
mod witness;

pub use self::analyse::{Analysis, analyse};
pub use self::compress::{Accuracy, Retargeted, compress};
pub use self::options::{ClipOption, LoopMode, NumberField, OptionField, Options, RootMotion, Unit};
pub use self::solve::{Solution, solve};
use crate::{Clip, Error, Rig, Warning};

/// Carries `take`, which is keyed on `source`, onto `target`, as a clip called `name`: all three stages at once.
pub fn retarget(source: &Rig, take: &Clip, target: &Rig, name: &str, options: &Options) -> Result<Retargeted, Error> {
    analyse(source, take, name, options)?.onto(target, options)
}

impl Analysis {
    /// Solves and compresses. In case contacts make a clip fail its check, it is made again without the hands', and
    /// then without the feet's too.
    pub fn onto(&self, target: &Rig, options: &Options) -> Result<Retargeted, Error> {
        match compress(&solve(self, target, options)?, options) {
            Err(Error::Flawed { .. }) if options.hand_contacts || options.foot_contacts => {
                let foot_contacts = options.foot_contacts && options.hand_contacts;
                let mut made =
                    self.onto(target, &Options { foot_contacts, hand_contacts: false, ..options.clone() })?;
                let clip = self.name.clone();
                made.warnings.push(if options.hand_contacts {
                    Warning::HandsNotHeld(clip)
                } else {
                    Warning::FeetNotHeld(clip)
                });
                Ok(made)
            }
            outcome => outcome,
        }
    }
}
