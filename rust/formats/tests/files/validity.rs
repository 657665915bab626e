//! What we write passes Khronos's validator.

use std::path::Path;

use anyhow::Result;
use glam::{Quat, Vec3};
use understudy_fixtures::{Motion, Rig as Actor, Take, mannequin_glb, repository_root};
use understudy_formats::{Armature, Format, write_pack};
use understudy_motion::{Bone, Clip, Options, Performer, Rig, Skeleton, Track, Transform};
use xtask::exporters::validation_errors;

use crate::document::Glb;

const NONE: [&str; 0] = [];

#[test]
fn packs_for_each_kind_of_target_have_no_errors() -> Result<()> {
    let takes = [Take::Motion("Walk", Motion::Walk), Take::Motion("Flex", Motion::Pose)];
    let performer = Performer::new(Format::Fbx.parse(&Actor::cc().fbx(&takes, 60), Path::new(""))?.source)?;
    let files = ["addons/understudy/mannequin.glb", "fixtures/odd/Character.fbx", "fixtures/exported/Blender.fbx"];
    for file in files {
        let armature = Armature::read(&repository_root().join(file))?;
        let clips = performer.clips(&Rig::new(armature.skeleton.clone())?, "", "", &Options::default())?;
        let pack = write_pack(&armature, &Vec::from_iter(clips.iter().map(|made| &made.clip)))?;
        assert_eq!(validation_errors(&pack)?, NONE, "{file}");
    }
    Ok(())
}

#[test]
fn so_do_packs_of_odd_skeletons_and_clips() -> Result<()> {
    let rest = Transform { translation: Vec3::X, rotation: Quat::from_rotation_y(1.0) * 1.01, scale: Vec3::ZERO };
    let tops = ["One", "Other"].map(|name| Bone { name: name.into(), parent: None, rest });
    let mut armature = Armature::new(Skeleton::new(tops.into(), Transform::IDENTITY)?);
    armature.holders.clear();
    let translation = [(0.0, Vec3::X), (0.5, Vec3::X), (0.5, Vec3::Y)].into_iter().collect();
    let step = Clip::new("Step", 1.0, 30.0, vec![Track { bone: 1, translation, ..Track::default() }]);
    assert_eq!(validation_errors(&write_pack(&armature, &[])?)?, NONE);
    let pack = write_pack(&armature, &[&Clip::new("Keyless", 0.0, 30.0, Vec::new()), &step])?;
    assert_eq!(validation_errors(&pack)?, NONE);
    let read = Format::Gltf.parse(&pack, Path::new(""))?.source;
    assert_eq!(read.takes[1].pose(&read.skeleton, 0.6)[read.skeleton.find("Other").unwrap()].translation, Vec3::Y);
    Ok(())
}

#[test]
fn so_does_a_pack_with_a_face() -> Result<()> {
    assert_eq!(validation_errors(&crate::faces::pack_with_a_face(&Options::default()).0)?, NONE);
    Ok(())
}

#[test]
fn the_mannequin_has_none_until_it_is_spoilt() -> Result<()> {
    assert_eq!(validation_errors(&mannequin_glb())?, NONE);
    let mut glb = Glb::new(&mannequin_glb());
    glb.change_inverse_binds(|_, inverse| inverse * 1.001);
    assert!(validation_errors(&glb.to_bytes())?.iter().any(|error| error.starts_with("ACCESSOR_INVALID_IBM")));
    Ok(())
}
