//! Finding a pose from nothing, and repairing one that is partly wrong.
//!
//! The stages are: the head, over all orientations; the torso, under each likely head; each limb from its socket;
//! everything together; and then the *look-alikes*: a box or the whole figure turned about its length, which has the
//! same outline and differs only in colour.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{IVec3, Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Figure, Model, Part, Placement, Pose, WAIST};

use super::evolve::{Search, orientations};
use super::observation::Observation;
use super::probe::Probe;
use super::refine::{Estimate, Refiner};

pub(super) const LIMBS: [Part; 4] = [Part::RightLeg, Part::LeftLeg, Part::RightArm, Part::LeftArm];
/// What a change must save to be made. Less is noise, and would make a plain limb flicker between look-alikes.
const LEAST_GAIN: f32 = 0.25;
/// Model pixels from its socket at which a box is in doubt.
const FAR_FROM_SOCKET: f32 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Searcher<'a> {
    pub observation: &'a Observation<'a>,
    pub refiner: Refiner<'a>,
    pub seed: u64,
}

impl Searcher<'_> {
    /// `scale` is the figure's, as far as it is known.
    pub(super) fn search_afresh(&self, scale: f32) -> Estimate {
        let blank = Figure { scale, ..Figure::new(&Pose::default()) };
        let heads = self.heads(&blank);
        let trunks: Vec<Figure> = heads
            .par_iter()
            .enumerate()
            .flat_map_iter(|(rank, head)| self.trunks(&blank, head, 3 - rank.min(2)))
            .collect();
        let mut estimates: Vec<Estimate> =
            trunks.into_par_iter().map(|trunk| self.refiner.refine(self.observation, self.with_limbs(trunk))).collect();
        estimates.sort_by(|one, other| one.cost.total_cmp(&other.cost));
        let best = self.repair(estimates[0].clone(), &Part::BOXES);

        // The runner-up may have the right torso, and only its limbs wrong.
        let torso = |estimate: &Estimate| estimate.figure[Part::Torso].rotation;
        let rival = estimates
            .into_iter()
            .find(|estimate| torso(estimate).angle_between(torso(&best)) > 0.8 && estimate.cost < 2.0 * best.cost);
        let look_alike = self.refiner.refine(self.observation, self.with_limbs(turned_round(&best.figure)));
        let rivals = rival
            .into_iter()
            .chain((look_alike.cost < 2.0 * best.cost).then_some(look_alike))
            .map(|estimate| self.repair(estimate, &Part::BOXES));
        Estimate::best(rivals.collect::<Vec<_>>().into_iter().chain([best.clone()])).unwrap_or(best)
    }

    /// Looks for a better place for each of `parts`, again and again while that helps.
    pub(super) fn repair(&self, mut estimate: Estimate, parts: &[Part]) -> Estimate {
        for _ in 0..3 {
            let before = estimate.cost;
            for &part in parts {
                let tries: Vec<Estimate> = self
                    .alternatives(&estimate.figure, part)
                    .into_par_iter()
                    .map(|start| self.refiner.refine(self.observation, start))
                    .collect();
                estimate =
                    Estimate::best(tries).filter(|best| best.cost < estimate.cost - LEAST_GAIN).unwrap_or(estimate);
            }
            if estimate.cost > before - 4.0 * LEAST_GAIN {
                break;
            }
        }
        estimate
    }

    pub(super) fn alternatives(&self, figure: &Figure, part: Part) -> Vec<Figure> {
        let (placed, with) = (figure[part], |placed| figure.with(part, placed));
        if part == Part::Torso {
            let found = self.trunks(figure, &figure[Part::Head], 2).into_iter().map(|trunk| trunk[Part::Torso]);
            return found.map(with).collect();
        }
        let mut turns = [FRAC_PI_2, PI, -FRAC_PI_2].map(Quat::from_rotation_y).to_vec();
        let mut found = self.place(figure, part, &Part::BOXES);
        found.truncate(3);
        // A limb that lies far from its socket may be the wrong way up, or hang from anywhere near.
        if placed.position.distance(figure.socket(part).position) > FAR_FROM_SOCKET * figure.scale {
            turns.extend([Quat::from_rotation_x(PI), Quat::from_rotation_z(PI)]);
            let shifts =
                Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|along| along * 1.25 * FAR_FROM_SOCKET);
            found.extend(shifts.map(|shift| self.place_off_socket(figure, part, &Part::BOXES, shift)[0]));
        }
        let look_alikes =
            turns.into_iter().map(|turn| look_alike(&self.observation.calibration.model, figure, part, turn));
        found.into_iter().chain(look_alikes).map(with).chain(self.exchanges(figure, part)).collect()
    }

    /// Two limbs that hold each other's place cannot be repaired one at a time. A pair is tried under its left limb.
    fn exchanges(&self, figure: &Figure, left: Part) -> Vec<Figure> {
        let right = match left {
            Part::LeftArm => Part::RightArm,
            Part::LeftLeg => Part::RightLeg,
            _ => return Vec::new(),
        };
        let but_right: Vec<Part> = Part::BOXES.into_iter().filter(|&part| part != right).collect();
        let afresh = figure.with(left, self.place(figure, left, &but_right)[0]);
        let afresh = afresh.with(right, self.place(&afresh, right, &Part::BOXES)[0]);

        let exchanged = |placement: &dyn Fn(Part, Part) -> Placement| {
            figure.with(left, placement(left, right)).with(right, placement(right, left))
        };
        let crossed = exchanged(&|own, other| Placement { position: figure.socket(own).position, ..figure[other] });
        // A search that began with the figure back to front leaves each limb in the other's place, half turned.
        let turned_round = exchanged(&|_, other| {
            look_alike(&self.observation.calibration.model, figure, other, Quat::from_rotation_y(PI))
        });
        vec![afresh, crossed, turned_round]
    }

    fn penalty(&self, part: Part, placed: &Placement, socket: &Placement) -> f32 {
        let priors = &self.observation.calibration.priors;
        priors.for_a_lone_box * priors.of_box(part, placed, socket)
    }

    fn search(
        &self,
        part: Part,
        cost: &(dyn Fn(&Placement) -> f32 + Sync),
        starts: Vec<Placement>,
        runs: usize,
    ) -> Vec<Placement> {
        Search {
            shape: self.observation.calibration.model.shape(part),
            can_bend: part != Part::Head,
            cost,
            seed: self.seed,
        }
        .run(starts, runs)
    }

    fn heads(&self, blank: &Figure) -> Vec<Placement> {
        let probe = Probe::new(self.observation, blank, Part::Head, &[]);
        let grid = (0..31 * 31 * 31).map(|at| (IVec3::new(at % 31, at / 31 % 31, at / 961) - 15).as_vec3() * 1.4);
        let mut deep: Vec<(f32, Vec3)> =
            grid.map(|at| at + Vec3::from(self.observation.centre)).map(|at| (probe.depth_inside(at), at)).collect();
        deep.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut middles: Vec<Vec3> = Vec::new();
        for (_, at) in deep.into_iter().take(2000) {
            if middles.len() < 12 && middles.iter().all(|other| other.distance(at) > 2.5) {
                middles.push(at);
            }
        }
        let at = |middle: Vec3, rotation: Quat| Placement {
            rotation,
            position: middle + rotation * Vec3::Y * 4.0 * blank.scale,
            bend: 0.0,
            axis: 0.0,
        };
        let starts = middles.into_iter().flat_map(|middle| orientations(500).map(move |rotation| at(middle, rotation)));
        let mut heads = self.search(Part::Head, &|placed| probe.cost(placed), starts.collect(), 16);
        heads.truncate(4);
        heads
    }

    /// Up to `count` figures with that head, and a torso under it.
    pub(super) fn trunks(&self, blank: &Figure, head: &Placement, count: usize) -> Vec<Figure> {
        let figure = blank.with(Part::Head, *head);
        let probe = Probe::new(self.observation, &figure, Part::Torso, &[Part::Head]);
        let with = |torso: &Placement| figure.with(Part::Torso, *torso);
        let cost = |torso: &Placement| {
            probe.cost(torso)
                + self.penalty(Part::Head, head, &with(torso).socket(Part::Head))
                + self.penalty(Part::Torso, torso, torso)
        };
        let starts = orientations(600).flat_map(|chest| {
            [-0.7, 0.0, 0.7, 1.4].map(|bend: f32| {
                let (rotation, waist) = (chest * Quat::from_rotation_x(-bend), WAIST * figure.scale);
                Placement { rotation, position: head.position + chest * waist - rotation * waist, bend, axis: 0.0 }
            })
        });
        self.search(Part::Torso, &cost, starts.collect(), 8).iter().take(count).map(with).collect()
    }

    pub(super) fn with_limbs(&self, mut figure: Figure) -> Figure {
        let mut placed = vec![Part::Head, Part::Torso];
        for part in LIMBS {
            figure[part] = self.place(&figure, part, &placed)[0];
            placed.push(part);
        }
        figure
    }

    /// Places for the head or a limb, near its socket and among `others`, best first.
    pub(super) fn place(&self, figure: &Figure, part: Part, others: &[Part]) -> Vec<Placement> {
        self.place_off_socket(figure, part, others, Vec3::ZERO)
    }

    /// As if the socket were moved by `shift`, in model pixels along the torso's axes.
    fn place_off_socket(&self, figure: &Figure, part: Part, others: &[Part], shift: Vec3) -> Vec<Placement> {
        let (probe, mut socket) = (Probe::new(self.observation, figure, part, others), figure.socket(part));
        socket.position += socket.rotation * shift * figure.scale;
        let bends: &[f32] = match part {
            Part::Head => &[0.0],
            _ if part.is_arm() => &[0.0, -0.9, -1.8, 0.9],
            _ => &[0.0, 0.9, 1.8, -0.9],
        };
        let starts = orientations(400).flat_map(|turn| {
            bends.iter().map(move |&bend| Placement { rotation: socket.rotation * turn, bend, ..socket })
        });
        self.search(
            part,
            &|placed| probe.cost(placed) + self.penalty(part, placed, &socket),
            starts.chain([socket]).collect(),
            6,
        )
    }
}

/// The box in the same space, turned about its middle. Turned half round, it bends the other way.
pub(super) fn look_alike(model: &Model, figure: &Figure, part: Part, turn: Quat) -> Placement {
    let (placed, centre) = (figure[part], model.shape(part).centre * figure.scale);
    let rotation = placed.rotation * turn;
    let position = placed.position + placed.rotation * centre - rotation * centre;
    Placement { rotation, position, bend: placed.bend * (turn * Vec3::Z).z, axis: 0.0 }
}

/// Back to front: the torso turned half round and bent the other way.
fn turned_round(figure: &Figure) -> Figure {
    let mut look_alike = *figure;
    look_alike[Part::Torso].rotation *= Quat::from_rotation_y(PI);
    look_alike[Part::Torso].bend *= -1.0;
    look_alike
}
