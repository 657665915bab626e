//! The character playing a clip, beside the skeleton that the clip came from.

use std::sync::Arc;

use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::resource_loader::CacheMode;
use godot::classes::{
    Animation, AnimationMixer, AnimationPlayer, Button, HBoxContainer, ResourceLoader, Skeleton3D, VBoxContainer,
};
use godot::prelude::*;
use understudy_motion::{NamedTake, Role, Side, Split};

use super::body_overlay::BodyOverlay;
use super::clip_options::ClipOptions;
use super::error::DockError;
use super::footage_view::FootageView;
use super::inspection::Inspection;
use super::segment_strip::UnderstudySegmentStrip;
use super::stick_figure::StickFigure;
use crate::catalog::{self, ClipCatalog};
use crate::editor::addon::MANNEQUIN;
use crate::editor::import::{Target, TargetFiles, Targets};
use crate::editor::ui::{
    self, Series, Transport, UnderstudyPlot, UnderstudyStage, button, column, large, named, nodes,
};
use crate::engine::character::{descendants, main_skeleton};

/// From the character to the source's skeleton, in heights of the character.
const APART: f32 = 0.6;

pub(super) struct Preview {
    pub root: Gd<VBoxContainer>,
    pub transport: Transport,
    pub options: ClipOptions,
    pub segments: Gd<UnderstudySegmentStrip>,
    pub split: Gd<Button>,
    /// The strip and its button.
    cutting: Gd<HBoxContainer>,
    footage: FootageView,
    pub marks: Gd<UnderstudyPlot>,
    /// Finds clips, and fits them to the actor.
    pub catalog: Gd<ClipCatalog>,
    stage: Gd<UnderstudyStage>,
    source: StickFigure,
    pub show_body: Gd<Button>,
    body: BodyOverlay,
    actor: Option<Actor>,
    /// The time on show. None if the pose is out of date.
    pub posed_at: Option<f64>,
}

struct Actor {
    target: Arc<Target>,
    scene: Gd<Node>,
    player: Gd<AnimationPlayer>,
    skeleton: Gd<Skeleton3D>,
    height: f32,
    has_clip: bool,
}

impl Actor {
    fn new(path: &str, target: Arc<Target>, stage: &mut Gd<Node>) -> Option<Self> {
        let loaded = ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE).done()?;
        let mut scene = loaded.try_cast::<PackedScene>().ok()?.instantiate()?;
        let Some(skeleton) = main_skeleton(&scene) else {
            scene.free();
            return None;
        };
        descendants::<AnimationMixer>(&scene).iter_mut().for_each(|own| own.set_active(false));
        scene.clone().try_cast::<Node3D>().iter_mut().for_each(|root| root.set_transform(Transform3D::IDENTITY));
        let mut player = AnimationPlayer::new_alloc();
        player.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        scene.add_child(&player);
        stage.add_child(&scene);

        let wires = target.rig.body_wires(&target.rig.skeleton().rest_pose(), 1.0);
        let height = 1.05 * wires.as_flattened().iter().map(|point| point.y).fold(1e-3, f32::max);
        Some(Self { target, scene, player, skeleton, height, has_clip: false })
    }

    fn below_hips(&self) -> Vector3 {
        let hips =
            self.target.rig.humanoid().get(Role::Hips).map(|hips| &self.target.rig.skeleton().bones()[hips].name);
        let hips = hips.map(|name| self.skeleton.find_bone(name)).filter(|&bone| bone >= 0);
        let place = hips.map(|hips| self.skeleton.to_global(self.skeleton.get_bone_global_pose(hips).origin));
        place.unwrap_or_default() * Vector3::new(1.0, 0.0, 1.0)
    }
}

impl Preview {
    pub(super) fn new() -> Self {
        let (mut stage, source) = (large(UnderstudyStage::new_alloc()), StickFigure::new());
        stage.bind_mut().world.add_child(&source.root);
        let help = "When the left foot (green) and the right foot (red) are planted, and the events";
        let (mut marks, mut transport) = (named("Contacts", help, UnderstudyPlot::new_alloc()), Transport::new());
        marks.set_custom_minimum_size(Vector2::new(0.0, ui::scaled(30.0)));
        let help = "Shows the shape that was measured from the skin, with touches in green and overlaps in red";
        let (mut show_body, body) = (button("Body", help), BodyOverlay::new());
        show_body.set_toggle_mode(true);
        transport.root.add_child(&show_body);
        stage.bind_mut().world.add_child(&body.root);
        let (catalog, options) = (ClipCatalog::new_alloc(), ClipOptions::new());
        let (footage, segments) = (FootageView::new(), ui::wide(UnderstudySegmentStrip::create()));
        let mut split =
            button("Split at Pauses", "Makes a clip of each move between two pauses, in place of any segments");
        split.set_toggle_mode(true);
        let (views, cutting) = (large(ui::row(nodes![footage.root, stage])), ui::row(nodes![segments, split]));
        let root = large(column(nodes![views, cutting, marks, transport.root, options.root, catalog]));
        Self {
            root,
            transport,
            options,
            segments,
            split,
            cutting,
            footage,
            marks,
            catalog,
            stage,
            source,
            show_body,
            body,
            actor: None,
            posed_at: None,
        }
    }

