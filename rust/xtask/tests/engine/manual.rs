//! The manual's GDScript examples, run as they are printed.

use std::fs;

use anyhow::Result;
use xtask::{Project, paths};

/// The text of each block in `language`, and the line on which it starts.
pub(crate) fn examples(page: &str, language: &str) -> Vec<(usize, String)> {
    let mut lines = page.lines().zip(1..);
    let mut found = Vec::new();
    while let Some((_, number)) = lines.find(|(line, _)| line.strip_prefix("```") == Some(language)) {
        let block = lines.by_ref().take_while(|(line, _)| *line != "```");
        found.push((number, block.map(|(line, _)| format!("{line}\n")).collect()));
    }
    found
}

/// An example that starts with `extends` or `@tool` is a whole script. Any other is the body of a character's method.
fn script(example: &str) -> String {
    if example.starts_with("extends") || example.starts_with("@tool") {
        return example.into();
    }
    let body: String = example.lines().map(|line| format!("\t{line}\n")).collect();
    format!("@tool\nextends Node3D\nfunc example() -> void:\n{body}")
}

#[test]
fn the_examples_run() -> Result<()> {
    let mut project = Project::new()?;
    project.copy("fixtures/clips", "animations")?;
    project.copy("fixtures/clips/mixamo/Walk.fbx", "animations/Walk.fbx")?;
    project.copy("fixtures/clips/mixamo/Walk.fbx", ".mods/Walk.fbx")?;
    let pages = fs::read_dir(paths::repo().join("docs"))?.map(|entry| Ok(entry?.path()));
    for path in pages.chain([Ok(paths::repo().join("README.md"))]).collect::<Result<Vec<_>>>()? {
        let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")) else { continue };
        let page = fs::read_to_string(&path)?;
        for (line, example) in examples(&page, "gdscript") {
            project.write(format!("examples/{name}-{line}.gd"), script(&example))?;
        }
        for (line, dance) in examples(&page, "json").iter().filter(|(_, json)| json.contains("\"bpm\"")) {
            project.write(format!("dances/{name}-{line}.json"), dance)?;
        }
    }
    project.import()?;
    project.run_tests("tests/runtime/manual_test.gd").map(drop)
}
