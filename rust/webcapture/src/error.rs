/// Why a page was not captured. Each message gives the cause and the remedy; callers add the address.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("it is not a web address. Give one that starts with https://, http:// or file://")]
    NotAnAddress,
    #[error("no browser was found. Install Chromium or Chrome, or name one with --browser or $CHROME")]
    NoBrowser,
    #[error("the browser did not start ({0}). Check that it runs, or name another with --browser")]
    Launch(Failure),
    #[error(
        "the browser has no sandbox under root, so a remote page could take over this machine. Run as another user, \
         or add --no-sandbox if you trust the page"
    )]
    NeedsSandbox,
    #[error("the browser has no GPU for WebGL. Add --software-webgl if you trust the page")]
    NoGpu,
    #[error("it was cancelled")]
    Cancelled,
    #[error("the page did not load ({0}). Check the address, or allow more with --time-limit")]
    NotLoaded(Failure),
    #[error("the page has no canvas. If it shows 3D only after a click, do that in a --setup script")]
    NoCanvas,
    #[error("the page has a canvas, but does not draw it with three.js. Only three.js viewers can be captured")]
    NoThree,
    #[error("the page's three.js shows nothing. Start its viewer in a --setup script")]
    NothingShown,
    #[error(
        "the scene does not fit the cameras. Hide any floor or sky in a --setup script, and keep the figure in place"
    )]
    TooWide,
    #[error("the page shows no skin that could be read or replaced. Give --skin, and put that on in a --setup script")]
    NoSkin,
    #[error(
        "the figure had neither looped nor stopped after {0} ticks, so the frames, which are kept, may lack its end. \
         Allow more with --max-ticks"
    )]
    Unfinished(usize),
    #[error("the setup script failed: {0}")]
    Setup(Failure),
    #[error("the page stopped working: {0}")]
    Script(Failure),
    #[error(transparent)]
    Capture(#[from] understudy_emote::Error),
}

/// Why the browser did not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    #[error("it ran past the time limit")]
    TooSlow,
    #[error("it was cancelled")]
    Cancelled,
    #[error("the browser has ended")]
    Ended,
    /// In the words of the browser, or of a script in it.
    #[error("{0}")]
    Reported(String),
    #[error("its answer makes no sense")]
    Garbled,
    #[error("its canvas gave no picture")]
    NoPicture,
    #[error(transparent)]
    System(#[from] std::io::Error),
}

impl Failure {
    /// As the error of the step that failed, unless the user cancelled that.
    pub(crate) fn during(step: fn(Self) -> Error) -> impl Fn(Self) -> Error {
        move |failure| if matches!(failure, Self::Cancelled) { Error::Cancelled } else { step(failure) }
    }
}
