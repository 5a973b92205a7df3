//! Compiles a step's tick with Cranelift.

#![allow(unsafe_code)]

mod flat;
mod function;
mod machine;
mod partition;
mod reals;
mod statement;
mod term;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleReloc};
use ironbird_ir::Word;
use ironbird_ir::step::{Engine, Parts, Slot, Step, Trap};
use partition::Unit;
use rayon::prelude::*;
use reals::Reals;
use std::sync::Mutex;

/// Returns a trap's status, or 0. Only a [`Unit::Loop`] reads `ticks`, which is at least 1.
type Entry = unsafe extern "C" fn(memory: *mut Word, host: *mut Host<'_>, ticks: u64, reals: *const Word) -> u32;

/// What compiled code hands back when it calls a foreign part.
struct Host<'a> {
    parts: &'a mut Parts,
    words: usize,
}

/// Steps a foreign part for compiled code, and returns whether that failed.
unsafe extern "C" fn step_part(memory: *mut Word, host: *mut Host<'_>, part: usize) -> bool {
    // SAFETY: compiled code passes on what `advance` gave it, and keeps no value of a slot across this call.
    let (host, memory) = unsafe { (&mut *host, std::slice::from_raw_parts_mut(memory, (*host).words)) };
    host.parts[part].step(memory).is_err()
}

pub struct Jit {
    entries: Vec<Entry>,
    /// Whether the one entry loops over ticks itself.
    loops: bool,
    words: usize,
    stop: Slot,
    reals: Vec<Word>,
    /// Owns the code. The lock only makes it shareable.
    module: Mutex<Option<JITModule>>,
}

impl Jit {
    /// Fails only on a processor that Cranelift does not support, or without executable memory.
    pub fn compile(step: &Step) -> Result<Jit, String> {
        let units = partition::partition(step);
        let loops = matches!(units[..], [Unit::Loop]);
        let (isa, reals) = (target(loops)?, Reals::of(step));
        let mut module = JITModule::new(JITBuilder::with_isa(isa.clone(), cranelift_module::default_libcall_names()));
        let signature = function::entry_signature(&*isa);
        let declare = |_| module.declare_anonymous_function(&signature).map_err(|error| error.to_string());
        let ids = units.iter().map(declare).collect::<Result<Vec<FuncId>, String>>()?;
        // A context is far larger than its code, so a thread uses one again and again.
        let compile = |context: &mut Context, (unit, &id): (&Unit, &FuncId)| {
            context.clear();
            context.func = function::translate(step, &reals, unit, &*isa);
            context.compile(&*isa, &mut ControlPlane::default()).map_err(|error| error.inner.to_string())?;
            Ok(Code::of(context, id))
        };
        let compiled: Result<Vec<Code>, String> = if loops {
            // A small system is not worth starting threads for.
            units.iter().zip(&ids).map(|unit| compile(&mut Context::new(), unit)).collect()
        } else {
            let threads = rayon::ThreadPoolBuilder::new().stack_size(ironbird_ir::STACK_SIZE).build();
            let all = || units.par_iter().zip(&ids).map_init(Context::new, compile).collect();
            threads.map_err(|error| error.to_string())?.install(all)
        };
        for (&id, code) in ids.iter().zip(compiled?) {
            module.define_function_bytes(id, 64, &code.bytes, &code.relocations).map_err(|error| error.to_string())?;
        }
        module.finalize_definitions().map_err(|error| error.to_string())?;
        let entries = ids.into_iter().map(|id| {
            // SAFETY: `function::translate` gives every function this signature, in the platform's convention.
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) }
        });
        let entries = entries.collect();
        Ok(Jit {
            entries,
            loops,
            words: step.image.len(),
            stop: step.layout.stop,
            reals: reals.words,
            module: Mutex::new(Some(module)),
        })
    }
}

/// Optimising pays for a loop that keeps values in registers; for a large system it mostly delays the first tick.
fn target(optimise: bool) -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    let choices = [
        ("opt_level", if optimise { "speed" } else { "none" }),
        ("enable_verifier", if cfg!(test) { "true" } else { "false" }),
        ("unwind_info", "false"),
        ("use_colocated_libcalls", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    for (name, value) in choices {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())
}

struct Code {
    bytes: Vec<u8>,
    relocations: Vec<ModuleReloc>,
}

impl Code {
    fn of(context: &Context, id: FuncId) -> Self {
        let code = &context.compiled_code().expect("it was compiled").buffer;
        let relocations = code.relocs().iter().map(|reloc| ModuleReloc::from_mach_reloc(reloc, &context.func, id));
        Code { bytes: code.data().to_vec(), relocations: relocations.collect() }
    }
}

impl Engine for Jit {
    fn advance(&self, memory: &mut [Word], parts: &mut Parts, ticks: u64) -> Result<(), Trap> {
        assert_eq!(memory.len(), self.words, "the memory belongs to another step");
        let mut host = Host { parts, words: self.words };
        let rounds = if self.loops { ticks.min(1) } else { ticks };
        for _ in 0..rounds {
            for entry in &self.entries {
                // SAFETY: the code touches only its reals and the step's slots, which the memory has, and checks indices.
                Trap::from_status(unsafe { entry(memory.as_mut_ptr(), &mut host, ticks, self.reals.as_ptr()) })?;
            }
            if memory[self.stop] != 0 {
                break;
            }
        }
        Ok(())
    }
}

impl Drop for Jit {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the entries go with `self`, and nothing else points into the code.
            unsafe { module.free_memory() };
        }
    }
}
