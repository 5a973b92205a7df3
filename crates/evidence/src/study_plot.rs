//! Faults found against suite size, as SVG: a panel for each criterion, and a line for each seed.

use crate::faults::{Contender, Studied, Trial};

const COLUMNS: usize = 3;
/// Of a panel with its labels, and of the area that its data fills.
const PANEL: (usize, usize) = (300, 210);
const AREA: (f64, f64) = (230.0, 140.0);
const LEGEND_HEIGHT: usize = 50;
const GENERATED: &str = "#0b62c4";
const RANDOM: &str = "#c75b00";

struct Scale {
    /// The ticks run from 1 to 10 to this power.
    decades: u32,
    faults: usize,
}

impl Scale {
    fn point(&self, ticks: u64, killed: usize) -> (f64, f64) {
        let x = libm::log10(ticks.max(1) as f64) / f64::from(self.decades);
        (AREA.0 * x, AREA.1 * (1.0 - killed as f64 / self.faults as f64))
    }
}

/// Its only text is our own.
pub fn study_plot(study: &Studied) -> String {
    let longest = study.trials.iter().map(|trial| trial.generated.full.ticks).max().unwrap_or(1);
    let scale = Scale { decades: longest.max(1).ilog10() + 1, faults: study.killable().max(1) };
    let (width, height) = (COLUMNS * PANEL.0, study.by_criteria().count().div_ceil(COLUMNS) * PANEL.1 + LEGEND_HEIGHT);
    let panels = study.by_criteria().enumerate().map(|(at, trials)| {
        let (x, y) = (at % COLUMNS * PANEL.0 + 50, at / COLUMNS * PANEL.1 + LEGEND_HEIGHT + 25);
        format!("<g transform=\"translate({x} {y})\">\n{}</g>\n", panel(trials, &scale))
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" \
         font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"20\" y=\"28\" font-size=\"14\">Share of {} faults killed, against ticks: \
         <tspan fill=\"{GENERATED}\">generated (solid)</tspan> and <tspan fill=\"{RANDOM}\">random (dashed)</tspan>. \
         A ring is a reduced suite.</text>\n{}</svg>\n",
        study.killable(),
        panels.collect::<String>()
    )
}

fn panel(trials: &[Trial], scale: &Scale) -> String {
    let mut text = format!("<text y=\"-10\" font-weight=\"bold\">{}</text>\n", trials[0].criteria);
    for percent in [0, 50, 100] {
        let y = AREA.1 * (1.0 - f64::from(percent) / 100.0);
        text += &format!("<path d=\"M0 {y}H{}\" stroke=\"#ddd\"/>", AREA.0);
        text += &format!("<text x=\"-6\" y=\"{}\" text-anchor=\"end\">{percent}%</text>\n", y + 4.0);
    }
    for ticks in (0..=scale.decades).step_by(scale.decades.div_ceil(4) as usize).map(|at| 10u64.saturating_pow(at)) {
        let (x, y) = scale.point(ticks, 0);
        text += &format!("<text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\">{ticks}</text>\n", y + 16.0);
    }
    for trial in trials {
        text += &line(&trial.random, scale, RANDOM, "4 3");
        text += &line(&trial.generated, scale, GENERATED, "none");
    }
    text
}

fn line(contender: &Contender, scale: &Scale, colour: &str, dashes: &str) -> String {
    let points = contender.curve.iter().map(|&(ticks, killed)| scale.point(ticks, killed));
    let points: String = points.map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
    let (x, y) = scale.point(contender.reduced.ticks, contender.reduced.killed);
    format!(
        "<g fill=\"none\" stroke=\"{colour}\"><polyline points=\"{points}\" stroke-dasharray=\"{dashes}\"/>\
         <circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\"/></g>\n"
    )
}
