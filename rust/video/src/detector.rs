//! Finding people in a picture, by their faces.

use glam::Vec2;

use crate::crop::Crop;
use crate::network::{Core, sigmoid};
use crate::{Error, Models, Picture};

const SIDE: usize = 224;
/// The cells along each grid of guesses, and the guesses in a cell.
const GRIDS: [(usize, usize); 3] = [(28, 2), (14, 2), (7, 6)];
const LIKELY: f32 = 0.5;
const POSSIBLE: f32 = 0.2;

/// The largest comes first.
pub(crate) fn people(models: &Models, picture: &Picture, core: &Core) -> Result<Vec<Crop>, Error> {
    find(models, picture, Crop::whole(picture), LIKELY, core)
}

/// Also those whose faces are small, blurred or turned away, and some things that are nobody.
pub(crate) fn possible_people(models: &Models, picture: &Picture, core: &Core) -> Result<Vec<Crop>, Error> {
    let [one, other] = Crop::halves(picture).map(|half| find(models, picture, half, POSSIBLE, core));
    Ok([one?, other?].concat())
}

fn find(models: &Models, picture: &Picture, area: Crop, least_score: f32, core: &Core) -> Result<Vec<Crop>, Error> {
    let [guesses, scores] = models.detector.run(area.planes(picture, SIDE, -1.0), core)?;
    let anchors = GRIDS.into_iter().flat_map(|(cells, each)| {
        (0..cells * cells * each)
            .map(move |at| (Vec2::new((at / each % cells) as f32, (at / each / cells) as f32) + 0.5) / cells as f32)
    });
    let guess = |((anchor, numbers), score): ((Vec2, &[f32]), f32)| {
        let point = |at: usize| area.in_picture(anchor + Vec2::from_slice(&numbers[at..]) / SIDE as f32);
        let face_size = numbers[2] / SIDE as f32 * area.up.length();
        Guess { score: sigmoid(score), face: point(0), face_size, body: Crop::round_person(point(4), point(6)) }
    };
    let mut guesses: Vec<Guess> =
        anchors.zip(guesses.chunks(12)).zip(scores).map(guess).filter(|it| it.score > least_score).collect();

    let mut people = Vec::new();
    while let Some(&best) = guesses.iter().max_by(|one, other| one.score.total_cmp(&other.score)) {
        let same: Vec<Guess> =
            guesses.extract_if(.., |it| it.face.distance(best.face) <= 0.6 * best.face_size.abs()).collect();
        let total: f32 = same.iter().map(|it| it.score).sum();
        let mean = |of: fn(&Guess) -> Vec2| same.iter().map(|it| of(it) * it.score).sum::<Vec2>() / total;
        people.push(Crop { centre: mean(|it| it.body.centre), up: mean(|it| it.body.up) });
    }
    people.sort_by(|one, other| other.up.length().total_cmp(&one.up.length()));
    Ok(people)
}

#[derive(Clone, Copy)]
struct Guess {
    score: f32,
    face: Vec2,
    face_size: f32,
    body: Crop,
}
