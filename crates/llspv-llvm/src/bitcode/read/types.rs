//! The table of types.

use llspv_ir::{AddressSpace, Module, Result, Symbol, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::record::{Fields, Record, lookup, missing};
use super::stream::{BlockInfo, RawBlock, damaged};
use super::unknown;
use crate::bitcode::codes::{FLOAT_TYPES, ty};
use crate::results::{int_type, not_for_kernels, vector_type};

struct Reader<'m> {
    module: &'m mut Module,
    types: Vec<Type>,
    /// Types that are used before their record, which only identified structs may be.
    awaited: FxHashMap<u64, Type>,
    /// The name of the next struct or target type.
    name: Symbol,
}

pub(super) fn read(module: &mut Module, block: RawBlock, info: &BlockInfo) -> Result<Vec<Type>> {
    let mut reader = Reader { module, types: Vec::new(), awaited: FxHashMap::default(), name: Symbol::EMPTY };
    block.for_each_record(info, &mut Record::default(), |code, record| {
        match code {
            ty::COUNT => {}
            ty::NAME => reader.name = reader.module.strings.intern(record.fields().text()),
            _ => reader.define(code, record.fields()).map(|made| reader.types.push(made))?,
        }
        reader.module.types.check_count()
    })?;
    reader.awaited.keys().min().map_or(Ok(reader.types), |&index| Err(missing("struct type", index)))
}

pub(super) fn address_space(number: u64) -> Result<AddressSpace> {
    u32::try_from(number).map(AddressSpace).map_err(|_| missing("address space", number))
}

impl Reader<'_> {
    fn get(&mut self, index: u64) -> Result<Type> {
        if index < self.types.len() as u64 {
            return lookup(&self.types, index, "type");
        }
        Ok(*self.awaited.entry(index).or_insert_with(|| self.module.types.identified_struct(Symbol::EMPTY)))
    }

    fn list(&mut self, fields: Fields) -> Result<Vec<Type>> {
        fields.0.iter().map(|&index| self.get(index)).collect()
    }

    fn define(&mut self, code: u64, mut fields: Fields) -> Result<Type> {
        Ok(match code {
            ty::VOID => Type::VOID,
            ty::LABEL => Type::LABEL,
            ty::METADATA => Type::METADATA,
            ty::TOKEN => self.module.types.intern(TypeKind::Token),
            ty::INTEGER | ty::BYTE => int_type(self.module, fields.next()?)?,
            ty::POINTER => {
                self.module.typed_pointers = true;
                let pointee = self.get(fields.next()?)?;
                self.module.types.pointer_to(pointee, address_space(fields.or_zero())?)
            }
            ty::OPAQUE_POINTER => self.module.types.pointer(address_space(fields.next()?)?),
            ty::ARRAY | ty::VECTOR => match (fields.next()?, self.get(fields.next()?)?) {
                (len, element) if code == ty::ARRAY => self.module.types.array(element, len),
                _ if fields.or_zero() != 0 => return Err(not_for_kernels("a scalable vector")),
                (len, element) => vector_type(self.module, element, len)?,
            },
            ty::FUNCTION | ty::OLD_FUNCTION => {
                let variadic = fields.next()? != 0;
                fields.take((code == ty::OLD_FUNCTION).into())?;
                let (result, params) = (self.get(fields.next()?)?, self.list(fields)?);
                self.module.types.function(result, &params, variadic)
            }
            ty::LITERAL_STRUCT => {
                let (packed, members) = (fields.next()? != 0, self.list(fields)?);
                self.module.types.literal_struct(&members, packed)
            }
            ty::NAMED_STRUCT | ty::OPAQUE_STRUCT => {
                let index = self.types.len() as u64;
                let (made, packed, members) = (self.get(index)?, fields.or_zero() != 0, self.list(fields)?);
                self.awaited.remove(&index);
                self.module.types.rename_struct(made, std::mem::replace(&mut self.name, Symbol::EMPTY));
                if code == ty::NAMED_STRUCT {
                    self.module.types.define_struct(made, &members, packed);
                }
                made
            }
            ty::TARGET => {
                let count = fields.next()?;
                let types = self.list(fields.take(count)?)?;
                let ints: Option<Vec<u32>> = fields.0.iter().map(|&int| int.try_into().ok()).collect();
                let ints = ints.ok_or_else(|| damaged("a target type's parameter needs over 32 bits"))?;
                self.module.types.target(std::mem::replace(&mut self.name, Symbol::EMPTY), &types, &ints)
            }
            ty::X86_MMX | ty::X86_AMX => return Err(not_for_kernels("an x86 register type")),
            _ => match FLOAT_TYPES.iter().find(|entry| entry.0 == code) {
                Some(&(_, kind)) => self.module.types.intern(TypeKind::Float(kind)),
                None => return Err(unknown("kind of type", code)),
            },
        })
    }
}
