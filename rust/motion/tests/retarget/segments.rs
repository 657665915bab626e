//! One long take as many clips.

use std::ops::Range;

use glam::{Mat4, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{LoopMode, Options, Performer, RootMotion, Source, Split, Warning};

use crate::stage::*;
use crate::workshop::Armature;

/// The `moves` with a pause of 2 s after each, in its last pose, and the seconds at which each is.
fn joined(moves: impl IntoIterator<Item = Source>) -> (Performer, Vec<Range<f32>>) {
    let (mut take, mut ranges) = (None::<Armature>, Vec::new());
    for source in moves {
        let frames = Armature::of(&source).frames;
        let take = take.get_or_insert_with(|| Armature { frames: frames[..1].to_vec(), ..Armature::of(&source) });
        let start = (take.frames.len() - 1) as f32 / 30.0;
        ranges.push(start..start + source.takes[0].duration);
        take.frames.extend(frames[1..].iter().chain([&frames[frames.len() - 1]; 60]).cloned());
    }
    (Performer::new(take.unwrap().source()).unwrap(), ranges)
}

fn acted(motion: Motion) -> Source {
    source(&Actor::mixamo().clip(motion, 30))
}

fn clips(performer: &Performer, set: impl FnOnce(&mut Options)) -> Vec<Played> {
    let options = options(RootMotion::Keep, set);
    performer.clips(&MANNEQUIN, "Take", "", &options).unwrap().into_iter().map(Played).collect()
}

fn assert_split((performer, known): (Performer, Vec<Range<f32>>), slack: f32) {
    let options = options(RootMotion::Keep, |it| it.split = Split::Auto);
    let found: Vec<_> = performer.parts("Take", "", &options).unwrap().into_iter().map(|part| part.seconds).collect();
    assert_eq!(found.len(), known.len(), "{found:?} for {known:?}");
    for (found, known) in found.iter().zip(&known) {
        let miss = (found.start - known.start).abs().max((found.end - known.end).abs());
        assert_in!(miss, 0.0..slack, "{found:?} for {known:?}");
    }
}

#[test]
fn moves_are_found_between_pauses_and_a_held_pose_splits_none() {
    use Motion::*;
    assert_split(joined([Wave, PalmsOnFloor, CurvedWalk, HandsOnHips, Clap].map(acted)), 0.35);
}

#[test]
fn twelve_real_moves_are_found() {
    let Some(shared) = xtask::shared() else { return };
    let files = [
        "mixamo/malenia/great sword high spin attack",
        "mixamo/studyaiavatar/Talking Anim One Arm",
        "mixamo/gameprog/Ch36_nonPBR@Walking",
        "mixamo/evilquest/Melee Attack Kick",
        "mixamo/icg/breakdance-footwork-to-idle",
        "mixamo/icg/swing-dancing",
        "cc/actorcore-walk-loop",
        "kevin/basicmotions-6100/BasicMotions@Jump01",
        "kevin/human-2.4/HumanM@Talk01",
        "kevin/human-2.4/HumanM@Turn01_Right",
        "kevin/human-2.4/HumanM@Run01_Forward",
        "kevin/villager-6100/Villager@Pickaxe-Mining01",
    ];
    let on_mannequin = |file: &str| {
        let performer = performer(&std::fs::read(shared.join(format!("corpus/{file}.fbx"))).unwrap());
        Source::new(MANNEQUIN.skeleton().clone(), vec![clips(&performer, |_| {}).remove(0).0.clip])
    };
    assert_split(joined(files.map(on_mannequin)), 0.2);
}

#[test]
fn a_segment_starts_at_the_origin_facing_forwards_with_its_own_options() {
    let mut take = Armature::of(&acted(Motion::LongWalk { seconds: 5.0 }));
    let elsewhere = Mat4::from_translation(Vec3::X * 3.0) * Mat4::from_rotation_y(2.0);
    take.frames[1..].iter_mut().flatten().for_each(|bone| *bone = elsewhere * *bone);
    let segments = ["Go=2:4,loop=none", "On the spot=2:3,loop=linear,root_motion=in_place", "Other=2:4,mirror"];
    let made = clips(&Performer::new(take.source()).unwrap(), |it| {
        it.segments = segments.map(|it| it.parse().unwrap()).into()
    });

    let told: Vec<_> = made.iter().map(|it| (it.0.clip.name.as_str(), it.0.has_own_loop_mode)).collect();
    assert_eq!(told, [("Go", true), ("On_the_spot", true), ("Other", false)]);
    assert_in!(made[0].at("pelvis", 0.0).with_y(0.0).length(), 0.0..0.08, "start");
    assert_in!((made[0].at("pelvis", 2.0) - made[0].at("pelvis", 0.0)).angle_between(Vec3::Z), 0.0..0.03, "way");
    assert!(made[1].0.clip.info.is_loop && !made[0].0.clip.info.is_loop);
    assert_in!(spread(made[1].path("pelvis")), 0.0..0.15, "on the spot");
    assert_in!((made[2].at("ankle_r", 0.0).z - made[0].at("ankle_l", 0.0).z).abs(), 0.0..0.02, "mirror");
}

#[test]
fn a_bad_segment_is_named() {
    let performer = Performer::new(acted(Motion::Wave)).unwrap();
    for (segments, fault) in [
        (&["A=2:1"][..], "\"A\" runs from 2 s to 1 s"),
        (&["A=0:1", "A=1:2"], "\"A\" has the name of another"),
        (&["Late=9:10"], "\"Late\" starts at 9 s"),
        (&["?=0:1"], "no letter or digit"),
    ] {
        let options =
            options(RootMotion::Keep, |it| it.segments = segments.iter().map(|it| it.parse().unwrap()).collect());
        let refusal = performer.clips(&MANNEQUIN, "Take", "", &options).unwrap_err().to_string();
        assert!(refusal.contains(fault), "{refusal}");
    }
}

#[test]
fn a_long_walk_becomes_one_cycle_and_what_does_not_repeat_says_so() {
    let cycle =
        |motion| clips(&Performer::new(acted(motion)).unwrap(), |it| it.loop_mode = LoopMode::Cycle).remove(0).0;
    for motion in [Motion::LongWalk { seconds: 10.0 }, Motion::CurvedWalk] {
        let made = cycle(motion);
        assert_in!(made.clip.duration, 0.96..1.04, "{motion:?}");
        assert!(made.clip.info.is_loop && made.warnings.is_empty(), "{:?}", made.warnings);
    }
    assert!(cycle(Motion::Sit).warnings.contains(&Warning::NoCycle("Take".into())));
}
