//! Strings, which stay outside the step: they are the variants of one enum, which has every string that is written.

use super::{Model, Type};
use crate::{Enumeration, Id, Word};

const NAME: &str = "string";
/// The first variant. It stands for any string that a foreign part gives and the project does not write.
const OTHER: &str = "(other)";

impl Enumeration {
    pub fn is_text(&self) -> bool {
        self.name == NAME && self.variants[0] == OTHER
    }

    /// A variant as the language writes it.
    pub fn show(&self, position: usize) -> String {
        match &self.variants[position] {
            variant if !self.is_text() => format!("{}.{variant}", self.name),
            other if position == 0 => other.clone(),
            text => format!("{text:?}"),
        }
    }
}

impl Model {
    pub fn text_type(&mut self) -> Type {
        Type::Enum(self.text_enum())
    }

    /// The word that stands for a string.
    pub fn intern(&mut self, text: &str) -> Word {
        let id = self.text_enum();
        let variants = &mut self.enums[id].variants;
        let position = (1..variants.len()).find(|&position| variants[position] == text).unwrap_or(variants.len());
        if position == variants.len() {
            variants.push(text.into());
        }
        position as Word
    }

    /// The strings, each at the position of its word.
    pub fn texts(&self) -> &[String] {
        self.enums.values().find(|found| found.is_text()).map_or(&[], |texts| &texts.variants)
    }

    fn text_enum(&mut self) -> Id<Enumeration> {
        let found = self.enums.iter().find(|(_, found)| found.is_text()).map(|(id, _)| id);
        found.unwrap_or_else(|| self.enums.push(Enumeration { name: NAME.into(), variants: vec![OTHER.into()] }))
    }
}
