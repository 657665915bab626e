//! The Emotes dock: what its buttons do.

use godot::classes::file_dialog::{Access, FileMode};
use godot::classes::scroll_container::ScrollMode;
use godot::classes::{Button, ConfirmationDialog, EditorDock, HSplitContainer, IEditorDock, ScrollContainer};
use godot::prelude::*;
use understudy_emote::{Capture, Emote, Skin, TICK, finish};

use super::fitter::EmoteFitter;
use super::form::Form;
use super::judge::Judge;
use super::recorder::EmoteRecorder;
use super::request::{Fitting, Request, on_disk};
use super::studio::animations;
use crate::editor::import;
use crate::editor::ui::{self, Ask, EMOTES, SCENES, Status, ask_for_path, column, large, nodes, on};
use crate::engine::character::with_instance;

const RECORDINGS: &str = "res://captures";

#[derive(GodotClass)]
#[class(base = EditorDock, tool, init, internal)]
pub(in crate::editor) struct UnderstudyEmoteDock {
    base: Base<EditorDock>,
    #[init(val = Form::new())]
    form: Form,
    #[init(val = Judge::new())]
    judge: Judge,
    #[init(val = Status::new())]
    status: Status,
    #[init(val = EmoteFitter::new_gd())]
    fitter: Gd<EmoteFitter>,
    #[init(val = EmoteRecorder::new_alloc())]
    recorder: Gd<EmoteRecorder>,
    /// The capture and the options of the work under way, and of the fitting on show.
    started: (GString, VarDictionary),
    fitted_from: (GString, VarDictionary),
    fitting: Option<Fitting>,
    /// What is on show: the fitting's emote, or one from a file.
    emote: Option<Emote>,
}

impl UnderstudyEmoteDock {
    /// Builds the dock before it is in the tree, so that it owns its widgets from the start.
    pub fn create() -> Gd<Self> {
        let mut this = Self::new_alloc();
        ui::set_up_dock(this.upcast_mut(), "Emotes", "CharacterBody3D");
        this.clone().bind_mut().lay_out();
        this.bind().connect(&this);
        this
    }

    fn lay_out(&mut self) {
        let mut form: Gd<ScrollContainer> = ui::filled(nodes![ui::wide(self.form.root.clone())]);
        form.set_horizontal_scroll_mode(ScrollMode::DISABLED);
        form.set_custom_minimum_size(Vector2::new(ui::scaled(340.0), ui::scaled(312.0)));
        let panes: Gd<HSplitContainer> = large(ui::filled(nodes![form, self.judge.root]));
        let content = column(nodes![panes, self.status.root, self.recorder]);
        self.base_mut().add_child(&content);
        self.status.hint("Choose a capture's folder, or record one from a scene. Then press Fit.");
        self.enable_buttons();
    }

    fn connect(&self, this: &Gd<Self>) {
        let (form, judge) = (&self.form, &self.judge);
        let click = |button: &Gd<Button>, act: fn(&mut Self)| on(button, "pressed", this, move |dock, _| act(dock));
        click(&form.choose_capture, |dock| dock.ask("Choose a Capture", FileMode::OPEN_DIR, "", Self::set_capture));
        click(&form.choose_skin, |dock| {
            dock.ask("Choose a Skin", FileMode::OPEN_FILE, "*.png ; Skin", |dock, path| dock.form.skin.set_text(&path));
        });
        click(&form.record, |dock| {
            dock.ask_in_project("Record a Scene", FileMode::OPEN_FILE, SCENES, Self::choose_animation)
        });
        click(&form.fit, Self::fit);
        click(&form.cancel, Self::cancel);
        click(&form.open, |dock| dock.ask("Open an Emote", FileMode::OPEN_FILE, EMOTES, Self::open));
        click(&form.save, |dock| dock.ask("Save the Emote", FileMode::SAVE_FILE, EMOTES, Self::save));
        click(&form.save_clip, |dock| {
            dock.ask_in_project("Save as a Clip", FileMode::SAVE_FILE, CLIPS, Self::save_clip)
        });
        click(&judge.refit, Self::refit);
        for (field, signal) in form.finishing_fields() {
            on(&field, signal, this, |dock, _| dock.finish_again());
        }
        for plot in &judge.plots {
            on(plot, "picked", this, |dock, at| dock.judge.transport.stop_at(at.to::<f64>().round() * f64::from(TICK)));
        }
        on(&judge.channel, "item_selected", this, |dock, _| {
            dock.judge.plot_channel(dock.fitting.as_ref().map(|it| &it.finished))
        });
        on(&judge.lopsided, "item_selected", this, |dock, item| {
            let Some(Fitting { finished, .. }) = &dock.fitting else { return };
            finished
                .lopsided()
                .get(item.to::<u32>() as usize)
                .inspect(|it| dock.judge.go_to_channel((it.part, it.channel), finished));
        });
        let advance = |dock: &mut Self, done: &Variant| dock.form.progress.set_value(done.to());
        on(&self.fitter, "progress", this, advance);
        on(&self.recorder, "progress", this, advance);
        on(&self.fitter, "finished", this, |dock, result| dock.fitted(&result.to()));
        on(&self.recorder, "finished", this, |dock, error| dock.recorded(&error.to_string()));
    }

