//! Statements as C.

use super::names::Names;
use ironbird_ir::Word;
use ironbird_ir::model::Type;
use ironbird_ir::step::{Problem, SiteId, Statement, Subject, TermId, Trap};
use std::collections::{BTreeMap, BTreeSet};

/// Indentation stops growing here, so that the text grows no faster than the model.
const DEEPEST_INDENT: usize = 16;

pub struct Writer<'a> {
    pub names: &'a Names<'a>,
    body: String,
    depth: usize,
    temporaries: u32,
    /// The definitions that the code so far needs.
    pub helpers: BTreeSet<String>,
    /// What each status that it can return means.
    pub faults: BTreeMap<u32, String>,
}

impl<'a> Writer<'a> {
    pub fn new(names: &'a Names<'a>) -> Self {
        let (body, helpers, faults) = Default::default();
        Writer { names, body, depth: 1, temporaries: 0, helpers, faults }
    }

    pub fn length(&self) -> usize {
        self.body.len()
    }

    /// Ends a function.
    pub fn take_body(&mut self) -> String {
        self.temporaries = 0;
        std::mem::take(&mut self.body)
    }

    pub fn line(&mut self, text: &str) {
        self.body.extend(std::iter::repeat_n("    ", self.depth.min(DEEPEST_INDENT)).chain([text, "\n"]));
    }

    pub fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("t{}", self.temporaries)
    }

    /// The lines that `write` adds, `deeper` levels in, for the caller to [`paste`](Self::paste) or drop.
    pub fn aside<T>(&mut self, deeper: usize, write: impl FnOnce(&mut Self) -> T) -> (String, T) {
        let outer = std::mem::take(&mut self.body);
        self.depth += deeper;
        let result = write(self);
        self.depth -= deeper;
        (std::mem::replace(&mut self.body, outer), result)
    }

    pub fn paste(&mut self, lines: &str) {
        self.body += lines;
    }

    pub fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    fn block(&mut self, block: &[Statement]) {
        self.indented(|this| block.iter().for_each(|statement| this.statement(statement)));
    }

    pub fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Store(slot, value) => {
                let value = self.term(value, Some(self.names.type_of(slot))).text;
                self.line(&format!("{} = {value};", self.names.place(slot)));
            }
            Statement::StoreAt { first, index, value, .. } => {
                let place = self.element(first, index);
                let value = self.term(value, Some(self.names.type_of(first))).text;
                self.line(&format!("{place} = {value};"));
            }
            Statement::If(condition, ref then, ref otherwise) => self.branch(condition, then, otherwise),
            Statement::Switch { value, first, ref cases } => self.switch(value, first, cases),
            Statement::Fault(trap) => {
                let leave = self.leave(trap);
                self.line(&leave);
            }
            Statement::Start(part, site) => self.call_part(&self.names.parts[part][0], site),
            Statement::Call(part, site) => self.call_part(&self.names.parts[part][1], site),
        }
    }

    fn call_part(&mut self, function: &str, site: SiteId) {
        self.fault_if(&format!("{function}(m, parts) != 0"), site, Problem::Refused);
    }

    fn branch(&mut self, condition: TermId, then: &[Statement], mut otherwise: &[Statement]) {
        let condition = self.term(condition, None).text;
        if let (&[Statement::Fault(trap)], []) = (then, otherwise) {
            return self.fault_if(&condition, trap.site, trap.problem);
        }
        self.line(&format!("if ({condition}) {{"));
        self.block(then);
        while let [Statement::If(condition, then, rest)] = otherwise {
            let (lines, condition) = self.aside(1, |this| this.term(*condition, None).text);
            if !lines.is_empty() {
                break;
            }
            self.line(&format!("}} else if ({condition}) {{"));
            self.block(then);
            otherwise = rest;
        }
        if !otherwise.is_empty() {
            self.line("} else {");
            self.block(otherwise);
        }
        self.line("}");
    }

    fn switch(&mut self, value: TermId, first: i64, cases: &[Vec<Statement>]) {
        let (ty, value) = (self.enum_of(value).unwrap_or(Type::Int), self.term(value, None).text);
        self.line(&format!("switch ({value}) {{"));
        for (number, case) in (first..).zip(cases).filter(|(_, case)| !case.is_empty()) {
            self.line(&format!("case {}: {{", self.names.literal(ty, number as Word)));
            self.block(case);
            self.indented(|this| this.line("break;"));
            self.line("}");
        }
        self.line("default:");
        self.indented(|this| this.line("break;"));
        self.line("}");
    }

    pub fn fault_if(&mut self, condition: &str, site: SiteId, problem: Problem) {
        let leave = self.leave(Trap { site, problem });
        self.line(&format!("if ({condition}) {leave}"));
    }

    fn leave(&mut self, trap: Trap) -> String {
        let (model, site) = (self.names.model, self.names.step.sites[trap.site]);
        let instance = &model.instances[site.instance];
        let part = if instance.path.is_empty() { &model.name } else { &instance.path };
        let meaning = match (site.subject, trap.problem) {
            (Subject::Signal(signal, _), _) => format!("{} is outside its range", model.signals[signal].name),
            (Subject::Constraint(index), _) => model.constraints[index].message.clone(),
            (Subject::Delay(_), _) => format!("an after in {part} is no whole number of ticks"),
            (Subject::Part(_), _) => format!("{part} failed"),
            (_, Problem::Undefined(undefined)) => format!("{undefined} in {part}"),
            _ => format!("the index is outside the array in {part}"),
        };
        self.faults.insert(trap.status(), meaning);
        format!("return {};", trap.status())
    }
}
