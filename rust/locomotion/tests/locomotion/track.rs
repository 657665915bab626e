//! A character that is driven frame by frame, and what its joints did in the world.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_formats::{Armature, Format};
use understudy_locomotion::{Animator, Event, Hit, Input, MoveSet, Offer, Placement, Whereabouts};
use understudy_motion::pose::{LocalPose, Rigid};
use understudy_motion::{Clip, Options, Performer, Rig, Role, RootMotion, Side, retarget};

pub(crate) static RIG: LazyLock<Rig> = LazyLock::new(|| Rig::new(Armature::mannequin().skeleton).unwrap());
pub(crate) const RUN: Motion = Motion::Run { heading: 0.0 };
pub(crate) static ALL: LazyLock<Arc<MoveSet>> =
    LazyLock::new(|| moves(&[Motion::Idle, Motion::Walk, RUN, Motion::Jump]));

pub(crate) fn clip(motion: Motion, root_motion: RootMotion) -> Clip {
    let source = Format::Fbx.parse(&Actor::mixamo().clip(motion, 60), Path::new("")).unwrap().source;
    let (performer, mut options) = (Performer::new(source).unwrap(), Options::default());
    (options.root_motion, options.body_contacts) = (root_motion, false);
    retarget(&performer.rig, &performer.takes[0], &RIG, "Clip", &options).unwrap().clip
}

pub(crate) fn moves(motions: &[Motion]) -> Arc<MoveSet> {
    let clips: Vec<Clip> = motions.iter().map(|&motion| clip(motion, RootMotion::InPlace)).collect();
    Arc::new(MoveSet::new(&RIG, &clips.iter().map(|clip| Offer { clip, kind: None }).collect::<Vec<_>>()))
}

/// Ground that varies along Z alone.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    /// Its height and its slope.
    pub surface: fn(f32) -> (f32, f32),
    /// The height at which the body goes.
    pub path: fn(f32) -> f32,
}

pub(crate) struct Track {
    pub animator: Animator,
    pub place: Rigid,
    pub rate: f32,
    pub on_floor: bool,
    pub ground: Option<(Ground, Placement)>,
    /// In the body's axes.
    pub velocity: Vec3,
    pub frames: Vec<(Rigid, LocalPose)>,
    pub events: Vec<Event>,
}

impl Track {
    pub(crate) fn new(moves: &Arc<MoveSet>, rate: f32) -> Self {
        let animator = Animator::new(moves.clone());
        let (frames, events) = Default::default();
        Self {
            animator,
            place: Rigid::IDENTITY,
            rate,
            on_floor: true,
            ground: None,
            velocity: Vec3::ZERO,
            frames,
            events,
        }
    }

    pub(crate) fn whereabouts(&self) -> Whereabouts {
        let model_to_world = Affine3A::from_rotation_translation(self.place.rotation, self.place.position);
        Whereabouts { model_to_world, floor_velocity: Vec3::ZERO }
    }

    pub(crate) fn input(&self) -> Input {
        let velocity = self.place.rotation * self.velocity;
        Input {
            seconds: 1.0 / self.rate,
            whereabouts: self.whereabouts(),
            velocity,
            on_floor: self.on_floor,
            blend_time: 0.3,
        }
    }

    /// Speeds up to `wish` at 10 m/s², and turns by so many radians a second.
    pub(crate) fn go(&mut self, seconds: f32, wish: Vec3, turn: f32) -> &mut Self {
        for _ in 0..(seconds * self.rate).round() as usize {
            self.advance_body(wish, turn);
            self.animator.update(&self.input(), &mut self.events);
            self.show(self.animator.pose().clone(), None);
        }
        self
    }

    pub(crate) fn advance_body(&mut self, wish: Vec3, turn: f32) {
        self.velocity = self.velocity.move_towards(wish, 10.0 / self.rate);
        let step = Rigid { rotation: Quat::from_rotation_y(turn / self.rate), position: self.velocity / self.rate };
        self.place = self.place * self.animator.root_step() * step;
        self.ground.iter().for_each(|(ground, _)| self.place.position.y = (ground.path)(self.place.position.z));
    }

