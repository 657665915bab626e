//! Other people's files.

use anyhow::Result;
use xtask::Project;

use super::outcomes;

const MODELS: [&str; 6] =
    ["TT_demo", "PolygonSynty", "Malenia_autorig_actor", "accurig_calibrated", "Basic Motions Dummy", "HumanM_Model"];
/// A model with a take of its own.
const UNDECIDED: [&str; 1] = ["BasicMotionsDummyModel"];

#[test]
fn real_motion_gives_clips_and_real_models_stay_scenes() -> Result<()> {
    let Some(shared) = xtask::shared() else { return Ok(()) };
    let mut project = Project::new()?;
    for folder in ["cc", "kevin", "mixamo", "negative", "other"] {
        project.copy(shared.join("corpus").join(folder), format!("animations/{folder}"))?;
    }
    // The scene importer complains of the models' missing textures and empty meshes.
    for complaint in ["Resource file not found", "open file from path", "surfaces.is_empty()", "get_mesh().is_null()"] {
        project.tolerate_error(complaint);
    }
    project.tolerate_warning("FBX: ").tolerate_warning("it stays a scene, because it is not a humanoid");
    let log = project.import()?;
    let outcomes = outcomes(&mut project)?;
    assert!(outcomes.len() > MODELS.len() + UNDECIDED.len());
    for (path, outcome) in outcomes {
        let is_among = |names: &[&str]| names.iter().any(|name| path.contains(name));
        if is_among(&MODELS) || path.contains("/negative/") {
            assert_eq!(outcome, "scene", "{path}");
            assert!(log.lines().any(|line| line.contains(&path) && line.contains("stays a scene")), "{path}:\n{log}");
        } else if !is_among(&UNDECIDED) {
            assert!(outcome.ends_with(" on Armature/Skeleton3D"), "{path}: {outcome}");
        }
    }
    Ok(())
}
