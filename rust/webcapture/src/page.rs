//! A page in a browser of its own, with our scripts in it.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use image::RgbaImage;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use understudy_emote::{Camera, encode_png};
use understudy_figure::Skin;

use crate::browser::Browser;
use crate::{Address, Error, Failure, Options, Sandbox};

const SCRIPTS: [&str; 3] = [include_str!("clock.js"), include_str!("viewer.js"), include_str!("figure.js")];
const DATA_URL: &str = "data:image/png;base64,";
const GPU_FLAGS: &[&str] = &["--enable-gpu"];
/// SwiftShader compiles the page's shaders to machine code, in a process with few defences.
const SOFTWARE_FLAGS: &[&str] = &["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

/// Dropping it closes the browser.
pub(crate) struct Page {
    browser: Browser,
}

#[derive(Clone, Copy, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "snake_case")]
enum State {
    Loading,
    NoCanvas,
    NoThree,
    NothingShown,
    Ready,
}

/// What a page turns steadily for show, which is no part of the motion.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Turntable {
    /// Among those that hold the whole figure, counted from the scene.
    pub node: Option<usize>,
    /// Whether looking for it has used up the start of the motion.
    pub has_taken_ticks: bool,
}

impl Page {
    /// Loads the page, runs the setup script, waits for a scene, puts the skin on and stops the clock. The `turntable`
    /// is held still.
    pub(crate) fn open(address: &Address, options: &Options, turntable: Option<usize>) -> Result<Self, Error> {
        let mut page = Self::blank_with_webgl(address, options)?;
        page.browser.time_limit = options.time_limit;
        let deadline = Instant::now() + options.time_limit;
        page.navigate(address).map_err(Failure::during(Error::NotLoaded))?;
        page.wait_for(State::NoCanvas, deadline)?;
        let skin = options.skin.clone().unwrap_or_else(Skin::builtin);
        let (png, is_slim) = (BASE64_STANDARD.encode(encode_png(skin.image())), skin.is_slim());
        if let Some(script) = &options.setup {
            let setup = format!("async (skin = '{DATA_URL}{png}', slim = {is_slim}) => {{{script}\n}}");
            page.evaluate::<bool>(&format!("await __understudyViewer.setUp({setup})"))
                .map_err(Failure::during(Error::Setup))?;
        }
        page.wait_for(State::Ready, deadline)?;
        page.call::<bool>("await __understudyClock.hold()")?;
        if options.skin.is_some() {
            page.call::<bool>(&format!("await __understudyFigure.wear('{DATA_URL}{png}', {is_slim})"))?;
        }
        page.call::<bool>(&format!("__understudyFigure.holdStill({})", json!(turntable)))?;
        Ok(page)
    }

    pub(crate) fn find_turntable(&self) -> Result<Turntable, Error> {
        self.call("await __understudyFigure.findTurntable()")
    }

    /// The GPU is tried first. Only a local page falls back to software without being asked to.
    fn blank_with_webgl(address: &Address, options: &Options) -> Result<Self, Error> {
        let sandbox_flags = Sandbox::choose(address, options)?.flags(address);
        let launch = |drawing_flags: &[&str]| {
            let flags: Vec<_> = drawing_flags.iter().map(ToString::to_string).chain(sandbox_flags.clone()).collect();
            Browser::launch(options, &flags).map(|browser| Self { browser })
        };
        if !options.software_webgl {
            let page = launch(GPU_FLAGS)?;
            if page.call("document.createElement('canvas').getContext('webgl') !== null")? {
                return Ok(page);
            } else if !address.is_local() {
                return Err(Error::NoGpu);
            }
        }
        launch(SOFTWARE_FLAGS)
    }

    fn navigate(&self, address: &Address) -> Result<(), Failure> {
        for script in SCRIPTS {
            self.browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}))?;
        }
        let outcome = self.browser.call("Page.navigate", json!({"url": address.to_string()}))?;
        outcome["errorText"].as_str().map_or(Ok(()), |cause| Err(Failure::Reported(cause.into())))
    }

    fn wait_for(&self, wanted: State, deadline: Instant) -> Result<(), Error> {
        loop {
            let state = match self.evaluate("__understudyViewer.state()") {
                // A page that is moving to another address cannot answer for a moment.
                Err(Failure::Reported(_) | Failure::Garbled) => State::Loading,
                state => state.map_err(Failure::during(Error::NotLoaded))?,
            };
            match state {
                _ if state >= wanted => return Ok(()),
                _ if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(100)),
                State::Loading => return Err(Error::NotLoaded(Failure::TooSlow)),
                State::NoCanvas => return Err(Error::NoCanvas),
                State::NoThree => return Err(Error::NoThree),
                State::NothingShown | State::Ready => return Err(Error::NothingShown),
            }
        }
    }

    /// Moves the page's clock on by one tick.
    pub(crate) fn step(&self) -> Result<(), Error> {
        self.call::<bool>("await __understudyClock.tick()").map(drop)
    }

    /// Where the page's own camera is, and its near distance.
    pub(crate) fn eye(&self) -> Result<(Vec3, f32), Error> {
        self.call("__understudyViewer.eye()")
    }

    /// The scene as it is now, on a transparent background.
    pub(crate) fn shoot(&self, cameras: &[Camera], size: u32) -> Result<Vec<RgbaImage>, Error> {
        let cameras: Vec<_> = cameras.iter().map(|it| [it.world_to_camera.inverse(), it.projection]).collect();
        let urls: Vec<String> = self.call(&format!("__understudyViewer.shoot({}, {size})", json!(cameras)))?;
        let frames = urls.iter().map(|url| decode(url).filter(|frame| frame.dimensions() == (size, size)));
        frames.collect::<Option<_>>().ok_or(Error::Script(Failure::NoPicture))
    }

    /// The texture that the figure wears, if it can be read.
    pub(crate) fn skin(&self) -> Result<Option<Skin>, Error> {
        let worn: Option<(String, Option<bool>)> = self.call("__understudyFigure.skin()")?;
        Ok(worn.and_then(|(url, is_slim)| {
            let skin = Skin::from_image(decode(&url)?).ok()?;
            Some(is_slim.into_iter().fold(skin, Skin::with_slim_arms))
        }))
    }

    fn call<T: DeserializeOwned>(&self, expression: &str) -> Result<T, Error> {
        self.evaluate(expression).map_err(Failure::during(Error::Script))
    }

    fn evaluate<T: DeserializeOwned>(&self, expression: &str) -> Result<T, Failure> {
        let expression = format!("(async () => JSON.stringify(({expression})))()");
        let outcome = self.browser.call("Runtime.evaluate", json!({"expression": expression, "awaitPromise": true}))?;
        let result = &outcome["result"];
        if outcome["exceptionDetails"].is_object() {
            let thrown = result["description"].as_str().map_or_else(|| result["value"].to_string(), str::to_owned);
            return Err(Failure::Reported(thrown.lines().next().unwrap_or_default().into()));
        }
        result["value"].as_str().and_then(|text| serde_json::from_str(text).ok()).ok_or(Failure::Garbled)
    }
}

fn decode(url: &str) -> Option<RgbaImage> {
    let bytes = BASE64_STANDARD.decode(url.strip_prefix(DATA_URL)?).ok()?;
    Some(image::load_from_memory(&bytes).ok()?.into_rgba8())
}
