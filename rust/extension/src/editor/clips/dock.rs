//! The Clips dock: what its widgets do.

use std::rc::Rc;

use godot::classes::file_dialog::{Access, FileMode};
use godot::classes::{Button, DisplayServer, EditorDock, HSplitContainer, IEditorDock, TabContainer};
use godot::prelude::*;

use super::browser::{Browser, Entry};
use super::clip_options::{Choice, ClipOptions};
use super::error::DockError;
use super::event_list::EventList;
use super::inspection::Inspection;
use super::preview::Preview;
use super::report::{self, RoleTable, Summary};
use super::setup::{self, Setup};
use super::{edits, output};
use crate::catalog;
use crate::editor::background::Background;
use crate::editor::import::{self, ImportSession, Job, TargetFiles};
use crate::editor::ui::{self, Ask, Status, ask_for_path, column, large, nodes, on};
use crate::settings;

const REMEMBERED_AS: &str = "clip";

#[derive(GodotClass)]
#[class(base = EditorDock, tool, no_init, internal)]
pub(in crate::editor) struct UnderstudyClipsDock {
    base: Base<EditorDock>,
    session: Rc<ImportSession>,
    setup: Setup,
    browser: Browser,
    preview: Preview,
    summary: Summary,
    roles: RoleTable,
    events: EventList,
    status: Status,
    chosen: Entry,
    /// Of the chosen clip's file, if we imported that.
    inspection: Option<Inspection>,
    /// One inspection runs at a time, and only the latest that was asked for waits.
    inspecting: Option<Background<Inspection>>,
    waiting: Option<Job>,
    /// Of the project's files, when the dock last looked. It does no work while it is hidden.
    generation: u64,
}

impl UnderstudyClipsDock {
    pub fn create(session: Rc<ImportSession>) -> Gd<Self> {
        let mut this = Gd::from_init_fn(|base| Self {
            base,
            session,
            setup: Setup::new(),
            browser: Browser::new(),
            preview: Preview::new(),
            summary: Summary::new(),
            roles: RoleTable::new(),
            events: EventList::new(),
            status: Status::new(),
            chosen: Entry::default(),
            inspection: None,
            inspecting: None,
            waiting: None,
            generation: 0,
        });
        ui::set_up_dock(this.upcast_mut(), "Clips", "AnimationLibrary");
        this.clone().bind_mut().lay_out();
        this.bind().connect(&this);
        this
    }

    fn lay_out(&mut self) {
        let tabs: Gd<TabContainer> = large(ui::filled(nodes![self.summary.root, self.roles.root, self.events.root]));
        let details: Gd<HSplitContainer> = large(ui::filled(nodes![self.preview.root, tabs]));
        let mut panes: Gd<HSplitContainer> = large(ui::filled(nodes![self.browser.root, details]));
        panes.set_custom_minimum_size(Vector2::new(0.0, ui::scaled(300.0)));
        let content = column(nodes![self.setup.root, panes, self.status.root]);
        self.base_mut().add_child(&content);
        let remembered = ui::recall(REMEMBERED_AS).map(|reference| reference.to_string());
        self.chosen.reference = remembered.unwrap_or_default();
    }

