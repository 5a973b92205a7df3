//! Encoding and decoding on a bus: nothing that can happen is proved unreachable, and what cannot is.

use crate::{Subject, session, z3};
use ironbird_prove::{Finding, Target};

const DBC: &str = r#"BU_: N
BO_ 1 M: 8 N
 SG_ Sum : 0|8@1+ (1,0) [0|0] "" N
 SG_ Big : 10|6@0- (1,0) [0|0] "" N
 SG_ Last : 60|4@1- (1,0) [0|0] "" N
BO_ 2 Scaled: 1 N
 SG_ Half : 0|8@1- (0.5,0) [0|0] "" N
BO_ 3 Float: 4 N
 SG_ Single : 0|32@1- (1,0) [0|0] "" N
SIG_VALTYPE_ 3 Single : 1;
"#;

/// Each with whether it can hold.
const GOALS: [(&str, bool); 10] = [
    ("can.M.Big == -32 and can.M.Last == -8", true),
    ("can.M.Big != big", false),
    ("can.M.Last != last", false),
    ("can.M.bytes[7] == 0xF0 and can.M.bytes[1] == 7", true),
    ("can.M.Sum == 0xB7 and big == -3", true),
    ("can.M.Sum mod 16 == 8", false),
    ("half == 0.25 and can.Scaled.Half == 0", true),
    ("half == 0.75 and can.Scaled.Half == 1", true),
    ("half > 3 and can.Scaled.Half < 2", false),
    ("can.Float.Single != half", true),
];

#[test]
fn verdicts_on_a_bus_are_right() {
    let goals = GOALS.iter().enumerate().map(|(at, (goal, _))| format!("output goal{at}: bool\ngoal{at} = {goal}\n"));
    let source = format!(
        "system Bus {{\ntick 10 ms\npart can: dbc(\"bus.dbc\", every = 10 ms, Sum = xor)\n\
         input big: int in -32..31\ninput last: int in -8..7\ninput half: real in -60..60\n\
         can.M.Big = big\ncan.M.Last = last\ncan.Scaled.Half = half\ncan.Float.Single = half\n{}}}\n",
        goals.collect::<String>()
    );
    let subject = Subject::of(ironbird_specimen::compile_with_dbc(&source, DBC));
    let targets = Vec::from_iter((0..GOALS.len()).map(|at| Target::Slot(subject.slot(&format!("goal{at}")).unwrap())));
    let findings = subject.decide(&targets, Some(&z3()), &session(60));
    for ((goal, can_hold), finding) in GOALS.iter().zip(&findings) {
        match finding {
            Some(Finding::Unreachable(_)) => assert!(!can_hold, "`{goal}` was proved unreachable"),
            Some(Finding::Reached(_)) => assert!(can_hold, "`{goal}` was reached"),
            // The prover knows nothing of a float's bits.
            _ => assert!(goal.contains("Float"), "`{goal}` is undecided: {finding:?}"),
        }
    }
}
