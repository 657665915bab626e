//! One file's import, run again to keep what the report and the preview show.

use std::ops::Range;

use understudy_formats::Report;
use understudy_motion::{BoneMap, NamedTake, Performer, Retargeted, Segment, Split};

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
    /// What each clip was made from.
    pub origins: Vec<Origin>,
}

pub(super) struct Origin {
    pub clip: String,
    /// Among the performer's named takes.
    take: usize,
    /// In that take.
    pub seconds: Range<f32>,
}

impl Inspection {
    pub(super) fn new(job: Job) -> Self {
        let findings = job.read().and_then(|(header, performer)| {
            let (mut report, clips) = (Report::new(&header, &performer), job.retarget(&performer)?);
            report.add_clips(&clips, &job.target.rig);
            let parts = performer.parts(&job.stem(), &job.options.clip_name, &job.options.solver)?;
            let origins = parts
                .into_iter()
                .map(|part| Origin { clip: part.name, take: part.take_index, seconds: part.seconds })
                .collect();
            Ok(Findings { report, performer, clips, origins })
        });
        let skeleton = match &findings {
            Ok(findings) => Some(findings.performer.rig.skeleton().clone()),
            Err(_) => understudy_formats::read(&job.file).ok().map(|document| document.source.skeleton),
        };
        let bones = skeleton.iter().flat_map(|skeleton| skeleton.bones()).map(|bone| bone.name.clone()).collect();
        Self { job, bones, findings }
    }

    /// The user's, or else the moves between the pauses, with the take's length. None unless the file has one take.
    pub(super) fn segments(&self) -> Option<(Vec<Segment>, f32)> {
        let (findings, options) = (self.findings.as_ref().ok()?, &self.job.options.solver);
        let [NamedTake { take, .. }] = findings.performer.named_takes("", "")[..] else { return None };
        let found = findings.origins.iter().filter(|_| options.split == Split::Auto && options.segments.is_empty());
        let segment = |it: &Origin| Segment {
            name: it.clip.clone(),
            start: it.seconds.start,
            end: it.seconds.end,
            ..Segment::default()
        };
        Some((options.segments.iter().cloned().chain(found.map(segment)).collect(), take.duration))
    }

    pub(super) fn chosen_roles(&self) -> &BoneMap {
        &self.job.options.reader.roles
    }
}

impl Findings {
    pub(super) fn clip(&self, name: &str) -> Option<&Retargeted> {
        self.clips.iter().find(|made| made.clip.name == name)
    }

    /// The one that the clip of this name was made from, and the time in it at which the clip starts.
    pub(super) fn take(&self, name: &str) -> Option<(NamedTake<'_>, f32)> {
        let origin = self.origins.iter().find(|origin| origin.clip == name)?;
        Some((self.performer.named_takes("", "").into_iter().nth(origin.take)?, origin.seconds.start))
    }
}
