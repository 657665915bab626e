//! Widgets that the docks share. They take their look and size from the editor.

mod dialogs;
mod plot;
mod stage;
mod status;
mod transport;

pub(super) use super::file_kinds::SCENES;
pub(super) use dialogs::{Ask, EMOTES, ask_for_path, pop_up, rescan};
use godot::classes::control::SizeFlags;
use godot::classes::editor_dock::{DockLayout, DockSlot};
use godot::classes::node::AutoTranslateMode;
use godot::classes::object::ConnectFlags;
use godot::classes::{
    Button, Control, EditorDock, EditorInterface, HBoxContainer, Label, LineEdit, OptionButton, SpinBox, VBoxContainer,
};
use godot::obj::{Bounds, NewAlloc, bounds};
use godot::prelude::*;
pub(super) use plot::{Series, UnderstudyPlot};
pub(super) use stage::UnderstudyStage;
pub(super) use status::Status;
pub(super) use transport::Transport;

/// Children of any kinds, for [`row`], [`column`] and [`filled`].
macro_rules! nodes {
    ($($node:expr),* $(,)?) => { &[$($node.clone().upcast::<godot::classes::Node>()),*] };
}
pub(super) use nodes;

/// A class of ours that widgets report to.
pub(super) trait Owner: GodotClass + Inherits<Node> + Bounds<Declarer = bounds::DeclUser> {}
impl<T: GodotClass + Inherits<Node> + Bounds<Declarer = bounds::DeclUser>> Owner for T {}

/// Reacts to a signal at the end of the frame. By then the owner is free, even if it caused the signal itself.
pub(super) fn on<T: Owner>(
    source: &Gd<impl Inherits<Object>>,
    signal: &str,
    owner: &Gd<T>,
    react: impl Fn(&mut T, &Variant) + 'static,
) {
    let mut this = owner.clone();
    let callable = handler(signal, owner, move |value| react(&mut this.bind_mut(), value));
    source.clone().upcast::<Object>().connect_flags(signal, &callable, ConnectFlags::DEFERRED);
}

/// A callable for the signals of a dock's own nodes. It is given the first argument, or else nil.
///
/// The bindings track plain closures, and warn of them whenever the editor quits. They leave bound ones alone, which is
/// safe because a dock is freed before the library is unloaded.
fn handler(name: &str, linked: &Gd<impl GodotClass>, mut react: impl FnMut(&Variant) + 'static) -> Callable {
    Callable::from_linked_fn(name.to_owned(), linked, move |values| react(values[0])).bind(&[Variant::nil()])
}

pub(super) fn scaled(pixels: f32) -> f32 {
    pixels * EditorInterface::singleton().get_editor_scale()
}

/// Makes `dock` a bottom panel that can also float.
pub(super) fn set_up_dock(dock: &mut EditorDock, title: &str, icon: &str) {
    dock.set_title(title);
    dock.set_name(title);
    dock.set_layout_key(&format!("Understudy{title}"));
    dock.set_icon_name(icon);
    dock.set_default_slot(DockSlot::BOTTOM);
    dock.set_available_layouts(DockLayout::HORIZONTAL | DockLayout::FLOATING);
    // A clip called "Run" is not the editor's word.
    dock.set_auto_translate_mode(AutoTranslateMode::DISABLED);
}

/// What a dock remembers, for this user and this project.
pub(super) fn recall(key: &str) -> Option<Variant> {
    let settings = EditorInterface::singleton().get_editor_settings()?;
    Some(settings.get_project_metadata_ex("understudy", key).default(&false.to_variant()).done())
        .filter(Variant::booleanize)
}

pub(super) fn remember(key: &str, value: &Variant) {
    if let Some(mut settings) = EditorInterface::singleton().get_editor_settings() {
        settings.set_project_metadata("understudy", key, value);
    }
}

pub(super) fn filled<T: Inherits<Node> + NewAlloc>(children: &[Gd<Node>]) -> Gd<T> {
    let mut parent = T::new_alloc();
    children.iter().for_each(|child| parent.upcast_mut::<Node>().add_child(child));
    parent
}

pub(super) fn row(children: &[Gd<Node>]) -> Gd<HBoxContainer> {
    filled(children)
}

pub(super) fn column(children: &[Gd<Node>]) -> Gd<VBoxContainer> {
    filled(children)
}

/// Takes the spare width.
pub(super) fn wide<T: Inherits<Control>>(mut control: Gd<T>) -> Gd<T> {
    control.upcast_mut::<Control>().set_h_size_flags(SizeFlags::EXPAND_FILL);
    control
}

/// Takes all the spare room.
pub(super) fn large<T: Inherits<Control>>(mut control: Gd<T>) -> Gd<T> {
    control.upcast_mut::<Control>().set_v_size_flags(SizeFlags::EXPAND_FILL);
    wide(control)
}

/// Screen readers go by the name, and a tab shows it.
pub(super) fn named<T: Inherits<Control>>(name: &str, help: &str, mut widget: Gd<T>) -> Gd<T> {
    let control = widget.upcast_mut::<Control>();
    control.set_name(name);
    control.set_accessibility_name(name);
    control.set_tooltip_text(help);
    widget
}

pub(super) fn label(text: &str) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_text(text);
    label
}

pub(super) fn button(text: &str, help: &str) -> Gd<Button> {
    let mut button = named(text.trim_end_matches('…'), help, Button::new_alloc());
    button.set_text(text);
    button
}

pub(super) fn icon_button(name: &str, icon: &'static str) -> Gd<Button> {
    let button = named(name, name, Button::new_alloc());
    show_icon(&button, "icon", icon);
    button
}

/// Sets `property` to one of the editor's icons, now and whenever the theme changes.
fn show_icon(control: &Gd<impl Inherits<Control>>, property: &'static str, icon: &str) {
    let mut control = control.clone().upcast::<Control>();
    let is_followed = control.has_meta("editor_icon");
    control.set_meta("editor_icon", &icon.to_variant());
    let mut shown = control.clone();
    let refresh = handler("refresh_icon", &control, move |_| {
        let icon = shown.get_meta("editor_icon").to_string();
        let texture =
            EditorInterface::singleton().get_editor_theme().and_then(|theme| theme.get_icon(&icon, "EditorIcons"));
        shown.set(property, &texture.to_variant());
    });
    refresh.call(&[]);
    if !is_followed {
        control.connect("theme_changed", &refresh);
    }
}

pub(super) fn text_field(name: &str, placeholder: &str, help: &str) -> Gd<LineEdit> {
    let mut field = wide(named(name, help, LineEdit::new_alloc()));
    field.set_placeholder(placeholder);
    field
}

pub(super) fn number_field(name: &str, help: &str, max: f64, step: f64) -> Gd<SpinBox> {
    let mut field = wide(named(name, help, SpinBox::new_alloc()));
    field.set_max(max);
    field.set_step(step);
    field
}

pub(super) fn choice(name: &str, help: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> Gd<OptionButton> {
    let mut choice = wide(named(name, help, OptionButton::new_alloc()));
    choice.set_fit_to_longest_item(false);
    items.into_iter().for_each(|item| choice.add_item(item.as_ref()));
    choice
}
