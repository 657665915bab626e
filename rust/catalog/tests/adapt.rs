//! A walk that was made for the mannequin, on other bodies.

use std::path::Path;

use glam::{Quat, Vec3};
use understudy_catalog::{AdaptError, AdaptWarning, Character, PackClip, Target, VIRTUAL_ROOT, adapt, hip_scale};
use understudy_fixtures::{Motion, Rig};
use understudy_formats::{Armature, Format};
use understudy_motion::{Bone, Clip, ClipInfo, Curve, Options, Performer, RootMotion, Skeleton, Track};

fn mannequin(change: impl Fn(&mut Vec<Bone>)) -> Target {
    let skeleton = Armature::mannequin().skeleton;
    let mut bones = skeleton.bones().to_vec();
    change(&mut bones);
    Target::new(Character::bare(Skeleton::new(bones, skeleton.placement()).unwrap()).with_root())
}

fn with_longer_legs(bones: &mut [Bone]) {
    for bone in bones.iter_mut().filter(|bone| ["pelvis", "calf_l", "calf_r"].contains(&bone.name.as_str())) {
        bone.rest.translation += bone.rest.translation.normalize() * 0.05;
    }
}

fn mixamo() -> Performer {
    let file = Rig::mixamo().clip(Motion::Walk, 30);
    Performer::new(Format::Fbx.parse(&file, Path::new("")).unwrap().source).unwrap()
}

/// With nothing known of it but that it loops, as in anybody's pack.
fn walk(on: &Target, root_motion: RootMotion) -> Clip {
    let mut options = Options::default();
    options.root_motion = root_motion;
    let clip = mixamo().clips(on.rig().unwrap(), "Walk", "", &options).unwrap().remove(0).clip;
    Clip { info: ClipInfo { is_loop: true, ..ClipInfo::default() }, ..clip }
}

fn ready_made<'a>(clip: &'a Clip, keyed_on: &'a Target) -> PackClip<'a> {
    PackClip { clip, keyed_on, has_rests: true, is_measured: false }
}

fn lowest_toe(clip: &Clip, target: &Target) -> f32 {
    let skeleton = &target.character.skeleton;
    let toe = skeleton.find("ball_l").unwrap();
    let height = |frame: u8| skeleton.world_matrices(&clip.pose(skeleton, f32::from(frame) / 30.0))[toe].w_axis.y;
    (0..30).map(height).fold(f32::MAX, f32::min)
}

#[test]
fn on_its_own_body_it_keeps_its_keys_and_is_measured() {
    let own = mannequin(|_| {});
    let clip = walk(&own, RootMotion::InPlace);
    let adapted = adapt(ready_made(&clip, &own), &own).unwrap().clip;
    assert_eq!(adapted.tracks, clip.tracks);
    assert!(adapted.info.stride_velocity.z > 0.8 && adapted.info.footfalls.len() == 2);
}

#[test]
fn on_longer_legs_it_stands_on_the_floor_and_a_cape_keeps_its_keys() {
    let add_cape =
        |bones: &mut Vec<Bone>| bones.push(Bone { name: "cape".into(), parent: Some(4), ..bones[4].clone() });
    let own = mannequin(add_cape);
    let other = mannequin(|bones| {
        add_cape(bones);
        with_longer_legs(bones);
    });
    let cape = own.character.skeleton.find("cape").unwrap();
    let flutter = Track { bone: cape, rotation: Curve::constant(Quat::from_rotation_x(1.0)), ..Track::default() };
    let mut clip = walk(&own, RootMotion::InPlace);
    clip.tracks.retain(|track| track.bone != cape);
    clip.tracks.push(flutter.clone());
    let adapted = adapt(ready_made(&clip, &own), &other).unwrap().clip;
    assert!((lowest_toe(&adapted, &other) - lowest_toe(&clip, &own)).abs() < 0.005);
    assert!(adapted.tracks.contains(&flutter));
}

#[test]
fn without_rests_its_hips_are_scaled_to_the_floor() {
    let (own, other) = (mannequin(|_| {}), mannequin(|bones| with_longer_legs(bones)));
    let clips = [walk(&own, RootMotion::InPlace)];
    assert_eq!(hip_scale(&clips, &own.character.skeleton, &own), 1.0);
    assert!((1.04..1.07).contains(&hip_scale(&clips, &own.character.skeleton, &other)));
}

#[test]
fn a_rig_without_a_root_gets_one_that_takes_the_travel() {
    let own = mannequin(|_| {});
    assert!(own.character.skeleton.find(VIRTUAL_ROOT).is_none());
    let source = mixamo().rig.skeleton().clone();
    let other = Target::new(Character::bare(source).with_root());
    assert_eq!(other.root(), other.character.skeleton.find(VIRTUAL_ROOT));

    let adapted = adapt(ready_made(&walk(&own, RootMotion::RootBone), &own), &other).unwrap().clip;
    let skeleton = &other.character.skeleton;
    let root = skeleton.world_matrices(&adapted.pose(skeleton, adapted.duration))[other.root().unwrap()];
    assert_eq!(adapted.info.root_motion, RootMotion::RootBone);
    assert!(root.w_axis.truncate().dot(Vec3::Z) > 0.8);
}

#[test]
fn a_few_lacking_bones_are_named_once_and_most_refuse_the_clip() {
    let own = mannequin(|_| {});
    let clip = walk(&own, RootMotion::InPlace);
    let maimed =
        mannequin(|bones| bones.iter_mut().filter(|it| it.name == "pinky_03_l").for_each(|it| it.name.clear()));
    let warnings = || adapt(ready_made(&clip, &own), &maimed).unwrap().warnings;
    assert!(matches!(&warnings()[..], [AdaptWarning::LacksBones { bones, .. }] if *bones == ["pinky_03_l"]));
    assert!(warnings().is_empty());

    let stranger = Target::new(Character::bare(mixamo().rig.skeleton().clone()));
    let refusal = adapt(PackClip { has_rests: false, ..ready_made(&clip, &own) }, &stranger);
    assert!(matches!(refusal, Err(AdaptError::OtherBones { .. })));
}
