//! Ties a chart's phases and events to the signals of a system.

use super::codes::{BAD_ENDING, JUMP, OVERRUN, OWNED};
use super::outline::{FLIGHT, Outline};
use super::rig::Wiring;
use crate::builder::Builder;
use crate::codes;
use crate::expr::Place;
use crate::report::{Checked, duplicate, error, gather, warning};
use ironbird_diagnostic::Span;
use ironbird_ir::format_duration;
use ironbird_ir::mission::{Ending, EventProgram, PhaseProgram, Profile, Program, Track};
use ironbird_ir::model::{ExprId, Rig, SignalId, Type};
use ironbird_syntax::ast::{self, ExprKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each path, the delay of each of its triggers.
type Delays = Vec<Vec<Option<ExprId>>>;

/// A program so far.
pub struct Assembly<'o> {
    outline: &'o Outline<'o>,
    pub program: Program,
    pub wiring: Wiring,
    /// Where `throughout` writes each of the system's inputs.
    owned: FxHashMap<SignalId, Span>,
    continuous: FxHashSet<SignalId>,
    tracks: FxHashMap<SignalId, usize>,
}

/// What is not still in prose.
fn formal(written: Option<&ast::Expr>) -> Option<&ast::Expr> {
    written.filter(|written| !matches!(written.kind, ExprKind::Text(_)))
}

