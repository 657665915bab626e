//! The Emotes dock's fields and buttons.

use godot::classes::{
    Button, CheckBox, Control, GridContainer, LineEdit, OptionButton, ProgressBar, SpinBox, VBoxContainer,
};
use godot::prelude::*;
use understudy_emote::limits;

use super::script_options::TO_THE_END;
use crate::editor::ui::{self, button, column, icon_button, label, named, nodes, number_field, row, text_field, wide};

const REMEMBERED_AS: &str = "emote_form";

pub(super) struct Form {
    pub root: Gd<VBoxContainer>,
    pub capture: Gd<LineEdit>,
    pub skin: Gd<LineEdit>,
    pub ticks: [Gd<SpinBox>; 2],
    frame_rate: Gd<SpinBox>,
    looping: Gd<OptionButton>,
    symmetric: Gd<CheckBox>,
    tolerance: Gd<SpinBox>,
    pub title: Gd<LineEdit>,
    author: Gd<LineEdit>,
    pub progress: Gd<ProgressBar>,
    pub choose_capture: Gd<Button>,
    pub record: Gd<Button>,
    pub choose_skin: Gd<Button>,
    pub fit: Gd<Button>,
    pub cancel: Gd<Button>,
    pub open: Gd<Button>,
    pub save: Gd<Button>,
    pub save_clip: Gd<Button>,
}

impl Form {
    pub(super) fn new() -> Self {
        let tick = |name, help| number_field(name, help, limits::TICKS as f64, 1.0);
        let mut form = Self {
            root: column(&[]),
            capture: text_field(
                "Capture",
                "A file or a folder",
                "A GIF, a video, numbered pictures, or a folder with views.json",
            ),
            skin: text_field("Skin", "As in the frames", "A PNG, builtin, or a Minecraft username"),
            ticks: [tick("From", "The first tick to fit"), tick("To", "The tick to stop before; 0 is the end")],
            frame_rate: number_field("Frame rate", "Of a folder of numbered pictures", 1000.0, 1.0),
            looping: ui::choice("Loop", "Whether the emote repeats", ["As found", "Loop", "One-shot"]),
            symmetric: named("Symmetric", "Averages the motion with its mirror image", CheckBox::new_alloc()),
            tolerance: number_field("Tolerance", "What keys may miss by. More gives fewer keys", 10.0, 0.1),
            title: text_field("Title", "The file's name", ""),
            author: text_field("Author", "", ""),
            progress: wide(named("Progress", "", ProgressBar::new_alloc())),
            choose_capture: icon_button("Choose a capture", "Folder"),
            record: button("Record…", "Records a scene's animation as a new capture"),
            choose_skin: icon_button("Choose a skin", "Load"),
            fit: wide(button("Fit", "Finds the pose in each tick")),
            cancel: button("Cancel", ""),
            open: wide(button("Open…", "Shows an emote's file")),
            save: wide(button("Save…", "Saves the emote and its icon, for the mod or for Blockbench")),
            save_clip: wide(button("Save as Clip…", "Saves the emote as an AnimationLibrary for the target rig")),
        };
        form.symmetric.set_text("Symmetric");
        form.tolerance.set_value(1.0);
        form.tolerance.set_suffix("°");
        form.frame_rate.set_min(1.0);
        form.frame_rate.set_value(20.0);
        form.frame_rate.set_suffix("fps");
        form.progress.set_max(1.0);
        form.lay_out();
        form.restore();
        form
    }

    fn lay_out(&mut self) {
        #[rustfmt::skip]
        let mut grid: Gd<GridContainer> = ui::filled(nodes![
            label("Capture"), wide(row(nodes![self.capture, self.choose_capture, self.record])),
            label("Skin"), row(nodes![self.skin, self.choose_skin]),
            label("Ticks"), row(nodes![self.ticks[0], label("to"), self.ticks[1], self.frame_rate]),
            label(""), row(nodes![self.fit, self.progress, self.cancel]),
            label("Loop"), row(nodes![self.looping, self.symmetric]),
            label("Tolerance"), self.tolerance,
            label("Title"), self.title,
            label("Author"), self.author,
        ]);
        grid.set_columns(2);
        self.root.add_child(&grid);
        self.root.add_child(&row(nodes![self.open, self.save, self.save_clip]));
    }

    /// The fields that need no measuring, with the signal that each gives when it is changed.
    pub(super) fn finishing_fields(&self) -> [(Gd<Control>, &'static str); 5] {
        [
            (self.looping.clone().upcast(), "item_selected"),
            (self.symmetric.clone().upcast(), "toggled"),
            (self.tolerance.clone().upcast(), "value_changed"),
            (self.title.clone().upcast(), "text_changed"),
            (self.author.clone().upcast(), "text_changed"),
        ]
    }

    /// As `EmoteFitter` takes them.
    pub(super) fn options(&self) -> VarDictionary {
        let [from, to] = self.ticks.each_ref().map(|field| field.get_value() as i32);
        let ticks = ([from, to] != [0; 2]).then(|| Vector2i::new(from, if to == 0 { TO_THE_END } else { to }));
        let is_loop = Some(self.looping.get_selected()).filter(|&item| item > 0).map(|item| item == 1);
        vdict! {
            "skin" => &self.skin.get_text(),
            "ticks" => &ticks.map_or_else(Variant::nil, |ticks| ticks.to_variant()),
            "loop" => &is_loop.map_or_else(Variant::nil, |is_loop| is_loop.to_variant()),
            "fps" => self.frame_rate.get_value(),
            "symmetric" => self.symmetric.is_pressed(),
            "tolerance" => self.tolerance.get_value(),
            "title" => &self.title.get_text(),
            "author" => &self.author.get_text(),
        }
    }

    pub(super) fn set_busy(&mut self, is_busy: bool) {
        self.fit.set_visible(!is_busy);
        self.progress.set_visible(is_busy);
        self.progress.set_value(0.0);
        self.cancel.set_visible(is_busy);
        [&mut self.record, &mut self.choose_capture, &mut self.open]
            .into_iter()
            .for_each(|it| it.set_disabled(is_busy));
    }

    /// Each field, with the property that holds its value.
    fn values(&self) -> [(Gd<Node>, &'static str); 10] {
        let [from, to] = &self.ticks;
        let fields = nodes![
            self.capture,
            self.skin,
            self.title,
            self.author,
            from,
            to,
            self.tolerance,
            self.frame_rate,
            self.looping,
            self.symmetric
        ];
        let properties =
            ["text", "text", "text", "text", "value", "value", "value", "value", "selected", "button_pressed"];
        std::array::from_fn(|at| (fields[at].clone(), properties[at]))
    }

    pub(super) fn store(&self) {
        let mut stored = VarDictionary::new();
        self.values().iter().for_each(|(field, property)| stored.set(&field.get_name(), &field.get(*property)));
        ui::remember(REMEMBERED_AS, &stored.to_variant());
    }

    fn restore(&mut self) {
        let stored: VarDictionary =
            ui::recall(REMEMBERED_AS).and_then(|stored| stored.try_to().ok()).unwrap_or_default();
        for (mut field, property) in self.values() {
            stored.get(&field.get_name()).inspect(|value| field.set(property, value));
        }
    }
}
