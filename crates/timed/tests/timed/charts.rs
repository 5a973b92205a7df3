//! What charts mean, as the words of their automata.

use crate::{purpose, specification};
use ironbird_timed::{Purpose, Specification};

fn any() -> Specification {
    specification(0, vec![Vec::new()], Vec::new())
}

/// Each path: actions with their guards, and `!` for a reset.
fn words(body: &str) -> Vec<String> {
    fn walk(purpose: &Purpose, at: usize, word: String, out: &mut Vec<String>) {
        out.extend(purpose.fulfilled(at).map(|_| word.trim().to_owned()));
        for edge in purpose.automaton.edges.iter().filter(|edge| edge.from == at) {
            let guard: String = edge
                .guard
                .iter()
                .map(|bound| format!("[{}]", bound.show(&purpose.automaton.clocks, any().tick)))
                .collect();
            walk(
                purpose,
                edge.to,
                format!("{word} {}{guard}{}", any().actions[edge.action].name, "!".repeat(edge.resets.len())),
                out,
            );
        }
    }
    let mut out = Vec::new();
    walk(&purpose(body, &any()).unwrap(), 0, String::new(), &mut out);
    out.sort();
    out
}

fn refusal(body: &str) -> String {
    let diagnostic = purpose(body, &any()).unwrap_err();
    format!("{} {}", diagnostic.code.id, diagnostic.message)
}

#[test]
fn inline_expressions_unfold() {
    assert_eq!(
        words("S: instance; alt begin; in a from env; alt; in b from env; alt end; out p to env;"),
        ["a p", "b p"]
    );
    assert_eq!(words("S: in a from env; opt begin; out p to env; opt end;"), ["a", "a p"]);
    assert_eq!(words("S: loop <1,3> begin; in a from env; loop end;"), ["a", "a a", "a a a"]);
    assert_eq!(words("S: concurrent; in a from env; in b from env; endconcurrent; out p to env;"), ["a b p", "b a p"]);
    assert_eq!(
        words("S: par begin; in a from env; out p to env; par; in b from env; par end;"),
        ["a b p", "a p b", "b a p"]
    );
    assert_eq!(words("S: loop <2> begin; alt begin; in a from env; alt; in b from env; alt end; loop end;").len(), 4);
}

#[test]
fn both_notations_agree() {
    let by_event =
        "inst T; inst S; all: alt begin; T: out a to S; S: in a from T; alt; T: out b to S; S: in b from T; alt end;";
    let by_instance = "INSTANCE T; alt begin shared S; out a to S; alt; out b to S; alt end; endinstance;
        S: instance process Line; alt begin shared T; in a from T; alt; in b from T; alt end; endinstance comment 'it''s over';";
    assert_eq!(words(by_event), ["a", "b"]);
    assert_eq!(words(by_instance), ["a", "b"]);
}

#[test]
fn other_instances_order_what_the_system_leaves_open() {
    let system = "S: concurrent; in a from T; in b from U; endconcurrent;";
    assert_eq!(words(&format!("{system} T: out a to S; U: out b to S;")), ["a b", "b a"]);
    assert_eq!(
        words(
            "S: concurrent; out p to T; in b from U; endconcurrent; T: in p from S; out go to U; U: in go from T; out b to S;"
        ),
        ["p b"]
    );
}

#[test]
fn times_become_guards() {
    assert_eq!(words("S: label e; in a from env; out p to env; time e (1 s, 3s];"), ["a! p[c1 > 1 s][c1 <= 3 s]"]);
    assert_eq!(words("S: in a from env; time [2 s] e; label e; out p to env;"), ["a! p[c1 >= 2 s][c1 <= 2 s]"]);
    assert_eq!(words("S: in a from env; time @[1 min, inf);"), ["a[c1 >= 1 min]"]);
    assert_eq!(words("S: in a from env; starttimer T [5 s]; out p to env; stoptimer T;"), ["a! p[c1 < 5 s]"]);
    assert_eq!(
        words("S: in a from env; starttimer T [5 s]; timeout T; starttimer T [2 s]; timeout T; out p to env;"),
        ["a! p[c1 >= 5 s][c1 >= 7 s]"]
    );
}

#[test]
fn clocks_are_shared_unless_they_overlap() {
    let clocks =
        |body| purpose(body, &any()).map(|purpose| (purpose.constraints, purpose.automaton.clocks.len())).unwrap();
    assert_eq!(clocks("S: loop <9> begin; label e; in a from env; out p to env; time e [0, 2 s]; loop end;"), (9, 1));
    assert_eq!(
        clocks("S: label e; in a from env; label f; in b from env; out p to env; time e [0, 2 s], f [0, 1 s];"),
        (2, 2)
    );
}

#[test]
fn the_rest_of_the_standard_is_refused_by_name() {
    for (body, name) in [
        ("S: condition Ready shared all;", "a condition"),
        ("S: reference Other;", "an MSC reference"),
        ("S: create T;", "instance creation"),
        ("S: out p to lost;", "a lost or found message"),
        ("S: out p to env via g;", "a gate"),
        ("S: in a from env before e;", "a general ordering"),
        ("S: in a(1) from env;", "a message parameter"),
        ("S: loop <1,inf> begin;", "a loop without a bound"),
        ("S: loop begin;", "a loop without a bound"),
        ("S: exc begin;", "an `exc` expression"),
        ("S: in a from env; time &t;", "a time measurement"),
        ("expr L1;", "a high-level MSC"),
    ] {
        assert_eq!(refusal(body), format!("IB1305 {name} is not supported in a test purpose"), "{body}");
    }
}

#[test]
fn charts_that_do_not_fit_are_refused() {
    for (body, expected) in [
        ("S: in c from env;", "IB1306 `S` has no input `c`"),
        ("S: in a from T; T: instance;", "IB1306 this message has no other end"),
        (
            "S: in a from T; out p to T; T: in p from S; out a to S;",
            "IB1306 this event would have to come before itself",
        ),
        ("S: in a from env; time e [0, 1 s];", "IB1306 no event has the label `e`"),
        ("S: in a from env; time @[0, 1.5 s];", "IB1306 1500 ms is not a multiple"),
        ("S: in a from env; timeout T;", "IB1306 the timer `T` is not running"),
        ("S: in a from env; time @[0, 5];", "IB1304 this time has no unit"),
        ("S: opt begin; in a from env;", "IB1304 this is never ended"),
        ("S: loop <99999999999> begin; loop end;", "IB1308"),
        ("A: instance; B: instance;", "IB1309"),
    ] {
        assert!(refusal(body).starts_with(expected), "{body}: {}", refusal(body));
    }
}

#[test]
fn no_mangled_chart_panics() {
    let text = "T: instance; S: instance; all: loop <1,2> begin; T: label e; out a to S; S: in a from T; starttimer W [2 s]; \
        S, T: alt begin; S: timeout W; out p to T; time e [1 s, 4 s); T: in p from S; alt; S: concurrent; action 'x'; \
        out q to env; endconcurrent; stoptimer W; alt end; loop end;";
    assert_eq!(words(text).len(), 6);
    let (mut rng, spaced) = (fastrand::Rng::with_seed(9), text.replace(';', " ;").replace(':', " :"));
    for _ in 0..5000 {
        let mut words: Vec<&str> = spaced.split(' ').collect();
        for _ in 0..rng.u8(1..4) {
            let (at, other) = (rng.usize(..words.len()), rng.usize(..words.len()));
            words[at] = if rng.bool() { "" } else { words[other] };
        }
        let _ = purpose(&words.join(" "), &any());
    }
}
