//! Traces each path's legs and triggers from its steps.

use super::Drawing;
use crate::codes;
use crate::mission::codes::{BAD_ROUTE, NO_TEST_POINT};
use crate::namespace::{repeated, repeated_names};
use crate::report::{Checked, Refused, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::mission::{Class, Path, TestPoint, Timing, Trigger};
use ironbird_syntax::ast::{self, Expr, Name, RouteStep, RouteStepKind as Kind};

/// A path with what the chart leaves out.
#[derive(Clone)]
pub struct Route<'a> {
    pub path: Path,
    /// One for each trigger.
    pub delays: Vec<Option<&'a Expr>>,
    /// Whether its optional triggers combine pairwise, and not exhaustively.
    pub is_pairwise: bool,
    pub exclusions: Vec<&'a [ast::Occurrence]>,
    pub cases: Vec<Vec<u32>>,
}

/// The routes so far, which others can follow and join.
struct Known<'a> {
    /// One for each path. Absent until it is traced.
    routes: Vec<Option<Checked<Route<'a>>>>,
    nominal: Option<usize>,
}

impl<'a> Known<'a> {
    fn nominal(&self) -> Checked<Option<&Path>> {
        let route = self.nominal.and_then(|nominal| self.routes[nominal].as_ref());
        route.map(|route| route.as_ref().map(|route| &route.path).map_err(|_| Refused)).transpose()
    }
}

