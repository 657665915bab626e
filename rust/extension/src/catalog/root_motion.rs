//! Collecting a mixer's root motion, for a game to read when it likes.

use std::cell::RefCell;

use godot::classes::{AnimationMixer, CharacterBody3D, Engine, Skeleton3D};
use godot::prelude::*;
use understudy_catalog::{Frame, RootStep, RootSteps, Target, VIRTUAL_ROOT};
use understudy_motion::Role;

use super::binding::Binding;
use crate::engine::{Link, affine_from_engine, quat_from_engine, quat_to_engine, vector_from_engine, vector_to_engine};
use crate::mixer::nodes;
use crate::problem::Problem;

/// It listens from the first reading on, so a game that never reads pays nothing.
#[derive(Default)]
pub(super) struct RootMotion {
    listening: RefCell<Option<(Link<AnimationMixer>, RootSteps)>>,
    /// The track that we gave a mixer that had none, which is ours to change if the model does.
    named: RefCell<NodePath>,
}

fn now() -> Frame {
    let engine = Engine::singleton();
    Frame { process: engine.get_process_frames(), physics: engine.get_physics_frames() }
}

impl RootMotion {
    /// For the mixer's `mixer_applied`.
    pub(super) fn note_step(&self) {
        if let Some((mixer, steps)) = self.listening.borrow_mut().as_mut() {
            mixer.get().inspect(|mixer| steps.add(last_step(mixer), now()));
        }
    }

    /// The steps since the last reading, as a change of the character's transform.
    pub(super) fn read(
        &self,
        catalog: &Gd<Node>,
        player: &Gd<AnimationMixer>,
        binding: &Binding,
    ) -> Result<Transform3D, Problem> {
        let tree = nodes::trees(player).into_iter().find(|tree| tree.is_active());
        let mut mixer = tree.map_or_else(|| player.clone(), Gd::upcast);
        let root = mixer.get_node_or_null(&mixer.get_root_node());
        let (root, mut skeleton) = root.zip(binding.skeleton.get()).ok_or(Problem::NoSkeleton)?;
        let bone = self.root_bone(&mut mixer, &root, &mut skeleton, &binding.target)?;
        self.listen(catalog, &mut mixer);
        let step = self.listening.borrow_mut().as_mut().map_or(RootStep::NONE, |(_, steps)| steps.read(now()));

        let character = character_of(catalog, &root);
        let nodes = std::iter::successors(Some(skeleton.clone().upcast::<Node>()), |node| node.get_parent());
        let inside =
            nodes.take_while(|node| character.is_ancestor_of(node)).filter_map(|node| node.try_cast::<Node3D>().ok());
        let bone_to_character = inside.fold(rest_of(&skeleton, bone), |below, node| node.get_transform() * below);
        let RootStep { translation, turn } = step.of_character(affine_from_engine(bone_to_character));
        Ok(Transform3D::new(Basis::from_quaternion(quat_to_engine(turn)), vector_to_engine(translation)))
    }

    fn listen(&self, catalog: &Gd<Node>, mixer: &mut Gd<AnimationMixer>) {
        let before = self.listening.borrow().as_ref().and_then(|(mixer, _)| mixer.get());
        if before.as_ref() != Some(mixer) {
            let callback = catalog.callable("_on_mixer_applied");
            before.into_iter().for_each(|mut before| before.disconnect("mixer_applied", &callback));
            mixer.connect("mixer_applied", &callback);
            self.listening.replace(Some((Link::to(Some(mixer)), RootSteps::new(now()))));
            self.note_step();
        }
    }

    /// The bone that the mixer's root motion track names; None for the virtual root. A mixer gets the right track if
    /// it has none, or has the hips of a rig without a root, whose sway and height it would take away too.
    fn root_bone(
        &self,
        mixer: &mut Gd<AnimationMixer>,
        root: &Gd<Node>,
        skeleton: &mut Gd<Skeleton3D>,
        target: &Target,
    ) -> Result<Option<i32>, Problem> {
        let name_of = |bone: usize| target.character.skeleton.bones()[bone].name.as_str();
        let right_bone = target.root().map_or("root", name_of);
        let right = format!("{}:{right_bone}", target.character.path);
        let track = mixer.get_root_motion_track();
        let is_on_skeleton = !track.is_empty() && root.get_node_or_null(&track) == Some(skeleton.clone().upcast());
        let named = is_on_skeleton.then(|| track.get_concatenated_subnames().to_string());
        let hips = target.rig().ok().map(|rig| name_of(rig.humanoid().bone(Role::Hips)));
        let is_ours_to_name = track.is_empty()
            || (!is_on_skeleton && track == *self.named.borrow())
            || (right_bone == VIRTUAL_ROOT && named.is_some() && named.as_deref() == hips);
        let index = |skeleton: &Gd<Skeleton3D>, name: &str| Some(skeleton.find_bone(name)).filter(|&bone| bone >= 0);
        // In the editor, the track would be saved with the scene.
        if is_ours_to_name && target.root().is_some() && !Engine::singleton().is_editor_hint() {
            self.named.replace(NodePath::from(&right));
            mixer.set_root_motion_track(&right);
            // The bone has travelled until now, and nothing will pose it again.
            return Ok(index(skeleton, right_bone).inspect(|&bone| skeleton.reset_bone_pose(bone)));
        }
        let named = named.filter(|name| target.character.skeleton.find(name).is_some());
        named.map(|name| index(skeleton, &name)).ok_or(Problem::RootMotionTrack { track: right })
    }
}

fn last_step(mixer: &Gd<AnimationMixer>) -> RootStep {
    let translation = vector_from_engine(mixer.get_root_motion_position());
    let turn = quat_from_engine(mixer.get_root_motion_rotation());
    match mixer.is_root_motion_local() {
        true => RootStep { translation, turn },
        false => {
            RootStep::in_parent_axes(translation, turn, quat_from_engine(mixer.get_root_motion_rotation_accumulator()))
        }
    }
}

/// In the skeleton. A bone's own scale does not act on its steps.
fn rest_of(skeleton: &Gd<Skeleton3D>, bone: Option<i32>) -> Transform3D {
    let Some(bone) = bone else { return Transform3D::IDENTITY };
    let (parent, rest) = (skeleton.get_bone_parent(bone), skeleton.get_bone_rest(bone).orthonormalized());
    if parent >= 0 { skeleton.get_bone_global_rest(parent) * rest } else { rest }
}

/// The node that a game moves: from the model up, the first that has the catalog or is a `CharacterBody3D`.
fn character_of(catalog: &Gd<Node>, model: &Gd<Node>) -> Gd<Node> {
    let upwards = |from: &Gd<Node>| std::iter::successors(Some(from.clone()), |node| node.get_parent());
    let carrier = upwards(catalog).find(|node| node.is_class("Node3D"));
    let is_character =
        |node: &Gd<Node>| Some(node) == carrier.as_ref() || node.clone().try_cast::<CharacterBody3D>().is_ok();
    upwards(model).find(is_character).unwrap_or_else(|| model.clone())
}
