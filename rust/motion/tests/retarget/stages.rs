//! Analysing, solving and compressing, one at a time.

use understudy_fixtures::{Motion, Rig as Actor};
use understudy_motion::{Options, Rig, analyse, compress, retarget, solve};

use crate::stage::*;
use crate::workshop::unreal_five;

#[test]
fn one_analysis_serves_any_target_and_one_solution_any_key_error() {
    let (source, options) = (performer(&Actor::cc().clip(Motion::Walk, 30)), Options::default());
    let analysis = analyse(&source.rig, &source.takes[0], "Walk", &options).unwrap();
    assert!(analysis.is_loop() && analysis.repairs().is_empty(), "{:?}", analysis.repairs());
    for target in [&*MANNEQUIN, &Rig::new(unreal_five().source().skeleton).unwrap()] {
        let solution = solve(&analysis, target, &options).unwrap();
        for max_error in [0.001, 0.02] {
            let mut options = options.clone();
            options.max_error = max_error;
            assert_eq!(
                compress(&solution, &options),
                retarget(&source.rig, &source.takes[0], target, "Walk", &options)
            );
        }
    }
}
