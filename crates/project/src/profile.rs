//! The profiles that a user can ask for.

use crate::{Suite, codes};
use ironbird_compile::Profile;
use ironbird_diagnostic::Diagnostic;

/// Reads a comma-separated list of profiles. MIL comes first, as the reference.
pub(crate) fn parse(list: &str) -> Result<Vec<Profile>, Diagnostic> {
    let names: Vec<String> = list.split(',').map(|name| name.trim().to_lowercase()).collect();
    if names.iter().any(|name| name == "hil") {
        let why = "the `hil` profile is refused: ironbird runs in logical time and drives no physical inputs or \
                   outputs, so its verdict would say nothing about hardware";
        return Err(Diagnostic::error(codes::HIL_PROFILE, why).hint("use `--profile mil`"));
    }
    if let Some(other) = names.iter().find(|&name| name != "mil" && name != "sil") {
        let error = Diagnostic::error(codes::UNKNOWN_PROFILE, format!("there is no profile `{other}`"));
        return Err(error.hint("use `--profile mil`, `sil` or `mil,sil`"));
    }
    let known = [("mil", Profile::Mil), ("sil", Profile::Sil)].into_iter();
    Ok(known.filter(|(known, _)| names.iter().any(|name| name == known)).map(|(_, profile)| profile).collect())
}

impl Suite {
    pub(crate) fn profile_name(&self) -> &'static str {
        match self.profile {
            Profile::Mil if self.sil_plan.is_some() => "mil,sil",
            Profile::Mil => "mil",
            Profile::Sil => "sil",
        }
    }
}
