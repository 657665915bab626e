//! A scene in a world of its own, posed tick by tick before fixed cameras.

use glam::Vec3;
use godot::classes::animation::LoopMode;
use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::node::ProcessMode;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{
    AnimationPlayer, AnimationTree, Camera3D, DirectionalLight3D, Environment, Light3D, MeshInstance3D,
    RenderingServer, Skeleton3D, SubViewport, World3D,
};
use godot::prelude::*;
use understudy_emote::Camera;
use understudy_figure::{RgbaImage, Skin};

use super::error::Error;
use crate::block_figure::BlockFigure;
use crate::engine::character::descendants;
use crate::engine::{pictures, vector_to_engine};

const TICKS_A_SECOND: f64 = 20.0;

pub(super) struct RecordedScene {
    /// Holds the scene and the views. Freeing it ends them all.
    pub root: Gd<SubViewport>,
    views: Vec<Gd<SubViewport>>,
    animator: Animator,
}

/// What moves the scene.
enum Animator {
    Player(Gd<AnimationPlayer>, StringName),
    Figure(Gd<BlockFigure>),
}

/// The names of the animations in a scene's players.
pub(super) fn animations(scene: &Gd<Node>) -> Vec<(Gd<AnimationPlayer>, String)> {
    let of = |player: Gd<AnimationPlayer>| {
        let names: Vec<String> = player.get_animation_list().as_slice().iter().map(GString::to_string).collect();
        names.into_iter().filter(|name| name != "RESET").map(move |name| (player.clone(), name))
    };
    descendants(scene).into_iter().flat_map(of).collect()
}

impl RecordedScene {
    /// Without a name, the animation is the first one, or else a block figure's emote.
    pub(super) fn new(scene: &Gd<PackedScene>, animation: Option<&str>, parent: &mut Gd<Node>) -> Result<Self, Error> {
        let mut scene = scene.instantiate().ok_or(Error::BrokenScene)?;
        let player = animations(&scene).into_iter().find(|found| animation.is_none_or(|name| found.1 == name));
        let mut figures = descendants::<BlockFigure>(&scene).into_iter().filter(|it| it.bind().shown_emote().is_some());
        let animator = match (player, animation) {
            (Some((player, name)), _) => Ok(Animator::Player(player, (&name).into())),
            (None, Some(name)) => Err(Error::NoSuchAnimation(name.into())),
            (None, None) => figures.next().map(Animator::Figure).ok_or(Error::NoAnimation),
        };
        let animator = animator.inspect_err(|_| scene.clone().free())?;
        // Only we move the clock.
        scene.set_process_mode(ProcessMode::DISABLED);
        descendants::<AnimationTree>(&scene).iter_mut().for_each(|tree| tree.set_active(false));

        let mut root = SubViewport::new_alloc();
        root.set_world_3d(&World3D::new_gd());
        root.set_update_mode(UpdateMode::DISABLED);
        if descendants::<Light3D>(&scene).is_empty() {
            let mut sun = DirectionalLight3D::new_alloc();
            sun.set_rotation_degrees(Vector3::new(-50.0, 30.0, 0.0));
            sun.set("light_energy", &0.4.to_variant());
            root.add_child(&sun);
        }
        root.add_child(&scene);
        parent.add_child(&root);
        Ok(Self { root, views: Vec::new(), animator })
    }

    /// All of a one-shot, or a loop and half as much again, by which its period is found.
    pub(super) fn ticks(&self) -> std::ops::Range<usize> {
        let (main, is_loop) = match &self.animator {
            Animator::Figure(figure) => {
                figure.bind().shown_emote().map_or((0..1, false), |it| (it.main_ticks(), it.period().is_some()))
            }
            Animator::Player(player, name) => player.get_animation(name).map_or((0..1, false), |animation| {
                let (ticks, mode) =
                    ((f64::from(animation.get_length()) * TICKS_A_SECOND).round() as usize, animation.get_loop_mode());
                (
                    0..if mode == LoopMode::PINGPONG { 2 * ticks } else { ticks } + usize::from(mode == LoopMode::NONE),
                    mode != LoopMode::NONE,
                )
            }),
        };
        main.start..main.end + if is_loop { main.len().div_ceil(2).max(2) } else { 0 }
    }

    pub(super) fn pose(&mut self, tick: usize) {
        let seconds = tick as f64 / TICKS_A_SECOND;
        match &mut self.animator {
            Animator::Figure(figure) => figure.bind_mut().set_time(seconds),
            Animator::Player(player, name) => {
                player.set_assigned_animation(&*name);
                player.seek_ex(seconds).update(true).update_only(true).done();
            }
        }
    }

    /// What a block figure in the scene wears.
    pub(super) fn skin(&self) -> Option<Skin> {
        Some(descendants::<BlockFigure>(&self.root.clone().upcast()).first()?.bind().shown_skin().clone())
    }

    /// Points that the scene reaches as it is posed now. A skinned mesh's box does not follow its bones.
    pub(super) fn extremes(&self) -> Vec<Vec3> {
        let root = self.root.clone().upcast();
        let meshes = descendants::<MeshInstance3D>(&root).into_iter().filter(|mesh| mesh.is_visible_in_tree());
        let boxes = meshes.map(|mesh| mesh.get_global_transform() * mesh.get_aabb());
        let bones = descendants::<Skeleton3D>(&root).into_iter().flat_map(|skeleton| {
            (0..skeleton.get_bone_count())
                .map(move |bone| skeleton.to_global(skeleton.get_bone_global_pose(bone).origin))
        });
        boxes.flat_map(|it| [it.position, it.end()]).chain(bones).map(|point| point.to_array().into()).collect()
    }

    /// `cameras` are perspective ones, for square frames.
    pub(super) fn set_cameras(&mut self, cameras: &[Camera], size: u32) {
        // The camera's own environment, so that the scene's sky, fog and glow stay out of the frames.
        let mut environment = Environment::new_gd();
        environment.set_background(BgMode::CLEAR_COLOR);
        environment.set_ambient_source(AmbientSource::COLOR);
        environment.set_ambient_light_color(Color::WHITE);
        environment.set_ambient_light_energy(0.55);
        for Camera { world_to_camera, projection } in cameras {
            let (mut view, mut camera, placed) =
                (SubViewport::new_alloc(), Camera3D::new_alloc(), world_to_camera.inverse());
            let [x, y, z, origin] = [0, 1, 2, 3].map(|column| vector_to_engine(placed.col(column).truncate()));
            let depth = |clip: f32| projection.w_axis.z / (projection.z_axis.z + clip);
            camera.set_transform(Transform3D::from_cols(x, y, z, origin));
            camera.set_perspective(2.0 * projection.y_axis.y.recip().atan().to_degrees(), depth(-1.0), depth(1.0));
            camera.set_environment(&environment);
            view.set_size(Vector2i::splat(size as i32));
            view.set_transparent_background(true);
            view.set_update_mode(UpdateMode::ALWAYS);
            view.add_child(&camera);
            self.root.add_child(&view);
            self.views.push(view);
        }
    }

    /// Call it a frame after posing, when skeletons and transforms have caught up.
    pub(super) fn render_frames(&self) -> Option<Vec<RgbaImage>> {
        // The editor does not draw while it is idle or minimised.
        RenderingServer::singleton().force_draw_ex().swap_buffers(false).done();
        self.views.iter().map(|view| pictures::from_engine(&view.get_texture()?.get_image()?)).collect()
    }
}