    fn ask(&self, title: &str, mode: FileMode, filter: &str, then: fn(&mut Self, String)) {
        let suggestion = &self.file_name(mode, "emote.json");
        ask_for_path(&self.to_gd(), &Ask { title, mode, access: Access::FILESYSTEM, filter, suggestion }, then);
    }

    fn ask_in_project(&self, title: &str, mode: FileMode, filter: &str, then: fn(&mut Self, String)) {
        let suggestion = &self.file_name(mode, "res");
        ask_for_path(&self.to_gd(), &Ask { title, mode, access: Access::RESOURCES, filter, suggestion }, then);
    }

    fn file_name(&self, mode: FileMode, ending: &str) -> String {
        let emote = self.emote.as_ref().filter(|_| mode == FileMode::SAVE_FILE);
        emote.map_or_else(String::new, |emote| format!("{}.{ending}", emote.title))
    }

    fn enable_buttons(&mut self) {
        let is_busy = self.fitter.bind().is_running() || self.recorder.bind().is_running();
        self.form.set_busy(is_busy);
        self.form.save.set_disabled(self.fitting.is_none());
        self.form.save_clip.set_disabled(self.emote.is_none());
        self.judge.refit.set_disabled(is_busy || self.fitting.is_none());
    }

    fn set_capture(&mut self, folder: String) {
        self.form.capture.set_text(&folder);
        self.form.ticks.iter_mut().for_each(|field| field.set_value(0.0));
        match Capture::open(&on_disk(&folder)) {
            Ok(it) => self.status.hint(&format!(
                "It has {} ticks from {} views. Press Fit.",
                it.tick_count(),
                it.views().len()
            )),
            Err(error) => self.status.error(error),
        }
    }

    fn choose_animation(&mut self, path: String) {
        let Ok(scene) = try_load::<PackedScene>(&path) else {
            return self.status.error(format!("{path}: it is not a scene"));
        };
        let names = with_instance(&scene, |root| animations(root).into_iter().map(|found| found.1).collect::<Vec<_>>());
        let names = names.unwrap_or_default();
        if names.len() < 2 {
            return self.record(&scene, "");
        }
        let choice = ui::choice("Animation", "", names);
        let mut dialog: Gd<ConfirmationDialog> = ui::filled(nodes![choice]);
        dialog.set_title("Record Which Animation?");
        on(&dialog, "confirmed", &self.to_gd(), move |dock, _| dock.record(&scene, &choice.get_text().to_string()));
        ui::pop_up(&self.to_gd(), dialog);
    }

    fn record(&mut self, scene: &Gd<PackedScene>, animation: &str) {
        let name = if animation.is_empty() { scene.get_path().get_file().get_basename() } else { animation.into() };
        let folder = format!("{RECORDINGS}/{}", name.validate_filename());
        let numbered = (2..).map(|number| format!("{folder} {number}"));
        let free = std::iter::once(folder.clone())
            .chain(numbered)
            .find(|folder| !on_disk(folder).exists())
            .unwrap_or_default();
        let options = vdict! { "animation" => animation, "skin" => &self.form.skin.get_text() };
        self.started.0 = (&free).into();
        self.recorder.bind_mut().record(Some(scene.clone()), self.started.0.clone(), options);
        self.status.hint("Recording…");
        self.enable_buttons();
    }

