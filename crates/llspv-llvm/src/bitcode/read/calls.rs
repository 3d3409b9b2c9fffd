//! Calls, and the debug instructions, which were calls until LLVM 19.

use llspv_ir::{Flags, Md, Metadata, Op, Pos, Result, Signature, Type};

use super::body::BodyReader;
use super::metadata::Item;
use super::record::{Fields, lookup};
use super::stream::damaged;
use crate::bitcode::codes::{bit, fast_math_flags, inst};
use crate::intrinsics::{DebugIntrinsic, make_debug_operands};
use crate::results::{self, calling_convention};

/// The first fields of a call or an `invoke`, which each packs in its own way.
struct Head {
    list: u64,
    convention: u64,
    has_type: bool,
    flags: Flags,
}

impl BodyReader<'_> {
    #[inline(never)]
    pub(super) fn call(&mut self, mut fields: Fields) -> Result<()> {
        let fields = &mut fields;
        self.operands.clear();
        let (list, bits) = (fields.next()?, fields.next()?);
        let flags =
            if bits & bit::CALL_HAS_FLAGS == 0 { Flags::empty() } else { fast_math_flags(fields.next()?) };
        self.rest_of_call(
            fields,
            Head { list, convention: bits >> 1, has_type: bits & bit::CALL_HAS_TYPE != 0, flags },
        )
    }

    pub(super) fn invoke(&mut self, fields: &mut Fields) -> Result<()> {
        let (list, bits, normal, _unwind) = (fields.next()?, fields.next()?, fields.next()?, fields.next()?);
        let has_type = bits & bit::INVOKE_HAS_TYPE != 0;
        self.rest_of_call(fields, Head { list, convention: bits, has_type, flags: Flags::empty() })?;
        self.add(Op::Jump, Type::VOID, Flags::empty(), &[self.block(normal)?]);
        self.block_ends.push(self.body.inst_count());
        Ok(())
    }

    #[inline(always)]
    fn rest_of_call(
        &mut self,
        fields: &mut Fields,
        Head { list, convention, has_type, flags }: Head,
    ) -> Result<()> {
        let module = self.module;
        let stated = if has_type { Some(self.tables.ty(fields.next()?)?) } else { None };
        let callee = self.typed_operand(fields)?;
        let ty = stated.map_or_else(|| results::pointee(module, callee), Ok)?;
        let signature =
            module.types.as_signature(ty).ok_or_else(|| damaged("a call has no function type"))?;
        if signature.params.first() == Some(&Type::METADATA)
            && let Some(function) = self.operands[0].as_const().and_then(|callee| module.as_function(callee))
            && let Some(intrinsic) = self.recogniser.debug_intrinsic(function)
        {
            return self.debug_call(intrinsic, signature, *fields);
        }

        for &param in &signature.params {
            match param {
                Type::METADATA => self.metadata_argument(fields.next()?)?,
                Type::LABEL => self.block_operand(fields)?,
                _ => self.operand(fields)?,
            }
        }
        let mut types = &signature.params[..];
        if !fields.is_empty() {
            self.argument_types.clear();
            self.argument_types.extend(types);
            while !fields.is_empty() {
                self.typed_operand(fields).map(|ty| self.argument_types.push(ty))?;
            }
            types = &self.argument_types;
        }
        let attributes = self.tables.attributes.resolve(module, list, types, &mut self.attributes)?;
        let convention = calling_convention(convention & 0x3ff);
        self.add_collected(Op::Call { convention, attributes }, signature.result, flags);
        Ok(())
    }

    /// Reads a `metadata` argument of a call. One that wraps a local value means nothing to SPIR-V.
    fn metadata_argument(&mut self, operand: u64) -> Result<()> {
        let node = match lookup(&self.nodes.items, self.absolute(operand), "metadata node")? {
            Item::Node(node) => node,
            Item::Local(_) | Item::Arguments(..) => self.module.new_md_tuple([]),
        };
        self.operands.push(self.module.metadata_constant(node).into());
        Ok(())
    }

    fn debug_call(&mut self, intrinsic: DebugIntrinsic, signature: &Signature, fields: Fields) -> Result<()> {
        let DebugIntrinsic::Describes(op) = intrinsic else {
            self.ordinals.push(None);
            return Ok(());
        };
        // This leaves out the offset that `llvm.dbg.value` once had.
        let arguments = signature.params.iter().zip(fields.0).filter(|(ty, _)| **ty == Type::METADATA);
        let mut numbers = arguments.map(|(_, &operand)| self.absolute(operand));
        let (Some(values), Some(variable), expression) = (numbers.next(), numbers.next(), numbers.next())
        else {
            return Err(damaged("a debug instruction has no variable"));
        };
        self.operands.clear();
        self.described_values(values)?;
        let expression = expression.map(|number| self.nodes.get(number)).transpose()?;
        make_debug_operands(self.module, &mut self.operands, self.nodes.get(variable)?, expression);
        self.add_collected(op, Type::VOID, Flags::empty());
        Ok(())
    }

    /// Reads a debug record. In bitcode it follows the instruction that it precedes in the program.
    pub(super) fn debug_record(&mut self, fields: &mut Fields, code: u64) -> Result<()> {
        let mut node = || -> Result<Md> { self.nodes.get(fields.next()?) };
        let (location, variable, expression) = (node()?, node()?, node()?);
        match code {
            inst::DEBUG_SIMPLE_VALUE => self.operand(fields)?,
            _ => self.described_values(fields.next()?)?,
        }
        make_debug_operands(self.module, &mut self.operands, variable, Some(expression));
        let count = self.body.inst_count();
        if count == self.body.params().len() {
            return Err(damaged("a debug record has no instruction"));
        }
        let op = if code == inst::DEBUG_DECLARE { Op::DebugDeclare } else { Op::DebugValue };
        let place = (Pos::new(self.ordinals.len().saturating_sub(1)), Some(location));
        self.debug_records.push(self.body.add_placed(op, Type::VOID, Flags::empty(), place, &self.operands));
        // The record of a terminator is in its block.
        self.block_ends.last_mut().filter(|end| **end == count).into_iter().for_each(|end| *end += 1);
        Ok(())
    }

    /// Collects the values that a metadata number stands for.
    fn described_values(&mut self, number: u64) -> Result<()> {
        match lookup(&self.nodes.items, number, "metadata node")? {
            Item::Arguments(start, end) => {
                (start..end).try_for_each(|index| self.described_value(self.nodes.arguments[index as usize]))
            }
            _ => self.described_value(number),
        }
    }

    fn described_value(&mut self, number: u64) -> Result<()> {
        let value = match lookup(&self.nodes.items, number, "metadata node")? {
            Item::Local(value) => self.numbered(value)?,
            Item::Node(node) if let Metadata::Constant(constant) = self.module.metadata[node] => {
                constant.into()
            }
            _ => return Ok(()),
        };
        self.operands.push(value);
        Ok(())
    }
}
