use crate::parse;
use ironbird_diagnostic::Sources;
use ironbird_syntax::ast::Item;

#[test]
fn a_slip_gets_one_error_that_says_how_to_mend_it() {
    for (line, code, advice) in [
        ("check a && b", "IB0102", "write `and`"),
        ("check a || b", "IB0102", "write `or`"),
        ("check !a", "IB0102", "write `not`"),
        ("check tür", "IB0102", "backticks"),
        ("check a = 1", "IB0101", "write `==`"),
        ("set a == 1", "IB0101", "`=` gives a value"),
        ("check a < b < c", "IB0108", "a < b and b < c"),
        ("check a < b +- 1", "IB0101", "a tolerance follows"),
        ("chekc a", "IB0101", "did you mean `check`?"),
        ("assert a", "IB0101", "`set`, `run`, `check`"),
        ("wait until a witin 1 s", "IB0101", "did you mean `within`?"),
        ("wait until a", "IB0101", "found the end of the line"),
        ("run 10 sec", "IB0101", "units of time"),
        ("run n ms", "IB0101", "n * 1 ms"),
        ("set a = .5", "IB0101", "a digit on each side"),
        ("set a = 0,5", "IB0101", "decimal separator"),
        ("and b", "IB0101", "end the line before"),
        ("check (a and b", "IB0103", "this `(` is never closed"),
        ("note \"open", "IB0103", "not closed"),
        ("set release = 1", "IB0104", "backticks"),
        ("set a = 9223372036854775808", "IB0105", "`int`"),
        ("set a = 1e999", "IB0105", "`real`"),
        ("run 0.5 ns", "IB0106", "whole number"),
        ("run 3000000 h", "IB0106", "292 years"),
        (r#"note "C:\models""#, "IB0107", "backslash"),
        ("check a[1, 2]", "IB0101", "a[i][j]"),
    ] {
        let text = format!("scenario \"S\" {{\n  run 1 s\n  {line}\n  run 2 s\n}}\n");
        let mut sources = Sources::default();
        sources.add("a.ib", &text);
        let parsed = parse(&text);
        let [error] = &parsed.diagnostics[..] else { panic!("{line}: {:?}", parsed.diagnostics) };
        let shown = error.render(&sources, false);
        assert!(shown.contains(code) && shown.contains("a.ib:3:") && shown.contains(advice), "{shown}");
        assert!(matches!(&parsed.ast.items[..], [Item::Scenario(scenario)] if scenario.steps.len() == 2), "{line}");
    }
}

#[test]
fn a_missing_brace_is_found_by_indentation() {
    let text = "system S {\n  machine M {\n    state A { x = 1\n    state B {}\n  }\n}\nconst C = 1\n";
    let parsed = parse(text);
    let [error] = &parsed.diagnostics[..] else { panic!("{:?}", parsed.diagnostics) };
    assert_eq!(error.span.unwrap().start as usize, text.find("{ x").unwrap());
    assert_eq!(parsed.ast.items.len(), 2);
}

#[test]
fn each_broken_statement_is_reported_and_the_rest_is_kept() {
    let parsed = parse("sytem A { tick 1 ms }\n}\nenum E {}\nsystem B {\n  inpt x: real\n  y = 1 2; z = 3\n}");
    assert_eq!(parsed.diagnostics.len(), 5, "{:?}", parsed.diagnostics);
    assert!(matches!(&parsed.ast.items[..], [Item::Component(system)] if system.members.len() == 1));
}
