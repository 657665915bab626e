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
/// An upright band of the picture has moved if this share of its edges behind the person has changed, of at least so
/// many. The camera has if most of those bands have, and half of all: a passer-by is in few, and so is a shadow.
const MOVED: f32 = 0.4;
const FEWEST_EDGES: usize = 4;
const BANDS: usize = 8;
/// A cut within one scene changes only this share of the picture, but moves the body by so many trunk lengths.
const JUMP_CUT: [f32; 2] = [0.02, 0.6];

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
    person: Option<Pose>,
}

impl Shots {
    pub(crate) fn add(&mut self, picture: &Picture, pose: Option<&Pose>) {
        let now = Glance::at(picture, pose);
        if let Some(before) = self.before.replace(now.clone()) {
            let change =
                (0..CELLS * CELLS).filter(|&cell| now.differs(&before, cell)).count() as f32 / (CELLS * CELLS) as f32;
            let leaps =
                now.person.as_ref().zip(before.person).is_some_and(|(now, then)| now.way_from(&then) > JUMP_CUT[1]);
            let is_sudden = change > CUT[1] * self.change_before;
            // It fades, since the frame before may have been a repeat.
            self.change_before = change.max(0.7 * self.change_before);
            if is_sudden && self.count > 1 && change > if leaps { JUMP_CUT[0] } else { CUT[0] } {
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
            person: pose.cloned(),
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
        let has_moved = |band: usize| {
            let edges = edges.iter().filter(|&cell| cell % CELLS * BANDS / CELLS == band);
            let (count, changed) = (edges.clone().count(), edges.filter(|&&cell| self.differs(earlier, cell)).count());
            (count >= FEWEST_EDGES).then_some(changed as f32 > MOVED * count as f32)
        };
        let bands: Vec<bool> = (0..BANDS).filter_map(has_moved).collect();
        let moved = bands.iter().filter(|&&moved| moved).count();
        2 * moved > bands.len() && 2 * moved >= BANDS
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::crop::Crop;

    /// What is made of 60 frames of a chequered wall. `scene` gives a frame's pan, the place of a dark figure, and
    /// whether that is the one who is tracked.
    fn shots(scene: impl Fn(usize) -> (usize, usize, bool)) -> (Vec<usize>, bool) {
        let mut shots = Shots::default();
        for (pan, place, is_tracked) in (0..60).map(scene) {
            let grey = |x: usize, y: usize| {
                if x.abs_diff(place) < 20 { 0 } else { 100 + 80 * (((x + pan) / 24 + y / 24) % 2) as u8 }
            };
            let pixels = (0..192 * 192).flat_map(|at| [grey(at % 192, at / 192); 3]).collect();
            let points = std::array::from_fn(|point| Vec2::new(place as f32, 3.0 * point as f32));
            let crop = Crop::round_person(points[23], points[0]);
            let pose =
                Pose { world: points.map(|_| Vec3::ZERO), pixels: points, visibility: points.map(|_| 1.0), crop };
            shots.add(&Picture { width: 192, height: 192, pixels }, is_tracked.then_some(&pose));
        }
        let camera_moves = shots.camera_moves();
        (shots.cuts, camera_moves)
    }

    #[test]
    fn a_pan_and_cuts_are_noticed_and_a_passer_by_is_neither() {
        assert_eq!(shots(|frame| (frame, 90, true)), (vec![], true));
        assert_eq!(shots(|frame| (frame / 40 * 24, 90, true)), (vec![40], false));
        assert_eq!(shots(|frame| (0, 90 + frame / 40 * 26, true)), (vec![40], false));
        assert_eq!(shots(|frame| (0, 40 + frame, false)), (vec![], false));
    }

    #[test]
    fn a_shadow_on_a_bare_wall_is_no_pan() {
        let mut shots = Shots::default();
        for frame in 0..60 {
            let grey =
                |at: usize| if (50..118).contains(&(at % 192)) && (at / 192 + frame) % 30 < 15 { 90 } else { 160 };
            let pixels = (0..192 * 192).flat_map(|at| [grey(at); 3]).collect();
            shots.add(&Picture { width: 192, height: 192, pixels }, None);
        }
        assert!(!shots.camera_moves());
    }
}
