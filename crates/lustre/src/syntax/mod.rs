//! Lustre text as a tree.

mod expr;
mod lexer;
mod parser;

pub(crate) use parser::parse;

use ironbird_diagnostic::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct File<'a> {
    pub types: Vec<(Name<'a>, Type<'a>)>,
    pub constants: Vec<Constant<'a>>,
    pub nodes: Vec<Node<'a>>,
}

#[derive(Clone)]
pub(crate) enum Type<'a> {
    /// Also `int`, `bool` and `real`.
    Named(Name<'a>),
    Subrange(i64, i64),
    Array(Box<Type<'a>>, usize, Span),
    Record(Vec<(Name<'a>, Type<'a>)>),
    Enum(Vec<Name<'a>>),
}

pub(crate) struct Constant<'a> {
    pub name: Name<'a>,
    pub ty: Option<Type<'a>>,
    pub value: Expr<'a>,
}

pub(crate) struct Node<'a> {
    pub name: Name<'a>,
    pub inputs: Vec<(Name<'a>, Type<'a>)>,
    pub outputs: Vec<(Name<'a>, Type<'a>)>,
    /// None for an uninterpreted function.
    pub body: Option<Body<'a>>,
}

#[derive(Default)]
pub(crate) struct Body<'a> {
    pub locals: Vec<(Name<'a>, Type<'a>)>,
    pub equations: Vec<(Vec<Name<'a>>, Expr<'a>)>,
    pub assertions: Vec<Expr<'a>>,
    pub properties: Vec<Name<'a>>,
    /// Where it says `--%MAIN`.
    pub main: Option<Span>,
}

pub(crate) struct Expr<'a> {
    pub form: Form<'a>,
    pub operands: Vec<Expr<'a>>,
    pub span: Span,
    pub text: &'a str,
    /// Whether it has a `pre` or a `->` in it.
    pub is_temporal: bool,
    depth: u32,
}

pub(crate) enum Form<'a> {
    Name(Name<'a>),
    Bool(bool),
    Int(i64),
    Real(f64),
    /// `pre`, `not`, `-`, `real` or `floor`.
    Prefix(&'a str),
    Infix(&'a str),
    If,
    Call(Name<'a>),
    /// The clock, the call, and the outputs until the clock first ticks.
    Condact,
    Field(Name<'a>),
    WithField(Name<'a>),
    Element,
    WithElement,
    Record(Name<'a>, Vec<Name<'a>>),
    Array,
    Tuple,
}
