//! Following one person through a video.
//!
//! Each frame is looked at where the frame before had the person. So that all cores work, stretches are begun afresh
//! by the detector, and one that turns out to have begun on somebody else is done again.

use std::path::Path;

use glam::Vec3;
use understudy_formats::{Filming, LandmarksFile};

use crate::crop::Crop;
use crate::hands::{self, Hand};
use crate::network::Core;
use crate::pose::{self, Pose};
use crate::shots::Shots;
use crate::{Error, Frames, Models, Picture, detector};

/// Pixels. Hands need more than the body does.
const LONGEST_SIDE: usize = 1280;
const STRETCH: usize = 30;
/// Each holds a stretch's pictures.
const MOST_WORKERS: usize = 4;
/// Frames between searches while nobody is found. Those between are tracked backwards from a find.
const SEARCH_INTERVAL: usize = 5;
/// Stretches between closer searches for other people, and the most finds that one of those looks at.
const CENSUS_INTERVAL: usize = 4;
const MOST_SUSPECTS: usize = 4;
const MOST_MINUTES: u32 = 20;

/// `progress` hears the share that is done, and gives false to cancel.
pub fn track(video: &Path, models: &Models, progress: &dyn Fn(f32) -> bool) -> Result<LandmarksFile, Error> {
    let mut frames = Frames::open(video, LONGEST_SIDE)?;
    let (rate, expected) = (frames.rate, frames.duration.map(|seconds| seconds * frames.rate));
    let check_length =
        |count: f64| (count <= f64::from(60 * MOST_MINUTES) * rate).then_some(()).ok_or(Error::TooLong(MOST_MINUTES));
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_WORKERS);
    let workers: Vec<Worker> = (0..cores).map(|_| Worker { models, core: Core::new() }).collect();
    let (mut seen, mut shots, mut size) = (Vec::<Option<Seen>>::new(), Shots::default(), [0; 2]);
    let (mut crowds, mut censuses) = (Vec::new(), Vec::new());
    loop {
        check_length(expected.unwrap_or_default().max(seen.len() as f64))?;
        progress(expected.map_or(0.0, |all| (seen.len() as f64 / all).min(1.0) as f32))
            .then_some(())
            .ok_or(Error::Cancelled)?;
        let pictures: Vec<Picture> = frames.by_ref().take(cores * STRETCH).collect::<Result<_, _>>()?;
        let Some(first) = pictures.first() else { break };
        size = [first.width, first.height];
        let last_crop = |seen: &[Option<Seen>]| seen.iter().rev().take(STRETCH).flatten().next().map(|it| it.pose.crop);
        let stretches = std::thread::scope(|scope| {
            let work: Vec<_> = workers
                .iter()
                .zip(pictures.chunks(STRETCH))
                .map(|(worker, it)| scope.spawn(|| worker.follow(it, None)))
                .collect();
            work.into_iter().map(|work| work.join().expect("a worker does not panic")).collect::<Vec<_>>()
        });
        for (stretch, pictures) in stretches.into_iter().zip(pictures.chunks(STRETCH)) {
            let (mut stretch, crop) = (stretch?, last_crop(&seen));
            if crowds.len().is_multiple_of(CENSUS_INTERVAL) {
                let mut followed =
                    pictures.iter().zip(&stretch.frames).filter_map(|(picture, it)| Some((picture, it.as_ref()?)));
                censuses.extend(
                    followed.next_back().map(|(picture, it)| workers[0].sees_another(picture, &it.pose)).transpose()?,
                );
            }
            crowds.push(stretch.people > 1);
            if crop
                .is_some_and(|crop| !stretch.frames[0].as_ref().is_some_and(|it| it.pose.crop.is_of_same_person(crop)))
            {
                stretch = workers[0].follow(pictures, crop)?;
            }
            pictures
                .iter()
                .zip(&stretch.frames)
                .for_each(|(picture, it)| shots.add(picture, it.as_ref().map(|it| &it.pose)));
            seen.extend(stretch.frames);
        }
    }
    seen.iter().any(Option::is_some).then_some(()).ok_or(Error::Nobody)?;
    let several_people = [crowds, censuses].iter().any(|all| 4 * all.iter().filter(|&&it| it).count() > all.len());
    let filming =
        Filming { size, camera_moves: shots.camera_moves(), cuts: shots.cuts, several_people, ..Filming::default() };
    Ok(to_file(&seen, rate, filming))
}

