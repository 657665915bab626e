//! Finding the person in each video of the clip folders. The landmarks file that this leaves is what gets imported.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{
    ConfirmationDialog, EditorInterface, EditorPlugin, HBoxContainer, IEditorPlugin, Label, ProgressBar,
};
use godot::prelude::*;
use understudy_files::own_name;
use understudy_video::{DOWNLOAD_NOTICE, Error, Kept, Models, track, videos_in};

use super::background::Background;
use super::is_headless;
use super::ui::{self, nodes, on};
use crate::catalog::editor::generation;
use crate::engine::files::{self, Stamp};
use crate::engine::report_warning;
use crate::settings;

#[derive(GodotClass)]
#[class(base = EditorPlugin, tool, init, internal)]
struct UnderstudyVideos {
    base: Base<EditorPlugin>,
    /// Each video as it was when it was last taken up. One that failed is tried again once it changes.
    seen: HashMap<PathBuf, Stamp>,
    waiting: Vec<PathBuf>,
    work: Option<(PathBuf, Background<Result<bool, Error>>)>,
    consent: Consent,
    generation: u64,
    /// None outside the tree.
    bar: Option<Bar>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Consent {
    #[default]
    NotAsked,
    Asking,
    Given,
    Refused,
}

/// In the editor's title bar, while there is work.
struct Bar {
    root: Gd<HBoxContainer>,
    name: Gd<Label>,
    progress: Gd<ProgressBar>,
}

/// Tells whether it made new landmarks.
fn bring_up_to_date(video: &Path, may_download: bool, progress: &dyn Fn(f32) -> bool) -> Result<bool, Error> {
    let kept = Kept::beside(video)?;
    if kept.is_current || kept.has_users_own {
        return Ok(false);
    }
    let models = match Models::load() {
        Err(Error::NoModels) if may_download => Models::download(progress).and_then(|()| Models::load()),
        loaded => loaded,
    };
    kept.save(track(video, &models?, progress)?)?;
    Ok(true)
}

fn report(video: &Path, cause: impl std::fmt::Display) {
    report_warning(&files::normalize(&video.to_string_lossy()), format_args!("it gives no clip, because {cause}"));
}

impl UnderstudyVideos {
    fn look_for_videos(&mut self) {
        for video in settings::folders().iter().flat_map(|folder| videos_in(&files::on_disk(folder))) {
            let stamp = Stamp::of(&video);
            if self.seen.insert(video.clone(), stamp) != Some(stamp) && !self.waiting.contains(&video) {
                self.waiting.push(video);
            }
        }
    }

    fn collect_result(&mut self) {
        let Some(outcome) = self.work.as_mut().and_then(|(_, work)| work.poll()) else { return };
        let Some((video, _)) = self.work.take() else { return };
        match outcome {
            Ok(Ok(true)) => ui::rescan(),
            Ok(Ok(false)) => {}
            Ok(Err(Error::NoModels)) if self.consent == Consent::NotAsked && !is_headless() => {
                self.waiting.push(video);
                self.ask_to_download();
            }
            Ok(Err(cause)) => report(&video, cause),
            Err(bug) => report(&video, bug),
        }
    }

    fn ask_to_download(&mut self) {
        let (mut dialog, this) = (ConfirmationDialog::new_alloc(), self.to_gd());
        dialog.set_title("Download the Models for Video?");
        dialog.set_text(DOWNLOAD_NOTICE);
        dialog.set_autowrap(true);
        dialog.set_ok_button_text("Download");
        on(&dialog, "confirmed", &this, |videos, _| videos.consent = Consent::Given);
        on(&dialog, "canceled", &this, |videos, _| videos.consent = Consent::Refused);
        self.consent = Consent::Asking;
        ui::pop_up(&this, dialog);
    }
}

#[godot_api]
impl IEditorPlugin for UnderstudyVideos {
    fn enter_tree(&mut self) {
        let (name, mut progress, cancel) = (
            ui::label(""),
            ProgressBar::new_alloc(),
            ui::button("Cancel", "Stops looking for the person in this video"),
        );
        progress.set_custom_minimum_size(Vector2::new(ui::scaled(100.0), 0.0));
        let mut root = ui::named("Video progress", "", ui::row(nodes![name, progress, cancel]));
        root.hide();
        on(&cancel, "pressed", &self.to_gd(), |videos, _| videos.work.iter().for_each(|(_, work)| work.cancel()));
        self.base_mut().add_control_to_container(CustomControlContainer::TOOLBAR, &root);
        self.bar = Some(Bar { root, name, progress });

        // An import or an export from the command line has no later frames, and its scan must find the landmarks.
        if is_headless() {
            self.look_for_videos();
            for video in std::mem::take(&mut self.waiting) {
                bring_up_to_date(&video, false, &|_| true).inspect_err(|cause| report(&video, cause)).ok();
            }
        }
    }

    fn exit_tree(&mut self) {
        self.work = None;
        if let Some(Bar { root, .. }) = self.bar.take() {
            self.base_mut().remove_control_from_container(CustomControlContainer::TOOLBAR, &root);
            root.free();
        }
    }

    fn process(&mut self, _delta: f64) {
        if std::mem::replace(&mut self.generation, generation()) != self.generation {
            self.look_for_videos();
        }
        let is_scanning =
            EditorInterface::singleton().get_resource_filesystem().is_some_and(|files| files.is_scanning());
        if !is_scanning {
            self.collect_result();
        }
        if let Some(video) = self.waiting.pop_if(|_| self.work.is_none() && self.consent != Consent::Asking) {
            let (path, may_download) = (video.clone(), self.consent == Consent::Given);
            self.work =
                Some((video, Background::spawn(move |progress| bring_up_to_date(&path, may_download, progress))));
        }
        let Some(bar) = &mut self.bar else { return };
        bar.root.set_visible(self.work.is_some());
        if let Some((video, work)) = &self.work {
            bar.name.set_text(&own_name(video));
            bar.progress.set_as_ratio(work.progress().into());
        }
    }
}
