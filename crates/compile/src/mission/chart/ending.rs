//! Every phase and segment says when it ends, in an expression or, in a draft, in prose.

use super::Drawing;
use crate::mission::codes::{BAD_ENDING, UNFINISHED};
use crate::report::{Checked, error, gather, warning};
use ironbird_syntax::ast::{self, Expr, ExprKind, SignalProfile};

impl Drawing<'_, '_> {
    pub(super) fn check_phase(&mut self, phase: &ast::Phase) -> Checked<()> {
        let (name, is_open) = (&phase.name, phase.length.is_none() && phase.until.is_none());
        if is_open {
            self.lacks(name.span, format!("phase `{}` needs an end, with `for` or `until`", name.text));
        }
        self.note_prose([&phase.length, &phase.until, &phase.within]);
        match (&phase.points, &phase.within) {
            (Some(points), _) if phase.length.is_none() && !is_open => {
                self.refuse(error(BAD_ENDING, points.span, "`points` needs a `for` time to cut into parts"))
            }
            (_, Some(within)) if phase.until.is_none() => {
                self.refuse(error(BAD_ENDING, within.span, "`within` limits an `until`, and this phase has none"))
            }
            _ => self.check_profiles(&phase.profiles, phase.until.is_none()),
        }
    }

    pub(super) fn check_event(&mut self, event: &ast::Event) -> Checked<()> {
        self.note_prose([&event.when]);
        if event.profiles.is_empty() && event.switchings.is_empty() {
            let message = format!("event `{}` changes no signal", event.name.text);
            self.report.remark(warning(UNFINISHED, event.name.span, message));
        }
        self.check_profiles(&event.profiles, false)
    }

    pub(super) fn note_prose<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Option<Expr>>) {
        for expr in exprs.into_iter().flatten().filter(|expr| matches!(expr.kind, ExprKind::Text(_))) {
            self.lacks(expr.span, format!("{} is still in prose, and needs an expression", self.text(expr)));
        }
    }

    /// `has_horizon` tells whether a last segment's last tick is known from its start.
    fn check_profiles(&mut self, profiles: &[SignalProfile], has_horizon: bool) -> Checked<()> {
        let segments = profiles.iter().flat_map(|profile| {
            profile.segments.iter().enumerate().map(|(at, segment)| (segment, at + 1 == profile.segments.len()))
        });
        gather(segments.map(|(segment, is_last)| self.check_segment(segment, is_last, has_horizon))).map(drop)
    }

    fn check_segment(&mut self, segment: &ast::Segment, is_last: bool, has_horizon: bool) -> Checked<()> {
        self.note_prose([&segment.length, &segment.until]);
        let (name, is_open) =
            (segment.call.component.text.as_str(), segment.length.is_none() && segment.until.is_none());
        let end_is_known = segment.until.is_none() && (segment.length.is_some() || has_horizon);
        let (message, hint) = if is_open && !is_last && !matches!(name, "table" | "recording") {
            ("another segment follows this one, which never ends".into(), "add `for` or `until`")
        } else if matches!(name, "ramp" | "chirp") && !end_is_known {
            (format!("the last tick of this `{name}` is not known"), "end it with `for` alone, or use `slope`")
        } else {
            return Ok(());
        };
        self.refuse(error(BAD_ENDING, segment.span, message).hint(hint))
    }
}
