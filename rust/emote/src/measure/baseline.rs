//! CMA-ES alone, on the same renderer and cost: what the benchmark measures the fitter against.

use std::time::{Duration, Instant};

use cmaes::{CMAESOptions, DVector};
use glam::Vec3;
use understudy_figure::{Channel, Figure, Model, Part, Pose, Skin};

use super::observation::Calibration;
use super::progress::Progress;
use super::refine::Estimate;
use super::survey;
use crate::{Capture, Error, Measurement};

/// A tick counts as reached with a residual this many times the fitter's.
const ALLOWANCE: f32 = 1.05;

/// How many ticks of `goal` CMA-ES reaches within `cap`, each from the one before, and the time that it took.
///
/// It is given the scale and the light, and restarts from its best with a larger population whenever it stalls.
#[doc(hidden)]
pub fn cma_es_alone(
    capture: &Capture,
    skin: &Skin,
    goal: &Measurement,
    cap: Duration,
) -> Result<(usize, Duration), Error> {
    let started = Instant::now();
    let surveys = survey::survey(capture, 0..capture.tick_count(), &Progress::new(&|_| true, 1.0))?;
    let first = &goal.ticks[0];
    let mut calibration = Calibration::new(capture, Model::new(skin.clone()), goal.units_per_px);
    calibration.calibrate_light(first.tick, &surveys[first.tick], &Figure::new(&first.pose))?;
    let centre = Vec3::from(surveys[first.tick].centre / calibration.unit);
    let mut pose = Figure::new(&Pose::default()).moved(centre - Vec3::Y * 17.0).pose();

    for (reached, wanted) in goal.ticks.iter().enumerate() {
        let observation = calibration.observe(wanted.tick, &surveys[wanted.tick])?;
        let estimate = |pose: &Pose| Estimate::new(&observation, Figure::new(pose));
        for restart in 0.. {
            let Some(left) = cap.checked_sub(started.elapsed()) else { return Ok((reached, started.elapsed())) };
            let start = pose;
            let options = CMAESOptions::new(vec![0.0; Pose::portable_channels().count()], 1.0)
                .population_size(16 << restart.min(4))
                .tol_x(0.005)
                .max_time(left)
                .seed(restart);
            let mut evolution = options
                .build(|genes: &DVector<f64>| f64::from(estimate(&posed(&start, genes)).cost))
                .expect("the options are valid");
            let is_reached = loop {
                let has_stalled = evolution.next_parallel().is_some();
                pose = evolution.overall_best_individual().map_or(pose, |best| posed(&start, &best.point));
                let is_reached = estimate(&pose).comparison.residual() <= ALLOWANCE * wanted.residual;
                if is_reached || has_stalled {
                    break is_reached;
                }
            };
            if is_reached {
                break;
            }
        }
    }
    Ok((goal.ticks.len(), started.elapsed()))
}

fn posed(start: &Pose, genes: &DVector<f64>) -> Pose {
    let spread = |(part, channel): (Part, Channel)| match part {
        _ if channel.is_angle() => 0.15,
        Part::Body => 1.0 / Pose::BLOCK,
        _ => 0.4,
    };
    let mut pose = *start;
    Pose::portable_channels().zip(genes).for_each(|(key, &gene)| pose[key] += gene as f32 * spread(key));
    pose
}
