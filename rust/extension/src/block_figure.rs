//! The block figure as a node.

use godot::classes::base_material_3d::{CullMode, TextureFilter, TextureParam, Transparency};
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{FileAccess, ImmediateMesh, MeshInstance3D, StandardMaterial3D, Texture2D};
use godot::prelude::*;
use understudy_figure::{Emote, EmoteError, Figure, Model, Pose, Skin, TICK};

use crate::csharp;
use crate::engine::{describe, files, pictures, report_error, vector_to_engine};

/// A Minecraft-style figure that plays Emotecraft emotes, with bending limbs.
///
/// It is 1.875 m tall, stands on its origin and faces +Z.
#[derive(GodotClass)]
#[class(base = Node3D, tool, init)]
pub(crate) struct BlockFigure {
    base: Base<Node3D>,
    /// An Emotecraft JSON file. Setting it starts the emote from its beginning.
    #[export(file = "*.json")]
    #[var(set = set_emote)]
    emote: GString,
    /// A classic, slim or legacy skin. Without one, the figure wears Understudy's own.
    #[export]
    #[var(set = set_skin)]
    skin: Option<Gd<Texture2D>>,
    /// Whether [member time] advances by itself. In the editor it never does.
    #[export]
    #[init(val = true)]
    playing: bool,
    /// Seconds into the emote. A loop goes on for ever, and a one-shot returns to rest.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[var(set = set_time)]
    pub(crate) time: f64,
    loaded: Option<Emote>,
    #[init(val = Model::new(Skin::builtin()))]
    model: Model,
    surface: Option<Surface>,
}

struct Surface {
    mesh: Gd<ImmediateMesh>,
    /// Of the base layer and of the overlay.
    materials: [Gd<StandardMaterial3D>; 2],
}

#[derive(Debug, thiserror::Error)]
enum UnreadableEmote {
    #[error("it does not exist. Choose an Emotecraft file")]
    Missing,
    #[error("it is larger than {} bytes, which is the limit for an emote", Emote::MAX_SIZE)]
    TooLarge,
    #[error(transparent)]
    Invalid(#[from] EmoteError),
}

/// Through the engine, since an exported game's files are not on disk.
fn read_emote(file: &str) -> Result<Emote, UnreadableEmote> {
    match FileAccess::file_exists(file) {
        false => Err(UnreadableEmote::Missing),
        true if FileAccess::get_size(file) > Emote::MAX_SIZE as i64 => Err(UnreadableEmote::TooLarge),
        true => Ok(Emote::parse(FileAccess::get_file_as_bytes(file).as_slice())?),
    }
}

#[godot_api]
impl BlockFigure {
    /// Emitted when an emote that does not loop has played to its end.
    #[signal]
    fn finished();

    /// Seconds until the emote ends or first repeats.
    #[func]
    pub(crate) fn get_length(&self) -> f64 {
        self.loaded.as_ref().map_or(0.0, |emote| emote.main_ticks().end as f64 * f64::from(TICK))
    }

    #[func]
    fn set_emote(&mut self, path: GString) {
        let file = files::normalize(&path.to_string());
        let loaded =
            (!file.is_empty()).then(|| read_emote(&file).inspect_err(|it| report_error(&file, it)).ok()).flatten();
        (self.emote, self.time) = (path, 0.0);
        self.show_emote(loaded);
    }

    #[func]
    fn set_skin(&mut self, texture: Option<Gd<Texture2D>>) {
        let skin = texture.as_ref().and_then(|it| pictures::from_engine(&it.get_image()?)).map(Skin::from_image);
        let skin = skin.and_then(|skin| {
            skin.inspect_err(|cause| report_error(&format!("the skin of {}", describe(&self.to_gd().upcast())), cause))
                .ok()
        });
        self.skin = texture;
        self.show_skin(skin.unwrap_or_else(Skin::builtin));
    }

    #[func]
    pub(crate) fn set_time(&mut self, seconds: f64) {
        self.time = seconds;
        self.draw();
    }
}

impl BlockFigure {
    pub(crate) fn show_emote(&mut self, emote: Option<Emote>) {
        self.loaded = emote;
        self.draw();
    }

    pub(crate) fn shown_emote(&self) -> Option<&Emote> {
        self.loaded.as_ref()
    }

    pub(crate) fn show_skin(&mut self, skin: Skin) {
        for material in self.surface.iter_mut().flat_map(|surface| &mut surface.materials) {
            material.set_texture(TextureParam::ALBEDO, pictures::texture(skin.image()).as_ref());
        }
        self.model = Model::new(skin);
        self.draw();
    }

    pub(crate) fn shown_skin(&self) -> &Skin {
        self.model.skin()
    }

    fn draw(&mut self) {
        let Some(Surface { mesh, materials }) = &mut self.surface else { return };
        // The small excess keeps a whole tick, given in seconds, from rounding down to the one before.
        let pose = self.loaded.as_ref().map_or_else(Pose::default, |it| it.sample(self.time * 20.0 + 1e-6));
        let quads = self.model.quads(&Figure::new(&pose).scaled(1.0 / Pose::BLOCK));
        mesh.clear_surfaces();
        for layer in quads.chunk_by(|one, other| one.is_overlay == other.is_overlay) {
            mesh.surface_begin_ex(PrimitiveType::TRIANGLES)
                .material(&materials[usize::from(layer[0].is_overlay)])
                .done();
            for quad in layer {
                mesh.surface_set_normal(vector_to_engine(quad.normal));
                // The engine's front faces are clockwise.
                for corner in [0, 2, 1, 0, 3, 2] {
                    mesh.surface_set_uv(Vector2::from_array((quad.uvs[corner] / 64.0).to_array()));
                    mesh.surface_add_vertex(vector_to_engine(quad.corners[corner]));
                }
            }
            mesh.surface_end();
        }
    }
}

#[godot_api]
impl INode3D for BlockFigure {
    /// Notifications leave `_enter_tree` and `_process` free for a script that extends this node.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.make_surface(),
            Node3DNotification::INTERNAL_PROCESS => self.advance(self.base().get_process_delta_time()),
            _ if csharp::is_time_to_attach(i32::from(what).into()) => csharp::attach_script(self.base_mut()),
            _ => {}
        }
    }
}

impl BlockFigure {
    fn make_surface(&mut self) {
        self.base_mut().set_process_internal(true);
        if self.surface.is_some() {
            return;
        }
        let (mesh, mut instance) = (ImmediateMesh::new_gd(), MeshInstance3D::new_alloc());
        instance.set_mesh(&mesh);
        self.base_mut().add_child_ex(&instance).internal(InternalMode::FRONT).done();
        let mut materials = [(); 2].map(|()| StandardMaterial3D::new_gd());
        materials.iter_mut().for_each(|material| material.set_texture_filter(TextureFilter::NEAREST));
        materials[1].set_transparency(Transparency::ALPHA_SCISSOR);
        materials[1].set_cull_mode(CullMode::DISABLED);
        self.surface = Some(Surface { mesh, materials });
        self.show_skin(self.shown_skin().clone());
    }

    fn advance(&mut self, delta: f64) {
        let Some(emote) = self.loaded.as_ref().filter(|_| self.playing) else { return };
        if godot::classes::Engine::singleton().is_editor_hint() {
            return;
        }
        let ends = emote.period().is_none() && (self.time..self.time + delta).contains(&self.get_length());
        self.set_time(self.time + delta);
        if ends {
            self.signals().finished().emit();
        }
    }
}
