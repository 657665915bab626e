//! Emotes as clips, and clips as emotes.

use understudy_emote::{FinishOptions, emote_from_clip};
use understudy_figure::{Channel, Figure, Part};
use understudy_fixtures::Motion;
use understudy_formats::{Armature, Format};
use understudy_motion::{Options, Performer, Rig};

#[test]
fn an_emote_keeps_its_limbs_through_the_mannequin_and_back() {
    let march = crate::fixture("march");
    let mannequin = Rig::new(Armature::mannequin().skeleton).unwrap();
    let clips = Performer::new(march.to_source()).unwrap().clips(&mannequin, "March", "", &Options::default()).unwrap();
    assert!(clips[0].clip.info.is_loop);
    let back = emote_from_clip(&mannequin, &clips[0].clip, "March", &FinishOptions::default()).unwrap();
    assert_eq!(back.emote().period(), Some(8));
    for tick in 1..=8 {
        let [before, after] = [&march, back.emote()].map(|emote| Figure::new(&emote.sample(f64::from(tick))));
        for part in Part::BOXES {
            let [before, after] = [before, after].map(|figure| figure[part].rotation * glam::Vec3::Y);
            let off = before.angle_between(after).to_degrees();
            assert!(off < 12.0, "at tick {tick}, {part:?} is {off}° off");
        }
    }
}

#[test]
fn a_mixamo_wave_lifts_the_block_figures_right_arm() {
    let file = understudy_fixtures::Rig::mixamo().clip(Motion::Wave, 30);
    let performer = Performer::new(Format::Fbx.parse(&file, ".".as_ref()).unwrap().source).unwrap();
    let finished = emote_from_clip(&performer.rig, &performer.takes[0], "Wave", &FinishOptions::default()).unwrap();
    let pose = finished.emote().sample(31.0);
    let height = |part| Figure::new(&pose).point(part, false, glam::Vec3::Y * 10.0).y;
    assert!(height(Part::RightArm) > 24.0 && height(Part::LeftArm) < 16.0);
    assert!(pose[(Part::RightLeg, Channel::Pitch)].abs() < 0.3);
}
