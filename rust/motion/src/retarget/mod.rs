//! The path of a take from one rig to another, in three stages:
//!
//! ```text
//! take -> analyse -> Analysis -> solve (target) -> Solution -> compress -> Retargeted
//! ```

mod align;
mod analyse;
mod check;
mod climb;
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
        let (made, flaw) = compress::with_flaw(&solve(self, target, options)?, options)?;
        let Some(flaw) = flaw else { return Ok(made) };
        // A build may need a pose that is far from the source's. A sound clip without that shows that no guess is wrong.
        let by_joints = Options { body_contacts: false, ..options.clone() };
        if options.body_contacts && compress::with_flaw(&solve(self, target, &by_joints)?, options)?.1.is_none() {
            return Ok(made);
        }
        let clip = self.name.clone();
        let (fewer, warning) = if options.hand_contacts {
            (Options { hand_contacts: false, ..options.clone() }, Warning::HandsNotHeld(clip))
        } else if options.foot_contacts {
            (Options { foot_contacts: false, ..options.clone() }, Warning::FeetNotHeld(clip))
        } else {
            return Err(Error::Flawed { clip, flaw });
        };
        let mut made = self.onto(target, &fewer)?;
        made.warnings.push(warning);
        Ok(made)
    }
}
