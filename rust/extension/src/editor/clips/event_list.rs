//! A clip's markers and method calls, and the fields for a new one.

use godot::classes::{Button, ItemList, Json, LineEdit, OptionButton, VBoxContainer};
use godot::prelude::*;

use super::error::DockError;
use crate::editor::import::Event;
use crate::editor::ui::{self, button, column, large, named, nodes, row, text_field, wide};

pub(super) struct EventList {
    pub root: Gd<VBoxContainer>,
    pub list: Gd<ItemList>,
    pub kind: Gd<OptionButton>,
    name: Gd<LineEdit>,
    arguments: Gd<LineEdit>,
    pub add: Gd<Button>,
    pub remove: Gd<Button>,
    /// What is listed, each with its place among all the file's events.
    shown: Vec<(usize, Event)>,
}

impl EventList {
    pub(super) fn new() -> Self {
        let list = large(named("Event list", "", ItemList::new_alloc()));
        let kind = ui::choice("Kind", "A call goes to the player's root node", ["Marker", "Method call"]);
        let name = text_field("Event name", "Name", "The marker's or the method's");
        let arguments = text_field("Arguments", "\"left\", 0.5", "Texts, numbers, true and false, with commas between");
        let add = wide(button("Add at Playhead", "The event is kept with the file's import options"));
        let remove = wide(button("Remove", ""));
        let root =
            named("Events", "", column(nodes![list, row(nodes![kind, name, arguments]), row(nodes![add, remove])]));
        Self { root, list, kind, name, arguments, add, remove, shown: Vec::new() }
    }

    /// None for a clip that can take no events.
    pub(super) fn show(&mut self, events: Option<&[Event]>, clip: &str) {
        self.shown = events.into_iter().flatten().cloned().enumerate().filter(|(_, event)| event.is_in(clip)).collect();
        self.shown.sort_by(|one, other| one.1.time.total_cmp(&other.1.time));
        self.list.clear();
        self.shown.iter().for_each(|(_, event)| _ = self.list.add_item(&event.to_string()));
        self.add.set_disabled(events.is_none());
        self.enable_fields();
    }

    pub(super) fn enable_fields(&mut self) {
        let (is_call, has_selection) = (self.is_call(), self.selected().is_some());
        self.arguments.set_visible(is_call);
        self.remove.set_disabled(!has_selection);
    }

    fn is_call(&self) -> bool {
        self.kind.get_selected() == 1
    }

    pub(super) fn selected(&self) -> Option<&(usize, Event)> {
        self.shown.get(self.list.get_selected_items().get(0)? as usize)
    }

    /// What the fields describe, as the import option holds it.
    pub(super) fn new_event(&self, time: f64) -> Result<VarDictionary, DockError> {
        let name = self.name.get_text().strip_edges();
        if name.is_empty() {
            return Err(DockError::UnnamedEvent);
        }
        let mut event = vdict! { "time" => (time * 1000.0).round() / 1000.0 };
        event.set(if self.is_call() { "method" } else { "marker" }, &name);
        if self.is_call() {
            event.set("args", &parse_arguments(&self.arguments.get_text().to_string())?);
        }
        Ok(event)
    }
}

fn parse_arguments(typed: &str) -> Result<VarArray, DockError> {
    let values: Vec<serde_json::Value> = understudy_files::parse_json(format!("[{typed}]").as_bytes())
        .map_err(|_| DockError::Arguments(typed.into()))?;
    // The engine's own JSON has no whole numbers.
    let convert = |value: &serde_json::Value| match value.as_i64() {
        Some(whole) => whole.to_variant(),
        None => Json::parse_string(&value.to_string()),
    };
    Ok(values.iter().map(convert).collect())
}
