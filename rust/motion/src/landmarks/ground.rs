//! Landmarks move with the hips and lean with the camera. The feet say where the floor is.

use glam::{Quat, Vec3};

use super::{Body, Point, Points};
use crate::statistics::median;
use crate::transform::{project_onto_floor, smoothstep};
use crate::{Clip, Role, Side};

/// In ankle heights: a point of the sole this far above the lowest bears no weight.
const BEARING: f32 = 0.6;
/// In ankle heights a second: a foot that would change the body's speed by more than this is swinging, however low.
const JERK: f32 = 5.0;
/// Radians of bend within which a leg is standing, and not crouching.
const STRAIGHT_KNEE: f32 = 0.6;
/// Radians from upright beyond which a body or a shin is really leaning, and no camera is to blame.
const MOST_TILT: f32 = 0.7;
/// Radians over which a steady lean becomes the camera's. A few degrees are as likely the person's own.
const CAMERA_TILT: [f32; 2] = [0.05, 0.14];
/// Radians. A foot that dips further is on tiptoe.
const STEEPEST_DIP: f32 = 0.7;
/// Radians over which a foot's steady dip becomes the tracker's, and not a shoe's heel.
const FALSE_DIP: [f32; 2] = [0.1, 0.25];
/// In ankle heights: how far the skin lies from a joint.
const FLESH: f32 = 0.6;

/// Takes out a camera's tilt, by standing the person over their feet. A clip that is mostly not on its feet is left.
pub(super) fn remove_camera_tilt(frames: &mut [Points]) {
    let lean = |points: &Points| {
        let (feet, hips) =
            (Point::Heel.middle(points).lerp(Point::Toe.middle(points), 0.35), Point::Hip.middle(points));
        let is_extended = Side::BOTH.into_iter().any(|side| {
            let [hip, knee, ankle] = [Point::Hip, Point::Knee, Point::Ankle].map(|point| points[point.on(side)]);
            (knee - hip).angle_between(ankle - knee) < STRAIGHT_KNEE
        });
        let body = hips.lerp(Point::Shoulder.middle(points), 0.3) - feet;
        Some(body.z.atan2(body.y)).filter(|lean| is_extended && lean.abs() < MOST_TILT)
    };
    let leans: Vec<f32> = frames.iter().filter_map(lean).collect();
    if 2 * leans.len() > frames.len() {
        let tilt = median(leans);
        let upright = Quat::from_rotation_x(-tilt * smoothstep(CAMERA_TILT[0], CAMERA_TILT[1], tilt.abs()));
        frames.iter_mut().flatten().for_each(|point| *point = upright * *point);
    }
}

/// The tracker puts a heel well above the floor, so a flat foot seems to be on its toes. The foot that bears the
/// weight is mostly flat, which shows by how much.
pub(super) fn flatten_feet(frames: &mut [Points]) {
    let span = |points: &Points, side, from: Point, to: Point| points[to.on(side)] - points[from.on(side)];
    let dip = |points: &Points| {
        let side = Side::BOTH
            .into_iter()
            .min_by(|&one, &other| points[Point::Toe.on(one)].y.total_cmp(&points[Point::Toe.on(other)].y))?;
        let stands = span(points, side, Point::Ankle, Point::Knee).angle_between(Vec3::Y) < MOST_TILT;
        Some(-span(points, side, Point::Heel, Point::Toe).try_normalize().filter(|_| stands)?.y.clamp(-1.0, 1.0).asin())
    };
    let dip = median(frames.iter().filter_map(dip)).min(STEEPEST_DIP);
    for points in frames {
        for side in Side::BOTH {
            let foot = span(points, side, Point::Heel, Point::Toe);
            let hinge = foot.cross(span(points, side, Point::Ankle, Point::Knee)).normalize_or_zero();
            let lift = Quat::from_scaled_axis(hinge * dip * smoothstep(FALSE_DIP[0], FALSE_DIP[1], dip));
            points[Point::Toe.on(side)] = points[Point::Heel.on(side)] + lift * foot;
        }
    }
}

/// That of the hips, if the body's lowest point is on the floor.
pub(super) fn standing_height(body: &Body, take: &Clip, time: f32) -> f32 {
    -soles_and_floor(body, take, time).1
}

/// With the hips at the origin: each heel and toe, and the height of the body's lowest point.
fn soles_and_floor(body: &Body, take: &Clip, time: f32) -> (Vec<Vec3>, f32) {
    let (mut pose, roles, ankle_height) = (take.pose(&body.skeleton, time), body.roles(), -body.sole[0].y);
    pose[roles[&Role::Hips]].translation = Vec3::ZERO;
    let model = body.skeleton.world_matrices(&pose);
    let soles =
        Side::BOTH.map(|side| body.sole.map(|point| model[roles[&Role::Foot(side)]].transform_point3(point))).concat();
    let lowest_sole = soles.iter().map(|point| point.y).fold(f32::MAX, f32::min);
    // On the knees, the hands or the back, it is the flesh round a joint that touches.
    let flesh = roles.iter().filter(|(role, _)| !matches!(role, Role::Foot(_) | Role::Toes(_)));
    (soles, flesh.map(|(_, &bone)| model[bone].w_axis.y - FLESH * ankle_height).fold(lowest_sole, f32::min))
}

/// Keys the hips so that the body's lowest point is on the floor, and the foot that bears the weight holds its place.
pub(super) fn walk(body: &Body, take: &mut Clip) {
    let (hips, ankle_height) = (body.roles()[&Role::Hips], -body.sole[0].y);
    let (mut travel, mut stride, mut before) = (Vec3::ZERO, Vec3::ZERO, Vec::<Vec3>::new());
    let jerk = JERK * ankle_height / take.frame_rate;
    let keys = take.tracks[hips].rotation.times().iter().map(|&time| {
        let (soles, floor) = soles_and_floor(body, take, time);
        let (mut slip, mut total) = (Vec3::ZERO, 1e-9);
        for (now, then) in soles.iter().zip(&before) {
            let step = project_onto_floor(now - then);
            let steadiness = 1.0 / (1.0 + (step.distance(-stride) / jerk).powi(4));
            let weight = smoothstep(BEARING * ankle_height, 0.0, now.y - floor) * steadiness;
            slip += step * weight;
            total += weight;
        }
        stride = -slip / total;
        travel += stride;
        before = soles;
        (time, travel.with_y(-floor))
    });
    take.tracks[hips].translation = keys.collect();
}
