//! `a2l` parts. An object gets its signals only once a test names it.
//!
//! Where C stands in for the part, an object is read from its memory and written there. Elsewhere it is the member
//! of the part that it is *tied* to. A characteristic has a second signal, its *request*, which `tune` and `sweep`
//! change, and which drives the parameter or the memory through the raw value.

mod bounds;
mod check;
mod request;
mod scale;
mod tie;

pub(crate) use check::{check_changes, explain_unreached};

use crate::builder::Builder;
use crate::codes;
use crate::declare::Blueprint;
use crate::expr::Place;
use crate::names::Entity;
use crate::report::{Checked, Refused, error};
use ironbird_diagnostic::Span;
use ironbird_formats::a2l::codes::{BAD_CALIBRATION, UNSUPPORTED_OBJECT};
use ironbird_formats::a2l::{Description, Variable};
use ironbird_ir::c::{self, Written};
use ironbird_ir::calibration::{Access, Curve};
use ironbird_ir::foreign::{Flow, Implementation};
use ironbird_ir::model::{ForeignId, ForeignPart, ForeignPort, InstanceId, Role, SignalId, Type};
use ironbird_syntax::ast;
use rustc_hash::{FxHashMap, FxHashSet};
use scale::Scale;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use tie::Tie;

/// Follows the name of a characteristic.
const REQUEST: &str = "requested";

#[derive(Default)]
pub struct Calibrations {
    /// The system has its stand-ins and its schedule, so objects can be named.
    pub are_open: bool,
    parts: FxHashMap<InstanceId, A2l>,
    /// What objects are tied to, each with the part that their file describes: signals, and characteristics' namesakes.
    tied: FxHashSet<(InstanceId, SignalId)>,
    namesakes: FxHashSet<(InstanceId, String)>,
    /// By the part, and the position in its file.
    named: FxHashMap<(InstanceId, usize), Rc<Named>>,
    /// Those that have signals of their own, by the first.
    shown: BTreeMap<SignalId, Rc<Named>>,
    /// By the first signal that shows the object.
    requests: FxHashMap<SignalId, Place>,
}

struct A2l {
    description: Arc<Description>,
    /// The part that it describes.
    subject: InstanceId,
    ties: FxHashMap<usize, Tie>,
}

/// An object that a test has named.
struct Named {
    part: InstanceId,
    name: String,
    symbol: Written,
    is_measurement: bool,
    variable: Variable,
    scale: Scale,
    tie: Option<Place>,
    /// The C that stands in for the subject.
    code: Option<ForeignId>,
    shown: Place,
}

impl Calibrations {
    pub fn has(&self, part: InstanceId) -> bool {
        self.parts.contains_key(&part)
    }
}

