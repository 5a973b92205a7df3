//! Who may ask.

use crate::http::Head;
use crate::reply::{Failure, refuse};
use ironbird_diagnostic::Diagnostic;
use ironbird_project::edit::codes;
use ironbird_project::inputs::sha256;

const SHORTEST_TOKEN: usize = 16;

pub struct Guard {
    pub port: u16,
    pub token: String,
}

impl Guard {
    pub fn new(port: u16, token: Option<String>) -> Result<Self, Diagnostic> {
        let token = token.map_or_else(random_token, Ok)?;
        let is_plain = token.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if token.len() < SHORTEST_TOKEN || !is_plain {
            let message = format!("a token needs {SHORTEST_TOKEN} or more letters, digits, `-`, `_` or `.`");
            return Err(Diagnostic::error(codes::CANNOT_SERVE, message).hint("unset IRONBIRD_TOKEN for a random one"));
        }
        Ok(Self { port, token })
    }

    /// Host keeps out a name that was pointed at loopback, and Origin keeps out other sites' pages.
    pub fn check_origin(&self, head: &Head) -> Result<(), Failure> {
        let host = head.header("host").unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        if !(name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) || port.parse() != Ok(self.port) {
            return Err(refuse(codes::FOREIGN_REQUEST, format!("this server is `127.0.0.1:{}`", self.port)));
        }
        if head.header("origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err(refuse(codes::FOREIGN_REQUEST, "a page of another origin may not ask this server"));
        }
        Ok(())
    }

    pub fn check_token(&self, head: &Head) -> Result<(), Failure> {
        let credentials = head.header("authorization").and_then(|value| value.split_once(' '));
        let given = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
        // Hashed, so that the time to compare tells nothing of the token.
        if given.is_some_and(|given| sha256(given.trim().as_bytes()) == sha256(self.token.as_bytes())) {
            return Ok(());
        }
        Err(refuse(codes::NO_TOKEN, "this needs the token that `ironbird serve` printed"))
    }
}

fn random_token() -> Result<String, Diagnostic> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Diagnostic::error(codes::CANNOT_SERVE, format!("cannot make a token: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
