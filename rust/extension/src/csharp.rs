//! Godot shows C# an extension's node as its nearest built-in class. With our script on it, `GetNode<T>` and `[Export]`
//! see the right one.

use godot::classes::notify::NodeNotification;
use godot::classes::{ClassDb, Engine, FileAccess, Script};
use godot::obj::{BaseMut, WithBaseField};
use godot::prelude::*;

/// Godot's editor ignores it, since the .NET one fails to export any `.cs` file of a project that has no solution.
const FOLDER: &str = "res://addons/understudy/csharp";
/// `Native.cs` sets it on a node that it has made for a C# node of its own.
const IS_WRAPPED: &str = "_understudy_is_wrapped";

/// The scripts that an export of a C# game needs.
#[cfg(feature = "editor")]
pub(crate) fn scripts() -> [String; 5] {
    ["BlockFigure", "ClipCatalog", "DancePlayer", "FootPlacement", "Locomotion"].map(script_of)
}

fn script_of(class: &str) -> String {
    format!("{FOLDER}/{class}.cs")
}

/// Whether a scene has just set a node's own script, if it has one, and has yet to hand the node to any other.
pub(crate) fn is_time_to_attach(what: NodeNotification) -> bool {
    matches!(what, NodeNotification::PARENTED | NodeNotification::SCENE_INSTANTIATED)
}

/// Does nothing in the editor, in a game without C#, or to a node that has a script.
pub(crate) fn attach_script<T: WithBaseField<Base: Inherits<Node>>>(base: BaseMut<T>) {
    let mut node: Gd<Node> = base.clone().upcast();
    let is_dotnet_game = ClassDb::singleton().class_exists("CSharpScript") && !Engine::singleton().is_editor_hint();
    if !is_dotnet_game || node.get_script().is_some() || node.has_meta(IS_WRAPPED) {
        return;
    }
    let path = script_of(&node.get_class().to_string());
    let script = FileAccess::file_exists(&path).then(|| try_load::<Script>(&path).ok()).flatten();
    // One that is not compiled into the game has no base type.
    if let Some(script) = script.filter(|script| !script.get_instance_base_type().is_empty()) {
        node.set_script(&script);
    }
}
