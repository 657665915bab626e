//! Sources that hold no rest pose.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use understudy_fixtures::{JOINTS, Motion, Rig as Actor};
use understudy_motion::{BoneMap, Hints, Performer, Reference, Repair, RestOrigin, Role, Side, Source, Warning};

use crate::stage::*;
use crate::workshop::{Armature, apart};

/// A walk whose nodes were saved in mid-stride.
fn restless(actor: &Actor) -> Armature {
    let mut walk = Armature::of(&source(&actor.clip(Motion::Walk, 30)));
    walk.frames[0] = walk.frames[4].clone();
    walk
}

fn reference(name: &str, source: Source) -> Arc<Reference> {
    Arc::new(Reference::new(name, source, &BoneMap::new()).unwrap())
}

fn error(actor: &Actor, performer: &Performer) -> f32 {
    apart(&play(actor, Motion::Walk, &keep()), &try_play(performer, "Walk", &keep()).unwrap(), &JOINTS)
}

#[test]
fn the_neighbour_that_fits_gives_the_rest_even_at_another_size() {
    for (name, actor) in actors() {
        let mut model = Armature::of(&source(&actor.fbx(&[], 30)));
        model.transform(2.5, Quat::IDENTITY);
        let mut stranger = model.clone();
        stranger.turn_axes(std::iter::repeat(Quat::from_rotation_z(1.0) * Quat::from_rotation_x(1.0)));
        let neighbours = || vec![reference("Stranger", stranger.source()), reference("Model", model.source())];
        let hints = Hints { neighbours: Some(&neighbours), ..Hints::default() };
        let performer = Performer::with_hints(restless(&actor).source(), hints).unwrap();
        assert_eq!(performer.rest_origin, RestOrigin::Reference("Model".into()), "{name}");
        assert_in!(error(&actor, &performer), ..0.003, "{name}");

        let stranger = reference("Stranger", stranger.source());
        let hints = Hints { reference: Some(&stranger), ..Hints::default() };
        let refusal = Performer::with_hints(restless(&actor).source(), hints).unwrap_err().to_string();
        assert!(refusal.contains("\"Stranger\" is of another rig"), "{refusal}");
    }
}

#[test]
fn an_opening_t_pose_is_the_rest_and_is_cut_from_the_clip() {
    let actor = Actor::mixamo();
    let mut walk = restless(&actor);
    walk.frames.insert(1, Armature::of(&source(&actor.fbx(&[], 30))).frames.remove(0));
    let performer = Performer::new(walk.source()).unwrap();
    assert_eq!(performer.rest_origin, RestOrigin::FirstFrame);
    assert!(performer.repairs.contains(&Repair::OpeningTPoseCut { take: "Take".into() }), "{:?}", performer.repairs);
    assert_in!(error(&actor, &performer), ..0.005, "metres apart");
}

#[test]
fn a_flash_of_the_rest_pose_is_cut_also_before_fast_motion() {
    for (name, actor) in actors() {
        let mut walk = Armature::of(&source(&actor.clip(Motion::Walk, 30)));
        let plain = Performer::new(walk.source()).unwrap();
        assert_eq!(plain.repairs, [], "{name}");
        let hand = plain.rig.humanoid().bone(Role::Hand(Side::Left));
        walk.frames[2][hand] *= Mat4::from_rotation_x(1.0);
        walk.frames.insert(1, walk.frames[0].clone());
        let repairs = Performer::new(walk.source()).unwrap().repairs;
        assert_eq!(repairs, [Repair::OpeningTPoseCut { take: "Take".into() }], "{name}");
    }
}

#[test]
fn soles_are_taken_from_the_stances_and_not_from_kneeling() {
    let mut take = Armature::mannequin();
    let standing = take.frames[0].clone();
    for side in ["l", "r"] {
        take.turn_at_rest(&format!("calf_{side}"), Quat::from_rotation_x(1.57));
        take.turn_at_rest(&format!("foot_{side}"), Quat::from_rotation_x(0.9));
    }
    let kneeling: Vec<Mat4> =
        take.frames[0].iter().map(|bone| Mat4::from_translation(Vec3::NEG_Y * 0.5) * *bone).collect();
    take.frames = [vec![kneeling; 41], vec![standing; 41]].concat();
    let performer = Performer::new(take.source()).unwrap();
    assert_eq!(performer.rest_origin, RestOrigin::Inferred);
    let played = try_play(&performer, "Take", &keep()).unwrap();
    let sole = played.at("ball_l", 2.5) - played.at("ankle_l", 2.5);
    assert_in!(sole.angle_between(rest("ball_l") - rest("ankle_l")).to_degrees(), ..2.0, "degrees pitched");
}

#[test]
fn a_rest_that_hangs_below_the_floor_is_stood_on_the_takes() {
    let actor = Actor::mixamo();
    let mut walk = Armature::of(&source(&actor.clip(Motion::Walk, 30)));
    walk.frames[0].iter_mut().for_each(|bone| bone.w_axis.y -= 0.9);
    let performer = Performer::new(walk.source()).unwrap();
    let repairs = &performer.repairs;
    assert!(matches!(repairs[..], [Repair::RestMovedToFloor { metres: 0.88..0.92 }]), "{repairs:?}");
    assert_in!(error(&actor, &performer), ..0.02, "metres apart");
}

#[test]
fn with_nothing_to_go_by_the_rest_comes_from_the_motion_with_a_warning() {
    for (name, actor) in actors() {
        let performer = Performer::new(restless(&actor).source()).unwrap();
        assert_eq!(performer.rest_origin, RestOrigin::Inferred, "{name}");
        assert_eq!(performer.warnings(), [Warning::RestInferred]);
        assert_in!(error(&actor, &performer), ..0.05, "{name}");
    }
}
