//! Which file has a clip, among files that are only a table.

use std::cell::RefCell;

use understudy_catalog::{Clash, FileFacts, Files, Miss, PackFile, Packs, Places};

/// Each file's path and clips. An FBX counts as imported.
struct Table {
    files: &'static [(&'static str, &'static [&'static str])],
    opened: RefCell<Vec<String>>,
    clashes: RefCell<Vec<(String, Clash)>>,
}

impl Files for Table {
    fn list(&self, path: &str) -> Option<Vec<String>> {
        let below = self.files.iter().map(|file| file.0.to_owned()).filter(|it| it.starts_with(&format!("{path}/")));
        Some(below.collect()).filter(|below: &Vec<String>| !below.is_empty())
    }

    fn facts(&self, path: &str, is_trusted: bool) -> Option<FileFacts> {
        let (stem, ending) = path.rsplit('/').next()?.rsplit_once('.')?;
        let is_imported = ending == "fbx";
        let facts = FileFacts { stem: stem.into(), version: 0, is_imported, is_ready_made: !is_imported };
        (is_trusted || !path.starts_with("mods/")).then_some(facts)
    }

    fn clips(&self, file: &PackFile) -> Option<Vec<String>> {
        self.opened.borrow_mut().push(file.path.clone());
        Some(self.files.iter().find(|it| it.0 == file.path)?.1.iter().map(|&clip| clip.into()).collect())
    }

    fn report(&self, file: &str, clash: Clash) {
        self.clashes.borrow_mut().push((file.into(), clash));
    }
}

fn game(named: &[(&str, &str)]) -> (Packs, Table) {
    let table = Table {
        files: &[
            ("clips/Loose.fbx", &["Loose"]),
            ("clips/any/UAL.glb", &["Dance", "Walk_RM"]),
            ("clips/mixamo/Broken (1).fbx", &[]),
            ("clips/mixamo/Run RM.fbx", &["Run_RM"]),
            ("clips/mixamo/Walk.fbx", &["Walk"]),
            ("mods/Mod.tres", &["Bow"]),
            ("other/Walks.glb", &["Walk", "Limp"]),
        ],
        opened: RefCell::default(),
        clashes: RefCell::default(),
    };
    let named = named.iter().map(|&(name, path)| (name.into(), path.into())).collect();
    let places = Places { named, folders: vec!["clips".into(), "mods".into()], ..Places::default() };
    (Packs::discover(places, &table), table)
}

#[test]
fn an_import_goes_by_its_folder_and_any_other_file_by_its_name() {
    let (packs, files) = game(&[]);
    assert_eq!(packs.references("", false, &files), ["Loose/Loose", "UAL/Dance", "mixamo/Run_RM", "mixamo/Walk"]);
    assert_eq!(packs.references("UAL", true, &files), ["UAL/Dance", "UAL/Walk_RM"]);
    assert!(files.clashes.take().is_empty());
}

#[test]
fn a_lookup_asks_only_the_files_of_its_pack_and_only_once() {
    let (packs, files) = game(&[]);
    let found = ["UAL/Dance_Loop", "UAL/Dance (once)"].map(|it| packs.find(it, &files).map(|it| (it.clip, it.is_once)));
    assert_eq!(found, [Some(("Dance", false)), Some(("Dance", true))]);
    assert_eq!(files.opened.take(), ["clips/any/UAL.glb"]);
}

#[test]
fn a_named_pack_is_trusted_and_wins_a_clash() {
    let (packs, files) = game(&[("mixamo", "other/Walks.glb"), ("mod", "mods")]);
    assert_eq!(packs.find("mixamo/Walk", &files).unwrap().file.path, "other/Walks.glb");
    assert!(packs.find("mod/Bow", &files).is_some());
    let first = || "other/Walks.glb".to_owned();
    let clashes = [
        ("clips/mixamo".into(), Clash::Packs { pack: "mixamo".into(), first: first() }),
        ("clips/mixamo/Walk.fbx".into(), Clash::Clips { reference: "mixamo/Walk".into(), first: first() }),
    ];
    assert_eq!(files.clashes.take(), clashes);
}

#[test]
fn naming_a_pack_as_it_is_called_already_is_no_clash() {
    let (packs, files) = game(&[("mixamo", "clips/mixamo"), ("UAL", "clips/any/UAL.glb")]);
    assert_eq!(packs.references("", false, &files).len(), 4);
    assert!(files.clashes.take().is_empty());
}

#[test]
fn a_miss_has_its_cause() {
    let (packs, files) = game(&[]);
    let miss = |reference| packs.resolve(reference, false, &files).unwrap_err();
    assert!(matches!(miss("UAL/Walk_RM"), Miss::RootMotionVariant { .. }));
    assert!(matches!(miss("mixamo/Broken_1"), Miss::FailedImport { file, .. } if file.ends_with("Broken (1).fbx")));
    assert!(matches!(miss("mixamo/Wlak"), Miss::Unknown { nearest, .. } if nearest.0[0] == "mixamo/Walk"));
    let nothing = Packs::discover(Places::default(), &files);
    assert!(matches!(nothing.resolve("a/b", false, &files), Err(Miss::NoClips { .. })));
}