    fn connect(&self, this: &Gd<Self>) {
        let Self { setup, browser, roles, events, .. } = self;
        let click = |button: &Gd<Button>, act: fn(&mut Self)| on(button, "pressed", this, move |dock, _| act(dock));
        click(&setup.choose_rig, |dock| {
            dock.ask("Choose Your Character", FileMode::OPEN_FILE, ui::SCENES, "", |_, path| setup::set_rig(path));
        });
        click(&setup.choose_folder, |dock| {
            dock.ask("Choose a Clip Folder", FileMode::OPEN_DIR, "", "", |_, path| setup::add_folder(path));
        });
        click(&setup.create_folder, |dock| {
            setup::add_folder(settings::DEFAULT_FOLDER).unwrap_or_else(|cause| dock.status.error(cause));
        });
        click(&browser.copy, Self::copy_reference);
        click(&browser.export, Self::export_pack);
        click(&browser.save_emote, Self::save_emote);
        click(&roles.apply_to_folder, Self::apply_to_folder);
        click(&roles.clear, |dock| dock.edit("Clear Role Corrections", "roles", VarDictionary::clear));
        click(&events.add, Self::add_event);
        click(&events.remove, Self::remove_event);

        on(&browser.search, "text_changed", this, |dock, _| dock.browser.fill(&dock.chosen));
        on(&browser.tree, "resized", this, |dock, _| dock.browser.fit_names());
        on(&browser.tree, "item_selected", this, |dock, _| dock.choose());
        on(&browser.tree, "item_activated", this, |dock, _| dock.copy_reference());
        on(&roles.tree, "item_edited", this, |dock, _| dock.correct_role());
        on(&events.kind, "item_selected", this, |dock, _| dock.events.enable_fields());
        on(&events.list, "item_selected", this, |dock, _| {
            dock.events.selected().inspect(|(_, event)| dock.preview.transport.stop_at(event.time));
            dock.events.enable_fields();
        });
        let ClipOptions { looping, root_motion, .. } = &self.preview.options;
        on(&looping.button, "item_selected", this, |dock, _| {
            dock.set_option("Set the Loop", &dock.preview.options.looping)
        });
        on(&root_motion.button, "item_selected", this, |dock, _| {
            dock.set_option("Set the Root Motion", &dock.preview.options.root_motion)
        });
        on(&self.preview.segments, "edited", this, |dock, _| dock.save_segments());
        on(&self.preview.segments, "picked", this, |dock, index| dock.choose_segment(index.to::<u32>() as usize));
        on(&self.preview.split, "toggled", this, |dock, is_on| {
            let options =
                vdict! { "split" => if is_on.booleanize() { "auto" } else { "none" }, "segments" => &VarArray::new() };
            edits::set(&dock.session, "Split at Pauses", &dock.chosen.file, &options);
        });
        on(&self.preview.show_body, "toggled", this, |dock, _| dock.preview.posed_at = None);
        on(&self.preview.marks, "picked", this, |dock, at| dock.preview.transport.stop_at(at.to()));
    }

    fn ask(
        &self,
        title: &str,
        mode: FileMode,
        filter: &str,
        suggestion: &str,
        then: fn(&mut Self, &str) -> Result<(), DockError>,
    ) {
        let is_saving = mode == FileMode::SAVE_FILE;
        let access = if is_saving { Access::FILESYSTEM } else { Access::RESOURCES };
        ask_for_path(&self.to_gd(), &Ask { title, mode, access, filter, suggestion }, move |dock, path| {
            match then(dock, &path) {
                Ok(()) if is_saving => {
                    dock.status.success(&format!("Saved {path}."));
                    ui::rescan();
                }
                outcome => outcome.unwrap_or_else(|cause| dock.status.error(cause)),
            }
        });
    }

    /// Looks at the project again. The choice follows its file, if the clip is gone.
    fn refresh(&mut self) {
        let clips = catalog::editor::clips_and_files(&self.preview.catalog);
        let failures = self.session.failures().into_iter().map(|file| (String::new(), file));
        let entries: Vec<Entry> = failures.chain(clips).map(|(reference, file)| Entry { reference, file }).collect();
        let by_name = entries.iter().find(|it| !it.reference.is_empty() && it.reference == self.chosen.reference);
        let chosen = by_name.or_else(|| entries.iter().find(|it| it.file == self.chosen.file)).or(entries.first());
        let before = std::mem::replace(&mut self.chosen, chosen.cloned().unwrap_or_default());
        let was_empty = std::mem::replace(&mut self.browser.entries, entries).is_empty();
        self.browser.fill(&self.chosen);
        self.setup.refresh();
        self.show(was_empty || before != self.chosen);
    }

    fn choose(&mut self) {
        let Some(entry) = self.browser.selected().filter(|entry| **entry != self.chosen) else { return };
        self.chosen = entry.clone();
        ui::remember(REMEMBERED_AS, &self.chosen.reference.to_variant());
        self.show(true);
        self.preview.transport.stop_at(0.0);
        self.preview.transport.play();
    }

