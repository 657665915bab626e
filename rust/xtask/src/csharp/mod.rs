//! The C# wrappers, generated from what the game's library registers with Godot.

mod api;
mod summaries;
mod wrapper;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use self::summaries::Summaries;
use crate::paths::{self, ADDON};
use crate::tasks::{self, Libraries};

/// Where the wrappers are.
pub fn folder() -> PathBuf {
    paths::repo().join(ADDON).join("csharp")
}

/// Each wrapper's file name and text, as they should be for the library that is built.
pub fn generate() -> Result<BTreeMap<String, String>> {
    let mut classes = api::classes("game")?;
    // A game has no use for it. It is only public so that a scene which holds one can be loaded.
    classes.retain(|class| class.name != "ClipLibrary");
    let file = |class: &api::Class| {
        Ok((format!("{}.g.cs", class.name), wrapper::write(class, &classes, &Summaries::of(&class.name)?)?))
    };
    classes.iter().map(file).collect()
}

/// The source of each class that the editor's library registers, which is where the editor's help comes from.
/// Fails if a class or a member has none.
pub fn editor_help() -> Result<BTreeMap<String, String>> {
    let help = |class: api::Class| {
        let summaries = Summaries::of(&class.name)?;
        let functions = class.methods.iter().chain(&class.signals).map(|function| &function.name);
        for name in functions.chain(class.properties.iter().map(|value| &value.name)).chain([&class.name]) {
            summaries.get(name)?;
        }
        Ok((class.name.clone(), summaries::source_of(&class.name)?))
    };
    api::classes("editor")?.into_iter().map(help).collect()
}

/// The wrappers as they are on disk.
pub fn generated() -> Result<BTreeMap<String, String>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder())? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".g.cs") {
            found.insert(name.clone(), fs::read_to_string(folder().join(name))?.replace("\r\n", "\n"));
        }
    }
    Ok(found)
}

/// Builds the extension, and writes the wrappers again.
pub fn update() -> Result<()> {
    tasks::build(Libraries::EditorAndGame)?;
    let wrappers = generate()?;
    generated()?.keys().try_for_each(|name| fs::remove_file(folder().join(name)))?;
    Ok(wrappers.iter().try_for_each(|(name, text)| fs::write(folder().join(name), text))?)
}
