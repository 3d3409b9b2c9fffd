//! Blocks of constants. One constant may be made of later ones, so those with parts wait for the block's end.

use std::ops::Range;

use llspv_ir::{
    BinaryOp, CastOp, Const, ConstKind, Error, Flags, FloatKind, FloatPredicate, InlineAsm, IntPredicate,
    Module, Op, Result, Type, TypeKind, limits,
};
use smallvec::SmallVec;

use super::record::{Fields, Record, lookup, missing};
use super::stream::{RawBlock, damaged};
use super::{Tables, Typed, unknown};
use crate::bitcode::codes::{BINARY_OPS, FIRST_INT_PREDICATE, binary_flags, constant, decode_signed};
use crate::memo::Memo;
use crate::results::{bitcast_op, not_for_kernels, pointee};

pub(super) fn lookup_constant(values: &[Typed], index: u64) -> Result<Const> {
    lookup(values, index, "value")?.value.as_const().ok_or_else(|| missing("constant", index))
}

#[inline]
pub(super) fn binary_op(number: u64, ty: Type) -> Result<BinaryOp> {
    let (int, float) = usize::try_from(number)
        .ok()
        .and_then(|index| BINARY_OPS.get(index))
        .copied()
        .ok_or_else(|| unknown("operation", number))?;
    Ok(float.filter(|_| ty.has_floats()).unwrap_or(int))
}

#[inline]
pub(super) fn cast_op(module: &Module, number: u64, from: Type, to: Type) -> Result<CastOp> {
    match usize::try_from(number).ok().and_then(|index| CastOp::ALL.get(index)) {
        Some(CastOp::Bitcast) => Ok(bitcast_op(module, from, to)),
        Some(&op) => Ok(op),
        // `ptrtoaddr`
        None if number == CastOp::ALL.len() as u64 => Ok(CastOp::PtrToInt),
        None => Err(unknown("cast", number)),
    }
}

#[inline]
pub(super) fn comparison(number: u64) -> Result<Op> {
    match number.checked_sub(FIRST_INT_PREDICATE) {
        Some(index) => lookup(IntPredicate::ALL, index, "predicate").map(Op::ICmp),
        None => lookup(FloatPredicate::ALL, number, "predicate").map(Op::FCmp),
    }
}

pub(super) fn wide_integer(module: &Module, ty: Type, words: Fields) -> Const {
    let words: SmallVec<[u64; 4]> = words.0.iter().map(|&word| decode_signed(word) as u64).collect();
    module.with_bits(ty, &words, false)
}

/// Its buffers serve one block after another.
#[derive(Default)]
pub(super) struct Reader {
    /// For each constant of the block that still waits, its code and its place in `numbers`.
    waiting: Vec<Option<(u64, Range<usize>)>>,
    numbers: Vec<u64>,
    pub memo: Memo,
}

impl Reader {
    /// Adds a block's constants to `values`.
    pub(super) fn read<'a>(
        &mut self,
        module: &Module,
        tables: &Tables,
        block: RawBlock<'a>,
        record: &mut Record<'a>,
        values: &mut Vec<Typed>,
    ) -> Result<()> {
        let first = values.len();
        let mut ty = Type::I32;
        self.waiting.clear();
        self.numbers.clear();
        block.for_each_record(&tables.info, record, |code, record| {
            if code == constant::SET_TYPE {
                return tables.ty(record.fields().next()?).map(|set| ty = set);
            }
            module.check_expansion()?;
            let made = simple(module, &mut self.memo, ty, code, record.fields())?;
            self.waiting.push(made.is_none().then(|| {
                let start = self.numbers.len();
                self.numbers.extend(record.fields().0);
                (code, start..self.numbers.len())
            }));
            values.push(Typed { value: made.unwrap_or(Const::new(0)).into(), ty });
            Ok(())
        })?;
        if self.waiting.iter().all(Option::is_none) {
            return Ok(());
        }
        let Self { waiting, numbers, .. } = self;
        let mut resolver = Resolver { module, tables, first, waiting, numbers, values, depth: 0 };
        (first..resolver.values.len()).try_for_each(|index| resolver.get(index as u64).map(drop))
    }
}

/// A constant that is made of no others.
#[inline]
fn simple(
    module: &Module,
    memo: &mut Memo,
    ty: Type,
    code: u64,
    mut fields: Fields,
) -> Result<Option<Const>> {
    let mistyped = || damaged(format_args!("a constant does not fit the type `{}`", module.show(ty)));
    let is_integer = || module.types.int_bits(ty).map(drop).ok_or_else(mistyped);
    Ok(Some(match code {
        constant::NULL => memo.number(module, ty, 0),
        constant::UNDEF => memo.undef(module, ty),
        constant::POISON => module.poison(ty),
        constant::INTEGER | constant::BYTE => {
            is_integer()?;
            memo.number(module, ty, decode_signed(fields.next()?) as u64)
        }
        constant::WIDE_INTEGER | constant::WIDE_BYTE => {
            is_integer().map(|()| wide_integer(module, ty, fields))?
        }
        constant::FLOAT => match (module.types.float_kind(ty).ok_or_else(mistyped)?, fields.0) {
            (FloatKind::X87, &[high, low]) => {
                module.with_bits(ty, &[high << 16 | low & 0xffff, high >> 48], false)
            }
            (kind, &[bits]) if kind.bits() <= 64 => memo.number(module, ty, bits),
            (_, words) => module.with_bits(ty, words, false),
        },
        constant::STRING | constant::C_STRING => {
            let mut bytes = fields.text();
            bytes.extend((code == constant::C_STRING).then_some(0));
            Some(module.bytes(&bytes))
                .filter(|&array| module.constant(array).ty == ty)
                .ok_or_else(mistyped)?
        }
        constant::DATA => {
            let is_number = |&ty: &Type| matches!(module.types[ty], TypeKind::Int(_) | TypeKind::Float(_));
            let element = module.types.member(ty, 0).filter(is_number).ok_or_else(mistyped)?;
            memo.list(module, ty, element, fields.0)
        }
        constant::ASSEMBLY | constant::ASSEMBLY_1 | constant::ASSEMBLY_2 | constant::ASSEMBLY_3 => {
            fields.take((code == constant::ASSEMBLY).into())?;
            let has_side_effects = fields.next()? & 1 == 1;
            let mut string =
                || fields.next().and_then(|len| Ok(module.strings.intern(fields.take(len)?.text())));
            let assembly = InlineAsm { text: string()?, constraints: string()?, has_side_effects };
            module.intern_constant(ty, ConstKind::InlineAsm(Box::new(assembly)))
        }
        constant::BLOCK_ADDRESS => return Err(not_for_kernels("`blockaddress`")),
        _ => return Ok(None),
    }))
}

