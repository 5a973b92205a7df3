//! A profile is one that exists, and names parts that exist.

use crate::builder::Builder;
use crate::codes;
use crate::report::error;
use ironbird_syntax::ast;

impl Builder<'_> {
    pub fn check_profile(&mut self, profile: &ast::Profile) {
        if profile.name.text != "sil" {
            let message = format!("there is no profile `{}` with stand-ins", profile.name.text);
            self.complain(
                error(codes::UNKNOWN_NAME, profile.name.span, message)
                    .hint("write `profile sil`; MIL is the system as it is declared"),
            );
        }
        self.check_mappings(profile);
        for stand_in in &profile.stand_ins {
            if let Ok(part) = self.resolve_part(&stand_in.part) {
                self.check_has_model(part, stand_in);
            }
        }
    }
}
