//! Compares the tableau with Spot's translation, on random formulas.

use super::automaton::{Automaton, Test};
use super::nnf::{Nnf, Node, NodeId};
use fastrand::Rng;
use ironbird_ir::formula::Window;
use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

const PROPOSITIONS: usize = 3;

fn random(rng: &mut Rng, nnf: &mut Nnf, depth: u32) -> (NodeId, String) {
    if depth == 0 || rng.u8(..8) == 0 {
        let (proposition, value) = (rng.usize(..PROPOSITIONS), rng.bool());
        return (nnf.add(Node::Literal(proposition, value)), format!("{}p{proposition}", if value { "" } else { "!" }));
    }
    let ((a, left), (b, right)) = (random(rng, nnf, depth - 1), random(rng, nnf, depth - 1));
    let flag = rng.bool();
    let pick = |yes, no| if flag { yes } else { no };
    match rng.u8(..7) {
        0 | 1 => (nnf.join(flag, a, b), format!("({left} {} {right})", pick("&", "|"))),
        2 => (nnf.add(Node::Next(a)), format!("X({left})")),
        3 | 4 => (nnf.wait(flag, Window::UNBOUNDED, a, b), format!("({left} {} {right})", pick("U", "R"))),
        _ => {
            let constant = nnf.add(Node::Const(flag));
            (nnf.wait(flag, Window::UNBOUNDED, constant, a), format!("{}({left})", pick("F", "G")))
        }
    }
}

/// The automaton in the Hanoi Omega-Automata format.
fn hoa(automaton: &Automaton) -> String {
    let sets: BTreeSet<NodeId> = automaton.edges.iter().flat_map(|edge| edge.effect.postponed.clone()).collect();
    let acceptance = (0..sets.len()).fold("t".to_owned(), |all, set| format!("{all}&Inf({set})"));
    let names: String = (0..PROPOSITIONS).map(|proposition| format!(" \"p{proposition}\"")).collect();
    let mut text = format!("HOA: v1\nStart: 0\nAP: {PROPOSITIONS}{names}\nAcceptance: {} {acceptance}\n", sets.len());
    text += "--BODY--\n";
    for state in 0..automaton.states.len() {
        text += &format!("State: {state}\n");
        for edge in automaton.edges.iter().filter(|edge| edge.from == state) {
            let literal = |all, (test, &value): (&Test, &bool)| match test {
                Test::Proposition(proposition) => format!("{all}&{}{proposition}", if value { "" } else { "!" }),
                Test::Expired(_) => panic!("the formulas have no bounds"),
            };
            let cubes: Vec<String> = edge.guard.iter().map(|cube| cube.iter().fold("t".into(), literal)).collect();
            let met = sets.iter().enumerate().filter(|(_, node)| !edge.effect.postponed.contains(node));
            let met: String = met.map(|(set, _)| format!(" {set}")).collect();
            text += &format!("[{}] {} {{{met} }}\n", cubes.join("|"), edge.to);
        }
    }
    text + "--END--\n"
}

/// Whether a program of Spot's finds a match, and what it prints.
fn spot(program: &str, arguments: &[&str], input: &str) -> (bool, String) {
    let mut command = Command::new(program);
    let child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("Spot's {program} has to be on PATH: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap())
}

#[test]
#[ignore = "needs Spot on PATH; scripts/test installs that and includes this test"]
fn automata_accept_the_words_that_spots_do() {
    let (mut rng, mut compared) = (Rng::with_seed(1), 0);
    let theirs = tempfile::NamedTempFile::new().unwrap();
    let equivalent = format!("--equivalent-to={}", theirs.path().display());
    for _ in 0..500 {
        let mut nnf = Nnf::default();
        let (root, text) = random(&mut rng, &mut nnf, 3);
        let Ok(automaton) = Automaton::new(&nnf, root) else { continue };
        std::fs::write(&theirs, spot("ltl2tgba", &["-f", &text], "").1).unwrap();
        assert!(spot("autfilt", &["-q", &equivalent], &hoa(&automaton)).0, "{text}\n{}", hoa(&automaton));
        compared += 1;
    }
    println!("{compared} automata are equivalent");
    assert!(compared > 450);
}
