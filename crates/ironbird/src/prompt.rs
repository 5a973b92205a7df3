//! The debugger's prompt. At a terminal it outlives a mistake and a Ctrl-C; from a pipe, either ends it.

use crate::console::{Console, write_lines};
use crate::exit::Exit;
use ironbird_diagnostic::{Diagnostic, Sources};
use ironbird_evidence::{Counts, printable, write_document};
use ironbird_project::debug::{Command, Debugger};
use ironbird_project::{Refusal, codes};
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const HELP: &str = "\
step [N]          end the present step; in a mission, go to the next phase or event
tick [N]          run ticks
until CONDITION   run to the next tick in which it holds
to tick N         go there, forwards or back; also `to step N` and `to line N`
continue          run to the end
back [N]          undo moves; `back N ticks` goes back in time
restart           go to the start
print EXPRESSION  show its value
watch EXPRESSION  show it at every stop, until `unwatch EXPRESSION`
signals [TEXT]    show the signals, or those with this in their names
states            show the active states
steps             show the steps, and what became of each
stop              leave";

struct Prompt<'a> {
    debugger: Debugger,
    console: &'a Console,
    cancel: &'a AtomicBool,
    is_interactive: bool,
}

pub fn converse(debugger: Debugger, console: &Console, cancel: &AtomicBool) -> Exit {
    let mut prompt = Prompt { debugger, console, cancel, is_interactive: io::stdin().is_terminal() };
    let mut refusal = None;
    let written = prompt.begin().and_then(|()| prompt.listen()).and_then(|ending| {
        refusal = ending;
        prompt.end(refusal.as_ref())
    });
    let mut counts = Counts::default();
    prompt.debugger.verdict().into_iter().for_each(|verdict| counts.add(verdict));
    let exit = match refusal {
        Some(refusal) => refusal.obstacle().into(),
        None if cancel.load(Ordering::Relaxed) => Exit::Cancelled,
        None => counts.verdict().into(),
    };
    console.conclude(written, exit)
}

/// Reading has a thread of its own, so that a signal is noticed while no line comes.
fn read_lines() -> io::Result<Receiver<io::Result<String>>> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::Builder::new().spawn(move || io::stdin().lines().try_for_each(|line| sender.send(line).ok()))?;
    Ok(lines)
}

impl Prompt<'_> {
    fn begin(&self) -> io::Result<()> {
        self.debugger.view(|paused| self.console.diagnose(paused.case.run.sources, paused.case.run.warnings));
        if self.console.json {
            return write_lines(["{\"states\": [".into(), self.debugger.state().to_string()].into_iter());
        }
        let (name, profile) = self.debugger.view(|paused| (paused.case.name(), paused.case.run.profile.to_owned()));
        let help = if self.is_interactive { "; `help` lists the commands" } else { "" };
        let heading = format!("{} ({profile}){help}", printable(&name));
        write_lines([heading].into_iter().chain(self.debugger.view(|paused| paused.lines(0))))
    }

    /// Gives the refusal that ended a pipe's commands, if one did.
    fn listen(&mut self) -> io::Result<Option<Refusal>> {
        let lines = read_lines()?;
        while let Some(line) = self.next_line(&lines) {
            let unreadable = |error| Diagnostic::error(codes::UNREADABLE, format!("cannot read a command: {error}"));
            let answer = match line.as_ref().map(|line| line.trim_start_matches('\u{feff}').trim()) {
                Ok("stop" | "quit" | "exit" | "q") => break,
                Ok(line) if line.is_empty() || line.starts_with("//") => continue,
                Ok(line) => self.obey(line),
                Err(error) => return Ok(Some(unreadable(error).into())),
            };
            match answer {
                Ok(_) if self.console.json => write_lines([format!(",{}", self.debugger.state())].into_iter())?,
                Ok(lines) => write_lines(lines.into_iter())?,
                Err(refusal) if self.is_interactive => self.console.diagnose(&refusal.sources, &refusal.diagnostics),
                Err(refusal) => return Ok(Some(refusal)),
            }
            self.cancel.fetch_and(!self.is_interactive, Ordering::Relaxed);
        }
        Ok(None)
    }

    fn next_line(&self, lines: &Receiver<io::Result<String>>) -> Option<io::Result<String>> {
        if self.is_interactive {
            let _ = write!(io::stderr(), "(ironbird) ");
        }
        while !self.cancel.load(Ordering::Relaxed) {
            match lines.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.ok(),
            }
        }
        None
    }

    fn obey(&mut self, line: &str) -> Result<Vec<String>, Refusal> {
        let (debugger, cancel) = (&mut self.debugger, self.cancel);
        let or_none = |lines: Vec<String>| if lines.is_empty() { vec!["none".into()] } else { lines };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["help" | "h" | "?"] => return Ok(HELP.lines().map(String::from).collect()),
            ["signals"] => return Ok(or_none(debugger.view(|paused| paused.signal_lines("")))),
            ["signals", text] => return Ok(or_none(debugger.view(|paused| paused.signal_lines(text)))),
            ["states"] => {
                let states = debugger.view(|paused| paused.states());
                return Ok(or_none(states.iter().map(|state| printable(state).into()).collect()));
            }
            ["steps"] => return Ok(or_none(debugger.view(|paused| paused.step_lines()))),
            _ => {}
        }
        let (command, told): (Command, _) = (line.parse()?, debugger.view(|paused| paused.sight.steps.len()));
        debugger.obey(&command, &|| cancel.load(Ordering::Relaxed))?;
        Ok(debugger.view(|paused| match &command {
            Command::Print { expression } | Command::Watch { expression } => {
                let asked = paused.questions.iter().zip(paused.answer_lines());
                asked.filter(|((text, _), _)| text == expression).map(|(_, line)| line).collect()
            }
            Command::Unwatch { .. } => Vec::new(),
            _ => paused.lines(told),
        }))
    }

    /// Closes the list of states with the fields that every document has.
    fn end(&self, refusal: Option<&Refusal>) -> io::Result<()> {
        let none = Sources::default();
        let (sources, diagnostics) = refusal.map_or((&none, &[][..]), |it| (&it.sources, &it.diagnostics[..]));
        self.console.diagnose(sources, diagnostics);
        if !self.console.json {
            return Ok(());
        }
        let mut rest = Vec::new();
        write_document(&mut rest, serde_json::Map::new(), sources, diagnostics)?;
        io::stdout().write_all(&[b"],", &rest[1..]].concat())
    }
}
