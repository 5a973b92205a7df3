//! From a product to its tests, by zones or by either order of sampling.

use crate::grid::{self, Grid};
use crate::path::firing;
use crate::test::{at_boundaries, of_locations};
use crate::zone::Zone;
use crate::{Automaton, Edge, Product, Test, Timing, codes, dot};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::format_duration;
use rustc_hash::FxHashSet;

const PATH_LIMIT: usize = 2000;
const SEARCH_LIMIT: usize = 1_000_000;
const TEST_LIMIT: usize = 20_000;
/// Of the squares of the paths' lengths together. Each message of a path has tests that are about as long as the path.
const VOLUME_LIMIT: usize = 150_000;

/// Granularities are in ticks, and follow from the number of clocks unless given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Zones,
    ProductFirst(Option<i64>),
    /// The specification's granularity, and the purpose's.
    SamplingFirst(Option<i64>, Option<i64>),
}

/// An automaton on the way from the chart to the tests.
pub struct Stage {
    pub name: &'static str,
    pub states: usize,
    pub transitions: usize,
    pub clocks: usize,
    /// In ticks, for a grid.
    pub granularity: Option<i64>,
    /// In Graphviz's notation, if drawings were asked for.
    pub drawing: Option<String>,
}

pub struct Alternative {
    pub name: String,
    pub tests: Vec<Test>,
    /// Why the specification cannot fulfil it.
    pub blocked: Option<Diagnostic>,
}

pub struct Derivation {
    pub stages: Vec<Stage>,
    pub alternatives: Vec<Alternative>,
}

pub fn derive(product: &Product, method: Method, draw: bool) -> Result<Derivation, Diagnostic> {
    let (specification, purpose) = (product.specification, product.purpose);
    let timed = |name, automaton: &Automaton| Stage {
        name,
        states: automaton.locations.len(),
        transitions: automaton.edges.len(),
        clocks: automaton.clocks.len(),
        granularity: None,
        drawing: draw.then(|| dot::automaton(automaton, specification)),
    };
    let mut stages = vec![timed("specification", &specification.automaton), timed("purpose", &purpose.automaton)];
    if !matches!(method, Method::SamplingFirst(..)) {
        stages.push(timed("product", &product.automaton));
    }
    let grid = sample(product, method, draw, &mut stages)?;
    let traces = grid.map(|grid| grid.traverse(product));
    if traces.as_ref().is_some_and(|traces| traces.len() > TEST_LIMIT) {
        return Err(too_large(product, format!("the grid gives more than {TEST_LIMIT} tests")));
    }
    let (outgoing, wanted) = (product.automaton.outgoing(), product.paced.outgoing());
    let mut search = Search { product, outgoing, wanted, found: Vec::new(), work: 0, volume: 0 };
    search.found.resize_with(purpose.alternatives.len(), Found::default);
    search.extend(0, &Zone::origin(product.clocks()), &mut Vec::new())?;
    let alternatives = search.found.into_iter().enumerate().map(|(index, found)| {
        let name = match &purpose.alternatives[index].0[..] {
            "" => purpose.name.clone(),
            choices => format!("{} ({choices})", purpose.name),
        };
        let tests = match &traces {
            None => by_zones(product, &name, &found.paths),
            Some(traces) => by_grid(product, &name, index, traces),
        };
        let blocked = found.paths.is_empty().then(|| found.obstacle.map(|(_, why)| why)).flatten();
        Alternative { name, tests, blocked }
    });
    Ok(Derivation { stages, alternatives: alternatives.collect() })
}

fn too_large(product: &Product, message: String) -> Diagnostic {
    let error = Diagnostic::error(codes::TOO_LARGE, message).at(product
        .automaton
        .edges
        .first()
        .map_or(product.specification.span, |edge| edge.span));
    error.hint("zones give the fewest tests, and a coarser `--granularity` a smaller grid")
}

fn sample(product: &Product, method: Method, draw: bool, stages: &mut Vec<Stage>) -> Result<Option<Grid>, Diagnostic> {
    let mut stage = |name, automaton: &Automaton, grid: Option<Grid>| {
        let grid =
            grid.ok_or_else(|| too_large(product, format!("the {name} has more than {} states", grid::STATE_LIMIT)))?;
        let (states, transitions) = (grid.states.len(), grid.moves.iter().map(Vec::len).sum());
        let drawing = draw.then(|| dot::grid(&grid, automaton, product.specification));
        stages.push(Stage { name, states, transitions, clocks: 0, granularity: Some(grid.granularity), drawing });
        Ok::<Grid, Diagnostic>(grid)
    };
    // The clock that paces the inputs is ours, and does not count.
    let own = &product.specification.automaton;
    let at = |automaton, chosen: Option<i64>, clocks| {
        Grid::sample(automaton, chosen.unwrap_or_else(|| grid::granularity(automaton, clocks)))
    };
    match method {
        Method::Zones => Ok(None),
        Method::ProductFirst(chosen) => {
            stage("product grid", &product.automaton, at(&product.automaton, chosen, product.clocks() - 1)).map(Some)
        }
        Method::SamplingFirst(first, second) => {
            let specification = stage("specification grid", own, at(own, first, own.clocks.len()))?;
            let second = second.or(product.purpose.automaton.clocks.is_empty().then_some(specification.granularity));
            let purpose =
                stage("purpose grid", &product.paced, at(&product.paced, second, product.paced.clocks.len() - 1))?;
            stage("product grid", &product.automaton, Grid::join(product, &specification, &purpose)).map(Some)
        }
    }
}

fn steps(product: &Product, path: &[usize]) -> Vec<Edge> {
    path.iter().map(|&edge| product.step(edge)).collect()
}

