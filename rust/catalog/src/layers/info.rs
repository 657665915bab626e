//! What a composite means: its legs' travel and steps, and all its layers' markers.

use std::collections::{HashMap, HashSet};

use understudy_motion::{ClipInfo, Footfall, Marker, Side, Stance};

use super::layer::Layer;
use super::schedule::{INSTANT, Schedule};
use super::shares::Shares;

pub(super) fn combine(layers: &[Layer], schedules: &[Schedule], shares: &Shares) -> ClipInfo {
    let mut info = ClipInfo { is_loop: true, markers: markers(layers, schedules), ..ClipInfo::default() };
    let mut most = 0.0;
    for (index, (layer, schedule)) in layers.iter().zip(schedules).enumerate() {
        let (own, share) = (&layer.clip.info, shares.of_legs(index));
        info.velocity += own.velocity * share * schedule.speed as f32;
        info.stride_velocity += own.stride_velocity * share * schedule.speed as f32;
        if share > most {
            most = share;
            info.root_motion = own.root_motion;
            info.stances = stances(own, schedule);
            info.footfalls = footfalls(own, schedule);
        }
    }
    info
}

/// A stance that runs from one lap into the next is one.
fn stances(own: &ClipInfo, schedule: &Schedule) -> Vec<Stance> {
    let of_side = |side: Side| {
        let given = own.stances.iter().filter(|stance| stance.side == side);
        let mut spans: Vec<_> = given.flat_map(|stance| schedule.spans_of(stance.seconds.clone())).collect();
        spans.sort_by(|one, other| one.start.total_cmp(&other.start));
        spans.dedup_by(|next, kept| {
            let joins = next.start <= kept.end + INSTANT;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        spans.into_iter().map(move |seconds| Stance { side, seconds })
    };
    Side::BOTH.into_iter().flat_map(of_side).collect()
}

fn footfalls(own: &ClipInfo, schedule: &Schedule) -> Vec<Footfall> {
    // Played backwards, a foot lands where it left the floor.
    let lift_offs = own.stances.iter().filter(|stance| stance.seconds.end < schedule.length - INSTANT);
    let landings: Vec<Footfall> = match schedule.speed < 0.0 {
        true => lift_offs.map(|stance| Footfall { side: stance.side, time: stance.seconds.end }).collect(),
        false => own.footfalls.clone(),
    };
    let repeats =
        |Footfall { side, time }| schedule.times_of(time).into_iter().map(move |time| Footfall { side, time });
    let mut footfalls: Vec<Footfall> = landings.into_iter().flat_map(repeats).collect();
    footfalls.sort_by(|one, other| one.time.total_cmp(&other.time));
    footfalls
}

/// In order of time. Godot allows a name once in a clip, so "hit" comes again as "hit_2", "hit_3" and so on.
fn markers(layers: &[Layer], schedules: &[Schedule]) -> Vec<Marker> {
    let mut played: Vec<(f32, &str)> = Vec::new();
    for (layer, schedule) in layers.iter().zip(schedules) {
        for marker in &layer.clip.info.markers {
            played.extend(schedule.times_of(marker.time).into_iter().map(|time| (time, marker.name.as_str())));
        }
    }
    played.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(other.1)));
    // One clip may be in several layers.
    played.dedup();

    let given: HashSet<&str> = played.iter().map(|&(_, name)| name).collect();
    let mut last_numbers: HashMap<&str, usize> = HashMap::new();
    let marker = |(time, name)| {
        let number = last_numbers.entry(name).or_default();
        loop {
            *number += 1;
            let numbered = format!("{name}_{number}");
            if *number == 1 || !given.contains(numbered.as_str()) {
                return Marker { name: if *number == 1 { name.to_owned() } else { numbered }, time };
            }
        }
    };
    played.into_iter().map(marker).collect()
}
