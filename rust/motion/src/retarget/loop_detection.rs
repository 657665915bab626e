//! Telling a loop from a one-shot, by its name and by its ends. Distances are in leg lengths.

use glam::{Quat, Vec3};

use super::climb;
use super::ends::lacks_closing_frame;
use super::looping::{LEAST_TRAVEL, SAME, SPREADABLE, distance, turn};
use super::options::LoopMode;
use crate::Rig;
use crate::names::words;
use crate::pose::Frames;
use crate::transform::{Rigid, project_onto_floor};

/// Frames of movement by which a clip that is called a loop may miss its first pose, however fast it is.
const NAMED_LOOP_FRAMES: f32 = 2.0;
/// The same for a clip that is only named after a cyclic move: it may lack its closing key, and no more.
const CYCLIC_FRAMES: f32 = 1.5;
/// The gap that such a clip may have however slow it is, as an idle cut from a longer capture does.
const CYCLIC_GAP: f32 = 0.02;
/// Hips that move slower than this share of their mean speed have stopped.
const STOPPED: f32 = 0.2;

/// These cover all the hints of Godot's scene importer.
const LOOP_WORDS: &[&str] = &["loop", "cycle"];
const CYCLIC_WORDS: &[&str] = &["idle", "walk", "run", "jog", "sprint", "strafe", "dance", "dancing", "swim", "crawl"];
/// Moves that often end in the pose they began in, and are still not meant to repeat.
const ONE_SHOT_WORDS: &[&str] = &[
    "start", "stop", "end", "enter", "exit", "to", "jump", "land", "attack", "punch", "kick", "slash", "hit", "death",
    "die", "dying", "dodge", "roll", "reload", "throw",
];

/// `name` is the clip's. The take's own name is often an exporter's, so it counts only where it says "loop".
pub(super) fn is_loop(rig: &Rig, motion: &Frames, [name, take_name]: [&str; 2], mode: LoopMode) -> bool {
    if mode != LoopMode::Auto {
        return mode != LoopMode::None;
    }
    let last = motion.last_frame();
    let gap = distance(rig, motion.pose(0), motion.pose(last));
    let pace = distance(rig, motion.pose(0), motion.pose(1));
    if mentions(name, LOOP_WORDS) || mentions(take_name, LOOP_WORDS) {
        // A walk round a corner loops, although it ends facing another way.
        let mut turned_back = motion.pose(last).clone();
        rig.displace(
            &mut turned_back,
            rig.hips(),
            Rigid { rotation: Quat::from_rotation_y(-turn(rig, motion)), position: Vec3::ZERO },
        );
        distance(rig, motion.pose(0), &turned_back) < SPREADABLE.max(NAMED_LOOP_FRAMES * pace)
    } else if (mentions(name, ONE_SHOT_WORDS) && !mentions(name, &["midair"])) || goes_and_stops(rig, motion) {
        false
    } else if mentions(name, CYCLIC_WORDS) {
        gap < CYCLIC_GAP.max(CYCLIC_FRAMES * pace) || lacks_closing_frame(rig, motion)
    } else {
        gap < SAME || lacks_closing_frame(rig, motion)
    }
}

/// A step, a dash or a climb ends in the pose it began in, somewhere else. A cycle would still be under way at its ends.
fn goes_and_stops(rig: &Rig, motion: &Frames) -> bool {
    let last = motion.last_frame();
    let climbs = climb::rise(rig, motion.pose(0), motion.pose(last)) != 0.0;
    let hips = |frame: usize| {
        let place = rig.model_of(motion.pose(frame), rig.hips()).position;
        if climbs { place } else { project_onto_floor(place) }
    };
    let travel = hips(0).distance(hips(last));
    let at_ends = hips(0).distance(hips(1)).max(hips(last - 1).distance(hips(last)));
    travel > LEAST_TRAVEL * rig.leg_length && at_ends < STOPPED * travel / last as f32
}

/// Whether `name` has one of `stems` as a word, in any case style, plain or with an ending such as "ing".
fn mentions(name: &str, stems: &[&str]) -> bool {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        if letter.is_uppercase() && before.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_digit() { ' ' } else { letter.to_ascii_lowercase() });
    }
    let joined = spaced.replace("mid air", "midair");
    let endings = ["", "s", "ed", "ing", "ning", "ging", "ming", "able"];
    let is_form_of = |word: &str, stem: &str| word.strip_prefix(stem).is_some_and(|ending| endings.contains(&ending));
    // A change of case need not start a word: Godot reads "walk_lOoP" as a loop.
    let spellings = [joined, name.to_ascii_lowercase().replace(|letter: char| letter.is_ascii_digit(), " ")];
    spellings.iter().flat_map(|spelling| words(spelling)).any(|word| stems.iter().any(|stem| is_form_of(word, stem)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_any_case_style_but_not_inside_others() {
        for name in ["walk_2loop_379004", "DanceLoop", "RUN_CYCLE", "Looping"] {
            assert!(mentions(name, LOOP_WORDS), "{name}");
        }
        for name in ["Sloop", "Motorcycle", "Loophole"] {
            assert!(!mentions(name, LOOP_WORDS), "{name}");
        }
    }
}
