//! Checksums of one byte, over a data id and then a frame's other bytes.

use super::circuit::Circuit;
use crate::builder::Lock;
use ironbird_ir::model::{ExprId, ExprKind, Index, Role, Signal, SignalId, Type};
use ironbird_ir::op::Binary;
use ironbird_ir::protection::{Algorithm, Checksum, remainder};

pub const ALGORITHMS: [(&str, Algorithm); 5] = [
    ("xor", Algorithm::Xor),
    ("sum", Algorithm::Sum),
    ("crc8_j1850", Algorithm::Crc { polynomial: 0x1D, mask: 0xFF }),
    ("crc8_j1850_zero", Algorithm::Crc { polynomial: 0x1D, mask: 0 }),
    ("crc8_autosar", Algorithm::Crc { polynomial: 0x2F, mask: 0xFF }),
];

impl Circuit<'_, '_> {
    /// What the checksum in the signal at `position` should be.
    pub fn checksum(&mut self, position: usize, checksum: &Checksum, words: &[SignalId]) -> ExprId {
        let own = self.message.signals[position].layout.end() - 1;
        let others = (0..self.message.length).filter(|&byte| byte != own);
        let mut bytes: Vec<_> = others.map(|byte| self.byte(words, byte)).collect();
        match checksum.algorithm {
            Algorithm::Xor | Algorithm::Sum => {
                let op = if matches!(checksum.algorithm, Algorithm::Xor) { Binary::Xor } else { Binary::Add };
                bytes.extend(checksum.data_id.iter().map(|&byte| self.int(byte.into())));
                let total = self.joined(op, &bytes);
                self.field(total, 0, 8, 0)
            }
            Algorithm::Crc { polynomial, mask } => {
                let start = checksum.of(std::iter::empty()) ^ mask;
                let (first, start) = (self.table(polynomial), self.int(start.into()));
                let crc = bytes.into_iter().fold(start, |crc, byte| {
                    let index = Index { position: self.op(crc, Binary::Xor, byte), len: 256 };
                    self.builder.node(ExprKind::Element { first, index, prev: false }, Type::Int, self.span)
                });
                self.with(crc, Binary::Xor, mask.into())
            }
        }
    }

    fn table(&mut self, polynomial: u8) -> SignalId {
        if let Some(&first) = self.tables.get(&polynomial) {
            return first;
        }
        let (first, span, instance) = (self.builder.model.signals.next_id(), self.span, self.builder.site.instance);
        for byte in 0..=u8::MAX {
            let value = remainder(polynomial, byte);
            let name = self.builder.qualified(instance, &format!("crc_{polynomial:02X}[{byte}]"));
            let (role, ty, initial) = (Role::Param, Type::Int, Some(self.int(value.into())));
            let entry =
                self.builder.add_signal(Signal { name, instance, role, ty, unit: None, range: None, initial, span });
            let facts = &mut self.builder.facts[entry.index()];
            (facts.constant, facts.default, facts.lock) = (true, Some(value.into()), Some(Lock::Always(span, "a CRC")));
        }
        self.tables.insert(polynomial, first);
        first
    }
}
