//! The built-in functions.

use super::history::Edge;
use crate::builder::Builder;
use crate::codes;
use crate::namespace::Global;
use crate::report::{Checked, error, gather};
use ironbird_diagnostic::Span;
use ironbird_ir::Word;
use ironbird_ir::model::{ExprId, ExprKind, Type};
use ironbird_ir::op::{Binary, Function, Function2, Unary};
use ironbird_syntax::ast;

#[derive(Clone, Copy)]
enum BuiltIn {
    OfReal(Unary),
    OfReals(Function2),
    /// Gives an int.
    Whole(Unary),
    Extreme(Binary),
    Edge(Edge),
    Abs,
    Sign,
    Clamp,
    Real,
    Seconds,
    Ticks,
    Len,
    Ascending,
    Segment,
}

const BUILT_INS: [(&str, BuiltIn); 30] = [
    ("abs", BuiltIn::Abs),
    ("min", BuiltIn::Extreme(Binary::Min)),
    ("max", BuiltIn::Extreme(Binary::Max)),
    ("clamp", BuiltIn::Clamp),
    ("sign", BuiltIn::Sign),
    ("floor", BuiltIn::Whole(Unary::Floor)),
    ("ceil", BuiltIn::Whole(Unary::Ceil)),
    ("round", BuiltIn::Whole(Unary::Call(Function::Round))),
    ("sqrt", BuiltIn::OfReal(Unary::Sqrt)),
    ("exp", BuiltIn::OfReal(Unary::Call(Function::Exp))),
    ("ln", BuiltIn::OfReal(Unary::Call(Function::Ln))),
    ("log10", BuiltIn::OfReal(Unary::Call(Function::Log10))),
    ("sin", BuiltIn::OfReal(Unary::Call(Function::Sin))),
    ("cos", BuiltIn::OfReal(Unary::Call(Function::Cos))),
    ("tan", BuiltIn::OfReal(Unary::Call(Function::Tan))),
    ("asin", BuiltIn::OfReal(Unary::Call(Function::Asin))),
    ("acos", BuiltIn::OfReal(Unary::Call(Function::Acos))),
    ("atan", BuiltIn::OfReal(Unary::Call(Function::Atan))),
    ("tanh", BuiltIn::OfReal(Unary::Call(Function::Tanh))),
    ("atan2", BuiltIn::OfReals(Function2::Atan2)),
    ("pow", BuiltIn::OfReals(Function2::Pow)),
    ("real", BuiltIn::Real),
    ("seconds", BuiltIn::Seconds),
    ("ticks", BuiltIn::Ticks),
    ("len", BuiltIn::Len),
    ("ascending", BuiltIn::Ascending),
    ("segment", BuiltIn::Segment),
    ("rising", BuiltIn::Edge(Edge::Rising)),
    ("falling", BuiltIn::Edge(Edge::Falling)),
    ("changed", BuiltIn::Edge(Edge::Changed)),
];

pub const TEMPORAL: [&str; 7] = ["always", "eventually", "next", "historically", "once", "previously", "initially"];

impl BuiltIn {
    fn arguments(self) -> &'static str {
        match self {
            BuiltIn::OfReals(_) | BuiltIn::Segment => "two arguments",
            BuiltIn::Clamp => "three arguments: the value, the least and the most",
            BuiltIn::Extreme(_) => "two or more values, or one array",
            _ => "one argument",
        }
    }
}

