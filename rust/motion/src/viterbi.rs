//! The cheapest way through each step's candidates, by Viterbi's method.

/// One of `N` candidates for each of the `steps`. `cost` is given a step and the candidates of the two steps before it
/// and of itself. Where those steps do not exist, it must not look at theirs.
pub fn cheapest_path<const N: usize>(steps: usize, cost: impl Fn(usize, [usize; 3]) -> f32) -> Vec<usize> {
    let least = |costs: [f32; N]| (0..N).min_by(|&one, &other| costs[one].total_cmp(&costs[other])).unwrap_or(0);
    // By the candidates of the last step and of the one before it.
    let mut totals = [[0.0; N]; N];
    let mut came_from = vec![[[0; N]; N]; steps];
    for (step, came_from) in came_from.iter_mut().enumerate() {
        let so_far = totals;
        for (own, before) in (0..N).flat_map(|own| (0..N).map(move |before| (own, before))) {
            let ways = std::array::from_fn(|earlier| so_far[before][earlier] + cost(step, [earlier, before, own]));
            came_from[own][before] = least(ways);
            totals[own][before] = ways[least(ways)];
        }
    }
    let mut own = least(totals.map(|row| row[least(row)]));
    let (mut before, mut path) = (least(totals[own]), vec![0; steps]);
    for (chosen, came_from) in path.iter_mut().zip(came_from).rev() {
        (*chosen, own, before) = (own, before, came_from[own][before]);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swing_goes_on_through_a_step_in_which_its_mirror_image_looks_better() {
        let place = |step: usize, candidate: usize| (step as f32 - 2.5) * [1.0, -1.0][candidate];
        let looks = [[0.0, 0.3], [0.0, 0.3], [0.0, 0.0], [0.2, 0.0], [0.2, 0.0], [0.0, 0.1]];
        let cost = |step: usize, [earlier, before, own]: [usize; 3]| {
            let jerk = || place(step - 2, earlier) - 2.0 * place(step - 1, before) + place(step, own);
            looks[step][own] + if step < 2 { 0.0 } else { jerk().abs() }
        };
        assert_eq!(cheapest_path::<2>(looks.len(), cost), [0; 6]);
        assert_eq!(cheapest_path::<2>(looks.len(), |step, [.., own]| looks[step][own]), [0, 0, 0, 1, 1, 0]);
    }
}
