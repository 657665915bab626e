//! A node's rotation, straight from its three curves. `ufbx` would look up each property by name, in every frame.

use glam::Quat;

/// Seconds. A frame this near to a key is on it.
const ON_A_KEY: f64 = 1e-6;

/// The rotation is `before`, times the keyed angles in their `order`, times `after`.
pub(super) struct Turns<'a> {
    before: ufbx::Quat,
    after: ufbx::Quat,
    order: ufbx::RotationOrder,
    angles: [Angle<'a>; 3],
}

struct Angle<'a> {
    curve: Option<&'a ufbx::AnimCurve>,
    default: f64,
    /// The keys that have not been passed.
    ahead: &'a [ufbx::Keyframe],
}

impl<'a> Turns<'a> {
    /// None where there is more to it: layers to blend, a mirror, or another of the node's rotations that is keyed.
    pub(super) fn of(anim: &'a ufbx::Anim, node: &'a ufbx::Node) -> Option<Self> {
        let layer = anim.layers.iter().next().filter(|_| anim.layers.len() == 1)?;
        let keyed = |name| ufbx::find_anim_prop(layer, &node.element, name);
        let is_plain = !layer.weight_is_animated
            && node.adjust_mirror_axis == ufbx::MirrorAxis::None
            && ["PreRotation", "PostRotation", "RotationOrder"].into_iter().all(|name| keyed(name).is_none())
            && node
                .element
                .props
                .find_prop("Lcl Rotation")
                .is_none_or(|it| !it.flags.has_any(ufbx::PropFlags::CONNECTED));
        let value = &keyed("Lcl Rotation").filter(|_| is_plain)?.anim_value;

        let fixed = |name| {
            let angles = node.element.props.find_prop(name).filter(|_| node.use_rotation_space).map(|it| it.value_vec4);
            let ufbx::Vec4 { x, y, z, .. } = angles.unwrap_or_default();
            ufbx::euler_to_quat(ufbx::Vec3 { x, y, z }, ufbx::RotationOrder::Xyz)
        };
        let post = fixed("PostRotation");
        let defaults = [value.default_value.x, value.default_value.y, value.default_value.z];
        Some(Self {
            before: ufbx::quat_mul(node.adjust_pre_rotation, fixed("PreRotation")),
            after: ufbx::quat_mul(
                ufbx::Quat { x: -post.x, y: -post.y, z: -post.z, w: post.w },
                node.adjust_post_rotation,
            ),
            order: if node.use_rotation_space { node.rotation_order } else { ufbx::RotationOrder::Xyz },
            angles: std::array::from_fn(|axis| {
                let curve = value.curves[axis].as_deref();
                Angle { curve, default: defaults[axis], ahead: curve.map_or(&[], |curve| &curve.keyframes) }
            }),
        })
    }

    /// Times must rise from call to call.
    pub(super) fn at(&mut self, time: f64) -> Quat {
        let [x, y, z] = self.angles.each_mut().map(|angle| angle.at(time));
        let keyed = ufbx::euler_to_quat(ufbx::Vec3 { x, y, z }, self.order);
        let ufbx::Quat { x, y, z, w } = ufbx::quat_mul(self.before, ufbx::quat_mul(keyed, self.after));
        Quat::from_xyzw(x as f32, y as f32, z as f32, w as f32)
    }
}

impl Angle<'_> {
    fn at(&mut self, time: f64) -> f64 {
        let passed = self.ahead.iter().take_while(|key| key.time < time - ON_A_KEY).count();
        self.ahead = &self.ahead[passed..];
        match self.ahead.first() {
            Some(key) if key.time <= time + ON_A_KEY => key.value,
            _ => self.curve.map_or(self.default, |curve| ufbx::evaluate_curve(curve, time, self.default)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fbx::{load, transform};

    #[test]
    fn rotations_are_those_of_ufbx_on_keys_and_between_them() {
        let mut compared = 0;
        for folder in understudy_fixtures::repository_root().join("fixtures/clips").read_dir().unwrap() {
            let files = folder.unwrap().path().read_dir().into_iter().flatten().map(|file| file.unwrap().path());
            for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "fbx")) {
                let scene = load(&std::fs::read(&file).unwrap(), ufbx::LoadOpts::default()).unwrap();
                for (stack, node) in
                    scene.anim_stacks.iter().flat_map(|it| scene.nodes.iter().map(move |node| (it, node)))
                {
                    let Some(mut turns) = Turns::of(&stack.anim, node) else { continue };
                    for time in (0..40).map(|step| stack.time_begin + f64::from(step) / 90.0) {
                        let wanted = transform(&ufbx::evaluate_transform(&stack.anim, node, time)).rotation;
                        assert!(turns.at(time).abs_diff_eq(wanted, 1e-5), "{file:?}: {}", node.element.name);
                        compared += 1;
                    }
                }
            }
        }
        assert!(compared > 1000);
    }
}
