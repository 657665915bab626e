//! One file's import, run again to keep what the report and the preview show.

use understudy_formats::Report;
use understudy_motion::{BoneMap, NamedTake, Performer, Retargeted};

use crate::editor::import::{ImportError, Job};

pub(super) struct Inspection {
    pub job: Job,
    /// All the source's, also if it is no humanoid, for the user to choose from.
    pub bones: Vec<String>,
    pub findings: Result<Findings, ImportError>,
}

pub(super) struct Findings {
    pub report: Report,
    pub performer: Performer,
    pub clips: Vec<Retargeted>,
    stem: String,
    chosen_name: String,
}

impl Inspection {
    pub(super) fn new(job: Job) -> Self {
        let findings = job.read().and_then(|(header, performer)| {
            let (mut report, clips) = (Report::new(&header, &performer), job.retarget(&performer)?);
            report.add_clips(&clips, &job.target.rig);
            Ok(Findings { report, performer, clips, stem: job.stem(), chosen_name: job.options.clip_name.clone() })
        });
        let skeleton = match &findings {
            Ok(findings) => Some(findings.performer.rig.skeleton().clone()),
            Err(_) => understudy_formats::read(&job.file).ok().map(|document| document.source.skeleton),
        };
        let bones = skeleton.iter().flat_map(|skeleton| skeleton.bones()).map(|bone| bone.name.clone()).collect();
        Self { job, bones, findings }
    }

    pub(super) fn chosen_roles(&self) -> &BoneMap {
        &self.job.options.reader.roles
    }
}

impl Findings {
    pub(super) fn clip(&self, name: &str) -> Option<&Retargeted> {
        self.clips.iter().find(|made| made.clip.name == name)
    }

    /// The one that the clip of this name was made from.
    pub(super) fn take(&self, name: &str) -> Option<NamedTake<'_>> {
        self.performer.named_takes(&self.stem, &self.chosen_name).into_iter().find(|take| take.name == name)
    }
}
