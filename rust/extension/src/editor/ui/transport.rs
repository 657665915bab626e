use godot::classes::control::SizeFlags;
use godot::classes::{Button, HBoxContainer, HSlider, Label};
use godot::prelude::*;

use super::{handler, icon_button, label, named, nodes, row, show_icon, wide};

/// A play button and a scrubber.
pub(in crate::editor) struct Transport {
    pub root: Gd<HBoxContainer>,
    play: Gd<Button>,
    scrubber: Gd<HSlider>,
    pub caption: Gd<Label>,
}

impl Transport {
    pub fn new() -> Self {
        let (mut play, mut scrubber) = (icon_button("Play", "Play"), wide(named("Scrubber", "", HSlider::new_alloc())));
        play.set_toggle_mode(true);
        scrubber.set_step(0.0);
        scrubber.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        let shown = play.clone();
        let swap_icon = handler("swap_icon", &play, move |is_playing| {
            show_icon(&shown, "icon", if is_playing.booleanize() { "Pause" } else { "Play" });
        });
        play.connect("toggled", &swap_icon);
        scrubber.connect("drag_started", &play.callable("set_pressed").bind(vslice![false]));
        let caption = label("");
        Self { root: row(nodes![play, scrubber, caption]), play, scrubber, caption }
    }

    pub fn set_length(&mut self, seconds: f64) {
        self.scrubber.set_max(seconds.max(1e-3));
    }

    pub fn length(&self) -> f64 {
        self.scrubber.get_max()
    }

    pub fn play(&mut self) {
        self.play.set_pressed(true);
    }

    pub fn stop_at(&mut self, seconds: f64) {
        self.play.set_pressed(false);
        self.scrubber.set_value(seconds);
    }

    /// The time, after `delta` more seconds if it is playing.
    pub fn advance(&mut self, delta: f64) -> f64 {
        if self.play.is_pressed() {
            let time = (self.scrubber.get_value() + delta) % self.scrubber.get_max();
            self.scrubber.set_value(time);
        }
        self.scrubber.get_value()
    }
}