    fn recorded(&mut self, error: &str) {
        self.enable_buttons();
        match error {
            "" => self.set_capture(self.started.0.to_string()),
            cause => self.status.error(format!("Nothing was recorded: {cause}")),
        }
    }

    fn fit(&mut self) {
        let folder = self.form.capture.get_text();
        if folder.is_empty() {
            return self.status.error("There is no capture yet. Choose its folder, or record one");
        }
        let tick_count = Capture::open(&on_disk(&folder.to_string())).map_or(0, |capture| capture.tick_count());
        self.form.store();
        self.start(folder, self.form.options(tick_count), "Fitting…");
    }

    fn refit(&mut self) {
        let Some(fitting) = &self.fitting else { return };
        let (tick, (folder, options)) = (self.judge.tick(&fitting.measurement), &self.fitted_from);
        let mut options = options.duplicate_shallow();
        options.set("refit", tick as i64);
        self.start(folder.clone(), options, &format!("Refitting tick {tick}…"));
    }

    fn start(&mut self, folder: GString, options: VarDictionary, doing: &str) {
        self.started = (folder.clone(), options.clone());
        self.fitter.bind_mut().start(folder, options);
        self.status.hint(doing);
        self.enable_buttons();
    }

    fn cancel(&mut self) {
        self.fitter.bind().cancel();
        self.recorder.bind_mut().cancel();
    }

    fn fitted(&mut self, result: &VarDictionary) {
        let fitting = self.fitter.bind_mut().fitting.take();
        match fitting {
            Some(fitting) => {
                (self.fitting, self.fitted_from) = (Some(fitting), self.started.clone());
                self.finish_again();
            }
            None if result.at("cancelled").booleanize() => self.status.hint("The fit was cancelled."),
            None => self.status.error(result.at("error")),
        }
        self.enable_buttons();
    }

    fn finish_again(&mut self) {
        self.form.store();
        let Some(fitting) = &mut self.fitting else { return };
        let Ok(request) = Request::parse(&fitting.capture.folder().to_string_lossy(), &self.form.options(0)) else {
            return;
        };
        fitting.finished = finish(&fitting.measurement, request.finishing());
        let emote = self.emote.insert(fitting.finished.emote().clone());
        self.judge.show(emote, &fitting.skin, Some(fitting));
        let summary = format!("Fitted {}, in {} keys.", fitting.measurement, emote.key_count());
        match [&fitting.warnings, fitting.finished.warnings()].concat().as_slice() {
            [] => self.status.success(&summary),
            warnings => self.status.warning(&format!("{summary} But {}.", warnings.join(". Also, "))),
        }
    }

    fn open(&mut self, path: String) {
        let emote = match Emote::read(&on_disk(&path)) {
            Ok(emote) => self.emote.insert(emote),
            Err(error) => return self.status.error(error),
        };
        let skin = self.fitting.take().map_or_else(Skin::builtin, |fitting| fitting.skin);
        self.judge.show(emote, &skin, None);
        self.judge.transport.play();
        self.status.success(&format!("Opened {path}."));
        self.enable_buttons();
    }

    fn save(&mut self, path: String) {
        let Some(fitting) = &self.fitting else { return };
        self.saved(&path, fitting.finished.write(&on_disk(&path)).map_err(|error| error.to_string()));
    }

    fn save_clip(&mut self, path: String) {
        let Some(emote) = &self.emote else { return };
        self.saved(&path, import::save_clips(emote.to_source(), &path).map_err(|cause| format!("{path}: {cause}")));
    }

    fn saved(&mut self, path: &str, outcome: Result<(), String>) {
        match outcome {
            Ok(()) => self.status.success(&format!("Saved {path}.")),
            Err(cause) => self.status.error(cause),
        }
        ui::rescan();
    }
}

const CLIPS: &str = "*.res, *.tres ; Animation library";

#[godot_api]
impl IEditorDock for UnderstudyEmoteDock {
    fn process(&mut self, delta: f64) {
        if self.judge.root.is_visible_in_tree()
            && let Err(error) = self.judge.advance(delta, self.fitting.as_ref())
        {
            self.status.error(error);
        }
    }
}
