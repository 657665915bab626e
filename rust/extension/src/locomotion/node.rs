use std::rc::Rc;
use std::sync::Arc;

use godot::classes::notify::NodeNotification;
use godot::classes::{CharacterBody3D, Engine};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use understudy_locomotion::{Event, State};
use understudy_motion::Side;

use super::clips::{self, Sorted};
use super::driver::{Driver, Frame};
use super::{body, kind_properties};
use crate::catalog::{Catalog, ClipCatalog};
use crate::csharp;
use crate::engine::puppet::Puppet;
use crate::engine::{
    Link, affine_to_engine, describe, report_error, report_warning, vector_from_engine, vector_to_engine,
};
use crate::problem::Problem;

/// After a game's scripts and mixers, whose default is 0.
const PRIORITY: i32 = 100;
/// Asking the catalog whether it is still bound to a skeleton that is still there costs a fifth of a frame's work.
const FRAMES_BETWEEN_CHECKS: u8 = 8;

/// Makes a character idle, walk, run, turn and jump as its body moves, on feet that do not slide.
///
/// It sorts its [member clips] by what they measurably are, and needs no other set-up. An idle and one walk are enough.
/// For slopes and stairs, add a [FootPlacement] to the skeleton.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub(super) struct Locomotion {
    base: Base<Node>,
    /// Where the clips come from. Its player says which skeleton is posed, and need not play anything.
    #[export]
    #[var(get = get_catalog, set = set_catalog)]
    catalog: PhantomVar<Option<Gd<ClipCatalog>>>,
    /// References such as `"mixamo/Walk"`, or whole packs by their names.
    #[export]
    #[var(set = set_clips)]
    clips: PackedStringArray,
    /// A kind for each clip that was taken for something else, by reference. See [method get_kinds].
    #[export(storage)]
    #[var(set = set_corrections)]
    corrections: VarDictionary,
    /// How much it overrides the pose that an [AnimationTree] or an [AnimationPlayer] has made. At 0, they have the character.
    #[export(range = (0.0, 1.0, 0.01))]
    influence: f64,
    /// The bones that it poses, such as `"lower"`. A mixer has the others.
    #[export]
    #[var(set = set_mask)]
    mask: GString,
    /// Seconds that a transition takes, into an action or a jump and out of it.
    #[export(range = (0.0, 1.0, 0.01))]
    blend_time: f64,
    /// Moves the character by an action's root motion. Turn it off to do that yourself, with [method get_root_motion].
    #[export]
    apply_root_motion: bool,
    /// In the world. It is that of the [CharacterBody3D] above this node, until it is set.
    #[var(get = get_velocity, set = set_velocity)]
    velocity: PhantomVar<Vector3>,
    /// It is that of the [CharacterBody3D] above this node, until it is set.
    #[var(get = get_on_floor, set = set_on_floor)]
    on_floor: PhantomVar<bool>,
    given_velocity: Option<Vector3>,
    given_on_floor: Option<bool>,
    catalog_link: Link<ClipCatalog>,
    body: Link<CharacterBody3D>,
    driver: Option<Driver>,
    /// The catalog's epoch when the driver was made, or failed to be. None after a change of the node's own.
    prepared_for: Option<u64>,
    frames_to_check: u8,
}

#[godot_api]
impl Locomotion {
    /// Emitted as a foot comes down. [param side] is `"left"` or `"right"`, and [param position] is in the world.
    #[signal]
    fn footstep(side: GString, position: Vector3);

    /// Emitted when an action ends, is stopped, or gives way to another.
    #[signal]
    fn action_finished();

    /// Emitted as an action, or whichever other clip shows most, passes one of its markers.
    #[signal]
    fn marker_reached(name: GString);

