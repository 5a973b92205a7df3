//! Written types, and the enums that they name.

use crate::builder::{Builder, EnumId};
use crate::codes;
use crate::expr::size;
use crate::namespace::Global;
use crate::report::{Checked, error};
use ironbird_diagnostic::Span;
use ironbird_ir::Enumeration;
use ironbird_ir::model::Type;
use ironbird_syntax::ast::{self, TypeKind};

const SCALARS: [(&str, Type); 4] =
    [("bool", Type::Bool), ("int", Type::Int), ("real", Type::Real), ("duration", Type::Duration)];

impl Builder<'_> {
    /// The type of the elements, and the sizes. A size that is left out comes from the shape of the `value`.
    pub fn written_type(&mut self, mut ty: &ast::Type, value: Option<&[u32]>) -> Checked<(Type, Vec<u32>)> {
        let (mut shape, span) = (Vec::new(), ty.span);
        loop {
            match &ty.kind {
                TypeKind::Named(name) => {
                    self.make_room(size(&shape), 0, span)?;
                    return Ok((self.scalar_type(name)?, shape));
                }
                TypeKind::Array { element, size } => {
                    let given = value.and_then(|value| value.get(shape.len()).copied());
                    shape.push(self.dimension(size.as_deref(), given, ty.span)?);
                    ty = element;
                }
            }
        }
    }

    fn dimension(&mut self, written: Option<&ast::Expr>, given: Option<u32>, span: Span) -> Checked<u32> {
        match (written, given) {
            (Some(size), _) => self.array_size(size),
            (None, Some(size)) => Ok(size),
            (None, None) => self.refuse(
                error(codes::BAD_SIZE, span, "nothing gives this array its size")
                    .hint("give it a value such as `[1, 2, 3]`, or write the size: `[real; 3]`"),
            ),
        }
    }

    pub fn array_size(&mut self, size: &ast::Expr) -> Checked<u32> {
        let count = self.fixed(size, Type::Int, "an array's size")? as i64;
        if count < 1 {
            let message = format!("an array has at least one element, not {count}");
            return self.refuse(error(codes::BAD_SIZE, size.span, message));
        }
        Ok(u32::try_from(count).unwrap_or(u32::MAX))
    }

    fn scalar_type(&mut self, name: &ast::Name) -> Checked<Type> {
        let text = name.text.as_str();
        let scalar = || SCALARS.iter().find(|(scalar, _)| *scalar == text).map(|&(_, ty)| ty);
        if let Some(ty) = self.enum_named(text).map(Type::Enum).or_else(scalar) {
            return Ok(ty);
        }
        let enums = self.namespace.globals().filter(|(_, global)| matches!(global, Global::Enum(_)));
        self.refuse(
            error(codes::UNKNOWN_NAME, name.span, format!("unknown type `{text}`"))
                .hint("the types are `bool`, `int`, `real`, `duration` and enums")
                .suggest(text, enums.map(|(name, _)| name).chain(SCALARS.map(|(name, _)| name))),
        )
    }

    pub fn enum_named(&mut self, name: &str) -> Option<EnumId> {
        match self.namespace.get(self.site.layer, name) {
            Some(Global::Enum(declared)) => Some(self.declared_enum(declared)),
            _ => self.foreign_enums.get(name).copied(),
        }
    }

    fn declared_enum(&mut self, declared: &ast::Enum) -> EnumId {
        self.enum_at(&declared.name, declared.variants.iter().map(|variant| variant.text.as_str()))
    }

    /// The enum that a name in the source declares. Every instance shares it.
    pub fn enum_at<'v>(&mut self, name: &ast::Name, variants: impl Iterator<Item = &'v str>) -> EnumId {
        *self.enums.entry(name.span).or_insert_with(|| {
            self.model
                .enums
                .push(Enumeration { name: name.text.clone(), variants: variants.map(str::to_owned).collect() })
        })
    }

    /// An FMU's enum is the same type as a declared one, or another FMU's, with the same variants.
    pub fn foreign_enum(&mut self, foreign: &Enumeration) -> EnumId {
        let declared = self.namespace.globals().filter_map(|(_, global)| match global {
            Global::Enum(found) if found.variants.iter().map(|name| &name.text).eq(&foreign.variants) => Some(*found),
            _ => None,
        });
        let id = match declared.min_by_key(|found| (found.name.text != foreign.name, found.span)) {
            Some(declared) => self.declared_enum(declared),
            None => {
                let mut known = self.foreign_enums.values().copied();
                let same = known.find(|&id| self.model.enums[id].variants == foreign.variants);
                same.unwrap_or_else(|| self.model.enums.push(foreign.clone()))
            }
        };
        self.foreign_enums.entry(foreign.name.clone()).or_insert(id);
        id
    }

    pub fn type_name(&self, ty: Type) -> &str {
        match ty {
            Type::Enum(id) => &self.model.enums[id].name,
            _ => SCALARS.iter().find(|&&(_, scalar)| scalar == ty).map_or("", |&(name, _)| name),
        }
    }
}
