//! All the takes of one file.

use super::{Analysis, Options, Retargeted, analyse};
use crate::{Error, Performer, Rig, Warning};

impl Performer {
    /// Each of the [`Self::named_takes`], analysed as it is asked for. A `chosen_name` has no say in what loops.
    pub fn analyses<'a>(
        &'a self,
        file_stem: &str,
        chosen_name: &str,
        options: &'a Options,
    ) -> impl Iterator<Item = Result<Analysis, Error>> + use<'a> {
        self.named_takes(file_stem, "").into_iter().zip(self.named_takes(file_stem, chosen_name)).map(
            |(own, chosen)| {
                let mut analysis = analyse(&own.performer.rig, own.take, &own.name, options)?;
                analysis.name = chosen.name;
                Ok(analysis)
            },
        )
    }

    /// The [`Self::named_takes`] on `target`. One that fails is left out with a warning, unless all do.
    pub fn clips(
        &self,
        target: &Rig,
        file_stem: &str,
        chosen_name: &str,
        options: &Options,
    ) -> Result<Vec<Retargeted>, Error> {
        let (mut clips, mut refusals) = (Vec::new(), Vec::new());
        for (analysis, named) in
            self.analyses(file_stem, chosen_name, options).zip(self.named_takes(file_stem, chosen_name))
        {
            match analysis.and_then(|analysis| analysis.onto(target, options)) {
                Ok(mut made) => {
                    made.warnings.splice(..0, named.performer.warnings());
                    clips.push(made);
                }
                Err(cause) => refusals.push((named.name, cause)),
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
