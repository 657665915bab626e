//! From poses to keys.

use std::f32::consts::TAU;

use serde_json::json;
use understudy_emote::{FinishOptions, Finished, Measurement, Output, Warning, finish, read_emote};
use understudy_figure::{Channel, Emote, Figure, Part, Pose, Skin};

const ARM: (Part, Channel) = (Part::RightArm, Channel::Pitch);
const OTHER_ARM: (Part, Channel) = (Part::LeftArm, Channel::Pitch);

/// A rig file as version 1 has it. `motion` is given each tick's phase, and every channel gets a little noise.
fn measurement(count: usize, is_loop: bool, motion: impl Fn(f32, &mut Pose)) -> Measurement {
    let tick = |tick: usize| {
        let (mut pose, mut stored) = (Pose::default(), json!({}));
        motion(TAU * tick as f32 / count as f32, &mut pose);
        for (index, (part, channel)) in Pose::portable_channels().enumerate() {
            let noise = 0.002 * ((tick * 41 + index) as f32 * 12.9898).sin();
            stored[part.name()][channel.name()] = json!(pose[(part, channel)] + noise);
        }
        json!({"tick": tick, "residual": 0.01, "pose": stored})
    };
    let file = json!({
        "format": "understudy-rig", "version": 1, "fingerprint": "", "asked_ticks": null, "seed": 0, "slim": false,
        "units_per_px": 1.0, "period": is_loop.then_some(count), "ticks": (0..count).map(tick).collect::<Vec<_>>(),
    });
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, file.to_string()).unwrap();
    Measurement::read(&path).unwrap()
}

fn finished(count: usize, is_loop: bool, motion: impl Fn(f32, &mut Pose)) -> Finished {
    finish(&measurement(count, is_loop, motion), &FinishOptions::default())
}

fn degrees_off(emote: &Emote, tick: usize, channel: (Part, Channel), wanted: f32) -> f32 {
    (emote.sample(1.0 + tick as f64)[channel] - wanted).abs().to_degrees()
}

#[test]
fn a_still_channel_carries_no_noise_and_a_fast_move_is_kept() {
    let snap = |phase: f32| if (2.0..2.6).contains(&phase) { -1.5 } else { 0.0 };
    let finished = finished(30, true, |phase, pose| pose[ARM] = snap(phase));
    let emote = finished.emote();
    assert_eq!(emote.keys(Part::Head, Channel::Yaw).collect::<Vec<_>>(), [(1, 0.0)]);
    assert_eq!(emote.keys(Part::LeftLeg, Channel::X).count(), 0);
    assert!((0..30).all(|tick| degrees_off(emote, tick, ARM, snap(TAU * tick as f32 / 30.0)) < 1.5));
    assert!(emote.keys(ARM.0, ARM.1).count() <= 8);
}

#[test]
fn a_one_shot_does_not_wrap_and_a_straight_line_needs_two_keys() {
    let finished = finished(20, false, |phase, pose| pose[ARM] = phase / 4.0);
    assert_eq!(finished.emote().keys(ARM.0, ARM.1).map(|(tick, _)| tick).collect::<Vec<_>>(), [1, 20]);
    assert!(degrees_off(finished.emote(), 0, ARM, 0.0) < 1.0);
}

#[test]
fn the_emote_stands_on_the_ground() {
    let finished = finished(10, true, |phase, pose| pose[(Part::Body, Channel::Y)] = 3.0 + 0.2 * phase.cos());
    let points = (1..=10).flat_map(|tick| Figure::new(&finished.emote().sample(f64::from(tick))).landmarks(false));
    let lowest = points.map(|point| point.y).fold(f32::MAX, f32::min);
    assert!(lowest.abs() < 0.2, "{lowest}");
}

#[test]
fn symmetry_averages_with_the_mirror_half_a_loop_on_even_for_an_odd_period() {
    let limping = measurement(13, true, |phase, pose| (pose[ARM], pose[OTHER_ARM]) = (phase.sin(), -0.5 * phase.sin()));
    let mut options = FinishOptions::default();
    options.symmetric = true;
    let finished = finish(&limping, &options);
    for tick in 0..13 {
        let wanted = 0.75 * (TAU * tick as f32 / 13.0).sin();
        assert!(degrees_off(finished.emote(), tick, ARM, wanted) < 1.5);
        assert!(degrees_off(finished.emote(), tick, OTHER_ARM, -wanted) < 1.5);
    }
    let [lopsided] = finished.lopsided() else { panic!("{:?}", finished.lopsided()) };
    assert_eq!((lopsided.part, lopsided.channel), ARM);
}

