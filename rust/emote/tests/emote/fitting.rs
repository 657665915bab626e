//! From frames to an emote.

use std::ops::Range;
use std::path::Path;

use glam::Vec3;
use tempfile::tempdir;
use understudy_emote::{
    Capture, Error, FinishOptions, FitRequest, MeasureOptions, Output, SynthOptions, Thumbnail, find_cycle, finish,
    measure, refit, synth,
};
use understudy_figure::{Channel, Emote, Lead, Part, Skin};

use crate::score::{Score, landmarks};
use crate::{capture_of, fixture, measured};

fn capture_ticks(emote: &Emote, parent: &Path, size: u32, ticks: Range<usize>) -> Capture {
    let mut options = SynthOptions::default();
    (options.size, options.ticks) = (size, Some(ticks));
    synth(emote, &Skin::builtin(), &Output::new(parent.join("capture")), &options, &|_| true).unwrap()
}

#[test]
fn a_loop_comes_back_with_its_period() {
    let (folder, march) = (tempdir().unwrap(), fixture("march"));
    let measurement = measured(&capture_of(&march, folder.path(), 1));
    assert_eq!(measurement.period(), Some(8));
    assert_eq!(measurement.poor_ticks(), [0; 0]);
    let score =
        Score::of(finish(&measurement, &FinishOptions::default()).emote(), &landmarks(&march, 1..13, false), false);
    assert!(score.is_recovered(), "{score:?}");
}

#[test]
fn a_lead_in_is_told_from_the_loop_that_follows_it() {
    let (folder, march) = (tempdir().unwrap(), fixture("march"));
    let pose = |tick: u8| {
        let mut pose = march.sample((tick + 5).into());
        pose[(Part::Head, Channel::Yaw)] += 0.25 * f32::from(4u8.saturating_sub(tick));
        pose
    };
    let emote = Emote::through(&(0..12).map(pose).collect::<Vec<_>>(), Some(Lead(4)));
    let capture = capture_ticks(&emote, folder.path(), 160, 1..22);
    let finished = finish(&measured(&capture), &FinishOptions::default());
    assert_eq!((finished.emote().lead_in(), finished.emote().period()), (emote.lead_in(), Some(8)));
    let score = Score::of(finished.emote(), &landmarks(&emote, 1..30, false), false);
    assert!(score.is_recovered(), "{score:?}");
}

#[test]
fn a_repeat_that_is_only_nearly_one_makes_no_loop_and_a_period_between_ticks_does() {
    let march = fixture("march");
    let period_of = |pose: &dyn Fn(u8) -> understudy_figure::Pose| {
        let (folder, emote) = (tempdir().unwrap(), Emote::through(&(0..13).map(pose).collect::<Vec<_>>(), None));
        let capture = capture_ticks(&emote, folder.path(), 128, 1..14);
        let thumbnail = |tick| Thumbnail::new(&Vec::from_iter((0..10).map(|view| capture.frame(view, tick).unwrap())));
        assert!(find_cycle(&(0..13).map(thumbnail).collect::<Vec<_>>()).is_some());
        measured(&capture).period()
    };
    let with_another_arm = |tick: u8| {
        let mut pose = march.sample((tick + 1).into());
        pose[(Part::RightArm, Channel::Yaw)] += if tick < 8 { 0.0 } else { 0.9 };
        pose
    };
    assert_eq!(period_of(&with_another_arm), None);
    assert_eq!(period_of(&|tick| march.sample(1.0 + f64::from(tick) * 8.0 / 8.38)), Some(8));
}

#[test]
fn an_upside_down_one_shot_comes_back_the_same_on_any_number_of_threads() {
    let (folder, handstand) = (tempdir().unwrap(), fixture("handstand"));
    let capture = capture_of(&handstand, folder.path(), 2);
    let on =
        |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| measured(&capture));
    let measurement = on(1);
    assert_eq!(measurement, on(3));
    assert_eq!(measurement.period(), None);
    let score =
        Score::of(finish(&measurement, &FinishOptions::default()).emote(), &landmarks(&handstand, 1..6, false), false);
    assert!(score.is_recovered(), "{score:?}");
}

#[test]
fn a_frame_with_something_else_in_it_is_reported_as_poor() {
    let folder = tempdir().unwrap();
    let capture = capture_of(&fixture("handstand"), folder.path(), 0);
    for (index, view) in capture.views().iter().enumerate() {
        let mut frame = capture.frame(index, 3).unwrap();
        let blot = image::RgbaImage::from_pixel(36, 36, image::Rgba([255, 0, 255, 255]));
        image::imageops::replace(&mut frame, &blot, 60, 60);
        frame.save(capture.folder().join(&view.name).join("3.png")).unwrap();
    }
    let measurement = measured(&capture);
    assert_eq!(measurement.poor_ticks(), [3]);
    assert!(measurement.warning().unwrap().to_string().contains("poor at ticks 3."));
}

