//! What the fuzzers and the seeded sweeps do with a file. Any panic is a bug; a refusal is not.

mod samples;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use understudy_emote::{Capture, FinishOptions, Measurement, finish, read_skin};
use understudy_figure::Emote;
use understudy_formats::{Armature, Dance, Format, write_pack};
use understudy_motion::{Options, Performer, Rig};

/// Longer takes are read but not solved, so that the time goes into new inputs.
const LONGEST_SOLVED: f32 = 5.0;

static MANNEQUIN: LazyLock<Rig> =
    LazyLock::new(|| Rig::new(Armature::mannequin().skeleton).expect("the mannequin is a humanoid"));

thread_local! {
    /// For the readers that take a path. It has the frames of a capture, which only need to exist.
    static FOLDER: tempfile::TempDir = {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        for view in 0..10 {
            understudy_formats::write_whole(&folder.path().join(format!("v{view}/0.png")), &[]).expect("it can be written");
        }
        folder
    };
}

/// A kind of file that users bring.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Bvh,
    Dance,
    Emote,
    Fbx,
    Gltf,
    Landmarks,
    Rig,
    Skin,
    Views,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Bvh,
        Self::Dance,
        Self::Emote,
        Self::Fbx,
        Self::Gltf,
        Self::Landmarks,
        Self::Rig,
        Self::Skin,
        Self::Views,
    ];

    /// Reads `bytes` and uses the result. Tells whether they were accepted.
    pub fn try_out(self, bytes: &[u8]) -> bool {
        match self {
            Self::Bvh => retarget(Format::Bvh, bytes),
            Self::Dance => Dance::parse(bytes).is_ok(),
            Self::Emote => {
                Emote::parse(bytes).is_ok_and(|it| it.main_ticks().len() > 100 || retarget(Format::Emote, bytes))
            }
            Self::Fbx => use_both_ways(Format::Fbx, "target.fbx", bytes),
            Self::Gltf => use_both_ways(Format::Gltf, "target.glb", bytes),
            Self::Landmarks => retarget(Format::Landmarks, bytes),
            Self::Rig => Measurement::read(&on_disk("rig.json", bytes)).inspect(finish_to_an_emote).is_ok(),
            Self::Skin => read_skin(&on_disk("skin.png", bytes)).is_ok(),
            Self::Views => Capture::open(&on_disk("views.json", bytes).with_file_name("")).is_ok(),
        }
    }
}

fn on_disk(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.with(|folder| folder.path().join(name));
    std::fs::write(&path, bytes).expect("the temporary folder can be written");
    path
}

/// As a target, which need not succeed, and as a source.
fn use_both_ways(format: Format, name: &str, bytes: &[u8]) -> bool {
    _ = Armature::read(&on_disk(name, bytes)).and_then(|armature| write_pack(&armature, &[]));
    retarget(format, bytes)
}

fn retarget(format: Format, bytes: &[u8]) -> bool {
    let source = FOLDER.with(|folder| format.parse(bytes, folder.path())).ok().map(|document| document.source);
    let Some(source) = source else { return false };
    if source.takes.iter().any(|take| take.duration > LONGEST_SOLVED) {
        return true;
    }
    let clips = Performer::new(source).and_then(|performer| performer.clips(&MANNEQUIN, "", "", &Options::default()));
    for track in clips.iter().flatten().flat_map(|made| &made.clip.tracks) {
        assert!(track.rotation.values().iter().all(|key| key.is_normalized()), "a rotation is not one");
        assert!(track.translation.values().iter().all(|key| key.is_finite()), "a position is not finite");
    }
    clips.is_ok()
}

fn finish_to_an_emote(measurement: &Measurement) {
    let json = finish(measurement, &FinishOptions::default()).to_json();
    assert!(!json.contains("null"), "a key is not finite");
}

/// Writes each kind's samples into a folder of its name, as a fuzzer's first corpus.
pub fn write_samples(folder: &Path) -> std::io::Result<()> {
    for kind in Kind::ALL {
        for (number, sample) in kind.samples().iter().enumerate() {
            understudy_formats::write_whole(&folder.join(format!("{kind:?}/sample-{number}").to_lowercase()), sample)?;
        }
    }
    Ok(())
}
