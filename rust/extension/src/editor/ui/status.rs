use godot::classes::text_server::AutowrapMode;
use godot::classes::texture_rect::StretchMode;
use godot::classes::{HBoxContainer, Label, TextureRect};
use godot::prelude::*;

use super::{label, named, nodes, row, show_icon, wide};

/// A line that says what to do next, or what went wrong. Its text is never markup.
pub(in crate::editor) struct Status {
    pub root: Gd<HBoxContainer>,
    icon: Gd<TextureRect>,
    text: Gd<Label>,
}

impl Status {
    pub fn new() -> Self {
        let (mut icon, mut text) = (TextureRect::new_alloc(), wide(named("Status", "", label(""))));
        icon.set_stretch_mode(StretchMode::KEEP_CENTERED);
        text.set_autowrap_mode(AutowrapMode::WORD_SMART);
        text.set_max_lines_visible(3);
        Self { root: row(nodes![icon, text]), icon, text }
    }

    pub fn hint(&mut self, text: &str) {
        self.show("NodeInfo", text);
    }

    pub fn success(&mut self, text: &str) {
        self.show("StatusSuccess", text);
    }

    pub fn warning(&mut self, text: &str) {
        self.show("StatusWarning", text);
    }

    pub fn error(&mut self, cause: impl std::fmt::Display) {
        self.show("StatusError", &format!("{cause}."));
    }

    fn show(&mut self, icon: &str, text: &str) {
        show_icon(&self.icon, "texture", icon);
        self.text.set_text(text);
    }
}
