//! The profiles that a user can ask for.

use crate::codes;
use ironbird_compile::Profile;
use ironbird_diagnostic::Diagnostic;

/// Reads a comma-separated list of profiles.
pub(crate) fn parse(list: &str) -> Result<Profile, Diagnostic> {
    let names: Vec<String> = list.split(',').map(|name| name.trim().to_lowercase()).collect();
    if names.iter().any(|name| name == "hil") {
        let why = "the `hil` profile is refused: ironbird runs in logical time and drives no physical inputs or \
                   outputs, so its verdict would say nothing about hardware";
        return Err(Diagnostic::error(codes::HIL_PROFILE, why).hint("use `--profile mil`"));
    }
    let message = match names.iter().map(String::as_str).find(|&name| name != "mil") {
        None => return Ok(Profile::Mil),
        Some("sil") => "this version cannot run the `sil` profile".into(),
        Some(other) => format!("there is no profile `{other}`"),
    };
    Err(Diagnostic::error(codes::UNKNOWN_PROFILE, message).hint("use `--profile mil`"))
}

pub(crate) fn name(profile: Profile) -> &'static str {
    match profile {
        Profile::Mil => "mil",
        Profile::Sil => "sil",
    }
}
