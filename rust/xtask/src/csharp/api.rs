//! The extension's classes, as Godot describes them.

use std::env::consts::OS;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::Project;
use crate::paths::ADDON;

#[derive(Deserialize)]
struct Api {
    classes: Vec<Class>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Class {
    pub name: String,
    pub inherits: String,
    api_type: String,
    pub properties: Vec<Value>,
    pub methods: Vec<Function>,
    pub signals: Vec<Function>,
}

impl Class {
    pub(super) fn is_node(&self) -> bool {
        self.inherits.starts_with("Node") || self.inherits == "SkeletonModifier3D"
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Function {
    pub name: String,
    pub arguments: Vec<Value>,
    pub return_value: Option<Value>,
}

/// A property, an argument or a result.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Value {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub default_value: Option<String>,
    getter: String,
    setter: String,
}

/// The classes of the "editor" or the "game" library, without private methods and the accessors of properties.
pub(super) fn classes(library: &str) -> Result<Vec<Class>> {
    let mut project = Project::new()?;
    let manifest = format!("{ADDON}/understudy.gdextension");
    let flavour = |flavour| format!("understudy.{OS}.{flavour}");
    project.write(&manifest, project.read(&manifest)?.replace(&flavour("editor"), &flavour(library)))?;

    let mut classes = serde_json::from_str::<Api>(&project.dump_api()?)?.classes;
    classes.retain(|class| class.api_type.ends_with("extension"));
    ensure!(!classes.is_empty(), "the {library} library registered no classes");
    for Class { methods, properties, .. } in &mut classes {
        let is_accessor = |name: &str| properties.iter().any(|value| value.getter == name || value.setter == name);
        methods.retain(|method| !method.name.starts_with('_') && !is_accessor(&method.name));
    }
    Ok(classes)
}
