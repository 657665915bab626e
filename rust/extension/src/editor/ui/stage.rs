use godot::classes::base_material_3d::ShadingMode;
use godot::classes::environment::{AmbientSource, BgMode};
use godot::classes::mesh::PrimitiveType;
use godot::classes::notify::ContainerNotification;
use godot::classes::viewport::Msaa;
use godot::classes::{
    Camera3D, DirectionalLight3D, Environment, ISubViewportContainer, ImmediateMesh, InputEvent, InputEventMouseButton,
    InputEventMouseMotion, MeshInstance3D, StandardMaterial3D, SubViewport, SubViewportContainer,
};
use godot::global::{MouseButton, MouseButtonMask};
use godot::prelude::*;

use super::{nodes, scaled};

/// A lit floor in a world of its own. Dragging turns the view, and the wheel zooms.
#[derive(GodotClass)]
#[class(base = SubViewportContainer, tool, internal)]
pub(in crate::editor) struct UnderstudyStage {
    base: Base<SubViewportContainer>,
    /// What is shown goes here.
    pub world: Gd<SubViewport>,
    camera: Gd<Camera3D>,
    environment: Gd<Environment>,
    /// Pitch and yaw.
    turn: Vector2,
    focus: Vector3,
    distance: f32,
}

impl UnderstudyStage {
    /// Frames a figure of this `height` that stands at `floor`.
    pub fn frame(&mut self, floor: Vector3, height: f32) {
        (self.focus, self.distance) = (floor + Vector3::UP * height / 2.0, 2.3 * height);
        self.place_camera();
    }

    /// Keeps a figure that travels in view.
    pub fn follow(&mut self, over: Vector3) {
        self.focus = Vector3::new(over.x, self.focus.y, over.z);
        self.place_camera();
    }

    fn place_camera(&mut self) {
        let basis = Basis::from_euler(EulerOrder::YXZ, Vector3::new(self.turn.x, self.turn.y, 0.0));
        self.camera.set_transform(Transform3D::new(basis, self.focus + basis.col_c() * self.distance));
    }
}

#[godot_api]
impl ISubViewportContainer for UnderstudyStage {
    fn init(base: Base<SubViewportContainer>) -> Self {
        let (mut environment, mut camera) = (Environment::new_gd(), Camera3D::new_alloc());
        environment.set_background(BgMode::COLOR);
        environment.set_ambient_source(AmbientSource::COLOR);
        environment.set_ambient_light_color(Color::from_rgb(0.65, 0.65, 0.7));
        camera.set_environment(&environment);
        camera.set_fov(35.0);
        let mut sun = DirectionalLight3D::new_alloc();
        sun.set_rotation_degrees(Vector3::new(-30.0, -25.0, 0.0));
        sun.set("light_energy", &0.6.to_variant());
        camera.add_child(&sun);
        let mut world: Gd<SubViewport> = super::filled(nodes![camera, grid()]);
        world.set_use_own_world_3d(true);
        world.set_msaa_3d(Msaa::MSAA_4X);

        let mut container = base.to_init_gd();
        container.set_stretch(true);
        container.set_custom_minimum_size(Vector2::splat(scaled(160.0)));
        container.add_child(&world);
        let mut stage = Self {
            base,
            world,
            camera,
            environment,
            turn: Vector2::new(-0.2, 0.45),
            focus: Vector3::ZERO,
            distance: 0.0,
        };
        stage.frame(Vector3::ZERO, 1.9);
        stage
    }

    fn on_notification(&mut self, what: ContainerNotification) {
        if what == ContainerNotification::THEME_CHANGED {
            let colour = |name: &str| self.base().get_theme_color_ex(name).theme_type("Editor").done();
            let shaded = colour("base_color").blend(colour("dark_color_2"));
            self.environment.set_bg_color(shaded);
        }
    }

    fn gui_input(&mut self, event: Gd<InputEvent>) {
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            if motion.get_button_mask().is_set(MouseButtonMask::LEFT) {
                let dragged = motion.get_relative() / scaled(100.0);
                self.turn = Vector2::new((self.turn.x - dragged.y).clamp(-1.5, 1.5), self.turn.y - dragged.x);
            }
        } else if let Ok(click) = event.try_cast::<InputEventMouseButton>() {
            self.distance *= match click.get_button_index() {
                MouseButton::WHEEL_UP => 0.95,
                MouseButton::WHEEL_DOWN => 1.05,
                _ => 1.0,
            };
        }
        self.place_camera();
    }
}

/// Lines half a metre apart.
fn grid() -> Gd<MeshInstance3D> {
    let (mut mesh, mut material) = (ImmediateMesh::new_gd(), StandardMaterial3D::new_gd());
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_albedo(Color::from_rgb(0.4, 0.4, 0.42));
    mesh.surface_begin_ex(PrimitiveType::LINES).material(&material).done();
    for at in (-12..=12).map(|line| line as f32 / 2.0) {
        for (x, z) in [(at, -6.0), (at, 6.0), (-6.0, at), (6.0, at)] {
            mesh.surface_add_vertex(Vector3::new(x, 0.0, z));
        }
    }
    mesh.surface_end();
    let mut grid = MeshInstance3D::new_alloc();
    grid.set_mesh(&mesh);
    grid
}
