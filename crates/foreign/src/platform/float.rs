//! The processor's floating-point mode: how it rounds, whether it flushes tiny numbers to zero, and what traps.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use std::arch::asm;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FloatMode(u32);

#[cfg(target_arch = "x86_64")]
impl FloatMode {
    pub const STRICT: Self = Self(0x1f80);

    pub fn present() -> Self {
        let mut word = 0_u32;
        // SAFETY: it writes the four bytes that it is given.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        // The lowest six bits only tell what has happened.
        Self(word & !0x3f)
    }

    pub fn adopt(self) {
        // SAFETY: the word came from this register, and any mode but the strict one lasts for a foreign call alone.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const self.0, options(nostack, readonly)) };
    }
}

#[cfg(target_arch = "aarch64")]
impl FloatMode {
    pub const STRICT: Self = Self(0);

    pub fn present() -> Self {
        let word: u64;
        // SAFETY: it only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        Self(word as u32)
    }

    pub fn adopt(self) {
        // SAFETY: the word came from this register, and any mode but the strict one lasts for a foreign call alone.
        unsafe { asm!("msr fpcr, {}", in(reg) u64::from(self.0), options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl FloatMode {
    pub const STRICT: Self = Self(0);

    pub fn present() -> Self {
        Self::STRICT
    }

    pub fn adopt(self) {}
}