struct Worker<'a> {
    models: &'a Models,
    core: Core,
}

struct Seen {
    pose: Pose,
    hands: [Option<Hand>; 2],
}

struct Stretch {
    frames: Vec<Option<Seen>>,
    /// The most that the detector found at once.
    people: usize,
}

impl Worker<'_> {
    /// `crop` is where the person was just before.
    fn follow(&self, pictures: &[Picture], mut crop: Option<Crop>) -> Result<Stretch, Error> {
        let (mut poses, mut people) = (Vec::<Option<Pose>>::new(), 0);
        for (frame, picture) in pictures.iter().enumerate() {
            let mut pose = self.look(picture, crop)?;
            if pose.is_none() && (crop.is_some() || frame % SEARCH_INTERVAL == 0) {
                let found = detector::people(self.models, picture, &self.core)?;
                people = people.max(found.len());
                pose = found.into_iter().find_map(|crop| self.look_twice(picture, crop).transpose()).transpose()?;
            }
            crop = pose.as_ref().map(|pose| pose.crop);
            poses.push(pose);
        }
        for frame in (1..poses.len()).rev() {
            if poses[frame - 1].is_none() {
                poses[frame - 1] = self.look(&pictures[frame - 1], poses[frame].as_ref().map(|next| next.crop))?;
            }
        }
        let with_hands = |picture, pose: Pose| {
            let [left, right] = [0, 1].map(|side| hands::find(self.models, picture, &pose, side, &self.core));
            Ok(Seen { hands: [left?, right?], pose })
        };
        let frames =
            pictures.iter().zip(poses).map(|(picture, pose)| pose.map(|pose| with_hands(picture, pose)).transpose());
        Ok(Stretch { frames: frames.collect::<Result<_, Error>>()?, people })
    }

    /// Whether there is a body that lies a trunk's length or more from the one that is `followed`.
    fn sees_another(&self, picture: &Picture, followed: &Pose) -> Result<bool, Error> {
        let suspects = detector::possible_people(self.models, picture, &self.core)?.into_iter();
        for crop in suspects.filter(|crop| !crop.is_of_same_person(followed.crop)).take(MOST_SUSPECTS) {
            if self.look_twice(picture, crop)?.is_some_and(|other| followed.way_from(&other) > 1.0) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The detector's crop is rough, and a second look is as good as a tracked one.
    fn look_twice(&self, picture: &Picture, crop: Crop) -> Result<Option<Pose>, Error> {
        self.look(picture, self.look(picture, Some(crop))?.map(|rough| rough.crop))
    }

    fn look(&self, picture: &Picture, crop: Option<Crop>) -> Result<Option<Pose>, Error> {
        crop.map_or(Ok(None), |crop| pose::find(self.models, picture, crop, &self.core))
    }
}

fn to_file(seen: &[Option<Seen>], rate: f64, mut filming: Filming) -> LandmarksFile {
    let rounded = |number: f32| (number * 1e4).round() / 1e4;
    let each = || seen.iter().map(Option::as_ref);
    let world = |pose: &Pose| {
        pose.world.iter().zip(pose.visibility).map(|(at, seen)| at.extend(seen).to_array().map(rounded)).collect()
    };
    let pixels =
        |pose: &Pose| pose.pixels.iter().map(|at| at.to_array().map(|it| (it * 10.0).round() / 10.0)).collect();
    let hand = |hand: Hand| hand.iter().map(|at: &Vec3| at.to_array().map(rounded)).collect();
    filming.pixels = each().map(|it| it.map(|it| pixels(&it.pose))).collect();
    filming.hands = each().map(|it| [0, 1].map(|side| it?.hands[side].map(hand))).collect();
    LandmarksFile { fps: rate as f32, frames: each().map(|it| it.map(|it| world(&it.pose))).collect(), video: filming }
}
