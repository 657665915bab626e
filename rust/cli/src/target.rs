//! The character that clips are for.

use std::path::Path;

use anyhow::{Context, Result};
use understudy_formats::Armature;
use understudy_motion::{Rig, Role};

/// Without a `path`, the built-in mannequin.
pub(crate) fn read(path: Option<&Path>, roles: &[(Role, String)]) -> Result<(Armature, Rig)> {
    let with_rig = |mut armature: Armature| -> Result<(Armature, Rig)> {
        let roles = armature.roles.clone().into_iter().chain(roles.iter().cloned()).collect();
        let rig = Rig::with_bone_map(armature.skeleton.clone(), &roles)?.with_skin(&armature.skin);
        let rig = rig.with_blend_shapes(armature.blend_shape_names());
        armature.girths = rig.shape().girths();
        Ok((armature, rig))
    };
    let Some(path) = path else {
        eprintln!("No --target was given, so the clips are for the built-in mannequin.");
        return with_rig(Armature::mannequin());
    };
    let read = || with_rig(Armature::read(path)?);
    let (armature, rig) = read().with_context(|| format!("the target {}", path.display()))?;
    rig.warnings().iter().for_each(|warning| eprintln!("warning: the target {}: {warning}", path.display()));
    Ok((armature, rig))
}
