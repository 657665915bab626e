//! Bedrock's JSON and the mod's binary files. The expected values follow from the players' source.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde_json::{Value, json};
use understudy_figure::{Channel, Emote, EmoteError, Figure, Lead, Part, Pose};

const ARM: (Part, Channel) = (Part::RightArm, Channel::Pitch);

fn bedrock(animation: Value) -> Result<Emote, EmoteError> {
    Emote::parse(json!({"animations": {"animation.player.wave": animation}}).to_string().as_bytes())
}

/// Degrees, at each of those ticks.
fn swing<const N: usize>(rotation: Value, ticks: [u8; N]) -> [f32; N] {
    let emote = bedrock(json!({"animation_length": 3, "bones": {"right_arm": {"rotation": rotation}}})).unwrap();
    ticks.map(|tick| (emote.sample(f64::from(tick) + 1.0)[ARM].to_degrees() * 100.0).round() / 100.0)
}

#[track_caller]
fn assert_alike(one: Pose, other: Pose) {
    let [one, other] = [one, other].map(|pose| Figure::new(&pose).landmarks(false));
    let apart = one.iter().zip(other).map(|(one, other)| one.distance(other)).fold(0.0, f32::max);
    assert!(apart < 0.01, "they are {apart} px apart");
}

#[test]
fn each_kind_of_key_has_its_curve() {
    assert_eq!(swing(json!(["12.5", 0, 0]), [0, 60]), [12.5; 2]);
    assert_eq!(swing(json!({"1.0": [10, 0, 0], "0.0": {"vector": [0, 0, 0]}}), [5, 40]), [2.5, 10.0]);
    assert_eq!(swing(json!({"0": [0, 0, 0], "1": {"pre": [0, 0, 0], "post": [8, 0, 0]}}), [19, 20]), [0.0, 8.0]);
    let eased = |easing: &str| json!({"0": [0, 0, 0], "1": {"vector": [8, 0, 0], "easing": easing}});
    assert_eq!(swing(eased("step"), [9, 11]), [0.0, 4.0]);
    assert_eq!(swing(eased("easeInQuad"), [10]), [2.0]);
    let smooth = |value: i32| json!({"post": [value, 0, 0], "lerp_mode": "catmullrom"});
    assert_eq!(swing(json!({"0": smooth(0), "1": smooth(32), "2": smooth(-16), "3": smooth(48)}), [30]), [6.0]);
    let handled =
        |numbers: [f32; 4]| json!({"vector": [0, "pal.disabled", 0], "easingX": "bezier", "easingArgsX": numbers});
    assert_eq!(swing(json!({"0": handled([0., 0., 8., 0.5]), "2": handled([24., -0.5, 0., 0.])}), [20]), [12.0]);
    assert_eq!(swing(json!(["-math.sin(q.anim_time * 90) * (2 + 3)", "", 0]), [0, 20]), [0.0, -5.0]);
}

#[test]
fn bones_have_the_current_players_signs_and_units() {
    let bones = json!({
        "body": {"position": [16, 8, 4], "rotation": [90, 0, 0]},
        "leftLeg": {"position": [1, 2, 3]},
        "left_arm_bend": {"rotation": [-90, 0, 0]},
        "torso": {"bend": {"value": 90}},
    });
    let emote = bedrock(json!({"loop": true, "bones": bones})).unwrap();
    let mut wanted = Pose::default();
    wanted.set_position(Part::Body, [-1.0, 0.5, 0.25].into());
    wanted.set_position(Part::LeftLeg, [2.9, 10.0, 3.1].into());
    (wanted[(Part::Body, Channel::Pitch)], wanted[(Part::LeftArm, Channel::Bend)]) = (-FRAC_PI_2, -FRAC_PI_2);
    wanted[(Part::Torso, Channel::Bend)] = FRAC_PI_2;
    assert_alike(emote.sample(1.0), wanted);
    assert_eq!((&*emote.title, emote.period()), ("wave", Some(1)));
}

#[test]
fn a_pivot_at_the_waist_does_what_a_carrying_bend_does() {
    let (lean, head) = (json!({"rotation": [0, 30, 20], "position": [1, 2, 0]}), json!({"rotation": [20, 30, 0]}));
    let carried = json!({
        "player_animation_library": {"applyBendToOtherBones": true},
        "model": {"hips": {"pivot": [0, 12, 0]}},
        "parents": {"torso": "hips", "head": "hips", "left_arm": "hips", "right_arm": "hips"},
        "bones": {"hips": lean, "head": head, "torso": {"bend": 60}},
    });
    let hung = json!({
        "model": {"hips": {"pivot": [0, 12, 0]}, "chest": {"pivot": [0, 18, 0]}},
        "parents": {"torso": "hips", "chest": "hips", "head": "chest", "left_arm": "chest", "right_arm": "chest"},
        "bones": {"hips": lean, "head": head, "torso": {"bend": 60}, "chest": {"rotation": [60, 0, 0]}},
    });
    assert_alike(bedrock(carried).unwrap().sample(1.0), bedrock(hung).unwrap().sample(1.0));
}

