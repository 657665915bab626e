//! Whether a loop's poses hold in the frames after its first period. Thumbnails alone take a kick with one leg for a
//! kick with the other.

use glam::Vec3;
use understudy_figure::{Figure, Part, Shape};

use super::observation::Calibration;
use super::refine::{Estimate, Refiner, blend, corner};
use super::survey::TickSurvey;
use crate::{Cycle, Error, Measurement};

/// The most ticks that are checked.
const CHECKED: usize = 4;
/// Model pixels by which a repeat's box may be elsewhere. A viewer's walk sways its head out of step by nearly that.
const PLAY: f32 = 2.0;

/// `surveys` are from the capture's `first` tick on, and `estimates` are those of the lead-in and one period.
pub(super) fn hold(
    calibration: &Calibration,
    (first, surveys): (usize, &[TickSurvey]),
    estimates: &[Estimate],
    cycle @ Cycle { lead_in, length }: Cycle,
) -> Result<bool, Error> {
    let period = &estimates[lead_in..lead_in + cycle.period()];
    let fastest = period.windows(2).map(|pair| apart(&pair[0].figure, &pair[1].figure)).fold(0.0, f32::max);
    let worst = period.iter().map(|it| it.comparison.residual()).fold(0.0, f32::max);
    let repeats = lead_in + period.len()..surveys.len().min(lead_in + 2 * period.len());
    for index in repeats.clone().step_by(repeats.len().div_ceil(CHECKED).max(1)) {
        let phase = (index - lead_in) as f32 % length;
        let before = (phase as usize).min(period.len() - 1);
        if surveys[index].thumbnail.is_same(&surveys[lead_in + before].thumbnail) {
            continue;
        }
        let span = if before + 1 == period.len() { length - before as f32 } else { 1.0 };
        let share = (phase - before as f32) / span;
        let expected = blend(&period[before].figure, &period[(before + 1) % period.len()].figure, share);
        let found = Refiner::near(&expected).refine(&calibration.observe(first + index, &surveys[index])?, expected);
        // Between two ticks, a straight line cuts the corner.
        let play = PLAY + fastest * share * (1.0 - share);
        if apart(&expected, &found.figure) > play || found.comparison.residual() > worst + Measurement::POOR / 2.0 {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Model pixels, for the box that has moved most.
fn apart(one: &Figure, other: &Figure) -> f32 {
    let of_box = |part: Part| {
        let moved = |signs| {
            let [one, other] = [one, other].map(|figure| corner(figure, part, Shape::of(part, false), signs));
            one.distance(other)
        };
        (moved(Vec3::ONE) + moved(-Vec3::ONE)) / 2.0
    };
    Part::BOXES.into_iter().map(of_box).fold(0.0, f32::max) / one.scale
}
