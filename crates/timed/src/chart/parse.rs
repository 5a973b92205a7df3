//! Reads a chart's structure, whether it is written instance by instance or event by event.

use super::event::event;
use super::tokens::{Class, Parsed, Tokens};
use super::{Chart, Inline, Instance, Item, Name, Operator};
use crate::codes;
use ironbird_diagnostic::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;

const NESTING_LIMIT: usize = 64;
const INSTANCE_LIMIT: usize = 100;
const OPERATORS: [&str; 4] = ["alt", "opt", "par", "loop"];

/// Stops at the first error.
pub fn parse(file: FileId, text: &str) -> Result<Chart, Diagnostic> {
    let mut tokens = Tokens::new(file, text);
    tokens.expect("msc")?;
    let name = tokens.name()?;
    if tokens.is("(") {
        return Err(tokens.unsupported("a chart parameter"));
    }
    tokens.end()?;
    let mut parser =
        Parser { tokens, lifelines: Vec::new(), current: Vec::new(), shared: FxHashMap::default(), inlines: 0 };
    while !parser.tokens.eat("endmsc") {
        parser.statement()?;
    }
    parser.tokens.end()?;
    if !parser.tokens.is("") {
        return Err(parser.tokens.expected("the end of the file, which holds one chart"));
    }
    if let Some(frame) = parser.lifelines.iter().find_map(|lifeline| lifeline.open.last()) {
        return Err(malformed(frame.inline.span, "this is never ended"));
    }
    Ok(Chart { name, instances: parser.lifelines.into_iter().map(|lifeline| lifeline.instance).collect() })
}

fn malformed(span: Span, message: &str) -> Diagnostic {
    Diagnostic::error(codes::CHART_SYNTAX, message).at(span)
}

/// What identifies an expression that each instance writes out for itself: its name, operator and instances.
type Sharing = (Option<String>, Operator, Vec<String>);

struct Lifeline {
    instance: Instance,
    open: Vec<Frame>,
    /// How many expressions of each kind it has begun.
    begun: FxHashMap<Sharing, usize>,
}

struct Frame {
    inline: Inline,
    keyword: &'static str,
    /// The lifelines on which its separators and its end act together.
    joint: Vec<usize>,
}

impl Lifeline {
    fn add(&mut self, item: Item) {
        match self.open.last_mut().map(|frame| &mut frame.inline) {
            Some(Inline { operator: Operator::Coregion, operands, .. }) => operands.push(vec![item]),
            Some(Inline { operands, .. }) => operands.last_mut().expect("it begins with one").push(item),
            None => self.instance.body.push(item),
        }
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    lifelines: Vec<Lifeline>,
    /// Whose events follow.
    current: Vec<usize>,
    shared: FxHashMap<(Sharing, usize), usize>,
    inlines: usize,
}

impl Parser<'_> {
    fn lifeline(&mut self, name: Name) -> Parsed<usize> {
        if let Some(known) = self.lifelines.iter().position(|lifeline| lifeline.instance.name.text == name.text) {
            return Ok(known);
        }
        if self.lifelines.len() == INSTANCE_LIMIT {
            let message = format!("the chart has more than {INSTANCE_LIMIT} instances");
            return Err(Diagnostic::error(codes::TOO_LARGE, message).at(name.span));
        }
        let instance = Instance { name, body: Vec::new() };
        self.lifelines.push(Lifeline { instance, open: Vec::new(), begun: FxHashMap::default() });
        Ok(self.lifelines.len() - 1)
    }

    fn statement(&mut self) -> Parsed<()> {
        let prefixed = self.tokens.class() == Some(Class::Word) && matches!(self.tokens.ahead(1), ":" | ",");
        if prefixed {
            self.current = match self.tokens.eat("all") {
                true => (0..self.lifelines.len()).collect(),
                false => self.tokens.names()?.into_iter().map(|name| self.lifeline(name)).collect::<Parsed<_>>()?,
            };
            self.tokens.expect(":")?;
        }
        let span = self.tokens.span();
        if self.tokens.eat("text") {
            self.tokens.take(Class::Text, "a text in single quotes")?;
        } else if self.tokens.eat("inst") || self.tokens.eat("instance") {
            self.instance_head(prefixed)?;
        } else if let Some(keyword) = OPERATORS.into_iter().find(|keyword| self.tokens.eat(keyword)) {
            self.inline(keyword, span)?;
        } else if self.tokens.eat("concurrent") {
            let (lifeline, id) = (self.single(span)?, self.next_id());
            self.begin(
                &[lifeline],
                "concurrent",
                Inline { id, operator: Operator::Coregion, operands: Vec::new(), span },
            )?;
        } else if self.tokens.eat("endconcurrent") {
            self.end("concurrent", span)?;
        } else if !self.tokens.eat("endinstance") {
            let event = event(&mut self.tokens)?;
            let lifeline = self.single(span)?;
            self.lifelines[lifeline].add(Item::Event(event));
            return Ok(());
        }
        self.tokens.end()
    }

