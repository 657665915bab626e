//! Each kind of goal, on the mannequin standing still.

use glam::Vec3;
use understudy_motion::goals::{Demand, Gap, Goal, Leeway, Movers, Obstacle, Point, Wanted, meet};
use understudy_motion::pose::{self, Frames};
use understudy_motion::{Clip, Hull, Side};

use crate::stage::*;

const HELD: std::ops::Range<usize> = 20..40;
const WEIGHT: f32 = 120.0;

/// Two seconds of standing with bent knees and elbows, changed to meet these demands in the frames that are `HELD`.
fn standing<'a>(demands: impl IntoIterator<Item = (Point, Demand<'a>)>) -> Frames {
    let mut motion = MANNEQUIN.sample_local_poses(&Clip::new("", 2.0, 30.0, Vec::new()), 0.0..2.0, 30.0).unwrap();
    let chains = Side::BOTH.into_iter().flat_map(|side| [MANNEQUIN.arm_chain(side), MANNEQUIN.leg_chain(side)]);
    for chain in chains {
        motion.poses_mut().for_each(|it| pose::bend_and_aim(MANNEQUIN.skeleton(), &chain, 0.8, Vec3::NEG_Y, it));
    }
    let goals: Vec<Goal> = demands.into_iter().map(|(point, demand)| Goal { point, frames: HELD, demand }).collect();
    meet(&goals, &MANNEQUIN, &mut motion, &Leeway::new(Movers::Limbs, false));
    motion
}

fn place(motion: &Frames, point: Point, frame: usize) -> Vec3 {
    pose::model_transform(MANNEQUIN.skeleton(), motion.pose(frame), point.bone).apply(point.offset)
}

fn joint(name: &str) -> Point {
    Point::joint(bone(name))
}

fn throughout(value: Vec3) -> Vec<Wanted> {
    vec![Wanted { value, weight: Vec3::splat(WEIGHT) }; HELD.len()]
}

#[test]
fn a_point_on_any_part_of_a_limb_gets_to_its_place_and_eases_there() {
    let on = |name: &str| Point { bone: bone(name), offset: Vec3::new(0.02, 0.2, 0.03) };
    for point in [joint("ankle_l"), on("knee_l"), on("hip_r"), joint("index_r"), joint("head")] {
        let start = place(&standing([]), point, 0);
        let wanted = start + Vec3::new(0.04, 0.05, 0.06);
        let motion = standing([(point, Demand::At { places: throughout(wanted) })]);
        let path: Vec<Vec3> = (0..=60).map(|frame| place(&motion, point, frame)).collect();
        assert_in!(most(path[HELD].iter().map(|at| at.distance(wanted))), ..0.002, "{point:?}");
        assert_in!(path[0].distance(start), ..0.001, "{point:?} long before");
        assert_in!(path[18].distance(start), 0.01..0.08, "{point:?} just before");
    }
}

#[test]
fn two_points_keep_their_gap_and_share_the_way() {
    let (left, right, before) = (joint("wrist_l"), joint("wrist_r"), standing([]));
    let gap = place(&before, left, 0) - place(&before, right, 0) + Vec3::X * 0.2;
    let after = standing([(left, Demand::Apart { from: right, gaps: throughout(gap) })]);
    let moved = |point| place(&after, point, 30) - place(&before, point, 30);
    assert_in!(moved(left).x, 0.099..0.101, "left");
    assert_in!(moved(right).x, -0.101..-0.099, "right");
    assert_in!(moved(joint("pelvis")).length(), ..1e-5, "pelvis");
}

#[test]
fn an_obstacle_pushes_flesh_out_and_pulls_it_in_only_if_it_is_to_touch() {
    let (ankle, flesh) = (
        joint("ankle_l"),
        Hull::new(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|it| it * 0.1).collect()),
    );
    let height = |motion: &Frames| {
        let foot = pose::model_transform(MANNEQUIN.skeleton(), motion.pose(30), ankle.bone);
        foot.position.y - most(Vec3::AXES.map(|axis| 0.1 * (foot.rotation * axis).y.abs()))
    };
    let start = height(&standing([]));
    for (depth, push) in [(0.05, 0.05), (-0.03, 0.0)] {
        let obstacle = Obstacle::Floor { height: start + depth };
        let pushed = standing([(ankle, Demand::Outside { flesh: &flesh, obstacle, weight: WEIGHT })]);
        assert_in!(height(&pushed) - start, push - 0.002..push + 0.004, "{depth} m deep");
        let gaps = vec![Gap { distance: 0.01, weight: WEIGHT }; HELD.len()];
        let drawn = standing([(ankle, Demand::Against { flesh: &flesh, obstacle, gaps })]);
        assert_in!(height(&drawn) - start - depth, 0.009..0.011, "touching from {depth} m deep");
    }
}
