//! Writes calls.

use llspv_grammar::{Capability, Extension, Opcode};
use llspv_ir::{Error, FuncId, Inst, Remedy, Result, Value};

use super::code::Traits;
use super::function::FunctionWriter;
use super::types::is_always_typed;
use super::word::{Word, Words};

impl FunctionWriter<'_> {
    pub fn call(&mut self, inst: Inst, callee: Value, arguments: &[Value]) -> Result<()> {
        let module = self.module;
        if let Some(callee) = self.body.callee(module, inst) {
            if arguments.len() != module.signature(callee).params.len() {
                let name = module.function_name(callee);
                return Err(Error::unsupported(format_args!(
                    "SPIR-V cannot pass variable arguments to `@{name}`"
                )));
            }
            if self.options.has_untyped_pointers() {
                self.call_with_typed_pointers(inst, callee, arguments);
            } else {
                self.begin_result(Opcode::FunctionCall, self.body[inst].ty, inst);
                self.code.push(Word::Function(callee));
                self.push_values(arguments);
            }
        } else {
            let is_asm = module.is_inline_asm(callee);
            if !is_asm && !self.options.profile.supports_capability(Capability::FunctionPointersINTEL) {
                let extension = Extension::IntelFunctionPointers;
                return Err(Error::unsupported(format_args!(
                    "an indirect call needs the extension {extension}"
                ))
                .with_remedy(Remedy::AllowExtension(extension)));
            }
            self.define(
                inst,
                if is_asm { Opcode::AsmCallINTEL } else { Opcode::FunctionPointerCallINTEL },
                self.body.operands(inst),
            );
            self.traits |= Traits::MAY_BE_WRONGLY_FUSED;
        }
        self.decorate_with_alias_scopes(inst);
        Ok(())
    }

    /// The casts of arguments come before the call.
    fn call_with_typed_pointers(&mut self, inst: Inst, callee: FuncId, arguments: &[Value]) {
        let mut words = Words::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let must_be_typed = is_always_typed(self.module, callee, index);
            words.push(if must_be_typed { self.typed_pointer(argument) } else { self.word(argument) });
        }
        self.define(inst, Opcode::FunctionCall, &[]);
        self.code.push(Word::Function(callee));
        words.iter().for_each(|&word| self.code.push(word));
    }

    /// An untyped pointer, cast to the pointee that the IR gives it.
    pub fn typed_pointer(&mut self, pointer: Value) -> Word {
        self.temporary(Opcode::Bitcast, Word::TypedPointer(self.type_of(pointer)), self.word(pointer))
    }
}
