//! Which clips play, and where in each: all that a pose is made from.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use understudy_motion::pose::LocalPose;

use crate::action::Action;
use crate::moves::{MoveSet, Pace, Phase, Stage};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Playing {
    /// The one that the gaits are blended for.
    pub velocity: Vec3,
    pub phase: Phase,
    pub is_stepping: bool,
    pub idle_time: f32,
    /// These two have the time since they began.
    pub stage: Option<(Stage, f32)>,
    pub action: Option<(Arc<str>, f32)>,
}

/// The clips that a [`Playing`] refers to.
pub(crate) struct Repertoire {
    pub moves: Arc<MoveSet>,
    pub actions: HashMap<Arc<str>, Arc<Action>>,
}

impl Repertoire {
    pub(crate) fn action(&self, playing: &Playing) -> Option<(&Action, f32)> {
        playing.action.as_ref().and_then(|(name, time)| Some((&**self.actions.get(name)?, *time)))
    }

    /// Fills `pose`. The `pace` is that of the velocity that is `playing`.
    pub(crate) fn pose(&self, playing: &Playing, pace: &Pace, pose: &mut LocalPose) {
        match playing.stage.and_then(|(stage, elapsed)| Some((self.moves.air.part(stage)?, elapsed))) {
            Some((part, elapsed)) => part.reel.mix_into(pose, part.time(elapsed), 1.0),
            None => pace.pose(playing.phase, playing.idle_time, pose),
        }
        if let Some((action, time)) = self.action(playing) {
            action.lay_over(self.moves.rig().connected(), time, pose);
        }
    }

    /// The pose now, and the one `seconds` later if nothing changes.
    pub(crate) fn pose_and_next(&self, playing: &Playing, seconds: f32) -> [LocalPose; 2] {
        let (pace, mut later) = (Pace::new(&self.moves, playing.velocity), playing.clone());
        later.run_clocks(seconds, &self.moves);
        later.phase.advance(if playing.is_stepping { seconds / pace.period } else { 0.0 });
        [playing, &later].map(|playing| {
            let mut pose = self.moves.idle.first_pose().clone();
            self.pose(playing, &pace, &mut pose);
            pose
        })
    }
}

impl Playing {
    /// All but the phase, which the feet drive.
    pub(crate) fn run_clocks(&mut self, seconds: f32, moves: &MoveSet) {
        self.idle_time = (self.idle_time + seconds) % moves.idle.duration;
        self.stage.iter_mut().for_each(|(_, elapsed)| *elapsed += seconds);
        self.action.iter_mut().for_each(|(_, elapsed)| *elapsed += seconds);
    }
}
