//! FMU parts. Inputs and outputs are always bound; strings and other variables only once something names them.

mod arguments;
mod text;

use super::{Blueprint, Scope};
use crate::builder::{Builder, EnumId, Lock};
use crate::codes;
use crate::expr::{Place, size};
use crate::names::Entity;
use crate::report::{Checked, Refused, duplicate, error, gather};
use arguments::{ARRAY_SIZE, is_setting};
use ironbird_diagnostic::Span;
use ironbird_ir::foreign::{Flow, Implementation, Interface, Port, PortRole, PortType, Solver};
use ironbird_ir::format_duration;
use ironbird_ir::model::{ExprId, ForeignId, ForeignPart, ForeignPort, Instance, InstanceId, Role, Type};
use ironbird_syntax::ast;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub struct Variables {
    pub id: ForeignId,
    pub interface: Arc<Interface>,
    /// The port that each name and alias stands for.
    pub positions: FxHashMap<String, usize>,
    enums: Vec<EnumId>,
    bound: FxHashMap<usize, Place>,
    /// The parameters that hold start values of outputs and locals.
    starts: FxHashMap<usize, Place>,
}

/// The ports and their positions, apart from arrays of no elements, which have no signals.
pub fn ports(interface: &Interface) -> impl Iterator<Item = (usize, &Port)> {
    interface.ports.iter().enumerate().filter(|(_, port)| !port.shape.contains(&0))
}

