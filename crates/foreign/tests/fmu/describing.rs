use crate::probe::{VERSIONS, description, library_path, zip};
use ironbird_foreign::{describe_fmu, unpack_fmu};
use ironbird_ir::Range;
use ironbird_ir::Value::{Int, Real};
use ironbird_ir::foreign::{Interface, Port, PortRole, PortType};

fn describe(text: impl AsRef<[u8]>) -> Interface {
    describe_fmu(&zip(&[("modelDescription.xml", text.as_ref())])).unwrap()
}

fn port<'a>(interface: &'a Interface, name: &str) -> &'a Port {
    interface.ports.iter().find(|port| port.name == name).unwrap()
}

fn only_port(variable: &str) -> Port {
    let text = format!(
        r#"<fmiModelDescription fmiVersion="3.0" instantiationToken=""><CoSimulation modelIdentifier="m"/>
           <ModelVariables>{variable}</ModelVariables></fmiModelDescription>"#
    );
    describe(text).ports.remove(0)
}

#[test]
fn ports_carry_types_units_ranges_and_aliases() {
    for version in VERSIONS {
        let probe = describe(description(version));
        let u = port(&probe, "u");
        assert_eq!((u.role, u.unit.as_deref(), u.doc.as_str()), (PortRole::Input, Some("m"), "The demand"));
        assert_eq!(u.range, Some(Range { min: Real(-100.0), max: Real(50.0) }));
        let k = port(&probe, "k");
        assert_eq!((k.role, &k.start[..]), (PortRole::Param { tunable: false }, &[Real(2.0)][..]));
        assert_eq!(k.aliases, ["gain"]);
        assert_eq!(port(&probe, "offset").role, PortRole::Param { tunable: true });
        assert_eq!(["x", "y", "u"].map(|name| port(&probe, name).presettable), [true, false, false]);
        assert_eq!(port(&probe, "y").range, None);
        let gear = port(&probe, "gear_in");
        assert_eq!((gear.ty, &gear.start[..]), (PortType::Enum(0), &[Int(1)][..]));
        assert_eq!(probe.enums[0].variants, ["Reverse", "Park", "Drive"]);
        assert_eq!(port(&probe, "int32_in").range, Some(Range { min: Int(-1 << 31), max: Int((1 << 31) - 1) }));
        assert_eq!((probe.suggested_tick, probe.suggested_length), (Some(10_000_000), Some(2_500_000_000)));
        assert_eq!(probe.fixed_step, (version == 3).then_some(1_000_000));
        assert!(!probe.ports.iter().any(|port| ["beat", "beats"].contains(&port.name.as_str())));
        assert_eq!((port(&probe, "label").ty, &port(&probe, "label").start[..]), (PortType::Text, &[Int(0)][..]));
        assert_eq!(probe.texts, ["x", ""]);
    }
}

#[test]
fn ranges_narrow_to_the_machine_type() {
    let range = |attributes: &str| only_port(&format!(r#"<{attributes} name="v" valueReference="0"/>"#)).range;
    assert_eq!(range(r#"UInt64 max="18446744073709551615""#), Some(Range { min: Int(0), max: Int(i64::MAX) }));
    assert_eq!(range(r#"Int8 min="-1000" max="7""#), Some(Range { min: Int(-128), max: Int(7) }));
    assert_eq!(range(r#"Float64 min="-INF" max="INF""#), None);
    let tenth = range(r#"Float32 min="0.1" max="0.1""#).unwrap();
    assert!(tenth.contains(Real(0.1)) && tenth.contains(Real(0.1f32.into())) && !tenth.contains(Real(0.1001)));
}

#[test]
fn a_parameter_with_no_known_start_is_never_overwritten() {
    let huge = only_port(r#"<UInt64 name="v" valueReference="0" causality="parameter" start="18446744073709551615"/>"#);
    assert_eq!((huge.role, huge.presettable), (PortRole::Local, false));
}

#[test]
fn a_byte_order_mark_line_ends_and_stray_latin_1_change_nothing() {
    let text = description(2);
    let saved = [b"\xEF\xBB\xBF", text.replace('\n', "\r\n").as_bytes(), b"<!-- 20 \xB0C -->"].concat();
    assert_eq!(describe(saved), describe(text));
}

#[test]
fn unpacks_only_what_this_platform_needs() {
    let (folder, text, library) = (tempfile::tempdir().unwrap(), description(3), library_path(3));
    let helper = library.replace("probe", "helper");
    let windows_style = library.replace('/', "\\");
    let others = [&windows_style, &helper, "./resources/a/b", "binaries/win64/probe.dll", "sources/probe.c"];
    let mut entries = vec![("modelDescription.xml", text.as_bytes())];
    entries.extend(others.map(|name| (name, &b"not code"[..])));
    unpack_fmu(&zip(&entries), folder.path()).unwrap();
    let present =
        [&library, &helper, "resources/a/b", "binaries/win64", "sources"].map(|it| folder.path().join(it).exists());
    assert_eq!(present, [true, true, true, false, false]);
}
