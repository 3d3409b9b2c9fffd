//! Constants, interned so that equal constants have one id.

use crate::tables::define_id;
use crate::{CastOp, Flags, FloatKind, FuncId, GlobalId, Md, Module, Op, Symbol, Type, TypeKind, Value};

define_id! {
    /// A constant. The address of a function or global is one too.
    Const
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Constant {
    pub ty: Type,
    pub kind: ConstKind,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum ConstKind {
    /// An integer of up to 64 bits, zero-extended.
    Int(u64),
    /// The bits of a float of up to 64 bits.
    Float(u64),
    /// The bits of a wider integer or float: as many words as the width needs, low word first.
    Wide(Box<[u64]>),
    /// The zero of any type that is no integer or float.
    Null,
    Undef,
    Poison,
    /// Every element of a vector, array or struct.
    Aggregate(Box<[Const]>),
    Global(GlobalId),
    Function(FuncId),
    Expr(Box<ConstExpr>),
    /// Metadata passed as an argument.
    Metadata(Md),
    InlineAsm(Box<InlineAsm>),
}

/// An operation on constants. Besides LLVM's constant expressions, these hold the constants that only
/// SPIR-V has, as an [`Op::Spirv`]: `SpecConstant` with operands `[i32 id, default]` (for booleans too),
/// `ConstantSampler` and `ConstantPipeStorage`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct ConstExpr {
    pub op: Op,
    pub flags: Flags,
    pub operands: Box<[Const]>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct InlineAsm {
    pub text: Symbol,
    pub constraints: Symbol,
    pub has_side_effects: bool,
}

/// Making constants.
impl Module {
    /// Interns `kind` as it is; the other constructors put a constant into its one canonical form.
    pub fn intern_constant(&self, ty: Type, kind: ConstKind) -> Const {
        self.constants.intern_by(Constant { ty, kind }, Constant::eq, |new| {
            match &new.kind {
                ConstKind::Aggregate(parts) => self.note_expansion(parts.len()),
                ConstKind::Wide(words) => self.note_expansion(2 * words.len()),
                _ => {}
            }
            new
        })
    }

    /// `value`, truncated or zero-extended to an integer type, or in every lane of a vector of one.
    pub fn int(&self, ty: Type, value: u64) -> Const {
        match self.types[ty] {
            TypeKind::Int(32) => self.i32(value as u32),
            TypeKind::Int(bits @ 1..=64) => {
                self.intern_constant(ty, ConstKind::Int(value & (!0 >> (64 - bits))))
            }
            _ => self.with_bits(ty, &[value], false),
        }
    }

    /// As [`int`](Self::int), but sign-extended.
    pub fn signed(&self, ty: Type, value: i64) -> Const {
        self.with_bits(ty, &[value as u64], value < 0)
    }

    #[inline]
    pub fn i32(&self, value: u32) -> Const {
        let intern = || self.intern_constant(Type::I32, ConstKind::Int(value.into()));
        self.small_numbers.get(value as usize).map_or_else(intern, |known| *known.get_or_init(intern))
    }

    pub fn bool(&self, value: bool) -> Const {
        self.intern_constant(Type::BOOL, ConstKind::Int(value.into()))
    }

    /// The integer or float whose bits are `words`, low word first, followed by ones if `negative` and
    /// by zeros if not. For a vector type, that value in every lane.
    pub fn with_bits(&self, ty: Type, words: &[u64], negative: bool) -> Const {
        let (bits, narrow): (u32, fn(u64) -> ConstKind) = match self.types[ty] {
            TypeKind::Int(bits) => (bits, ConstKind::Int),
            TypeKind::Float(kind) => (kind.bits(), ConstKind::Float),
            TypeKind::Vector { element, .. } => {
                return self.splat(ty, self.with_bits(element, words, negative));
            }
            _ => return self.null(ty),
        };
        let word = |index: u32| {
            let word = words.get(index as usize).copied().unwrap_or(if negative { !0 } else { 0 });
            word & u64::MAX.unbounded_shr(64u32.saturating_sub(bits - 64 * index))
        };
        let kind = if bits <= 64 {
            narrow(word(0))
        } else {
            ConstKind::Wide((0..bits.div_ceil(64)).map(word).collect())
        };
        self.intern_constant(ty, kind)
    }

    /// The float nearest to `value`, or that in every lane of a vector.
    pub fn float(&self, ty: Type, value: f64) -> Const {
        use rustc_apfloat::{Float, FloatConvert, ieee};
        fn bits_of<To: Float>(value: f64) -> u128
        where
            ieee::Double: FloatConvert<To>,
        {
            ieee::Double::from_bits(value.to_bits().into()).convert(&mut false).value.to_bits()
        }
        let bits = match self.types.float_kind(ty) {
            Some(FloatKind::Half) => bits_of::<ieee::Half>(value),
            Some(FloatKind::BFloat) => bits_of::<ieee::BFloat>(value),
            Some(FloatKind::Float) => bits_of::<ieee::Single>(value),
            Some(FloatKind::X87) => bits_of::<ieee::X87DoubleExtended>(value),
            Some(FloatKind::Quad) => bits_of::<ieee::Quad>(value),
            Some(FloatKind::Double | FloatKind::DoubleDouble) | None => value.to_bits().into(),
        };
        self.with_bits(ty, &[bits as u64, (bits >> 64) as u64], false)
    }

    /// The zero of any type.
    pub fn null(&self, ty: Type) -> Const {
        match self.types[ty] {
            TypeKind::Int(_) | TypeKind::Float(_) => self.with_bits(ty, &[], false),
            _ => self.intern_constant(ty, ConstKind::Null),
        }
    }

    pub fn undef(&self, ty: Type) -> Const {
        self.intern_constant(ty, ConstKind::Undef)
    }

    pub fn poison(&self, ty: Type) -> Const {
        self.intern_constant(ty, ConstKind::Poison)
    }

    pub fn aggregate(&self, ty: Type, elements: impl Into<Box<[Const]>>) -> Const {
        let elements = elements.into();
        let whole = self.types.member_count(ty) == Some(elements.len() as u64);
        if whole && elements.iter().all(|&element| self.is_null(element)) {
            return self.null(ty);
        }
        self.intern_constant(ty, ConstKind::Aggregate(elements))
    }

    /// `scalar` in every lane if `ty` is a vector, and otherwise `scalar` itself.
    pub fn splat(&self, ty: Type, scalar: Const) -> Const {
        self.types.lanes(ty).map_or(scalar, |len| self.aggregate(ty, vec![scalar; len as usize]))
    }

    /// An array of `i8`.
    pub fn bytes(&self, bytes: &[u8]) -> Const {
        let mut made = [None; 256];
        let element =
            |&byte: &u8| *made[usize::from(byte)].get_or_insert_with(|| self.int(Type::I8, byte.into()));
        let elements: Box<[Const]> = bytes.iter().map(element).collect();
        self.aggregate(self.types.array(Type::I8, bytes.len() as u64), elements)
    }

    pub fn expr(&self, op: Op, flags: Flags, ty: Type, operands: &[Const]) -> Const {
        self.intern_constant(
            ty,
            ConstKind::Expr(Box::new(ConstExpr { op, flags, operands: operands.into() })),
        )
    }

    /// `address` with the type of `old`, for which it is to stand.
    pub fn cast_like(&self, address: Const, old: Const) -> Const {
        let [own, ty] = [address, old].map(|constant| self.constant(constant).ty);
        let op = if self.types.agree(own, ty) { CastOp::Bitcast } else { CastOp::AddrSpaceCast };
        if own == ty { address } else { self.expr(Op::Cast(op), Flags::empty(), ty, &[address]) }
    }

    pub fn metadata_constant(&self, node: Md) -> Const {
        self.intern_constant(Type::METADATA, ConstKind::Metadata(node))
    }
}

/// Asking about constants.
impl Module {
    #[inline]
    pub fn constant(&self, constant: Const) -> &Constant {
        &self.constants.table[constant]
    }

    /// How many constants there are, for tables indexed by constant.
    pub fn constant_count(&self) -> usize {
        self.constants.table.len()
    }

    /// An aggregate or an expression like `constant`, with other parts.
    pub fn with_parts(&self, constant: Const, parts: Vec<Const>) -> Const {
        match self.constant(constant) {
            _ if parts == self.constant_parts(constant) => constant,
            Constant { ty, kind: ConstKind::Expr(expr) } => self.expr(expr.op, expr.flags, *ty, &parts),
            Constant { ty, .. } => self.aggregate(*ty, parts),
        }
    }

    /// The value of an operand that is an integer constant and fits a word of SPIR-V.
    pub fn as_word(&self, value: Value) -> Option<u32> {
        u32::try_from(self.as_int(value.as_const()?)?).ok()
    }

    /// An integer of up to 64 bits, zero-extended.
    #[inline]
    pub fn as_int(&self, constant: Const) -> Option<u64> {
        match self.constant(constant).kind {
            ConstKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// An integer of up to 64 bits, sign-extended.
    pub fn as_signed(&self, constant: Const) -> Option<i64> {
        let unused = 64u32.checked_sub(self.types.int_bits(self.constant(constant).ty)?)?;
        Some((self.as_int(constant)? as i64).unbounded_shl(unused).unbounded_shr(unused))
    }

    /// The value in every lane of a vector, or a scalar itself.
    #[inline]
    pub fn as_splat(&self, constant: Const) -> Option<Const> {
        match (self.types.lanes(self.constant(constant).ty), &self.constant(constant).kind) {
            (None, _) => Some(constant),
            (_, ConstKind::Aggregate(lanes)) if lanes.iter().any(|&lane| lane != lanes[0]) => None,
            _ => self.element(constant, 0),
        }
    }

    /// The number that an integer constant is, or that every lane of one is.
    #[inline]
    pub fn as_splat_int(&self, value: Value) -> Option<u64> {
        self.as_int(self.as_splat(value.as_const()?)?)
    }

    #[inline]
    pub fn as_function(&self, constant: Const) -> Option<FuncId> {
        match self.constant(constant).kind {
            ConstKind::Function(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_global(&self, constant: Const) -> Option<GlobalId> {
        match self.constant(constant).kind {
            ConstKind::Global(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_metadata(&self, constant: Const) -> Option<Md> {
        match self.constant(constant).kind {
            ConstKind::Metadata(node) => Some(node),
            _ => None,
        }
    }

    pub fn is_null(&self, constant: Const) -> bool {
        match &self.constant(constant).kind {
            ConstKind::Null | ConstKind::Int(0) | ConstKind::Float(0) => true,
            ConstKind::Wide(words) => words.iter().all(|&word| word == 0),
            _ => false,
        }
    }

    /// Whether the constant is `undef` or `poison`.
    pub fn is_undefined(&self, constant: Const) -> bool {
        matches!(self.constant(constant).kind, ConstKind::Undef | ConstKind::Poison)
    }

    /// Whether a value is null, or may be taken for null.
    pub fn is_null_or_undefined(&self, value: Value) -> bool {
        value.as_const().is_some_and(|it| self.is_null(it) || self.is_undefined(it))
    }

    pub fn is_inline_asm(&self, value: Value) -> bool {
        value.as_const().is_some_and(|it| matches!(self.constant(it).kind, ConstKind::InlineAsm(_)))
    }

    /// An element of a vector, array or struct; `None` if out of range or inside an expression.
    pub fn element(&self, constant: Const, index: u64) -> Option<Const> {
        let Constant { ty, kind } = self.constant(constant);
        let element = self.types.member(*ty, index).filter(|_| Some(index) < self.types.member_count(*ty))?;
        match kind {
            ConstKind::Aggregate(elements) => elements.get(index as usize).copied(),
            ConstKind::Null => Some(self.null(element)),
            ConstKind::Undef | ConstKind::Poison => Some(self.intern_constant(element, kind.clone())),
            _ => None,
        }
    }

    /// The constants that a constant is made of.
    #[inline]
    pub fn constant_parts(&self, constant: Const) -> &[Const] {
        match &self.constant(constant).kind {
            ConstKind::Aggregate(parts) => parts,
            ConstKind::Expr(expr) => &expr.operands,
            _ => &[],
        }
    }

    /// What is under any pointer casts and `getelementptr`s that add nothing.
    #[inline]
    pub fn strip_casts(&self, mut constant: Const) -> Const {
        use CastOp::{AddrSpaceCast, Bitcast};
        while let ConstKind::Expr(expr) = &self.constant(constant).kind {
            match (expr.op, &expr.operands[..]) {
                (Op::Cast(Bitcast | AddrSpaceCast) | Op::Gep { .. }, [base, indices @ ..])
                    if indices.iter().all(|&index| self.is_null(index)) =>
                {
                    constant = *base;
                }
                _ => break,
            }
        }
        constant
    }

    /// The text up to the first zero in the global array of `i8` that `pointer` is the address of.
    pub fn c_string_at(&self, pointer: Const) -> Option<Vec<u8>> {
        let array = self.globals[self.as_global(self.strip_casts(pointer))?].initializer?;
        self.types.member(self.constant(array).ty, 0).filter(|&element| element == Type::I8)?;
        self.note_expansion(self.constant_parts(array).len());
        let bytes = self.constant_parts(array).iter().map(|&byte| self.as_int(byte).map(|byte| byte as u8));
        bytes.take_while(|&byte| byte != Some(0)).collect()
    }
}
