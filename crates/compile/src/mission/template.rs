//! Expands the user's own segments and phases, down to the basic segments.

use super::arguments::{bind, bind_basic};
use super::codes::{BAD_ENDING, MISSION_TOO_LARGE};
use crate::codes;
use crate::namespace::{Namespace, repeated_names};
use crate::report::{Checked, Refused, Report, error, gather};
use crate::requirement::operands;
use ironbird_diagnostic::{Diagnostic, Span};
use ironbird_syntax::ast::{self, Expr, ExprKind, Item, Phase, Segment, SignalProfile, Target};
use rustc_hash::FxHashMap;

const SEGMENT_LIMIT: usize = 1_000_000;
const DEPTH_LIMIT: usize = 32;
/// How many operations the symbols of one mission may expand to.
const OPERATION_LIMIT: usize = 10_000_000;

type Symbols<'s> = FxHashMap<&'s str, Expr>;

pub struct Templates<'a> {
    segments: FxHashMap<&'a str, &'a ast::SegmentTemplate>,
    phases: FxHashMap<&'a str, &'a ast::PhaseTemplate>,
}

impl<'a> Templates<'a> {
    pub fn new(namespace: &Namespace<'a>, report: &mut Report) -> Self {
        let mut templates = Templates { segments: FxHashMap::default(), phases: FxHashMap::default() };
        let mut names = Vec::new();
        for &item in &namespace.items {
            let (name, symbols) = match item {
                Item::Segment(segment) => {
                    templates.segments.insert(&segment.name.text, segment);
                    (&segment.name, &segment.symbols)
                }
                Item::Phase(template) => {
                    templates.phases.insert(&template.phase.name.text, template);
                    (&template.phase.name, &template.symbols)
                }
                _ => continue,
            };
            names.push(name);
            repeated_names(symbols.iter().map(|symbol| &symbol.name)).for_each(|repeat| report.add(repeat));
        }
        repeated_names(names).for_each(|repeat| report.add(repeat));
        templates
    }
}

/// The expansion of one mission.
pub struct Expansion<'e, 'a> {
    templates: &'e Templates<'a>,
    report: &'e mut Report,
    segments: usize,
    operations: usize,
}

impl<'e, 'a> Expansion<'e, 'a> {
    pub fn new(templates: &'e Templates<'a>, report: &'e mut Report) -> Self {
        Expansion { templates, report, segments: 0, operations: 0 }
    }

    fn refuse<T>(&mut self, diagnostic: Diagnostic) -> Checked<T> {
        self.report.add(diagnostic);
        Err(Refused)
    }

    /// What the phase says itself comes before what its template says.
    pub fn phase(&mut self, written: &Phase) -> Checked<Phase> {
        let mut phase = Phase { profiles: self.profiles(&written.profiles, &Symbols::default())?, ..written.clone() };
        let Some(call) = phase.template.take() else { return Ok(phase) };
        let (name, templates) = (&call.component, self.templates);
        let Some(template) = templates.phases.get(name.text.as_str()) else {
            let unknown = error(codes::UNKNOWN_NAME, name.span, format!("there is no phase `{}` to reuse", name.text));
            return self.refuse(unknown.suggest(&name.text, templates.phases.keys().copied()));
        };
        let (symbols, shared) = (self.symbols(&template.symbols, &call)?, &template.phase);
        let own = [&mut phase.length, &mut phase.points, &mut phase.until, &mut phase.within];
        for (own, shared) in own.into_iter().zip([&shared.length, &shared.points, &shared.until, &shared.within]) {
            if own.is_none() {
                *own = self.optional(shared, &symbols)?;
            }
        }
        phase.doc = phase.doc.or_else(|| shared.doc.clone());
        phase.profiles.splice(0..0, self.profiles(&shared.profiles, &symbols)?);
        phase.switchings.splice(0..0, shared.switchings.iter().cloned());
        for fault in phase.switchings[..shared.switchings.len()].iter_mut().flat_map(|switching| &mut switching.faults)
        {
            self.substitute(fault, &symbols)?;
        }
        Ok(phase)
    }

    pub fn event(&mut self, written: &ast::Event) -> Checked<ast::Event> {
        Ok(ast::Event { profiles: self.profiles(&written.profiles, &Symbols::default())?, ..written.clone() })
    }

