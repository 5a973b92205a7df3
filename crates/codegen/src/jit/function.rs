//! The frame of a compiled function: its loop, its memory and its way out on a trap.

use super::partition::{self, Unit};
use super::reals::Reals;
use cranelift_codegen::ir::{
    AbiParam, Block, BlockArg, Function, InstBuilder, MemFlagsData, Signature, Type, UserFuncName, Value, types,
};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use ironbird_ir::step::{Slot, Step, Trap};
use ironbird_ir::{Kind, Word};
use rustc_hash::{FxHashMap, FxHashSet};

/// A system with no more real constants than this runs faster with them in its code.
const FEW_REALS: usize = 16;

/// Every store goes to memory at once, so a trap or a call finds it up to date. Only loads are saved.
pub(super) struct Translator<'a> {
    pub step: &'a Step,
    pub builder: FunctionBuilder<'a>,
    pub memory: Value,
    pub host: Value,
    /// The table, and its address.
    reals: (&'a Reals, Value),
    convention: CallConv,
    /// Returns its argument.
    exit: Block,
    /// Blocks that leave with a trap, filled last.
    traps: Vec<(Block, Trap)>,
    carried: FxHashMap<Slot, Variable>,
    /// Values stored since control last merged.
    pub fresh: FxHashMap<Slot, Value>,
    /// The slots that a switch has read so far.
    pub switched: FxHashSet<Slot>,
    /// Whether the code being translated seldom runs.
    pub cold: bool,
    /// Whether it is a piece of a large tick, which Cranelift does not optimise.
    pub is_piece: bool,
}

pub(super) fn machine_type(kind: Kind) -> Type {
    match kind {
        Kind::Bool => types::I8,
        Kind::Int => types::I64,
        Kind::Real => types::F64,
    }
}

fn signature(convention: CallConv, params: impl IntoIterator<Item = Type>, result: Type) -> Signature {
    let params = params.into_iter().map(AbiParam::new).collect();
    Signature { params, returns: vec![AbiParam::new(result)], call_conv: convention }
}

pub(super) fn entry_signature(isa: &dyn TargetIsa) -> Signature {
    signature(isa.default_call_conv(), [types::I64; 4], types::I32)
}

pub(super) fn translate(step: &Step, reals: &Reals, unit: &Unit, isa: &dyn TargetIsa) -> Function {
    let convention = isa.default_call_conv();
    let mut function = Function::with_name_signature(UserFuncName::default(), entry_signature(isa));
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);
    let (entry, exit) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.append_block_params_for_function_returns(exit);
    builder.switch_to_block(entry);
    let &[memory, host, ticks, table] = builder.block_params(entry) else { unreachable!("the signature has four") };
    let reals = (reals, table);
    let (traps, carried, fresh, switched, cold) = Default::default();
    let is_piece = matches!(unit, Unit::Piece(_));
    let mut translator = Translator {
        step,
        builder,
        memory,
        host,
        reals,
        convention,
        exit,
        traps,
        carried,
        fresh,
        switched,
        cold,
        is_piece,
    };
    match unit {
        Unit::Loop => translator.tick_loop(ticks),
        Unit::Piece(statements) => translator.statements(statements),
    }
    translator.finish().finalize(isa.frontend_config());
    function
}

impl<'a> Translator<'a> {
    fn tick_loop(&mut self, ticks: Value) {
        let step = self.step;
        for (slot, kind) in partition::carried(step) {
            let (value, variable) = (self.load(slot, kind), self.builder.declare_var(machine_type(kind)));
            self.builder.def_var(variable, value);
            self.carried.insert(slot, variable);
        }
        let [head, again, done] = [(); 3].map(|()| self.builder.create_block());
        let left = self.builder.append_block_param(head, types::I64);
        self.builder.ins().jump(head, &[ticks.into()]);
        self.builder.switch_to_block(head);
        self.statements(&step.tick().collect::<Vec<_>>());
        let stop = self.load(step.layout.stop, Kind::Bool);
        self.builder.ins().brif(stop, done, &[], again, &[]);
        self.builder.switch_to_block(again);
        let left = self.builder.ins().iadd_imm_s(left, -1);
        self.builder.ins().brif(left, head, &[left.into()], done, &[]);
        self.builder.switch_to_block(done);
    }

