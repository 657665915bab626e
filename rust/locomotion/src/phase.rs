//! Going from one gait's clip to another's with the same foot down.

use understudy_motion::{ClipInfo, Footfall, Side};

/// The time in the clip `to` at which its feet are as they are at `time` in the clip `from`. Each comes with its
/// duration. None unless both are gaits.
pub fn time_in_step_with(from: (&ClipInfo, f32), time: f32, to: (&ClipInfo, f32)) -> Option<f32> {
    let within =
        |(_, start, length): &(Side, f32, f32)| Some((time - start).rem_euclid(from.1) / length).filter(|it| *it < 1.0);
    let (side, share) = steps(from)?.iter().find_map(|step| Some((step.0, within(step)?)))?;
    let (_, start, length) = steps(to)?.into_iter().find(|step| step.0 == side)?;
    Some((start + share * length) % to.1)
}

/// From each footfall to the next: its side, its start and its length.
fn steps((info, duration): (&ClipInfo, f32)) -> Option<Vec<(Side, f32, f32)>> {
    let falls = &info.footfalls;
    let steps_on = |side| falls.iter().any(|fall| fall.side == side);
    let is_gait = info.is_loop && info.stride_velocity != glam::Vec3::ZERO && Side::BOTH.into_iter().all(steps_on);
    let step =
        |(fall, next): (&Footfall, &Footfall)| (fall.side, fall.time, (next.time - fall.time).rem_euclid(duration));
    is_gait.then(|| falls.iter().zip(falls.iter().cycle().skip(1)).map(step).collect())
}
