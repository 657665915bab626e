//! Every pair of options together, onto targets whose root is turned or scaled, against the source's own joints.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec3};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{LoopMode, Options, Performer, Rig, RootMotion, retarget};

use crate::stage::*;
use crate::workshop::Armature;

struct Case {
    motion: Motion,
    /// What the target's root bone is in the world. The body stays as it is, but takes on its scale.
    root: (f32, Quat),
    options: Options,
}

const FACTOR_COUNT: usize = 13;

type Choice = fn(&mut Case);

/// The ways to set each thing. Both motions repeat each second, so a trimmed one is still a cycle.
const FACTORS: [&[Choice]; FACTOR_COUNT] = [
    &[|it| it.motion = Motion::LongWalk { seconds: 2.0 }, |it| it.motion = Motion::Clap],
    &[
        |it| it.root = (1.0, Quat::from_rotation_x(-90f32.to_radians())),
        |it| it.root = (0.01, Quat::IDENTITY),
        |it| it.root = (100.0, Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 0.5))),
    ],
    &[|_| {}, |it| it.options.root_motion = RootMotion::RootBone, |it| it.options.root_motion = RootMotion::Keep],
    &[|_| {}, |it| it.options.loop_mode = LoopMode::Linear, |it| it.options.loop_mode = LoopMode::None],
    &[|_| {}, |it| it.options.trim_start = 1.0, |it| it.options.trim_end = 1.0],
    &[|_| {}, |it| it.options.frame_rate = Some(20.0), |it| it.options.frame_rate = Some(60.0)],
    &[|_| {}, |it| it.options.mirror = true],
    &[|_| {}, |it| it.options.smoothing = 0.03],
    &[|_| {}, |it| it.options.foot_contacts = false],
    &[|_| {}, |it| it.options.hand_contacts = false],
    &[|_| {}, |it| it.options.body_contacts = false],
    &[|_| {}, |it| it.options.max_error = 0.005],
    &[|_| {}, |it| it.options.props.extend([("Sword".into(), "Weapon".into())])],
];

/// Seeded rows of a choice for each factor, in which any two choices meet. Each is the best of a handful drawn.
fn rows() -> Vec<[usize; FACTOR_COUNT]> {
    let pairs = |row: [usize; FACTOR_COUNT]| {
        (0..FACTOR_COUNT).flat_map(move |one| (0..one).map(move |other| [one, row[one], other, row[other]]))
    };
    let all: usize =
        (0..FACTOR_COUNT).flat_map(|one| (0..one).map(move |other| FACTORS[one].len() * FACTORS[other].len())).sum();
    let (mut random, mut rows, mut met) = (TestRunner::deterministic(), Vec::new(), BTreeSet::new());
    while met.len() < all {
        let drawn =
            (0..200).map(|_| FACTORS.map(|choices| (0..choices.len()).new_tree(&mut random).unwrap().current()));
        let best = drawn.max_by_key(|&row| pairs(row).filter(|pair| !met.contains(pair)).count()).unwrap();
        met.extend(pairs(best));
        rows.push(best);
    }
    rows
}

fn armed_source(actor: &Actor, motion: Motion) -> Performer {
    let mut armature = Armature::of(&source(&actor.clip(motion, 30)));
    armature.add("Sword", "RightHand", "RightHandMiddle1", 0.8);
    Performer::new(armature.source()).unwrap()
}

fn armed_target((scale, turn): (f32, Quat)) -> Rig {
    let mut armature = Armature::mannequin();
    armature.add("Weapon", "hand_r", "middle_01_r", 0.8);
    let root = armature.find("root");
    armature.frames[0][root] = Mat4::from_quat(turn);
    armature.frames[0].iter_mut().for_each(|bone| *bone *= Mat4::from_scale(Vec3::splat(scale)));
    Rig::new(armature.source().skeleton).unwrap()
}

#[test]
fn any_two_options_together_follow_the_sources_joints() {
    let actor = Actor::mixamo().with_prefix("");
    for row in rows() {
        let mut case = Case { motion: Motion::Idle, root: (1.0, Quat::IDENTITY), options: Options::default() };
        FACTORS.iter().zip(row).for_each(|(choices, choice)| choices[choice](&mut case));
        let Case { motion, root, options } = case;
        let (source, target) = (armed_source(&actor, motion), armed_target(root));
        let clip = retarget(&source.rig, &source.takes[0], &target, "Take", &options).unwrap().clip;
        let context = format!("{motion:?} onto {root:?} with {options:?}");
        assert_in!(clip.duration + options.trim_start + options.trim_end, 1.999..2.001, "length of {context}");

        let given = |joint: &str, side: &str, time: f32| {
            let side = if options.mirror == (side == "l") { "r" } else { "l" };
            let at = actor.position(&format!("{joint}_{side}"), motion, (options.trim_start + time).into());
            if options.mirror { at.with_x(-at.x) } else { at }
        };
        for time in [0.0, 0.2, 0.5, 0.8, 1.0] {
            let skeleton = target.skeleton();
            let world = skeleton.world_matrices(&clip.pose(skeleton, time));
            let at = |name: &str| world[skeleton.find(name).unwrap()].w_axis.truncate();
            let got =
                |joint: &str, side: &str| at(&MANNEQUIN.skeleton().bones()[bone(&format!("{joint}_{side}"))].name);
            // Holding a contact bends a limb off the source's, to make up for other proportions.
            let arm_slack = if options.body_contacts { 5.0 } else { 2.0 };
            let arm_slack = if options.hand_contacts && motion == Motion::Clap { 15.0 } else { arm_slack };
            let leg_slack = if options.foot_contacts { 8.0 } else { 2.0 };
            let limbs = [(["shoulder", "elbow", "wrist"], arm_slack), (["hip", "knee", "ankle"], leg_slack)];
            for ((joints, slack), side) in limbs.into_iter().flat_map(|limb| [(limb, "l"), (limb, "r")]) {
                for (from, to) in joints.into_iter().zip(&joints[1..]) {
                    let wanted = given(to, side, time) - given(from, side, time);
                    let degrees = (got(to, side) - got(from, side)).angle_between(wanted).to_degrees();
                    assert_in!(degrees, ..slack, "{from}_{side} at {time} s of {context}");
                }
            }

            let hips = |time| given("hip", "l", time).midpoint(given("hip", "r", time)) * scale(&actor);
            let put_back =
                if options.root_motion == RootMotion::InPlace { clip.info.velocity * time } else { Vec3::ZERO };
            // A clip that begins far from the origin is brought to it, unless its travel is kept.
            let start = if options.root_motion == RootMotion::Keep { 0.0 } else { hips(0.0).z };
            let miss = got("hip", "l").midpoint(got("hip", "r")) + put_back + Vec3::Z * start - hips(time);
            assert_in!(miss.length(), ..0.05, "hips at {time} s of {context}");
            assert_in!(at("Weapon").distance(at("hand_r")), 0.03..0.12, "prop at {time} s of {context}");
        }
    }
}
