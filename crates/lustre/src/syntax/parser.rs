//! Declarations.

use super::lexer::{Class, Token, tokens};
use super::{Body, Constant, File, Name, Node, Type};
use crate::codes;
use ironbird_diagnostic::{Diagnostic, FileId, Span};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

const KEYWORDS: &str = "and assert condact const div else enum false floor function if let mod node not of or pre \
    returns struct subrange tel then true type var xor";
const MAX_DIMENSIONS: usize = 16;

pub(super) struct Parser<'a> {
    pub source: &'a str,
    tokens: Vec<Token<'a>>,
    position: usize,
    /// How many expressions are open.
    pub nesting: u32,
}

pub(crate) fn parse(file: FileId, source: &str) -> Parsed<File<'_>> {
    let mut parser = Parser { source, tokens: tokens(file, source)?, position: 0, nesting: 0 };
    let mut file = File::default();
    while parser.peek(0).class != Class::End {
        if parser.eat("type") {
            file.types.push(parser.type_definition()?);
        } else if parser.eat("const") {
            file.constants.push(parser.constant()?);
        } else if parser.eat("node") {
            let signature = parser.signature()?;
            file.nodes.push(Node { body: Some(parser.body()?), ..signature });
        } else if parser.eat("function") {
            file.nodes.push(parser.signature()?);
        } else {
            return Err(parser.expected("`node`, `type`, `const` or `function`"));
        }
    }
    Ok(file)
}