    fn finish(mut self) -> FunctionBuilder<'a> {
        self.leave(0);
        for (block, trap) in std::mem::take(&mut self.traps) {
            self.builder.switch_to_block(block);
            self.leave(trap.status());
        }
        self.builder.switch_to_block(self.exit);
        let status = self.builder.block_params(self.exit)[0];
        self.builder.ins().return_(&[status]);
        self.builder.seal_all_blocks();
        self.builder
    }

    fn leave(&mut self, status: u32) {
        let status = self.builder.ins().iconst(types::I32, i64::from(status));
        self.builder.ins().jump(self.exit, &[BlockArg::from(status)]);
    }

    pub fn new_block(&mut self) -> Block {
        let block = self.builder.create_block();
        if self.cold {
            self.builder.set_cold_block(block);
        }
        block
    }

    pub fn trap_block(&mut self, trap: Trap) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        self.traps.push((block, trap));
        block
    }

    pub fn trap_if(&mut self, condition: Value, trap: Trap) {
        let (trapped, next) = (self.trap_block(trap), self.new_block());
        self.builder.ins().brif(condition, trapped, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn call(&mut self, address: *const (), arguments: &[Value], result: Type) -> Value {
        let params = arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument));
        let signature = signature(self.convention, params, result);
        let signature = self.builder.import_signature(signature);
        let address = self.builder.ins().iconst(types::I64, address as i64);
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }

    pub fn load(&mut self, slot: Slot, kind: Kind) -> Value {
        if let Some(&variable) = self.carried.get(&slot) {
            return self.builder.use_var(variable);
        }
        self.fresh.get(&slot).copied().unwrap_or_else(|| self.load_from(self.memory, slot, kind))
    }

    pub fn real(&mut self, word: Word) -> Value {
        let (reals, table) = self.reals;
        if reals.words.len() <= FEW_REALS {
            return self.builder.ins().f64const(f64::from_bits(word));
        }
        self.load_from(table, reals.positions[&word], Kind::Real)
    }

    /// A bool is the low byte of its word, which comes first on the processors that we run on.
    pub fn load_from(&mut self, base: Value, slot: Slot, kind: Kind) -> Value {
        const { assert!(cfg!(target_endian = "little")) };
        self.builder.ins().load(machine_type(kind), MemFlagsData::trusted(), base, offset(slot))
    }

    pub fn store(&mut self, slot: Slot, value: Value) {
        match self.carried.get(&slot) {
            Some(&variable) => self.builder.def_var(variable, value),
            None => self.fresh.extend([(slot, value)]),
        }
        self.store_to(self.memory, slot, value);
    }

    /// Sets a bool that is not carried, if `event` holds. In this form that is one instruction, and coverage has many.
    pub fn raise(&mut self, slot: Slot, event: Value) {
        let event = self.builder.ins().uextend(types::I32, event);
        let old = self.builder.ins().load(types::I32, MemFlagsData::trusted(), self.memory, offset(slot));
        let value = self.builder.ins().bor(old, event);
        self.store_to(self.memory, slot, value);
        self.fresh.remove(&slot);
    }

    /// The rest of a bool's word is always 0. A loop writes it too, since a read of the word would soon wait for a byte.
    pub fn store_to(&mut self, base: Value, slot: Slot, mut value: Value) {
        if self.builder.func.dfg.value_type(value) == types::I8 && !self.is_piece {
            value = self.builder.ins().uextend(types::I64, value);
        }
        self.builder.ins().store(MemFlagsData::trusted(), value, base, offset(slot));
    }

    /// The memory's address, moved on by `index` slots.
    pub fn indexed(&mut self, index: Value) -> Value {
        let bytes = self.builder.ins().ishl_imm_u(index, 3);
        self.builder.ins().iadd(self.memory, bytes)
    }
}

fn offset(slot: Slot) -> i32 {
    i32::try_from(slot * 8).expect("the front end limits a model's size")
}
