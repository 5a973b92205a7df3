//! Z3 as a process of its own, which is killed when time is up.

use super::script::{Script, spaced};
use super::sexp::Sexp;
use super::{Answer, Encoder, Limit, Lit, Oracle, Origin, Reading, Stopped};
use crate::Solver;
use crate::fact::Atom;
use crate::graph::{NodeId, Number};
use crate::system::System;
use ironbird_ir::Kind;
use rustc_hash::FxHashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

/// The line that ends a reply.
const END: &str = "end";
const MEGABYTES: u32 = 2048;
/// The effort of starting the process, and of one exchange with it.
const EFFORTS: [u64; 2] = [50_000, 1000];

pub(crate) struct Z3<'a> {
    script: Script<'a>,
    limit: Limit<'a>,
    child: Child,
    commands: Sender<String>,
    replies: Receiver<String>,
    /// Z3's own count of its work so far.
    counted: u64,
}

fn failed(why: impl std::fmt::Display) -> Stopped {
    Stopped::Failed(format!("Z3 {why}"))
}

impl<'a> Z3<'a> {
    pub fn new(
        solver: &Solver,
        system: &'a System,
        origin: Origin<'a>,
        rounds: bool,
        limit: Limit<'a>,
    ) -> Answer<Self> {
        limit.check()?;
        limit.spend(EFFORTS[0]);
        // Its own limit ends it even if this process is killed first.
        let seconds = limit.until.saturating_duration_since(Instant::now()).as_secs() + 2;
        let mut command = Command::new(&solver.path);
        command.args(["-in", "-smt2", &format!("-T:{seconds}"), &format!("-memory:{MEGABYTES}")]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(|error| failed(format_args!("cannot be run: {error}")))?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((commands, pending), (done, replies)) = (channel::<String>(), channel());
        // Both pipes can block, and this thread has to watch the time.
        std::thread::spawn(move || pending.iter().try_for_each(|text| input.write_all(text.as_bytes())));
        std::thread::spawn(move || {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok).peekable();
            while lines.peek().is_some() {
                let reply: Vec<String> = lines.by_ref().take_while(|line| line != END).collect();
                done.send(reply.join(" ")).ok();
            }
        });
        let mut script = Script::new(system, origin);
        if !rounds {
            script.leave_out_rounding();
        }
        script.text.insert_str(0, "(set-option :produce-unsat-cores true)\n");
        Ok(Z3 { script, limit, child, commands, replies, counted: 0 })
    }

    fn ask(&mut self, command: &str) -> Answer<String> {
        self.script.line(format_args!("{command}\n(echo \"{END}\")"));
        self.commands.send(std::mem::take(&mut self.script.text)).map_err(|_| failed("ended early"))?;
        loop {
            self.limit.check()?;
            match self.replies.recv_timeout(Duration::from_millis(5)) {
                Ok(reply) if reply.contains("(error") => return Err(failed(format_args!("answered {reply:.200}"))),
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(failed("ended early")),
            }
        }
    }

    /// Asks with no more than the effort that is left, and spends what Z3 says that it took.
    fn ask_within(&mut self, command: &str, effort: u64) -> Answer<String> {
        let most = effort.clamp(1, u32::MAX.into());
        let reply = self.ask(&format!("(set-option :rlimit {most})\n{command}\n(set-option :rlimit 0)"))?;
        let count = self.ask("(get-info :rlimit)")?;
        let count = Sexp::items(&count).and_then(|items| items.last()?.last_atom()?.parse::<u64>().ok());
        let count = count.ok_or_else(|| failed("gave no count of its work"))?;
        self.limit.spend(count.saturating_sub(std::mem::replace(&mut self.counted, count)) + EFFORTS[1]);
        Ok(reply)
    }

    fn values(&mut self, terms: &[(String, Kind)]) -> Answer<Vec<Option<Number>>> {
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let reply = self.ask(&format!("(get-value ({}))", spaced(terms.iter().map(|term| &term.0))))?;
        let pairs =
            Sexp::items(&reply).filter(|pairs| pairs.len() == terms.len()).ok_or_else(|| failed("gave no values"))?;
        let value = |(pair, term): (&Sexp, &(String, Kind))| match pair {
            Sexp::List(pair) => pair.last()?.value(term.1),
            Sexp::Atom(_) => None,
        };
        Ok(pairs.iter().zip(terms).map(value).collect())
    }
}

impl Drop for Z3<'_> {
    fn drop(&mut self) {
        // It may have ended by itself.
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Encoder for Z3<'_> {
    fn atom(&mut self, atom: Atom, frame: usize) -> Lit {
        self.script.atom(atom, frame)
    }

    fn fresh(&mut self) -> Lit {
        self.script.fresh()
    }

    fn clause(&mut self, lits: &[Lit]) {
        self.script.clause(lits);
    }
}

impl Oracle for Z3<'_> {
    fn solve(&mut self, assumptions: &[Lit]) -> Answer<bool> {
        let command = format!("(check-sat-assuming ({}))", spaced(assumptions));
        let reply = match self.limit.effort_left() {
            Some(effort) => self.ask_within(&command, effort)?,
            None => self.ask(&command)?,
        };
        match reply.trim() {
            "sat" => Ok(true),
            "unsat" => Ok(false),
            other => Err(failed(format_args!("answered `{other:.200}`"))),
        }
    }

    fn truths(&mut self, lits: &[Lit]) -> Answer<Vec<bool>> {
        let terms: Vec<_> = lits.iter().map(|lit| (lit.to_string(), Kind::Bool)).collect();
        self.values(&terms)?.into_iter().map(|value| Ok(value.ok_or_else(|| failed("gave no values"))? != 0)).collect()
    }

    fn readings(&mut self, variables: &[(NodeId, usize)]) -> Answer<Vec<Option<Reading>>> {
        let term = |&(node, frame): &(NodeId, usize)| {
            Some((self.script.name(node, frame)?, self.script.system.graph[node].kind))
        };
        let terms: Vec<Option<_>> = variables.iter().map(term).collect();
        let mut values = self.values(&terms.iter().flatten().cloned().collect::<Vec<_>>())?.into_iter();
        let values = terms.iter().map(|term| term.as_ref().and_then(|_| values.next()?));
        Ok(values.map(|value| Some(Reading { value: value?, or_less: false, or_more: false })).collect())
    }

    fn core(&mut self, assumptions: &[Lit]) -> Answer<Vec<bool>> {
        let reply = self.ask("(get-unsat-core)")?;
        let core = Sexp::items(&reply).ok_or_else(|| failed("gave no core"))?;
        let core: FxHashSet<&str> = core.iter().filter_map(Sexp::last_atom).collect();
        Ok(assumptions.iter().map(|lit| core.contains(Lit::of(lit.variable()).to_string().as_str())).collect())
    }

    fn preferences(&self) -> Vec<Lit> {
        let rounds = !self.script.system.graph.ideal && self.script.system.has_reals();
        if rounds { vec![self.script.reals.exact, self.script.reals.short] } else { Vec::new() }
    }
}
