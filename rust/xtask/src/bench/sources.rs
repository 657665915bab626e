//! The batch of motion files that benchmarks work on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{files, paths};

pub(super) const BATCH_SIZE: usize = 199;

pub(super) struct Sources {
    files: Vec<PathBuf>,
    corpus: Option<PathBuf>,
}

impl Sources {
    /// The real files that have measured joint positions, if they are at hand, or else the fixtures.
    pub(super) fn find() -> Result<Self> {
        let Some(corpus) = super::real("corpus") else {
            return Ok(Self { files: files::below(&paths::repo().join("fixtures/clips"))?, corpus: None });
        };
        let truth = corpus.join("truth");
        let answers = files::below(&truth)?;
        ensure!(!answers.is_empty(), "{} is empty", truth.display());
        let sources = answers.iter().map(|answer| Ok(corpus.join(answer.strip_prefix(&truth)?).with_extension("fbx")));
        Ok(Self { files: sources.collect::<Result<_>>()?, corpus: Some(corpus) })
    }

    /// Fills `folder` with a batch: the sources over and over, each round in a subfolder.
    pub(super) fn copy_batch(&self, folder: &Path) -> Result<()> {
        for (index, file) in self.files.iter().cycle().take(BATCH_SIZE).enumerate() {
            let round = folder.join((index / self.files.len()).to_string());
            files::copy(file, &round.join(file.file_name().context("a source has no name")?))?;
        }
        Ok(())
    }

    pub(super) fn describe_batch(&self) -> String {
        let kind = if self.corpus.is_some() { "real files" } else { "fixtures" };
        format!("{BATCH_SIZE} files ({} {kind}, repeated)", self.files.len())
    }

    /// The folder of real files, if they are in use.
    pub(super) fn corpus(&self) -> Option<&Path> {
        self.corpus.as_deref()
    }
}
