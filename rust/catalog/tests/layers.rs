//! Composites on the mannequin, from clips whose every key is known.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use understudy_catalog::layers::{Layer, Mask, compose};
use understudy_formats::Armature;
use understudy_motion::{Clip, Curve, Rig, RootMotion, Side, Track, Transform};

static RIG: LazyLock<Rig> = LazyLock::new(|| Rig::new(Armature::mannequin().skeleton).unwrap());

fn bone(name: &str) -> usize {
    RIG.skeleton().find(name).unwrap()
}

/// Every bone turns about its X axis through `angles`, which are spread evenly over the clip.
fn turning(duration: f32, angles: &[f32]) -> Clip {
    let time = |key: usize| duration * key as f32 / (angles.len() - 1).max(1) as f32;
    let tracks = RIG.skeleton().bones().iter().enumerate().map(|(bone, at)| {
        let turn = |(key, &angle)| (time(key), at.rest.rotation * Quat::from_rotation_x(angle));
        Track { bone, rotation: angles.iter().enumerate().map(turn).collect(), ..Track::default() }
    });
    Clip::new("", duration, 30.0, tracks.collect())
}

fn layer<'a>(clip: &'a Clip, mask: Mask, set: impl FnOnce(&mut Layer)) -> Layer<'a> {
    let mut layer = Layer::new(clip, mask);
    set(&mut layer);
    layer
}

fn bake(layers: &[Layer], duration: f32) -> Clip {
    compose(RIG.skeleton(), Some(RIG.humanoid()), layers, duration).unwrap()
}

fn local(clip: &Clip, name: &str, time: f32) -> Transform {
    clip.pose(RIG.skeleton(), time)[bone(name)]
}

fn angle(clip: &Clip, name: &str, time: f32) -> f32 {
    let turn = RIG.skeleton().bones()[bone(name)].rest.rotation.conjugate() * local(clip, name, time).rotation;
    2.0 * (turn.x / turn.w).atan()
}

#[track_caller]
fn assert_angles(clip: &Clip, time: f32, expected: &[(&str, f32)]) {
    for &(name, expected) in expected {
        let found = angle(clip, name, time);
        assert!((found - expected).abs() < 2e-3, "{name} at {time} s: {found}, not {expected}");
    }
}

#[test]
fn masks_select_their_bones() {
    let clip = turning(1.0, &[0.5]);
    let selected = |mask: Mask, humanoid| {
        let baked = compose(RIG.skeleton(), humanoid, &[Layer::new(&clip, mask)], 0.0).unwrap();
        baked.tracks.iter().filter(|track| !track.rotation.is_empty()).map(|track| track.bone).collect::<Vec<_>>()
    };
    let named = |has: &dyn Fn(&str) -> bool| {
        (0..clip.tracks.len()).filter(|&bone| has(&RIG.skeleton().bones()[bone].name)).collect::<Vec<_>>()
    };
    let is_lower = |name: &str| ["root", "pelvis", "thigh", "calf", "foot", "ball"].iter().any(|s| name.starts_with(s));
    let roles = Some(RIG.humanoid());
    for humanoid in [roles, None] {
        assert_eq!(selected(Mask::Lower, humanoid), named(&is_lower));
        assert_eq!(selected(Mask::Upper, humanoid), named(&|name| !is_lower(name)));
    }
    assert_eq!(selected(Mask::Arm(Side::Left), roles), named(&|name| name.ends_with("_l") && !is_lower(name)));
    assert_eq!(selected(Mask::Arms, roles).len(), 2 * selected(Mask::Arm(Side::Right), roles).len());
    assert_eq!(selected(Mask::Head, roles), [bone("neck_01"), bone("Head")]);
    assert_eq!(selected(Mask::Bones(vec!["spine*".into(), "Head".into()]), None).len(), 4);
    assert_eq!(selected(Mask::Bones(vec!["head".into()]), None), [bone("Head")]);
    assert!(compose(RIG.skeleton(), None, &[Layer::new(&clip, Mask::Head)], 0.0).is_err());
}

#[test]
fn the_first_layer_wins_but_lower_has_the_hips() {
    let (mut first, second) = (turning(1.0, &[0.2]), turning(1.0, &[0.6]));
    first.tracks[bone("pelvis")].translation = Curve::constant(Vec3::ONE);
    first.tracks.retain(|track| track.bone != bone("calf_l"));
    let baked = bake(&[Layer::new(&first, Mask::Full), Layer::new(&second, Mask::Lower)], 0.0);
    assert_angles(&baked, 0.5, &[("pelvis", 0.6), ("thigh_l", 0.2), ("calf_l", 0.6), ("Head", 0.2)]);
    assert_eq!(local(&baked, "pelvis", 0.5).translation, RIG.skeleton().bones()[bone("pelvis")].rest.translation);
}

