//! Each kind of goal, on the mannequin standing still.

use glam::Vec3;
use understudy_motion::goals::{Demand, Goal, Obstacle, Point, Wanted, meet};
use understudy_motion::pose::{self, Frames};
use understudy_motion::{Clip, Side};

use crate::stage::*;

const HELD: std::ops::Range<usize> = 20..40;
const WEIGHT: f32 = 120.0;

/// Two seconds of standing with bent knees and elbows, changed to meet these demands in the frames that are `HELD`.
fn standing(demands: impl IntoIterator<Item = (Point, Demand)>) -> Frames {
    let mut motion = MANNEQUIN.sample_local_poses(&Clip::new("", 2.0, 30.0, Vec::new()), 0.0..2.0, 30.0).unwrap();
    let chains = Side::BOTH.into_iter().flat_map(|side| [MANNEQUIN.arm_chain(side), MANNEQUIN.leg_chain(side)]);
    for chain in chains {
        motion.poses_mut().for_each(|it| pose::bend_and_aim(MANNEQUIN.skeleton(), &chain, 0.8, Vec3::NEG_Y, it));
    }
    let goals: Vec<Goal> = demands.into_iter().map(|(point, demand)| Goal { point, frames: HELD, demand }).collect();
    meet(&goals, &MANNEQUIN, &mut motion, false);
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
fn an_obstacle_pushes_a_point_out_and_does_not_pull_it_in() {
    let (ankle, wrist, hip, before) = (joint("ankle_l"), joint("wrist_l"), joint("hip_l"), standing([]));
    let outside = |point, obstacle| standing([(point, Demand::Outside { obstacle, weight: WEIGHT })]);
    let (height, distance) = (place(&before, ankle, 0).y, place(&before, wrist, 0).distance(place(&before, hip, 0)));
    for (depth, push) in [(0.05, 0.05), (-0.05, 0.0)] {
        let lifted = outside(ankle, Obstacle::Floor { height: height + depth });
        assert_in!(place(&lifted, ankle, 30).y - height, push - 0.001..push + 0.001, "floor, {depth} m deep");
        let parted = outside(wrist, Obstacle::Ball { centre: hip, radius: distance + depth });
        let gained = place(&parted, wrist, 30).distance(place(&parted, hip, 30)) - distance;
        assert_in!(gained, push - 0.001..push + 0.001, "ball, {depth} m deep");
    }
}