impl Builder<'_> {
    pub(super) fn declare_fmu(&mut self, mut instance: Instance, written: &ast::Instance) -> Checked<InstanceId> {
        let [ast::Arg { name: None, value: ast::Expr { kind: ast::ExprKind::Text(path), span }, .. }, args @ ..] =
            &written.args[..]
        else {
            let diagnostic = error(codes::BAD_ARGUMENT, written.span, "`fmu` takes the file's path first");
            return self.refuse(diagnostic.hint("write `fmu(\"plant.fmu\")`"));
        };
        let (interface, mut implementation) =
            self.resources.fmu(span.file, path).or_else(|diagnostic| self.refuse(diagnostic.at(*span)))?;
        let (chosen, interface) = (self.fmu_settings(&interface, args)?, self.resized(interface, args)?);
        if let Implementation::Fmu { settings, .. } = &mut implementation {
            *settings = chosen;
        }
        if matches!(chosen.solver, None | Some(Solver::Own)) {
            self.check_fixed_step(&interface, &instance);
        }
        instance.component.clone_from(&interface.name);
        let part = ForeignPart { instance: self.model.instances.next_id(), implementation, ports: Vec::new() };
        let variables = self.variables(part, Arc::clone(&interface));
        let part = self.add_instance(instance, Scope { fmu: Some(Box::new(variables)), ..Scope::default() });
        let mut given = FxHashMap::default();
        gather(args.iter().filter(|arg| !is_setting(arg)).map(|arg| self.fmu_argument(part, arg, &mut given)))?;
        for (position, port) in ports(&interface) {
            if matches!(port.role, PortRole::Input | PortRole::Output) && port.ty != PortType::Text {
                self.fmu_port(part, position)?;
            }
        }
        Ok(part)
    }

    fn variables(&mut self, part: ForeignPart, interface: Arc<Interface>) -> Variables {
        let names = ports(&interface).flat_map(|(position, port)| {
            port.aliases.iter().chain([&port.name]).map(move |name| (name.clone(), position))
        });
        Variables {
            id: self.model.foreign.push(part),
            positions: names.collect(),
            enums: interface.enums.iter().map(|foreign| self.foreign_enum(foreign)).collect(),
            interface,
            bound: FxHashMap::default(),
            starts: FxHashMap::default(),
        }
    }

    pub fn check_fixed_step(&mut self, interface: &Interface, instance: &Instance) {
        if let Some(step) = interface.fixed_step.filter(|&step| step > 0 && instance.period % step != 0) {
            let (period, step) = (format_duration(instance.period), format_duration(step));
            let message = format!("the FMU's fixed step is {step}, and its tick of {period} is no multiple of that");
            self.complain(error(codes::OFF_GRID, instance.span, message).hint("change the tick, or add `every`"));
        }
    }

    fn fmu(&mut self, part: InstanceId) -> Checked<&mut Variables> {
        self.scopes[part.index()].fmu.as_deref_mut().ok_or(Refused)
    }

    fn port_position(&mut self, part: InstanceId, name: &str, span: Span) -> Checked<usize> {
        let position = self.fmu(part)?.positions.get(name).copied();
        position.map_or_else(|| self.refuse(self.unknown_member(&Entity::Part(part), name, span)), Ok)
    }

    /// `given` holds the ports that earlier arguments named.
    fn fmu_argument(&mut self, part: InstanceId, arg: &ast::Arg, given: &mut FxHashMap<usize, Span>) -> Checked<()> {
        let name = self.argument_name(arg)?;
        let position = self.port_position(part, &name.text, name.span)?;
        if let Some(first) = given.insert(position, name.span) {
            return self.refuse(duplicate("this variable", name.span, first));
        }
        let interface = Arc::clone(&self.fmu(part)?.interface);
        let port = &interface.ports[position];
        let is_computed = matches!(port.role, PortRole::Output | PortRole::Local);
        if is_computed && !port.presettable {
            let message = format!("the FMU computes `{}`, and takes no start value for it", name.text);
            return self.refuse(error(codes::BAD_ARGUMENT, name.span, message));
        }
        let (term, ty) = (self.term(&arg.value)?, self.port_type(part, port)?);
        let values = self.static_elements(term, ty, &port.shape, arg.value.span)?;
        let role = if port.role == PortRole::Input { Role::Input } else { Role::Param };
        self.bind(part, position, role, Some(values)).map(drop)
    }

    /// Finds `body.v` or `x[1]` however the path splits the name. Also gives how many indices it used.
    pub fn fmu_variable(
        &mut self,
        part: InstanceId,
        segments: &[ast::Name],
        indices: &[&ast::Expr],
    ) -> Checked<(Place, usize)> {
        let mut name = segments.iter().map(|segment| segment.text.as_str()).collect::<Vec<_>>().join(".");
        let mut used = 0;
        if !indices.is_empty() && !self.scopes[part.index()].has(&name) {
            let numbers = gather(indices.iter().map(|index| {
                let index = self.typed(index, Type::Int)?;
                Ok((self.require_constant(index, "an index in an FMU variable's name")? as i64).to_string())
            }))?;
            (name, used) = (format!("{name}[{}]", numbers.join(",")), indices.len());
        }
        let position = self.port_position(part, &name, segments[0].span.to(segments[segments.len() - 1].span))?;
        Ok((self.fmu_port(part, position)?, used))
    }

    pub fn fmu_port(&mut self, part: InstanceId, position: usize) -> Checked<Place> {
        let variables = self.fmu(part)?;
        if let Some(place) = variables.bound.get(&position) {
            return Ok(place.clone());
        }
        let port = &variables.interface.ports[position];
        let role = match port.role {
            PortRole::Input => Role::Input,
            PortRole::Output => Role::Output,
            // A parameter with no start value is one that the FMU works out, so it is fetched and not sent.
            PortRole::Param { .. } if !port.start.is_empty() => Role::Param,
            PortRole::Param { .. } | PortRole::Local => Role::Var,
        };
        self.bind(part, position, role, None)
    }

    /// If `place` is an FMU's output or local that takes a start value, the parameter that holds it.
    pub fn start_parameter(&mut self, place: &Place) -> Option<Place> {
        let part = self.model.signals[place.first].instance;
        let variables = self.fmu(part).ok()?;
        let (&position, whole) = variables.bound.iter().find(|(_, whole)| whole.holds(place.first))?;
        let element = (place.first.index() - whole.first.index()) as u32;
        let port = &variables.interface.ports[position];
        let possible =
            matches!(port.role, PortRole::Output | PortRole::Local) && port.presettable && !port.start.is_empty();
        let start = match variables.starts.get(&position) {
            Some(start) => start.first,
            None if possible => self.bind(part, position, Role::Param, None).ok()?.first,
            None => return None,
        };
        Some(Place { first: start.offset(element), ..place.clone() })
    }

    fn port_type(&mut self, part: InstanceId, port: &Port) -> Checked<Type> {
        Ok(match port.ty {
            PortType::Bool => Type::Bool,
            PortType::Int => Type::Int,
            PortType::Real => Type::Real,
            PortType::Text => self.model.text_type(),
            PortType::Enum(position) => Type::Enum(self.fmu(part)?.enums[position]),
        })
    }

    fn start_values(&mut self, interface: &Interface, port: &Port, ty: Type, span: Span) -> Checked<Vec<ExprId>> {
        self.make_room(size(&port.shape), 0, span)?;
        let starts = port.start.iter().cycle().take(size(&port.shape)).map(|start| match port.ty {
            PortType::Text => self.text_literal(&interface.texts[start.word() as usize], span),
            _ => self.literal(ty, start.word(), span),
        });
        Ok(starts.collect())
    }

    /// Makes the signals of a port. They start from `given`, or else from the FMU's own start values.
    fn bind(&mut self, part: InstanceId, position: usize, role: Role, given: Option<Vec<ExprId>>) -> Checked<Place> {
        let interface = Arc::clone(&self.fmu(part)?.interface);
        let (port, span) = (&interface.ports[position], self.model.instances[part].span);
        let ty = self.port_type(part, port)?;
        let is_start = role == Role::Param && !matches!(port.role, PortRole::Param { .. });
        let name = if is_start { format!("start({})", port.name) } else { port.name.clone() };
        let blueprint =
            Blueprint { name: &name, instance: part, role, ty, unit: port.unit.as_deref(), range: port.range, span };
        let initial = given.map_or_else(|| self.start_values(&interface, port, ty, span), Ok)?;
        let place = self.add_signals(blueprint, port.shape.clone(), &initial)?;
        let flow = match role {
            Role::Input => Flow::Input,
            Role::Param => Flow::Param,
            _ => Flow::Output,
        };
        if flow == Flow::Output {
            place.signals().for_each(|signal| self.facts[signal.index()].writer = Some(span));
        } else if interface.sizes.iter().any(|size| size.param == position) {
            self.lock(place.signals().collect(), Lock::Always(span, ARRAY_SIZE));
        } else if flow == Flow::Param && port.role != (PortRole::Param { tunable: true }) {
            self.lock(place.signals().collect(), Lock::OnceStarted(span));
        }
        let variables = self.fmu(part)?;
        if is_start { &mut variables.starts } else { &mut variables.bound }.insert(position, place.clone());
        let (id, len) = (variables.id, place.len());
        self.model.foreign[id].ports.push(ForeignPort { name: port.name.clone(), flow, signal: place.first, len });
        Ok(place)
    }
}
