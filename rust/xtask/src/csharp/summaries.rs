//! Doc comments for the wrappers. Godot's description of an extension leaves them out, so they come from its source.

use std::collections::HashMap;
use std::fs;

use anyhow::{Context, Result};

use crate::{files, paths};

/// The first paragraph about a class and about each of its members, by name.
pub(super) struct Summaries(HashMap<String, String>);

impl Summaries {
    pub(super) fn of(class: &str) -> Result<Self> {
        let source = source_of(class)?;
        let (mut summaries, mut comment) = (HashMap::new(), Vec::new());
        for line in source.lines().map(str::trim).filter(|line| !line.starts_with("#[")) {
            if let Some(text) = line.strip_prefix("///") {
                comment.push(text.trim());
            } else if !comment.is_empty() {
                let paragraph: Vec<_> = comment.drain(..).take_while(|text| !text.is_empty()).collect();
                summaries.entry(declared_name(line).to_owned()).or_insert(paragraph.join("\n"));
            }
        }
        Ok(Self(summaries))
    }

    pub(super) fn get(&self, name: &str) -> Result<&str> {
        self.0.get(name).map(String::as_str).with_context(|| format!("{name} needs a doc comment"))
    }
}

pub(super) fn source_of(class: &str) -> Result<String> {
    let sources = files::below(&paths::repo().join("rust/extension/src"))?;
    let sources: Vec<String> = sources.iter().map(fs::read_to_string).collect::<Result<_, _>>()?;
    let source = sources.into_iter().find(|source| source.contains(&format!("struct {class} {{")));
    source.with_context(|| format!("no source file defines {class}"))
}

fn declared_name(line: &str) -> &str {
    let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.find(|word| !["", "pub", "crate", "super", "fn", "struct"].contains(word)).unwrap_or_default()
}