#[test]
fn a_written_emote_reads_back_and_replaces_only_an_emote() {
    let finished = finished(12, true, |phase, pose| pose[ARM] = phase.sin());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("swing.json");
    finished.write(&path).unwrap();
    finished.write(&path).unwrap();
    let read = read_emote(&path).unwrap();
    assert_eq!(read.period(), Some(12));
    assert!((0..24).all(|tick| degrees_off(&read, tick, ARM, (TAU * tick as f32 / 12.0).sin()) < 1.5));

    std::fs::write(&path, "[1]").unwrap();
    assert!(finished.write(&path).unwrap_err().to_string().contains("is not an emote"));
}

#[test]
fn symmetry_keeps_sides_that_move_together_and_what_has_no_side() {
    const BOW: (Part, Channel) = (Part::Body, Channel::Pitch);
    let rowing = measurement(12, true, |phase, pose| {
        (pose[ARM], pose[OTHER_ARM], pose[BOW]) = (phase.sin(), 0.8 * phase.sin(), 0.4 * phase.cos());
    });
    let mut options = FinishOptions::default();
    options.symmetric = true;
    let finished = finish(&rowing, &options);
    for (tick, phase) in (0..12).map(|tick| (tick, TAU * tick as f32 / 12.0)) {
        assert!(degrees_off(finished.emote(), tick, OTHER_ARM, 0.9 * phase.sin()) < 1.5);
        assert!(degrees_off(finished.emote(), tick, BOW, 0.4 * phase.cos()) < 1.5);
    }
    assert_eq!(finished.lopsided().iter().map(|it| (it.part, it.channel)).collect::<Vec<_>>(), [ARM]);
}

#[test]
fn a_period_between_ticks_is_stretched_so_that_the_seam_is_smooth() {
    let mut measured = measurement(9, false, |phase, pose| pose[ARM] = (phase * 9.0 / 8.38).sin());
    measured.cycle = Some(understudy_emote::Cycle { lead_in: 0, length: 8.38 });
    let finished = finish(&measured, &FinishOptions::default());
    assert_eq!(finished.emote().period(), Some(8));
    assert!((0..16).all(|tick| degrees_off(finished.emote(), tick, ARM, (TAU * tick as f32 / 8.0).sin()) < 2.0));
}

#[test]
fn an_emote_too_long_to_send_is_offered_a_tolerance_that_fits() {
    let restless = measurement(600, false, |phase, pose| {
        for (index, part) in (0u8..).zip(&Part::BOXES[1..]) {
            Channel::ANGLES
                .into_iter()
                .for_each(|angle| pose[(*part, angle)] = 0.1 * (phase * 70.0 + f32::from(index)).sin());
        }
    });
    let mut options = FinishOptions::default();
    let finished = finish(&restless, &options);
    let [Warning::TooLargeToSend { tolerance: Some(tolerance), .. }] = finished.warnings() else {
        panic!("{:?} at {} bytes", finished.warnings(), finished.emote().packet_size())
    };
    options.tolerance = *tolerance;
    assert!(finish(&restless, &options).emote().packet_size() <= Emote::MAX_PACKET);
}

#[test]
fn an_icon_replaces_only_an_icon() {
    let (finished, folder) = (finished(12, true, |phase, pose| pose[ARM] = phase.sin()), tempfile::tempdir().unwrap());
    let (output, icon) = (Output::new(folder.path().join("swing.json")), folder.path().join("swing.png"));
    for _ in 0..2 {
        assert!(finished.write_icon(&output, &Skin::builtin()).is_none());
    }
    assert!(image::open(&icon).unwrap().into_rgba8().pixels().filter(|pixel| pixel[3] == 255).count() > 5000);
    std::fs::write(&icon, "mine").unwrap();
    assert!(finished.write_icon(&output, &Skin::builtin()).is_some());
    assert_eq!(std::fs::read(icon).unwrap(), b"mine");
}
