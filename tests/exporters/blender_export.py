"""Opens files in Blender and exports them again. The last argument names a JSON list of jobs."""

import json
import sys
from pathlib import Path
from typing import Any

import bpy


def open_file(path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    bpy.context.scene.render.fps = 30
    if path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
    bpy.context.view_layer.objects.active = armature()
    disconnect_bones()
    first, last = armature().animation_data.action.frame_range
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = round(first), round(last)


def armature() -> bpy.types.Object:
    return next(item for item in bpy.context.scene.objects if item.type == "ARMATURE")


def disconnect_bones() -> None:
    """The importer connects an only child to its parent, after which Blender ignores its position keys."""
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in armature().data.edit_bones:
        bone.use_connect = False
    bpy.ops.object.mode_set(mode="OBJECT")


def apply_transforms() -> None:
    """Blender leaves the bones' position keys in the old scale, so they are scaled here."""
    scale = armature().scale.x
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.transform_apply(location=False)
    for strip in armature().animation_data.action.layers[0].strips:
        for curve in (curve for bag in strip.channelbags for curve in bag.fcurves):
            if curve.data_path.endswith("].location"):
                for key in curve.keyframe_points:
                    key.co.y *= scale
                curve.update()


def export(path: Path, settings: dict[str, Any]) -> None:
    # JSON has no sets, which is what Blender wants for a choice of several.
    settings = {name: set(value) if isinstance(value, list) else value for name, value in settings.items()}
    if path.suffix == ".fbx":
        # By default Blender drops keys, which alone moves a joint by 4 mm.
        bpy.ops.export_scene.fbx(filepath=str(path), bake_anim_simplify_factor=0.0, **settings)
    elif path.suffix == ".bvh":
        first, last = bpy.context.scene.frame_start, bpy.context.scene.frame_end
        bpy.ops.export_anim.bvh(filepath=str(path), frame_start=first, frame_end=last, **settings)
    else:
        container = "GLB" if path.suffix == ".glb" else "GLTF_SEPARATE"
        bpy.ops.export_scene.gltf(filepath=str(path), export_format=container, **settings)


def main() -> None:
    for job in json.loads(Path(sys.argv[-1]).read_text(encoding="utf-8")):
        open_file(Path(job["input"]))
        if job["apply_transforms"]:
            apply_transforms()
        export(Path(job["output"]), job["settings"])


main()