impl Builder<'_> {
    pub(super) fn program(&mut self, outline: &Outline) -> Checked<(Program, Rig, Delays)> {
        let ((models, owned), span) = (self.throughout(outline), outline.chart.span);
        let alarm = self.hidden("alarm", Type::Bool, span)?;
        let program = Program {
            phases: Vec::new(),
            events: Vec::new(),
            tracks: Vec::new(),
            segments: Vec::new(),
            samples: Vec::new(),
            switches: Vec::new(),
            gates: Vec::new(),
            start: self.meet_interface(&outline.interface),
            seeds: self.open_seeds(),
            flight: self
                .own_signal(FLIGHT)
                .ok()
                .filter(|_| outline.written.paths.iter().any(|path| path.flights.is_some())),
            alarm,
            alarmed: self.signal(alarm, false, span),
        };
        let (continuous, tracks) = Default::default();
        let mut assembly = Assembly { outline, program, wiring: Wiring::new(models), owned, continuous, tracks };
        let declared = [self.check_elements(outline), self.continuous(&mut assembly)];
        let phases = gather((0..outline.phases.len()).map(|phase| self.phase_program(phase, &mut assembly)));
        let events = gather((0..outline.events.len()).map(|event| self.event_program(event, &mut assembly)));
        let delays = gather(
            outline.routes.iter().map(|route| gather(route.delays.iter().map(|&delay| self.optional_length(delay, 0)))),
        );
        let rig = self.rig(assembly.wiring, &mut assembly.program, span);
        gather(declared)?;
        Ok((Program { phases: phases?, events: events?, ..assembly.program }, rig?, delays?))
    }

    fn driven_place(&mut self, target: &ast::Target) -> Checked<Place> {
        let place = self.step_target(target, codes::NOT_FREE)?;
        self.check_drivable(&place, target.span).map(|()| place)
    }

    fn check_elements(&mut self, outline: &Outline) -> Checked<()> {
        let mut seen = FxHashMap::default();
        let checked = outline.element_signals().map(|target| {
            let place = self.step_target(target, codes::WRONG_KIND)?;
            match place.signals().find_map(|signal| seen.insert(signal, target.span)) {
                Some(first) => {
                    self.refuse(duplicate(format_args!("the element of `{}`", target.path), target.span, first))
                }
                None => Ok(()),
            }
        });
        gather(checked).map(drop)
    }

    fn continuous(&mut self, assembly: &mut Assembly) -> Checked<()> {
        let outline = assembly.outline;
        let checked = outline.written.continuous.iter().flat_map(|target| outline.members_of(target)).map(|target| {
            let place = self.driven_place(target)?;
            if self.model.signals[place.first].ty != Type::Real {
                return self.refuse(error(codes::TYPE_MISMATCH, target.span, "only a `real` can be continuous"));
            }
            if let Some(&writer) = place.signals().find_map(|signal| assembly.owned.get(&signal)) {
                let diagnostic =
                    error(JUMP, target.span, "continuity is checked on segments, and this signal has none");
                return self
                    .refuse(diagnostic.related(writer, "written here").hint("limit its change in a requirement"));
            }
            assembly.continuous.extend(place.signals());
            Ok(())
        });
        gather(checked).map(drop)
    }

    fn phase_program(&mut self, index: usize, assembly: &mut Assembly) -> Checked<PhaseProgram> {
        let (written, chart) = (&assembly.outline.phases[index], &assembly.outline.chart);
        let groups = chart.groups.iter().filter(|group| group.phases.binary_search(&index).is_ok());
        let flags = gather(
            [&written.name.text].into_iter().chain(groups.map(|group| &group.name)).map(|name| self.own_signal(name)),
        );
        let ending = self.ending(written.length.as_ref(), written.until.as_ref(), assembly);
        let (limit, profiles) =
            (self.optional_length(written.within.as_ref(), 1), self.profiles(&written.profiles, assembly));
        let phase = PhaseProgram {
            flags: flags?,
            points: chart.phases[index].points,
            ending: ending?,
            limit: limit?,
            profiles: profiles?,
            switchings: self.switchings(&written.switchings)?,
        };
        self.check_times(written, &phase, &assembly.program).map(|()| phase)
    }

    /// Checks what is constant of a phase's times against each other.
    fn check_times(&mut self, written: &ast::Phase, phase: &PhaseProgram, program: &Program) -> Checked<()> {
        let Some(length) = self.constant_length(phase.ending.length) else { return Ok(()) };
        let (shown, tick) = (format_duration(length), self.model.tick);
        if let Some(points) = written.points.as_ref().filter(|_| length / tick % i64::from(phase.points) != 0) {
            let message = format!("{shown} cannot be cut into {} equal parts of whole ticks", phase.points);
            return self.refuse(error(codes::OFF_GRID, points.span, message));
        }
        if let Some(limit) =
            phase.limit.filter(|&limit| self.constant_length(Some(limit)).is_some_and(|limit| limit < length))
        {
            let message = format!("this limit counts from the start of the phase, which lasts at least {shown}");
            return self.refuse(error(BAD_ENDING, self.span(limit), message));
        }
        for profile in phase.profiles.iter().filter(|_| written.until.is_none()) {
            let mut used = 0i64;
            for segment in &program.segments[profile.segments.clone()] {
                used = used.saturating_add(self.constant_length(segment.ending.length).unwrap_or(tick));
                if used > length {
                    let message = format!("phase `{}` ends after {shown}, before this segment does", written.name.text);
                    self.complain(warning(OVERRUN, segment.span, message));
                    break;
                }
            }
        }
        Ok(())
    }

    fn constant_length(&mut self, length: Option<ExprId>) -> Option<i64> {
        Some(self.constant(length?).ok()?? as i64)
    }

    fn event_program(&mut self, index: usize, assembly: &mut Assembly) -> Checked<EventProgram> {
        let (written, chart) = (&assembly.outline.events[index], &assembly.outline.chart);
        let mut places = vec![false; chart.phases.len()];
        chart.events[index].phases.iter().for_each(|&phase| places[phase] = true);
        let (ending, profiles) =
            (self.ending(None, written.when.as_ref(), assembly), self.profiles(&written.profiles, assembly));
        Ok(EventProgram {
            flag: self.own_signal(&written.name.text)?,
            places,
            condition: ending?.condition,
            profiles: profiles?,
            switchings: self.switchings(&written.switchings)?,
        })
    }

    pub(super) fn ending(
        &mut self,
        length: Option<&ast::Expr>,
        until: Option<&ast::Expr>,
        assembly: &mut Assembly,
    ) -> Checked<Ending> {
        let length = self.optional_length(length, 1);
        let condition = formal(until).map(|until| self.typed(until, Type::Bool)).transpose()?;
        let condition = condition.map(|condition| self.watch(condition, &mut assembly.wiring, &mut assembly.program));
        Ok(Ending { length: length?, condition })
    }

    pub(super) fn optional_length(&mut self, written: Option<&ast::Expr>, least: i64) -> Checked<Option<ExprId>> {
        formal(written).map(|written| self.whole_ticks(written, least)).transpose()
    }

    /// A duration of at least `least` ticks. One that is not known yet is checked as the case runs.
    pub(super) fn whole_ticks(&mut self, written: &ast::Expr, least: i64) -> Checked<ExprId> {
        let length = self.typed(written, Type::Duration)?;
        if let Some(known) = self.constant(length)?.or_else(|| self.on_defaults(length).ok()) {
            self.check_on_grid(known as i64, self.model.tick, written.span)?;
            if known as i64 / self.model.tick < least {
                return self.refuse(error(BAD_ENDING, written.span, "this must last at least one tick"));
            }
        }
        Ok(length)
    }

    pub(super) fn check_constant_range(&mut self, signal: SignalId, value: ExprId) -> Checked<()> {
        self.check_units(signal, value, self.span(value));
        let is_alike = self.ty(value) == self.model.signals[signal].ty;
        self.constant(value)?
            .filter(|_| is_alike)
            .map_or(Ok(()), |word| self.check_range(signal, word, self.span(value)))
    }

    /// One for each signal, where a group or an array has several.
    fn profiles(&mut self, written: &[ast::SignalProfile], assembly: &mut Assembly) -> Checked<Vec<Profile>> {
        let (outline, mut seen) = (assembly.outline, FxHashMap::default());
        let targets = written
            .iter()
            .flat_map(|profile| outline.members_of(&profile.target).iter().map(move |one| (profile, one)));
        let profiles = targets.map(|(profile, target)| {
            let place = self.driven_place(target)?;
            gather(place.signals().map(|signal| match seen.insert(signal, profile.target.span) {
                Some(first) => {
                    self.refuse(duplicate(format_args!("the profile of `{}`", target.path), profile.target.span, first))
                }
                None => self.profile(profile, signal, assembly),
            }))
        });
        Ok(gather(profiles)?.concat())
    }

    fn profile(&mut self, written: &ast::SignalProfile, signal: SignalId, assembly: &mut Assembly) -> Checked<Profile> {
        if let Some(&writer) = assembly.owned.get(&signal) {
            let message = format!("`{}` is written throughout the mission", self.model.signals[signal].name);
            return self.refuse(error(OWNED, written.target.span, message).related(writer, "written here"));
        }
        self.make_room(0, written.segments.len(), written.span)?;
        let track = *assembly.tracks.entry(signal).or_insert_with(|| {
            let is_continuous = assembly.continuous.contains(&signal);
            assembly.program.tracks.push(Track { signal, is_continuous, generator: None });
            assembly.program.tracks.len() - 1
        });
        let segments = gather(written.segments.iter().map(|segment| self.profile_segment(segment, track, assembly)))?;
        let first = assembly.program.segments.len();
        assembly.program.segments.extend(segments);
        Ok(Profile { track, segments: first..assembly.program.segments.len() })
    }
}
