mod charts;
mod methods;

use ironbird_diagnostic::{Diagnostic, FileId, Span};
use ironbird_timed::{Action, Automaton, Bound, Edge, Location, Purpose, Specification, chart};

/// `S`, with inputs a and b, outputs p and q, and a tick of 1 s.
fn specification(clocks: usize, invariants: Vec<Vec<Bound>>, edges: Vec<Edge>) -> Specification {
    let actions =
        ["a", "b", "p", "q"].map(|name| Action { name: name.into(), is_input: name < "p", binding: name.into() });
    let locations =
        invariants.into_iter().enumerate().map(|(at, invariant)| Location { name: format!("L{at}"), invariant });
    let clocks = (0..clocks).map(|clock| format!("x{clock}")).collect();
    let automaton = Automaton { clocks, locations: locations.collect(), edges };
    Specification {
        name: "S".into(),
        system: "S".into(),
        tick: 1_000_000_000,
        actions: actions.into(),
        automaton,
        span: Span::default(),
    }
}

fn purpose(body: &str, specification: &Specification) -> Result<Purpose, Diagnostic> {
    let chart = chart::parse(FileId(0), &format!("msc M; {body} endmsc;"))?;
    Ok(Purpose::new(&chart, std::slice::from_ref(specification))?.0)
}
