//! What the importer found in a file: a summary, and the bone map to correct.

use godot::classes::text_server::AutowrapMode;
use godot::classes::tree_item::TreeCellMode;
use godot::classes::{Button, RichTextLabel, Tree, VBoxContainer};
use godot::prelude::*;
use understudy_formats::Report;
use understudy_motion::{Evidence, Role};

use super::inspection::Inspection;
use crate::editor::ui::{self, button, column, large, named, nodes, row, wide};

const BONE: i32 = 1;

pub(super) struct Summary {
    pub root: Gd<RichTextLabel>,
}

impl Summary {
    pub(super) fn new() -> Self {
        let mut root = named("Report", "", RichTextLabel::new_alloc());
        root.set_selection_enabled(true);
        root.set_autowrap_mode(AutowrapMode::WORD_SMART);
        Self { root }
    }

    /// Headings and their texts. Neither is markup.
    pub(super) fn show(&mut self, rows: &[(&str, String)]) {
        self.root.clear();
        for (heading, text) in rows {
            self.root.push_bold();
            self.root.add_text(&format!("{heading}:  "));
            self.root.pop();
            self.root.add_text(&format!("{text}\n"));
        }
    }
}

/// The rows for one clip of a report.
pub(super) fn rows(report: &Report, clip: &str) -> Vec<(&'static str, String)> {
    let rest = &report.rest_pose;
    let mut rows = vec![
        ("Format", report.format.clone()),
        ("Family", report.family.clone()),
        ("Rest pose", format!("from {}, with the arms {}° down", rest.from, rest.arm_droop_degrees)),
    ];
    if let Some(measured) = report.clips.iter().find(|measured| measured.name == clip) {
        rows.push(("Limb error", format!("{:.1}° on average", measured.limb_error_degrees)));
        rows.push(("Foot slide", format!("{:.1} cm at most", 100.0 * measured.foot_slide_metres)));
        rows.push(("Worst depth", measured.depths()));
        let face = &measured.face_left_out;
        rows.extend((!face.is_empty()).then(|| ("No place for", face.join(", "))));
    }
    rows.extend(report.dropped_takes.iter().map(|take| ("Dropped", format!("\"{}\", as {}", take.name, take.reason))));
    rows.extend(report.warnings.iter().map(|warning| ("Warning", format!("{warning}."))));
    rows
}

pub(super) struct RoleTable {
    pub root: Gd<VBoxContainer>,
    pub tree: Gd<Tree>,
    pub apply_to_folder: Gd<Button>,
    pub clear: Gd<Button>,
    bones: Vec<String>,
}

impl RoleTable {
    pub(super) fn new() -> Self {
        let mut tree = large(named("Role table", "", Tree::new_alloc()));
        tree.set_columns(3);
        (0..).zip(["Role", "Bone", "Found by"]).for_each(|(column, title)| tree.set_column_title(column, title));
        (0..3).for_each(|column| tree.set_column_clip_content(column, true));
        tree.set_column_titles_visible(true);
        tree.set_hide_root(true);
        tree.set_hide_folding(true);
        let help = "Makes these corrections in each file of the folder that has those bones";
        let apply_to_folder = wide(button("Apply to Folder", help));
        let clear = wide(button("Clear Corrections", "Lets this file's roles be found again"));
        let mut root = named("Roles", "", column(nodes![tree, row(nodes![apply_to_folder, clear])]));
        root.set_custom_minimum_size(Vector2::new(ui::scaled(340.0), 0.0));
        Self { root, tree, apply_to_folder, clear, bones: Vec::new() }
    }

    pub(super) fn show(&mut self, inspection: Option<&Inspection>, has_corrections: bool) {
        [&mut self.apply_to_folder, &mut self.clear].into_iter().for_each(|it| it.set_disabled(!has_corrections));
        self.tree.clear();
        let Some((inspection, mut top)) = inspection.zip(self.tree.create_item()) else { return };
        self.bones = inspection.bones.clone();
        // The engine parts the choices at commas, and reads what follows a colon as a number.
        let shown = self.bones.iter().map(|bone| bone.replace(',', "‚").replace(':', "∶"));
        let choices = std::iter::once("(none)".into()).chain(shown).collect::<Vec<String>>().join(",");
        let humanoid = inspection.findings.as_ref().ok().map(|findings| findings.performer.rig.humanoid());
        for role in Role::all() {
            let chosen = || self.bones.iter().position(|bone| inspection.chosen_roles().get(&role) == Some(bone));
            let bone = humanoid.map_or_else(chosen, |humanoid| humanoid.get(role));
            let evidence = humanoid.map_or(bone.and(Some(Evidence::Chosen)), |humanoid| humanoid.evidence(role));
            let Some(mut item) = top.create_child() else { continue };
            item.set_text(0, &role.to_string());
            item.set_cell_mode(BONE, TreeCellMode::RANGE);
            item.set_text(BONE, &choices);
            item.set_range(BONE, bone.map_or(0.0, |bone| bone as f64 + 1.0));
            item.set_editable(BONE, true);
            item.set_text(2, &evidence.map_or(String::new(), |it| format!("{:.1}, {it}", it.confidence())));
            if evidence.map_or(role.is_required(), |evidence| evidence <= Evidence::Shape) {
                let colour = self.tree.get_theme_color_ex("warning_color").theme_type("Editor").done();
                [0, 2].into_iter().for_each(|column| item.set_custom_color(column, colour));
            }
        }
    }

    /// The role that the user has just changed, and its bone or an empty name.
    pub(super) fn edited(&self) -> Option<(String, String)> {
        let item = self.tree.get_edited()?;
        let bone = (item.get_range(BONE) as usize).checked_sub(1).and_then(|bone| self.bones.get(bone));
        Some((item.get_text(0).to_string(), bone.cloned().unwrap_or_default()))
    }
}
