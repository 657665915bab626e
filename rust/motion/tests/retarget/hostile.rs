//! Skeletons and keys that no rigger meant to make.

use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Bone, Curve, Error, Options, Performer, Retargeted, Rig, Skeleton, Source, Transform, limits};

use crate::stage::*;
use crate::workshop::apart;

type Damage = fn(&mut Transform);

/// What may come of a damage.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Harm {
    /// Files really have these, to hide a bone or to mirror one. They spoil no more than what hangs from that bone.
    Local,
    /// It may take the numbers out of range, and then the clip is refused.
    Overflow,
    /// It is always refused.
    Fatal,
}

const DAMAGES: [(&str, Harm, Damage); 8] = [
    ("no length", Harm::Local, |it| it.translation = Vec3::ZERO),
    ("no scale", Harm::Local, |it| it.scale = Vec3::ZERO),
    ("a flat scale", Harm::Local, |it| it.scale.y = 0.0),
    ("a mirrored scale", Harm::Local, |it| it.scale.x *= -1.0),
    ("a zero rotation", Harm::Local, |it| it.rotation = Quat::from_array([0.0; 4])),
    ("a huge length", Harm::Overflow, |it| it.translation *= 1e30),
    ("a huge scale", Harm::Overflow, |it| it.scale *= 1e20),
    ("no number", Harm::Fatal, |it| it.translation.x = f32::NAN),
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

/// Whether the first clip walks: its left foot goes where it does in the `sound` one.
fn walks(clips: &[Retargeted], sound: &Played) -> bool {
    apart(&Played(clips[0].clone()), sound, &["ball_l"]) < 0.01
}

/// Tries each damage on each of `bones` of `skeleton`. Nothing may panic, and the checker of invariants sees each clip.
/// Local damage must give a clip wherever it `is_survivable`, and on a finger it must leave the walk as it was.
fn sweep(
    skeleton: &Skeleton,
    bones: impl Iterator<Item = usize>,
    is_survivable: impl Fn(usize) -> bool,
    attempt: impl Fn(usize, Damage) -> Result<Vec<Retargeted>, Error> + std::panic::RefUnwindSafe,
) {
    let sound = Played(play(walk(), &MANNEQUIN).unwrap().remove(0));
    let (mut failures, mut fingers) = (Vec::new(), 0);
    for (bone, (name, harm, damage)) in bones.flat_map(|bone| DAMAGES.map(|damage| (bone, damage))) {
        let on_finger = is_finger(skeleton, bone);
        fingers += usize::from(on_finger);
        let fault = match (std::panic::catch_unwind(|| attempt(bone, damage)), harm) {
            (Err(_), _) => "panics".into(),
            (Ok(Ok(_)), Harm::Fatal) => "is accepted".into(),
            (Ok(Ok(clips)), Harm::Local) if on_finger && !walks(&clips, &sound) => "spoils the walk".into(),
            (Ok(Err(error)), Harm::Local) if is_survivable(bone) => format!("is refused, as {error}"),
            _ => continue,
        };
        failures.push(format!("{name} on {} {fault}", skeleton.bones()[bone].name));
    }
    assert!(failures.is_empty() && fingers > 0, "{failures:#?}");
}

fn is_finger(skeleton: &Skeleton, bone: usize) -> bool {
    skeleton.lineage(bone).skip(1).any(|above| {
        let name = &skeleton.bones()[above].name;
        name.ends_with("Hand") || name.starts_with("hand_")
    })
}

#[test]
fn a_damaged_rest_in_the_source() {
    let source = walk();
    let skeleton = &source.skeleton;
    sweep(
        skeleton,
        0..skeleton.bones().len(),
        |bone| is_finger(skeleton, bone),
        |bone, damage| {
            let skeleton = with_bones(&source.skeleton, |bones| damage(&mut bones[bone].rest))?;
            play(Source { skeleton, ..source.clone() }, &MANNEQUIN)
        },
    );
}

#[test]
fn a_damaged_key() {
    let source = walk();
    let keyed = source.takes[0].tracks.iter().map(|track| track.bone);
    sweep(
        &source.skeleton,
        keyed,
        |_| true,
        |bone, damage| {
            let mut source = source.clone();
            let track = source.takes[0].tracks.iter_mut().find(|track| track.bone == bone).unwrap();
            let (sound, mut key) = (source.skeleton.bones()[track.bone].rest, source.skeleton.bones()[track.bone].rest);
            damage(&mut key);
            let keys = [(0.0, sound), (0.5, key), (1.0, sound)];
            track.translation = keys.iter().map(|(time, it)| (*time, it.translation)).collect();
            track.rotation = keys.iter().map(|(time, it)| (*time, it.rotation)).collect();
            track.scale = keys.iter().map(|(time, it)| (*time, it.scale)).collect::<Curve<_>>();
            play(source, &MANNEQUIN)
        },
    );
}

#[test]
fn a_damaged_rest_in_the_target() {
    let source = walk();
    let skeleton = MANNEQUIN.skeleton();
    sweep(
        skeleton,
        0..skeleton.bones().len(),
        |bone| is_finger(skeleton, bone),
        |bone, damage| {
            play(source.clone(), &Rig::new(with_bones(MANNEQUIN.skeleton(), |bones| damage(&mut bones[bone].rest))?)?)
        },
    );
}

#[test]
fn bones_that_all_have_one_name_still_play() {
    let source = walk();
    let skeleton = with_bones(&source.skeleton, |bones| bones.iter_mut().for_each(|bone| bone.name = "Hips".into()));
    let sound = Played(play(source.clone(), &MANNEQUIN).unwrap().remove(0));
    assert!(walks(&play(Source { skeleton: skeleton.unwrap(), ..source }, &MANNEQUIN).unwrap(), &sound));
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
