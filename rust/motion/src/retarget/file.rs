//! All the takes of one file.

use super::{Analysis, Options, Retargeted, analyse};
use crate::{Error, Part, Performer, Rig, Warning};

impl Part<'_> {
    pub fn analyse(&self) -> Result<Analysis, Error> {
        let mut analysis = analyse(&self.performer.rig, &self.take, &self.own_name, &self.options)?;
        analysis.name.clone_from(&self.name);
        Ok(analysis)
    }
}

impl Performer {
    /// The [`Self::parts`] on `target`. One that fails is left out with a warning, unless all do.
    pub fn clips(
        &self,
        target: &Rig,
        file_stem: &str,
        chosen_name: &str,
        options: &Options,
    ) -> Result<Vec<Retargeted>, Error> {
        let (mut clips, mut refusals) = (Vec::new(), Vec::new());
        for part in self.parts(file_stem, chosen_name, options)? {
            match part.analyse().and_then(|analysis| analysis.onto(target, &part.options)) {
                Ok(mut made) => {
                    made.warnings.splice(..0, part.performer.warnings().into_iter().chain(part.warning));
                    clips.push(Retargeted { has_own_loop_mode: part.has_own_loop_mode, ..made });
                }
                Err(cause) => refusals.push((part.name, cause)),
            }
        }
        let Some(first) = clips.first_mut() else {
            return Err(refusals.into_iter().next().map_or(Error::NoMotion, |(_, cause)| cause));
        };
        first
            .warnings
            .extend(refusals.into_iter().map(|(clip, cause)| Warning::TakeRefused { clip, cause: cause.into() }));
        Ok(clips)
    }
}
