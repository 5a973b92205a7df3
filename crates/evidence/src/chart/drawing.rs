//! A chart as SVG. The first path runs down the left, and the phases that later ones add stand beside it.

use super::ChartRecord;
use crate::html::Html;
use std::collections::{BTreeMap, BTreeSet};

const WIDTH: i64 = 230;
const HEIGHT: i64 = 58;
const COLUMN: i64 = 350;
const ROW: i64 = 90;
/// Room on the left for arrows that go back or skip ahead.
const MARGIN: i64 = 60;
/// How many characters fit on a line of a box.
const LINE: usize = 36;

/// A column and a row.
type Place = (i64, i64);

/// The events of each arrow between two phases. None stands for the end of the phase.
type Arrows = BTreeMap<(usize, usize), BTreeSet<Option<usize>>>;

pub(super) fn draw(chart: &ChartRecord) -> Html {
    let (mut arrows, mut acting) = (Arrows::new(), BTreeMap::<usize, BTreeSet<usize>>::new());
    for transition in chart.paths.iter().flat_map(|path| &path.transitions) {
        match transition.to {
            Some(to) => _ = arrows.entry((transition.from, to)).or_default().insert(transition.event),
            None => acting.entry(transition.from).or_default().extend(transition.event),
        }
    }
    let places = lay_out(chart);
    let names = |events: Vec<usize>| {
        events.iter().filter_map(|&event| chart.events.get(event).cloned()).collect::<Vec<_>>().join(", ")
    };
    let mut svg = String::new();
    for ((from, to), events) in &arrows {
        if let Some((&from, &to)) = places.get(from).zip(places.get(to)) {
            svg += &arrow(from, to, &names(events.iter().flatten().copied().collect()), events.contains(&None));
        }
    }
    for (phase, (index, &place)) in chart.phases.iter().zip(&places) {
        let events = names(acting.get(index).into_iter().flatten().copied().collect());
        svg += &state(place, [&phase.name, &phase.ending, &events]);
    }
    let (right, bottom) = places.values().fold((0, 0), |(x, y), place| (place.0.max(x), place.1.max(y)));
    let (x, y) = corner((right, bottom));
    let (width, height, name) = (x + COLUMN, y + HEIGHT + 12, Html::from(chart.name.as_str()));
    let head = "<marker id=\"head\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"7\" markerHeight=\"7\" \
                orient=\"auto\"><polygon points=\"0,0 8,4 0,8\"/></marker>";
    Html::trusted(format!(
        "<svg width=\"{width}\" height=\"{height}\" role=\"img\" aria-label=\"The chart of {name}\">{head}{svg}</svg>"
    ))
}

/// A new phase goes in the row below the one that leads to it, in the first column that is free there.
fn lay_out(chart: &ChartRecord) -> BTreeMap<usize, Place> {
    let (mut places, mut taken) = (BTreeMap::<usize, Place>::new(), BTreeSet::new());
    let mut put = |places: &mut BTreeMap<usize, Place>, phase: usize, (mut column, row): Place| {
        places.entry(phase).or_insert_with(|| {
            while !taken.insert((column, row)) {
                column += 1;
            }
            (column, row)
        });
    };
    for path in &chart.paths {
        path.legs.iter().flatten().take(1).for_each(|&first| put(&mut places, first, (0, 0)));
        for transition in &path.transitions {
            if let Some((to, &(column, row))) = transition.to.zip(places.get(&transition.from)) {
                put(&mut places, to, (column, row + 1));
            }
        }
    }
    for phase in 0..chart.phases.len() {
        let below = places.values().map(|place| place.1 + 1).max().unwrap_or(0);
        put(&mut places, phase, (0, below));
    }
    places
}

fn corner((column, row): Place) -> (i64, i64) {
    (MARGIN + column * COLUMN, 12 + row * ROW)
}

fn shortened(text: &str, most: usize) -> Html {
    if text.chars().count() <= most {
        text.into()
    } else {
        text.chars().take(most - 1).chain(['…']).collect::<String>().into()
    }
}

/// `lines` are the phase's name, its ending, and the events that act within it.
fn state(place: Place, lines: [&str; 3]) -> String {
    let (x, y) = corner(place);
    let line = |(at, (text, class)): (i64, (&str, &str))| {
        format!("<text class=\"{class}\" x=\"{}\" y=\"{}\">{}</text>", x + 10, y + 18 + 16 * at, shortened(text, LINE))
    };
    let texts: String = (0..).zip(lines.into_iter().zip(["phase", "ending", "event"])).map(line).collect();
    let title = Html::from(lines.join("\n"));
    format!(
        "<g><title>{title}</title><rect x=\"{x}\" y=\"{y}\" width=\"{WIDTH}\" height=\"{HEIGHT}\" rx=\"8\"/>{texts}</g>"
    )
}

fn arrow(from: Place, to: Place, label: &str, is_end: bool) -> String {
    let ((x, y), (to_x, to_y)) = (corner(from), corner(to));
    // Arrows leave a box above its middle, and arrive below it.
    let (out, into) = (y + HEIGHT / 2 - 8, to_y + HEIGHT / 2 + 8);
    let (curve, at) = if to == (from.0, from.1 + 1) {
        (format!("M{} {}V{to_y}", x + WIDTH / 2, y + HEIGHT), (x + WIDTH / 2 + 8, y + HEIGHT + 20))
    } else if to.0 == from.0 {
        (format!("M{x} {out}C{0} {out} {0} {into} {x} {into}", x - MARGIN), (x + WIDTH + 8, out - 6))
    } else {
        let (start, end) = if to.0 > from.0 { (x + WIDTH, to_x) } else { (x, to_x + WIDTH) };
        (format!("M{start} {out}C{0} {out} {0} {into} {end} {into}", (start + end) / 2), (x + WIDTH + 6, out - 6))
    };
    let (class, (x, y), label) = (if is_end { "" } else { "event" }, at, shortened(label, 19));
    format!(
        "<path class=\"{class}\" d=\"{curve}\" marker-end=\"url(#head)\"/><text class=\"event\" x=\"{x}\" y=\"{y}\">{label}</text>"
    )
}
