use crate::{items, meaning, parse};
use ironbird_syntax::ast::{BinaryOp, Expr, ExprKind, Item};
use ironbird_syntax::{MAX_NESTING, MAX_OPERATORS, codes};

fn expression(text: &str) -> Expr {
    match items(&format!("const X = {text}")).remove(0) {
        Item::Const(constant) => constant.value,
        other => panic!("{other:?}"),
    }
}

#[test]
fn operators_group_by_the_table() {
    for (bare, grouped) in [
        ("if a then b else c => d", "if a then b else (c => d)"),
        ("if a then b else if c then d else e", "if a then b else (if c then d else e)"),
        ("a => b => c", "a => (b => c)"),
        ("a until b => c since d", "(a until b) => (c since d)"),
        ("a or b release c until d", "(a or b) release (c until d)"),
        ("a or b and c or d", "(a or (b and c)) or d"),
        ("not a == b and not c", "(not (a == b)) and (not c)"),
        ("a + 1 == b - 2 +- c + d and e", "((a + 1) == (b - 2) +- (c + d)) and e"),
        ("a - b - c * d mod e", "(a - b) - ((c * d) mod e)"),
        ("-a * prev b + c", "((-a) * (prev b)) + c"),
        ("-a[i]", "-(a[i])"),
        ("prev a[i]", "(prev a)[i]"),
        ("2 * n ticks", "2 * (n ticks)"),
        ("min(10 min, min)", "min((10 min), (min))"),
        ("if a\nthen b\n\nelse c +\nd", "if a then b else (c + d)"),
        ("a until[1 s, 2 s]\nb", "a until[1 s, 2 s] b"),
    ] {
        assert_eq!(meaning(&format!("const X = {bare}")), meaning(&format!("const X = {grouped}")), "{bare}");
    }
    assert_ne!(meaning("const X = prev a[i]"), meaning("const X = prev (a[i])"));
}

#[test]
fn literals_are_exact() {
    for (text, value) in [
        ("1.5 s", ExprKind::Duration(1_500_000_000)),
        ("10ms", ExprKind::Duration(10_000_000)),
        ("1e-3 s", ExprKind::Duration(1_000_000)),
        ("0.1 min", ExprKind::Duration(6_000_000_000)),
        ("2E2us", ExprKind::Duration(200_000)),
        ("0.0e999999999999 h", ExprKind::Duration(0)),
        ("9223372036.854775807 s", ExprKind::Duration(i64::MAX)),
        ("-9223372036854775808", ExprKind::Int(i64::MIN)),
        ("0x1e", ExprKind::Int(30)),
        ("1_000", ExprKind::Int(1000)),
        ("1e3", ExprKind::Real(1000.0)),
        (r#""a\"\\\n\u{e9}//""#, ExprKind::Text("a\"\\\né//".into())),
    ] {
        assert_eq!(expression(text).kind, value, "{text}");
    }
}

#[test]
fn a_span_covers_the_parentheses_of_its_operands() {
    let product = expression("(a + b) * (c) // why");
    assert_eq!(product.span.range(), 10..23);
    assert!(
        matches!(product.kind, ExprKind::Binary { op: BinaryOp::Multiply, left, .. } if left.span.range() == (11..16))
    );
}

#[test]
fn chains_and_nesting_work_up_to_their_limits() {
    let refused = |text: String| {
        let codes: Vec<_> = parse(&text).diagnostics.iter().map(|error| error.code).collect();
        assert!(codes.is_empty() || codes == [codes::LIMIT], "{codes:?}");
        !codes.is_empty()
    };
    for link in ["1+", "a => ", "if a then b else "] {
        let chain = |count| format!("const X = {}z", link.repeat(count));
        assert!(!refused(chain(MAX_OPERATORS)) && refused(chain(MAX_OPERATORS + 1)), "{link}");
    }
    for (open, close) in [("(", ")"), ("[", "]"), ("f(", ")"), ("a[", "]"), ("-", ""), ("not ", ""), ("prev ", "")] {
        let nest = |depth| format!("const X = {}z{}", open.repeat(depth), close.repeat(depth));
        assert!(!refused(nest(MAX_NESTING - 1)) && refused(nest(20_000)), "{open}");
    }
    let states = |depth| format!("system S {{ machine M {{ {}{} }} }}", "state A {".repeat(depth), "}".repeat(depth));
    assert!(!refused(states(MAX_NESTING - 2)) && refused(states(20_000)));
    assert!(!refused(format!("const TABLE = [{}]", "1 + 1, ".repeat(MAX_OPERATORS + 1))));
}