#[test]
fn a_layer_repeats_at_its_speed_and_offset() {
    let clip = turning(1.0, &[0.0, 0.5, 0.0]);
    for (speed, offset, expected) in
        [(1.0, 0.0, 0.1), (2.0, 0.0, 0.2), (1.0, 0.3, 0.4), (-1.0, 0.3, 0.2), (0.0, 0.5, 0.5)]
    {
        let baked = bake(&[layer(&clip, Mask::Full, |layer| (layer.speed, layer.offset) = (speed, offset))], 4.0);
        assert_angles(&baked, 2.1, &[("Head", expected)]);
    }
    assert_eq!(bake(&[layer(&clip, Mask::Full, |layer| layer.speed = 0.5)], 0.0).duration, 2.0);
}

#[test]
fn neither_a_repeat_nor_the_loop_jumps() {
    let open = turning(1.0, &[0.0, 0.5]);
    for duration in [0.7, 1.0, 2.5, 4.0] {
        let baked = bake(&[Layer::new(&open, Mask::Upper)], duration);
        let angles: Vec<f32> = (0..=200).map(|step| angle(&baked, "Head", duration * step as f32 / 200.0)).collect();
        let fastest = angles.windows(2).map(|pair| (pair[1] - pair[0]).abs() * 200.0 / duration).fold(0.0, f32::max);
        assert!((angles[200] - angles[0]).abs() < 1e-4 && fastest < 4.0, "{duration} s: {fastest} radians a second");
    }
}

#[test]
fn root_motion_goes_on_from_lap_to_lap() {
    let mut walk = turning(1.0, &[0.0]);
    walk.tracks[bone("root")].translation = [(0.0, Vec3::ZERO), (1.0, Vec3::X)].into_iter().collect();
    walk.info.root_motion = RootMotion::RootBone;
    let baked = bake(&[Layer::new(&walk, Mask::Lower)], 3.0);
    for time in [0.5, 1.9, 3.0] {
        assert!(local(&baked, "root", time).translation.distance(Vec3::X * time) < 1e-3, "at {time} s");
    }
}

#[test]
fn what_a_weight_or_a_grade_leaves_goes_to_the_legs_clip() {
    let (upper, lower) = (turning(1.0, &[0.9]), turning(1.0, &[0.3]));
    let with = |set: fn(&mut Layer)| bake(&[layer(&upper, Mask::Upper, set), Layer::new(&lower, Mask::Lower)], 0.0);
    assert_angles(&with(|layer| layer.weight = 0.5), 0.5, &[("Head", 0.6), ("calf_l", 0.3)]);
    assert_angles(&with(|layer| layer.weight = 0.0), 0.5, &[("Head", 0.3)]);
    let graded = [("spine_01", 0.5), ("spine_02", 0.7), ("spine_03", 0.9), ("Head", 0.9)];
    assert_angles(&with(|layer| layer.is_graded = true), 0.5, &graded);
}

#[test]
fn a_layer_in_model_space_does_not_swing_with_the_hips() {
    let (mut aim, mut swing) = (turning(1.0, &[0.2]), turning(1.0, &[-0.5, 0.5, -0.5]));
    [&mut aim, &mut swing].into_iter().for_each(|clip| clip.tracks.retain(|track| track.bone != bone("root")));
    let facing = |clip: &Clip| {
        RIG.skeleton().world_matrices(&clip.pose(RIG.skeleton(), 0.5))[bone("hand_r")].transform_vector3(Vec3::Y)
    };
    let miss = |mask: &Mask, is_held: bool, is_graded: bool| {
        let held = layer(&aim, mask.clone(), |layer| (layer.is_in_model_space, layer.is_graded) = (is_held, is_graded));
        facing(&bake(&[held, Layer::new(&swing, Mask::Lower)], 0.0)).distance(facing(&aim))
    };
    for mask in [Mask::Upper, Mask::Arms] {
        assert!(miss(&mask, true, false) < 1e-3 && miss(&mask, true, true) < 1e-3, "{mask:?}");
    }
    assert!(miss(&Mask::Upper, false, false) > 0.05);
}

#[test]
fn odd_numbers_are_refused_and_an_instant_is_not() {
    let clip = turning(1.0, &[0.0, 0.5]);
    let mistakes: [fn(&mut Layer); 3] =
        [|layer| layer.weight = f32::NAN, |layer| layer.speed = 1e9, |layer| layer.offset = f32::INFINITY];
    for mistake in mistakes {
        assert!(compose(RIG.skeleton(), None, &[layer(&clip, Mask::Full, mistake)], 1.0).is_err());
    }
    let crawl = layer(&clip, Mask::Full, |layer| layer.speed = 1e-30);
    assert!(compose(RIG.skeleton(), None, &[crawl], 0.0).is_err());
    assert_angles(&bake(&[Layer::new(&turning(0.0, &[0.4]), Mask::Full)], 0.0), 0.0, &[("Head", 0.4)]);
}
