use crate::{SAMPLE, items, meaning};
use ironbird_syntax::ast::{Item, Member};

fn members(text: &str) -> Vec<Member> {
    match items(&format!("system S {{\n{text}\n}}")).remove(0) {
        Item::Component(system) => system.members,
        other => panic!("{other:?}"),
    }
}

#[test]
fn keywords_are_names_where_a_name_fits() {
    for word in ["input", "state", "tick", "step", "after", "s", "min", "run", "part", "in", "for", "within", "`not`"] {
        let found = members(&format!(
            "var {word}: int in {word}..{word}\n{word} = 1\n{word}.u = 2\n{word}[0] = 3\n\
             machine M {{ state {word} {{ {word} = 4; after {word} when {word} -> {word} }} }}"
        ));
        let [Member::Signal(signal), Member::Equation(_), Member::Equation(_), Member::Equation(_), Member::Machine(m)] =
            &found[..]
        else {
            panic!("{found:?}")
        };
        assert_eq!(signal.name.text, word.trim_matches('`'));
        assert_eq!((m.states[0].equations.len(), m.states[0].transitions.len()), (1, 1));
        items(&format!("scenario \"\" {{ check {word} for {word}; wait until {word} within {word}; run {word} }}"));
    }
}

#[test]
fn a_unit_of_time_does_not_reach_over_a_line_end() {
    assert_eq!(members("a = 1\ns = plant.release\ntick 1 ms\nb = true\nc = 2").len(), 5);
}

#[test]
fn units_are_free_text() {
    for unit in ["km/h", "m/s^2", "%", "°C", "N m", "1/(kg*K)"] {
        let found = members(&format!("input x: [real; 2] [ {unit} ] = 0"));
        assert!(matches!(&found[0], Member::Signal(signal) if signal.unit.as_ref().unwrap().value == unit));
    }
}

#[test]
fn documentation_belongs_to_the_next_item() {
    let found = members("//// rule\n/// One\n// aside\n///  two \nvar a: int /// trailing\nvar b: int");
    let [Member::Signal(a), Member::Signal(b)] = &found[..] else { panic!("{found:?}") };
    assert_eq!((a.doc.as_deref(), b.doc.as_deref()), (Some("One\n two"), None));
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    for saved in [
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace("  ", "\t").trim_end().into(),
        SAMPLE.replace(" {\n", "\n{\n"),
    ] {
        assert_eq!(meaning(&saved), meaning(SAMPLE));
    }
}
