//! Random components and state machines, as source text.

use crate::expr::{Name, Scope, Ty, literal, pick};
use fastrand::Rng;

const DEPTH: u8 = 3;
/// Every timer is a multiple of this, so that it suits a part at either rate.
const SLOW_MS: u32 = 20;

pub fn project(rng: &mut Rng, parts: usize) -> String {
    format!("component Unit {{\n{}}}\nsystem Specimen {{\ntick 10 ms\n{}}}\n", body(rng, 0), body(rng, parts))
}

fn names(prefix: &str) -> Vec<Name> {
    Ty::ALL.map(|ty| (format!("{prefix}_{}", ty.name()), ty)).into()
}

fn body(rng: &mut Rng, parts: usize) -> String {
    let mut text =
        String::from("param gain: real = 0.5\nparam level: int = 2\nparam steps: [int; 3] = [3, level, -1]\n");
    text += "var ring: [int; 3]\n";
    let groups: Vec<Vec<Name>> = (0..4).map(|group| names(&format!("s{group}"))).collect();
    let mut scope = Scope { now: names("in"), through_prev: [names("in"), groups.concat()].concat() };
    scope.now.iter().for_each(|(name, ty)| text += &format!("input {name}: {}\n", ty.name()));
    let mut statements = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        for (name, ty) in group {
            let range = if *ty == Ty::Int && rng.u8(..4) == 0 { " in -30..30" } else { "" };
            let initial = if *ty == Ty::Int && rng.bool() { "level".into() } else { literal(rng, *ty) };
            text += &format!("output {name}: {}{range} = {initial}\n", ty.name());
        }
        if rng.bool() {
            statements.extend(group.iter().map(|name| equation(rng, &scope, name)));
        } else {
            let mut machine = Machines { rng, scope: &scope, states: 0 };
            statements.push(format!("machine M{index} {{\n{}}}\n", machine.states(group, &[], 2)));
            let state = (format!("M{index}.S0"), Ty::Bool);
            scope.now.push(state.clone());
            scope.through_prev.push(state);
        }
        scope.now.extend(group.iter().cloned());
        for part in (0..parts).filter(|part| part % groups.len() == index) {
            let rate = if rng.bool() { format!(" every {SLOW_MS} ms") } else { String::new() };
            statements.push(format!("part p{part}: Unit(gain = gain * 0.5){rate}\n"));
            statements.extend(names(&format!("p{part}.in")).iter().map(|port| equation(rng, &scope, port)));
            scope.now.extend(names(&format!("p{part}.s3")));
        }
    }
    statements.push(format!("ring[abs(in_int mod 3)] = {} mod 9\n", scope.expr(rng, Ty::Int, 1)));
    rng.shuffle(&mut statements);
    text + &statements.concat()
}

/// Mostly clamped, so that a run lasts more than a few ticks.
fn equation(rng: &mut Rng, scope: &Scope, (name, ty): &Name) -> String {
    let value = scope.expr(rng, *ty, DEPTH);
    if *ty == Ty::Bool || rng.u8(..5) == 0 {
        format!("{name} = {value}\n")
    } else {
        format!("{name} = clamp({value}, -9, 9)\n")
    }
}

struct Machines<'a> {
    rng: &'a mut Rng,
    scope: &'a Scope,
    states: usize,
}

impl Machines<'_> {
    /// Equations for some of the signals, each with a chance of one in `odds`.
    fn block(&mut self, written: &[Name], odds: u8) -> String {
        let chosen: Vec<&Name> = written.iter().filter(|_| self.rng.u8(..odds) == 0).collect();
        chosen.into_iter().map(|name| equation(self.rng, self.scope, name)).collect()
    }

    /// The states of one machine. `outer` names the states around it that a transition can go to.
    fn states(&mut self, written: &[Name], outer: &[String], depth: u8) -> String {
        let count = self.rng.usize(2..=if depth == 2 { 6 } else { 3 });
        let own: Vec<String> = (self.states..self.states + count).map(|number| format!("S{number}")).collect();
        self.states += count;
        let targets = [&own[..], &own[..], outer].concat();
        own.iter().map(|name| format!("state {name} {{\n{}}}\n", self.state(written, &targets, depth))).collect()
    }

    fn state(&mut self, written: &[Name], targets: &[String], depth: u8) -> String {
        let mut text = self.block(written, 3);
        text += &format!("entry {{\n{}}}\nexit {{\n{}}}\n", self.block(written, 5), self.block(written, 5));
        for _ in 0..self.rng.u8(1..=2) {
            let (guard, after) = (self.scope.expr(self.rng, Ty::Bool, 2), self.rng.u32(1..4) * SLOW_MS);
            let triggers =
                [format!("when {guard}"), format!("after {after} ms"), format!("after {after} ms when {guard}")];
            let (trigger, target) = (pick(self.rng, &triggers), pick(self.rng, targets));
            text += &format!("{trigger} -> {target} {{\n{}}}\n", self.block(written, 5));
        }
        match self.rng.u8(..6) {
            0 if depth > 0 => text + &self.states(written, targets, depth - 1),
            1 if depth > 0 => {
                let (left, right) = written.split_at(written.len() / 2);
                for (name, written) in [("Left", left), ("Right", right)] {
                    text += &format!(
                        "machine {name} {{\n{}{}}}\n",
                        self.block(written, 3),
                        self.states(written, targets, depth - 1)
                    );
                }
                text
            }
            _ => text,
        }
    }
}
