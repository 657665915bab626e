//! A clip's loop, root motion and speed, under its preview.

use godot::classes::{Animation, HBoxContainer, Label, OptionButton};
use godot::prelude::*;
use understudy_motion::{ClipInfo, LoopMode, RootMotion};

use crate::editor::import::FOLLOW_PROJECT;
use crate::editor::ui::{choice, label, named, nodes, row};
use crate::engine::animation::info_of;

pub(super) struct ClipOptions {
    pub root: Gd<HBoxContainer>,
    pub looping: Choice,
    pub root_motion: Choice,
    speed: Gd<Label>,
}

/// One import option. Its first value leaves the matter to something else.
pub(super) struct Choice {
    pub button: Gd<OptionButton>,
    pub option: &'static str,
    values: Vec<&'static str>,
}

impl ClipOptions {
    pub(super) fn new() -> Self {
        let looping = Choice::new("Loop", "loop_mode", LoopMode::NAMES.into());
        let root_motion =
            Choice::new("Root motion", "root_motion", [FOLLOW_PROJECT].into_iter().chain(RootMotion::NAMES).collect());
        let mut speed = named("Speed", "How fast the character must move for its feet to hold", label(""));
        speed.set_mouse_filter(godot::classes::control::MouseFilter::PASS);
        let root = row(nodes![label("Loop"), looping.button, label("Root motion"), root_motion.button, speed]);
        Self { root, looping, root_motion, speed }
    }

    /// `options` are the file's, if we imported it.
    pub(super) fn show(&mut self, clip: Option<Gd<Animation>>, options: Option<&VarDictionary>) {
        let info = clip.as_ref().and_then(info_of);
        self.root.set_visible(info.is_some());
        let ClipInfo { is_loop, root_motion, stride_velocity, .. } = info.unwrap_or_default();
        self.looping.show(options, if is_loop { LoopMode::Linear } else { LoopMode::None }.name());
        self.root_motion.show(options, root_motion.name());
        self.speed.set_text(&format!("{:.2} m/s", stride_velocity.length()));
    }
}

impl Choice {
    fn new(name: &str, option: &'static str, values: Vec<&'static str>) -> Self {
        Self {
            button: choice(name, &format!("The import option {option}, for all the file's clips"), &values),
            option,
            values,
        }
    }

    pub(super) fn value(&self) -> &'static str {
        self.values[usize::try_from(self.button.get_selected()).unwrap_or(0)]
    }

    /// `outcome` is the value that the clip has come to have.
    fn show(&mut self, options: Option<&VarDictionary>, outcome: &str) {
        let value = options.map_or(outcome.into(), |options| options.get_or_nil(self.option).to_string());
        let chosen = self.values.iter().position(|known| *known == value).unwrap_or(0);
        let first = if chosen == 0 { format!("{} ({outcome})", self.values[0]) } else { self.values[0].into() };
        self.button.set_item_text(0, &first);
        self.button.select(chosen as i32);
        self.button.set_disabled(options.is_none());
    }
}
