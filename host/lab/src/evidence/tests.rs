use std::collections::HashMap;

use super::*;

const RUNS: u64 = 2_000;
const PAIRS_IN_A_RUN: usize = 2_000;

/// The score after each pair of one simulated run, given the chances that only A and only B wins.
fn simulate(seed: u64, only_a: f64, only_b: f64) -> impl Iterator<Item = Score> {
    let (mut dice, mut score) = (fastrand::Rng::with_seed(seed), Score::default());
    (0..PAIRS_IN_A_RUN).map(move |_| {
        let roll = dice.f64();
        score.add(roll < only_a, roll >= 1.0 - only_b);
        score
    })
}

/// The share of runs that end with each of A and B, when the score is judged after every pair.
fn verdicts(only_a: f64, only_b: f64, judge: impl Fn(Score) -> Verdict) -> [f64; 2] {
    // Ties do not move a verdict, which another test shows, so few scores need to be judged.
    let mut judged = HashMap::new();
    let mut judge = |score| *judged.entry(score).or_insert_with(|| judge(score));
    let ends: Vec<_> = (0..RUNS)
        .filter_map(|seed| {
            let mut last = Score::default();
            let untied = simulate(seed, only_a, only_b).map(|score| Score { tied: 0, ..score });
            let changed = untied.filter(|score| std::mem::replace(&mut last, *score) != *score);
            changed.map(&mut judge).find(|verdict| *verdict != Verdict::Undecided)
        })
        .collect();
    [Verdict::A, Verdict::B].map(|side| ends.iter().filter(|end| **end == side).count() as f64 / RUNS as f64)
}

#[test]
fn equals_get_a_verdict_no_more_often_than_the_level_allows() {
    for (chance, confidence) in [(0.05, 0.95), (0.25, 0.95), (0.25, 0.8)] {
        let shares = verdicts(chance, chance, |score| score.verdict(confidence));
        let allowed = (1.0 - confidence) / 2.0;
        assert!(shares.iter().all(|&share| share <= allowed), "{shares:?} at {chance} and {confidence}");
        assert!(shares.iter().all(|&share| share > allowed / 5.0), "needlessly timid: {shares:?}");
    }
}

#[test]
fn an_ordinary_test_that_is_repeated_after_every_pair_fails_the_same_check() {
    let [share, _] = verdicts(0.25, 0.25, |Score { only_a, only_b, .. }| {
        let is_ahead = only_a as f64 - only_b as f64 > 1.96 * ((only_a + only_b) as f64).sqrt();
        if is_ahead { Verdict::A } else { Verdict::Undecided }
    });
    assert!(share > 0.15, "{share}");
}

#[test]
fn a_lead_of_ten_points_is_found_on_either_side() {
    let judge = |score: Score| score.verdict(0.95);
    assert!(verdicts(0.25, 0.15, judge)[0] > 0.99);
    assert!(verdicts(0.15, 0.25, judge)[1] > 0.99);
}

#[test]
fn the_interval_holds_the_true_difference_at_every_look() {
    for (only_a, only_b) in [(0.1, 0.4), (0.9, 0.02), (0.0, 0.03)] {
        let misses = |score: Score| {
            score.is_above(only_b - only_a, 0.95) || score.swapped().is_above(only_a - only_b, 0.95)
        };
        let missed = (0..200).filter(|&seed| simulate(seed, only_a, only_b).step_by(50).any(misses)).count();
        assert!(missed <= 10, "{missed} of 200 at {only_a} and {only_b}");
    }
}

#[test]
fn the_verdict_agrees_with_the_interval_whatever_the_ties() {
    let counts = [0, 1, 7, 12, 60, 900, 1_100, 500_000];
    for (only_a, only_b) in counts.into_iter().flat_map(|a| counts.map(|b| (a, b))) {
        let verdict = Score { only_a, only_b, tied: 0 }.verdict(0.95);
        for score in [0, 30, 400_000].map(|tied| Score { only_a, only_b, tied }) {
            let [low, high] = score.interval(0.95);
            assert!(-1.0 <= low && low <= score.difference(), "{score:?}");
            assert!(score.difference() <= high && high <= 1.0, "{score:?}");
            assert_eq!(
                (verdict == Verdict::B, verdict == Verdict::A),
                (low >= 0.0, high <= 0.0),
                "{score:?}"
            );
            assert_eq!(score.verdict(0.95), verdict);
        }
    }
}

#[test]
fn eight_pairs_in_a_row_decide_and_seven_do_not() {
    // After n of them the wealth is (2^(n+1) - 1) / (n + 1), and it must reach 40.
    let verdict = |only_b| Score { only_b, ..Score::default() }.verdict(0.95);
    assert_eq!([verdict(7), verdict(8)], [Verdict::Undecided, Verdict::B]);
}

#[test]
fn the_interval_is_less_than_twice_as_wide_as_one_that_allows_a_single_look() {
    let [low, high] = Score { only_a: 400, only_b: 400, tied: 1_200 }.interval(0.95);
    let single_look = 2.0 * 1.96 * (0.4_f64 / 2_000.0).sqrt();
    assert!((single_look..2.0 * single_look).contains(&(high - low)), "{low} to {high}");
}
