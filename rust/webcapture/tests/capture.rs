//! Pages on loopback, in a real Chromium.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use tiny_http::{Header, Response, Server};
use understudy_emote::{Capture, FinishOptions, MeasureOptions, Output, finish, measure};
use understudy_figure::{Channel, Part, Skin};
use understudy_webcapture::{Address, Error, Options, Sandbox, capture};
use xtask::provision;

const SETUP: &str = "document.querySelector('button').click();
    await viewer.loadSkin(skin, {model: slim ? 'slim' : 'default'}); // A closing comment does no harm.";

fn page_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/page")
}

/// Serves `files` by name, and never answers for `never`. Gives its address, and the bodies that are posted to it.
fn serve(files: Vec<(&'static str, Vec<u8>)>) -> (String, Receiver<String>) {
    let (server, (posts, posted)) = (Server::http("127.0.0.1:0").unwrap(), channel());
    let address = format!("http://{}/", server.server_addr());
    std::thread::spawn(move || {
        let mut unanswered = Vec::new();
        for mut request in server.incoming_requests() {
            let body = std::io::read_to_string(request.as_reader()).unwrap();
            if !body.is_empty() {
                posts.send(body).ok();
            }
            let name = &request.url()[1..];
            if name == "never" {
                unanswered.push(request);
                continue;
            }
            let kind = if name.ends_with(".js") { "text/javascript" } else { "text/html" };
            let file = files.iter().find(|file| file.0 == name).map(|file| file.1.clone()).unwrap_or_default();
            request
                .respond(Response::from_data(file).with_header(Header::from_bytes("Content-Type", kind).unwrap()))
                .ok();
        }
    });
    (address, posted)
}

fn options() -> Options {
    let mut options = Options::default();
    options.browser = provision::chromium().unwrap();
    options
}

fn record(url: &str, folder: &Path, options: &Options) -> Result<Capture, Error> {
    capture(&Address::parse(url)?, &Output::new(folder), options, &|_| {})
}

fn skinview3d_page() -> (String, Receiver<String>) {
    let modules = provision::node_modules(&page_folder().join("package.json")).unwrap();
    serve(vec![
        ("", std::fs::read(page_folder().join("index.html")).unwrap()),
        ("skinview3d.bundle.js", std::fs::read(modules.join("skinview3d/bundles/skinview3d.bundle.js")).unwrap()),
    ])
}

#[test]
fn a_page_that_runs_past_the_limit_is_not_called_complete() {
    let (scratch, mut options) = (tempfile::tempdir().unwrap(), options());
    (options.setup, options.time_limit, options.max_ticks) = (Some(SETUP.into()), Duration::from_secs(120), 3);
    let error = record(&skinview3d_page().0, scratch.path(), &options).unwrap_err();
    assert_starts(error, "the figure had neither looped nor stopped after 3 ticks");
    assert_eq!(Capture::open(scratch.path()).unwrap().tick_count(), 3);
}

#[test]
fn a_skinview3d_page_with_a_turntable_and_a_cape_gives_back_its_own_limb_angles() {
    let ((address, posted), scratch, mut options) = (skinview3d_page(), tempfile::tempdir().unwrap(), options());
    // The page wears a skin of its own, which the capture has to replace.
    let setup = "document.querySelector('button').click();
        const plain = (width, height) => {
            const pen = Object.assign(document.createElement('canvas'), {width, height}).getContext('2d');
            return pen.fillRect(0, 0, width, height) ?? pen.canvas;
        };
        viewer.loadSkin(plain(64, 64), {model: 'slim'});
        viewer.loadCape(plain(64, 32));
        viewer.autoRotate = true;";
    (options.setup, options.skin, options.time_limit) =
        (Some(setup.into()), Some(Skin::builtin()), Duration::from_secs(120));
    let captured = record(&address, &scratch.path().join("walk"), &options).unwrap();
    let skin = captured.skin().unwrap();
    assert_eq!((skin.image()[(9, 12)], skin.is_slim()), (Skin::builtin().image()[(9, 12)], false));

    let measurement = measure(&captured, Some(&skin), &MeasureOptions::default(), &|_| true).unwrap();
    assert_eq!((measurement.period(), measurement.poor_ticks()), (Some(12), vec![]));
    let finished = finish(&measurement, &FinishOptions::default());
    // One stride, with three frames to a tick. The capture begins somewhere in it.
    let theirs: Vec<[f32; 4]> = serde_json::from_str(&posted.try_recv().unwrap()).unwrap();
    let worst_from = |first: usize| {
        let misses = (0..12).flat_map(|tick| {
            let pose = finished.emote().sample(1.0 + tick as f64);
            let limbs = Part::BOXES[2..].iter().zip(theirs[(first + 3 * tick) % 36]);
            limbs.map(move |(&limb, angle)| (pose[(limb, Channel::Pitch)] - angle).abs().to_degrees())
        });
        misses.fold(0.0, f32::max)
    };
    let worst = (0..36).map(worst_from).fold(f32::MAX, f32::min);
    assert!(theirs.iter().any(|angles| angles[0] > 0.4), "the page moved");
    assert!(worst < 2.0, "a limb is {worst}° off");
}

#[test]
fn each_kind_of_bad_page_says_what_is_wrong_and_leaves_nothing() {
    let pages = [("plain", "<p>Words"), ("canvas", "<canvas></canvas>"), ("frozen", "<script>for (;;);</script>")];
    let (address, _) = serve(pages.map(|(name, html)| (name, html.into())).to_vec());
    let scratch = tempfile::tempdir().unwrap();
    let failure = |url: &str, setup: Option<&str>, seconds| {
        let mut options = options();
        (options.setup, options.time_limit) = (setup.map(Into::into), Duration::from_secs(seconds));
        record(url, &scratch.path().join("out"), &options).unwrap_err()
    };
    let at = |page: &str, setup, seconds| failure(&format!("{address}{page}"), setup, seconds);
    // These wait out their limit, and the last two must have loaded by then.
    std::thread::scope(|scope| {
        scope.spawn(|| ["never", "frozen"].map(|page| assert_starts(at(page, None, 5), "the page did not load")));
        scope.spawn(|| assert_starts(at("plain", None, 30), "the page has no canvas"));
        assert_starts(at("canvas", None, 30), "the page has a canvas, but");
    });
    assert_starts(at("plain", Some("missing()"), 120), "the setup script failed: ReferenceError: missing");
    assert_starts(failure("--version", None, 1), "it is not a web address");
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

#[test]
fn roots_own_page_reaches_no_other_host_without_the_flag() {
    let (address, _) = serve(Vec::new());
    if Sandbox::choose(&Address::parse(&address).unwrap(), &options()).unwrap() == Sandbox::On {
        return eprintln!("skipped: the browser has its sandbox, since this is not root on Linux");
    }
    // A second loopback address stands in for another machine.
    let other = Server::http("127.0.0.2:0").unwrap();
    let setup = format!("await fetch('http://{}/', {{mode: 'no-cors'}}); throw Error('reached');", other.server_addr());
    std::thread::spawn(move || other.incoming_requests().try_for_each(|it| it.respond(Response::empty(200))));
    let scratch = tempfile::tempdir().unwrap();
    for (no_sandbox, outcome) in [(false, "TypeError: Failed to fetch"), (true, "Error: reached")] {
        let mut options = options();
        (options.setup, options.no_sandbox) = (Some(setup.clone()), no_sandbox);
        let error = record(&address, scratch.path(), &options).unwrap_err();
        assert_starts(error, &format!("the setup script failed: {outcome}"));
    }
}

#[track_caller]
fn assert_starts(error: Error, start: &str) {
    assert!(error.to_string().starts_with(start), "{error}");
}
