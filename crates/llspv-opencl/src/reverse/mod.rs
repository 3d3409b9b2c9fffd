//! Turns each operation that only SPIR-V has into calls: of an OpenCL C builtin if the environment has one
//! that fits, and otherwise of the instruction's `__spirv_*` function.

mod expand;
mod plain_calls;

use std::sync::Arc;

use llspv_grammar::Opcode;
use llspv_ir::analysis::Holders;
use llspv_ir::{
    Attrs, Body, Builder, CastOp, ConstKind, Edit, Error, FunctionFlags, Inst, Kinds, Module, Op, Result,
    TiVec, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::plain_calls::PlainCalls;
use crate::builtins::spell_vector_cast;
use crate::builtins::table::Builtin;
use crate::calls::{Declarations, Fate, Library, Operation};
use crate::options::{BuiltinFormat, Environment, SpellOptions};
use crate::values::TypesExt;
use crate::{friendly, small_floats};

struct Speller<'a> {
    options: &'a SpellOptions,
    library: Library,
    builtins: FxHashMap<Op, SmallVec<[&'static Builtin; 2]>>,
    plain_calls: PlainCalls,
    fates: TiVec<Inst, Fate>,
    has_handles: bool,
}

pub(crate) fn operations(module: &mut Module, options: &SpellOptions) -> Result<()> {
    let constants = spirv_only_constants(module, options.environment)?;
    let declarations = Arc::new(Declarations::new(module));
    let has_handles = module.types.ids().any(Type::is_handle);
    let new_speller = || {
        let library = Library::new(options.clone(), Arc::clone(&declarations));
        let (builtins, plain_calls, fates) = Default::default();
        Speller { options, has_handles, library, builtins, plain_calls, fates }
    };
    let spell = |speller: &mut Speller, module: &Module, id, body: &mut Body| {
        constants.compute_in(module, body);
        if speller.is_opencl() {
            expand::run(module, body)?;
        }
        speller.library.enter(id);
        speller.body(module, body)
    };
    if options.builtin_format == BuiltinFormat::Global {
        let mut speller = new_speller();
        module.for_each_body(|module, id, body| spell(&mut speller, module, id, body))?;
    } else {
        module.for_each_body_in_parallel(new_speller, spell)?;
    }
    if declarations.has_convergent_functions() {
        mark_convergent(module);
    }
    declarations.finish(module);
    Ok(())
}

fn is_handle_cast(op: Op, types: [Type; 2]) -> bool {
    matches!(op, Op::Cast(_)) && types.iter().any(|&ty| ty.is_handle())
}

/// The constants that only an instruction can make in LLVM.
fn spirv_only_constants(module: &Module, environment: Environment) -> Result<Holders> {
    let found = Holders::new(module, |constant| {
        let whole = module.constant(constant);
        let (ConstKind::Expr(expr), Some(&first)) = (&whole.kind, module.constant_parts(constant).first())
        else {
            return false;
        };
        match expr.op {
            // These two stay constants, once handles are pointers or integers.
            Op::Spirv(Opcode::ConstantPipeStorage) => false,
            Op::Spirv(opcode) => opcode != Opcode::ConstantSampler || environment != Environment::Spir20,
            op => is_handle_cast(op, [whole.ty, module.constant(first).ty]),
        }
    });
    if let Some((id, global)) = found.variables(module).next() {
        let name = module.global_name(id);
        let message = format_args!("LLVM has no constant for the handle that `@{name}` starts with");
        return Err(Error::unsupported(message).at(global.pos));
    }
    Ok(found)
}

impl Speller<'_> {
    fn body(&mut self, module: &Module, body: &mut Body) -> Result<()> {
        let kinds = Kinds::SPIRV | Kinds::OPENCL | Kinds::BUILT_IN | Kinds::CAST;
        let has_variables = body.may_have_kind(Kinds::BUILT_IN | Kinds::SPIRV);
        let is_wanted = |body: &Body, inst: Inst| match body[inst].op {
            Op::ExtractElement => has_variables,
            Op::Cast(CastOp::Bitcast) => {
                body[inst].ty.is_handle() || body.type_of(module, body.operands(inst)[0]).is_handle()
            }
            op => op.is(kinds),
        };
        if !body.may_have_kind(kinds) {
            return Ok(());
        }
        // A call can absorb the instruction that made its operand, as `get_global_id(0)` does the load of all three
        // ids. Such instructions are left until their users are spelled.
        self.fates.clear();
        self.fates.resize(body.inst_count(), Fate::Ordinary);
        let mut waiting = Vec::new();
        body.rewrite_where(module, kinds | Kinds::LANES, is_wanted, |b, inst| match b.body[inst].op {
            Op::BuiltIn(_) | Op::Spirv(Opcode::SampledImage) if self.may_be_folded(module, b.body, inst) => {
                // OpenCL C cannot write a sampled image alone, so one without users is deleted.
                let is_variable = matches!(b.body[inst].op, Op::BuiltIn(_));
                self.fates[inst] = if is_variable { Fate::Waiting } else { Fate::Folded };
                waiting.push(inst);
                Ok(Edit::Keep)
            }
            Op::ExtractElement if !waiting.is_empty() => self.instruction(b, inst),
            _ if self.needs_spelling(module, b.body, inst) => self.instruction(b, inst),
            _ => Ok(Edit::Keep),
        })?;
        if waiting.is_empty() {
            return Ok(());
        }
        self.fates.resize(body.inst_count(), Fate::Ordinary);
        let fates = &mut self.fates;
        body.for_each(|_, user| {
            for used in body.operands_of(user).iter().filter_map(|operand| operand.as_inst()) {
                if fates[used] == Fate::Folded {
                    fates[used] = Fate::Waiting;
                }
            }
        });
        body.blocks.iter_mut().for_each(|block| block.retain(|&inst| fates[inst] != Fate::Folded));
        if waiting.iter().all(|&inst| self.fates[inst] == Fate::Folded) {
            return Ok(());
        }
        body.rewrite(module, |b, inst| {
            if self.fates[inst] == Fate::Waiting { self.instruction(b, inst) } else { Ok(Edit::Keep) }
        })
    }

    fn is_opencl(&self) -> bool {
        self.options.environment != Environment::SpirvFriendly
    }

    fn may_be_folded(&self, module: &Module, body: &Body, inst: Inst) -> bool {
        match body[inst].op {
            Op::BuiltIn(_) => {
                module.types.lanes(body[inst].ty) == Some(3)
                    && (self.is_opencl() || self.options.builtin_format == BuiltinFormat::Function)
            }
            Op::Spirv(Opcode::SampledImage) => self.is_opencl(),
            _ => false,
        }
    }

    #[inline(always)]
    fn needs_spelling(&self, module: &Module, body: &Body, inst: Inst) -> bool {
        let (op, ty) = (body[inst].op, body[inst].ty);
        match op {
            Op::Spirv(_) | Op::OpenCl(_) | Op::BuiltIn(_) => true,
            Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast | CastOp::IntToPtr | CastOp::PtrToInt) => {
                self.has_handles && is_handle_cast(op, [ty, body.type_of(module, body.operands(inst)[0])])
            }
            Op::Cast(_) => self.is_opencl() && ty.is_vector() && module.types.is_opencl_number(ty),
            _ => false,
        }
    }

    fn instruction(&mut self, b: &mut Builder, inst: Inst) -> Result<Edit> {
        let first_new = b.body.inst_count();
        self.spell(b, inst).map(|edit| b.in_place(inst, edit, first_new))
    }

    #[inline]
    fn spell(&mut self, b: &mut Builder, inst: Inst) -> Result<Edit> {
        let (module, ty, mut op) = (b.module, b.body[inst].ty, b.body[inst].op);
        let variable = (op == Op::ExtractElement).then(|| b.body.operands(inst)[0].as_inst()).flatten();
        let variable =
            variable.filter(|&whole| self.fates.get(whole).is_some_and(|&fate| fate != Fate::Ordinary));
        if variable.is_none() && !self.needs_spelling(module, b.body, inst) {
            return Ok(Edit::Keep);
        }
        let mut operands = b.operands(inst);
        if let Some(variable) = variable {
            self.fates[variable] = Fate::Folded;
            op = b.body[variable].op;
            operands.remove(0);
        }
        let is_opencl = self.is_opencl();
        let operation = &mut Operation {
            b,
            inst,
            op,
            ty,
            operands: &operands,
            library: &mut self.library,
            fates: &mut self.fates,
        };
        let value = match op {
            Op::Cast(_) if is_handle_cast(op, [ty, operation.b.type_of(operands[0])]) => {
                operation.b.reinterpret_handle(operands[0], ty)
            }
            Op::Cast(cast) => return Ok(spell_vector_cast(operation, cast).map_or(Edit::Keep, Edit::Replace)),
            _ if let Some(value) = small_floats::spell(operation)? => value,
            _ => {
                let by_name = |operation: &mut Operation| {
                    let builtins =
                        self.builtins.entry(op).or_insert_with(|| Builtin::with_operation(op).collect());
                    let has_name = is_opencl || op == Op::Spirv(Opcode::ConstantSampler);
                    let named =
                        builtins.iter().filter(|_| has_name).find_map(|builtin| builtin.spell(operation));
                    let fits = |value: &Value| {
                        ty == Type::VOID || module.types.agree(operation.b.type_of(*value), ty)
                    };
                    match named {
                        Some(value) => Some(value).filter(fits),
                        None => friendly::spell(operation),
                    }
                };
                self.plain_calls.spell(operation, by_name).ok_or_else(|| wrong_types(op))?
            }
        };
        Ok(Edit::replace_or_remove(ty, value))
    }
}

fn wrong_types(op: Op) -> Error {
    let name = match op {
        Op::Spirv(opcode) => opcode.name(),
        Op::OpenCl(instruction) => instruction.name(),
        _ => "a load of a built-in variable",
    };
    Error::invalid(format_args!("{name} has an operand or a result of the wrong type"))
}

/// An optimiser must not make a barrier depend on more conditions, nor a call that may lead to one.
fn mark_convergent(module: &mut Module) {
    let mut marked: FxHashMap<Attrs, Attrs> = FxHashMap::default();
    for id in module.functions.ids() {
        let old = module.functions[id].attributes;
        if !module.functions[id].is_declaration() {
            let mark =
                || module.edit_attributes(old, |attributes| attributes.function |= FunctionFlags::CONVERGENT);
            let new = *marked.entry(old).or_insert_with(mark);
            module.functions[id].attributes = new;
        }
    }
}
