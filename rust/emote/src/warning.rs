//! What the user should know of a result.

use std::sync::Arc;

use understudy_figure::Part;

use crate::Error;

#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    #[error(
        "the fit is poor at ticks {}. Check that the skin is the one in the frames, and that nothing else is in them",
        as_runs(.0)
    )]
    PoorTicks(Vec<usize>),
    #[error(
        "the {} gains a full turn each loop, which the format cannot repeat: it will spin back between two ticks",
        .0.name()
    )]
    GainsATurn(Part),
    #[error("the measurement was not kept: {0}, or set the rig option to another file")]
    MeasurementNotKept(Arc<Error>),
}

/// Such as "0 to 3, 7".
fn as_runs(ticks: &[usize]) -> String {
    let runs = ticks.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first} to {last}"),
        single => single[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}
