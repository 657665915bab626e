//! Retargeting a fixture, and measuring the result as a player would show it.

use std::path::Path;
use std::sync::LazyLock;

use glam::{Mat4, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_formats::{Armature, Format};
use understudy_motion::{Error, Options, Performer, Retargeted, Rig, RootMotion, Source, retarget};

pub(crate) static MANNEQUIN: LazyLock<Rig> = LazyLock::new(|| Rig::new(Armature::mannequin().skeleton).unwrap());

/// One of each build.
pub(crate) fn actors() -> [(&'static str, Actor); 4] {
    [("mixamo", Actor::mixamo()), ("cc", Actor::cc()), ("kevin", Actor::kevin()), ("human", Actor::kevin_human())]
}

pub(crate) fn source(fbx: &[u8]) -> Source {
    Format::Fbx.parse(fbx, Path::new("")).unwrap().source
}

pub(crate) fn performer(fbx: &[u8]) -> Performer {
    Performer::new(source(fbx)).unwrap()
}

/// The default options, but for the root motion and what `set` changes.
pub(crate) fn options(root_motion: RootMotion, set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    options.root_motion = root_motion;
    set(&mut options);
    options
}

pub(crate) fn keep() -> Options {
    options(RootMotion::Keep, |_| {})
}

pub(crate) fn try_play(performer: &Performer, name: &str, options: &Options) -> Result<Played, Error> {
    retarget(&performer.rig, &performer.takes[0], &MANNEQUIN, name, options).map(Played)
}

pub(crate) fn play(actor: &Actor, motion: Motion, options: &Options) -> Played {
    try_play(&performer(&actor.clip(motion, 30)), &format!("{motion:?}"), options).unwrap()
}

/// How much larger the mannequin's movements are than the actor's.
pub(crate) fn scale(actor: &Actor) -> f32 {
    (rest("hip_l").distance(rest("knee_l")) + rest("knee_l").distance(rest("ankle_l"))) / actor.leg_length()
}

pub(crate) fn rest(joint: &str) -> Vec3 {
    let skeleton = MANNEQUIN.skeleton();
    skeleton.world_matrices(&skeleton.rest_pose())[bone(joint)].w_axis.truncate()
}

/// The mannequin's bone at one of the fixtures' joints, or of that name.
pub(crate) fn bone(joint: &str) -> usize {
    let (landmark, side) = joint.split_once('_').unwrap_or((joint, ""));
    let name = match (landmark, side) {
        ("neck", _) => "neck_01".into(),
        ("head", _) => "Head".into(),
        ("shoulder", _) => format!("upperarm_{side}"),
        ("elbow", _) => format!("lowerarm_{side}"),
        ("wrist", _) => format!("hand_{side}"),
        ("hip", _) => format!("thigh_{side}"),
        ("knee", _) => format!("calf_{side}"),
        ("ankle", _) => format!("foot_{side}"),
        ("index" | "middle" | "pinky", "l" | "r") => format!("{landmark}_01_{side}"),
        _ => joint.to_owned(),
    };
    MANNEQUIN.skeleton().find(&name).unwrap()
}

/// The greatest distance of any point from the first.
pub(crate) fn spread(points: impl IntoIterator<Item = Vec3>) -> f32 {
    let points: Vec<Vec3> = points.into_iter().collect();
    most(points.iter().map(|point| point.distance(points[0])))
}

/// Panics on no values, so that a check cannot pass by measuring nothing.
pub(crate) fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().max_by(f32::total_cmp).unwrap()
}

/// Asserts that a measure lies in a range, and shows it if not.
macro_rules! assert_in {
    ($value:expr, $range:expr, $($context:tt)+) => {{
        let (value, range) = ($value, $range);
        assert!(range.contains(&value), "{}: {value} is outside {range:?}", format!($($context)+));
    }};
}
pub(crate) use assert_in;

pub(crate) struct Played(pub Retargeted);

impl Played {
    pub(crate) fn matrices(&self, time: f32) -> Vec<Mat4> {
        MANNEQUIN.skeleton().world_matrices(&self.0.clip.pose(MANNEQUIN.skeleton(), time))
    }

    pub(crate) fn at(&self, joint: &str, time: f32) -> Vec3 {
        self.matrices(time)[bone(joint)].w_axis.truncate()
    }

    /// The time of every frame.
    pub(crate) fn times(&self) -> Vec<f32> {
        let clip = &self.0.clip;
        let last = (clip.duration * clip.frame_rate).round() as usize;
        (0..=last).map(|frame| clip.duration * frame as f32 / last as f32).collect()
    }

    /// Where a joint is in every frame.
    pub(crate) fn path(&self, joint: &str) -> Vec<Vec3> {
        self.times().into_iter().map(|time| self.at(joint, time)).collect()
    }

    /// The furthest that the ball of a foot moves during any spell in which the actor's stays put.
    pub(crate) fn skate(&self, actor: &Actor, motion: Motion, world_velocity: Vec3) -> f32 {
        let times = self.times();
        most(["ball_l", "ball_r"].into_iter().flat_map(|ball| {
            let frames: Vec<(Vec3, Vec3)> = (times.iter())
                .map(|&time| (actor.position(ball, motion, time.into()), self.at(ball, time) + world_velocity * time))
                .collect();
            let stances = frames.chunk_by(|one, next| one.0.distance(next.0) < 1e-4).filter(|stance| stance.len() > 3);
            stances.map(|stance| spread(stance.iter().map(|frame| frame.1))).collect::<Vec<_>>()
        }))
    }
}

/// The greatest change of velocity from one frame to the next, in metres a frame squared.
pub(crate) fn jolt(path: &[Vec3]) -> f32 {
    most(path.windows(3).map(|at| (at[0] - 2.0 * at[1] + at[2]).length()))
}
