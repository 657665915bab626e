//! The licences of the crates that are built into the libraries and the command.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use crate::process::{self, cargo};

const PREFACE: &str = "Understudy holds these crates, unchanged. The source of each is at its address.\n";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    repository: Option<String>,
    /// None for our own.
    source: Option<String>,
    manifest_path: PathBuf,
}

pub(super) fn of_the_extension() -> Result<String> {
    of_package("understudy-extension")
}

pub(super) fn of_the_command() -> Result<String> {
    of_package("understudy")
}

/// A list of the crates, and then each licence text once, under the names of those that carry it.
fn of_package(name: &str) -> Result<String> {
    let tree = "tree --locked --edges normal,no-proc-macro --target all --prefix none --package";
    let tree = process::read(cargo(tree).arg(name))?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let Metadata { mut packages } =
        serde_json::from_str(&process::read(&mut cargo("metadata --locked --format-version 1"))?)?;
    packages.retain(|it| it.source.is_some() && linked.contains(&vec![it.name.as_str(), &format!("v{}", it.version)]));

    let (mut notices, mut texts) = (PREFACE.to_owned(), BTreeMap::<String, BTreeSet<&str>>::new());
    for package in &packages {
        let [license, address] =
            [&package.license, &package.repository].map(|it| it.as_deref().unwrap_or("not stated"));
        notices += &format!("\n{} {}: {license}, {address}", package.name, package.version);
        for file in licence_files(package)? {
            texts.entry(fs::read_to_string(file)?.trim().replace('\r', "")).or_default().insert(&package.name);
        }
    }
    for (text, names) in texts {
        notices += &format!("\n\n======== {}\n\n{text}", Vec::from_iter(names).join(", "));
    }
    Ok(notices + "\n")
}

fn licence_files(package: &Package) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(package.manifest_path.with_file_name(""))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let is_licence = ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| name.starts_with(start));
        found.extend((is_licence && entry.path().is_file()).then(|| entry.path()));
    }
    Ok(found)
}