struct Resolver<'r> {
    module: &'r Module,
    tables: &'r Tables<'r>,
    /// The number of the block's first constant.
    first: usize,
    waiting: &'r mut [Option<(u64, Range<usize>)>],
    numbers: &'r [u64],
    values: &'r mut [Typed],
    depth: usize,
}

impl Resolver<'_> {
    #[inline]
    fn get(&mut self, index: u64) -> Result<Const> {
        let ty = lookup(self.values, index, "value")?.ty;
        let place = (index as usize).checked_sub(self.first);
        if let Some((place, (code, range))) =
            place.and_then(|place| Some((place, self.waiting[place].clone()?)))
        {
            // The limit on depth also catches a constant that refers to itself.
            if self.depth == limits::NESTING {
                return Err(Error::limit("the depth of nesting in a constant", limits::NESTING));
            }
            self.depth += 1;
            self.values[index as usize].value =
                self.composite(ty, code, Fields(&self.numbers[range]))?.into();
            self.depth -= 1;
            self.waiting[place] = None;
        }
        lookup_constant(self.values, index)
    }

    fn composite(&mut self, ty: Type, code: u64, mut fields: Fields) -> Result<Const> {
        use constant::*;
        let (module, none) = (self.module, Flags::empty());
        let (op, flags, operands): (Op, Flags, &[u64]) = match (code, fields.0) {
            (AGGREGATE, elements) => {
                let elements: Result<Box<[Const]>> = elements.iter().map(|&index| self.get(index)).collect();
                return Ok(module.aggregate(ty, elements?));
            }
            (LOCAL_EQUIVALENT | NO_CFI, &[_, function]) => return self.get(function),
            (OLD_GEP | IN_BOUNDS_GEP | GEP_WITH_RANGE_INDEX | GEP_WITH_RANGE | GEP, _) => {
                return self.gep(ty, code, fields);
            }
            (BINARY, &[_, left, right, ..]) => {
                let op = binary_op(fields.take(3)?.next()?, ty)?;
                (Op::Binary(op), binary_flags(op, fields.or_zero()), &[left, right])
            }
            (UNARY, &[_, operand, ..]) => (Op::FNeg, none, &[operand]),
            (CAST, &[op, from, operand]) => {
                (Op::Cast(cast_op(module, op, self.tables.ty(from)?, ty)?), none, &[operand])
            }
            (COMPARE, &[_, left, right, predicate]) => (comparison(predicate)?, none, &[left, right]),
            (SELECT, operands) => (Op::Select, none, operands),
            (EXTRACT_ELEMENT, &[_, vector, .., index]) => (Op::ExtractElement, none, &[vector, index]),
            (INSERT_ELEMENT, &[vector, value, .., index]) => {
                (Op::InsertElement, none, &[vector, value, index])
            }
            (SHUFFLE, operands) | (RESIZING_SHUFFLE, [_, operands @ ..]) => {
                (Op::ShuffleVector, none, operands)
            }
            _ => return Err(unknown("kind of constant", code)),
        };
        let operands: SmallVec<[Const; 4]> =
            operands.iter().map(|&index| self.get(index)).collect::<Result<_>>()?;
        Ok(module.expr(op, flags, ty, &operands))
    }

    fn gep(&mut self, ty: Type, code: u64, mut fields: Fields) -> Result<Const> {
        let has_flags = !matches!(code, constant::OLD_GEP | constant::IN_BOUNDS_GEP);
        let stated =
            if has_flags || fields.len() % 2 == 1 { Some(self.tables.ty(fields.next()?)?) } else { None };
        let in_bounds = if has_flags { fields.next()? & 1 == 1 } else { code == constant::IN_BOUNDS_GEP };
        if code == constant::GEP_WITH_RANGE {
            fields.next().and_then(|bits| fields.skip_range(bits))?;
        }
        let base = self.tables.ty(Fields(fields.0).next()?)?;
        let source = stated.map_or_else(|| pointee(self.module, base), Ok)?;
        let operands: SmallVec<[Const; 4]> =
            fields.0.chunks_exact(2).map(|typed| self.get(typed[1])).collect::<Result<_>>()?;
        let flags = if in_bounds { Flags::IN_BOUNDS } else { Flags::empty() };
        Ok(self.module.expr(Op::Gep { source }, flags, ty, &operands))
    }
}