    fn show(&mut self, is_new_choice: bool) {
        let Entry { reference, file } = &self.chosen;
        if is_new_choice {
            self.status.hint(&match (file.is_empty(), reference.is_empty()) {
                (true, _) => format!("Drop motion files into {}.", settings::folders().join(" or ")),
                (_, true) => "This file gave no clips. The report says why.".into(),
                _ => format!("catalog.play(\"{reference}\")"),
            });
        }
        self.browser.enable_buttons(!reference.is_empty());
        let job = import::options_of(file).map(|options| Job::new(file, &options, &self.session.targets)).transpose();
        let job = job.inspect_err(|cause| self.status.error(format!("{file}: {cause}"))).ok().flatten();
        let rig = job.as_ref().map_or_else(TargetFiles::of_project, |job| job.options.target.clone());
        self.preview.show(&rig, &self.session.targets, reference).unwrap_or_else(|cause| self.status.error(cause));
        self.preview.options.show(self.preview.clip(), import::options_of(file).as_ref());

        // A file's old inspection stays on show until the new one is there, so that the role table keeps its place.
        self.inspection.take_if(|inspection| job.as_ref().is_none_or(|job| job.file != inspection.job.file));
        let is_current =
            self.inspection.as_ref().zip(job.as_ref()).is_some_and(|(inspection, job)| inspection.job.is_same(job));
        self.waiting = job.filter(|_| !is_current);
        if is_current || self.inspection.is_none() {
            self.show_inspection();
        }
        if self.waiting.is_some() {
            self.summary.show(&[("File", self.chosen.file.clone()), ("Report", "Reading…".into())]);
        }
    }

    fn show_inspection(&mut self) {
        let (inspection, file, clip) = (self.inspection.as_ref(), &self.chosen.file, self.chosen.names().1);
        let findings = match inspection.map(|inspection| &inspection.findings) {
            Some(Ok(findings)) => report::rows(&findings.report, clip),
            Some(Err(cause)) => vec![("Error", format!("{cause}."))],
            None if import::options_of(file).is_some() => Vec::new(),
            None => vec![("Ready-made", "Godot imported this file, so the Import dock has its options.".into())],
        };
        let rows = [vec![("File", file.clone())], findings].concat();
        self.summary.show(if file.is_empty() { &[] } else { &rows });
        self.roles.show(inspection, !edits::option::<VarDictionary>(file, "roles").is_empty());
        self.events.show(inspection.filter(|it| it.findings.is_ok()).map(|it| it.job.options.events.as_slice()), clip);
        self.preview.mark(inspection, clip);
    }

    fn poll_inspection(&mut self) {
        if let Some(outcome) = self.inspecting.as_mut().and_then(Background::poll) {
            self.inspecting = None;
            match outcome {
                Ok(inspection)
                    if self.waiting.is_none()
                        && inspection.job.file == crate::engine::files::on_disk(&self.chosen.file) =>
                {
                    self.inspection = Some(inspection);
                    self.show_inspection();
                }
                Ok(_) => {}
                Err(bug) => self.status.error(bug),
            }
        }
        if let Some(job) = self.waiting.take_if(|_| self.inspecting.is_none()) {
            self.inspecting = Some(Background::spawn(|_| Inspection::new(job)));
        }
    }

    fn copy_reference(&mut self) {
        if !self.chosen.reference.is_empty() {
            DisplayServer::singleton().clipboard_set(&self.chosen.reference);
            self.status.success(&format!("Copied {}.", self.chosen.reference));
        }
    }

    fn export_pack(&mut self) {
        let suggestion = format!("{}.glb", self.chosen.names().0);
        self.ask("Export the Pack", FileMode::SAVE_FILE, "*.glb ; Binary glTF", &suggestion, |dock, path| {
            let pack = dock.browser.entries.iter().filter(|entry| entry.names().0 == dock.chosen.names().0);
            let references: Vec<&str> = pack.map(|entry| entry.reference.as_str()).collect();
            output::write_pack(&dock.preview.catalog, &references, dock.preview.girths(), path)
        });
    }

