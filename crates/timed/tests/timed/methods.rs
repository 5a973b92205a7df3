//! The three methods against each other, on seeded random automata.

use crate::{purpose, specification};
use fastrand::Rng;
use ironbird_diagnostic::Span;
use ironbird_timed::grid::Grid;
use ironbird_timed::{Bound, Edge, Method, Product, Specification, check, derive, script};
use std::collections::HashSet;

fn bound(rng: &mut Rng, clocks: usize, upper: bool) -> Bound {
    Bound::new(rng.usize(..clocks), upper, rng.bool(), rng.i64(1..7), Span::default())
}

fn random_specification(rng: &mut Rng) -> Specification {
    let (clocks, locations) = (rng.usize(1..=3), rng.usize(2..=4));
    let invariants =
        (0..locations).map(|_| Vec::from_iter((rng.u8(..3) == 0).then(|| bound(rng, clocks, true)))).collect();
    let edges = (0..locations * 3).map(|index| Edge {
        from: index / 3,
        to: rng.usize(..locations),
        action: rng.usize(..4),
        guard: [false, true]
            .into_iter()
            .flat_map(|upper| (0..rng.u8(..2)).map(|_| bound(rng, clocks, upper)).collect::<Vec<_>>())
            .collect(),
        resets: (0..clocks).filter(|_| rng.bool()).collect(),
        ..Edge::default()
    });
    specification(clocks, invariants, edges.collect())
}

/// Follows the specification's edges, so that only the clocks decide whether it can be fulfilled.
fn random_chart(rng: &mut Rng, specification: &Specification) -> String {
    let (mut text, mut location) = (String::from("S: instance;"), 0);
    for index in 0..rng.usize(1..=4) {
        let edge = &specification.automaton.edges[location * 3 + rng.usize(..3)];
        let (name, least) = (&specification.actions[edge.action].name, rng.u8(..4));
        let event =
            if specification.is_input(edge) { format!("in {name} from env") } else { format!("out {name} to env") };
        text += &format!("label e{index}; {event};");
        if rng.bool() {
            let origin = if index > 0 && rng.bool() { format!("e{}", rng.usize(..index)) } else { "@".into() };
            text += &format!("time {origin} [{least} s, {} s];", least + rng.u8(..6));
        }
        location = edge.to;
    }
    text
}

/// Specifications that `check` accepts, each with a chart.
fn sound_cases() -> impl Iterator<Item = (u64, Specification, String)> {
    (0..4000).filter_map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let specification =
            Some(random_specification(&mut rng)).filter(|specification| check(specification).is_empty())?;
        let chart = random_chart(&mut rng, &specification);
        Some((seed, specification, chart))
    })
}

/// Both are deterministic, so they have the same traces exactly if they can keep in step.
fn same_traces(a: &Grid, b: &Grid) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![(0, 0)]);
    while let Some((left, right)) = pending.pop() {
        let [mut ours, mut theirs] = [a.moves[left].clone(), b.moves[right].clone()];
        ours.sort();
        theirs.sort();
        if !ours.iter().map(|step| step.0).eq(theirs.iter().map(|step| step.0)) {
            return false;
        }
        pending.extend(ours.iter().zip(&theirs).map(|(a, b)| (a.1, b.1)).filter(|&pair| seen.insert(pair)));
    }
    true
}

#[test]
fn the_grids_have_the_same_traces_and_zones_agree_on_feasibility() {
    let mut counts = [0, 0];
    for (seed, specification, chart) in sound_cases() {
        let purpose = purpose(&chart, &specification).unwrap();
        let product = Product::new(&specification, &purpose);
        for granularity in [1, 2] {
            let [own, wanted, whole] = [&specification.automaton, &product.paced, &product.automaton]
                .map(|automaton| Grid::sample(automaton, granularity).unwrap());
            assert!(same_traces(&whole, &Grid::join(&product, &own, &wanted).unwrap()), "seed {seed}");
        }
        let zones = derive(&product, Method::Zones, false).unwrap().alternatives.remove(0);
        let on_grid = !Grid::sample(&product.automaton, 1).unwrap().traverse(&product).is_empty();
        assert_eq!((zones.blocked.is_none(), !zones.tests.is_empty()), (on_grid, on_grid), "seed {seed}: {chart}");
        assert_eq!(!script::scenarios(&product, &Vec::from_iter(&zones.tests)).is_empty(), on_grid);
        counts[usize::from(on_grid)] += 1;
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn zones_find_the_faults_of_a_specification_that_its_grid_shows() {
    let mut faulty = 0;
    for seed in 0..400 {
        let mut specification = random_specification(&mut Rng::with_seed(seed));
        let found = check(&specification);
        // Without invariants on the grid's edges, entering a location too late shows as a state.
        let invariants: Vec<_> =
            specification.automaton.locations.iter().map(|location| location.invariant.clone()).collect();
        let grid = Grid::sample(&specification.automaton, 1).unwrap();
        specification.automaton.locations.iter_mut().for_each(|location| location.invariant.clear());
        let (mut locked, mut ambiguous) = (false, false);
        for (location, clocks) in &grid.states {
            let enabled: Vec<&Edge> = specification
                .leaving(*location)
                .filter(|edge| edge.guard.iter().all(|bound| bound.holds(clocks)))
                .collect();
            let too_late = |edge: &&Edge| {
                invariants[edge.to].iter().any(|bound| !edge.resets.contains(&bound.clock) && !bound.holds(clocks))
            };
            let at_deadline = invariants[*location].iter().any(|bound| clocks[bound.clock] == bound.ticks);
            locked |= enabled.iter().any(too_late)
                || (at_deadline && enabled.iter().all(|edge| specification.is_input(edge)));
            ambiguous |= enabled.iter().map(|edge| edge.action).collect::<HashSet<_>>().len() < enabled.len();
        }
        let has = |code| found.iter().any(|diagnostic| diagnostic.code.id == code);
        assert_eq!((has("IB1302"), has("IB1303")), (ambiguous, locked), "seed {seed}");
        faulty += usize::from(locked);
    }
    assert!(faulty > 50);
}