fn path_name(name: &str, index: usize, count: usize) -> String {
    if count == 1 { name.into() } else { format!("{name}, path {}", index + 1) }
}

fn by_zones(product: &Product, name: &str, paths: &[Vec<usize>]) -> Vec<Test> {
    let tests = paths.iter().enumerate().flat_map(|(index, path)| {
        let (name, path) = (path_name(name, index, paths.len()), steps(product, path));
        at_boundaries(product, &name, &path).into_iter().chain(of_locations(product, &name, &path))
    });
    tests.collect()
}

fn by_grid(product: &Product, name: &str, alternative: usize, traces: &[Vec<(usize, i64)>]) -> Vec<Test> {
    let fulfils = |trace: &&Vec<(usize, i64)>| {
        product.fulfilled(product.automaton.edges[trace[trace.len() - 1].0].to) == Some(alternative)
    };
    let (mut tests, mut paths, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for trace in traces.iter().filter(fulfils) {
        let (path, timings): (Vec<usize>, Vec<Timing>) =
            trace.iter().map(|&(edge, delay)| (edge, Timing::After(delay))).unzip();
        tests.extend(Test::new(product, format!("{name}: grid {}", tests.len() + 1), steps(product, &path), timings));
        paths.extend(seen.insert(path.clone()).then_some(path));
    }
    for (index, path) in paths.iter().enumerate() {
        tests.extend(of_locations(product, &path_name(name, index, paths.len()), &steps(product, path)));
    }
    tests
}

#[derive(Default)]
struct Found {
    paths: Vec<Vec<usize>>,
    /// What stopped the attempt that got furthest, and after how many steps.
    obstacle: Option<(usize, Diagnostic)>,
}

/// Follows every path of the product that the clocks allow.
struct Search<'a> {
    product: &'a Product<'a>,
    /// The edges that leave each location of the product, and of the purpose.
    outgoing: Vec<Vec<usize>>,
    wanted: Vec<Vec<usize>>,
    found: Vec<Found>,
    work: usize,
    volume: usize,
}

impl Search<'_> {
    fn extend(&mut self, location: usize, entered: &Zone, path: &mut Vec<usize>) -> Result<(), Diagnostic> {
        let product = self.product;
        self.work += 1;
        if let Some(alternative) = product.fulfilled(location) {
            self.found[alternative].paths.push(path.clone());
            self.work += SEARCH_LIMIT / PATH_LIMIT;
            self.volume += path.len().pow(2);
        }
        if self.volume > VOLUME_LIMIT {
            let error = too_large(product, "the chart's paths are too many and too long to test".into());
            return Err(error.hint("give its loops fewer rounds, or split it"));
        }
        if self.work > SEARCH_LIMIT {
            return Err(too_large(
                product,
                format!("the chart has more than {PATH_LIMIT} paths through the specification"),
            ));
        }
        let (own, stage) = product.locations[location];
        for wanted in self.wanted[stage].clone().into_iter().map(|index| &product.paced.edges[index]) {
            if product.specification.leaving(own).all(|edge| edge.action != wanted.action) {
                let (action, place) = (
                    &product.specification.actions[wanted.action].name,
                    &product.specification.automaton.locations[own].name,
                );
                self.blocked(
                    wanted.to,
                    path.len(),
                    Diagnostic::error(codes::INFEASIBLE, format!("`{action}` cannot happen in `{place}`"))
                        .at(wanted.span),
                );
            }
        }
        for index in self.outgoing[location].clone() {
            let (step, to) = (product.step(index), product.automaton.edges[index].to);
            match firing(product, entered, &step) {
                Ok(zone) => {
                    path.push(index);
                    self.extend(to, &zone.reset(&step.resets), path)?;
                    path.pop();
                }
                Err(bound) => {
                    self.blocked(product.locations[to].1, path.len(), explain(product, entered, &step, bound))
                }
            }
        }
        Ok(())
    }

    fn blocked(&mut self, stage: usize, depth: usize, why: Diagnostic) {
        let alternative = self.product.purpose.alternatives.partition_point(|(_, locations)| locations.end <= stage);
        let obstacle = &mut self.found[alternative].obstacle;
        if obstacle.as_ref().is_none_or(|&(deepest, _)| depth > deepest) {
            *obstacle = Some((depth, why));
        }
    }
}

/// Names the bound that cannot be met, and the nearest that the clock can come to it.
fn explain(product: &Product, entered: &Zone, step: &Edge, bound: crate::Bound) -> Diagnostic {
    let specification = product.specification;
    let earlier = specification.invariant(step.from).iter().chain(&step.guard).take_while(|&&other| other != bound);
    let possible = entered.clone().later().with_all(earlier.clone()).expect("`bound` is the first that fails");
    let (side, ticks) = match bound.upper {
        true => ("least", possible.least(bound.clock)),
        false => ("most", possible.most(bound.clock).expect("only a limit from above excludes a bound from below")),
    };
    let subject = match specification.automaton.clocks.get(bound.clock) {
        Some(clock) => format!("`{clock}`"),
        None => "the time that it measures".into(),
    };
    let (action, nearest) = (&specification.actions[step.action].name, format_duration(ticks * specification.tick));
    let message = format!("`{action}` cannot meet this constraint: {subject} is at {side} {nearest} there");
    let error = Diagnostic::error(codes::INFEASIBLE, message).at(bound.span).related(step.span, "this message");
    let opposed =
        earlier.filter(|other| other.upper != bound.upper && other.span != step.span && other.span != bound.span);
    opposed.fold(error, |error, other| error.related(other.span, "it must also meet this"))
}
