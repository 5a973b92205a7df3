//! What the cases in `crates/selftest` cannot see: the shape of the model, and which diagnostics are absent.

use ironbird_compile::{Compiled, Options, Resources, codes, compile};
use ironbird_diagnostic::{Diagnostic, FileId, Sources};
use ironbird_ir::foreign::{Flow, Implementation, Interface, Port, PortRole, PortType};
use ironbird_ir::model::Work;
use ironbird_ir::{Enumeration, Value};
use std::fmt::Write;
use std::sync::Arc;

/// Describes one FMU, whatever the path.
struct Plant;

impl Resources for Plant {
    fn fmu(&mut self, _: FileId, _: &str) -> Result<(Arc<Interface>, Implementation), Diagnostic> {
        let port = |name: &str, role| Port {
            name: name.into(),
            aliases: Vec::new(),
            doc: String::new(),
            role,
            ty: PortType::Real,
            shape: Vec::new(),
            unit: None,
            range: None,
            start: vec![Value::Real(1.0)],
            presettable: false,
        };
        let ports = vec![
            port("u", PortRole::Input),
            Port { ty: PortType::Enum(0), start: vec![Value::Int(0)], ..port("mode", PortRole::Input) },
            Port { presettable: true, aliases: vec!["height".into()], ..port("h", PortRole::Output) },
            port("g", PortRole::Param { tunable: false }),
            port("e", PortRole::Param { tunable: true }),
            port("body.v", PortRole::Local),
            port("x[1]", PortRole::Local),
            port("a[1,2]", PortRole::Local),
            port("unread", PortRole::Local),
        ];
        let enums = vec![Enumeration { name: "Option".into(), variants: vec!["A".into(), "B".into()] }];
        let interface =
            Interface { name: "Plant".into(), ports, enums, fixed_step: Some(2_000_000), ..Interface::default() };
        Ok((Arc::new(interface), Implementation::Fmu { folder: "plant".into(), settings: Default::default() }))
    }
}

fn compile_with(text: &str, options: &Options) -> Compiled {
    let mut sources = Sources::default();
    let file = sources.add("test.ib", text);
    compile(&mut sources, &[file], options, &mut Plant)
}

fn accepted(text: &str) -> Compiled {
    let compiled = compile_with(text, &Options::default());
    assert_eq!(compiled.diagnostics, []);
    compiled
}

fn codes_of(text: &str) -> Vec<&'static str> {
    compile_with(text, &Options::default()).diagnostics.iter().map(|diagnostic| diagnostic.code.id).collect()
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, number| {
        writeln!(text, "{}", line(number)).unwrap();
        text
    })
}

#[test]
fn binds_only_the_fmu_variables_that_are_needed() {
    let compiled = accepted(
        r#"system S { tick 2 ms; var v: real; part p: fmu("p.fmu", g = 2, u = 3); v = p.body.v + prev p.x[1] }
           scenario "s" { sweep p.height = 1, 2; set p.mode = Option.B; run 1 tick; tune p.e = p.a[1][2] }"#,
    );
    let model = &compiled.plan.models[0];
    let ports: Vec<_> =
        model.foreign.values().flat_map(|part| &part.ports).map(|port| (&*port.name, port.flow)).collect();
    let (input, output, param) = (Flow::Input, Flow::Output, Flow::Param);
    let expected = [
        ("g", param),
        ("u", input),
        ("mode", input),
        ("h", output),
        ("body.v", output),
        ("x[1]", output),
        ("h", param),
        ("e", param),
        ("a[1,2]", output),
    ];
    assert_eq!(ports, expected);
    assert_eq!(model.signals[compiled.plan.scenarios[0].sweeps[0].target].name, "p.start(h)");
}