impl Builder<'_> {
    pub(super) fn call(
        &mut self,
        name: &ast::Name,
        bounds: Option<&ast::Range>,
        args: &[ast::Expr],
        span: Span,
    ) -> Checked<ExprId> {
        if bounds.is_some() || TEMPORAL.contains(&name.text.as_str()) {
            return self.temporal(span);
        }
        let Some(&(_, function)) = BUILT_INS.iter().find(|(known, _)| *known == name.text) else {
            let diagnostic = error(codes::UNKNOWN_NAME, name.span, format!("unknown function `{}`", name.text));
            if let Some(Global::Formula(..)) = self.namespace.get(self.site.layer, &name.text) {
                return self.refuse(error(codes::MISPLACED, span, "a named formula belongs in a requirement"));
            }
            let formulas = self.namespace.globals().filter(|(_, global)| matches!(global, Global::Formula(..)));
            let known = BUILT_INS.map(|(known, _)| known).into_iter().chain(TEMPORAL);
            return self.refuse(diagnostic.suggest(&name.text, known.chain(formulas.map(|(name, _)| name))));
        };
        match (function, args) {
            (BuiltIn::OfReal(op), [x]) => self.typed(x, Type::Real).map(|x| self.unary(op, x, span)),
            (BuiltIn::OfReals(function), [x, y]) => {
                let (x, y) = (self.typed(x, Type::Real), self.typed(y, Type::Real));
                Ok(self.binary(Binary::Call(function), x?, y?, span))
            }
            (BuiltIn::Whole(op), [x]) => self.whole(op, x, span),
            (BuiltIn::Extreme(op), [array]) => {
                let mut elements = self.vector(array, 1)?;
                self.quantities(&mut elements).map(|_| self.reduce(op, &elements, span))
            }
            (BuiltIn::Extreme(op), [_, _, ..]) => self.operands(args).map(|all| self.reduce(op, &all, span)),
            (BuiltIn::Clamp, [_, _, _]) => {
                let all = self.operands(args)?;
                let raised = self.binary(Binary::Max, all[0], all[1], span);
                Ok(self.binary(Binary::Min, raised, all[2], span))
            }
            (BuiltIn::Abs, [_]) => self.operands(args).map(|all| self.unary(Unary::Abs, all[0], span)),
            (BuiltIn::Sign, [_]) => self.operands(args).and_then(|all| self.sign(all[0], span)),
            (BuiltIn::Real, [x]) => self.typed(x, Type::Real),
            (BuiltIn::Seconds, [length]) => {
                let (length, second) = (self.typed(length, Type::Duration)?, self.int(1_000_000_000, span));
                Ok(self.on_reals(Binary::Div, length, second, span))
            }
            (BuiltIn::Ticks, [length]) => self.tick_count(length, span),
            (BuiltIn::Len, [array]) => self.length(array, span),
            (BuiltIn::Ascending, [array]) => self.ascending(array, span),
            (BuiltIn::Segment, [points, value]) => self.segment(points, value, span),
            (BuiltIn::Edge(edge), [operand]) => self.edge(edge, operand, span),
            _ => {
                self.refuse(error(codes::BAD_ARGUMENT, span, format!("`{}` takes {}", name.text, function.arguments())))
            }
        }
    }

    fn operands(&mut self, args: &[ast::Expr]) -> Checked<Vec<ExprId>> {
        let mut operands = gather(args.iter().map(|arg| self.scalar(arg)))?;
        self.quantities(&mut operands)?;
        Ok(operands)
    }

    fn whole(&mut self, op: Unary, number: &ast::Expr, span: Span) -> Checked<ExprId> {
        let number = self.scalar(number)?;
        if self.ty(number) == Type::Int {
            return Ok(number);
        }
        let number = self.convert(number, Type::Real)?;
        let whole = self.unary(op, number, span);
        Ok(self.node(ExprKind::Unary(Unary::ToInt, whole), Type::Int, span))
    }

    /// -1, 0 or 1, as an int.
    fn sign(&mut self, number: ExprId, span: Span) -> Checked<ExprId> {
        let mut sign = self.int(0, span);
        for (op, value, number) in [(Binary::Lt, -1, self.copy(number)?), (Binary::Gt, 1, number)] {
            let (zero, value) = (self.literal(self.ty(number), 0, span), self.int(value, span));
            let test = self.binary(op, number, zero, span);
            sign = self.choose(test, value, sign, span);
        }
        Ok(sign)
    }

    fn tick_count(&mut self, length: &ast::Expr, span: Span) -> Checked<ExprId> {
        let (length, period) = (self.typed(length, Type::Duration)?, self.period(span)?);
        if self.is_built {
            self.require_constant(length, "the argument of `ticks`")?;
        }
        self.require_static(length, "the argument of `ticks`")?;
        self.constrain_to_grid(length)?;
        let period = self.literal(Type::Duration, period as Word, span);
        Ok(self.node(ExprKind::Binary(Binary::Div, length, period), Type::Int, span))
    }
}
