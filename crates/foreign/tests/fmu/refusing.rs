use crate::probe::{Unpacked, archive, assert_says, binding, description, library_path, link, zip};
use ironbird_diagnostic::Code;
use ironbird_foreign::{codes, describe_fmu, load, platform, unpack_fmu};
use ironbird_ir::foreign::Flow;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

#[track_caller]
fn assert_refused(archive: &[u8], code: &Code, words: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("fmu");
    std::fs::create_dir(&folder).unwrap();
    let refusal = unpack_fmu(archive, &folder).unwrap_err();
    assert_says(&refusal.message, words);
    assert_eq!(refusal.code, code);
    assert_eq!(scratch.path().read_dir().unwrap().count(), 1);
}

/// Makes the archive's directory claim another size for its last entry.
fn claiming(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    let header = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
    archive
}

#[test]
fn broken_archives() {
    let whole = archive(2, &description(2));
    for bytes in [&b""[..], b"<html>", &whole[..whole.len() / 2]] {
        assert_refused(bytes, codes::BROKEN_ARCHIVE, "not a sound zip");
    }
    let mut damaged = whole;
    damaged[200] ^= 0xff;
    assert_refused(&damaged, codes::BROKEN_ARCHIVE, "modelDescription.xml");
    assert_refused(&zip(&[("Probe/modelDescription.xml", b"")]), codes::BROKEN_ARCHIVE, "has no `modelDescription");
}

#[test]
fn entries_that_escape() {
    let text = description(2);
    for name in ["../evil", "resources/../../evil", "resources\\..\\..\\evil", "/evil", "\\evil", "C:/evil", ".. /evil"]
    {
        assert_refused(&zip(&[("modelDescription.xml", text.as_bytes()), (name, b"")]), codes::ESCAPING_ENTRY, name);
    }
}

#[test]
fn inflation_beyond_the_limit_whatever_is_declared() {
    let text = description(2);
    let alone = ("modelDescription.xml", text.as_bytes());
    assert_refused(&claiming(zip(&[alone]), 300 << 20), codes::TOO_LARGE, "the limit is 256 MiB");
    let bomb = zip(&[alone, (&library_path(2), b""), ("resources/zeros", &vec![0; 200_000])]);
    assert_refused(&claiming(bomb.clone(), 3 << 30), codes::TOO_LARGE, "the limit is 2048 MiB");
    assert_refused(&claiming(bomb, 10), codes::BROKEN_ARCHIVE, "resources/zeros");
}

#[test]
fn descriptions_that_are_wrong_or_unsupported() {
    let deep = "<a>".repeat(100_000);
    for (old, new, code, words) in [
        ("</ModelVariables>", "", codes::BAD_DESCRIPTION, "is not XML"),
        ("<SomethingNew", deep.as_str(), codes::BAD_DESCRIPTION, "is not XML"),
        ("guid=", "id=", codes::BAD_DESCRIPTION, "line 2 of the FMU's `modelDescription.xml`"),
        (r#"start="2""#, r#"start="2,5""#, codes::BAD_DESCRIPTION, "`2,5` is not a valid `start`"),
        (r#"name="x""#, r#"name="y""#, codes::BAD_DESCRIPTION, "a second variable is named `y`"),
        (r#"fmiVersion="2.0""#, r#"fmiVersion="1.0""#, codes::UNSUPPORTED_FMU, "FMI 1.0"),
        ("<CoSimulation", "<ScheduledExecution", codes::UNSUPPORTED_FMU, "co-simulation"),
        (r#"modelIdentifier="probe""#, r#"modelIdentifier="../x""#, codes::BAD_DESCRIPTION, "`../x` is not a valid"),
        (r#"modelIdentifier="probe""#, r#"modelIdentifier="x""#, codes::NO_BINARY, "lacks its library"),
    ] {
        assert_refused(&archive(2, &description(2).replace(old, new)), code, words);
    }
}

#[test]
fn no_binary_for_this_platform() {
    let text = description(2);
    let alone = ("modelDescription.xml", text.as_bytes());
    let foreign = zip(&[alone, ("binaries/win64/probe.dll", b""), ("binaries/darwin64/probe.dylib", b"")]);
    assert_refused(&foreign, codes::NO_BINARY, "it has darwin64, win64");
    assert_refused(&zip(&[alone]), codes::NO_BINARY, "it has none at all");
    assert_eq!(describe_fmu(&foreign).unwrap().name, "Probe");
}

#[test]
fn links_and_libraries_that_cannot_load() {
    let probe = Unpacked::new(3, &description(3));
    let refusal = |folder, port: &str, flow| load(&link(folder, vec![binding(port, flow, 0)])).err().unwrap();
    assert_says(&refusal(probe.folder.path(), "uu", Flow::Input), "no variable `uu`");
    assert_says(&refusal(probe.folder.path(), "y", Flow::Input), "`y` is not an input");
    assert_says(&refusal(probe.folder.path(), "y", Flow::Param), "`y` cannot be given a value");
    let other = Unpacked::new(3, &description(3));
    std::fs::write(other.folder.path().join(library_path(3)), "not code").unwrap();
    assert_says(&refusal(other.folder.path(), "y", Flow::Output), "probe.so: file too short");
}

#[test]
fn exits_are_told_in_words() {
    assert_eq!(platform::describe_exit(ExitStatus::from_raw(11)), "crashed with a segmentation fault (signal 11)");
    assert_eq!(platform::describe_exit(ExitStatus::from_raw(3 << 8)), "exited with code 3");
}