    /// `locks` is None for the animator's own pose.
    pub(crate) fn show(&mut self, mut pose: LocalPose, locks: Option<bool>) {
        let (place, whereabouts) = (self.place, self.whereabouts());
        if let Some((ground, placement)) = &mut self.ground {
            let ray = |from: Vec3, to: Vec3| {
                let [from, to] = [from, to].map(|point| place.apply(point));
                let (height, slope) = (ground.surface)(from.z);
                let normal = place.rotation.conjugate() * Vec3::new(0.0, 1.0, -slope).normalize();
                (to.y..from.y)
                    .contains(&height)
                    .then(|| Hit { position: place.inverse().apply(from.with_y(height)), normal })
            };
            let now = (&whereabouts, 1.0 / self.rate);
            if let Some(locks) = locks {
                placement.place(&RIG, now, locks, ray, &mut pose);
            } else if placement.follow(now, self.animator.plans().unwrap(), ray) {
                placement.reach(&RIG, &mut pose);
            }
        }
        self.frames.push((place, pose));
    }

    pub(crate) fn path(&self, role: Role) -> Vec<Vec3> {
        self.frames
            .iter()
            .map(|(place, pose)| place.apply(RIG.model_of(pose, RIG.humanoid().bone(role)).position))
            .collect()
    }

    /// By frame, the heel and the ball, each with its height over the ground.
    pub(crate) fn soles(&self, side: Side) -> Vec<[(Vec3, f32); 2]> {
        let foot = RIG.humanoid().bone(Role::Foot(side));
        let point = |(place, pose): &(Rigid, LocalPose), rest: Vec3| {
            let at = (*place * RIG.model_of(pose, foot) * RIG.rest_model()[foot].inverse()).apply(rest);
            (at, at.y - rest.y - self.ground.as_ref().map_or(0.0, |(ground, _)| (ground.surface)(at.z).0))
        };
        self.frames.iter().map(|frame| RIG.sole(side).map(|rest| point(frame, rest))).collect()
    }

    /// The furthest that a foot slips in any spell on the ground, and how many such spells there were.
    pub(crate) fn drift(&self) -> (f32, usize) {
        let is_down = |sole: &[(Vec3, f32); 2]| sole[0].1.min(sole[1].1) < 0.004;
        let slip = |pair: &[[(Vec3, f32); 2]]| [0, 1].map(|at| (pair[1][at].0 - pair[0][at].0).with_y(0.0).length());
        let of_side = |side| {
            let soles = self.soles(side);
            let stances = soles
                .chunk_by(|one, next| is_down(one) == is_down(next))
                .filter(|run| run.len() > 3 && is_down(&run[0]));
            let drift =
                |run: &[_]| run[1..run.len() - 1].windows(2).map(slip).map(|[heel, ball]| heel.min(ball)).sum::<f32>();
            stances.map(drift).collect::<Vec<_>>()
        };
        let drifts = Side::BOTH.map(of_side).concat();
        (most(drifts.iter().copied()), drifts.len())
    }

    pub(crate) fn deepest(&self) -> f32 {
        most(Side::BOTH.map(|side| self.soles(side)).concat().into_iter().flatten().map(|(_, height)| -height))
    }

    /// The greatest acceleration of a joint, over a thirtieth of a second.
    pub(crate) fn jolt(&self, role: Role) -> f32 {
        let (path, gap) = (self.path(role), (self.rate / 30.0).round() as usize);
        let second_difference = |at: &[Vec3]| (at[0] - 2.0 * at[gap] + at[2 * gap]).length();
        most(path.windows(2 * gap + 1).map(second_difference)) * (self.rate / gap as f32).powi(2)
    }

    pub(crate) fn footsteps(&self) -> Vec<Side> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Footstep { side, .. } = event { Some(*side) } else { None })
            .collect()
    }
}

/// Panics on no values, so that a check cannot pass by measuring nothing.
pub(crate) fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().max_by(f32::total_cmp).unwrap()
}

macro_rules! assert_in {
    ($value:expr, $range:expr, $($context:tt)+) => {{
        let (value, range) = ($value, $range);
        assert!(range.contains(&value), "{}: {value} is outside {range:?}", format!($($context)+));
    }};
}
pub(crate) use assert_in;
