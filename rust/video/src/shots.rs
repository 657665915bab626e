//! Cuts, and whether the camera moves, from what lies behind the person.

use glam::Vec2;

use crate::Picture;
use crate::pose::Pose;

/// Cells along each side of a picture.
const CELLS: usize = 48;
/// Grey levels by which a cell differs from its neighbour to be an edge, or from itself before to have changed.
const CONTRAST: f32 = 6.0;
/// At a cut, this share of the picture changes, which is so many times the share in the frame before.
const CUT: [f32; 2] = [0.3, 4.0];
/// Frames over which the background is compared. A slow pan hardly shows from one to the next.
const INTERVAL: usize = 15;
/// The camera has moved if this share of the edges behind the person has changed, of at least so many.
const MOVED: f32 = 0.4;
const FEWEST_EDGES: usize = 20;
/// The hips do not go this share of the person's crop in one frame, unless there is a cut.
const LEAP: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Shots {
    /// The first frames of all shots but the first.
    pub cuts: Vec<usize>,
    count: usize,
    before: Option<Glance>,
    change_before: f32,
    compared_with: Option<Glance>,
    /// For each comparison, whether the camera had moved.
    moves: Vec<bool>,
}

#[derive(Clone)]
struct Glance {
    greys: Vec<f32>,
    /// By cell: whether it is clear of the person.
    is_behind: Vec<bool>,
    person: Option<crate::crop::Crop>,
}

impl Shots {
    pub(crate) fn add(&mut self, picture: &Picture, pose: Option<&Pose>) {
        let now = Glance::at(picture, pose);
        if let Some(before) = self.before.replace(now.clone()) {
            let change =
                (0..CELLS * CELLS).filter(|&cell| now.differs(&before, cell)).count() as f32 / (CELLS * CELLS) as f32;
            let leaps = now
                .person
                .zip(before.person)
                .is_some_and(|(now, then)| now.centre.distance(then.centre) > LEAP * now.up.length());
            let is_sudden = change > CUT[1] * std::mem::replace(&mut self.change_before, change);
            if is_sudden && self.count > 1 && (change > CUT[0] || leaps) {
                self.cuts.push(self.count);
                self.compared_with = None;
            }
        }
        if self.count.is_multiple_of(INTERVAL) {
            let moved = self.compared_with.as_ref().map(|earlier| now.has_moved_from(earlier));
            self.moves.extend(moved);
            self.compared_with = Some(now);
        }
        self.count += 1;
    }

    pub(crate) fn camera_moves(&self) -> bool {
        5 * self.moves.iter().filter(|&&moved| moved).count() > self.moves.len()
    }
}

impl Glance {
    fn at(picture: &Picture, pose: Option<&Pose>) -> Self {
        const SAMPLES: usize = 4;
        let grey = |cell: usize| {
            let green = |sample: usize| {
                let x = (cell % CELLS * SAMPLES + sample % SAMPLES) * picture.width / (CELLS * SAMPLES);
                let y = (cell / CELLS * SAMPLES + sample / SAMPLES) * picture.height / (CELLS * SAMPLES);
                f32::from(picture.pixels[3 * (y * picture.width + x) + 1])
            };
            (0..SAMPLES * SAMPLES).map(green).sum::<f32>() / (SAMPLES * SAMPLES) as f32
        };
        let bounds = pose.map(|pose| {
            let margin = 0.08 * pose.crop.up.length();
            pose.pixels
                .iter()
                .fold((Vec2::MAX, Vec2::MIN), |(least, most), &at| (least.min(at - margin), most.max(at + margin)))
        });
        let is_behind = |cell: usize| {
            let size = Vec2::new(picture.width as f32, picture.height as f32);
            let at = (Vec2::new((cell % CELLS) as f32, (cell / CELLS) as f32) + 0.5) * size / CELLS as f32;
            bounds.is_none_or(|(least, most)| at.clamp(least, most) != at)
        };
        let cells = 0..CELLS * CELLS;
        Self {
            greys: cells.clone().map(grey).collect(),
            is_behind: cells.map(is_behind).collect(),
            person: pose.map(|it| it.crop),
        }
    }

    fn differs(&self, other: &Self, cell: usize) -> bool {
        (self.greys[cell] - other.greys[cell]).abs() > CONTRAST
    }

    fn has_moved_from(&self, earlier: &Self) -> bool {
        let is_edge =
            |&cell: &usize| [1, CELLS].iter().any(|on| (self.greys[cell] - self.greys[cell + on]).abs() > CONTRAST);
        let behind = (0..CELLS * (CELLS - 1))
            .filter(|&cell| cell % CELLS < CELLS - 1 && self.is_behind[cell] && earlier.is_behind[cell]);
        let edges: Vec<usize> = behind.filter(is_edge).collect();
        edges.len() >= FEWEST_EDGES
            && edges.iter().filter(|&&cell| self.differs(earlier, cell)).count() as f32 > MOVED * edges.len() as f32
    }
}
