//! A tagged pointer has the type of a global one, and says in its top bits which memory it points into.
//!
//! | Memory | Top 3 of 64 bits | Top 8 of 32 bits | The other bits |
//! |---|---|---|---|
//! | Private | `001` | `0xfc` | The address |
//! | Local | `010` | `0xfd` | The address |
//! | Constant | `011` | `0xfe` | The offset in the pool of moved variables, so that an initialiser can state it |
//! | Global | Any other | Any other | With the top bits, the address |
//!
//! No 64-bit machine has addresses that start so, whether it extends them with zeros or with ones. With 32 bits none are
//! to spare, so the tags take 48 MiB near the top of the range, and leave 16 MiB each to the other memories.
//!
//! Null is zero in every case. A driver's own null need not be: on Mesa, zero is the first address of local memory.

use llspv_ir::{AddressSpace, BinaryOp, Builder, CastOp, GlobalId, IntPredicate, Module, Op, Type, Value};

use super::{Spaces, in_space};

#[derive(Clone, Copy)]
pub struct Tags {
    /// The integer that is as wide as a pointer.
    word: Type,
    /// How many bits are below the tag.
    shift: u64,
    private: u64,
    /// The variable that holds all the constant memory that a tagged pointer can reach.
    pool: Option<GlobalId>,
}

impl Tags {
    pub fn new(module: &Module, pool: Option<GlobalId>) -> Self {
        let word = module.size_type();
        let (shift, private) = if word == Type::I64 { (61, 0b001) } else { (24, 0xfc) };
        Self { word, shift, private, pool }
    }

    /// The most bytes that the pool can have.
    pub fn pool_bytes(self) -> u64 {
        1 << self.shift
    }

    /// The tag of a space, in its place; zero for one that has none.
    pub fn bits_of(self, space: AddressSpace) -> u64 {
        let tagged = [AddressSpace::PRIVATE, AddressSpace::LOCAL, AddressSpace::CONSTANT];
        (self.private..).zip(tagged).find(|&(_, it)| it == space).map_or(0, |(tag, _)| tag << self.shift)
    }

    /// Whether a tagged pointer is into `space`, which has a tag.
    pub(super) fn test(self, b: &mut Builder, tagged: Value, space: AddressSpace) -> Value {
        let bits = b.cast(CastOp::PtrToInt, tagged, self.word);
        let tag = b.binary_int(BinaryOp::LShr, bits, self.shift);
        b.icmp_int(IntPredicate::Eq, tag, self.bits_of(space) >> self.shift)
    }

    /// The address in a tagged pointer that is into `space`, and not null.
    pub(super) fn untag(self, b: &mut Builder, tagged: Value, space: AddressSpace) -> Value {
        let ty = in_space(b.module, b.type_of(tagged), space);
        if space == AddressSpace::GLOBAL {
            return tagged;
        }
        let bits = b.cast(CastOp::PtrToInt, tagged, self.word);
        let address = b.binary_int(BinaryOp::Sub, bits, self.bits_of(space));
        match self.pool_in(b, space) {
            Some(pool) => {
                let byte = b.gep(Type::I8, pool, &[address]);
                b.bitcast(byte, ty)
            }
            None => b.cast(CastOp::IntToPtr, address, ty),
        }
    }

    fn tag(self, b: &mut Builder, pointer: Value) -> Value {
        let space = b.space_of(pointer);
        let mut address = b.cast(CastOp::PtrToInt, pointer, self.word);
        if let Some(pool) = self.pool_in(b, space) {
            let start = b.cast(CastOp::PtrToInt, pool, self.word);
            address = b.binary(BinaryOp::Sub, address, start);
        }
        let bits = b.binary_int(BinaryOp::Add, address, self.bits_of(space));
        b.cast(CastOp::IntToPtr, bits, in_space(b.module, b.type_of(pointer), AddressSpace::GLOBAL))
    }

    fn pool_in(self, b: &Builder, space: AddressSpace) -> Option<Value> {
        self.pool
            .filter(|_| Spaces::of(space) == Spaces::CONSTANT)
            .map(|id| b.module.globals[id].address().into())
    }

    /// `pointer` with a type of `space`. For the global space, that is its tagged form. Null stays null.
    pub(super) fn convert(self, b: &mut Builder, pointer: Value, space: AddressSpace) -> Value {
        let (from, ty) = (b.space_of(pointer), in_space(b.module, b.type_of(pointer), space));
        if from == space {
            return pointer;
        }
        if b.module.is_null_or_undefined(pointer) {
            return b.null(ty);
        }
        let tagged = if from == AddressSpace::GLOBAL { pointer } else { self.tag(b, pointer) };
        let converted = self.untag(b, tagged, space);
        if is_in_variable(b, pointer) {
            return converted;
        }
        let is_null = b.icmp(IntPredicate::Eq, pointer, b.null(b.type_of(pointer)));
        b.select(is_null, b.null(ty), converted)
    }
}

/// Whether a pointer is plainly the address of a variable or of a part of one, and so is not null.
fn is_in_variable(b: &Builder, pointer: Value) -> bool {
    /// Looking further would seldom save a test, and a long chain would take quadratic time.
    const STEPS: usize = 4;
    let base = |pointer: &Value| {
        let inst = pointer.as_inst()?;
        matches!(b.body[inst].op, Op::Gep { .. } | Op::Cast(CastOp::Bitcast))
            .then(|| b.body.operands(inst)[0])
    };
    std::iter::successors(Some(pointer), base).take(STEPS).any(|value| {
        value.as_inst().is_some_and(|inst| matches!(b.body[inst].op, Op::Alloca { .. }))
            || value.as_const().is_some_and(|address| b.module.as_global(address).is_some())
    })
}
