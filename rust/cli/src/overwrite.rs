//! What a command may replace. Emotes, pictures and captures see to themselves, through [`Output`].

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Context;
use understudy_emote::Output;
use understudy_formats::{PackIndex, PackOrigin};

#[derive(clap::Args)]
pub(crate) struct Force {
    /// Replace the output even if it is not this command's own earlier result. An input is never replaced
    #[arg(long)]
    pub force: bool,
}

impl Force {
    pub(crate) fn on(&self, output: Output) -> Output {
        Output { force: self.force, ..output }
    }
}

/// Why a pack is not written without `--force`.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{}: it exists, and is not a pack that Understudy wrote. Give --out another name", .0.display())]
    NotAPack(PathBuf),
    #[error("{} is left as it was, because files failed. Mend them or leave them out", .0.display())]
    InputsFailed(PathBuf),
    #[error(
        "{} is left as it was, because it would lose {}. Name all of its sources, give --out another name",
        pack.display(), clips.join(", ")
    )]
    WouldLoseClips { pack: PathBuf, clips: Vec<String> },
}

pub(crate) fn needs_force(error: &anyhow::Error) -> bool {
    error.is::<Refusal>() || error.downcast_ref().is_some_and(understudy_emote::Error::needs_force)
}

/// The pack that is at `out` now, if any.
pub(crate) fn earlier_pack(out: &Path) -> anyhow::Result<Option<PackIndex>> {
    if !out.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(None);
    }
    let index = PackIndex::read(out).with_context(|| out.display().to_string())?;
    Ok(Some(index.ok_or_else(|| Refusal::NotAPack(out.into()))?))
}

/// A clip of the `old` pack may go only if its source was read again, and no longer gives it. Those clips are returned.
pub(crate) fn check_replacement(out: &Path, old: &PackIndex, new: &PackOrigin) -> Result<Vec<String>, Refusal> {
    let kept: HashSet<&String> = new.clips_by_source.values().flatten().collect();
    let gone: Vec<String> = old.clip_names.iter().filter(|name| !kept.contains(name)).cloned().collect();
    if new.is_partial && !(old.origin.is_partial && gone.is_empty()) {
        return Err(Refusal::InputsFailed(out.into()));
    }
    let was_read_again = |(source, old_clips): &(&String, &Vec<String>)| {
        // Folders are often namesakes, so one that gives none of the same clips is taken for another.
        let is_the_same = |clips: &Vec<String>| !source.ends_with('/') || clips.iter().any(|it| old_clips.contains(it));
        new.clips_by_source.get(*source).is_some_and(is_the_same)
    };
    let remade: HashSet<&String> =
        old.origin.clips_by_source.iter().filter(was_read_again).flat_map(|it| it.1).collect();
    let lost: Vec<String> = gone.iter().filter(|name| !remade.contains(name)).cloned().collect();
    if lost.is_empty() { Ok(gone) } else { Err(Refusal::WouldLoseClips { pack: out.into(), clips: lost }) }
}
