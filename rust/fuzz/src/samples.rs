//! Small, sound files of each kind.

use std::fs;
use std::path::Path;

use understudy_emote::{MeasureOptions, Output, SynthOptions, encode_png, measure, synth};
use understudy_figure::{Emote, Skin};
use understudy_fixtures::{Motion, Rig, landmarks_json, repository_root};
use understudy_formats::{Armature, Format, write_pack};
use understudy_motion::{Options, Performer};

use crate::{Kind, MANNEQUIN};

/// Few frames keep a sample small.
const FRAME_RATE: u32 = 6;
const MARCH: &str = "fixtures/emotes/march.emote.json";

impl Kind {
    pub fn samples(self) -> Vec<Vec<u8>> {
        let rig = Rig::mixamo().without_fingers();
        match self {
            Self::Bvh => vec![rig.bvh(Motion::Walk, FRAME_RATE).into()],
            Self::Dance => vec![read("godot-demo/dances/clap_stomp.json"), read("godot-demo/dances/parade.json")],
            Self::Emote => vec![read(MARCH), read("fixtures/emotes/handstand.emote.json")],
            Self::Fbx => vec![rig.clip(Motion::Walk, FRAME_RATE), Rig::cc().skinned().clip(Motion::Wave, FRAME_RATE)],
            Self::Gltf => vec![pack(&rig.clip(Motion::Walk, FRAME_RATE)), read("fixtures/exported/Blender.glb")],
            Self::Landmarks => {
                vec![landmarks_json(&Rig::mixamo().landmarks(Motion::Walk, FRAME_RATE), FRAME_RATE).into()]
            }
            Self::Rig => vec![captured("rig.json")],
            Self::Skin => vec![encode_png(Skin::builtin().image())],
            Self::Views => vec![captured("views.json")],
        }
    }
}

fn read(path: &str) -> Vec<u8> {
    fs::read(repository_root().join(path)).expect("the sample is in the repository")
}

fn pack(fbx: &[u8]) -> Vec<u8> {
    let performer = Performer::new(Format::Fbx.parse(fbx, Path::new("")).expect("it is sound").source);
    let clips = performer.and_then(|it| it.clips(&MANNEQUIN, "Walk", "", &Options::default())).expect("it moves");
    write_pack(&Armature::mannequin(), &[&clips[0].clip]).expect("it is small")
}

/// A file of a short capture that has been measured.
fn captured(name: &str) -> Vec<u8> {
    let (scratch, skin) = (tempfile::tempdir().expect("there is a temporary folder"), Skin::builtin());
    let (folder, emote) = (scratch.path().join("capture"), Emote::parse(&read(MARCH)).expect("it is sound"));
    let mut options = SynthOptions::default();
    (options.ticks, options.size) = (Some(1..4), 64);
    let capture = synth(&emote, &skin, &Output::new(&folder), &options, &|_| true).expect("it can be written");
    if name == "rig.json" {
        let measured = measure(&capture, Some(&skin), &MeasureOptions::default(), &|_| true);
        measured.and_then(|it| it.write(&folder.join(name))).expect("it can be measured");
    }
    fs::read(folder.join(name)).expect("it was written")
}
