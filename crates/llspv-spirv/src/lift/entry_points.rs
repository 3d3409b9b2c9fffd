//! Makes kernels of entry points, and gives them their execution modes.
//!
//! SPIR-V forbids calling an entry point, so producers wrap a kernel in a second function of the same name. The two
//! become one kernel again.

use llspv_grammar::{Decoration, ExecutionMode, ExecutionModel, Instruction, Opcode, OperandKind};
use llspv_ir::{CallingConvention, Flags, FuncId, Mode, Pos, Result, Symbol, wrappers};
use rustc_hash::FxHashMap;

use super::environment::shader_error;
use super::functions::is_filler;
use super::ids::Def;
use super::scan::Outline;
use super::{Lifter, exactly, fast_math, leading, string};

pub struct EntryPoint {
    function: u32,
    name: Symbol,
    pos: Pos,
}

impl<'w> Lifter<'w> {
    /// Decides what each entry point's function is called, before any is declared.
    pub(super) fn plan_kernels(&mut self, outline: &Outline<'w>) -> Result<Vec<EntryPoint>> {
        let mut entry_points = Vec::new();
        let mut wrappers = FxHashMap::default();
        for instruction in &outline.entry_points {
            let pos = Pos::new(instruction.offset);
            let entry = self.entry_point(instruction).map_err(|error| error.at(pos))?;
            let callee = *wrappers.entry(entry.function).or_insert_with(|| self.only_callee(entry.function));
            let symbols = &self.tables.symbols;
            let is_new = |id| !symbols.kernel_names.contains_key(&id) && !symbols.wrapped.contains_key(&id);
            let mut kernel = entry.function;
            if let Some(callee) =
                callee.filter(|&callee| is_new(callee) && is_new(kernel) && callee != kernel)
                && self.name_and_linkage(callee).map_err(|error| error.at(pos))?.0 == entry.name
            {
                self.tables.symbols.wrapped.insert(kernel, callee);
                self.pass_on_volatile(kernel, callee);
                kernel = callee;
            }
            self.tables.symbols.kernel_names.entry(kernel).or_insert(entry.name);
            entry_points.push(entry);
        }
        Ok(entry_points)
    }

    /// Copies `Volatile` from the parameters of a wrapper, which is dropped, to those of the function that replaces
    /// it.
    fn pass_on_volatile(&mut self, wrapper: u32, callee: u32) {
        let [outer, inner] = [wrapper, callee].map(|id| {
            let after_first = self.function_at(id).into_iter().flatten().skip(1);
            after_first.take_while(|it| it.opcode == Opcode::FunctionParameter).map(|it| it.result)
        });
        for (outer, inner) in outer.zip(inner) {
            if let [Some(volatile), None] =
                [outer, inner].map(|id| self.source.decoration(id, Decoration::Volatile))
            {
                self.source.link(inner, volatile);
            }
        }
    }

    fn entry_point(&self, instruction: &Instruction) -> Result<EntryPoint> {
        let ([model, function], rest) = leading(instruction)?;
        match ExecutionModel::from_word(model) {
            Some(ExecutionModel::Kernel) => {}
            Some(model) => return Err(shader_error(format_args!("it has a {model} entry point"))),
            None => return Err(self.source.environment.unknown(OperandKind::ExecutionModel, model)),
        }
        Ok(EntryPoint { function, name: string(&self.module, rest)?.0, pos: Pos::new(instruction.offset) })
    }

    /// The instructions of a function from its `OpFunction` on, without those that compute nothing.
    fn function_at(&self, id: u32) -> Option<impl Iterator<Item = Instruction<'w>> + use<'w>> {
        let Def::Pending(offset) = self.source.ids.get(id) else { return None };
        let is_function = self.source.instruction_at(offset as usize).opcode == Opcode::Function;
        is_function.then(|| self.source.instructions_at(offset as usize).filter(|it| !is_filler(it.opcode)))
    }

    /// The function, defined here and of the same type, to which a function does nothing but pass its parameters.
    fn only_callee(&self, id: u32) -> Option<u32> {
        let is_debug = |it: &Instruction| {
            let Some(Def::Pending(import)) = it.operands.first().map(|&set| self.source.ids.get(set)) else {
                return false;
            };
            let name = || llspv_grammar::split_string(self.source.instruction_at(import as usize).operands);
            it.opcode == Opcode::ExtInst && name().is_some_and(|(name, _)| *name != *b"OpenCL.std")
        };
        let mut wrapper = self.function_at(id)?.filter(|it| !is_debug(it));
        let ty = wrapper.next()?.operands.get(1)?;
        let parameters: Vec<_> = wrapper
            .by_ref()
            .take_while(|it| it.opcode == Opcode::FunctionParameter)
            .map(|it| it.result)
            .collect();
        // With untyped pointers, a parameter that is passed by value is cast to one and back.
        let mut originals = FxHashMap::default();
        let original = |originals: &FxHashMap<u32, u32>, id: &u32| *originals.get(id).unwrap_or(id);
        let mut call = wrapper.next()?;
        while call.opcode == Opcode::Bitcast {
            originals.insert(call.result, original(&originals, call.operands.first()?));
            call = wrapper.next()?;
        }
        let last = [wrapper.next()?.opcode, wrapper.next()?.opcode];
        let (&callee, arguments) = call.operands.split_first()?;
        let mut inner = self.function_at(callee)?;
        let forwards = call.opcode == Opcode::FunctionCall
            && arguments.iter().map(|id| original(&originals, id)).eq(parameters.iter().copied())
            && last == [Opcode::Return, Opcode::FunctionEnd];
        let has_same_type = inner.next()?.operands.get(1) == Some(ty);
        (forwards && has_same_type && inner.nth(parameters.len())?.opcode == Opcode::Label).then_some(callee)
    }