impl<'a> Parser<'a> {
    pub fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    pub fn next(&mut self) -> Token<'a> {
        self.position += 1;
        self.tokens[(self.position - 1).min(self.tokens.len() - 1)]
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position - 1].span)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek(0).text == text;
        self.position += usize::from(found);
        found
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let token = self.peek(0);
        let found = if token.class == Class::End { "the end of the file".into() } else { format!("`{}`", token.text) };
        Diagnostic::error(codes::SYNTAX, format!("expected {what}, found {found}")).at(token.span)
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Parsed<Name<'a>> {
        let Token { class, text, span } = self.peek(0);
        if class != Class::Word || (text.len() <= 8 && KEYWORDS.split(' ').any(|keyword| keyword == text)) {
            return Err(self.expected("a name"));
        }
        self.next();
        Ok(Name { text, span })
    }

    /// How many tokens of fields and constant indices come next.
    pub fn selectors(&self) -> usize {
        let mut ahead = 0;
        loop {
            ahead += match (self.peek(ahead).text, self.peek(ahead + 1).class, self.peek(ahead + 2).text) {
                (".", Class::Word, _) => 2,
                ("[", Class::Int, "]") => 3,
                _ => return ahead,
            };
        }
    }

    /// A name with what comes next, such as `message.bytes[0]`, which programs that JKind has flattened declare.
    pub fn extended(&mut self, name: Name<'a>) -> Name<'a> {
        self.position += self.selectors();
        let span = self.since(name.span);
        Name { text: &self.source[span.range()], span }
    }

    fn flat_name(&mut self) -> Parsed<Name<'a>> {
        self.name().map(|name| self.extended(name))
    }

    /// One item or more.
    pub fn separated<T>(&mut self, separator: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, and then `close`.
    pub fn until<T>(
        &mut self,
        close: &str,
        separator: &str,
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let items = if self.peek(0).text == close { Vec::new() } else { self.separated(separator, item)? };
        self.expect(close).map(|()| items)
    }

    pub fn int(&mut self) -> Parsed<i64> {
        if self.peek(0).class != Class::Int {
            return Err(self.expected("a whole number"));
        }
        let Token { text, span, .. } = self.next();
        text.parse().map_err(|_| Diagnostic::error(codes::UNSUPPORTED, "this number does not fit in 64 bits").at(span))
    }

    fn type_definition(&mut self) -> Parsed<(Name<'a>, Type<'a>)> {
        let name = self.name()?;
        self.expect("=")?;
        let ty = if self.eat("struct") {
            self.expect("{")?;
            Type::Record(self.separated(";", Self::group)?.concat())
        } else if self.eat("enum") {
            self.expect("{")?;
            Type::Enum(self.separated(",", Self::name)?)
        } else {
            self.ty()?
        };
        if matches!(ty, Type::Record(_) | Type::Enum(_)) {
            self.expect("}")?;
        }
        self.expect(";").map(|()| (name, ty))
    }

    fn ty(&mut self) -> Parsed<Type<'a>> {
        let start = self.peek(0).span;
        let mut ty = if self.eat("subrange") { self.subrange(start)? } else { Type::Named(self.name()?) };
        for _ in 0..MAX_DIMENSIONS {
            if self.eat("[") {
                let len = self.int()?;
                self.expect("]")?;
                ty = Type::Array(Box::new(ty), len as usize, self.since(start));
            }
        }
        Ok(ty)
    }

    fn subrange(&mut self, start: Span) -> Parsed<Type<'a>> {
        let mut bound = |before| {
            self.expect(before)?;
            if self.eat("-") { self.int().map(|bound| -bound) } else { self.int() }
        };
        let (min, max) = (bound("[")?, bound(",")?);
        ["]", "of", "int"].into_iter().try_for_each(|text| self.expect(text))?;
        if min > max {
            return Err(Diagnostic::error(codes::TYPE, "this subrange is empty").at(self.since(start)));
        }
        Ok(Type::Subrange(min, max))
    }

    fn constant(&mut self) -> Parsed<Constant<'a>> {
        let name = self.name()?;
        let ty = if self.eat(":") { Some(self.ty()?) } else { None };
        self.expect("=")?;
        let value = self.expr()?;
        self.expect(";").map(|()| Constant { name, ty, value })
    }

    /// `a, b: int`
    fn group(&mut self) -> Parsed<Vec<(Name<'a>, Type<'a>)>> {
        let names = self.separated(",", Self::flat_name)?;
        self.expect(":")?;
        let ty = self.ty()?;
        Ok(names.into_iter().map(|name| (name, ty.clone())).collect())
    }

    fn signature(&mut self) -> Parsed<Node<'a>> {
        let name = self.flat_name()?;
        self.expect("(")?;
        let inputs = self.until(")", ";", Self::group)?.concat();
        self.expect("returns")?;
        self.expect("(")?;
        let outputs = self.until(")", ";", Self::group)?.concat();
        self.expect(";").map(|()| Node { name, inputs, outputs, body: None })
    }

    fn body(&mut self) -> Parsed<Body<'a>> {
        let mut body = Body::default();
        let has_locals = self.eat("var");
        while has_locals && self.peek(0).text != "let" {
            body.locals.extend(self.group()?);
            self.expect(";")?;
        }
        self.expect("let")?;
        while !self.eat("tel") {
            self.statement(&mut body)?;
        }
        self.eat(";");
        Ok(body)
    }

    fn statement(&mut self, body: &mut Body<'a>) -> Parsed<()> {
        let start = self.peek(0).span;
        if self.eat("--%MAIN") {
            body.main = Some(start);
            self.eat(";");
            return Ok(());
        } else if self.eat("--%IVC") || self.eat("--%REALIZABLE") {
            // These steer analyses of JKind's that have no bearing on a property's verdict.
            return self.until(";", ",", Self::flat_name).map(drop);
        } else if self.eat("--%PROPERTY") {
            body.properties.push(self.flat_name()?);
        } else if self.eat("assert") {
            body.assertions.push(self.expr()?);
        } else {
            let targets = if self.eat("(") {
                self.until(")", ",", Self::flat_name)?
            } else {
                self.separated(",", Self::flat_name)?
            };
            self.expect("=")?;
            body.equations.push((targets, self.expr()?));
        }
        self.expect(";")
    }
}