#[test]
fn an_fmu_enum_is_a_declared_one_with_the_same_variants() {
    accepted(r#"enum Mode { A, B }; system S { tick 2 ms; input m: Mode; part p: fmu("p.fmu"); p.mode = m }"#);
    let other = r#"enum Mode { B, A }; system S { tick 2 ms; input m: Mode; part p: fmu("p.fmu"); p.mode = m }"#;
    assert_eq!(codes_of(other), [codes::TYPE_MISMATCH.id]);
}

#[test]
fn refuses_what_an_fmu_cannot_do() {
    let system = r#"system S { tick 2 ms; param k: real; part p: fmu("p.fmu", g = k) }"#;
    accepted(&format!(r#"{system}; scenario "s" {{ tune k = 1; tune p.h = 2; run 1 tick }}"#));
    for target in ["k", "p.g", "p.h"] {
        let late = format!(r#"{system}; scenario "s" {{ run 1 tick; tune {target} = 1 }}"#);
        assert_eq!(codes_of(&late), [codes::FIXED_PARAMETER.id], "{target}");
    }
    assert_eq!(codes_of(r#"system S { tick 3 ms; part p: fmu("p.fmu") }"#), [codes::OFF_GRID.id]);
    assert_eq!(codes_of(r#"system S { tick 2 ms; part p: fmu("p.fmu", unread = 1) }"#), [codes::BAD_ARGUMENT.id]);
    assert_eq!(codes_of(r#"system S { tick 2 ms; part p: fmu("p.fmu"); p.u = p.h }"#), [codes::LOOP.id]);
}

#[test]
fn reports_a_place_once_and_nothing_that_follows_from_it() {
    let parts = lines(100, |number| format!("part p{number}: C"));
    let text = format!(
        "component C {{ var x: rael; output y: real; y = 2 * x }}
         system S {{ tick 1 ms; {parts} }}
         scenario \"s\" {{ sweep n = 1, 2; check p0.x > n }}"
    );
    assert_eq!(codes_of(&text), [codes::UNKNOWN_NAME.id]);
    let table = "system S { tick 1 ms; part t: Lookup1D(breakpoints = [1], values = [1]) }";
    assert_eq!(codes_of(table), [codes::UNMET_REQUIRE.id]);
}

#[test]
fn an_unused_component_is_not_blamed_for_missing_arguments() {
    accepted(
        r#"component C { param n: int in 1..9; param xs: [real]; var a: [real; n]; require n > 0, "n"
                         machine M { state A { after 1 us -> A } } }"#,
    );
}

#[test]
fn remarks_spare_defaults_and_driven_inputs() {
    let compiled = accepted(
        r#"system S {
             tick 1 ms; var a: int; var b: int; part g: Gain
             machine M { a = 0; state X { a = 1; b = 1 }; state Y { state Z { b = 2 } } }
           }
           scenario "s" { set g.u = 1 }"#,
    );
    assert_eq!(compiled.remarks, []);
}

#[test]
fn orders_a_long_chain_written_backwards() {
    let count = 20_000;
    let chain = lines(count, |number| format!("var x{number}: int; x{number} = x{} + 1", number + 1));
    let compiled = accepted(&format!("system S {{ tick 1 ms; input x{count}: int\n{chain} }}"));
    let model = &compiled.plan.models[0];
    let Work::Equation(first) = model.tasks[0].work else { panic!("an equation") };
    assert_eq!(model.signals[first.target].name, format!("x{}", count - 1));
}

#[test]
fn refuses_endless_growth() {
    let doubling = lines(40, |level| format!("component C{level} {{ part a: C{0}; part b: C{0} }}", level + 1));
    let parts = format!("{doubling} component C40 {{}}; system S {{ tick 1 ms; part c: C0 }}");
    assert_eq!(codes_of(&parts), [codes::TOO_LARGE.id]);
    let waiting = lines(100, |number| format!("const K{number} = K{}", number + 1));
    assert_eq!(
        codes_of(&format!("{waiting} const K100 = 1; system S {{ tick 1 ms; var x: int = K0 }}")),
        [codes::TOO_LARGE.id]
    );
}
