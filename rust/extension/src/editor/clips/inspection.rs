//! One file's import, run again to keep what the report and the preview show.

use understudy_formats::Report;
use understudy_motion::{BoneMap, Clip, Performer, Retargeted};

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
    /// One for each of the performer's takes.
    pub clips: Vec<Retargeted>,
}

impl Inspection {
    pub(super) fn new(job: Job) -> Self {
        let findings = job.read().and_then(|(header, performer)| {
            let (mut report, clips) = (Report::new(&header, &performer), job.retarget(&performer)?);
            report.add_clips(&clips);
            Ok(Findings { report, performer, clips })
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
    /// The take that the clip of this name was made from, and the clip.
    pub(super) fn find(&self, name: &str) -> Option<(&Clip, &Retargeted)> {
        self.performer.takes.iter().zip(&self.clips).find(|(_, made)| made.clip.name == name)
    }
}
