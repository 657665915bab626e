//! The settings of Blender's exporters that bear on a skeleton.

use serde_json::{Value, json};

const AXES: [&str; 6] = ["X", "Y", "Z", "-X", "-Y", "-Z"];

/// Each export's ending, whether the objects' transforms are applied first, and the exporter's arguments.
pub(crate) fn of_blender() -> Vec<(&'static str, bool, Value)> {
    let mut all = Vec::new();
    for (ending, settings) in [("fbx", fbx()), ("glb", gltf()), ("gltf", Vec::new()), ("bvh", bvh())] {
        all.extend([false, true].map(|is_applied| (ending, is_applied, json!({}))));
        all.extend(settings.into_iter().map(|settings| (ending, false, settings)));
    }
    // With a scale on the object, this gives keys in other units than the rests.
    all.push(("glb", true, json!({"export_armature_object_remove": true})));
    all
}

/// For a file's name.
pub(crate) fn label(is_applied: bool, settings: &Value) -> String {
    let pairs = settings.as_object().into_iter().flatten().map(|(name, value)| format!("{name}={value}"));
    let words: Vec<String> =
        std::iter::once(if is_applied { "applied" } else { "blender" }.into()).chain(pairs).collect();
    words.join(" ").replace(['"', '[', ']'], "")
}

fn axis_pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    let pairs = AXES.into_iter().flat_map(|one| AXES.map(|other| (one, other)));
    pairs.filter(|(one, other)| one.trim_start_matches('-') != other.trim_start_matches('-'))
}

fn fbx() -> Vec<Value> {
    let mut all = vec![
        json!({"add_leaf_bones": false}),
        json!({"apply_unit_scale": false}),
        json!({"use_space_transform": false, "axis_forward": "Y", "axis_up": "Z"}),
        json!({"bake_space_transform": true}),
        json!({"use_armature_deform_only": true}),
        json!({"object_types": ["ARMATURE"]}),
        json!({"armature_nodetype": "ROOT"}),
        json!({"armature_nodetype": "LIMBNODE"}),
        json!({"bake_anim_use_all_bones": false}),
        json!({"bake_anim_use_all_actions": false, "bake_anim_use_nla_strips": false}),
    ];
    all.extend(axis_pairs().map(|(forward, up)| json!({"axis_forward": forward, "axis_up": up})));
    let bone_axes = AXES.map(|primary| (primary, if primary.ends_with('X') { "-Y" } else { "X" }));
    all.extend(
        bone_axes.map(|(primary, secondary)| json!({"primary_bone_axis": primary, "secondary_bone_axis": secondary})),
    );
    for way in ["FBX_SCALE_NONE", "FBX_SCALE_UNITS", "FBX_SCALE_CUSTOM", "FBX_SCALE_ALL"] {
        all.extend([0.01, 1.0, 100.0].map(|scale| json!({"apply_scale_options": way, "global_scale": scale})));
    }
    all
}

fn gltf() -> Vec<Value> {
    vec![
        json!({"export_yup": false}),
        json!({"export_leaf_bone": true}),
        json!({"export_def_bones": true}),
        json!({"export_rest_position_armature": false}),
        json!({"export_rest_position_armature": false, "export_yup": false}),
        json!({"export_force_sampling": false}),
        json!({"export_optimize_animation_size": false}),
        json!({"export_animation_mode": "SCENE"}),
    ]
}

fn bvh() -> Vec<Value> {
    let mut all = Vec::from(["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"].map(|order| json!({"rotate_mode": order})));
    all.extend([0.01, 100.0].map(|scale| json!({"global_scale": scale})));
    all
}