    /// An instance's kind is read and has no meaning here.
    fn instance_head(&mut self, prefixed: bool) -> Parsed<()> {
        if !prefixed {
            let name = self.tokens.name()?;
            self.current = vec![self.lifeline(name)?];
            self.tokens.eat(":");
        }
        while self.tokens.class() == Some(Class::Word) && !self.tokens.is("comment") && !self.tokens.is("decomposed") {
            self.tokens.name()?;
        }
        Ok(())
    }

    fn single(&self, span: Span) -> Parsed<usize> {
        match self.current[..] {
            [lifeline] => Ok(lifeline),
            _ => Err(malformed(span, "this needs one instance").hint("lead it with the instance's name and `:`")),
        }
    }

    fn next_id(&mut self) -> usize {
        self.inlines += 1;
        self.inlines
    }

    fn inline(&mut self, keyword: &'static str, span: Span) -> Parsed<()> {
        if self.tokens.eat("end") {
            return self.end(keyword, span);
        }
        let operator = match keyword {
            "alt" | "par" if !self.tokens.is("begin") => {
                for lifeline in self.innermost(keyword, span)? {
                    self.lifelines[lifeline].open.last_mut().expect("it is open").inline.operands.push(Vec::new());
                }
                return Ok(());
            }
            "alt" => Operator::Alt,
            "par" => Operator::Par,
            "opt" => Operator::Opt,
            _ => self.loop_bounds()?,
        };
        self.tokens.expect("begin")?;
        let named = self.tokens.class() == Some(Class::Word) && !self.tokens.is("shared") && !self.tokens.is("comment");
        let name = named.then(|| self.tokens.name()).transpose()?.map(|name| name.text);
        let (id, joint) = match self.tokens.eat("shared") {
            true => (self.shared_id(name, operator, span)?, vec![self.single(span)?]),
            false => (self.next_id(), self.current.clone()),
        };
        self.begin(&joint, keyword, Inline { id, operator, operands: vec![Vec::new()], span })
    }

    fn loop_bounds(&mut self) -> Parsed<Operator> {
        let count = |tokens: &mut Tokens| {
            if tokens.is("inf") || tokens.is("begin") {
                return Err(tokens.unsupported("a loop without a bound"));
            }
            let number = tokens.take(Class::Number, "a count")?;
            number.text.parse::<usize>().map_err(|_| malformed(number.span, "a loop's bound is a whole number"))
        };
        let first = self.tokens.span();
        self.tokens.eat("<");
        let least = count(&mut self.tokens)?;
        let most = if self.tokens.eat(",") { count(&mut self.tokens)? } else { least };
        self.tokens.expect(">")?;
        if least > most {
            return Err(malformed(self.tokens.since(first), "this loop's least count exceeds its greatest"));
        }
        Ok(Operator::Loop(least, most))
    }

    fn shared_id(&mut self, name: Option<String>, operator: Operator, span: Span) -> Parsed<usize> {
        let own = self.single(span)?;
        let mut sharers = Vec::new();
        if !self.tokens.eat("all") {
            sharers.push(self.lifelines[own].instance.name.text.clone());
            if !self.tokens.is(";") && !self.tokens.is("comment") {
                sharers.extend(self.tokens.names()?.into_iter().map(|name| name.text));
            }
        }
        sharers.sort();
        sharers.dedup();
        // A name settles it, however each instance lists the others.
        let sharing = if name.is_some() { (name, operator, Vec::new()) } else { (name, operator, sharers) };
        let begun = self.lifelines[own].begun.entry(sharing.clone()).or_default();
        *begun += 1;
        let (key, fresh) = ((sharing, *begun), self.next_id());
        Ok(*self.shared.entry(key).or_insert(fresh))
    }

    fn begin(&mut self, joint: &[usize], keyword: &'static str, inline: Inline) -> Parsed<()> {
        if joint.is_empty() {
            return self.single(inline.span).map(drop);
        }
        for &lifeline in joint {
            let open = &mut self.lifelines[lifeline].open;
            if open.len() == NESTING_LIMIT {
                return Err(Diagnostic::error(codes::TOO_LARGE, format!("this is nested over {NESTING_LIMIT} deep"))
                    .at(inline.span));
            }
            open.push(Frame { inline: inline.clone(), keyword, joint: joint.to_vec() });
        }
        Ok(())
    }

    /// The lifelines of the expression that a separator or an end belongs to.
    fn innermost(&self, keyword: &str, span: Span) -> Parsed<Vec<usize>> {
        let top = |&lifeline: &usize| self.lifelines[lifeline].open.last().filter(|frame| frame.keyword == keyword);
        let frame = self.current.first().and_then(top);
        let agreed = |frame: &&Frame| {
            frame.joint.iter().all(|other| top(other).is_some_and(|top| top.inline.id == frame.inline.id))
        };
        let frame =
            frame.filter(agreed).ok_or_else(|| malformed(span, &format!("no `{keyword}` is innermost here")))?;
        Ok(frame.joint.clone())
    }

    fn end(&mut self, keyword: &str, span: Span) -> Parsed<()> {
        self.current = self.innermost(keyword, span)?;
        self.current.sort_unstable();
        self.current.dedup();
        for &lifeline in &self.current {
            let frame = self.lifelines[lifeline].open.pop().expect("it is open");
            self.lifelines[lifeline].add(Item::Inline(frame.inline));
        }
        Ok(())
    }
}