#[test]
fn what_cannot_be_played_is_named() {
    for (animation, cause) in [
        (
            json!({"bones": {"head": {"rotation": ["q.head_x_rotation", 0, 0]}}}),
            "in \"head\", the Molang expression `q.head_x",
        ),
        (json!({"bones": {"head": {"rotation": {"0,5": [0, 0, 0]}}}}), "the key \"0,5\""),
        (json!({"bones": {"tail": {"rotation": [1, 0, 0]}}}), "none of the player's parts"),
        (json!({"parents": {"head": "torso", "torso": "head"}}), "from one another"),
        (json!({"animation_length": 1e5}), "the limit is 72000"),
    ] {
        let error = bedrock(animation).unwrap_err().to_string();
        assert!(error.starts_with("in \"animation.player.wave\"") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_spin_with_a_lead_in_goes_on_forwards_in_both_formats() {
    let pose = |tick: u8| {
        let mut pose = Pose::default();
        pose[(Part::Body, Channel::Yaw)] = f32::from(tick.saturating_sub(4)) * TAU / 8.0;
        pose[(Part::Body, Channel::Bend)] = f32::from(tick.min(4)) / 8.0;
        pose
    };
    let spin = Emote::through(&(0..12).map(pose).collect::<Vec<_>>(), Some(Lead(4)));
    for file in [spin.to_json(), spin.to_bedrock()] {
        let read = Emote::parse(file.to_string().as_bytes()).unwrap();
        assert_eq!((read.period(), read.lead_in()), (Some(8), Some(1..6)));
        (0..30).for_each(|tick| assert_alike(read.sample(f64::from(tick) + 1.0), pose(tick)));
        let mut between = pose(11);
        between[(Part::Body, Channel::Yaw)] += TAU / 16.0;
        assert_alike(read.sample(12.5), between);
    }
}

fn packet(kind: u8, version: u8, motion: &[&[u8]]) -> Vec<u8> {
    let sized = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    let names = [&br#"{"text": "Hi"}"#[..], b"", br#""Me""#].map(sized).concat();
    [&[0, 0, 0, 8, 0x10, 2, kind, version][..], &sized(&motion.concat()), &[0x11, 1], &sized(&names)].concat()
}

#[test]
fn binary_files_of_both_players_are_read_and_cut_ones_are_refused() {
    let (int, float) = (i32::to_be_bytes, f32::to_be_bytes);
    let (none, key) = ([0; 5], |tick, value| [&int(tick)[..], &float(value), &[0]].concat());
    #[rustfmt::skip]
    let classic = packet(0, 2, &[
        &int(0), &int(0), &int(5), &int(8), &[1], &int(1), &[0, 0, 9], &int(1), &int(8), b"rightArm",
        &none.repeat(3), &[1], &int(2), &key(1, 0.0), &key(5, 1.0), &none.repeat(4), &[0; 16],
    ]);
    let (name, tail) = (b"\x09right_arm", [0; 5]);
    #[rustfmt::skip]
    let current = packet(0x99, 5, &[
        &float(0.0), &float(5.0), &[1, 0], &float(0.0), &[1], &float(0.0), &float(5.0), &[1, 1], &[0; 16], &[1], name,
        &[2], &float(1.0), &[1, 5], &float(0.0), &[0, 0], &float(4.0), &[1, 5], &float(1.0), &[0, 1, 0], &[0; 9], &tail,
    ]);
    #[rustfmt::skip]
    let packed = packet(0x99, 6, &[
        &float(0.0), &[0b101], &float(5.0), &float(0.0), &[0; 16], &[1], name,
        &[1, 2], &[0b1001], &float(0.0), &[0b0001], &float(1.0), &float(4.0), &tail,
    ]);
    for file in [classic, current, packed] {
        let emote = Emote::parse(&file).unwrap();
        assert_eq!((&*emote.title, &*emote.author, emote.period()), ("Hi", "Me", Some(5)));
        assert!((emote.sample(4.0)[ARM] - 0.75).abs() < 1e-4, "{emote:?}");
        assert!((3..file.len()).all(|size| Emote::parse(&file[..size]) == Err(EmoteError::Damaged)));
    }
    assert_eq!(Emote::parse(&packet(0x99, 9, &[])), Err(EmoteError::NewerBinary(9)));
}