    pub(super) fn function_id(&mut self, id: u32) -> Result<FuncId> {
        let address = self.constant_at(id)?;
        self.module.as_function(address).ok_or_else(|| Def::Const(address).misused(id, "a function"))
    }

    pub(super) fn finish_kernels(
        &mut self,
        entry_points: &[EntryPoint],
        modes: &[Instruction],
    ) -> Result<()> {
        for instruction in modes {
            self.execution_mode(instruction).map_err(|error| error.at(Pos::new(instruction.offset)))?;
        }
        let has_strict_instructions = self.source.decorations.has(Decoration::NoContraction);
        for entry in entry_points {
            let id = self.function_id(entry.function).map_err(|error| error.at(entry.pos))?;
            // Without `ContractionOff`, consumers may fuse what has no `contract` flag.
            let strict = Mode::new(ExecutionMode::ContractionOff, &[]);
            let forbids_by_default = self.source.fast_math.of_kernels.get(&id).is_some_and(|defaults| {
                defaults.values().any(|flags| !flags.contains(Flags::ALLOW_CONTRACTION))
            });
            if (has_strict_instructions || forbids_by_default)
                && !self.module.functions[id].modes.contains(&strict)
            {
                self.module.functions[id].modes.push(strict);
            }
            self.module.functions[id].convention = CallingConvention::Kernel;
            if self.module.functions[id].name != entry.name {
                self.add_second_name(id, entry).map_err(|error| error.at(entry.pos))?;
            }
        }
        Ok(())
    }

    /// A function that is several entry points gets a kernel that calls it for each after the first.
    fn add_second_name(&mut self, first: FuncId, entry: &EntryPoint) -> Result<()> {
        let module = &self.module;
        let original = &module.functions[first];
        let id = module.add_function(entry.name, original.ty(), original.attributes);
        let body = wrappers::forwarding_body(module, first);
        let (modes, param_decorations) = (original.modes.clone(), original.param_decorations.clone());
        self.module.set_body(id, body);
        let kernel = &mut self.module.functions[id];
        (kernel.convention, kernel.pos) = (CallingConvention::Kernel, entry.pos);
        (kernel.modes, kernel.param_decorations) = (modes, param_decorations);
        let address = kernel.address();
        self.claim_name(entry.name, address)
    }

    /// A kernel that is called becomes two functions, named as clang names them.
    pub(super) fn split_called_kernels(&mut self) -> Result<()> {
        wrappers::separate_called_kernels(&mut self.module, ["__clang_ocl_kern_imp_", ""]).map(drop)
    }

    fn execution_mode(&mut self, instruction: &Instruction) -> Result<()> {
        let ([function, word], words) = leading(instruction)?;
        let function = self.function_id(function)?;
        let kind = ExecutionMode::from_word(word);
        let kind = kind.ok_or_else(|| self.source.environment.unknown(OperandKind::ExecutionMode, word))?;
        // These two only change how instructions are lifted, and are not kept as modes.
        match kind {
            ExecutionMode::ArithmeticPoisonKHR => return Ok(()),
            ExecutionMode::FPFastMathDefault => {
                let [_, _, ty, mode] = exactly(instruction)?;
                let (ty, flags) = (self.type_at(ty)?, fast_math::flags(self.integer_at(mode)? as u32));
                self.source.fast_math.of_kernels.entry(function).or_default().insert(ty, flags);
                return Ok(());
            }
            _ => {}
        }
        // A mode needs ids only for constants that are not specialised yet.
        let with_literals = match kind {
            ExecutionMode::LocalSizeId => Some(ExecutionMode::LocalSize),
            ExecutionMode::LocalSizeHintId => Some(ExecutionMode::LocalSizeHint),
            ExecutionMode::SubgroupsPerWorkgroupId => Some(ExecutionMode::SubgroupsPerWorkgroup),
            ExecutionMode::MaximumRegistersIdINTEL => Some(ExecutionMode::MaximumRegistersINTEL),
            _ => None,
        };
        let is_open = |&id: &u32| matches!(self.source.ids.get(id), Def::Const(it) if self.is_expression(it));
        let keeps_ids = self.is_for_spirv && words.iter().any(is_open);
        let mode = match with_literals {
            Some(kind) if !keeps_ids && words.len() == kind.entry().parameters().len() => {
                let mut literals = Vec::new();
                for &id in words {
                    let value = u32::try_from(self.integer_at(id)?);
                    literals.push(value.map_err(|_| Def::Inert.misused(id, "a 32-bit integer"))?);
                }
                Mode::new(kind, &literals)
            }
            _ => Mode {
                kind,
                operands: self.source.literals(&self.module, kind.entry().parameters(), words)?.into(),
            },
        };
        self.module.functions[function].modes.push(mode);
        Ok(())
    }
}