    fn save_emote(&mut self) {
        let suggestion = format!("{}.emote.json", self.chosen.names().1);
        self.ask("Save as an Emote", FileMode::SAVE_FILE, ui::EMOTES, &suggestion, |dock, path| {
            output::write_emote(&dock.preview.catalog, &dock.chosen.reference, path)
        });
    }

    fn edit<T: FromGodot + ToGodot + Default>(&self, action: &str, option: &str, change: impl Fn(&mut T)) {
        edits::edit(&self.session, action, std::slice::from_ref(&self.chosen.file), option, change);
    }

    fn set_option(&self, action: &str, choice: &Choice) {
        edits::set(&self.session, action, &self.chosen.file, &vdict! { choice.option => choice.value() });
    }

    /// Those that were found from the pauses become the user's own.
    fn save_segments(&self) {
        let segments: VarArray =
            self.preview.segments.bind().segments.iter().map(import::segments::to_variant).collect();
        edits::set(
            &self.session,
            "Edit Segments",
            &self.chosen.file,
            &vdict! { "segments" => &segments, "split" => "none" },
        );
    }

    fn choose_segment(&mut self, index: usize) {
        let origin = self.inspection.as_ref().and_then(|it| it.findings.as_ref().ok()?.origins.get(index));
        let is_its = |entry: &&Entry| {
            entry.file == self.chosen.file && origin.is_some_and(|origin| origin.clip == entry.names().1)
        };
        if let Some(entry) = self.browser.entries.iter().find(is_its).cloned() {
            self.browser.fill(&entry);
            self.choose();
        }
    }

    fn correct_role(&mut self) {
        let Some((role, bone)) = self.roles.edited() else { return };
        self.edit("Correct a Role", "roles", |roles| edits::correct(roles, &role.to_variant(), &bone.to_variant()));
        self.status.success(&format!("{role} is now {}.", if bone.is_empty() { "without a bone" } else { &bone }));
    }

    fn apply_to_folder(&mut self) {
        let corrections: VarDictionary = edits::option(&self.chosen.file, "roles");
        let bones = corrections.iter_shared().map(|(_, bone)| bone.to_string()).filter(|bone| !bone.is_empty());
        let (alike, unlike) = edits::neighbours_with(&self.chosen.file, &bones.collect::<Vec<_>>());
        if !alike.is_empty() {
            edits::edit(&self.session, "Correct a Folder's Roles", &alike, "roles", |roles| {
                corrections.iter_shared().for_each(|(role, bone)| edits::correct(roles, &role, &bone));
            });
        }
        self.status.success(&format!(
            "Other files corrected: {}. Left alone, for lack of those bones: {unlike}.",
            alike.len()
        ));
    }

    fn add_event(&mut self) {
        let mut event = match self.events.new_event(self.preview.transport.advance(0.0)) {
            Ok(event) => event,
            Err(cause) => return self.status.error(cause),
        };
        // An only clip keeps its events when it is renamed.
        if self.browser.entries.iter().filter(|entry| entry.file == self.chosen.file).count() > 1 {
            event.set("clip", self.chosen.names().1);
        }
        self.edit("Add an Event", "events", |events: &mut VarArray| events.push(&event.to_variant()));
        self.status.success("The event is added.");
    }

    fn remove_event(&mut self) {
        let Some(&(place, _)) = self.events.selected() else { return };
        self.edit("Remove an Event", "events", |events: &mut VarArray| {
            _ = (place < events.len()).then(|| events.remove(place))
        });
        self.events.list.deselect_all();
        self.status.success("The event is removed.");
    }
}

#[godot_api]
impl IEditorDock for UnderstudyClipsDock {
    fn process(&mut self, delta: f64) {
        if !self.preview.root.is_visible_in_tree() || !self.session.is_settled() {
            return;
        }
        if std::mem::replace(&mut self.generation, catalog::editor::generation()) != self.generation {
            self.refresh();
        }
        self.poll_inspection();
        let clip = self.chosen.reference.rsplit_once('/').unwrap_or_default().1;
        self.preview.advance(delta, self.inspection.as_ref(), clip);
    }
}
