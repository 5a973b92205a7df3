//! What a debugger can be told, as data and as the text of its prompt.

use super::codes::BAD_COMMAND;
use ironbird_diagnostic::Diagnostic;
use serde::Deserialize;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Ends so many steps. In a mission, it runs the first tick of the next phase or event.
    Step {
        #[serde(default = "one")]
        count: u64,
    },
    Tick {
        #[serde(default = "one")]
        count: u64,
    },
    /// Undoes so many moves.
    Back {
        #[serde(default = "one")]
        count: u64,
    },
    BackTicks {
        #[serde(default = "one")]
        count: u64,
    },
    /// This and the next two go either way.
    ToTick {
        tick: u64,
    },
    /// Stops ahead of the step with this number, from 1.
    ToStep {
        step: u64,
    },
    ToLine {
        line: u64,
    },
    Until {
        condition: String,
    },
    Continue,
    Restart,
    Print {
        expression: String,
    },
    /// Has every state answer an expression.
    Watch {
        expression: String,
    },
    Unwatch {
        expression: String,
    },
}

fn one() -> u64 {
    1
}

/// Each command's word, and how it is written.
const FORMS: [(&str, &str); 10] = [
    ("step", "`step` or `step N`"),
    ("tick", "`tick` or `tick N`"),
    ("back", "`back`, `back N` or `back N ticks`"),
    ("to", "`to tick N`, `to step N` or `to line N`"),
    ("until", "`until CONDITION`"),
    ("continue", "`continue` alone"),
    ("restart", "`restart` alone"),
    ("print", "`print EXPRESSION`"),
    ("watch", "`watch EXPRESSION`"),
    ("unwatch", "`unwatch EXPRESSION`"),
];

impl FromStr for Command {
    type Err = Diagnostic;

    fn from_str(line: &str) -> Result<Self, Diagnostic> {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let refuse = |why: String| Diagnostic::error(BAD_COMMAND, why).hint("`help` lists the commands");
        let number = |text: &str| text.parse().map_err(|_| refuse(format!("`{text}` is not a whole number from 0")));
        let count = |text: Option<&&str>| text.map_or(Ok(1), |text| number(text));
        let words: Vec<&str> = rest.split_whitespace().collect();
        Ok(match (word, &words[..]) {
            ("step" | "s", [] | [_]) => Command::Step { count: count(words.first())? },
            ("tick" | "t", [] | [_]) => Command::Tick { count: count(words.first())? },
            ("back" | "b", [count, "tick" | "ticks"]) => Command::BackTicks { count: number(count)? },
            ("back" | "b", [] | [_]) => Command::Back { count: count(words.first())? },
            ("to", ["tick", tick]) => Command::ToTick { tick: number(tick)? },
            ("to", ["step", step]) => Command::ToStep { step: number(step)? },
            ("to", ["line", line]) => Command::ToLine { line: number(line)? },
            ("continue" | "c", []) => Command::Continue,
            ("restart", []) => Command::Restart,
            ("until" | "u", [_, ..]) => Command::Until { condition: rest.into() },
            ("print" | "p", [_, ..]) => Command::Print { expression: rest.into() },
            ("watch" | "w", [_, ..]) => Command::Watch { expression: rest.into() },
            ("unwatch", [_, ..]) => Command::Unwatch { expression: rest.into() },
            _ if let Some((_, form)) = FORMS.iter().find(|(known, _)| *known == word) => {
                return Err(refuse(format!("expected {form}")));
            }
            _ => return Err(refuse(format!("there is no command `{word}`")).suggest(word, FORMS.map(|(word, _)| word))),
        })
    }
}
