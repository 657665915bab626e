//! Real exports.

use std::path::{Path, PathBuf};

use glam::Vec3;
use understudy_formats::{Armature, SourceReader};
use understudy_motion::{Bone, Options, Performer, Retargeted, Rig, Role, Skeleton, Source};

const MODELS: [&str; 4] =
    ["Malenia_autorig_actor", "chibi_base_mesh_accurig_calibrated_v1", "Basic Motions Dummy", "HumanM_Model"];
/// A model with a take in it.
const EITHER_WAY: [&str; 1] = ["BasicMotionsDummyModel"];

fn files(shared: &Path, folders: &[&str]) -> Vec<PathBuf> {
    let entries = folders.iter().flat_map(|folder| walkdir::WalkDir::new(shared.join("corpus").join(folder)));
    let files: Vec<_> = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect();
    assert!(!files.is_empty(), "{folders:?} are empty");
    files
}

fn families(shared: &Path) -> Vec<PathBuf> {
    files(shared, &["cc", "kevin", "mixamo"])
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

fn performer(path: &Path) -> Result<Performer, understudy_motion::Error> {
    Performer::new(understudy_formats::read(path).unwrap().source)
}

#[test]
fn models_stay_models_and_every_other_file_gives_clips_that_loop_without_a_pop() {
    let Some(shared) = xtask::shared() else { return };
    let armature = Armature::read(&shared.join("corpus/target/Superhero_Male_FullBody.gltf")).unwrap();
    let target = Rig::new(armature.skeleton).unwrap();
    let (mut loops, mut pops) = (Vec::new(), Vec::new());
    for path in families(&shared).iter().filter(|path| !EITHER_WAY.contains(&stem(path))) {
        let (name, performer) = (stem(path), performer(path).unwrap());
        assert_eq!(performer.is_only_a_model(), MODELS.contains(&name), "{name}");
        if performer.is_only_a_model() {
            continue;
        }
        let results = performer.clips(&target, name, "", &Options::default()).unwrap();
        for result in results.into_iter().filter(|result| result.clip.info.is_loop) {
            let (at_seam, elsewhere) = jolts(&target, &result);
            println!("{}: {at_seam:.4} m at the seam, {elsewhere:.4} m elsewhere", result.clip.name);
            if at_seam > 1.5 * elsewhere + 0.002 {
                pops.push(result.clip.name.clone());
            }
            loops.push(result.clip.name);
        }
    }
    assert!(pops.is_empty(), "{pops:?} pop");
    for name in
        ["actorcore_walk_loop", "actorcore_catwalk_loop", "catwalk_loop_378982", "BasicMotions_Sprint01_RootMotion"]
    {
        assert!(loops.iter().any(|found| found == name), "{name} is not among {loops:?}");
    }
}

/// The greatest change of any bone's velocity, in metres a frame squared: next to the seam, and elsewhere.
fn jolts(target: &Rig, result: &Retargeted) -> (f32, f32) {
    let (skeleton, clip) = (target.skeleton(), &result.clip);
    let count = ((clip.duration * clip.frame_rate).round() as usize).max(1);
    let positions = |frame: usize| -> Vec<Vec3> {
        let pose = clip.pose(skeleton, clip.duration * (frame % count) as f32 / count as f32);
        skeleton.world_matrices(&pose).iter().map(|matrix| matrix.w_axis.truncate()).collect()
    };
    let jolt = |frame: usize| {
        let [before, at, after] = [frame + count - 1, frame, frame + 1].map(positions);
        (0..at.len()).map(|bone| (before[bone] - 2.0 * at[bone] + after[bone]).length()).fold(0.0, f32::max)
    };
    (jolt(count - 1).max(jolt(0)), (1..count - 1).map(jolt).fold(0.0, f32::max))
}

#[test]
fn other_rigs_give_faithful_clips_on_other_targets() {
    let Some(shared) = xtask::shared() else { return };
    let targets =
        ["target/Superhero_Male_FullBody.gltf", "targets-other/take1-male.glb", "targets-other/cryptovoxels.vrm"];
    let targets =
        targets.map(|file| Rig::new(Armature::read(&shared.join("corpus").join(file)).unwrap().skeleton).unwrap());
    let mut count = 0;
    for path in files(&shared, &["other"]) {
        let (_, performer) = SourceReader::default().read(&path).unwrap();
        for target in targets.iter().filter(|_| !performer.is_only_a_model()) {
            for result in performer.clips(target, stem(&path), "", &Options::default()).unwrap() {
                let (name, accuracy) = (result.clip.name, result.accuracy);
                assert!(accuracy.limb_error < 8.0 && accuracy.foot_slide < 0.02, "{name}: {accuracy:?}");
                assert_eq!(result.warnings, [], "{name}");
                count += 1;
            }
        }
    }
    assert!(count >= 9 * targets.len());
}

#[test]
fn every_rig_maps_alike_without_its_names() {
    let Some(shared) = xtask::shared() else { return };
    let mut unlike = Vec::new();
    for path in files(&shared, &["cc", "kevin", "mixamo", "other", "targets-other"]) {
        let source = understudy_formats::read(&path).unwrap().source;
        let bones = source.skeleton.bones().iter().map(|bone| Bone { name: "Bone".into(), ..bone.clone() });
        let skeleton = Skeleton::new(bones.collect(), source.skeleton.placement()).unwrap();
        let nameless = Performer::new(Source { skeleton, declared_roles: Default::default(), ..source.clone() });
        let named = Performer::new(source).unwrap().rig;
        let Ok(Performer { rig, .. }) = nameless.inspect_err(|error| unlike.push(format!("{}: {error}", stem(&path))))
        else {
            continue;
        };
        for role in Role::all().filter(|role| !matches!(role, Role::Finger(..))) {
            let name = |rig: &Rig| rig.humanoid().get(role).map(|bone| named.skeleton().bones()[bone].name.clone());
            if name(&rig) != name(&named) {
                unlike.push(format!("{}: {role} is {:?}, not {:?}", stem(&path), name(&rig), name(&named)));
            }
        }
    }
    assert!(unlike.is_empty(), "{unlike:#?}");
}

#[test]
fn props_and_animals_give_no_clips() {
    let Some(shared) = xtask::shared() else { return };
    for path in files(&shared, &["negative"]) {
        assert!(performer(&path).is_err_and(|error| error.is_no_humanoid()), "{}", stem(&path));
    }
}

#[test]
fn fbxcel_dom_agrees_on_the_binary_files() {
    let Some(shared) = xtask::shared() else { return };
    for path in families(&shared) {
        let bytes = std::fs::read(&path).unwrap();
        if bytes.starts_with(b"Kaydara FBX Binary") {
            crate::fbx::assert_same_hierarchy(stem(&path), &bytes);
        }
    }
}