impl<'a> Drawing<'_, 'a> {
    pub(super) fn routes(&mut self) -> Checked<Vec<Route<'a>>> {
        let paths = &self.written.paths;
        repeated(paths.iter().map(|path| (path.name.value.as_str(), path.name.span)))
            .for_each(|repeat| self.report.add(repeat));
        let starts =
            |path: &ast::MissionPath| path.route.first().is_some_and(|step| matches!(step.kind, Kind::Start(_)));
        let nominal = paths.iter().position(|path| path.class.text == Class::Nominal.name() && starts(path));
        if nominal.is_none() {
            self.lacks(self.chart.span, "it needs a `nominal` path through its phases".into());
        }
        let mut known = Known { routes: vec![None; paths.len()], nominal };
        for index in nominal.into_iter().chain((0..paths.len()).filter(|&index| Some(index) != nominal)) {
            known.routes[index] = Some(self.route(&paths[index], &known));
        }
        gather(known.routes.into_iter().flatten())
    }

    fn route(&mut self, written: &'a ast::MissionPath, known: &Known<'a>) -> Checked<Route<'a>> {
        let path = self.register(written)?;
        let mut route = Route { path, delays: vec![], is_pairwise: false, exclusions: vec![], cases: vec![vec![]] };
        if written.route.is_empty() {
            self.lacks(written.name.span, format!("path \"{}\" needs a route", written.name.value));
        }
        if written.route.is_empty() || known.nominal.is_none() {
            return Ok(route);
        }
        if let Some(nominal) = known.nominal()? {
            (route.path.legs[0], route.path.loops_to) = (nominal.legs[0].clone(), nominal.loops_to);
        }
        for (at, step) in written.route.iter().enumerate() {
            self.step(step, at.checked_sub(1).map(|before| &written.route[before].kind), &mut route, known)?;
        }
        route.exclusions.extend(written.exclusions.iter().map(Vec::as_slice));
        self.place_triggers(&mut route.path, written.flights.is_some())?;
        route.cases = self.cases(&route)?;
        self.warn_if_cut_short(&route);
        Ok(route)
    }

    fn step(
        &mut self,
        step: &'a RouteStep,
        before: Option<&Kind>,
        route: &mut Route<'a>,
        known: &Known<'a>,
    ) -> Checked<()> {
        let (span, last) = (step.span, route.path.triggers.last());
        if last.is_some_and(|last| last.is_optional) {
            return self.refuse(error(BAD_ROUTE, span, "nothing comes after a `combine`").hint("put this before it"));
        }
        match &step.kind {
            Kind::Start(name) => self.start(name, before.is_none(), &mut route.path),
            Kind::Follow(_) if before.is_some() => self.refuse(error(BAD_ROUTE, span, "`follow` comes first")),
            Kind::Follow(name) => self.other(name, known).map(|other| route.follow(other)),
            Kind::Next(_) | Kind::Join { .. } | Kind::Loop(_) => self.arrow(step, before, &mut route.path, known),
            Kind::On(event) => self.trigger(event, None, false, route),
            Kind::Then { .. } if last.is_none() => {
                self.refuse(error(BAD_ROUTE, span, "`then` follows an event").hint("start the sequence with `on`"))
            }
            Kind::Then { event, delay } => {
                self.note_prose([delay]);
                self.trigger(event, Some(delay.as_ref()), false, route)
            }
            Kind::Combine { pairwise, events } => {
                repeated_names(events).for_each(|repeat| self.report.add(repeat));
                if events.len() < 2 {
                    return self.refuse(error(BAD_ROUTE, span, "a combination takes at least two events"));
                }
                route.is_pairwise = *pairwise;
                gather(events.iter().map(|event| self.trigger(event, None, true, route))).map(drop)
            }
        }
    }

    /// Cuts the last leg off after a phase. A first phase that is not on it starts a flight of its own.
    fn start(&mut self, name: &Name, is_first: bool, path: &mut Path) -> Checked<()> {
        let (phase, last) = (self.phase_named(name)?, path.legs.len() - 1);
        match path.legs[last].iter().position(|&flown| flown == phase) {
            Some(position) => path.legs[last].truncate(position + 1),
            None if is_first => path.legs[last] = vec![phase],
            None => {
                let diagnostic = error(BAD_ROUTE, name.span, format!("the route so far does not fly `{}`", name.text));
                return self.refuse(diagnostic.hint("to go on to it, end the line before with `->`"));
            }
        }
        path.loops_to = None;
        Ok(())
    }

    fn other<'k>(&mut self, name: &ast::Text, known: &'k Known<'a>) -> Checked<&'k Route<'a>> {
        let names = || self.written.paths.iter().map(|path| path.name.value.as_str());
        let Some(index) = names().position(|known| known == name.value) else {
            let unknown = error(codes::UNKNOWN_NAME, name.span, format!("there is no path \"{}\"", name.value));
            return self.refuse(unknown.suggest(&name.value, names()));
        };
        match &known.routes[index] {
            Some(Ok(route)) if !route.path.legs[0].is_empty() => Ok(route),
            Some(Err(Refused)) => Err(Refused),
            _ => self.refuse(error(BAD_ROUTE, name.span, "a path builds on the route of one that stands before it")),
        }
    }

    fn arrow(&mut self, step: &RouteStep, before: Option<&Kind>, path: &mut Path, known: &Known<'a>) -> Checked<()> {
        match (before, path.triggers.last_mut()) {
            (Some(Kind::Start(_) | Kind::Next(_)), _) => {}
            (Some(Kind::On(_) | Kind::Then { .. }), Some(trigger)) if !matches!(step.kind, Kind::Loop(_)) => {
                trigger.branches = true;
                path.legs.push(Vec::new());
            }
            _ => {
                let diagnostic = error(BAD_ROUTE, step.span, "this needs a phase before it");
                return self.refuse(diagnostic.hint("name the phase to leave, on a line of its own, before the `->`"));
            }
        }
        let (phases, loops_to) = match &step.kind {
            Kind::Join { phase, path: None } => self.tail(phase, known.nominal()?.unwrap_or(path), 1)?,
            Kind::Join { phase, path: Some(name) } => {
                let other = &self.other(name, known)?.path;
                self.tail(phase, other, other.legs.len())?
            }
            Kind::Loop(name) => (Vec::new(), self.tail(name, path, 1)?.0.first().copied()),
            Kind::Next(name) => (vec![self.phase_named(name)?], None),
            _ => return Ok(()),
        };
        path.legs.last_mut().into_iter().for_each(|leg| leg.extend(&phases));
        path.loops_to = loops_to;
        Ok(())
    }

    /// The phases of a path from one on, and where it loops to. The phase is on the latest of its first `legs`.
    fn tail(&mut self, name: &Name, path: &Path, legs: usize) -> Checked<(Vec<usize>, Option<usize>)> {
        let phase = self.phase_named(name)?;
        let tail = |leg: &Vec<usize>| Some(leg[leg.iter().position(|&flown| flown == phase)?..].to_vec());
        match path.legs[..legs].iter().rev().find_map(tail) {
            Some(phases) => Ok((phases, path.loops_to)),
            None => {
                self.refuse(error(BAD_ROUTE, name.span, format!("path \"{}\" does not fly `{}`", path.name, name.text)))
            }
        }
    }

    /// `after` is given for an event that follows another, with its delay if it has one.
    fn trigger(
        &mut self,
        name: &Name,
        after: Option<Option<&'a Expr>>,
        is_optional: bool,
        route: &mut Route<'a>,
    ) -> Checked<()> {
        let event = self.event_named(name)?;
        let timing = match (after, &self.chart.events[event].condition) {
            (Some(delay), _) => Timing::After(delay.map(|delay| self.text(delay).to_owned())),
            (None, Some(_)) => Timing::Condition,
            (None, None) => Timing::Points(Vec::new()),
        };
        let (leg, span) = (route.path.legs.len() - 1, name.span);
        route.path.triggers.push(Trigger {
            event,
            name: name.text.clone(),
            leg,
            timing,
            branches: false,
            is_optional,
            span,
        });
        route.delays.push(after.flatten());
        Ok(())
    }

    /// Finds the test points, once the legs are whole. The last of several flights starts where the path loops to.
    fn place_triggers(&mut self, path: &mut Path, has_flights: bool) -> Checked<()> {
        let restart = if has_flights { path.restart() } else { 0 };
        let placed = path.triggers.iter_mut().map(|trigger| {
            let mut points = self.test_points(trigger.event, &path.legs[trigger.leg]);
            points.retain(|point| trigger.leg > 0 || point.visit >= restart);
            match &mut trigger.timing {
                Timing::After(_) => {}
                _ if points.is_empty() => return self.nowhere(&trigger.name, trigger.span),
                Timing::Points(own) => *own = points,
                Timing::Condition => {}
            }
            Ok(())
        });
        gather(placed).map(drop)
    }

    fn nowhere(&mut self, event: &str, span: Span) -> Checked<()> {
        let message = format!("`{event}` cannot occur in any phase of this route");
        self.refuse(error(NO_TEST_POINT, span, message).hint("`follow \"path\"` takes another path's route"))
    }

    fn test_points(&self, event: usize, leg: &[usize]) -> Vec<TestPoint> {
        let (mut points, mut visits) = (Vec::new(), vec![0; self.chart.phases.len()]);
        let places = &self.chart.events[event].phases;
        for (visit, &index) in leg.iter().enumerate().filter(|(_, phase)| places.binary_search(phase).is_ok()) {
            let phase = &self.chart.phases[index];
            visits[index] += 1;
            let again = if visits[index] > 1 { format!(" (visit {})", visits[index]) } else { String::new() };
            points.extend((0..phase.points).map(|point| {
                let which = if phase.points > 1 { format!(" {}/{}", point + 1, phase.points) } else { String::new() };
                TestPoint { visit, point, label: format!("{}{again}{which}", phase.name) }
            }));
        }
        points
    }
}

impl<'a> Route<'a> {
    fn follow(&mut self, other: &Route<'a>) {
        let (path, followed) = (&mut self.path, &other.path);
        (path.legs, path.loops_to, path.triggers) =
            (followed.legs.clone(), followed.loops_to, followed.triggers.clone());
        (self.delays, self.exclusions) = (other.delays.clone(), other.exclusions.clone());
        self.is_pairwise = other.is_pairwise;
    }
}
