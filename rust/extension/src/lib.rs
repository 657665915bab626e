//! The Godot classes of Understudy. They convert and wire; what needs no engine is in the other crates.

// The bindings make each property's accessors `pub`.
#![allow(unreachable_pub)]
// The game's library leaves out the editor, and with it the only callers of some shared code.
#![cfg_attr(not(feature = "editor"), allow(dead_code))]

mod block_figure;
mod catalog;
mod composite;
mod csharp;
mod dance;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod locomotion;
mod mixer;
mod problem;
mod settings;
mod trimmed_engine;

use godot::prelude::*;
use godot::sys;

struct Understudy;

/// The entry point that the manifest names.
///
/// # Safety
/// Only Godot may call it.
#[unsafe(no_mangle)]
unsafe extern "C" fn gdext_rust_init(
    get_proc_address: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: these are Godot's own arguments, and the lookup that replaces one gives functions of the same types.
    unsafe { understudy_start_bindings(trimmed_engine::forgiving(get_proc_address), library, initialization) }
}

// SAFETY: only [`gdext_rust_init`] calls this, and no engine object is used outside the engine's lifetime.
#[gdextension(entry_symbol = understudy_start_bindings)]
unsafe impl ExtensionLibrary for Understudy {
    fn on_stage_init(stage: InitStage) {
        match stage {
            #[cfg(feature = "editor")]
            InitStage::Editor => editor::register_option_help(),
            #[cfg(not(feature = "editor"))]
            InitStage::Core => silence_docs_warning(),
            _ => {}
        }
    }

    /// First as the main loop ends, and again once its nodes, which may still call a catalog, are gone.
    fn on_stage_deinit(_stage: InitStage) {
        catalog::registry::shut_down();
    }
}

/// Both libraries share one build of the bindings, which has the editor's help turned on. A game never registers that
/// help, but the bindings warn of it at each start unless this variable tells them not to.
#[cfg(not(feature = "editor"))]
fn silence_docs_warning() {
    const VARIABLE: &str = "GDRUST_SUPPRESSED_WARNINGS";
    let others = std::env::var(VARIABLE).unwrap_or_default();
    // SAFETY: at the first stage of start-up, the engine runs no thread that reads the environment.
    unsafe { std::env::set_var(VARIABLE, format!("RegisterDocsInExport,{others}")) }
}
