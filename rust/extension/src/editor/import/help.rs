//! The options' help, which the Import dock shows as tooltips.

use godot::prelude::*;
use godot::sys;

use super::dock_options::{self, DockOption};
use super::importer::RetargetImporter;

/// Adds the options to the page that the bindings make of the importer's doc comment. Call it as the editor's classes
/// are registered: later, the editor reads its help on another thread.
pub(crate) fn register_option_help() {
    let opening = format!("<class name=\"{}\"", RetargetImporter::class_id());
    let Some(page) = godot::docs::__gather_xml_docs().find(|page| page.contains(&opening)) else { return };
    let members: String = dock_options::all().iter().map(member).collect();
    let page = page.replace("<members>", &format!("<members>{members}"));
    // SAFETY: the engine copies this many bytes of UTF-8, and we are on its main thread.
    unsafe { sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(page.as_ptr().cast(), page.len() as i64) }
}

/// The editor fills in the type and the default itself.
fn member(DockOption { name, help, .. }: &DockOption) -> String {
    let pieces = help.split('`').zip([false, true].into_iter().cycle());
    let marked_up = pieces.map(|(text, is_code)| if is_code { format!("[code]{text}[/code]") } else { text.into() });
    let help = GString::from(&marked_up.collect::<String>()).xml_escape();
    format!("<member name=\"{name}\" type=\"Variant\">{help}.</member>")
}
