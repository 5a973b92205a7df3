//! Compiles a step's tick with Cranelift.

#![allow(unsafe_code)]

mod flat;
mod function;
mod machine;
mod partition;
mod statement;
mod term;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, ir};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleReloc};
use ironbird_ir::Word;
use ironbird_ir::step::{Engine, Parts, Slot, Step, Trap};
use partition::Unit;
use rayon::prelude::*;
use std::sync::Mutex;

/// Returns a trap's status, or 0. Only a [`Unit::Loop`] reads `ticks`, which is at least 1.
type Entry = unsafe extern "C" fn(memory: *mut Word, host: *mut Host<'_>, ticks: u64) -> u32;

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
    /// Owns the code. The lock only makes it shareable.
    module: Mutex<Option<JITModule>>,
}

impl Jit {
    /// Fails only on a processor that Cranelift does not support, or without executable memory.
    pub fn compile(step: &Step) -> Result<Jit, String> {
        let units = partition::partition(step);
        let loops = matches!(units[..], [Unit::Loop]);
        let isa = target(loops)?;
        let compile = |unit: &Unit| {
            let mut context = Context::for_function(function::translate(step, unit, &*isa));
            context.compile(&*isa, &mut ControlPlane::default()).map_err(|error| error.inner.to_string())?;
            Ok(context)
        };
        let compiled: Result<Vec<Context>, String> = if loops {
            // A small system is not worth starting threads for.
            units.iter().map(compile).collect()
        } else {
            let threads = rayon::ThreadPoolBuilder::new().stack_size(ironbird_ir::STACK_SIZE).build();
            threads.map_err(|error| error.to_string())?.install(|| units.par_iter().map(compile).collect())
        };

        let mut module = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let ids: Result<Vec<FuncId>, String> = compiled?.iter().map(|context| define(&mut module, context)).collect();
        let ids = ids?;
        module.finalize_definitions().map_err(|error| error.to_string())?;
        let entries = ids.into_iter().map(|id| {
            // SAFETY: `function::translate` gives every function this signature, in the platform's convention.
            unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) }
        });
        let entries = entries.collect();
        Ok(Jit { entries, loops, words: step.image.len(), stop: step.layout.stop, module: Mutex::new(Some(module)) })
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

fn define(module: &mut JITModule, context: &Context) -> Result<FuncId, String> {
    let function: &ir::Function = &context.func;
    let id = module.declare_anonymous_function(&function.signature).map_err(|error| error.to_string())?;
    let code = &context.compiled_code().expect("it was compiled").buffer;
    let relocations: Vec<_> =
        code.relocs().iter().map(|reloc| ModuleReloc::from_mach_reloc(reloc, function, id)).collect();
    module.define_function_bytes(id, 64, code.data(), &relocations).map_err(|error| error.to_string())?;
    Ok(id)
}

impl Engine for Jit {
    fn advance(&self, memory: &mut [Word], parts: &mut Parts, ticks: u64) -> Result<(), Trap> {
        assert_eq!(memory.len(), self.words, "the memory belongs to another step");
        let mut host = Host { parts, words: self.words };
        let rounds = if self.loops { ticks.min(1) } else { ticks };
        for _ in 0..rounds {
            for entry in &self.entries {
                // SAFETY: the code touches only the step's slots, which the memory has, and checks every index.
                Trap::from_status(unsafe { entry(memory.as_mut_ptr(), &mut host, ticks) })?;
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