impl Builder<'_> {
    /// What the rest of a path names in an `a2l` part: an object, or its request or a label.
    pub fn a2l_member(&mut self, part: InstanceId, segments: &[ast::Name]) -> Checked<Entity> {
        let (first, last) = (&segments[0], &segments[segments.len() - 1]);
        let span = first.span.to(last.span);
        if !self.calibrations.are_open {
            let diagnostic = error(BAD_CALIBRATION, span, "only scenarios and requirements can name an A2L object");
            return self.refuse(diagnostic.hint("name the part's own parameter or signal"));
        }
        let description = self.calibrations.parts[&part].description.clone();
        let name = segments.iter().map(|segment| segment.text.as_str()).collect::<Vec<_>>().join(".");
        if let Some(object) = description.find(&name) {
            return Ok(Entity::Signal(self.a2l_object(part, object, span)?.shown.clone()));
        }
        let owner = name.strip_suffix(&last.text).and_then(|owner| description.find(owner.strip_suffix('.')?));
        let Some(owner) = owner else {
            let names = description.objects.iter().map(|object| object.name.as_str());
            return self.refuse(
                error(codes::UNKNOWN_NAME, span, format!("the A2L file has no `{name}`")).suggest(&name, names),
            );
        };
        let named = self.a2l_object(part, owner, span)?;
        // Findings of `explore` name what the case swept.
        if last.text == REQUEST {
            return self.requested(named.shown.clone(), span).map(Entity::Signal);
        }
        let labels = &named.variable.conversion.labels;
        let Some(word) = named.scale.label(labels, &last.text) else {
            let diagnostic =
                error(codes::UNKNOWN_NAME, last.span, format!("`{}` has no label `{}`", named.name, last.text));
            return self.refuse(diagnostic.suggest(&last.text, labels.iter().map(|(label, ..)| label.as_str())));
        };
        Ok(Entity::Const(named.scale.ty, word))
    }

    fn a2l_object(&mut self, part: InstanceId, position: usize, span: Span) -> Checked<Rc<Named>> {
        if let Some(named) = self.calibrations.named.get(&(part, position)) {
            return Ok(named.clone());
        }
        let A2l { description, subject, .. } = &self.calibrations.parts[&part];
        let (description, subject) = (description.clone(), *subject);
        let object = &description.objects[position];
        let variable = self.placed(description.variable(object), span)?;
        let tie = self.tie_of(part, position, span)?;
        let scale = self.placed(Scale::new(&self.model, &object.name, &variable, tie.as_ref()), span)?;
        let is_code = |one: &ForeignPart| one.instance == subject && matches!(one.implementation, Implementation::C(_));
        let code = self.model.foreign.iter().find(|(_, one)| is_code(one)).map(|(id, _)| id);
        let mut named = Named {
            part,
            name: object.name.clone(),
            symbol: Written { text: object.symbol.clone(), span },
            is_measurement: object.is_measurement,
            shown: Place::new(self.model.signals.next_id(), variable.shape.clone()),
            code,
            variable,
            scale,
            tie,
        };
        let own = named.shown.first;
        named.shown = self.show(&named)?;
        let named = Rc::new(named);
        if named.shown.first == own {
            self.model.calibration.shown.extend(named.shown.signals());
            self.calibrations.shown.insert(own, named.clone());
        }
        self.calibrations.named.insert((part, position), named.clone());
        Ok(named)
    }

    /// The signals that a test reads.
    fn show(&mut self, named: &Named) -> Checked<Place> {
        let (span, shape) = (named.symbol.span, named.variable.shape.clone());
        let blueprint = |role| Blueprint {
            unit: named.scale.unit.as_deref(),
            ..named.blueprint(&named.name, role, named.scale.ty)
        };
        match (named.code, &named.tie) {
            (Some(_), _) => {
                let place = self.add_signals(blueprint(Role::Var), shape, &[])?;
                let reading = vec![named.variable.conversion.reading(), named.scale.reading()];
                self.bind_in_c(named, &place, Flow::Output, reading).map(|()| place)
            }
            (None, Some(tie)) if named.is_measurement => Ok(tie.clone()),
            (None, Some(tie)) => {
                let values: Vec<_> = tie.signals().map(|param| self.signal(param, false, span)).collect();
                self.add_signals(blueprint(Role::Param), shape, &values)
            }
            (None, None) => {
                let place = self.add_signals(blueprint(Role::Var), shape, &[])?;
                self.model.calibration.unreached.extend(place.signals());
                Ok(place)
            }
        }
    }

    fn bind_in_c(&mut self, named: &Named, place: &Place, flow: Flow, reading: Vec<Curve>) -> Checked<()> {
        let symbol = &named.symbol;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.[]".contains(c);
        if !symbol.text.chars().all(is_plain) {
            let message = format!("the symbol of `{}` is no C variable, member or element", named.name);
            return self.refuse(error(UNSUPPORTED_OBJECT, symbol.span, message));
        }
        let (port, ty) = (self.qualified(named.part, &named.name), self.model.signals[place.first].ty);
        let part = &mut self.model.foreign[named.code.ok_or(Refused)?];
        let Implementation::C(code) = &mut part.implementation else { return Err(Refused) };
        part.ports.push(ForeignPort { name: port.clone(), flow, signal: place.first, len: place.len() });
        let access = Some(Box::new(Access { record: named.variable.record.clone(), reading }));
        code.variables.push(c::Variable {
            port,
            place: symbol.clone(),
            flow,
            ty,
            shape: place.shape.clone(),
            range: None,
            access,
        });
        Ok(())
    }
}

impl Named {
    fn blueprint<'b>(&self, name: &'b str, role: Role, ty: Type) -> Blueprint<'b> {
        Blueprint { name, instance: self.part, role, ty, unit: None, range: None, span: self.symbol.span }
    }
}
