//! Making an unreachable cube as wide as it can be.

use super::Pdr;
use super::cube::Cube;
use crate::oracle::{Answer, Lit};

/// How many predecessors to rule out for the sake of dropping one fact.
const MAX_DETOURS: usize = 2;

impl Pdr<'_> {
    /// The part of a cube that no tick enters from the level below. If a tick does, the solution stands.
    pub(super) fn unreachable(&mut self, cube: &Cube, level: usize) -> Answer<Option<Cube>> {
        let solver = &mut self.solver;
        let outside: Vec<Lit> = solver.oracle.facts(cube, 0).into_iter().map(|lit| !lit).collect();
        let (outside, after) = (solver.oracle.any(&outside), solver.oracle.facts(cube, 1));
        solver.retire();
        solver.spent = Some(outside);
        if solver.oracle.solve(&[&solver.at(level - 1)[..], &[solver.ticks, outside], &after].concat())? {
            return Ok(None);
        }
        let needed = solver.oracle.core(&after)?;
        let mut core: Cube = cube.iter().zip(needed).filter_map(|(&fact, needed)| needed.then_some(fact)).collect();
        if self.vocabulary.is_initial(self.system, &core) {
            core.extend(cube.iter().find(|&&fact| !self.vocabulary.is_initial(self.system, &[fact])));
        }
        Ok(Some(core))
    }

    pub(super) fn generalise(&mut self, mut cube: Cube, level: usize, detours: bool) -> Answer<Cube> {
        let mut order = cube.clone();
        order.reverse();
        order.sort_by_key(|fact| self.activity.get(fact).copied().unwrap_or(0));
        for fact in order {
            if cube.len() > 1 && cube.contains(&fact) {
                let wider = cube.iter().copied().filter(|&other| other != fact).collect();
                cube = self.attempt(&wider, level, detours)?.unwrap_or(cube);
            }
        }
        for fact in cube.clone() {
            cube = self.loosen(cube, fact, level)?;
        }
        Ok(cube)
    }

    /// Like `unreachable`, but first rules out predecessors that are themselves unreachable.
    fn attempt(&mut self, cube: &Cube, level: usize, detours: bool) -> Answer<Option<Cube>> {
        if self.vocabulary.is_initial(self.system, cube) {
            return Ok(None);
        }
        for left in (0..=if detours && level > 1 { MAX_DETOURS } else { 0 }).rev() {
            let core = self.unreachable(cube, level)?;
            if core.is_some() || left == 0 {
                return Ok(core);
            }
            let (obstacle, _) = self.predecessor_of(cube)?;
            let Some(core) = self.attempt(&obstacle, level - 1, false)? else { break };
            let obstacle = self.generalise(core, level - 1, false)?;
            self.learn(obstacle, level - 1)?;
        }
        Ok(None)
    }

    /// Moves one bound out by doubling steps, then by halving ones.
    fn loosen(&mut self, mut cube: Cube, mut fact: crate::fact::Fact, level: usize) -> Answer<Cube> {
        let (mut step, mut growing) = (1, true);
        while (1..1 << 40).contains(&step) && cube.contains(&fact) {
            let Some(looser) = fact.loosened(&self.system.graph, step) else { break };
            let wider = cube.iter().map(|&other| if other == fact { looser } else { other }).collect();
            match self.attempt(&wider, level, false)? {
                Some(core) => (cube, fact) = (core, looser),
                None => growing = false,
            }
            step = if growing { step * 2 } else { step / 2 };
        }
        Ok(cube)
    }
}
