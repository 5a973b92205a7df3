//! Calibrating: a characteristic's request, its limits, and its way through the raw value.

use super::bounds::Bounds;
use super::{Named, REQUEST};
use crate::builder::Builder;
use crate::declare::Blueprint;
use crate::expr::Place;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_formats::a2l::codes::BAD_CALIBRATION;
use ironbird_ir::calibration::{Curve, Drive, Number, Operator, UNCALIBRATED};
use ironbird_ir::foreign::Flow;
use ironbird_ir::model::{Constraint, ExprId, ExprKind, Role, SignalId, Type};
use ironbird_ir::op::{Binary, Function, Unary};
use ironbird_ir::{Range, Value, Word};

/// Multiplying by this splits a double after the 24 bits of a float (Veltkamp).
const FLOAT_SPLITTER: f64 = (1u64 << 29) as f64 + 1.0;

impl Builder<'_> {
    /// For what shows a characteristic, the same elements of its request. Any other place stays as it is.
    pub fn requested(&mut self, place: Place, span: Span) -> Checked<Place> {
        let found = self.calibrations.shown.range(..=place.first).next_back();
        let Some(named) = found.map(|(_, named)| named.clone()).filter(|named| named.shown.holds(place.first)) else {
            return Ok(place);
        };
        let request = match self.calibrations.requests.get(&named.shown.first) {
            Some(known) => known.clone(),
            None => self.add_request(&named, span)?,
        };
        let first = request.first.offset((place.first.index() - named.shown.first.index()) as u32);
        self.calibrations.requests.insert(named.shown.first, request);
        Ok(Place { first, ..place })
    }

    fn add_request(&mut self, named: &Named, span: Span) -> Checked<Place> {
        let driven = &self.model.calibration.driven;
        let bounds = match Bounds::of(&named.variable) {
            _ if named.is_measurement => Err("it is a measurement"),
            _ if named.variable.is_read_only => Err("it is read-only"),
            _ if named.tie.as_ref().is_some_and(|tie| driven.contains_key(&tie.first)) => {
                Err("another characteristic is tied to the same parameter")
            }
            found => found.and_then(|bounds| Ok((bounds.allowed(&named.scale)?, bounds))),
        };
        let ((range, gaps), bounds) = bounds.or_else(|cause| {
            self.refuse(error(BAD_CALIBRATION, span, format!("`{}` cannot be calibrated: {cause}", named.name)))
        })?;
        let (ty, shape, name) = (named.scale.ty, &named.variable.shape, format!("{}.{REQUEST}", named.name));
        let starts: Vec<_> = (0..named.shown.len()).map(|element| self.start_of(named, element, range)).collect();
        let starts: Vec<_> = starts.into_iter().map(|word| self.literal(ty, word, Span::default())).collect();
        let blueprint =
            Blueprint { unit: named.scale.unit.as_deref(), range, span, ..named.blueprint(&name, Role::Param, ty) };
        let request = self.add_signals(blueprint, shape.clone(), &starts)?;
        let (unset, name) = (self.real(UNCALIBRATED, span), format!("{}.raw", named.name));
        let raw = self.add_signals(
            named.blueprint(&name, Role::Local, Type::Real),
            shape.clone(),
            &vec![unset; starts.len()],
        )?;
        for element in 0..request.len() {
            self.make_room(0, 0, span)?;
            self.drive_element(
                named,
                &bounds,
                element,
                [&request, &raw].map(|place| place.first.offset(element)),
                span,
            )?;
            gaps.iter().for_each(|&gap| self.forbid(named, request.first.offset(element), gap, span));
        }
        match (named.code, &named.tie) {
            (Some(_), _) => self.bind_in_c(named, &raw, Flow::Param, Vec::new())?,
            (None, None) => self.model.calibration.unreached.extend(request.signals()),
            (None, Some(_)) => {}
        }
        Ok(request)
    }

    /// It drives nothing, but `open` starts from it.
    fn start_of(&self, named: &Named, element: u32, range: Option<Range>) -> Word {
        let own = named.tie.as_ref().and_then(|tie| self.facts[tie.first.offset(element).index()].default).unwrap_or(0);
        let is_variant = matches!(named.scale.ty, Type::Enum(_));
        let outside = range.filter(|range| is_variant || !range.contains(Value::from_word(named.scale.ty.kind(), own)));
        outside.map_or(own, |range| range.min.word())
    }

    fn drive_element(
        &mut self,
        named: &Named,
        bounds: &Bounds,
        element: u32,
        [request, raw]: [SignalId; 2],
        span: Span,
    ) -> Checked<()> {
        let value = self.raw_of(named, bounds, request, span)?;
        let mut driven = vec![(raw, value)];
        if let Some(param) = named.tie.as_ref().map(|tie| tie.first.offset(element)) {
            self.facts[request.index()].lock = self.facts[param.index()].lock;
            driven.push((param, self.held(named, request, raw, span)?));
        }
        if named.code.is_some() {
            // So that a check sees it at once, as it would a parameter.
            driven.push((named.shown.first.offset(element), self.held(named, request, raw, span)?));
        }
        let is_in_memory = named.code.is_some();
        self.model
            .calibration
            .driven
            .extend(driven.into_iter().map(|(signal, value)| (signal, Drive { request, value, is_in_memory })));
        Ok(())
    }

    fn raw_of(&mut self, named: &Named, bounds: &Bounds, request: SignalId, span: Span) -> Checked<ExprId> {
        let request = self.signal(request, false, span);
        let number = if named.scale.ty == Type::Bool {
            let [one, zero] = [1.0, 0.0].map(|value| self.real(value, span));
            self.choose(request, one, zero, span)
        } else {
            self.widen(request)
        };
        let physical = self.curve(&named.scale.physical(), number)?;
        let exact = self.curve(&bounds.to_raw, physical)?;
        let [least, greatest] = bounds.raw.map(|bound| self.real(bound, span));
        let above = self.binary(Binary::Max, exact, least, span);
        let within = self.binary(Binary::Min, above, greatest, span);
        Ok(match named.variable.record.field().number {
            Number::Float(4) => {
                let spread = Curve::Input.times(FLOAT_SPLITTER);
                let (first, second) = (self.curve(&spread, within)?, self.curve(&spread, within)?);
                let rest = self.binary(Binary::Sub, second, within, span);
                self.binary(Binary::Sub, first, rest, span)
            }
            Number::Float(_) => within,
            _ => self.unary(Unary::Call(Function::Round), within, span),
        })
    }

    /// What the raw value stands for, in the type of the request.
    fn held(&mut self, named: &Named, request: SignalId, raw: SignalId, span: Span) -> Checked<ExprId> {
        let ty = named.scale.ty;
        if matches!(ty, Type::Bool | Type::Enum(_)) {
            return Ok(self.signal(request, false, span));
        }
        let raw = self.signal(raw, false, span);
        let value = self.curve(&named.variable.conversion.physical.clone().times(named.scale.factor), raw)?;
        if ty == Type::Real {
            return Ok(value);
        }
        let whole = self.unary(Unary::Call(Function::Round), value, span);
        Ok(self.node(ExprKind::Unary(Unary::ToInt, whole), ty, span))
    }

    fn forbid(&mut self, named: &Named, request: SignalId, word: Word, span: Span) {
        let ty = named.scale.ty;
        let message = format!("{} is beyond the limits of `{}`", self.model.show(ty, word), named.name);
        let (request, value) = (self.signal(request, false, span), self.literal(ty, word, span));
        let condition = self.binary(Binary::Ne, request, value, span);
        self.model.constraints.push(Constraint { condition, message, span, counts_time: false });
    }

    fn real(&mut self, value: f64, span: Span) -> ExprId {
        self.literal(Type::Real, value.to_bits(), span)
    }

    /// It uses copies of the input. The bounds keep that from where the curve has no value.
    fn curve(&mut self, curve: &Curve, input: ExprId) -> Checked<ExprId> {
        let span = self.span(input);
        Ok(match curve {
            Curve::Input => self.copy(input)?,
            Curve::Number(number) => self.real(if number.is_nan() { 0.0 } else { *number }, span),
            Curve::Binary(operator, both) => {
                let (left, right) = (self.curve(&both[0], input)?, self.curve(&both[1], input)?);
                let operator = match operator {
                    Operator::Add => Binary::Add,
                    Operator::Mul => Binary::Mul,
                    Operator::Div => Binary::Div,
                };
                self.binary(operator, left, right, span)
            }
            Curve::Split(bound, both) => {
                let (value, bound) = (self.copy(input)?, self.real(*bound, span));
                let is_below = self.binary(Binary::Lt, value, bound, span);
                let (below, above) = (self.curve(&both[0], input)?, self.curve(&both[1], input)?);
                self.choose(is_below, below, above, span)
            }
        })
    }
}
