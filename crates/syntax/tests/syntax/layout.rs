use crate::{SAMPLE, format};
use ironbird_diagnostic::FileId;

#[test]
fn the_standard_layout_is_left_alone() {
    assert_eq!(format(SAMPLE), SAMPLE);
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    assert_eq!(format(&windows), windows);
    assert_eq!(format(" \n"), "");
}

#[test]
fn indentation_is_restored() {
    let flat: Vec<_> = SAMPLE.lines().map(str::trim).collect();
    assert_eq!(format(&flat.join("  \n")), SAMPLE);
}

#[test]
fn spaces_braces_and_blank_lines_are_set() {
    let untidy =
        "\n\nsystem  S\n{tick 10ms;\n\n\n\tvar x:[ int;2 ][ m/s ]in - 1 .. 1;   //why \n x [0]=f ( 1,-a . b )}";
    let tidy = "system S {\n  tick 10 ms\n\n  var x: [int; 2] [m/s] in -1..1 //why\n  x[0] = f(1, -a.b)\n}\n";
    assert_eq!(format(untidy), tidy);
}

#[test]
fn a_file_with_errors_is_refused() {
    assert_eq!(ironbird_syntax::format(FileId(0), "system S {").unwrap_err().len(), 1);
}
