use godot::classes::Engine;
use godot::prelude::*;
use understudy_emote::{Fit, Output};

use super::error::Error;
use super::script_options::FitOptions;
use crate::editor::background::Background;

/// Fits an Emotecraft emote to frames of a block figure: a capture's folder, a GIF, a video or numbered pictures. It is not in exported games.
///
/// The options, all optional:
///
/// `out`: a file to write the emote to. It replaces an unedited emote of the same capture, or with `force` any file that
/// is no input. `title`, `author`: stored in the emote.
///
/// `symmetric`: averages the motion with its mirror image. `loop`: true or false, in place of what
/// was found. `tolerance`: multiplies the 1° and 0.1 px by which keys may miss.
///
/// `skin`: a PNG, `builtin` or a Minecraft username, in place of the capture's own. `ticks`: a [Vector2i], from a tick
/// up to but not including another, or to the end for -1. `seed`: of the search. `fps`: of numbered pictures.
///
/// `rig`: where the measurement is kept, in place of the capture's `rig.json`. While that is current, a fit only
/// finishes it again, which is quick. `refit`: a tick to search for afresh.
///
/// The result has `ok`, `cancelled` and `error`. If it is ok, it also has `json` (the emote's text), `period` (0 for a
/// one-shot), `residuals` (for each tick, the share of pixels left unexplained), `poor_ticks`, `lopsided` and `warnings`.
/// The fit is bad if there are poor ticks.
#[derive(GodotClass)]
#[class(base = RefCounted, tool, init)]
pub(super) struct EmoteFitter {
    base: Base<RefCounted>,
    running: Option<Background<Result<Fitted, Error>>>,
    attempts: u64,
    /// What the last run in the background gave, for the dock to take.
    pub(super) last_fit: Option<Fit>,
}

/// A fit, and its emote's text as it was written.
struct Fitted {
    fit: Fit,
    json: String,
}

#[godot_api]
impl EmoteFitter {
    /// Emitted each frame after [method start], with how much is done, from 0 to 1.
    #[signal]
    fn progress(fraction: f32);

    /// Emitted once for each [method start] that gave true, also after an error or [method cancel].
    #[signal]
    fn finished(result: VarDictionary);

    /// Fits, and gives the result. It takes seconds.
    #[func]
    fn fit(&mut self, capture_dir: GString, options: VarDictionary) -> VarDictionary {
        result(&self.work(&capture_dir, &options)(&|_| true))
    }

    /// As [method fit], in the background. Gives false, and does nothing, while another fit runs. Freeing the fitter
    /// cancels it.
    #[func]
    pub(super) fn start(&mut self, capture_dir: GString, options: VarDictionary) -> bool {
        let Some(mut tree) = Engine::singleton().get_main_loop().filter(|_| !self.is_running()) else { return false };
        self.running = Some(Background::spawn(self.work(&capture_dir, &options)));
        tree.connect("process_frame", &self.base().callable("_poll"));
        true
    }

    /// Stops the fit that runs in the background. Nothing is written.
    #[func]
    pub(super) fn cancel(&self) {
        self.running.iter().for_each(Background::cancel);
    }

    /// Whether a fit runs in the background.
    #[func]
    pub(super) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// The fitter is not borrowed while it signals, so a handler may use it freely.
    #[func(gd_self)]
    fn _poll(mut this: Gd<Self>) {
        let Some((done, outcome)) = this.bind_mut().running.as_mut().map(|it| (it.progress(), it.poll())) else {
            return;
        };
        let Some(outcome) = outcome else { return this.signals().progress().emit(done) };
        let outcome = outcome.unwrap_or_else(|bug| Err(bug.into()));
        if let Some(mut tree) = Engine::singleton().get_main_loop() {
            tree.disconnect("process_frame", &this.callable("_poll"));
        }
        let result = result(&outcome);
        this.bind_mut().running = None;
        this.bind_mut().last_fit = outcome.ok().map(|fitted| fitted.fit);
        this.signals().finished().emit(&result);
    }
}

type Work = Box<dyn FnOnce(&(dyn Fn(f32) -> bool + Sync)) -> Result<Fitted, Error> + Send>;

impl EmoteFitter {
    fn work(&mut self, capture: &GString, options: &VarDictionary) -> Work {
        self.attempts += 1;
        let options = FitOptions::parse(&capture.to_string(), options, self.attempts);
        Box::new(move |progress| {
            let FitOptions { request, out, force } = options?;
            let mut fit = request.run(progress)?;
            let json = match out {
                Some(out) => {
                    let output = Output { force, ..fit.output(out) };
                    let json = fit.finished.write_to(&output)?;
                    fit.warnings.extend(fit.finished.write_icon(&output, &fit.skin));
                    json
                }
                None => fit.finished.to_json(),
            };
            Ok(Fitted { fit, json })
        })
    }
}

fn result(outcome: &Result<Fitted, Error>) -> VarDictionary {
    let Fitted { fit, json } = match outcome {
        Ok(fitted) => fitted,
        Err(error) => {
            let is_cancelled = matches!(error, Error::Emote(understudy_emote::Error::Cancelled));
            let hint = if matches!(error, Error::Emote(error) if error.needs_force()) { ", or set force" } else { "" };
            return vdict! { "ok" => false, "cancelled" => is_cancelled, "error" => format!("{error}{hint}") };
        }
    };
    let Fit { measurement, finished, .. } = fit;
    let texts = |texts: Vec<String>| texts.iter().map(GString::from).collect::<PackedStringArray>();
    vdict! {
        "ok" => true,
        "cancelled" => false,
        "error" => "",
        "json" => json.as_str(),
        "period" => measurement.period().unwrap_or(0) as i64,
        "residuals" => &measurement.ticks.iter().map(|tick| tick.residual).collect::<PackedFloat32Array>(),
        "poor_ticks" => &measurement.poor_ticks().into_iter().map(|tick| tick as i32).collect::<PackedInt32Array>(),
        "lopsided" => &texts(finished.lopsided().iter().map(ToString::to_string).collect()),
        "warnings" => &texts(fit.all_warnings().map(ToString::to_string).collect()),
    }
}