    /// Plays a clip once over the locomotion, in place of any other action. A mistake logs an error and gives false.
    ///
    /// [param mask] is a name such as `"upper"`, or roles and bones with commas between. If [param graded], the clip's weight grows
    /// up the spine. In [param model_space], it faces as it was made to, however the hips swing.
    #[func(gd_self)]
    fn play_action(
        this: Gd<Self>,
        reference: GString,
        #[opt(default = "full")] mask: GString,
        #[opt(default = false)] graded: bool,
        #[opt(default = false)] model_space: bool,
    ) -> bool {
        let learnt = Self::with(&this, |driver, catalog| {
            let name = Arc::from(clips::action_name(&reference, &mask, graded, model_space)?);
            driver.learn(catalog, &name).map(|()| name)
        });
        learnt.map(|name| Self::act(&this, Some(name))).is_some()
    }

    /// Ends the action early.
    #[func(gd_self)]
    fn stop_action(this: Gd<Self>) {
        Self::act(&this, None);
    }

    /// The reference of the action that plays. It is empty if none does.
    #[func]
    fn get_action(&self) -> GString {
        self.driver.as_ref().and_then(Driver::action).unwrap_or_default().into()
    }

    /// By reference, what each clip was taken for: `idle`, `walk`, `run`, `strafe`, `backwards`, `jump`, `fall`, `land` or `unused`.
    #[func]
    fn get_kinds(&self) -> VarDictionary {
        let mut kinds = VarDictionary::new();
        self.sort().iter().flat_map(|(_, sorted)| &sorted.clips).for_each(|it| kinds.set(it.0.as_str(), it.1.name()));
        kinds
    }

    /// How far actions have moved and turned the character since the last call, if [member apply_root_motion] is off.
    /// Multiply its transform by it.
    #[func]
    fn get_root_motion(&mut self) -> Transform3D {
        let step = self.character().and_then(|character| self.driver.as_mut()?.take_root_motion(&character));
        step.map_or(Transform3D::IDENTITY, affine_to_engine)
    }

    /// Goes back to reading [member velocity] and [member on_floor] from the body.
    #[func]
    fn follow_body(&mut self) {
        (self.given_velocity, self.given_on_floor) = (None, None);
    }

    /// Moves on by [param seconds], and poses the skeleton. The node does this each frame, unless its processing is disabled.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, seconds: f64) {
        Self::run(&this, seconds, true);
    }

    /// All that it remembers, in a few hundred bytes. The same state, movement and calls then give the same poses.
    #[func]
    fn save_state(&self) -> PackedByteArray {
        self.driver.as_ref().map_or_else(|| State::default().to_bytes(), |it| it.animator.state().to_bytes()).into()
    }

    /// Goes back to what [method save_state] gave, and poses the skeleton. A mistake logs an error and gives false.
    #[func(gd_self)]
    fn restore_state(this: Gd<Self>, state: PackedByteArray) -> bool {
        let restored =
            Self::with(&this, |driver, catalog| driver.restore(catalog, State::from_bytes(state.as_slice())?));
        restored.map(|()| Self::run(&this, 0.0, false)).is_some()
    }

    #[func]
    fn get_velocity(&self) -> Vector3 {
        self.given_velocity.or_else(|| Some(self.body.get()?.get_velocity())).unwrap_or_default()
    }

    #[func]
    fn set_velocity(&mut self, velocity: Vector3) {
        self.given_velocity = Some(velocity);
    }

    #[func]
    fn get_on_floor(&self) -> bool {
        self.given_on_floor.unwrap_or_else(|| self.body.get().is_none_or(|body| body::is_on_floor(&body)))
    }

    #[func]
    fn set_on_floor(&mut self, on_floor: bool) {
        self.given_on_floor = Some(on_floor);
    }

    #[func]
    fn get_catalog(&self) -> Option<Gd<ClipCatalog>> {
        self.catalog_link.get()
    }

    #[func]
    fn set_catalog(&mut self, catalog: Option<Gd<ClipCatalog>>) {
        self.catalog_link = Link::to(catalog.as_ref());
        self.changed();
    }

    #[func]
    fn set_clips(&mut self, clips: PackedStringArray) {
        self.clips = clips;
        self.changed();
    }

    #[func]
    fn set_corrections(&mut self, corrections: VarDictionary) {
        self.corrections = corrections;
        self.changed();
    }

    #[func]
    fn set_mask(&mut self, mask: GString) {
        self.mask = mask;
        self.changed();
    }
}