#[test]
fn a_limb_that_two_cameras_hardly_see_is_in_doubt() {
    let folder = tempdir().unwrap();
    let capture = capture_ticks(&Emote::through(&[Default::default()], None), folder.path(), 160, 1..2);
    assert!(measured(&capture).warning().is_none());

    // Both look from the figure's left.
    let path = capture.folder().join("views.json");
    let mut described: serde_json::Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    described["views"] = [2, 3].map(|view| described["views"][view].clone()).into();
    std::fs::write(path, described.to_string()).unwrap();
    let measurement = measured(&Capture::open(capture.folder()).unwrap());
    assert!(measurement.ticks[0].doubted.contains(&Part::RightLeg), "{:?}", measurement.ticks[0]);
    assert!(measurement.warning().is_some());
}

#[test]
fn a_figure_may_run_off_the_frame() {
    let (folder, handstand) = (tempdir().unwrap(), fixture("handstand"));
    let capture = capture_of(&handstand, folder.path(), 0);
    // As if the first camera had looked lower: the figure's top is lost, and its frames no longer match.
    for tick in 0..capture.tick_count() {
        let (frame, mut moved) = (capture.frame(0, tick).unwrap(), image::RgbaImage::new(160, 160));
        image::imageops::replace(&mut moved, &frame, 0, -70);
        assert!(moved.rows().next().unwrap().any(|pixel| pixel[3] == 255));
        moved.save(capture.folder().join(format!("v0/{tick}.png"))).unwrap();
    }
    assert!(measured(&capture).warning().is_some());
}

#[test]
fn a_measurement_is_kept_until_its_frames_change_and_a_bad_tick_can_be_refitted() {
    let folder = tempdir().unwrap();
    let (capture, skin) = (capture_of(&fixture("handstand"), folder.path(), 0), Skin::builtin());
    let (mut measurement, rig) = (measured(&capture), folder.path().join("rig.json"));
    let mut request = FitRequest::new(capture.folder().into());
    request.rig_file = rig.clone();
    measurement.write(&rig).unwrap();
    let fit = request.run(&|_| true).unwrap();
    assert!(fit.was_reused && fit.measurement == measurement);

    (measurement.ticks[2].pose, measurement.ticks[2].residual) = (Default::default(), 0.9);
    refit(&capture, &skin, &mut measurement, 2, 1).unwrap();
    assert_eq!(measurement.poor_ticks(), [0; 0]);

    std::fs::copy(capture.folder().join("v0/0.png"), capture.folder().join("v0/4.png")).unwrap();
    assert!(!request.run(&|_| true).unwrap().was_reused);

    let notes = folder.path().join("notes.json");
    std::fs::write(&notes, "{}").unwrap();
    assert!(measurement.write(&notes).unwrap_err().to_string().contains("not a rig file"));
    assert_eq!(std::fs::read(notes).unwrap(), b"{}");
}

#[test]
fn measuring_can_be_cancelled() {
    let folder = tempdir().unwrap();
    let capture = capture_of(&fixture("handstand"), folder.path(), 0);
    let outcome = measure(&capture, Some(&Skin::builtin()), &MeasureOptions::default(), &|_| false);
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

#[test]
fn captures_from_other_renderers_are_recovered() {
    let Some(shared) = xtask::shared() else { return };
    for (name, mean, worst_part) in
        [("twerk", 0.3, 1.0), ("lean80", 0.3, 1.0), ("walk", 0.3, 1.0), ("twobox", 0.8, 2.5)]
    {
        let folder = shared.join("emotes/captures").join(name);
        let truth: serde_json::Value =
            serde_json::from_slice(&std::fs::read(folder.with_extension("truth.json")).unwrap()).unwrap();
        let unit = truth["units_per_px"].as_f64().unwrap() as f32;
        let mut ticks: Vec<Vec<Vec3>> = serde_json::from_value(truth["ticks"].clone()).unwrap();
        ticks.iter_mut().flatten().for_each(|point| *point /= unit);

        let measurement = measured(&Capture::open(&folder).unwrap());
        assert_eq!(measurement.period().map(|period| period as u64), truth["period"].as_u64(), "{name}");
        let finished = finish(&measurement, &FinishOptions::default());
        let score = Score::of(finished.emote(), &ticks, truth["slim"] == true);
        assert!(score.mean <= mean && score.worst_part <= worst_part, "{name}: {score:?}");
        assert!(name != "walk" || finished.keyed_share() < 0.25, "walk keys {}", finished.keyed_share());
    }
}
