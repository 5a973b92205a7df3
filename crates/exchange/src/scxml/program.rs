//! A mission's phases, events, paths and cases as the tables that the scripts read.

use super::script::{Script, list, quoted};
use crate::Obstacle;
use ironbird_ir::mission::{ABSENT, Chart, Ending, Flight, Profile, Register, Segment, Shape, Timing, Track};
use ironbird_ir::model::{SignalId, Type};
use ironbird_ir::scenario::{Scenario, named_seed};
use std::collections::BTreeSet;

impl Script<'_> {
    pub fn phase(&mut self, chart: &Chart, index: usize) -> String {
        let phase = &self.program.phases[index];
        let (name, flags) = (quoted(&chart.phases[index].name), list(phase.flags.iter().map(|&flag| self.key(flag))));
        let (ending, within) = (self.ending(phase.ending), self.later(phase.limit));
        let (points, profiles) = (phase.points, self.profiles(&phase.profiles));
        format!("{{name: {name}, flags: {flags}, points: {points}, {ending}, within: {within}, profiles: {profiles}}}")
    }

    fn ending(&mut self, ending: Ending) -> String {
        let until = self.later(ending.condition.map(|watch| watch.condition));
        format!("lasts: {}, until: {until}", self.later(ending.length))
    }

    fn profiles(&mut self, profiles: &[Profile]) -> String {
        let program = self.program;
        list(profiles.iter().map(|profile| {
            let segments = list(program.segments[profile.segments.clone()].iter().map(|one| self.segment(one)));
            format!("\n{{signal: {}, segments: {segments}}}", self.key(program.tracks[profile.track].signal))
        }))
    }

    fn segment(&mut self, segment: &Segment) -> String {
        let (program, signal) = (self.program, self.program.tracks[segment.track].signal);
        let (shape, arguments) = match segment.shape {
            Shape::Hold => ("hold", vec![]),
            Shape::Expression(_) => ("expr", vec![]),
            Shape::Set(a) => ("set", vec![Some(a)]),
            Shape::Step(a) => ("step", vec![Some(a)]),
            Shape::Ramp(a) => ("ramp", vec![Some(a)]),
            Shape::Slope(a) => ("slope", vec![Some(a)]),
            Shape::Noise(a) => ("noise", vec![Some(a)]),
            Shape::Sine { amplitude, period } => ("sine", vec![Some(amplitude), Some(period)]),
            Shape::Chirp { amplitude, from, to } => ("chirp", vec![Some(amplitude), Some(from), Some(to)]),
            Shape::Pulse { value, width, period } => ("pulse", vec![Some(value), Some(width), period]),
            Shape::Table { offset, scale, stretch, .. } => ("table", vec![offset, scale, stretch]),
        };
        let (given, ending) = (list(arguments.into_iter().map(|one| self.later(one))), self.ending(segment.ending));
        let (blend, position) = (self.later(segment.blend), segment.position);
        let mut text = format!("{{shape: \"{shape}\", given: {given}, {ending}, blend: {blend}, formula: {position}");
        if let Shape::Table { samples, .. } = segment.shape {
            let (samples, joined) = (&program.samples[samples], self.model.signals[signal].ty == Type::Real);
            let values = list(samples.values.iter().map(|&word| self.value(signal, word)));
            text += &format!(", times: {:?}, values: {values}, joined: {joined}", samples.times);
        }
        text + "}"
    }

    fn generator(&mut self, track: &Track) -> Option<String> {
        use Register::{A, B, Base, Began, BlendBegan, BlendLength, C, Elapsed, Origin, Random1, Random2};
        let (switch, first) = track.generator?;
        let (signal, position) = (self.key(track.signal), self.key(self.program.switches[switch].position));
        let registers = [Began, Elapsed, BlendBegan, Random1, Random2, BlendLength, Base, A, B, C, Origin];
        let registers = registers.map(|register| format!("{register:?}: {}", self.key(register.of(first))));
        Some(format!("generators[{signal}] = {{Formula: {position}, {}}};\n", registers.join(", ")))
    }

    fn event(&mut self, chart: &Chart, index: usize) -> String {
        let (event, drawn) = (&self.program.events[index], &chart.events[index]);
        let places = list(drawn.phases.iter().map(|&phase| quoted(&chart.phases[phase].name)));
        let (flag, when) = (self.key(event.flag), self.later(event.condition.map(|watch| watch.condition)));
        let (name, profiles) = (quoted(&drawn.name), self.profiles(&event.profiles));
        format!("events[{name}] = {{flag: {flag}, places: {places}, when: {when}, profiles: {profiles}}};\n")
    }

    fn path(&mut self, chart: &Chart, scenario: &Scenario, flight: &Flight) -> String {
        let phases = |leg: &Vec<usize>| list(leg.iter().map(|&phase| quoted(&chart.phases[phase].name)));
        let triggers = list(flight.path.triggers.iter().zip(&flight.delays).map(|(trigger, &delay)| {
            let (event, leg, branches) = (quoted(&trigger.name), trigger.leg, trigger.branches);
            let (follows, delay) = (matches!(trigger.timing, Timing::After(_)), self.later(delay));
            format!("{{event: {event}, leg: {leg}, branches: {branches}, follows: {follows}, delay: {delay}}}")
        }));
        let (name, legs) = (quoted(&scenario.name), list(flight.path.legs.iter().map(phases)));
        let (restart, flights) = (flight.path.restart(), self.later(flight.flights));
        format!("paths[{name}] = {{legs: {legs}, restart: {restart}, flights: {flights}, triggers: {triggers}}};\n")
    }

    /// Each trigger has its visit and test point, nothing if it has a condition or a delay, or null if it is absent.
    fn case(&mut self, scenario: &Scenario, flight: &Flight, number: u64) -> String {
        let choices = flight.path.triggers.iter().zip(&flight.cases[scenario.flight_case(number)]);
        let points = list(choices.map(|(trigger, &choice)| match &trigger.timing {
            _ if choice == ABSENT => "null".into(),
            Timing::Points(points) => format!("[{}, {}]", points[choice as usize].visit, points[choice as usize].point),
            _ => "[]".into(),
        }));
        let (model, seed) = (self.model, scenario.case_seed(0, number));
        let sown = |&param: &SignalId| (param, named_seed(seed, &model.signals[param].name, 0) % (1 << 31));
        let given = self.program.seeds.iter().map(sown).chain(scenario.swept(number));
        let given: Vec<_> = given.map(|(id, word)| format!("{}: {}", self.key(id), self.value(id, word))).collect();
        let (name, path) = (quoted(&scenario.case_name(model, number)), quoted(&scenario.name));
        format!("cases.push({{name: {name}, path: {path}, points: {points}, given: {{{}}}}});\n", given.join(", "))
    }

    /// Comes last, since it gives its initial value to every signal that has been named.
    pub fn tables(
        &mut self,
        chart: &Chart,
        scenarios: &[&Scenario],
        cases: &[(&Scenario, u64)],
    ) -> Result<String, Obstacle> {
        let (model, program) = (self.model, self.program);
        let mut text = format!("var TICK = {};\n", model.tick);
        let flights = scenarios.iter().filter_map(|scenario| scenario.flight.as_ref());
        let events: BTreeSet<usize> = flights.flat_map(|flight| &flight.path.triggers).map(|one| one.event).collect();
        text.extend(events.into_iter().map(|event| self.event(chart, event)));
        text.extend(scenarios.iter().filter_map(|one| Some(self.path(chart, one, one.flight.as_ref()?))));
        text.extend(cases.iter().filter_map(|&(one, number)| Some(self.case(one, one.flight.as_ref()?, number))));
        text.extend(program.tracks.iter().filter_map(|track| self.generator(track)));
        self.used.extend(program.tracks.iter().map(|track| track.signal));
        let rig = scenarios.iter().find_map(|scenario| scenario.rig).map(|rig| &model.rigs[rig]);
        let (stimuli, observers) = rig.map_or((&[][..], &[][..]), |rig| (&rig.stimuli[..], &rig.observers[..]));
        text += &format!("function stimulate() {{\n{}}}\n", self.tasks(stimuli)?);
        text += &format!("function observe() {{\n{}}}\n", self.tasks(observers)?);
        let start =
            |&(signal, value): &(SignalId, _)| format!("signals[{}] = {};\n", self.key(signal), self.expr(value));
        text += &format!("function startInputs() {{\n{}}}\n", program.start.iter().map(start).collect::<String>());
        text += &format!("var counter = {};\n", program.flight.map_or("null".into(), |counter| self.key(counter)));
        text += &format!("function initialise() {{\n{}}}\n", self.initial_values());
        let used: Vec<SignalId> = self.used.iter().copied().collect();
        let mut computed = BTreeSet::new();
        model.tasks.iter().for_each(|task| model.visit_writes(&task.work, &mut |signal| _ = computed.insert(signal)));
        let reads = list(used.iter().filter(|&signal| computed.contains(signal)).map(|&signal| self.key(signal)));
        let statics = list(used.iter().filter(|&&signal| model.signals[signal].is_static()).map(|&id| self.key(id)));
        Ok(text + &format!("var reads = {reads};\nvar parameters = {statics};\n"))
    }
}