/// Those that take `this` may run a game's handlers, and hold no borrow while they do.
impl Locomotion {
    fn changed(&mut self) {
        self.prepared_for = None;
        if Engine::singleton().is_editor_hint() {
            self.base_mut().call_deferred("notify_property_list_changed", &[]);
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
    }

    fn catalog_state(&self) -> Result<Rc<Catalog>, Problem> {
        ClipCatalog::state(&self.get_catalog().ok_or(Problem::NoCatalog)?)
    }

    fn sort(&self) -> Result<(Puppet, Sorted), Problem> {
        let catalog = self.catalog_state()?;
        let puppet = catalog.puppet()?;
        clips::sort(&catalog, &puppet, self.clips.as_slice(), &self.corrections).map(|sorted| (puppet, sorted))
    }

    fn make_driver(&self) -> Result<(Driver, Vec<Problem>), Problem> {
        let (puppet, sorted) = self.sort()?;
        Ok((Driver::new(puppet, &sorted, &self.mask.to_string().parse()?)?, sorted.problems))
    }

    /// Makes the driver again after any change, with the state that it had. Each problem is logged once.
    fn prepare(&mut self) -> Option<Rc<Catalog>> {
        let catalog = self.catalog_state();
        let is_due = self.frames_to_check == 0 || !self.driver.as_ref().is_some_and(Driver::has_skeleton);
        self.frames_to_check = if is_due { FRAMES_BETWEEN_CHECKS } else { self.frames_to_check - 1 };
        let epoch = catalog.as_ref().map_or(u64::MAX, |it| if is_due { it.epoch() } else { it.last_epoch() });
        if self.prepared_for.replace(epoch) != Some(epoch) {
            let (name, before) = (describe(&self.to_gd().upcast()), self.driver.take());
            match self.make_driver() {
                Ok((driver, problems)) => {
                    problems.iter().for_each(|problem| report_warning(&name, problem));
                    let driver = self.driver.insert(driver);
                    if let Some((before, catalog)) = before.zip(catalog.as_ref().ok()) {
                        _ = driver.restore(catalog, before.animator.state().clone());
                    }
                }
                // The game may be between two models, or taking the character apart.
                Err(Problem::NoSkeleton | Problem::NoCatalog) if before.is_some() => {}
                Err(problem) => report_warning(&name, problem),
            }
        }
        catalog.ok()
    }

    /// Logs a problem.
    fn with<T>(this: &Gd<Self>, work: impl FnOnce(&mut Driver, &Catalog) -> Result<T, Problem>) -> Option<T> {
        let mut this = this.clone();
        let mut node = this.bind_mut();
        let outcome = match node.prepare().zip(node.driver.as_mut()) {
            Some((catalog, driver)) => work(driver, &catalog),
            None => Err(node.make_driver().err().unwrap_or(Problem::NoCatalog)),
        };
        drop(node);
        outcome.inspect_err(|problem| report_error(&describe(&this.upcast()), problem)).ok()
    }

    fn act(this: &Gd<Self>, action: Option<Arc<str>>) {
        let mut this = this.clone();
        let mut node = this.bind_mut();
        let blend_time = node.blend_time as f32;
        let Some(animator) = node.driver.as_mut().map(|driver| &mut driver.animator) else { return };
        let was_acting = animator.action().is_some();
        animator.act(action, blend_time);
        drop(node);
        if was_acting {
            this.signals().action_finished().emit();
        }
    }

    fn step(&mut self, seconds: f64) -> Vec<Event> {
        let body = self.body.get();
        let velocity = self.given_velocity.or_else(|| Some(body.as_ref()?.get_velocity())).unwrap_or_default();
        let frame = Frame {
            seconds: seconds as f32,
            velocity: vector_from_engine(velocity),
            on_floor: self.given_on_floor.unwrap_or_else(|| body.as_ref().is_none_or(body::is_on_floor)),
            blend_time: self.blend_time as f32,
            influence: self.influence as f32,
            body,
        };
        self.prepare()
            .zip(self.driver.as_mut())
            .map_or_else(Vec::new, |(catalog, driver)| driver.advance(&catalog, frame))
    }

    fn has_step_to_take(&self) -> bool {
        self.apply_root_motion && self.driver.as_ref().is_some_and(Driver::has_root_motion)
    }

    fn run(this: &Gd<Self>, seconds: f64, moves_now: bool) {
        let events = this.clone().bind_mut().step(seconds);
        Self::announce(this.clone(), events, moves_now);
    }

    fn announce(mut this: Gd<Self>, events: Vec<Event>, moves_now: bool) {
        if moves_now {
            Self::move_character(&mut this);
        }
        for event in events.into_iter().take_while(|_| this.is_instance_valid()) {
            match event {
                Event::Footstep { side, position } => {
                    let side = if side == Side::Left { "left" } else { "right" };
                    this.signals().footstep().emit(side, vector_to_engine(position));
                }
                Event::Marker(name) => this.signals().marker_reached().emit(&GString::from(&name)),
                Event::ActionFinished => this.signals().action_finished().emit(),
            }
        }
    }

    fn character(&self) -> Option<Gd<Node3D>> {
        self.body.get().map(Gd::upcast).or_else(|| body::above(&self.base()))
    }

    fn move_character(this: &mut Gd<Self>) {
        let mut node = this.bind_mut();
        let step = if node.apply_root_motion { node.get_root_motion() } else { Transform3D::IDENTITY };
        let character = node.character().filter(|_| step != Transform3D::IDENTITY);
        drop(node);
        character.into_iter().for_each(|mut character| body::take_step(&mut character, step));
    }
}

#[godot_api]
impl INode for Locomotion {
    fn init(base: Base<Node>) -> Self {
        base.to_init_gd().set_process_priority(PRIORITY);
        Self {
            base,
            catalog: PhantomVar::default(),
            clips: PackedStringArray::new(),
            corrections: VarDictionary::new(),
            influence: 1.0,
            mask: "full".into(),
            blend_time: 0.3,
            apply_root_motion: true,
            velocity: PhantomVar::default(),
            on_floor: PhantomVar::default(),
            given_velocity: None,
            given_on_floor: None,
            catalog_link: Link::default(),
            body: Link::default(),
            driver: None,
            prepared_for: None,
            frames_to_check: 0,
        }
    }