    /// A default may read the symbols before it.
    fn symbols<'s>(&mut self, declared: &'s [ast::Symbol], call: &ast::Instance) -> Checked<Symbols<'s>> {
        let wanted: Vec<_> =
            declared.iter().map(|symbol| (symbol.name.text.as_str(), symbol.default.is_none())).collect();
        let given = bind(&wanted, call).or_else(|diagnostic| self.refuse(diagnostic))?;
        let mut symbols = Symbols::default();
        for (symbol, given) in declared.iter().zip(given) {
            let value = match given {
                Some(given) => Some(given.clone()),
                None => self.optional(&symbol.default, &symbols)?,
            };
            symbols.extend(value.map(|value| (symbol.name.text.as_str(), value)));
        }
        Ok(symbols)
    }

    fn profiles(&mut self, written: &[SignalProfile], symbols: &Symbols) -> Checked<Vec<SignalProfile>> {
        gather(written.iter().map(|profile| {
            let (target, mut segments) = (self.target(&profile.target, symbols)?, Vec::new());
            profile.segments.iter().try_for_each(|segment| self.segment(segment, symbols, 0, &mut segments))?;
            Ok(SignalProfile { target, segments, span: profile.span })
        }))
    }

    fn target(&mut self, written: &Target, symbols: &Symbols) -> Checked<Target> {
        let mut named = Expr { kind: ExprKind::Path(written.path.clone()), span: written.span };
        self.substitute(&mut named, symbols)?;
        let mut indices = gather(written.indices.iter().map(|index| self.expr(index, symbols)))?;
        let span = named.span;
        loop {
            match named.kind {
                ExprKind::Path(path) => return Ok(Target { path, indices, span }),
                ExprKind::Index { array, index } => {
                    indices.insert(0, *index);
                    named = *array;
                }
                _ => {
                    let mistake = error(codes::WRONG_KIND, span, "expected a signal, found a value");
                    return self.refuse(mistake.related(written.span, "segments drive it here"));
                }
            }
        }
    }

    fn segment(&mut self, written: &Segment, symbols: &Symbols, depth: usize, out: &mut Vec<Segment>) -> Checked<()> {
        self.segments += 1;
        let mut segment = written.clone();
        if depth > DEPTH_LIMIT || self.segments > SEGMENT_LIMIT {
            let message = "this segment expands without end, or too far";
            return self.refuse(error(MISSION_TOO_LARGE, written.span, message).hint("see whether it uses itself"));
        }
        let clauses = [&mut segment.length, &mut segment.until, &mut segment.blend].into_iter().flatten();
        for expr in segment.call.args.iter_mut().map(|arg| &mut arg.value).chain(clauses) {
            self.substitute(expr, symbols)?;
        }
        let templates = self.templates;
        let Some(template) = templates.segments.get(segment.call.component.text.as_str()) else {
            if let Err(diagnostic) = bind_basic(&segment.call, templates.segments.keys().copied()) {
                return self.refuse(diagnostic);
            }
            out.push(segment);
            return Ok(());
        };
        let (symbols, first) = (self.symbols(&template.symbols, &segment.call)?, out.len());
        template.segments.iter().try_for_each(|inner| self.segment(inner, &symbols, depth + 1, out))?;
        self.hand_down(segment, &mut out[first..])
    }

    /// Gives the clauses after a call to the segments that it expands to.
    fn hand_down(&mut self, call: Segment, inner: &mut [Segment]) -> Checked<()> {
        let (name, has_ending) = (&call.call.component.text, call.length.is_some() || call.until.is_some());
        match inner {
            [] => return self.refuse(error(BAD_ENDING, call.span, format!("`{name}` holds no segment"))),
            [only] if only.length.is_none() && only.until.is_none() => {
                (only.length, only.until) = (call.length, call.until);
            }
            _ if has_ending => {
                let diagnostic = error(BAD_ENDING, call.span, format!("the segments of `{name}` say when they end"));
                return self.refuse(diagnostic.hint("pass the time as an argument"));
            }
            _ => {}
        }
        inner[0].blend = call.blend.or(inner[0].blend.take());
        Ok(())
    }

    fn optional(&mut self, written: &Option<Expr>, symbols: &Symbols) -> Checked<Option<Expr>> {
        written.as_ref().map(|written| self.expr(written, symbols)).transpose()
    }

    fn expr(&mut self, written: &Expr, symbols: &Symbols) -> Checked<Expr> {
        let mut expr = written.clone();
        self.substitute(&mut expr, symbols).map(|()| expr)
    }

    fn substitute(&mut self, expr: &mut Expr, symbols: &Symbols) -> Checked<()> {
        let ExprKind::Path(path) = &mut expr.kind else {
            return operands(expr).into_iter().try_for_each(|operand| self.substitute(operand, symbols));
        };
        let Some(mut value) = symbols.get(path.segments[0].text.as_str()).cloned() else { return Ok(()) };
        self.count(&mut value, path.span)?;
        match (&mut value.kind, &path.segments[1..]) {
            (_, []) => {}
            (ExprKind::Path(start), rest) => start.segments.extend_from_slice(rest),
            _ => return self.refuse(error(codes::WRONG_KIND, value.span, "expected a name, found a value")),
        }
        *expr = value;
        Ok(())
    }

    fn count(&mut self, value: &mut Expr, span: Span) -> Checked<()> {
        let mut pending = vec![(value, 0)];
        while let Some((expr, depth)) = pending.pop() {
            self.operations += 1;
            if self.operations > OPERATION_LIMIT || depth > ironbird_syntax::MAX_OPERATORS {
                return self.refuse(error(MISSION_TOO_LARGE, span, "this symbol expands to too large an expression"));
            }
            pending.extend(operands(expr).into_iter().map(|operand| (operand, depth + 1)));
        }
        Ok(())
    }
}
