//! Asking for a path, and for a confirmation.

use godot::classes::file_dialog::{Access, FileMode};
use godot::classes::{ConfirmationDialog, EditorFileDialog, EditorInterface};
use godot::prelude::*;

use super::{Owner, on, scaled};

/// For saving. A bare name gets the first ending. With two filters, Godot would start on "All Recognized", and refuse it.
pub(in crate::editor) const EMOTES: &str = "*.emote.json, *.animation.json ; Emotecraft emote, or Bedrock animation";

/// What a file dialog is for.
pub(in crate::editor) struct Ask<'a> {
    pub title: &'a str,
    pub mode: FileMode,
    pub access: Access,
    /// Such as `*.png ; Skin`, or nothing.
    pub filter: &'a str,
    pub suggestion: &'a str,
}

/// Opens a file dialog, which frees itself as it closes.
pub(in crate::editor) fn ask_for_path<T: Owner>(owner: &Gd<T>, ask: &Ask, then: impl Fn(&mut T, String) + 'static) {
    let mut dialog = EditorFileDialog::new_alloc();
    dialog.set_file_mode(ask.mode);
    dialog.set_access(ask.access);
    dialog.set_title(ask.title);
    dialog.set_filters(&ask.filter.lines().map(GString::from).collect());
    dialog.set_current_file(&GString::from(ask.suggestion).validate_filename());
    let (free, then) = (dialog.callable("queue_free"), std::rc::Rc::new(then));
    for (chosen, then) in [("dir_selected", then.clone()), ("file_selected", then)] {
        on(&dialog, chosen, owner, move |owner, path| then(owner, path.to_string()));
        dialog.connect(chosen, &free.unbind(1));
    }
    dialog.connect("canceled", &free);
    owner.clone().upcast::<Node>().add_child(&dialog);
    dialog.popup_file_dialog();
}

/// Shows a dialog once, and then frees it.
pub(in crate::editor) fn pop_up(owner: &Gd<impl Owner>, mut dialog: Gd<ConfirmationDialog>) {
    let free = dialog.callable("queue_free");
    for signal in ["confirmed", "canceled"] {
        dialog.connect(signal, &free);
    }
    owner.clone().upcast::<Node>().add_child(&dialog);
    dialog.popup_centered_ex().minsize(Vector2i::new(scaled(360.0) as i32, 0)).done();
}

/// Has the editor look for files that a dock has written. Importing pumps events, so it waits until docks are free.
pub(in crate::editor) fn rescan() {
    EditorInterface::singleton()
        .get_resource_filesystem()
        .iter_mut()
        .for_each(|files| _ = files.call_deferred("scan", &[]));
}
