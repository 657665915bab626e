//! Skeletons and keys that no rigger meant to make.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Bone, Curve, Error, Options, Performer, Retargeted, Rig, Skeleton, Source, Transform, limits};

use crate::stage::*;

type Damage = fn(&mut Transform);

const DAMAGES: [(&str, Damage); 8] = [
    ("no length", |it| it.translation = Vec3::ZERO),
    ("a huge length", |it| it.translation *= 1e30),
    ("no scale", |it| it.scale = Vec3::ZERO),
    ("a flat scale", |it| it.scale.y = 0.0),
    ("a mirrored scale", |it| it.scale.x *= -1.0),
    ("a huge scale", |it| it.scale *= 1e20),
    ("a zero rotation", |it| it.rotation = Quat::from_array([0.0; 4])),
    ("no number", |it| it.translation.x = f32::NAN),
];

fn walk() -> Source {
    let file = Actor::mixamo().with_finger_joints(1).clip(Motion::Walk, 10);
    understudy_formats::Format::Fbx.parse(&file, "".as_ref()).unwrap().source
}

fn with_bones(skeleton: &Skeleton, change: impl FnOnce(&mut Vec<Bone>)) -> Result<Skeleton, Error> {
    let mut bones = skeleton.bones().to_vec();
    change(&mut bones);
    Ok(Skeleton::sorted(bones, skeleton.placement())?.0)
}

fn play(source: Source, target: &Rig) -> Result<Vec<Retargeted>, Error> {
    Performer::new(source)?.clips(target, "Walk", "", &Options::default())
}

fn is_sane(clips: &[Retargeted]) -> bool {
    clips.iter().flat_map(|made| &made.clip.tracks).all(|track| {
        track.rotation.values().iter().all(|key| key.is_normalized())
            && track.translation.values().iter().all(|key| key.is_finite())
    })
}

/// Tries each damage on each of `count` bones.
fn sweep(count: usize, attempt: impl Fn(usize, Damage) -> Result<Vec<Retargeted>, Error> + std::panic::RefUnwindSafe) {
    let cases = (0..count).flat_map(|bone| DAMAGES.map(|(name, damage)| (bone, name, damage)));
    let holds = |bone, damage| std::panic::catch_unwind(|| attempt(bone, damage).map_or(true, |clips| is_sane(&clips)));
    let failures: Vec<_> =
        cases.filter(|&(bone, _, damage)| !holds(bone, damage).unwrap_or(false)).map(|case| (case.0, case.1)).collect();
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn a_damaged_rest_in_the_source() {
    let source = walk();
    sweep(source.skeleton.bones().len(), |bone, damage| {
        let skeleton = with_bones(&source.skeleton, |bones| damage(&mut bones[bone].rest))?;
        play(Source { skeleton, ..source.clone() }, &MANNEQUIN)
    });
}

#[test]
fn a_damaged_key() {
    let source = walk();
    sweep(source.takes[0].tracks.len(), |track, damage| {
        let mut source = source.clone();
        let track = &mut source.takes[0].tracks[track];
        let (sound, mut key) = (source.skeleton.bones()[track.bone].rest, source.skeleton.bones()[track.bone].rest);
        damage(&mut key);
        let keys = [(0.0, sound), (0.5, key), (1.0, sound)];
        track.translation = keys.iter().map(|(time, it)| (*time, it.translation)).collect();
        track.rotation = keys.iter().map(|(time, it)| (*time, it.rotation)).collect();
        track.scale = keys.iter().map(|(time, it)| (*time, it.scale)).collect::<Curve<_>>();
        play(source, &MANNEQUIN)
    });
}

#[test]
fn a_damaged_rest_in_the_target() {
    let source = walk();
    sweep(MANNEQUIN.skeleton().bones().len(), |bone, damage| {
        play(source.clone(), &Rig::new(with_bones(MANNEQUIN.skeleton(), |bones| damage(&mut bones[bone].rest))?)?)
    });
}

#[test]
fn bones_that_all_have_one_name_still_play() {
    let source = walk();
    let skeleton = with_bones(&source.skeleton, |bones| bones.iter_mut().for_each(|bone| bone.name = "Hips".into()));
    assert!(is_sane(&play(Source { skeleton: skeleton.unwrap(), ..source }, &MANNEQUIN).unwrap()));
}

#[test]
fn cycles_and_what_is_past_the_limits_are_refused() {
    let skeleton = MANNEQUIN.skeleton();
    let chain = |count: usize, is_deep: bool| {
        let bone = |at: usize| Bone {
            name: "Link".into(),
            parent: at.checked_sub(1).filter(|_| is_deep),
            rest: Transform::IDENTITY,
        };
        Skeleton::new((0..count).map(bone).collect(), Transform::IDENTITY)
    };
    assert!(matches!(with_bones(skeleton, |bones| bones[0].parent = Some(2)), Err(Error::BadParent(_))));
    assert!(matches!(chain(limits::DEPTH + 1, true), Err(Error::TooDeep(_))));
    assert!(matches!(chain(limits::BONES + 1, false), Err(Error::TooManyBones(_))));
    assert!(Rig::new(chain(limits::BONES, false).unwrap()).is_err_and(|error| error.is_no_humanoid()));

    let mut endless = walk();
    endless.takes[0].duration = 1e9;
    assert!(matches!(play(endless, &MANNEQUIN), Err(Error::TooLong { .. })));
}
