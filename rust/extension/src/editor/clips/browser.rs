//! The packs and their clips, with a search.

use godot::classes::{Button, LineEdit, Tree, TreeItem, VBoxContainer};
use godot::prelude::*;

use crate::editor::ui::{self, button, column, large, named, nodes, row, wide};

const FAILED: &str = "Not imported";
/// Pixels of the list's width that go to its margins, its arrows and its scroll bar.
const INDENT: f32 = 68.0;

/// A clip, or a file that gave none.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Entry {
    /// Empty for a file that gave no clips.
    pub reference: String,
    pub file: String,
}

impl Entry {
    /// The pack and the clip; or what stands in for them in the list.
    pub(super) fn names(&self) -> (&str, &str) {
        self.reference.rsplit_once('/').unwrap_or((FAILED, self.file.rsplit('/').next().unwrap_or_default()))
    }
}

pub(super) struct Browser {
    pub root: Gd<VBoxContainer>,
    pub search: Gd<LineEdit>,
    pub tree: Gd<Tree>,
    pub copy: Gd<Button>,
    pub export: Gd<Button>,
    pub save_emote: Gd<Button>,
    pub entries: Vec<Entry>,
}

impl Browser {
    pub(super) fn new() -> Self {
        let mut search = ui::text_field("Search", "Search clips", "Keeps the clips that have every word");
        search.set_clear_button_enabled(true);
        let mut tree = large(named("Packs", "", Tree::new_alloc()));
        tree.set_hide_root(true);
        let copy = wide(button("Copy", "Copies the clip's reference, as the catalog takes it"));
        let export = wide(button("Export Pack…", "Writes all the clips of this pack as one GLB"));
        let save_emote = wide(button("As Emote…", "Writes this clip as an Emotecraft emote"));
        let root = column(nodes![search, tree, row(nodes![copy, export, save_emote])]);
        Self { root, search, tree, copy, export, save_emote, entries: Vec::new() }
    }

    /// Lists the entries that match the search. `chosen` stays selected.
    pub(super) fn fill(&mut self, chosen: &Entry) {
        let search = self.search.get_text().to_string().to_lowercase();
        let matches = |(_, entry): &(usize, &Entry)| {
            let text = <[&str; 2]>::from(entry.names()).join("/").to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        self.tree.clear();
        let Some(mut top) = self.tree.create_item() else { return };
        let listed: Vec<(usize, &Entry)> = self.entries.iter().enumerate().filter(matches).collect();
        for pack in listed.chunk_by(|one, other| one.1.names().0 == other.1.names().0) {
            let Some(mut heading) = add(&mut top, &format!("{} ({})", pack[0].1.names().0, pack.len())) else {
                continue;
            };
            heading.set_selectable(0, false);
            for &(index, entry) in pack {
                let Some(mut item) = add(&mut heading, entry.names().1) else { continue };
                item.set_metadata(0, &(index as i64).to_variant());
                item.set_tooltip_text(0, &format!("{}\n{}", entry.names().1, entry.file));
                if entry == chosen {
                    item.select(0);
                }
            }
        }
        self.fit_names();
    }

    /// A name that is too long loses its start, since it is at their ends that a pack's names differ.
    pub(super) fn fit_names(&self) {
        let Some((top, font)) = self.tree.get_root().zip(self.tree.get_theme_font("font")) else { return };
        let (size, room) = (self.tree.get_theme_font_size("font_size"), self.tree.get_size().x - ui::scaled(INDENT));
        let fits = |text: &String| font.get_string_size_ex(text).font_size(size).done().x <= room;
        for mut item in top.get_children().iter_shared().flat_map(|pack| Vec::from(&pack.get_children())) {
            let Some(name) = self.entry_of(&item).map(|entry| entry.names().1) else { continue };
            let shorter = name.char_indices().skip(1).map(|(start, _)| format!("…{}", &name[start..]));
            item.set_text(0, &std::iter::once(name.into()).chain(shorter).find(fits).unwrap_or(name.into()));
        }
    }

    pub(super) fn selected(&self) -> Option<&Entry> {
        self.entry_of(&self.tree.get_selected()?)
    }

    fn entry_of(&self, item: &Gd<TreeItem>) -> Option<&Entry> {
        self.entries.get(item.get_metadata(0).try_to::<u32>().ok()? as usize)
    }

    pub(super) fn enable_buttons(&mut self, has_clip: bool) {
        [&mut self.copy, &mut self.export, &mut self.save_emote].into_iter().for_each(|it| it.set_disabled(!has_clip));
    }
}

fn add(parent: &mut Gd<TreeItem>, text: &str) -> Option<Gd<TreeItem>> {
    let mut item = parent.create_child()?;
    item.set_text(0, text);
    Some(item)
}
