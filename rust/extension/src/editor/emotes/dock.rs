//! The Emotes dock: what its buttons do.

use godot::classes::file_dialog::{Access, FileMode};
use godot::classes::scroll_container::ScrollMode;
use godot::classes::{Button, ConfirmationDialog, EditorDock, HSplitContainer, IEditorDock, ScrollContainer};
use godot::prelude::*;
use understudy_emote::{Capture, Fit, finish, read_emote};
use understudy_figure::{Emote, Skin, TICK};

use super::fitter::EmoteFitter;
use super::form::Form;
use super::recorded_scene::animations;
use super::recorder::EmoteRecorder;
use super::result_view::ResultView;
use super::script_options::{self, on_disk};
use crate::editor::import;
use crate::editor::ui::{self, Ask, EMOTES, SCENES, Status, ask_for_path, column, large, nodes, on};
use crate::engine::character::with_instance;

const RECORDINGS: &str = "res://captures";
const FOOTAGE: &str = "*.gif, *.mp4, *.webm, *.mov, *.mkv ; GIF or video";
const ANY_EMOTE: &str = "*.json, *.emotecraft ; Emote";
const CLIPS: &str = "*.res, *.tres ; Animation library";

#[derive(GodotClass)]
#[class(base = EditorDock, tool, init, internal)]
pub(in crate::editor) struct UnderstudyEmoteDock {
    base: Base<EditorDock>,
    #[init(val = Form::new())]
    form: Form,
    #[init(val = ResultView::new())]
    view: ResultView,
    #[init(val = Status::new())]
    status: Status,
    #[init(val = EmoteFitter::new_gd())]
    fitter: Gd<EmoteFitter>,
    #[init(val = EmoteRecorder::new_alloc())]
    recorder: Gd<EmoteRecorder>,
    /// The capture and the options of the work under way, and of the fit on show.
    started: (GString, VarDictionary),
    fitted_from: (GString, VarDictionary),
    fit: Option<Fit>,
    /// What is on show: the fit's emote, or one from a file.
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
        let panes: Gd<HSplitContainer> = large(ui::filled(nodes![form, self.view.root]));
        let content = column(nodes![panes, self.status.root, self.recorder]);
        self.base_mut().add_child(&content);
        self.status.hint("Choose a GIF, a video or a folder of frames, or record a scene. Then press Fit.");
        self.enable_buttons();
    }

    fn connect(&self, this: &Gd<Self>) {
        let (form, view) = (&self.form, &self.view);
        let click = |button: &Gd<Button>, act: fn(&mut Self)| on(button, "pressed", this, move |dock, _| act(dock));
        click(&form.choose_capture, |dock| {
            dock.ask("Choose a Capture", FileMode::OPEN_ANY, FOOTAGE, Self::set_capture)
        });
        click(&form.choose_skin, |dock| {
            dock.ask("Choose a Skin", FileMode::OPEN_FILE, "*.png ; Skin", |dock, path| dock.form.skin.set_text(&path));
        });
        click(&form.record, |dock| {
            dock.ask_in_project("Record a Scene", FileMode::OPEN_FILE, SCENES, Self::choose_animation)
        });
        click(&form.fit, Self::start_fit);
        click(&form.cancel, Self::cancel);
        click(&form.open, |dock| dock.ask("Open an Emote", FileMode::OPEN_FILE, ANY_EMOTE, Self::open));
        click(&form.save, |dock| dock.ask("Save the Emote", FileMode::SAVE_FILE, EMOTES, Self::save));
        click(&form.save_clip, |dock| {
            dock.ask_in_project("Save as a Clip", FileMode::SAVE_FILE, CLIPS, Self::save_clip)
        });
        click(&view.refit, Self::refit);
        for (field, signal) in form.finishing_fields() {
            on(&field, signal, this, |dock, _| dock.finish_again());
        }
        for plot in &view.plots {
            on(plot, "picked", this, |dock, at| dock.view.transport.stop_at(at.to::<f64>().round() * f64::from(TICK)));
        }
        on(&view.channel, "item_selected", this, |dock, _| {
            dock.view.plot_channel(dock.fit.as_ref().map(|it| &it.finished))
        });
        on(&view.lopsided, "item_selected", this, |dock, item| {
            let Some(Fit { finished, .. }) = &dock.fit else { return };
            finished
                .lopsided()
                .get(item.to::<u32>() as usize)
                .inspect(|it| dock.view.go_to_channel((it.part, it.channel), finished));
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
        self.form.save.set_disabled(self.fit.is_none());
        self.form.save_clip.set_disabled(self.emote.is_none());
        self.view.refit.set_disabled(is_busy || self.fit.as_ref().is_none_or(|fit| fit.measurement.filmed.is_some()));
    }

    fn set_capture(&mut self, folder: String) {
        self.form.capture.set_text(&folder);
        self.form.ticks.iter_mut().for_each(|field| field.set_value(0.0));
        if !Capture::has_views(&on_disk(&folder)) {
            return self.status.hint("Its camera is unknown, and will be found. Press Fit.");
        }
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
        self.announce("Recording…", &options);
        self.recorder.bind_mut().record(Some(scene.clone()), self.started.0.clone(), options);
        self.enable_buttons();
    }

    fn recorded(&mut self, error: &str) {
        self.enable_buttons();
        match error {
            "" => self.set_capture(self.started.0.to_string()),
            cause => self.status.error(format!("Nothing was recorded: {cause}")),
        }
    }

    fn start_fit(&mut self) {
        let folder = self.form.capture.get_text();
        if folder.is_empty() {
            return self.status.error("There is no capture yet. Choose one, or record one");
        }
        self.form.store();
        self.start(folder, self.form.options(), "Fitting…");
    }

    fn refit(&mut self) {
        let Some(fit) = &self.fit else { return };
        let (tick, (folder, options)) = (self.view.tick(&fit.measurement), &self.fitted_from);
        let mut options = options.duplicate_shallow();
        options.set("refit", tick as i64);
        self.start(folder.clone(), options, &format!("Refitting tick {tick}…"));
    }

    fn start(&mut self, folder: GString, options: VarDictionary, doing: &str) {
        self.started = (folder.clone(), options.clone());
        self.announce(doing, &options);
        self.fitter.bind_mut().start(folder, options);
        self.enable_buttons();
    }

    fn announce(&mut self, doing: &str, options: &VarDictionary) {
        match script_options::fetch_notice(&options.at("skin").to_string()) {
            Some(notice) => self.status.hint(&format!("{doing} {notice}")),
            None => self.status.hint(doing),
        }
    }

    fn cancel(&mut self) {
        self.fitter.bind().cancel();
        self.recorder.bind_mut().cancel();
    }

    fn fitted(&mut self, result: &VarDictionary) {
        let fit = self.fitter.bind_mut().last_fit.take();
        match fit {
            Some(fit) => {
                (self.fit, self.fitted_from) = (Some(fit), self.started.clone());
                self.finish_again();
            }
            None if result.at("cancelled").booleanize() => self.status.hint("The fit was cancelled."),
            None => self.status.error(result.at("error")),
        }
        self.enable_buttons();
    }

    fn finish_again(&mut self) {
        self.form.store();
        let Some(fit) = &mut self.fit else { return };
        let Ok(options) = script_options::finishing(fit.capture.folder(), &self.form.options()) else { return };
        fit.finished = finish(&fit.measurement, &options);
        let emote = self.emote.insert(fit.finished.emote().clone());
        self.view.show(emote, &fit.skin, Some(fit));
        let summary = format!("Fitted {}, in {} keys.", fit.measurement, emote.key_count());
        match fit.all_warnings().map(ToString::to_string).collect::<Vec<_>>().as_slice() {
            [] => self.status.success(&summary),
            warnings if fit.measurement.warning().is_some() => {
                self.status.error(format!("{summary} But {}", warnings.join(". Also, ")))
            }
            warnings => self.status.warning(&format!("{summary} But {}.", warnings.join(". Also, "))),
        }
    }

    fn open(&mut self, path: String) {
        let emote = match read_emote(&on_disk(&path)) {
            Ok(emote) => self.emote.insert(emote),
            Err(error) => return self.status.error(error),
        };
        let skin = self.fit.take().map_or_else(Skin::builtin, |fit| fit.skin);
        self.view.show(emote, &skin, None);
        self.view.transport.play();
        self.status.success(&format!("Opened {path}."));
        self.enable_buttons();
    }

    fn save(&mut self, path: String) {
        let Some(fit) = &self.fit else { return };
        let Ok(options) = script_options::finishing(&on_disk(&path), &self.form.options()) else { return };
        let finished = finish(&fit.measurement, &options);
        let written = finished.write(&on_disk(&path));
        let no_icon = written.is_ok().then(|| finished.write_icon(&fit.output(on_disk(&path)), &fit.skin)).flatten();
        self.saved(&path, written);
        no_icon.inspect(|warning| self.status.warning(&format!("Saved {path}, but {warning}.")));
    }

    fn save_clip(&mut self, path: String) {
        let Some(emote) = &self.emote else { return };
        self.saved(&path, import::save_clips(emote.to_source(), &path).map_err(|cause| format!("{path}: {cause}")));
    }

    fn saved(&mut self, path: &str, outcome: Result<(), impl std::fmt::Display>) {
        match outcome {
            Ok(()) => self.status.success(&format!("Saved {path}.")),
            Err(cause) => self.status.error(cause),
        }
        ui::rescan();
    }
}

#[godot_api]
impl IEditorDock for UnderstudyEmoteDock {
    fn process(&mut self, delta: f64) {
        if self.view.root.is_visible_in_tree()
            && let Err(error) = self.view.advance(delta, self.fit.as_ref())
        {
            self.status.error(error);
        }
    }
}