    /// Internal processing leaves `_process` free for a script that extends this node.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::INTERNAL_PROCESS => {
                let seconds = self.base().get_process_delta_time();
                let events = self.step(seconds);
                // A body moves in physics ticks.
                let moves_now = self.has_step_to_take() && !self.body.is_alive();
                if moves_now || !events.is_empty() {
                    let (this, _reentrant) = (self.to_gd(), self.base_mut());
                    Self::announce(this, events, moves_now);
                }
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS if self.has_step_to_take() => {
                let mut this = self.to_gd();
                let _reentrant = self.base_mut();
                Self::move_character(&mut this);
            }
            NodeNotification::ENTER_TREE => {
                let (body, plays) = (body::above(&self.base()), !Engine::singleton().is_editor_hint());
                self.body = Link::to(body.as_ref());
                self.base_mut().set_process_internal(plays);
                self.base_mut().set_physics_process_internal(plays && body.is_some());
            }
            NodeNotification::READY => self.changed(),
            _ if csharp::is_time_to_attach(what) => csharp::attach_script(self.base_mut()),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let problems = self.make_driver().map_or_else(|problem| vec![problem], |(_, problems)| problems);
        problems.iter().map(|problem| GString::from(&problem.as_sentence())).collect()
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let sorted =
            (Engine::singleton().is_editor_hint() && self.base().is_inside_tree()).then(|| self.sort().ok()).flatten();
        let clips = sorted.iter().flat_map(|(_, sorted)| &sorted.clips);
        clips.map(|(reference, kind, _)| kind_properties::row(reference, *kind, &self.corrections)).collect()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        kind_properties::get(&property, &self.corrections)
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        kind_properties::set(&property, &value, &self.corrections).map(|it| self.set_corrections(it)).is_some()
    }
}
