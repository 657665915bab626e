//! A side module for Godot's web export, without threads.

use std::process::Command;

use anyhow::Result;

use super::toolchain::{Toolchain, set_rust_flags};
use crate::provision::conda_prefix;

pub(super) const TRIPLE: &str = "wasm32-unknown-emscripten";

/// Those of the bindings' manual. Godot's main module has neither kind of exception, so a panic ends the game.
const RUST_FLAGS: [&str; 5] = [
    "-Clink-arg=-sSIDE_MODULE=2",
    "-Cllvm-args=-enable-emscripten-cxx-exceptions=0",
    "-Zemscripten-wasm-eh=false",
    "-Zdefault-visibility=hidden",
    "-Zlink-native-libraries=no",
];

pub(super) fn cargo(toolchain: &Toolchain) -> Result<Command> {
    // Godot 4.6 is built with Emscripten 4.0.
    let emscripten = conda_prefix("emscripten", &["emscripten=4.0.9"])?.join("bin");
    let mut cargo = toolchain.build(TRIPLE, Some(&emscripten))?;
    cargo.env("CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_LINKER", emscripten.join("emcc"));
    cargo.env("CC_wasm32_unknown_emscripten", emscripten.join("emcc"));
    cargo.env("AR_wasm32_unknown_emscripten", emscripten.join("emar"));
    cargo.env("CFLAGS_wasm32_unknown_emscripten", "-fPIC -fvisibility=hidden");
    set_rust_flags(&mut cargo, &RUST_FLAGS);
    Ok(cargo)
}