    /// Plays the clip on that `rig`. Without a clip, the rig stands at rest.
    pub(super) fn show(&mut self, rig: &TargetFiles, targets: &Targets, reference: &str) -> Result<(), DockError> {
        self.posed_at = None;
        self.set_actor(rig, targets)?;
        let Some(actor) = &mut self.actor else { return Ok(()) };
        actor.player.stop();
        actor.skeleton.reset_bone_poses();
        let name = (!reference.is_empty()).then(|| catalog::editor::add_clip(&self.catalog, reference));
        let name = name.filter(|name| !name.is_empty());
        actor.has_clip = name.is_some();
        if let Some(name) = name {
            actor.player.set_assigned_animation(&name);
            self.transport.set_length(actor.player.get_current_animation_length());
        }
        self.posed_at = None;
        Ok(())
    }

    fn set_actor(&mut self, rig: &TargetFiles, targets: &Targets) -> Result<(), DockError> {
        let target = targets.load(rig)?;
        if self.actor.as_ref().is_some_and(|actor| Arc::ptr_eq(&actor.target, &target)) {
            return Ok(());
        }
        self.actor.take().into_iter().for_each(|actor| actor.scene.free());
        let mut world = self.stage.bind().world.clone().upcast();
        let path = if rig.scene.is_empty() { MANNEQUIN } else { &rig.scene };
        let actor = Actor::new(path, target, &mut world).ok_or_else(|| DockError::Preview(path.into()))?;
        self.stage.bind_mut().frame(Vector3::ZERO, actor.height);
        catalog::editor::drive(&self.catalog, &actor.player.clone().upcast(), actor.target.character.roles.clone());
        self.actor = Some(actor);
        Ok(())
    }

    /// The one on show.
    pub(super) fn clip(&self) -> Option<Gd<Animation>> {
        let player = &self.actor.as_ref().filter(|actor| actor.has_clip)?.player;
        player.get_animation(&player.get_assigned_animation())
    }

    /// Those of the character on show.
    pub(super) fn girths(&self) -> Vec<f32> {
        self.actor.as_ref().map(|actor| actor.target.character.girths.clone()).unwrap_or_default()
    }

    /// Marks the stances and the events of `clip`, which the `inspection` may hold.
    pub(super) fn mark(&mut self, inspection: Option<&Inspection>, clip: &str) {
        let segments = inspection.and_then(Inspection::segments);
        self.cutting.set_visible(segments.is_some());
        segments.into_iter().for_each(|(segments, length)| self.segments.bind_mut().show(segments, length));
        let options = inspection.map(|inspection| &inspection.job.options.solver);
        self.split.set_pressed_no_signal(options.is_some_and(|it| it.split == Split::Auto && it.segments.is_empty()));

        let length = self.transport.length() as f32;
        let corners = vec![Vector2::ZERO, Vector2::new(length, 2.0)];
        let mut series = vec![Series { points: corners, colour: "dark_color_2", radius: 0.1 }];
        let made = inspection.and_then(|inspection| inspection.findings.as_ref().ok()?.clip(clip));
        for stance in made.iter().flat_map(|made| &made.clip.info.stances) {
            let (row, colour) = if stance.side == Side::Left { (1.0, "success_color") } else { (0.0, "error_color") };
            let points = [stance.seconds.start, stance.seconds.end].map(|time| Vector2::new(time, row)).to_vec();
            series.push(Series { points: points.clone(), colour, radius: 0.0 });
            series.push(Series { points, colour, radius: 2.0 });
        }
        let events =
            inspection.iter().flat_map(|inspection| &inspection.job.options.events).filter(|event| event.is_in(clip));
        let points = events.map(|event| Vector2::new((event.time as f32).min(length), 2.0)).collect();
        series.push(Series { points, colour: "accent_color", radius: 4.0 });
        self.marks.bind_mut().show(series, None);
        self.posed_at = None;
    }

    pub(super) fn advance(&mut self, delta: f64, inspection: Option<&Inspection>, clip: &str) {
        let time = self.transport.advance(delta);
        let take = inspection.and_then(|inspection| inspection.findings.as_ref().ok()?.take(clip));
        let time_in_take = time as f32 + take.as_ref().map_or(0.0, |(_, start)| *start);
        self.footage
            .show(inspection.map(|inspection| (inspection.job.file.as_path(), &inspection.job.stamp)), time_in_take);
        let Some(actor) = self.actor.as_mut().filter(|_| self.posed_at != Some(time)) else { return };
        self.posed_at = Some(time);
        self.transport.caption.set_text(&format!("{time:.2} s"));
        self.marks.bind_mut().set_cursor(time as f32);
        self.segments.bind_mut().set_cursor(time_in_take);
        if !actor.player.get_assigned_animation().is_empty() && !clip.is_empty() {
            actor.player.seek_ex(time).update(true).update_only(true).done();
        }

        if self.show_body.is_pressed() {
            let clearance = inspection.map_or(1.0, |inspection| inspection.job.options.solver.body_clearance);
            self.body.draw(&actor.target.rig, &actor.skeleton, clearance, actor.height);
        } else {
            self.body.clear();
        }

        let sketch = take.map(|(NamedTake { performer, take, .. }, _)| {
            performer.rig.sketch(&take.pose(performer.rig.skeleton(), time_in_take), &actor.target.rig)
        });
        let beside = Vector3::LEFT * if sketch.is_some() { APART * actor.height } else { 0.0 };
        self.source.draw(&sketch.unwrap_or_default(), actor.height);
        self.source.root.set_position(actor.below_hips() + beside);
        self.stage.bind_mut().follow(actor.below_hips() + beside / 2.0);
    }
}
